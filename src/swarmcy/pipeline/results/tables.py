"""A study's folder of results, as the jobs read and write it."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from swarmcy.files import write_table
from swarmcy.pipeline.study import Study
from swarmcy.pipeline.sweep import Sweep
from swarmcy.settings import label

_WORDS = dict.fromkeys(["sweep", "environment", "hidden", "evolution", "collisions", "key", "reason"], str)


def cell(setting: str, value: Any) -> Any:
    """A setting's value in a table: a number if it is one, and else its label."""
    return value if isinstance(value, int | float) and not isinstance(value, bool) else label(setting, value)


class Tables:
    """Each table is read once."""

    def __init__(self, root: Path | str) -> None:
        self.root, self.figures = Path(root), Path(root, "figures")
        self._read: dict[str, pd.DataFrame] = {}

    def write(self, name: str, table: pd.DataFrame) -> None:
        write_table(self._path(name), table)

    def read(self, name: str) -> pd.DataFrame:
        """Only an empty cell is missing: `none` and `true` are settings' values, and a sweep may be called `NA`."""
        if name not in self._read:
            self._read[name] = pd.read_csv(
                self._path(name), dtype=_WORDS, keep_default_na=False, na_values=[""], float_precision="round_trip"
            )
        return self._read[name]

    def _path(self, name: str) -> Path:
        return self.root / "tables" / f"{name}.csv"

    def _load(self, file: str) -> Any:
        return json.loads((self.root / file).read_bytes())


class GatheringTables(Tables):
    @cached_property
    def scales(self) -> dict[str, dict[str, Any]]:
        """For each, its `size` in words, whether it is the `paper_setup`, and the stems of its `runs`."""
        return self._load("work/scales.json")

    def records(self) -> dict[str, list[dict[str, Any]]]:
        """For each scale, the record of every run, with its `stem` and the scale's `size`."""
        return {
            name: [self._load(f"runs/{stem}.json") | {"stem": stem, "size": scale["size"]} for stem in scale["runs"]]
            for name, scale in self.scales.items()
        }


class SwarmTables(Tables):
    def __init__(self, root: Path | str) -> None:
        super().__init__(root)
        self.study = Study.model_validate(self._load("study.json"))
        self.results = self.root if self.study.is_main else self.root.parent

    def of(self, sweep: Sweep, name: str = "runs") -> pd.DataFrame:
        """One sweep's rows."""
        table = self.read(name)
        return table[table.sweep.isin([sweep.name, f"'{sweep.name}"])].reset_index(drop=True)

    def statistic(self, sweep: Sweep, name: str) -> pd.Series:
        """A row of the summary, over all of a sweep's runs."""
        summary = self.of(sweep, "summary")
        rows = summary[(summary.statistic == name) & (summary.within == "all")]
        missing = {"value": np.nan, "low": np.nan, "high": np.nan, "reason": "the grid lacks the levels to compare"}
        return rows.iloc[0] if len(rows) else pd.Series(missing)

    @cached_property
    def details(self) -> dict[str, list[dict[str, Any]]]:
        """For each sweep and condition, the last frame and the fitness curves."""
        return self._load("work/details.json")

    @cached_property
    def extras(self) -> dict[str, dict[str, Any]]:
        """For the audit and the gathering study: its `folder` if it has run, its `command` and its `cost`."""
        return self._load("work/extras.json")

    @cached_property
    def audit(self) -> "SwarmTables | None":
        return SwarmTables(folder) if (folder := self.extras["audit"]["folder"]) else None

    @cached_property
    def gathering(self) -> GatheringTables | None:
        return GatheringTables(folder) if (folder := self.extras["gathering"]["folder"]) else None
