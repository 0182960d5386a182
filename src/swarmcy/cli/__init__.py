"""The `swarmcy` command. Each subcommand is the function `command` in the module of its name."""

import importlib
from typing import Any

import click

from swarmcy import __version__
from swarmcy.errors import refusing

COMMANDS = {
    "reproduce": "Run the workflow in this folder.",
    "init": "Write a config and a Slurm profile to edit.",
    "simulate": "Evolve one swarm, or continue a saved one.",
    "analyze": "Measure saved runs or recorded tracks.",
    "show": "Draw or film a run, tracks or a robot team.",
    "gather": "Evolve one team of gathering robots.",
    "cache": "List, verify or prune the stored runs.",
}


class Commands(click.Group):
    """Imports only the subcommand that is called, so that help is instant."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from swarmcy.settings import refuse_unknown  # slow to import

            refuse_unknown([cmd_name], COMMANDS, "command")
        return importlib.import_module(f"swarmcy.cli.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        with refusing():
            return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Evolve collectives, measure them, and test two papers' claims about them."""
