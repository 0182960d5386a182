"""What the gathering rules ask: which files to make, and what each job needs. Imports no NumPy."""

import json
import math
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from swarmcy.core.sources import source_digest
from swarmcy.gathering.digest import model_digest
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.gathering_config import GatheringConfig, RunName
from swarmcy.pipeline.keys import cached_path, digest
from swarmcy.pipeline.plan import needs, refusing, stamp

# With AVX-512, counting the steps that early endings save. NEAT-M grows more sensors.
ROBOT_STEPS_A_SECOND = {"neat-m": 3e7, "neat-m-mods": 6e7}
CODE = {
    "record": ("gathering/measures.py", "gathering/genome_file.py", "pipeline/gathering_runs.py"),
    "calibration": ("gathering/calibration.py", "gathering/published.yaml", "pipeline/gathering_tables.py"),
    "tables": ("pipeline/gathering_tables.py", "stats/gathering*"),
    "figures": ("pipeline/gathering_figures.py", "report/gathering*.py", "report/style.py", "report/snapshots.py"),
}
FIGURES = ("figure2_comparison", "figure3_fronts", "networks")


def run_key(settings: GatheringSettings) -> str:
    return digest(model_digest(), settings.simulated())


def stored_path(results: Path | str, settings: GatheringSettings, kind: str = "gathering") -> Path:
    return cached_path(results, kind, run_key(settings), ".json.gz")


def seconds(settings: GatheringSettings) -> float:
    crowding = max(1, (settings.robots + len(settings.each_block)) / 35)  # every sensor looks at every body
    breeding = 2e-4 * settings.generations * settings.population
    return crowding * settings.robot_steps / ROBOT_STEPS_A_SECOND[settings.method] + breeding


class GatheringPlan:
    @refusing()
    def __init__(self, config: Config) -> None:
        seed = {"seed": config.shared["seed"]} if "seed" in config.shared else {}
        self.config = GatheringConfig.read(seed | (config.gathering or {}))
        self.results, self.root = config.results, config.results / "gathering"
        self.scales = list(dict.fromkeys(self.config.scale))
        self.names = [name for scale in self.scales for name in self.config.names(scale)]
        self.announced_outputs = cache(self._announced_outputs)

    def records(self, suffix: str = "") -> list[str]:
        return [f"{self.root}/runs/{name.stem}{suffix}.json" for name in self.names]

    def tables(self, *names: str) -> list[str]:
        return [f"{self.root}/tables/{name}.csv" for name in names]

    def figures(self) -> list[str]:
        names = ["figure1_model", *(f"{figure}_{scale}" for scale in self.scales for figure in FIGURES)]
        return [f"{self.root}/figures/{name}.{kind}" for name in names for kind in ("png", "pdf")]

    def outputs(self) -> list[str]:
        return [*self.records(), *self.tables("runs", "table2", "claims", "calibration"), *self.figures()]

    def settings(self, wildcards: Any) -> GatheringSettings:
        with refusing():
            return self.config.settings(RunName(**dict(wildcards.items())))

    def run_file(self, wildcards: Any) -> str:
        """A run's settings, in a file that changes with them and with the code."""
        settings, stem = self.settings(wildcards), RunName(**dict(wildcards.items())).stem
        job = {"settings": settings.model_dump(), "unseen_layouts": self.config.tests(wildcards.scale)}
        return self.stamp("record", f"runs/{stem}.json", job)

    def study_file(self, stage: str) -> str:
        """For each scale, its description and its records."""
        runs = {scale: [name.stem for name in self.config.names(scale)] for scale in self.scales}
        study = {scale: {"size": self.config.describe(scale), "runs": stems} for scale, stems in runs.items()}
        return self.stamp(stage, f"{stage}.json", {"scales": study})

    def stamp(self, stage: str, file: str, contents: dict[str, Any]) -> str:
        with refusing():
            code = {"code": [model_digest(), source_digest(*CODE[stage])]}
            return stamp(self.root / "work" / file, json.dumps(contents | code, indent=1))

    def run_needs(self) -> dict[str, Callable[..., int]]:
        return needs(
            lambda w: 5 + seconds(self.settings(w)) / self.config.threads,
            lambda w: 300 + self.settings(w).population / 10 + self.config.threads * self.settings(w).lifetimes / 10,
        )

    def study_needs(self) -> dict[str, Callable[..., int]]:
        return needs(lambda w: 15 + len(self.names) / 50, lambda w: 600 + len(self.names) / 5)

    def seconds_left(self, scale: str) -> float:
        """For the runs that the cache lacks."""
        settings = map(self.config.settings, self.config.names(scale))
        return sum(seconds(each) for each in settings if not stored_path(self.results, each).exists())

    def _announced_outputs(self) -> list[str]:
        """Say how much work each scale is, also in a dry run."""
        for scale in self.scales:
            settings = [self.config.settings(name) for name in self.config.names(scale)]
            print(
                f"gathering, {scale} scale: {self.config.describe(scale)}. {len(settings):,} runs and up to "
                f"{sum(each.robot_steps for each in settings):.1e} robot-steps; about "
                f"{math.ceil(self.seconds_left(scale) / 60):,} core-minutes are left to do, with AVX-512.",
                file=sys.stderr,
            )
        return self.outputs()
