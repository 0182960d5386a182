"""The job that gives each claim of both papers its verdict."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from swarmcy.pipeline.results.tables import SwarmTables
from swarmcy.pipeline.sweep import PAPER_GRID, PAPER_SWEEPS, Sweep, make_sweep
from swarmcy.stats.bootstrap import mean_with_interval
from swarmcy.stats.claims import NOT_RUN, NOT_TESTABLE, judge, read_claims
from swarmcy.stats.correlations import look_up
from swarmcy.stats.summary import PAPER_RUNS
from swarmcy.swarm.settings import SwarmSettings

_COLUMNS = [
    *("claim", "reading", "paper", "ours", "low", "high", "verdict", "fitted"),
    *("study", "sweep", "paper_setup", "replicates", "source", "text", "note"),
]
_FITTED_READINGS = ("allocentric", "egocentric")
_CONTROLLED = {"unevolved": "evolution", "deep": "hidden"}


def write_scorecard(root: str) -> None:
    tables = SwarmTables(root)
    audit, sweeps = tables.audit, tables.study.sweeps
    controls = {sweep.name: _controls(sweep, sweeps) for sweep in sweeps}
    rows: list[dict[str, Any]] = []
    for sweep in sweeps:
        if sweep is sweeps[0] or not any(sweep in found.values() for found in controls.values()):
            replicated = (audit, audit.study.sweeps[0]) if audit and sweep is sweeps[0] else None
            rows += _swarm_rows(tables, sweep, controls[sweep.name], replicated)
    if audit and "egocentric" not in {row["reading"] for row in rows}:
        rows += _swarm_rows(audit, audit.study.sweep("egocentric"), {}, None)
    tables.write("scorecard", pd.DataFrame([*rows, *_gathering_rows(tables)], columns=_COLUMNS).round(4))


def _points(sweep: Sweep, *ignored: str) -> list[tuple[Any, ...]]:
    names = [name for name in SwarmSettings.model_fields if name not in ignored]
    return [tuple(getattr(settings, name) for name in names) for settings in sweep.conditions]


def _controls(sweep: Sweep, sweeps: list[Sweep]) -> dict[str, Sweep]:
    """Sweeps are controls by their settings, whatever their names."""
    found, own = {}, sweep.conditions[0]
    for other in sweeps:
        theirs = other.conditions[0]
        kinds = {
            "unevolved": own.evolution and not theirs.evolution,
            "deep": len(own.hidden) == 1 and len(theirs.hidden) == 2,
        }
        for kind in filter(kinds.get, kinds):
            if _points(other, _CONTROLLED[kind], "controller") == _points(sweep, _CONTROLLED[kind], "controller"):
                found[kind] = other
    return found


def _is_paper_setup(sweep: Sweep, role: str = "main") -> bool:
    """Whether a sweep is the paper's own, or the paper's control of that name, in any one reading."""
    paper = make_sweep(role, {"grid": PAPER_GRID, "reading": sweep.conditions[0].reading}, PAPER_SWEEPS[role])
    same_analysis = (sweep.measures, sweep.regimes) == (paper.measures, paper.regimes)
    ignored = ("seed",) if paper.conditions[0].evolution else ("seed", "controller")  # see Sweep.controller
    return same_analysis and set(_points(sweep, *ignored)) == set(_points(paper, *ignored))


def _swarm_rows(
    tables: SwarmTables, sweep: Sweep, controls: dict[str, Sweep], replicated: tuple[SwarmTables, Sweep] | None
) -> Iterator[dict[str, Any]]:
    """`replicated` is the same sweep with more replicates, for the claims that need them."""
    reading = "/".join(dict.fromkeys(settings.reading for settings in sweep.conditions))
    compared = {"main": sweep} | controls
    unlike_paper = {role for role, each in compared.items() if not _is_paper_setup(each, role)}
    for claim in read_claims("swarm"):
        role = claim.get("control", "main")
        row = _claim_row(claim, "swarm") | {
            "reading": reading,
            "sweep": sweep.name,
            "paper_setup": unlike_paper.isdisjoint({"main", role}),
            "fitted": claim.get("fitted", False) and any(name in reading for name in _FITTED_READINGS),
        }
        if role not in compared:
            yield row | {"verdict": NOT_RUN, "note": f"needs this sweep again, {role}"}
            continue
        source = tables, compared[role]
        ours = _measure(claim, *source, sweep)
        if np.isnan(ours.low) and replicated and "statistic" in claim:
            source = replicated
            ours = _measure(claim, *source, sweep)
        yield row | {"replicates": source[1].replicates} | _judged(claim, ours, len(sweep.conditions))


def _judged(claim: dict[str, Any], ours: pd.Series, conditions: int) -> dict[str, Any]:
    if claim.get("exact") and conditions != PAPER_RUNS:
        note = f"a count over {conditions:,} conditions, not {PAPER_RUNS:,}"
        return {"ours": ours.value, "note": note, "verdict": NOT_TESTABLE}
    interval = (ours.value, ours.value) if claim.get("exact") and np.isnan(ours.low) else (ours.low, ours.high)
    outcome = judge(claim, ours.value, *interval)
    return {"ours": ours.value, "low": ours.low, "high": ours.high, "note": ours.reason, "verdict": outcome}


def _claim_row(claim: dict[str, Any], study: str) -> dict[str, Any]:
    paper = claim.get("paper", {1: "positive", -1: "negative", 0: "none"}.get(claim.get("sign", 0)))
    return {
        "claim": claim["id"],
        "study": study,
        "paper": paper,
        "text": claim["text"],
        "source": claim.get("source", ""),
        "fitted": False,
    }


def _measure(claim: dict[str, Any], tables: SwarmTables, sweep: Sweep, evolved: Sweep) -> pd.Series:
    if "correlation" in claim:
        return look_up(tables.of(sweep, "bootstrap"), estimator=sweep.controller, **claim["correlation"])
    if "statistic" in claim:
        return tables.statistic(sweep, claim["statistic"])
    # Runs of one condition and replicate start from the same genomes, and so are paired.
    after, before = (tables.of(s).set_index(["condition", "replicate"])[claim["difference"]] for s in (evolved, sweep))
    change = after - before
    figures = mean_with_interval(change.to_numpy(), change.index.get_level_values(0).to_numpy(), tables.study.resamples)
    return pd.Series([*figures, ""], ["value", "low", "high", "reason"])


def _gathering_rows(tables: SwarmTables) -> Iterator[dict[str, Any]]:
    claims = {claim["id"]: claim for claim in read_claims("gathering")}
    extra = tables.extras["gathering"]
    if not tables.gathering:
        note = f"{extra['command']} ({extra['cost']})"
        yield from (_claim_row(claim, "gathering") | {"verdict": NOT_RUN, "note": note} for claim in claims.values())
        return
    for ours in tables.gathering.read("claims").itertuples():
        claim = claims[ours.claim]
        yield _claim_row(claim, "gathering") | {
            "reading": ours.reading,
            "sweep": ours.scale,
            "paper_setup": tables.gathering.scales[ours.scale]["paper_setup"],
            "ours": ours.ours,
            "low": ours.low,
            "high": ours.high,
            "verdict": judge(claim, ours.ours, ours.low, ours.high),
        }
