"""`swarmcy reproduce`: the packaged workflow."""

import os
import re
import sys
from importlib.util import find_spec

import click

from swarmcy.errors import UserError
from swarmcy.pipeline import WORKFLOW

_ASKS_FOR_SLURM = r"(--profile|--executor|-e)[ =](\S*/)?slurm/?( |$)"
_TARGET_AFTER_CONFIG = r"(--config(?:file)?)(?:\0[^-\0][^\0]*)+\0([a-z_]+)(?:\0|$)"
_SLURM_PLUGIN = "snakemake_executor_plugin_slurm"


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run the workflow in this folder, with its config.yaml if it has one. Every argument goes to Snakemake.

    \b
    swarmcy reproduce quick        a small grid, in under a minute
    swarmcy reproduce              the swarm paper in full, on all cores
    swarmcy reproduce everything   also its readings, its audit and the gathering paper
    swarmcy reproduce --unlock     after a crash
    """
    if re.search(_ASKS_FOR_SLURM, " ".join(arguments)) and not find_spec(_SLURM_PLUGIN):
        raise UserError(f"Slurm needs Snakemake's plugin: pip install {_SLURM_PLUGIN.replace('_', '-')}")
    if late := re.search(_TARGET_AFTER_CONFIG, "\0".join(arguments)):
        raise UserError(
            f"{late[1]} takes all the words after it: put the target first, as in `reproduce {late[2]} {late[1]} ...`"
        )
    elsewhere = ("--profile", "--executor", "-e", "--jobs", "-j")
    if "SNAKEMAKE_PROFILE" not in os.environ and not any(word.startswith(elsewhere) for word in arguments):
        arguments = ("--cores", "all", *arguments)  # a later --cores wins
    # Snakemake takes this process's place, and so gets its signals.
    os.execv(
        sys.executable,
        [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(WORKFLOW / "Snakefile"), *arguments],
    )
