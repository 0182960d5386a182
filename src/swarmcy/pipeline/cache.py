"""Each run is simulated once and stored under its key. Whatever is damaged is computed again."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from swarmcy.errors import UserError
from swarmcy.files import write_text
from swarmcy.pipeline.keys import cached_path, digest, run_key
from swarmcy.swarm.run import Run
from swarmcy.swarm.settings import SwarmSettings
from swarmcy.swarm.simulate import finish
from swarmcy.swarm.swarm import Swarm


def checksum(run: Run, key: str) -> str:
    contents = hashlib.sha256(f"{key}{run.settings.simulated()}".encode())
    for _, array in sorted(run.arrays().items()):
        contents.update(array.tobytes())
    return contents.hexdigest()


def stored_run(results: Path | str, key: str) -> Run | None:
    """The run, if it is there and is as it was stored."""
    try:
        run = Run.load(cached_path(results, "runs", key))
    except (FileNotFoundError, UserError):
        return None
    return run if run.provenance.get("checksum") == checksum(run, key) else None


def compute_run(results: Path | str, settings: SwarmSettings) -> Run:
    """Simulate and store a run, going on from its checkpoint if a job left one."""
    key = run_key(settings)
    checkpoint = cached_path(results, "checkpoints", key)
    try:
        swarm = Swarm.resume(Run.load(checkpoint))
    except (FileNotFoundError, UserError):
        swarm = Swarm(settings)
    run = finish(swarm, settings.steps, checkpoint)
    run.provenance.update(key=key, checksum=checksum(run, key))
    run.save(cached_path(results, "runs", key))
    checkpoint.unlink(missing_ok=True)
    return run


def fetch_run(results: Path | str, settings: SwarmSettings) -> Run:
    return stored_run(results, run_key(settings)) or compute_run(results, settings)


def remembered(path: Path, compute: Callable[[], Any]) -> Any:
    """The value stored at `path`, computed first if it is missing or altered."""
    try:
        value, check = json.loads(path.read_bytes())
        if check == digest(path.name, value):
            return value
    except (FileNotFoundError, ValueError, TypeError):
        pass
    value = compute()
    write_text(path, json.dumps([value, digest(path.name, value)]))
    return value
