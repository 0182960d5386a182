"""The config as all studies see it. Each study's `plan` module names its `KEYS` and the `runs` that it asks for."""

import importlib
import json
import pkgutil
import shlex
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from swarmcy.errors import naming
from swarmcy.pipeline.config import Config, remembered_folder
from swarmcy.sources import short_name
from swarmcy.store.keys import run_key, stated_key

STUDIES = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.ispkg]


def _plans() -> list[ModuleType]:
    return [importlib.import_module(f"{__package__}.{study}.plan") for study in STUDIES]


def config_keys() -> list[str]:
    return [key for plan in _plans() for key in plan.KEYS]


def load_config(files: Iterable[Path] = (), changes: Mapping[str, Any] = {}) -> Config:
    return Config.load(config_keys(), files, changes)


def remembered_configs(results: Path) -> Iterator[tuple[str, Config]]:
    """Each call that has run in this folder, in words, with its config."""
    for path in sorted(remembered_folder(results).glob("config-*.json")):
        entry = json.loads(path.read_bytes())
        yield options_of(*entry["origin"]) or "config.yaml", Config(results=results, shared=entry["values"])


def options_of(files: Iterable[Path], changes: Mapping[str, Any]) -> str:
    """What to add to a command, so that it is about the same study as this call."""
    names = [short_name(file) for file in files]
    pairs = [f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in changes.items() if k != "recompute"]
    return shlex.join([*(["--configfile", *names] if names else []), *(["--config", *pairs] if pairs else [])])


def keys_of(name: str, config: Config) -> set[str]:
    """Those of all runs that any target could ask for with this config."""
    keys = set()
    with naming(name):
        for settings in (settings for plan in _plans() for settings in plan.runs(config)):
            keys |= {run_key(config.results, settings), stated_key(settings)}
    return keys
