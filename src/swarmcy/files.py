"""Writing files so that a crash never leaves half of one, and nobody else's is replaced."""

import hashlib
import json
import re
import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from swarmcy import __version__
from swarmcy.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

PARTIAL = ".partial-"
LEDGER = ".swarmcy-files"
"""In each folder of outputs: a line with the digest of each file that swarmcy wrote there."""
Loaded = TypeVar("Loaded")
_guarded: list[dict[Path, str]] = []


def digest(*values: Any) -> str:
    """A name made from content."""
    return text_digest(json.dumps(values, sort_keys=True))


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_ours(path: Path, writer: str = "") -> bool:
    """Whether swarmcy, or that part of it, wrote this file, and nobody has changed it since."""
    ledger = path.with_name(LEDGER)
    return path.is_file() and ledger.is_file() and f"{file_digest(path)} {writer}".encode() in ledger.read_bytes()


def enter_in_ledger(path: Path, writer: str) -> None:
    with path.with_name(LEDGER).open("a") as ledger:
        ledger.write(f"{file_digest(path)} {writer}\n")


def refuse_foreign(outputs: Iterable[Path], writer: str = "") -> None:
    for path in outputs:
        if path.exists() and not is_ours(path, writer):
            raise UserError(
                f"{path} was not written by {f'the {writer}' if writer else 'swarmcy'}, or has been changed since: "
                "move it, choose another output, or replace it with --force"
            )


@contextmanager
def guarding(
    outputs: Iterable[Path],
    force: bool = False,
    made_by_us: Callable[[Path], object] = lambda path: False,
    writer: str = "command",
) -> Iterator[None]:
    """Refuse at once if an output is somebody else's file, and enter those that the block writes in the ledger.

    `made_by_us` recognises files that say so themselves, such as saved runs.
    """
    writers = dict.fromkeys(outputs, writer)
    refuse_foreign(path for path in writers if not force and path.exists() and not made_by_us(path))
    _guarded.append(writers)
    try:
        yield
    finally:
        _guarded.remove(writers)


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Yield a temporary name with the same suffix, which becomes `path` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{PARTIAL}{uuid.uuid4().hex}{path.suffix}")
    try:
        yield partial
        for writer in {writers[path] for writers in _guarded if path in writers}:
            enter_in_ledger(partial, writer)  # first, so that no crash can leave a file of ours that the ledger lacks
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


def copy_files(sources: Iterable[Path], copies: Iterable[Path]) -> None:
    for source, copy in zip(sources, copies, strict=False):
        with atomic(copy) as partial:
            shutil.copyfile(source, partial)


def read_yaml(source: Path | str) -> Any:
    """A file or a text, as YAML 1.2. A key with nothing after it has the value "", so that only `null` is None."""
    from ruamel.yaml import YAML, YAMLError  # slow to import
    from ruamel.yaml.constructor import SafeConstructor

    class Constructor(SafeConstructor):
        pass

    Constructor.add_constructor("tag:yaml.org,2002:null", lambda _, node: None if node.value else "")
    reader = YAML(typ="safe", pure=True)
    reader.Constructor = Constructor
    try:
        return reader.load(source)
    except YAMLError as error:
        problem = str(error).partition("\n\nTo suppress")[0]
        raise UserError(f"{source} must be YAML, saved as UTF-8: {problem}") from None


def write_table(path: Path | str, table: "pd.DataFrame") -> None:
    """Write a CSV file in which no text can be taken for a formula by a spreadsheet."""
    text = table.select_dtypes(exclude=["number", "bool"]).astype(object)
    safe = table.assign(**{name: text[name].map(_as_text) for name in text})
    with atomic(path) as partial:
        safe.rename(columns=_as_text).to_csv(partial, index=False, lineterminator="\n")


def _as_text(cell: object) -> object:
    """A negative number is no formula, even in a column of words."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"[=+@\t\r]|-(?![0-9]+(\.[0-9]+)?\Z)", cell) else cell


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
