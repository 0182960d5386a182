"""Naming files, writing them so that a crash never leaves half of one, and refusing those from a later version."""

import hashlib
import json
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from swarmcy import __version__
from swarmcy.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

PARTIAL = ".partial-"
Loaded = TypeVar("Loaded")


def digest(*values: Any) -> str:
    """A name made from content."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:24]


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Yield a temporary name with the same suffix, which becomes `path` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{PARTIAL}{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        error.filename = str(path)  # the user knows the file by this name
        raise
    finally:
        partial.unlink(missing_ok=True)


def refuse_unwritable(path: Path) -> None:
    """Fail now, rather than after the long work that ends in writing `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def checkpointing(save: Callable[[], object], seconds: float) -> Callable[[], None]:
    """A function to call often, which saves if `seconds` have passed since it last did."""
    saved = time.monotonic()

    def save_if_due() -> None:
        nonlocal saved
        if time.monotonic() - saved >= seconds:
            save()
            saved = time.monotonic()

    return save_if_due


def write_text(path: Path | str, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_table(path: Path | str, table: "pd.DataFrame") -> None:
    """Write a CSV file in which no text can be taken for a formula by a spreadsheet."""
    text = table.select_dtypes(exclude=["number", "bool"]).astype(object)
    safe = table.assign(**{name: text[name].map(_as_text) for name in text})
    with atomic(path) as partial:
        safe.rename(columns=_as_text).to_csv(partial, index=False, lineterminator="\n")


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell


def if_readable(load: Callable[[Path], Loaded], path: Path) -> Loaded | None:
    """None for a file that is missing or damaged."""
    try:
        return load(path)
    except (FileNotFoundError, UserError):
        return None


def refuse_newer(path: Path | str, version: int, newest_known: int) -> None:
    if version > newest_known:
        raise UserError(
            f"{path} has format version {version}, and swarmcy {__version__} reads up to {newest_known}: upgrade it"
        )
