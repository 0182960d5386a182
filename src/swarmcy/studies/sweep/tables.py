"""The job that writes the table of runs, which every later job starts from, and what is counted in it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from swarmcy.files import write_text
from swarmcy.studies.sweep.axes import smallest_parts, value_of
from swarmcy.studies.sweep.details import BULKY
from swarmcy.studies.sweep.names import OF_CONTROLLERS, SYMBOLS
from swarmcy.studies.sweep.patterns import count_patterns
from swarmcy.studies.sweep.results import MEASURED, Tables, cell
from swarmcy.studies.sweep.settings import PAPER_AXES, Sweep
from swarmcy.swarm.settings import SwarmSettings


def write_runs(measurements: list[Path], details: Path, order: dict[str, list[str]], **files: Path) -> None:
    """`order` has each sweep's measurements. The details are those of each condition's first replicate."""
    tables = Tables(**files)
    columns = list(dict.fromkeys([*PAPER_AXES, *_differing(tables.study.sweeps)]))
    measured = {name: [run for file in order[name] for run in json.loads(Path(file).read_bytes())] for name in order}
    curves = {
        sweep.name: [{name: run[name] for name in BULKY} for run in measured[sweep.name][: len(sweep.conditions)]]
        for sweep in tables.study.sweeps
    }
    write_text(details, json.dumps(curves))
    tables.write("runs", lambda sweep: pd.DataFrame(_rows(sweep, columns, measured[sweep.name])))
    tables.write("regimes", lambda sweep: _by_regime(with_estimator(tables.of(sweep), sweep.controller)))
    tables.write("patterns", lambda sweep: count_patterns(tables.of(sweep), sweep.axes))


def _rows(sweep: Sweep, columns: list[str], runs: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """The settings come first, and then the values that most readers want."""
    cells = [{name: cell(name, value_of(settings, name)) for name in columns} for settings in sweep.conditions]
    renamed = {name: MEASURED + name for name in SwarmSettings.model_fields}
    for number, run in enumerate(runs):
        replicate, condition = divmod(number, len(cells))
        settings = sweep.conditions[condition]
        row = cells[condition] | {"replicate": replicate, "fitness": run["fitness"], "regime": run["regime"]}
        row |= {name: run[f"{name}_{settings.controller}"] for name in OF_CONTROLLERS}
        row |= {renamed.get(name, name): run[name] for name in run if name != "key" and name not in BULKY}
        yield row | {"condition": condition, "reading": settings.reading, "seed": settings.seed, "key": run["key"]}


def _differing(sweeps: list[Sweep]) -> list[str]:
    """The axes, and every other setting that is not the same in all runs."""
    first, *others = (settings for sweep in sweeps for settings in sweep.conditions)
    differing = []
    for setting, value in first:
        if values := {getattr(settings, setting) for settings in others} - {value}:
            parts = {part for each in (value, *values) if each is not None for part in smallest_parts(setting, each)}
            differing += [
                part for part in sorted(parts) if any(value_of(s, part) != value_of(first, part) for s in others)
            ]
    return [*(axis for sweep in sweeps for axis in sweep.axes), *differing]


def _by_regime(runs: pd.DataFrame) -> pd.DataFrame:
    groups = runs.groupby(["replicate", "regime"])
    return groups[list(SYMBOLS)].mean().assign(runs=groups.size()).reset_index().round(6)


def with_estimator(runs: pd.DataFrame, estimator: str) -> pd.DataFrame:
    return runs.assign(**{name: runs[f"{name}_{estimator}"] for name in OF_CONTROLLERS})
