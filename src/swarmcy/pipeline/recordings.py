"""The sample sheet's stage: a job per recording, then one table and one page."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from swarmcy.core.sources import source_digest
from swarmcy.errors import UserError, naming
from swarmcy.files import write_table, write_text
from swarmcy.pipeline.keys import file_state
from swarmcy.pipeline.plan import Plan, refusing, stamp

if TYPE_CHECKING:
    from swarmcy.tracks.sample_sheet import Sample

ANALYSIS_CODE = (
    *(f"{package}/*.py" for package in ("analysis", "measures", "regimes", "tracks")),
    *(f"report/{module}.py" for module in ("show", "snapshots", "style", "summary")),
    "pipeline/recordings.py",
)
PAGE_CODE = ("report/recordings.py", "report/page.py", "report/templates/*")


class RecordingsPlan:
    """What the rules ask. The sheet is read only if one of them is needed, since reading it imports pandas."""

    def __init__(self, plan: Plan) -> None:
        self.sheet, self.root, self.work = plan.config.samples, plan.results / "recordings", plan.work / "recordings"

    @cached_property
    @refusing()
    def samples(self) -> dict[str, "Sample"]:
        """By the name of their folder."""
        from swarmcy.tracks.sample_sheet import read_samples

        if not self.sheet:
            raise UserError("name a sample sheet in config.yaml, as `samples: samples.csv`")
        samples: dict[str, Sample] = {}
        for sample in read_samples(self.sheet):
            folder = re.sub(r"\W+", "-", sample.name.casefold())[:60].strip("-") or "sample"
            if folder in samples:
                raise UserError(f"{self.sheet}: '{samples[folder].name}' and '{sample.name}' need more distinct names")
            for file in (self.sheet, *map(Path, sample.files)):
                if file.resolve().is_relative_to(self.root.resolve()):
                    raise UserError(f"{file} is in {self.root}, where it could be overwritten: move it")
            samples[folder] = sample
        return samples

    @refusing()
    def sample_file(self, folder: str) -> str:
        """Changes with all that decides the sample's results, and so not with its treatment."""
        if not (sample := self.samples.get(folder)):
            raise UserError(f"{self.sheet} has no sample '{folder}'")
        states = [file_state(Path(file)) for file in sample.files]
        task = sample.model_dump(exclude={"labels"}) | {"states": states, "code": source_digest(*ANALYSIS_CODE)}
        return stamp(self.work / "tasks" / f"{folder}.json", json.dumps(task))

    @refusing()
    def sheet_file(self) -> str:
        samples = {folder: sample.model_dump() for folder, sample in self.samples.items()}
        return stamp(self.work / "sheet.json", json.dumps({"samples": samples, "code": source_digest(*PAGE_CODE)}))

    def megabytes(self, folder: str) -> float:
        return sum(Path(file).stat().st_size for file in self.samples[folder].files) / 1e6


def analyze_sample(task_file: str, findings_file: str) -> None:
    from swarmcy.analysis.analyze import analyze
    from swarmcy.report.summary import save_analysis

    task = json.loads(Path(task_file).read_bytes())
    with naming(f"sample '{task['name']}'"):
        analysis = analyze(task["files"], **task["options"])
    save_analysis(analysis, task["name"], f"{Path(findings_file).parent}/")
    write_text(findings_file, json.dumps({"summary": analysis.summary, "notes": analysis.notes}))


def report_samples(sheet_file: str, table_file: str, page_file: str) -> None:
    import pandas as pd

    from swarmcy.report.recordings import write_recordings_page

    root, samples = Path(table_file).parent, json.loads(Path(sheet_file).read_bytes())["samples"]
    rows = []
    for folder, sample in samples.items():
        sample |= json.loads((root / folder / "findings.json").read_bytes()) | {"figure": root / folder / "summary.png"}
        labels = {f"sheet_{key}" if key in sample["summary"] else key: text for key, text in sample["labels"].items()}
        rows.append({"name": sample["name"]} | labels | sample["summary"])
    table = pd.DataFrame(rows)
    write_table(table_file, table)
    write_recordings_page(Path(page_file), table, list(samples.values()))
