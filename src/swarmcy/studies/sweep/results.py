"""A study's description and tables, as the jobs read them back."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from swarmcy.files import write_table
from swarmcy.pipeline.tables import read_table
from swarmcy.settings import Settings, label
from swarmcy.studies.sweep.settings import Sweep

MEASURED = "measured_"
"""In the table of runs, it tells a measure from the setting of the same name, as with `speed`."""


class Study(Settings):
    """What `study.json` holds."""

    sweeps: list[Sweep]
    resamples: int
    model: str
    """The simulator's version"""
    results: Path
    """The folder that holds the cache"""

    def sweep(self, folder: str) -> Sweep:
        return next(sweep for sweep in self.sweeps if sweep.folder == folder)


def cell(setting: str, value: Any) -> Any:
    """A setting's value in a table: a number if it is one, and else its label."""
    if value is None and "." in setting:  # a part that this run lacks
        return None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else label(setting, value)


class Tables:
    """A rule's named inputs and outputs. Each table is read once."""

    def __init__(self, study: Path, **files: Path) -> None:
        self.study, self.files = Study.model_validate_json(study.read_bytes()), files
        self._read: dict[str, pd.DataFrame] = {}

    def read(self, name: str) -> pd.DataFrame:
        if name not in self._read:
            self._read[name] = read_table(self.files[name], self._axes_of_words)
        return self._read[name]

    @cached_property
    def _axes_of_words(self) -> set[str]:
        levels = ((axis, level) for sweep in self.study.sweeps for axis in sweep.axes for level in sweep.levels(axis))
        return {axis for axis, level in levels if isinstance(cell(axis, level), str)}

    def of(self, sweep: Sweep, name: str = "runs") -> pd.DataFrame:
        """One sweep's rows."""
        table = self.read(name)
        return table[table.sweep.isin([sweep.name, f"'{sweep.name}"])].reset_index(drop=True)

    def write(self, name: str, of_sweep: Callable[[Sweep], pd.DataFrame]) -> None:
        """Write one table with every sweep's rows."""
        table = pd.concat([of_sweep(sweep).assign(sweep=sweep.name) for sweep in self.study.sweeps])
        write_table(self.files[name], table[["sweep", *table.columns.drop("sweep")]])
