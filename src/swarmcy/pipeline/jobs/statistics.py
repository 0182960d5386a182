"""The jobs that turn the table of runs into further tables."""

from collections.abc import Callable

import pandas as pd

from swarmcy.pipeline.results.tables import SwarmTables
from swarmcy.pipeline.sweep import Sweep
from swarmcy.settings import label
from swarmcy.stats import correlations
from swarmcy.stats.claims import read_claims
from swarmcy.stats.names import LARGE_CLASSES, SYMBOLS
from swarmcy.stats.patterns import count_patterns
from swarmcy.stats.summary import summarise


def _write(tables: SwarmTables, name: str, compute: Callable[[Sweep], pd.DataFrame]) -> None:
    parts = [compute(sweep).assign(sweep=sweep.name) for sweep in tables.study.sweeps]
    table = pd.concat(parts)
    tables.write(name, table[["sweep", *table.columns.drop("sweep")]].round(6))


def count(root: str) -> None:
    tables = SwarmTables(root)

    def regimes(sweep: Sweep) -> pd.DataFrame:
        groups = correlations.with_estimator(tables.of(sweep), sweep.controller).groupby(["replicate", "regime"])
        return groups[list(SYMBOLS)].mean().assign(runs=groups.size()).reset_index()

    _write(tables, "regimes", regimes)
    _write(tables, "patterns", lambda sweep: count_patterns(tables.of(sweep), sweep.axes))


def correlate(root: str) -> None:
    tables = SwarmTables(root)
    _write(tables, "correlations", lambda sweep: correlations.correlate(tables.of(sweep), sweep.axes))


def bootstrap(root: str) -> None:
    tables = SwarmTables(root)

    def with_intervals(sweep: Sweep) -> pd.DataFrame:
        estimates = tables.of(sweep, "correlations")
        return correlations.add_intervals(estimates, tables.of(sweep), sweep.axes, tables.study.resamples)

    _write(tables, "bootstrap", with_intervals)


def summary(root: str) -> None:
    tables = SwarmTables(root)
    _write(tables, "summary", lambda sweep: summarise(tables.of(sweep), sweep.axes, tables.study.resamples))


def paper_tables(root: str) -> None:
    """Tables 1 to 3 in the paper's own shape, for every sweep."""
    tables = SwarmTables(root)

    def beside_paper(sweep: Sweep, source: str, **choices: str) -> pd.DataFrame:
        rows = []
        for claim in (claim for claim in read_claims("swarm") if claim["source"] == source):
            ours = correlations.look_up(
                tables.of(sweep, "bootstrap"), estimator=sweep.controller, **claim["correlation"] | choices
            )
            rows.append(ours.rename({"value": "ours"}).to_dict() | {"paper": claim["paper"]})
        return pd.DataFrame(rows)[[*correlations.KEYS, "paper", "ours", "low", "high", "n", "reason"]]

    def classes(sweep: Sweep) -> pd.DataFrame:
        return pd.concat([beside_paper(sweep, "Table 2"), beside_paper(sweep, "Table 2", sample=LARGE_CLASSES)])

    _write(tables, "table1", lambda sweep: beside_paper(sweep, "Table 1"))
    _write(tables, "table2", classes)
    _write(tables, "table3", _settings)


def _settings(sweep: Sweep) -> pd.DataFrame:
    rows = []
    for name, field in type(sweep.conditions[0]).model_fields.items():
        values = (
            range(sweep.replicates)
            if name == "replicate"
            else dict.fromkeys(getattr(s, name) for s in sweep.conditions)
        )
        rows.append((name, ", ".join(label(name, value) for value in values), field.description))
    return pd.DataFrame(rows, columns=["setting", "values", "meaning"])
