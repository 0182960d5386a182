"""What every saved genome and run says about the code that wrote it."""

from pathlib import Path
from typing import Any

from swarmcy import __version__
from swarmcy.errors import UserError
from swarmcy.files import refuse_newer
from swarmcy.gathering.digest import model_digest

FORMAT_VERSION = 1


def header() -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "swarmcy": __version__, "model": model_digest()}


def check_format(contents: Any, path: Path | str) -> None:
    version = contents.get("format_version") if isinstance(contents, dict) else None
    if not isinstance(version, int):
        raise UserError(f"{path} is damaged or was not saved by swarmcy: it has no format_version")
    refuse_newer(path, version, FORMAT_VERSION)
