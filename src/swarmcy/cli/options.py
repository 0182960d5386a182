"""Command-line options made from settings, so that each setting is defined once."""

from collections.abc import Callable
from typing import Any

import click

from swarmcy.settings import Settings, label, option_name


def setting_options(settings: type[Settings], *without: str) -> Callable[[Any], Any]:
    """Each value reaches the command as text, or as None, for the settings to check."""

    def decorate(command: Any) -> Any:
        for name, field in reversed(settings.model_fields.items()):
            if name not in without:
                shown = isinstance(field.default, str | int | float) or name == "hidden"
                default = f"  [default: {label(name, field.default)}]" if shown else ""
                text = f"{field.description}{default}".replace("`", "")
                command = click.option(option_name(name), name, metavar="VALUE", help=text)(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
