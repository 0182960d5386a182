"""The versions of the model and of its files, which every saved genome and run states."""

from pathlib import Path
from typing import Any

from swarmcy import __version__
from swarmcy.errors import UserError
from swarmcy.files import refuse_newer

MODEL_VERSION = "3"
"""Change it whenever a run's result changes by even a bit. tests/test_gathering_golden.py checks that."""
FORMAT_VERSION = 2


def header() -> dict[str, Any]:
    return {"format_version": FORMAT_VERSION, "swarmcy": __version__, "model": MODEL_VERSION}


def upgraded(contents: Any, path: Path | str) -> dict[str, Any]:
    """What a saved run or genome holds, in today's format."""
    version = contents.get("format_version") if isinstance(contents, dict) else None
    if not isinstance(version, int):
        raise UserError(f"{path} is damaged or was not saved by swarmcy: it has no format_version, such as 2")
    refuse_newer(path, version, FORMAT_VERSION)
    if version == 1 and isinstance(settings := contents.get("settings"), dict):
        settings["sensor_faults"] = False
        for member in (member for species in contents.get("species", []) for member in species["members"]):
            _, links = member["genome"]
            member["second_objective"] = 1 - sum(enabled for *_, enabled, _ in links) / settings["link_scale"]
    return contents
