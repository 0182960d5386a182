"""Names made from content, and where the cache keeps what they name."""

import hashlib
import importlib.machinery
import json
import modulefinder
import sys
from functools import cache
from pathlib import Path
from typing import Any

from swarmcy.errors import UserError
from swarmcy.swarm.digest import model_digest
from swarmcy.swarm.settings import SwarmSettings


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


def run_key(settings: SwarmSettings) -> str:
    """All that decides a run, and nothing about its analysis or its sweep."""
    return digest(code_digest(settings.fitness_function), settings.simulated())


@cache
def code_digest(fitness_function: str | None) -> str:
    """The model's code; and a user's fitness module, with what it imports from its own folder."""
    if not fitness_function:
        return model_digest()
    module = fitness_function.partition(":")[0]
    spec = importlib.machinery.PathFinder.find_spec(module.partition(".")[0], [*sys.path, str(Path.cwd())])
    try:
        if not spec:
            raise ImportError(f"there is no module '{module}' here")
        home = Path(spec.submodule_search_locations[0] if spec.submodule_search_locations else str(spec.origin)).parent
        files = _imported_files(module, home)
    except (ImportError, SyntaxError) as error:
        raise UserError(f"fitness_function = '{fitness_function}' cannot be imported: {error}") from None
    return digest(model_digest(), [hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def _imported_files(module: str, home: Path) -> list[Path]:
    """Found by reading, not running, and only under `home`: libraries are left out."""
    stem = home.joinpath(*module.split("."))
    script = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
    if not script.exists():
        raise ImportError(f"there is no {script}")
    # Among installed packages, follow imports within the module's own package only.
    others = (
        [p.stem for p in home.iterdir() if p.stem != module.partition(".")[0]]
        if home.name.endswith("-packages")
        else []
    )
    finder = modulefinder.ModuleFinder(path=[str(home)], excludes=others)
    try:
        finder.import_hook(module)
    except (ImportError, AttributeError):  # it cannot follow a package that has no __init__.py
        return sorted((home / module.partition(".")[0]).rglob("*.py")) or [script]
    return sorted(Path(file) for found in finder.modules.values() if (file := vars(found)["__file__"]))


def cached_path(results: Path | str, kind: str, key: str, suffix: str = ".npz") -> Path:
    """Spread over 256 folders, since network file systems are slow with large ones."""
    return Path(results, "cache", kind, key[:2], key + suffix)


def file_state(path: Path) -> str:
    """Changes when the file does, and costs no reading."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return "missing"
    return f"{status.st_size}-{status.st_mtime_ns}"
