"""What a call of the workflow will cost, and how far it has come, in work rather than in jobs."""

import logging
import sys
import threading
from typing import Any

from tqdm import tqdm

from swarmcy.pipeline.plan.swarm import SwarmPlan
from swarmcy.pipeline.sweep import Sweep

_CHATTER = {"job_info", "group_info", "job_started", "job_finished", "progress"}


def _describe(sweep: Sweep) -> str:
    factors = [f"{len(sweep.grid[axis])} {axis}" for axis in sweep.axes]
    factors += [f"{sweep.replicates} replicates"] * (sweep.replicates > 1)
    thinned = f", every {sweep.every}th" * (sweep.every > 1)
    return f"{sweep.runs:,} runs" + f" ({' × '.join(factors)}{thinned})" * bool(factors)


class Progress:
    """Started by the Snakefile's `onstart`, once Snakemake knows which jobs must run."""

    def __init__(self, plan: SwarmPlan) -> None:
        self.plan, self.stopped = plan, threading.Event()
        self.watcher: threading.Thread | None = None
        self.pages: list[str] = []

    def start(self, dag: Any, cores: int | None) -> None:
        """`cores` is None on a cluster."""
        seconds = {job: job.resources.expected_seconds for job in dag.needrun_jobs() if job.output}
        self.pages = [file for job in dag.jobs for file in job.output if file.endswith("report.html")]
        batches = [self.plan.estimate(job.wildcards.batch) for job in seconds if job.name == "simulate_batch"]
        if batches:
            for root in self.plan.planned:
                for sweep in self.plan.sweeps(root) if root != self.plan.audit else ():
                    _say(f"{sweep.name}: {_describe(sweep)}")
            runs, megabytes = sum(b.runs for b in batches), sum(b.stored_bytes for b in batches) / 1e6
            _say(f"Up to {runs:,} runs to simulate and {megabytes:,.0f} MB to store; cached runs are reused.")
        if (work := sum(seconds.values())) > 240:
            wall = f", or {work / 60 / cores:,.0f} minutes on {cores} cores" if cores and cores > 1 else ""
            _say(f"At most about {work / 60:,.0f} core-minutes{wall}, with AVX-512; twice that with AVX2.")
        if cores:
            _quieten_snakemake()
        if seconds:
            self.watcher = threading.Thread(target=self._watch, args=(dag, seconds), daemon=True)
            self.watcher.start()

    def stop(self) -> None:
        self.stopped.set()
        if self.watcher:
            self.watcher.join()

    def finish(self) -> None:
        self.stop()
        for page in self.pages:
            _say(f"Open {page} in a browser.")

    def _watch(self, dag: Any, seconds: dict[Any, float]) -> None:
        live = sys.stderr.isatty()
        layout = "{percentage:3.0f}% |{bar:25}| {elapsed} gone, {remaining} left{postfix}" + "\n" * (not live)
        with tqdm(total=sum(seconds.values()), bar_format=layout, smoothing=0, mininterval=0) as bar:
            while not self.stopped.wait(1 if live else 30):
                self._show(bar, dag, seconds)
            self._show(bar, dag, seconds)

    @staticmethod
    def _show(bar: tqdm, dag: Any, seconds: dict[Any, float]) -> None:
        done = [job for job in seconds if dag.finished(job)]
        bar.n = sum(seconds[job] for job in done)
        bar.set_postfix_str(f"{len(done)} of {len(seconds)} jobs")


def _quieten_snakemake() -> None:
    """The bar replaces the lines about each job. `--quiet rules` would hide errors too, and the log keeps all."""

    def worth_showing(record: logging.LogRecord) -> bool:
        return str(getattr(record, "event", "")) not in _CHATTER and not str(record.msg).startswith("Select jobs")

    for handler in logging.getLogger("snakemake.logging").handlers:
        if not isinstance(handler, logging.FileHandler):
            handler.addFilter(worth_showing)


def _say(message: str) -> None:
    print(message, file=sys.stderr)
