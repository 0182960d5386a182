"""The table of runs: written from the batches' measurements, and read by every later job."""

import json
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from swarmcy.files import write_table, write_text
from swarmcy.pipeline.study import Study
from swarmcy.pipeline.sweep import PAPER_AXES, Sweep
from swarmcy.settings import label
from swarmcy.stats.names import OF_CONTROLLERS

_BULKY = ("sketch", "curve_steps", "fitness_curve", "shared_fitness_curve")


def cell(setting: str, value: Any) -> Any:
    """A setting's value in a table: a number if it is one, and else its label."""
    return value if isinstance(value, int | float) and not isinstance(value, bool) else label(setting, value)


def write_runs(work: str, root: str) -> None:
    """Also writes the details: each condition's last frame and fitness curves, from its first replicate."""
    study = Study.load(root)
    axes = list(dict.fromkeys([*PAPER_AXES, *(axis for sweep in study.sweeps for axis in sweep.axes)]))
    tables = []
    bulky: dict[str, list[dict[str, Any]]] = {sweep.name: [] for sweep in study.sweeps}
    for sweep in study.sweeps:
        rows: list[dict[str, Any]] = []
        for number, measured in enumerate(_measurements(Path(work), study.measured[sweep.name])):
            replicate, condition = divmod(number, len(sweep.conditions))
            settings, extra = sweep.conditions[condition], {name: measured.pop(name) for name in _BULKY}
            if replicate == 0:
                bulky[sweep.name].append(extra)
            row = {"sweep": sweep.name} | {axis: cell(axis, getattr(settings, axis)) for axis in axes}
            row |= {"replicate": replicate, "fitness": measured["fitness"], "regime": measured["regime"]}
            row |= {name: measured[f"{name}_{settings.controller}"] for name in OF_CONTROLLERS}
            key = measured.pop("key")
            rows.append(
                row
                | measured
                | {"condition": condition, "reading": settings.reading, "seed": settings.seed, "key": key}
            )
        tables.append(pd.DataFrame(rows))
    write_table(Path(root, "tables", "runs.csv"), pd.concat(tables))
    write_text(Path(root, "work", "details.json"), json.dumps(bulky))


def _measurements(work: Path, batches: list[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    for files in batches:
        described, classified = (json.loads((work / file).read_bytes()) for file in files)
        yield from (a | b for a, b in zip(described, classified, strict=True))


class Tables:
    """A study's tables, each read once."""

    def __init__(self, root: Path | str) -> None:
        self.root, self.study = Path(root), Study.load(root)
        self._read: dict[str, pd.DataFrame] = {}

    def path(self, name: str) -> Path:
        return self.root / "tables" / f"{name}.csv"

    def read(self, name: str) -> pd.DataFrame:
        """Only an empty cell is missing: `none` and `true` are settings' values, and a sweep may be called `NA`."""
        if name not in self._read:
            words = dict.fromkeys(["sweep", "hidden", "evolution", "collisions", "key", "reason"], str)
            self._read[name] = pd.read_csv(
                self.path(name), dtype=words, keep_default_na=False, na_values=[""], float_precision="round_trip"
            )
        return self._read[name]

    def of(self, sweep: Sweep, name: str = "runs") -> pd.DataFrame:
        """One sweep's rows."""
        table = self.read(name)
        return table[table.sweep.isin([sweep.name, f"'{sweep.name}"])].reset_index(drop=True)

    def details(self, sweep: Sweep) -> list[dict[str, Any]]:
        return self._details[sweep.name]

    @cached_property
    def _details(self) -> dict[str, list[dict[str, Any]]]:
        return json.loads((self.root / "work" / "details.json").read_bytes())
