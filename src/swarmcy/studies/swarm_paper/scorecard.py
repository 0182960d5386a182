"""The job that gives each of the paper's claims its verdict."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from swarmcy.files import write_table
from swarmcy.pipeline.tables import read_table
from swarmcy.stats.bootstrap import means_with_intervals
from swarmcy.stats.claims import COLUMNS
from swarmcy.studies.swarm_paper.claims import PAPER_RUNS, SwarmClaim, main_claims, read_claims
from swarmcy.studies.swarm_paper.controls import controls_of, departures, unevolved_twins
from swarmcy.studies.swarm_paper.correlations import ALL_AXES, look_up
from swarmcy.studies.swarm_paper.summary import statistic
from swarmcy.studies.sweep.names import ESTIMATORS
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import Sweep


def write_scorecard(scorecard: Path, further: list[Path], not_run: list[dict[str, Any]], **inputs: Path) -> None:
    """The other papers' rows are in `further`, or else in `not_run`."""
    tables = Tables(**inputs)
    sweeps = tables.study.sweeps
    controls = {sweep.name: controls_of(sweep, sweeps) for sweep in sweeps}
    rows: list[dict[str, Any]] = []
    for sweep in sweeps:
        if sweep is sweeps[0] or not any(sweep in found.values() for found in controls.values()):
            rows += _rows(tables, sweep, controls[sweep.name])
    rows += [row for path in further for row in read_table(path).to_dict("records")]
    write_table(scorecard, pd.DataFrame([*rows, *not_run], columns=COLUMNS).round(6))


def _rows(tables: Tables, sweep: Sweep, controls: dict[str, Sweep]) -> Iterator[dict[str, Any]]:
    reading = "/".join(sweep.readings)
    compared = {"main": sweep} | controls
    unlike_paper = {role for role, each in compared.items() if departures(each, role)}
    for claim in read_claims():
        about = {
            "study": "swarm",
            "reading": reading,
            "sweep": sweep.name,
            "paper_setup": unlike_paper.isdisjoint({"main", claim.control}),
            "fitted": claim.fitted and reading != "literal",
        }
        if not (measured := compared.get(claim.control)):
            yield claim.not_run() | about | {"note": f"needs this sweep again, {claim.control}"}
            continue
        ours = _measure(claim, tables, measured, sweep)
        about["replicates"] = measured.replicates
        if claim.is_plain_pair:
            held = look_up(
                tables.of(measured, "bootstrap"), estimator=measured.controller, given=ALL_AXES, **claim.correlation
            )
            about |= {"held": held.value, "held_low": held.low, "held_high": held.high}
        if claim.whole_grid and (count := len(sweep.conditions)) != PAPER_RUNS:
            yield claim.judged(ours.value) | about | {"note": f"a count over {count:,} conditions, not {PAPER_RUNS:,}"}
        else:
            yield claim.judged(ours.value, ours.low, ours.high) | about | {"note": ours.reason}


def _measure(claim: SwarmClaim, tables: Tables, sweep: Sweep, evolved: Sweep) -> pd.Series:
    if claim.correlation:
        return look_up(tables.of(sweep, "bootstrap"), estimator=sweep.controller, **claim.correlation)
    if claim.statistic:
        return statistic(tables.of(sweep, "summary"), claim.statistic)
    runs = tables.of(evolved)
    change = (runs[[claim.difference]] - unevolved_twins(tables, evolved, sweep)[[claim.difference]]).dropna()
    return means_with_intervals(change, runs.condition, tables.study.resamples).assign(reason="").iloc[0]


def with_other_estimator(tables: Tables, sweep: Sweep) -> tuple[str, pd.DataFrame]:
    """The estimator that the sweep's verdicts do not use, and the main claims' correlations under it."""
    other, correlations = next(name for name in ESTIMATORS if name != sweep.controller), tables.of(sweep, "bootstrap")
    return other, pd.DataFrame([look_up(correlations, estimator=other, **claim.correlation) for claim in main_claims()])
