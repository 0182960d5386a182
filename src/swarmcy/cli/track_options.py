"""The options that `analyze` and `show` share: one for each of the track settings."""

from collections.abc import Callable
from typing import Any

import click

from swarmcy.tracks.settings import TrackSettings


def track_options(*without: str) -> Callable[[Any], Any]:
    """Each value reaches the command as text, or as None, for the settings to check."""

    def decorate(command: Any) -> Any:
        for name, field in reversed(TrackSettings.model_fields.items()):
            if name not in without:
                default = f"  [default: {field.default}]" if field.default else ""
                flag = f"--{name.replace('_', '-')}"
                command = click.option(flag, metavar="VALUE", help=f"{field.description}{default}")(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
