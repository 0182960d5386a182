"""The jobs that draw the gathering study."""

from pathlib import Path

import pandas as pd

from swarmcy.gathering.genome_file import load_genome
from swarmcy.pipeline.gathering_tables import read_records
from swarmcy.report.gathering_figures import (
    LAYOUT_NAMES,
    comparison_figure,
    fronts_figure,
    model_figure,
    networks_figure,
)
from swarmcy.report.style import save_figure


def draw(root: str, study_file: str) -> None:
    folder = Path(root, "figures")
    save_figure(model_figure(), folder / "figure1_model")
    names = {"keep_default_na": False, "na_values": "", "dtype": {"environment": str}}
    runs, table2 = (pd.read_csv(Path(root, "tables", f"{name}.csv"), **names) for name in ("runs", "table2"))
    for scale, records in read_records(root, study_file).items():
        title, mode = f"Scale “{scale}”: {records[0]['size']}", records[0]["settings"]["layouts"]
        cells: dict[Path, list[Path]] = {}
        for stem in (Path(record["stem"]) for record in records if record["settings"]["layouts"] == mode):
            cells.setdefault(stem.parent, []).append(Path(root, "runs", f"{stem}-genome.json"))
        best = [max(map(load_genome, paths), key=lambda saved: saved.performance) for paths in cells.values()]
        for name, figure in {
            "figure2_comparison": comparison_figure(runs[runs.scale == scale], table2[table2.scale == scale], title),
            "figure3_fronts": fronts_figure(records, title),
            "networks": networks_figure(
                best, f"{title}\n{LAYOUT_NAMES[mode]}: the best genome and the best knee point"
            ),
        }.items():
            save_figure(figure, folder / f"{name}_{scale}")
