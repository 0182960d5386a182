"""Between the rules and Snakemake: each job's command and resources, and which jobs are out of date.

Planning only reads. The first thing is written in `start`, which Snakemake calls unless this is a dry run.
"""

import atexit
import json
import math
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from swarmcy.errors import UserError, refusing
from swarmcy.files import write_text
from swarmcy.pipeline import progress, slurm
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.ownership import claim_outputs, delete_others
from swarmcy.pipeline.speed import TYPICAL_SLOWNESS, measure_slowness
from swarmcy.pipeline.task import Files, Task, is_up_to_date, task_file
from swarmcy.settings import refuse_unknown

_START_SECONDS = 15  # of a cluster job's two Snakemakes and its Python
_SNAKEMAKES_MB = 330
_NEARLY_FULL_BYTES = 10**7
_WORTH_MEASURING_SECONDS = 30  # on the reference core


class Cost(NamedTuple):
    """An estimate of what a job has left to do."""

    seconds: float
    """On the reference core: see speed.py"""
    memory_mb: float = 350
    runs: int = 0
    """To simulate"""
    stored_bytes: int = 0


def total(costs: Iterable[Cost]) -> Cost:
    seconds, memory, runs, stored = zip(Cost(0, 0), *costs, strict=True)
    return Cost(sum(seconds), max(memory), sum(runs), sum(stored))


@dataclass(frozen=True, eq=False)
class _Command:
    """A rule's `params.job`. Snakemake calls it for the shell's command, and the planner reads the rest."""

    results: Path
    function: str
    arguments: dict[str, Any]
    options: dict[str, Any]
    reads: Callable[[Any], list[str]]

    def __call__(self, wildcards: Any, output: Any) -> str:
        # With -P, a user's random.py does not hide the library's.
        return shlex.join([sys.executable, "-P", "-m", "swarmcy.pipeline", str(task_file(self.results, output[0]))])


class Planner:
    def __init__(self, workflow: Any, config: Config) -> None:
        self.workflow, self.config, self.results = workflow, config, config.results
        self.is_main = workflow.is_main_process  # a cluster job reads the rules again, but needs no plan
        self.notices: dict[str, None] = {}
        """What the studies have to say before any work starts, in order and each once"""
        self.figures: dict[Path, list[str]] = {}
        """For a folder, all the figures that belong in it. After a success, the workflow's others there are deleted."""
        self._stale: dict[Any, Task] = {}
        if self.is_main:
            self._join_planning()

    def job(
        self,
        function: str,
        options: dict[str, Any] | None = None,
        reads: Callable[[Any], list[str]] = lambda wildcards: [],
        **arguments: Any,
    ) -> _Command:
        """Call `function` with the rule's named files and these arguments, which may be functions of the wildcards."""
        return _Command(self.results, function, arguments, options or {}, reads)

    def files(self, function: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """An input function that needs the plan."""
        return refusing()(lambda wildcards: function(wildcards) if self.is_main else [])

    def needs(self, cost: Cost | Callable[[Any], Cost]) -> dict[str, Callable[..., int]]:
        """A rule's resources: twice its time on this machine, and its memory. Both double at each retry."""

        @refusing()
        def of(wildcards: Any) -> Cost:
            return cost if isinstance(cost, Cost) else cost(wildcards) if self.is_main else Cost(0)

        def minutes(wildcards: Any, attempt: int) -> int:
            slowness = TYPICAL_SLOWNESS if self.workflow.local_exec or not self.is_main else self._slowness
            return math.ceil((_START_SECONDS + slowness * of(wildcards).seconds) / 30) * 2 ** (attempt - 1)

        def megabytes(wildcards: Any, attempt: int) -> int:
            return math.ceil(_SNAKEMAKES_MB + of(wildcards).memory_mb) * 2 ** (attempt - 1)

        return {
            "runtime": minutes,
            "mem_mb": megabytes,
            "expected_seconds": lambda wildcards: math.ceil(of(wildcards).seconds),
            "new_runs": lambda wildcards: of(wildcards).runs,
            "new_bytes": lambda wildcards: of(wildcards).stored_bytes,
        }

    @refusing()
    def start(self) -> None:
        if not self.workflow.local_exec:
            if "," in str(self.results):
                raise UserError(f"results = '{self.results}' is not allowed on a cluster: Snakemake splits at commas")
            slurm.notice_lost_jobs(lambda job: self._file(job).with_suffix(".record").exists())
        logs = [Path(log) for job in self._stale for log in job.log]
        claim_outputs(self.results, self._stale.values(), logs, self.workflow.dag_settings.forcetargets)
        self.config.remember()
        for job, task in self._stale.items():
            write_text(self._file(job), json.dumps(task))
            for leftover in (".record", ".progress", ".error"):
                self._file(job).with_suffix(leftover).unlink(missing_ok=True)
        reports = {job: self._file(job).with_suffix(".progress") for job in self._stale}
        self._bar = progress.Bar(self.workflow.dag, reports, alone=self.workflow.local_exec)

    def stop(self, succeeded: bool) -> None:
        self._bar.stop()
        if not succeeded:  # Snakemake has shown the logs, but amid much else
            errors = (
                self._file(job).with_suffix(".error") for job in self._stale if not self.workflow.dag.finished(job)
            )
            causes = dict.fromkeys(file.read_text(encoding="utf-8") for file in errors if file.exists())
            if shutil.disk_usage(self.results).free < _NEARLY_FULL_BYTES:  # then a job could not write its log
                causes = dict.fromkeys([f"{self.results}: No space left on device", *causes])
            atexit.register(progress.say, "", *(f"A job failed: {cause}" for cause in list(causes)[:10]))
            return
        for folder, kept in self.figures.items():
            delete_others(folder, map(Path, kept))
        for job in self.workflow.dag.jobs:
            for page in (file for file in job.output if file.endswith("report.html")):
                progress.say(f"Open {page} in a browser.")

    def _join_planning(self) -> None:
        """Snakemake has no hook between planning and running, and judges files by their dates, so we add one."""
        from snakemake.dag import DAG  # slow to import, and `swarmcy cache` needs only the costs above

        plan = DAG.init

        async def plan_and_judge(dag: Any, *arguments: Any, **options: Any) -> None:
            with refusing():
                words = (target for target in self.workflow.dag_settings.targets if not re.search(r"[./]", target))
                refuse_unknown(words, (rule.name for rule in self.workflow.rules if not rule.has_wildcards()), "target")
            await plan(dag, *arguments, **options)
            with refusing():
                tasks = {job: self._task(job) for job in dag.jobs if job.output}
                stale = [job for job, task in tasks.items() if dag.needrun(job) or not self._is_up_to_date(job, task)]
                self._stale = {job: tasks[job] for job in dag.bfs(dag.depending, *stale) if job.output}
                for job in self._stale:
                    dag.forcefiles.update(job.output)
                    for file in job.input:  # Snakemake skips even a forced job if its new inputs are all ancient
                        file.flags.pop("ancient", None)
                await dag.update_needrun()
                self._announce()

        DAG.init = plan_and_judge  # type: ignore[method-assign]

    def _is_up_to_date(self, job: Any, task: Task) -> bool:
        return not task.options.get("recompute") and is_up_to_date(task, self._file(job))

    def _task(self, job: Any) -> Task:
        command = job.rule.params.job
        arguments, options = (
            {name: value(job.wildcards) if callable(value) else value for name, value in each.items()}
            for each in (command.arguments, command.options)
        )
        files = _named(job.input), _named(job.output)
        return Task(command.function, *files, arguments, options, command.reads(job.wildcards), str(self.results))

    def _file(self, job: Any) -> Path:
        return task_file(self.results, job.output[0])

    @cached_property
    def _slowness(self) -> float:
        return measure_slowness()

    def _announce(self) -> None:
        if not self._stale:
            return
        seconds, runs, size = (
            sum(job.resources[name] for job in self._stale) for name in ("expected_seconds", "new_runs", "new_bytes")
        )
        time = "a minute or less"
        if seconds > _WORTH_MEASURING_SECONDS:
            seconds, cores = seconds * self._slowness, self.workflow.resource_settings.cores or 1
            time = f"about {_duration(seconds)} on one core of this machine"
            time += f", or {_duration(seconds / cores)} on {cores} cores" if cores > 1 and seconds > 120 else ""
        work = f"{runs:,} runs to simulate and {size / 1e6:,.0f} MB to store" if runs else "no simulation"
        cost = f"To do: {work}. All jobs together take {time}."
        if self.workflow.dryrun:  # after the list of jobs, where it is seen
            atexit.register(progress.say, *self.notices, cost)
        else:
            progress.say(*self.notices, cost)


def _named(files: Any) -> Files:
    return {name: str(value) if isinstance(value, str) else list(map(str, value)) for name, value in files.items()}


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:,.1f} hours"
