"""A job's task, and the record that it leaves.

There is one rule for staleness. The record lists the task, each file that the job imported or read, and each that it
wrote. A job is up to date while the task and the contents of all those files are the same.
"""

import json
import os
import pkgutil
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from swarmcy.files import digest, guarding, write_text
from swarmcy.sources import State, is_unchanged, path_of, short_name, state_now, state_of, trace

WRITER = "workflow"
"""Marks the workflow's files in the ledger, so that it replaces none that a command has written over since."""
Files = dict[str, Any]  # a path, or a list of them, for each name


class Task(NamedTuple):
    function: str
    """`module:function` under swarmcy.studies. It is called with the next four as keywords."""
    inputs: Files
    outputs: Files
    arguments: dict[str, Any]
    options: dict[str, Any]
    """Arguments that change no result, such as the number of threads"""
    reads: list[str]
    """Users' files that it is known to read"""
    results: str

    @property
    def identity(self) -> str:
        return digest(self.function, self.inputs, self.outputs, self.arguments)


def paths_in(files: Files) -> Iterator[Path]:
    for value in files.values():
        yield from map(Path, value if isinstance(value, list) else [value])


def task_file(results: Path, first_output: str) -> Path:
    """Its record, its progress and its error lie beside it."""
    return results / "work" / "jobs" / f"{digest(first_output)}.task"


def is_users_to_see(results: Path, output: Path) -> bool:
    return not output.is_relative_to(results / "work")


def is_up_to_date(task: Task, file: Path) -> bool:
    try:
        identity, states = json.loads(file.with_suffix(".record").read_bytes())
    except (OSError, ValueError):
        return False
    return identity == task.identity and all(_is_unchanged(name, *state) for name, state in states.items())


@cache
def _is_unchanged(name: str, content: str, stamp: str) -> bool:
    return is_unchanged(path_of(name), State(content, stamp))


def run_task(file: Path) -> None:
    task = Task(*json.loads(file.read_bytes()))
    results, outputs, record = Path(task.results), list(paths_in(task.outputs)), file.with_suffix(".record")
    record.unlink(missing_ok=True)
    _progress.file = file.with_suffix(".progress")
    trace().ignored = (f"{(results / 'cache').absolute()}/",)  # what is cached is known by its key
    for path in (*paths_in(task.inputs), *map(Path, task.reads)):
        trace().add(path)
    function = pkgutil.resolve_name(f"swarmcy.studies.{task.function}")
    sys.dont_write_bytecode = True  # Python would take a user's module for unchanged within a second of an edit
    files = {
        name: [Path(each) for each in value] if isinstance(value, list) else Path(value)
        for name, value in (task.inputs | task.outputs).items()
    }
    # The planner has seen to it that no output is somebody else's file.
    with guarding((path for path in outputs if is_users_to_see(results, path)), force=True, writer=WRITER):
        function(**files, **task.arguments, **task.options)
    for path in paths_in(task.inputs):
        if path.stat().st_mtime > time.time():  # another node's clock is ahead, and Snakemake would fail this job
            os.utime(path)
    states = {path: state_of(path) for path in trace().files()} | {path: state_now(path) for path in outputs}
    write_text(record, json.dumps([task.identity, {short_name(path): state for path, state in states.items()}]))
    _progress.file.write_text("1")  # on a cluster, Snakemake hears of it much later


class _Progress:
    file: Path | None = None
    due = 0.0

    def report(self, share: float) -> None:
        """Tell the progress bar what share of this job is done."""
        if self.file and time.monotonic() > self.due:
            self.file.write_text(str(share))
            self.due = time.monotonic() + 1


_progress = _Progress()
report_progress = _progress.report
