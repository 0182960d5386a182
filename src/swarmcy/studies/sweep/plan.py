"""The plan of the sweeps. A study is some sweeps and a root, which is the folder that its results go to."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from swarmcy.files import digest
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.planner import Cost, Planner, total
from swarmcy.settings import refuse_unknown
from swarmcy.store.keys import SWARM, replicate_keys, run_key, stated_files, stored_keys
from swarmcy.studies.sweep.batches import Batch, Condition, condition_of, cut_batches
from swarmcy.studies.sweep.config import KEYS, SweepConfig
from swarmcy.studies.sweep.controls import Control, replay_of
from swarmcy.studies.sweep.quantities import check_observables, drawn_quantities
from swarmcy.studies.sweep.settings import Sweep
from swarmcy.swarm.settings import SwarmSettings

__all__ = ["KEYS"]


def runs(config: Config) -> Iterator[SwarmSettings]:
    sweeps = SweepConfig.read(config.shared)
    return runs_of([*sweeps.named_sweeps(), *sweeps.quick_sweeps()], config.results)


def runs_of(sweeps: Iterable[Sweep], results: Path) -> Iterator[SwarmSettings]:
    batches = (batch for sweep in sweeps for batch in cut_batches(sweep))
    return (_run(results, *run, batch.replay) for batch in batches for run in batch.runs)


def _run(results: Path, condition: Condition, replicate: int, replay: Control | None) -> SwarmSettings:
    return replay_of(results, condition.settings.model_copy(update={"replicate": replicate}), replay)


class Chapter(NamedTuple):
    """A further study, which the main report takes in once it has run."""

    files: dict[str, list[str]]
    """Its `page`, and whatever else the report's rules use"""
    seconds_left: Callable[[], float]
    """To simulate what the cache lacks"""
    not_run: Callable[[], list[dict[str, Any]]] = list
    """Its rows in the scorecard until it has run"""


class SweepPlan:
    def __init__(self, planner: Planner) -> None:
        self.planner, self.results, self.work = planner, planner.results, planner.results / "work"
        self.config = SweepConfig.read(planner.config.shared)
        self.main, self.quick = str(self.results), str(self.results / "quick")
        self.studies: dict[str, Callable[[], list[Sweep]]] = {
            self.main: self.config.named_sweeps,
            self.quick: cache(self.config.quick_sweeps),
        }
        self.chapters: dict[str, Chapter] = {}
        self._batches: dict[str, Batch] = {}
        self._keys: dict[str, Callable[[int], str]] = {}
        self._methods: dict[str, dict[str, Any]] = {}
        self._cut, self._simulating = cache(self._cut), cache(self._simulating)  # type: ignore[method-assign]
        for sweep in self.sweeps(self.main) if planner.is_main else ():  # refuse a mistake whatever the target
            check_observables(sweep)
            for settings in sweep.conditions:
                stated_files(settings)
                self._check_genomes(settings)

    @cached_property
    def quantities(self) -> list[str]:
        """Those that are drawn against the axes."""
        return drawn_quantities(self.sweeps(self.main), self.config.quantities)

    def _check_genomes(self, settings: SwarmSettings) -> None:
        """Unless the workflow is to make their file."""
        if (files := settings.user_files()) and not any(file.is_relative_to(self.results / "runs") for file in files):
            from swarmcy.swarm.start import saved_genomes  # it imports NumPy, which most plans do without

            saved_genomes(settings)

    def sweeps(self, root: str) -> list[Sweep]:
        return self.studies[root]()

    def sweep(self, folder: str) -> Sweep:
        sweeps = {sweep.folder: sweep for sweep in self.sweeps(self.main)}
        refuse_unknown([folder], sweeps, "sweep")
        return sweeps[folder]

    def expand(self, root: str, *files: str) -> list[str]:
        """Files under a root, where `{sweep}` in a name stands for every sweep."""
        folders = [sweep.folder for sweep in self.sweeps(root)]
        return list(dict.fromkeys(f"{root}/{file.format(sweep=folder)}" for file in files for folder in folders))

    def up_to(self, root: str, *files: str) -> list[str]:
        """A stage's files, with the study's runs and its description."""
        if root in (self.main, self.quick):
            self.planner.notices.update(dict.fromkeys(sweep.describe() for sweep in self.sweeps(root)))
        if root == self.main and not self.config.paper and "grid" not in self.planner.config.shared:
            self.planner.notices["A config without `grid` has the paper's. For no axes, write `grid: {}`."] = None
        receipts = {self._receipt(name) for names in self._cut(root).values() for name in names}
        return [*sorted(receipts), *self.expand(root, "study.json", *files)]

    def study(self, wildcards: Any) -> dict[str, Any]:
        sweeps = [sweep.model_dump(mode="json") for sweep in self.sweeps(wildcards.root)]
        return {"sweeps": sweeps, "resamples": self.config.resamples, "model": SWARM.version, "results": self.main}

    def cost(self, seconds: float, seconds_per_run: float = 0) -> Callable[[Any], Cost]:
        """Of a job on a whole study's tables."""

        def of_study(wildcards: Any) -> Cost:
            count = sum(sweep.runs for sweep in self.sweeps(wildcards.root))
            return Cost(seconds + seconds_per_run * count, 400 + count / 250)

        return of_study

    # Batches of runs

    def _cut(self, root: str) -> dict[str, list[str]]:
        return {sweep.name: list(map(self._enter, cut_batches(sweep))) for sweep in self.sweeps(root)}

    def _enter(self, batch: Batch) -> str:
        self._batches[name := batch.name] = batch
        return name

    def _receipt(self, batch: str) -> str:
        return f"{self.work}/simulated/{batch}.json"

    def batch(self, wildcards: Any) -> list[tuple[str, int]]:
        return self._batches[wildcards.batch].listed

    def replay(self, wildcards: Any) -> str | None:
        return self._batches[wildcards.batch].replay

    def genomes(self, wildcards: Any) -> list[str]:
        """The saved runs that a batch starts from, or the receipt of those that it replays."""
        if (batch := self._batches[wildcards.batch]).replay:
            return [self._receipt(self._enter(Batch(batch.runs)))]
        return sorted({file for condition, _ in batch.runs for file in condition.files})

    def simulating(self, wildcards: Any) -> Cost:
        return total([Cost(0.2, 100), self._simulating(wildcards.batch)])

    def _simulating(self, batch: str) -> Cost:
        """Of the runs that the cache lacks."""
        runs, replay = self._batches[batch]
        return total(each.simulating for each, replicate in runs if not self._is_stored(each, replicate, replay))

    def _is_stored(self, condition: Condition, replicate: int, replay: Control | None) -> bool:
        if not self._stored:
            return False
        if replay:
            return run_key(self.results, _run(self.results, condition, replicate, replay)) in self._stored
        if condition.text not in self._keys:
            self._keys[condition.text] = replicate_keys(self.results, condition.settings)
        return self._keys[condition.text](replicate) in self._stored

    @cached_property
    def _stored(self) -> set[str]:
        return set() if self.planner.config.recompute else stored_keys(self.results, SWARM)

    def seconds_left(self, root: str) -> float:
        return total(map(self._simulating, {name for names in self._cut(root).values() for name in names})).seconds

    def measured(self, root: str) -> dict[str, list[str]]:
        """For each sweep, the files with its runs' measurements, in order."""
        files = {}
        for sweep in self.sweeps(root):
            choices = sweep.model_dump(include={"measures", "regimes", "observables"})
            self._methods[method := digest(choices)[:12]] = choices
            files[sweep.name] = [f"{self.work}/measured/{method}/{name}.json" for name in self._cut(root)[sweep.name]]
        return files

    def measurements(self, root: str) -> list[str]:
        return sorted({file for files in self.measured(root).values() for file in files})

    def method(self, wildcards: Any) -> dict[str, Any]:
        return self._methods[wildcards.method]

    def measuring(self, wildcards: Any) -> Cost:
        return total([Cost(0.4, 100), *(condition.measuring for condition, _ in self._batches[wildcards.batch].runs)])

    # One run, asked for by name

    def named_run(self, wildcards: Any) -> SwarmSettings:
        return self.sweep(wildcards.sweep).settings_at(wildcards.point, int(wildcards.replicate))

    def receipt_of_run(self, wildcards: Any) -> str:
        """It is a batch of one, so that no cluster job has the commas of its name among its wildcards."""
        settings = self.named_run(wildcards)
        batch = Batch([(condition_of(settings), settings.replicate)], self.sweep(wildcards.sweep).replay)
        return self._receipt(self._enter(batch))

    # Further studies in the report

    def taken_in(self, root: str) -> dict[str, Chapter]:
        """The chapters that are asked for now, and those that need no more simulation."""
        targets = set(self.planner.workflow.dag_settings.targets)
        return {
            name: chapter
            for name, chapter in self.chapters.items()
            if root == self.main
            and ({name, "everything"} & targets or ((self.results / name).exists() and not chapter.seconds_left()))
        }

    def chapter_files(self, root: str, kind: str) -> list[str]:
        return [file for chapter in self.taken_in(root).values() for file in chapter.files.get(kind, ())]

    def left_out(self, wildcards: Any) -> dict[str, Chapter]:
        return {name: each for name, each in self.chapters.items() if name not in self.taken_in(wildcards.root)}

    def report_if_simulated(self, wildcards: Any) -> list[str]:
        """A further study brings the report up to date, but does not start the main one."""
        is_simulated = Path(self.main, "study.json").exists() and not self.seconds_left(self.main)
        return [f"{self.main}/report.html"] if is_simulated else []

    def report_figures(self, root: str, *names: str) -> list[str]:
        """The figures of a report, which are all that its folder keeps."""
        files = self.expand(root, *(f"figures/{name}.{kind}" for name in names for kind in ("png", "pdf")))
        self.planner.figures[Path(root, "figures")] = files
        return files
