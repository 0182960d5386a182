"""The job that joins the batches' measurements into the table of runs, which every later job starts from."""

import json
from collections.abc import Iterator
from typing import Any

import pandas as pd

from swarmcy.files import write_text
from swarmcy.pipeline.results.details import BULKY
from swarmcy.pipeline.results.tables import SwarmTables, cell
from swarmcy.pipeline.sweep import PAPER_AXES, Sweep
from swarmcy.stats.names import OF_CONTROLLERS


def write_runs(root: str) -> None:
    """Also writes the details: each condition's last frame and fitness curves, from its first replicate."""
    tables = SwarmTables(root)
    sweeps = tables.study.sweeps
    axes = list(dict.fromkeys([*PAPER_AXES, *(axis for sweep in sweeps for axis in sweep.axes)]))
    parts = []
    details: dict[str, list[dict[str, Any]]] = {sweep.name: [] for sweep in sweeps}
    for sweep in sweeps:
        rows = []
        for number, measured in enumerate(_measurements(tables, sweep)):
            replicate, condition = divmod(number, len(sweep.conditions))
            settings, key = sweep.conditions[condition], measured.pop("key")
            bulky = {name: measured.pop(name) for name in BULKY}
            if replicate == 0:
                details[sweep.name].append(bulky)
            row = {"sweep": sweep.name} | {axis: cell(axis, getattr(settings, axis)) for axis in axes}
            row |= {"replicate": replicate, "fitness": measured["fitness"], "regime": measured["regime"]}
            row |= {name: measured[f"{name}_{settings.controller}"] for name in OF_CONTROLLERS} | measured
            rows.append(row | {"condition": condition, "reading": settings.reading, "seed": settings.seed, "key": key})
        parts.append(pd.DataFrame(rows))
    tables.write("runs", pd.concat(parts))
    write_text(tables.root / "work" / "details.json", json.dumps(details))


def _measurements(tables: SwarmTables, sweep: Sweep) -> Iterator[dict[str, Any]]:
    for files in tables.study.measured[sweep.name]:
        described, classified = (json.loads((tables.results / "work" / file).read_bytes()) for file in files)
        yield from (a | b for a, b in zip(described, classified, strict=True))
