"""The jobs that tabulate the gathering study."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from swarmcy.files import write_table

CALIBRATION_LIFETIMES = 100


def read_records(root: str, study_file: str) -> dict[str, list[dict[str, Any]]]:
    """For each scale, the record of every run, with its `stem` and the scale's `size`."""
    scales = json.loads(Path(study_file).read_bytes())["scales"]
    return {
        scale: [
            json.loads(Path(root, "runs", f"{stem}.json").read_bytes()) | {"stem": stem, "size": study["size"]}
            for stem in study["runs"]
        ]
        for scale, study in scales.items()
    }


def _rows(scale: str, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A row for each way of reporting the run. `so` and `mo` are the paper's."""
    settings, champions = record["settings"], record["champions"]
    picks = {"so": ["best"]}
    if settings["method"] == "neat-m-mods":
        picks = {"mo": [name for name in champions if name != "best"], "mo_knee": ["knee1"], "mo_best": ["best"]}
    for pick, names in picks.items():
        yield {
            "scale": scale,
            **{key: settings[key] for key in ("reading", "layouts", "environment", "method", "seed", "replicate")},
            "pick": pick,
            **pd.DataFrame([champions[name] for name in names]).mean(),
            "simplicity_change": record["mean_simplicity"][-1] - record["mean_simplicity"][0],
            "robot_steps": record["robot_steps"],
            "size": record["size"],
        }


def write_tables(root: str, study_file: str) -> None:
    from swarmcy.stats.gathering import claims_table, table2

    records = read_records(root, study_file)
    runs = pd.DataFrame([row for scale in records for record in records[scale] for row in _rows(scale, record)])
    for name, table in {"runs": runs, "table2": table2(runs), "claims": claims_table(runs)}.items():
        write_table(Path(root, "tables", f"{name}.csv"), table.round(6))


def write_calibration(root: str, stamp: str) -> None:
    from swarmcy.gathering.calibration import REFERENCES, calibrate

    table = pd.DataFrame([calibrate(name, CALIBRATION_LIFETIMES) for name in REFERENCES])
    write_table(Path(root, "tables", "calibration.csv"), table.round(3))
