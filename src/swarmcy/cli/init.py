"""`swarmcy init`: the files that a user edits."""

from pathlib import Path

import click

from swarmcy.files import write_text
from swarmcy.pipeline import WORKFLOW
from swarmcy.pipeline.config import config_here

_PROFILE = Path("profiles/slurm/config.yaml")


@click.command()
@click.option("--paper", is_flag=True, help="Write the config of the two papers instead")
def command(paper: bool) -> None:
    """Start a small study of your own: write a commented config.yaml and a Slurm profile. Files that exist are kept."""
    config = WORKFLOW / "config.yaml" if paper else Path(__file__).with_name("own_study.yaml")
    advice = "For a new study, use an empty folder." if config_here() else "Next: swarmcy reproduce" + " quick" * paper
    for path, source in ((config_here() or Path("config.yaml"), config), (_PROFILE, WORKFLOW / _PROFILE)):
        if path.exists():
            click.echo(f"kept {path}", err=True)
        else:
            write_text(path, source.read_text(encoding="utf-8"))
            click.echo(f"wrote {path}", err=True)
    click.echo(advice, err=True)
