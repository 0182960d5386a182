"""The table of conditions: each quantity's mean over the replicates, with its interval."""

from pathlib import Path

import pandas as pd

from swarmcy.stats import student
from swarmcy.studies.sweep.axes import setting_of
from swarmcy.studies.sweep.results import MEASURED, Tables
from swarmcy.studies.sweep.settings import Sweep
from swarmcy.swarm.settings import SwarmSettings


def write_conditions(**files: Path) -> None:
    tables = Tables(**files)
    axes = list(dict.fromkeys(axis for sweep in tables.study.sweeps for axis in sweep.axes))

    def of_sweep(sweep: Sweep) -> pd.DataFrame:
        runs = tables.of(sweep).set_index("condition")
        numbers = runs.select_dtypes("number").dropna(axis="columns", how="all")
        quantities = [name for name in numbers if setting_of(name) not in SwarmSettings.model_fields]
        values = numbers[quantities].rename(columns=lambda name: name.removeprefix(MEASURED))
        groups = values.melt(var_name="quantity", ignore_index=False).groupby(["condition", "quantity"], sort=False)
        mean, low, high = student.mean(groups["value"])
        table = pd.DataFrame({"mean": mean, "low": low, "high": high, "n": groups["value"].count()})
        table = runs.loc[runs.replicate == 0, axes].join(table.reset_index("quantity"))
        return table.reset_index()[[*axes, "quantity", "mean", "low", "high", "n", "condition"]]

    tables.write("conditions", of_sweep)
