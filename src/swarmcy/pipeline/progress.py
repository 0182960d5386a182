"""How far a call of the workflow has come, in work and in runs rather than in jobs."""

import logging
import sys
import threading
from pathlib import Path
from typing import Any

from tqdm import tqdm

_CHATTER = {"job_info", "group_info", "job_started", "job_finished", "progress"}


def say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr)


class Bar:
    """`work` has the file in which each job reports. `alone` hides Snakemake's lines on jobs."""

    def __init__(self, dag: Any, work: dict[Any, Path], alone: bool) -> None:
        self.dag, self.work, self.stopped = dag, work, threading.Event()
        # `--quiet rules` would hide errors too. The log file keeps every line.
        for handler in logging.getLogger("snakemake.logging").handlers:
            if alone and not isinstance(handler, logging.FileHandler):
                handler.addFilter(_is_worth_showing)
        self.watcher = threading.Thread(target=self._watch, daemon=True)
        self.watcher.start()

    def stop(self) -> None:
        self.stopped.set()
        self.watcher.join()

    def _watch(self) -> None:
        live = sys.stderr.isatty()
        layout = "{percentage:3.0f}% |{bar:25}| {elapsed} gone, {remaining} left{postfix}" + "\n" * (not live)
        seconds = sum(job.resources.expected_seconds for job in self.work)
        with tqdm(total=seconds, bar_format=layout, smoothing=0, mininterval=0, disable=not self.work) as bar:
            while not self.stopped.wait(1 if live else 15):
                self._update(bar)
                bar.refresh()
            self._update(bar)  # closing the bar draws it

    def _update(self, bar: tqdm) -> None:
        shares = [(job.resources, 1 if self.dag.finished(job) else _reported(file)) for job, file in self.work.items()]
        done, runs = int(sum(cost.new_runs * share for cost, share in shares)), sum(c.new_runs for c, _ in shares)
        bar.n = sum(cost.expected_seconds * share for cost, share in shares)
        bar.set_postfix_str(f"{done:,} of {runs:,} runs simulated" if runs else "", refresh=False)


def _reported(file: Path) -> float:
    try:
        return float(file.read_text())
    except (OSError, ValueError):  # the job has not started, or is writing it now
        return 0


def _is_worth_showing(record: logging.LogRecord) -> bool:
    return str(getattr(record, "event", "")) not in _CHATTER and not str(record.msg).startswith("Select jobs")
