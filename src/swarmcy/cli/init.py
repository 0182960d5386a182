"""`swarmcy init`: the files that a user edits."""

from pathlib import Path

import click

from swarmcy.files import write_text
from swarmcy.pipeline import WORKFLOW


@click.command()
def command() -> None:
    """Write a commented config.yaml and a Slurm profile into this folder. Files that exist are kept."""
    for name in ("config.yaml", "profiles/slurm/config.yaml"):
        if Path(name).exists():
            click.echo(f"kept {name}", err=True)
        else:
            write_text(name, (WORKFLOW / name).read_text(encoding="utf-8"))
            click.echo(f"wrote {name}", err=True)
    click.echo("Next: swarmcy reproduce quick", err=True)
