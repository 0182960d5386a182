"""A run's key, and where the cache keeps it. The plan uses this too, so it imports no NumPy."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from swarmcy.errors import naming
from swarmcy.files import digest, text_digest
from swarmcy.gathering import version as gathering
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.sources import imported_files, path_of, state_of
from swarmcy.swarm import version as swarm
from swarmcy.swarm.settings import SwarmSettings

RunSettings = SwarmSettings | GatheringSettings


class Model(NamedTuple):
    name: str
    version: str
    runs: str
    """The folder of its finished runs"""
    checkpoints: str
    suffix: str


SWARM = Model("swarm", swarm.MODEL_VERSION, "runs", "checkpoints", ".npz")
GATHERING = Model("gathering", gathering.MODEL_VERSION, "gathering", "gathering-checkpoints", ".json.gz")


def model_of(settings: RunSettings) -> Model:
    return SWARM if isinstance(settings, SwarmSettings) else GATHERING


def cached_path(results: Path, folder: str, key: str, suffix: str = ".json") -> Path:
    """Spread over 256 folders, since network file systems are slow with large ones."""
    return Path(results, "cache", folder, key[:2], key + suffix)


def run_path(results: Path, model: Model, key: str) -> Path:
    return cached_path(results, model.runs, key, model.suffix)


def run_key(results: Path, settings: RunSettings) -> str:
    """All that decides a run: the model's version, the settings, and the contents of the user's files."""
    key = stated_key(settings)
    opened = opened_files(results, key) if settings.user_functions() else None
    return digest(key, _contents(opened)) if opened else key


def replicate_keys(results: Path, settings: SwarmSettings) -> Callable[[int], str]:
    """`run_key` for any replicate of these settings. A plan needs a million, so their shared text is made once."""
    if settings.user_functions() or settings.user_files():
        return lambda replicate: run_key(results, settings.model_copy(update={"replicate": replicate}))
    text = json.dumps([SWARM.version, settings.simulated() | {"replicate": "\0"}], sort_keys=True)
    before, after = text.split(json.dumps("\0"))
    return lambda replicate: text_digest(f"{before}{replicate}{after}")


def stored_keys(results: Path, model: Model) -> set[str]:
    """Of the finished runs in the cache."""
    folders = os.walk(results / "cache" / model.runs)
    return {name.removesuffix(model.suffix) for _, _, names in folders for name in names}


def stated_key(settings: RunSettings) -> str:
    """The part of the key that is known without running anything."""
    version, files = model_of(settings).version, stated_files(settings)
    return digest(digest(version, _contents(files)) if files else version, settings.simulated())


def stated_files(settings: RunSettings) -> list[Path]:
    """The modules of the user's functions, what they import, and the files that the settings name."""
    files = {file.absolute() for file in settings.user_files()}
    for function in settings.user_functions():
        with naming(f"'{function}' cannot be imported"):
            files.update(imported_files(function.partition(":")[0]))
    return sorted(files)


def opened_files(results: Path, key: str) -> list[Path] | None:
    """The further files that the user's functions read in the run with this stated key; None before it first ran."""
    try:
        return [path_of(name) for name in json.loads(cached_path(results, "opened", key).read_bytes())]
    except (FileNotFoundError, ValueError):
        return None


def _contents(files: list[Path]) -> list[Any]:
    return [state_of(file).content for file in files]
