"""Everything that the Snakefile asks: which files to make, and what each job needs. Imports no NumPy.

Snakemake sees neither imported code nor, once `.snakemake/` is lost, changed parameters. So batch files carry a
digest in their name, and every later job has a stamp among its inputs: a file rewritten only when its text changes.
"""

import json
import math
import shlex
import sys
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from swarmcy.core.sources import source_digest
from swarmcy.errors import refusing
from swarmcy.files import write_text
from swarmcy.pipeline.audit import audit_sweeps
from swarmcy.pipeline.batches import Batch, Estimate, cut_batches, estimate, read_estimate
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.keys import cached_path, digest, file_state, run_key
from swarmcy.pipeline.study import Study
from swarmcy.pipeline.sweep import Sweep
from swarmcy.settings import Settings, refuse_unknown
from swarmcy.swarm.digest import model_digest
from swarmcy.swarm.settings import SwarmSettings

_START_MINUTES, _SLOW_NODE = 2, 5
_MEASURING = ("analysis/runs.py", "pipeline/measuring.py", "swarm/run.py")
CODE = {
    "describe": (*_MEASURING, "measures/*.py"),
    "classify": (*_MEASURING, "measures/geometry.py", "regimes/basins.py", "regimes/classify.py"),
    "tables": ("pipeline/tables.py", "pipeline/sweep.py", "settings.py"),
    "stats": ("pipeline/statistics.py", "pipeline/verdicts.py", "stats/*"),
    "figures": ("pipeline/figures.py", "regimes/phase_map.py", "report/*.py"),
    "report": ("pipeline/findings.py", "pipeline/reporting.py", "report/page.py", "report/templates/*"),
}


def stamp(path: Path, text: str) -> str:
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
    return str(path)


def job(function: str) -> Callable[..., str]:
    """A rule's `params.job`. Snakemake does not track one that takes `output`, so moving Python reruns nothing."""
    python = f"{shlex.quote(sys.executable)} -P"  # so that a user's random.py does not hide the library's
    return lambda wildcards, output: f"{python} -m swarmcy.pipeline {function.format_map(wildcards)}"


def needs(seconds: Callable[[Any], float], memory_mb: Callable[[Any], float]) -> dict[str, Callable[..., int]]:
    """A rule's resources, from estimates for its wildcards. Time allows for a slow node; both double on a retry."""
    return {
        "runtime": lambda wildcards, attempt: (
            math.ceil(_START_MINUTES + _SLOW_NODE * seconds(wildcards) / 60) * 2 ** (attempt - 1)
        ),
        "mem_mb": lambda wildcards, attempt: math.ceil(memory_mb(wildcards)) * 2 ** (attempt - 1),
    }


def expected_seconds(runtime_minutes: int) -> float:
    """Roughly the estimate that `needs` started from."""
    return max(2, (runtime_minutes - _START_MINUTES - 1) * 60 / _SLOW_NODE)


class Plan:
    """`checking` is for the process that schedules jobs: it looks for runs that have gone missing from the cache."""

    @refusing()
    def __init__(self, config: Mapping[str, Any], checking: bool = True) -> None:
        self.config, self.checking = Config.read(config), checking
        self.results = self.config.results
        self.work = self.results / "work"
        self.main, self.quick, self.audit = map(str, (self.results, self.results / "quick", self.results / "audit"))
        self.sweeps, self.batches, self.study = cache(self._sweeps), cache(self._batches), cache(self._study)
        self.stamp = cache(self._stamp)
        self.planned: list[str] = []
        self.sweeps(self.main)

    def _sweeps(self, root: str) -> list[Sweep]:
        with refusing():
            if root == self.audit:
                return audit_sweeps(self.config)
            return self.config.quick_sweeps() if root == self.quick else self.config.named_sweeps()

    def _batches(self, root: str) -> dict[str, list[Batch]]:
        self.planned.append(root)
        with refusing():
            batches = {sweep.name: cut_batches(sweep) for sweep in self.sweeps(root)}
            for batch in _unique(batches):
                stamp(self.batch_file(batch.name), batch.text)
                if self.checking and (self.config.recompute or not self._intact(batch.name)):
                    self.receipt(batch.name).unlink(missing_ok=True)
        return batches

    def _study(self, root: str) -> Study:
        measured = {}
        for sweep in self.sweeps(root):
            describe, classify = self._method("describe", sweep.measures), self._method("classify", sweep.regimes)
            names = [batch.name for batch in self.batches(root)[sweep.name]]
            measured[sweep.name] = [(f"describe/{describe}/{n}.json", f"classify/{classify}/{n}.json") for n in names]
        return Study(sweeps=self.sweeps(root), resamples=self.config.resamples, model=model_digest(), measured=measured)

    def _method(self, stage: str, settings: Settings) -> str:
        name = digest(source_digest(*CODE[stage]), settings.model_dump())[:12]
        stamp(self.work / "methods" / f"{name}.json", settings.model_dump_json())
        return name

    def _intact(self, batch: str) -> bool:
        if not self.receipt(batch).exists():
            return False
        lines = [line.partition(" ") for line in self.receipt(batch).read_text(errors="replace").splitlines()]
        complete = len(lines) == self.estimate(batch).runs
        return complete and all(file_state(cached_path(self.results, "runs", key)) == state for key, _, state in lines)

    def _stamp(self, stage: str) -> str:
        with refusing():
            return stamp(self.work / "stamps" / stage, source_digest(*CODE[stage]))

    def study_file(self, root: str) -> str:
        with refusing():
            return stamp(Path(root, "study.json"), self.study(root).model_dump_json(indent=1))

    def batch_file(self, batch: str) -> Path:
        return self.work / "batches" / f"{batch}.txt"

    def receipt(self, batch: str) -> Path:
        return self.work / "simulate" / f"{batch}.txt"

    def receipts(self, root: str) -> list[str]:
        """Targets list these, since Snakemake does not remake a missing file whose products exist."""
        return [str(self.receipt(batch.name)) for batch in _unique(self.batches(root))]

    def measured(self, root: str, stage: str = "") -> list[str]:
        files = {file for pairs in self.study(root).measured.values() for pair in pairs for file in pair}
        return [str(self.work / file) for file in sorted(files) if file.startswith(stage)]

    def folders(self, root: str) -> list[str]:
        return [sweep.folder for sweep in self.sweeps(root)]

    def estimate(self, batch: str) -> Estimate:
        return read_estimate(self.batch_file(batch))

    def runs(self, root: str) -> int:
        return sum(sweep.runs for sweep in self.sweeps(root))

    def batch_needs(self, stage: str) -> dict[str, Callable[..., int]]:
        return needs(
            lambda w: getattr(self.estimate(w.batch), f"{stage}_seconds"), lambda w: self.estimate(w.batch).memory_mb
        )

    def study_needs(self, seconds_per_run: float) -> dict[str, Callable[..., int]]:
        return needs(lambda w: 10 + seconds_per_run * self.runs(w.root), lambda w: 900 + self.runs(w.root) / 250)

    def single_run(self, wildcards: Any) -> SwarmSettings:
        with refusing():
            refuse_unknown([wildcards.sweep], self.folders(self.main), "sweep")
            sweep = self.sweeps(self.main)[self.folders(self.main).index(wildcards.sweep)]
            return sweep.settings_at(wildcards.point, int(wildcards.replicate))

    def single_run_file(self, wildcards: Any) -> str:
        """Its settings, under a name that changes with them and with the model's code."""
        with refusing():
            settings = self.single_run(wildcards)
            text = json.dumps({"key": run_key(settings), "settings": settings.model_dump()})
            return stamp(self.work / "runs" / f"{digest(*wildcards)}.json", text)

    def single_run_needs(self) -> dict[str, Callable[..., int]]:
        return needs(
            lambda w: estimate(self.single_run(w)).simulating_seconds, lambda w: estimate(self.single_run(w)).memory_mb
        )

    def is_simulated(self, root: str) -> bool:
        return Path(root, "study.json").exists() and all(Path(receipt).exists() for receipt in self.receipts(root))

    def audit_files(self) -> list[str]:
        phase_maps = [f"figures/{folder}/figure2_phase_map.png" for folder in self.folders(self.audit)[:2]]
        return [f"{self.audit}/{file}" for file in ("figures/audit.png", "tables/patterns.csv", *phase_maps)]


def _unique(batches: dict[str, list[Batch]]) -> list[Batch]:
    return list({batch.name: batch for group in batches.values() for batch in group}.values())
