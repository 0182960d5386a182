"""The jobs that turn the table of runs into the paper's statistics."""

from pathlib import Path

import pandas as pd

from swarmcy.settings import label
from swarmcy.studies.swarm_paper.claims import read_claims
from swarmcy.studies.swarm_paper.correlations import (
    CLASSES,
    KEYS,
    LARGE_CLASSES,
    RUNS,
    add_intervals,
    correlate,
    look_up,
)
from swarmcy.studies.swarm_paper.summary import summarise
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import Sweep


def write_correlations(**files: Path) -> None:
    tables = Tables(**files)
    tables.write("correlations", lambda sweep: correlate(tables.of(sweep), sweep.axes).round(6))


def write_intervals(**files: Path) -> None:
    """Every correlation and other statistic with its interval, and Tables 1 to 3 in the paper's own shape."""
    tables = Tables(**files)
    resamples = tables.study.resamples

    def with_intervals(sweep: Sweep) -> pd.DataFrame:
        return add_intervals(tables.of(sweep, "correlations"), tables.of(sweep), sweep.axes, resamples).round(6)

    tables.write("bootstrap", with_intervals)
    tables.write("summary", lambda sweep: summarise(tables.of(sweep), sweep.axes, resamples).round(6))
    tables.write("table1", lambda sweep: _beside_paper(tables, sweep, "Table 1", [RUNS]))
    tables.write("table2", lambda sweep: _beside_paper(tables, sweep, "Table 2", [CLASSES, LARGE_CLASSES]))
    tables.write("table3", _settings)


def _beside_paper(tables: Tables, sweep: Sweep, source: str, samples: list[str]) -> pd.DataFrame:
    own = tables.of(sweep, "bootstrap")
    rows = [
        dict(look_up(own, estimator=sweep.controller, **claim.correlation | {"sample": sample}), paper=claim.paper)
        for sample in samples
        for claim in read_claims()
        if claim.source == source
    ]
    return pd.DataFrame(rows).rename(columns={"value": "ours"})[[*KEYS, "paper", "ours", "low", "high", "n", "reason"]]


def _settings(sweep: Sweep) -> pd.DataFrame:
    rows = []
    for name, field in type(sweep.conditions[0]).model_fields.items():
        values = range(sweep.replicates) if name == "replicate" else (getattr(s, name) for s in sweep.conditions)
        rows.append((name, ", ".join(label(name, value) for value in dict.fromkeys(values)), field.description))
    return pd.DataFrame(rows, columns=["setting", "values", "meaning"])
