"""The plan for a sample sheet: a job per recording, then one table and one page."""

import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from swarmcy.errors import UserError
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.planner import Cost, Planner
from swarmcy.settings import refuse_unknown

if TYPE_CHECKING:
    from swarmcy.studies.recordings.sample_sheet import Sample

KEYS = ["samples"]
_UNUSED = "This leaves out the sample sheet, whose target is `recordings`."
SAMPLE_FILES = (
    *("series.csv", "windows.csv", "summary.csv", "summary.png", "summary.pdf"),
    *("maps.csv", "maps.png", "maps.pdf", "findings.json", "sightings.npz"),
)
"""In a sample's folder, by `analyze_sample`. The last two are for `report_samples` alone."""
REPORT_FILES = (
    *("recordings.csv", "equalized.csv", "comparisons.csv"),
    *(f"{name}.{suffix}" for name in ("quality", "overview", "treatments") for suffix in ("png", "pdf")),
    "report.html",
)
"""In the folder above the samples' folders, by `report_samples`."""


def runs(config: Config) -> list[Any]:
    """It simulates none."""
    return []


class RecordingsPlan:
    """The sheet is read only if a rule needs it, since reading it imports pandas."""

    def __init__(self, planner: Planner) -> None:
        self.sheet, self.root = planner.config.shared.get("samples"), planner.results / "recordings"
        self.notices = planner.notices
        if self.sheet:
            self.notices[_UNUSED] = None

    @cached_property
    def samples(self) -> dict[str, "Sample"]:
        """By the name of their folder."""
        from swarmcy.studies.recordings.sample_sheet import read_samples

        if not self.sheet or not isinstance(self.sheet, str):
            raise UserError("name a sample sheet in config.yaml, as `samples: samples.csv`")
        self.notices.pop(_UNUSED, None)
        samples: dict[str, Sample] = {}
        for sample in read_samples(sheet := Path(self.sheet).expanduser()):
            folder = re.sub(r"\W+", "-", sample.name.casefold())[:60].strip("-") or "sample"
            if folder in samples:
                raise UserError(f"{sheet}: '{samples[folder].name}' and '{sample.name}' need more distinct names")
            for file in (sheet, *map(Path, sample.files)):
                if file.resolve().is_relative_to(self.root.resolve()):
                    raise UserError(f"{file} is in {self.root}, where it could be overwritten: move it")
            samples[folder] = sample
        return samples

    def sample(self, wildcards: Any) -> "Sample":
        refuse_unknown([wildcards.sample], self.samples, "sample")
        return self.samples[wildcards.sample]

    def cost(self, wildcards: Any) -> Cost:
        megabytes = sum(Path(file).stat().st_size for file in self.sample(wildcards).files) / 1e6
        return Cost(3 + megabytes, 350 + 45 * megabytes)
