"""Each run is computed once and stored under its key. Whatever is damaged is computed again."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from swarmcy.errors import UserError
from swarmcy.gathering import evolution, run_file
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.pipeline.cache.keys import cached_path, code_digest, run_key
from swarmcy.swarm.run import Run
from swarmcy.swarm.settings import SwarmSettings
from swarmcy.swarm.simulate import finish
from swarmcy.swarm.swarm import Swarm

Loaded = TypeVar("Loaded")


def fetch_run(results: Path | str, settings: SwarmSettings) -> Run:
    return stored_run(results, run_key(settings)) or compute_run(results, settings)


def stored_run(results: Path | str, key: str) -> Run | None:
    """The swarm's run, if it is there and is as it was stored."""
    run = _if_readable(Run.load, cached_path(results, "runs", key))
    return run if run and run.provenance.get("checksum") == checksum(run, key) else None


def compute_run(results: Path | str, settings: SwarmSettings) -> Run:
    """Simulate and store a swarm's run, going on from its checkpoint if a job left one."""
    key = run_key(settings)
    checkpoint = cached_path(results, "checkpoints", key)
    swarm = _if_readable(lambda path: Swarm.resume(Run.load(path)), checkpoint) or Swarm(settings)
    run = finish(swarm, settings.steps, checkpoint)
    run.provenance.update(key=key, checksum=checksum(run, key))
    run.save(cached_path(results, "runs", key))
    checkpoint.unlink(missing_ok=True)
    return run


def checksum(run: Run, key: str) -> str:
    contents = hashlib.sha256(f"{key}{run.settings.simulated()}".encode())
    for _, array in sorted(run.arrays().items()):
        contents.update(array.tobytes())
    return contents.hexdigest()


def fetch_gathering_run(results: Path | str, settings: GatheringSettings, threads: int = 1) -> evolution.Run:
    """From the cache, from a checkpoint that a job left, or from the start."""
    key = run_key(settings)
    stored, checkpoint = cached_path(results, "gathering", key), cached_path(results, "gathering-checkpoints", key)
    if run := _gathering_run_at(stored, settings):
        return run
    run = run_file.finish(_gathering_run_at(checkpoint, settings) or evolution.Run(settings), checkpoint, threads)
    run_file.save_run(run, stored)
    checkpoint.unlink(missing_ok=True)
    return run


def _gathering_run_at(path: Path, settings: GatheringSettings) -> evolution.Run | None:
    run, model = _if_readable(run_file.load_run, path) or (None, None)
    if not run or (model, run.settings.simulated()) != (code_digest(settings), settings.simulated()):
        return None
    run.settings = settings
    return run


def _if_readable(load: Callable[[Path], Loaded], path: Path) -> Loaded | None:
    try:
        return load(path)
    except (FileNotFoundError, UserError):
        return None
