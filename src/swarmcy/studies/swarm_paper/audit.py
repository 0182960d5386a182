"""The job that classifies the first sweep's runs again with each threshold moved, to show what depends on them."""

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from swarmcy.files import write_table
from swarmcy.measures.regimes.classify import DISORDERED
from swarmcy.measures.regimes.settings import RegimeSettings
from swarmcy.measures.runs import classify_run
from swarmcy.pipeline.tables import read_table
from swarmcy.plotting.page import write_page
from swarmcy.store.keys import SWARM
from swarmcy.store.runs import required_run
from swarmcy.studies.swarm_paper.claims import main_claims
from swarmcy.studies.swarm_paper.correlations import ordered_runs
from swarmcy.studies.sweep.names import pair_name
from swarmcy.studies.sweep.results import Tables

FACTORS = (0.75, 1.25)
MOST_RUNS = 400


def write_audit(table: Path, page: Path, **inputs: Path) -> None:
    tables = Tables(**inputs)
    sweep = tables.study.sweeps[0]
    runs = tables.of(sweep)
    # A stride that shares no factor with the number of runs visits all levels of every axis alike.
    stride = next(n for n in itertools.count(math.ceil(len(runs) / MOST_RUNS)) if math.gcd(n, len(runs)) == 1)
    runs, thresholds = runs[::stride], dict(moved_thresholds(sweep.regimes))
    stored = (required_run(tables.study.results, SWARM, key) for key in runs.key)
    labels = pd.DataFrame(
        ({name: classify_run(run, settings)["regime"] for name, settings in thresholds.items()} for run in stored),
        runs.index,
    )
    rows = []
    for name, regimes in labels.items():
        ordered = ordered_runs(runs.assign(regime=regimes), sweep.controller)
        row = {"thresholds": name, "runs": len(runs), "same_label": (regimes == runs.regime).mean()}
        row |= {"disordered": (regimes == DISORDERED).mean(), "classes": regimes[regimes != DISORDERED].nunique()}
        for pair in (claim.correlation for claim in main_claims()):
            row[pair_name(**pair)] = ordered[list(pair.values())].corr("spearman").iloc[0, 1]
        rows.append(row)
    write_table(table, pd.DataFrame(rows).round(4))
    write_chapter(table, page, page.parents[2])


def moved_thresholds(regimes: RegimeSettings) -> Iterator[tuple[str, RegimeSettings]]:
    """As they are, then each real-valued one moved alone, then all together. None leaves its allowed range."""
    yield "as set", regimes
    for factor in FACTORS:
        moved = {}
        for name, value in ((name, value) for name, value in regimes if isinstance(value, float)):
            with suppress(ValueError):
                settings = regimes.parse(dict(regimes) | {name: value * factor})
                moved[name] = value * factor
                yield f"{name} × {factor}", settings
        yield f"all × {factor}", regimes.parse(dict(regimes) | moved)


def write_chapter(table: Path, page: Path, home: Path | None = None) -> None:
    """For the report or for the docs."""
    audit = read_table(table)
    shown = audit.drop(columns="runs").rename(
        columns=lambda name: name if "~" in name else name.replace("_", " ").capitalize()
    )
    write_page(page, f"swarm_paper/templates/audit{page.suffix}", home, audit=audit, shown=shown, file=table)
