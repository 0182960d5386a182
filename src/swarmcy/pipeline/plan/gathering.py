"""The plan of the gathering study."""

import json
import math
import sys
from functools import cache
from typing import Any

from swarmcy.errors import refusing
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.pipeline.cache.keys import cached_path, run_key
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.plan.rules import Resources, needs
from swarmcy.pipeline.plan.stamps import stamp
from swarmcy.pipeline.scales import RunName

# With AVX-512, counting the steps that early endings save. NEAT-M grows more sensors.
_ROBOT_STEPS_A_SECOND = {"neat-m": 4e7, "neat-m-mods": 7e7}
_FIGURES = ("figure2_comparison", "figure3_fronts", "networks")


class GatheringPlan:
    def __init__(self, config: Config) -> None:
        self.config, self.results, self.root = config.gathering, config.results, config.results / "gathering"
        self.names = [name for scale in self.config.scales for name in self.config.names(scale)]
        self.announced_outputs = cache(self._announced_outputs)

    def records(self, suffix: str = "") -> list[str]:
        return [f"{self.root}/runs/{name.stem}{suffix}.json" for name in self.names]

    def tables(self, *names: str) -> list[str]:
        return [f"{self.root}/tables/{name}.csv" for name in names]

    def figures(self) -> list[str]:
        names = ["figure1_model", *(f"{figure}_{scale}" for scale in self.config.scales for figure in _FIGURES)]
        return [f"{self.root}/figures/{name}.{kind}" for name in names for kind in ("png", "pdf")]

    def outputs(self) -> list[str]:
        return [*self.records(), *self.tables("runs", "table2", "claims", "calibration"), *self.figures()]

    def _announced_outputs(self) -> list[str]:
        """Say how much work each scale is, also in a dry run."""
        for scale in self.config.scales:
            runs = self.config.runs_at(scale)
            print(
                f"gathering, {scale} scale: {self.config.describe(scale)}. {len(runs):,} runs and up to "
                f"{sum(each.robot_steps for each in runs):.1e} robot-steps; about "
                f"{math.ceil(self.seconds_left(scale) / 60):,} core-minutes are left to do, with AVX-512.",
                file=sys.stderr,
            )
        return self.outputs()

    def seconds_left(self, scale: str) -> float:
        """For the runs that the cache lacks."""
        runs = self.config.runs_at(scale)
        return sum(
            _seconds(each) for each in runs if not cached_path(self.results, "gathering", run_key(each)).exists()
        )

    def study_file(self) -> str:
        scales = {
            scale: {
                "size": self.config.describe(scale),
                "paper_setup": self.config.is_paper_setup(scale),
                "runs": [name.stem for name in self.config.names(scale)],
            }
            for scale in self.config.scales
        }
        return stamp(self.root / "work" / "scales.json", json.dumps(scales, indent=1))

    def study_needs(self) -> Resources:
        return needs(lambda w: 5 + len(self.names) / 50, lambda w: 600 + len(self.names) / 5)

    @refusing()
    def _run_settings(self, wildcards: Any) -> GatheringSettings:
        return self.config.settings(RunName(**wildcards))

    def run_task(self, wildcards: Any) -> str:
        """A run's settings, in a file that changes with them and with the model's code."""
        settings, layouts = self._run_settings(wildcards), self.config.test_layouts(wildcards.scale)
        task = {"key": run_key(settings), "settings": settings.model_dump(), "unseen_layouts": layouts}
        return stamp(self.root / "work" / "runs" / f"{RunName(**wildcards).stem}.json", json.dumps(task))

    def run_needs(self) -> Resources:
        threads = self.config.threads
        return needs(
            lambda w: 1 + _seconds(self._run_settings(w)) / threads,
            lambda w: 300 + (self._run_settings(w).population + threads * self._run_settings(w).lifetimes) / 10,
        )


def _seconds(settings: GatheringSettings) -> float:
    crowding = max(1, (settings.robots + len(settings.each_block)) / 35)  # every sensor looks at every body
    breeding = 2e-4 * settings.generations * settings.population
    return crowding * settings.robot_steps / _ROBOT_STEPS_A_SECOND[settings.method] + breeding
