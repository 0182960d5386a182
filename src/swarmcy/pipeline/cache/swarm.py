"""A swarm's runs in the cache, each with a checksum."""

import hashlib
from pathlib import Path

from swarmcy.files import if_readable
from swarmcy.pipeline.cache.keys import cached_path, run_key
from swarmcy.swarm.run import Run
from swarmcy.swarm.settings import SwarmSettings
from swarmcy.swarm.simulate import finish
from swarmcy.swarm.swarm import Swarm


def fetch_run(results: Path | str, settings: SwarmSettings) -> Run:
    return stored_run(results, run_key(settings)) or compute_run(results, settings)


def stored_run(results: Path | str, key: str) -> Run | None:
    """The run, if it is there and is as it was stored."""
    run = if_readable(Run.load, cached_path(results, "runs", key))
    return run if run and run.provenance.get("checksum") == checksum(run, key) else None


def compute_run(results: Path | str, settings: SwarmSettings) -> Run:
    """Simulate and store a run, going on from its checkpoint if a job left one."""
    key = run_key(settings)
    checkpoint = cached_path(results, "checkpoints", key)
    swarm = if_readable(lambda path: Swarm.resume(Run.load(path)), checkpoint) or Swarm(settings)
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
