"""Looking after the cache: what it holds, and whether it can be trusted."""

import random
import re
from collections.abc import Container, Iterator
from pathlib import Path

from swarmcy.errors import UserError
from swarmcy.files import PARTIAL
from swarmcy.store.gathering import is_of_another_model
from swarmcy.store.keys import GATHERING, Model
from swarmcy.store.runs import repeats, stored_run

_OUR_NAMES = re.compile(rf"([0-9a-f]{{24}}|{re.escape(PARTIAL)}[0-9a-f]{{32}})\.(npz|json|json\.gz|gz)")


def cached_files(results: Path, folder: str = "", used: Container[str] = ()) -> list[Path]:
    """Only files that swarmcy named; whatever else a user keeps there is not ours to count or delete.

    Nor is a gathering run that another version of the model evolved, since it cannot be made again. A run whose
    key is `used` is of this version, and is not opened.
    """
    if not (results / "cache").is_dir():
        raise UserError(f"there is no cache in {results}: name the folder with --results")
    paths = [path for path in (results / "cache" / folder).rglob("*.*") if _OUR_NAMES.fullmatch(path.name)]
    doubtful = (path for path in paths if path.parents[1].name == GATHERING.runs and key_of(path) not in used)
    return sorted(set(paths) - {path for path in doubtful if is_of_another_model(path)})


def key_of(path: Path) -> str:
    return path.name.partition(".")[0]


def verify(results: Path, model: Model, sample: int) -> Iterator[tuple[Path, str]]:
    """Simulate a random sample of the stored runs again, and say of each `matches`, `differs` or `damaged`."""
    paths = [path for path in cached_files(results, model.runs) if key_of(path)]
    if not paths:
        raise UserError(f"there are no {model.name} runs in {results / 'cache'}")
    for path in random.sample(paths, min(sample, len(paths))):
        run = stored_run(results, model, key_of(path))
        yield path, "damaged" if not run else "matches" if repeats(model, run) else "differs"
