"""`swarmcy cache`: the runs that the workflow has stored."""

from collections import Counter
from pathlib import Path

import click

from swarmcy.pipeline.cache import upkeep
from swarmcy.pipeline.config import Config, read_config_file

_RESULTS = click.option("--results", type=click.Path(path_type=Path), help="The results folder, if not the config's")


def _config(results: Path | None) -> Config:
    return Config.read(read_config_file() | ({"results": results} if results else {}))


@click.group()
def command() -> None:
    """List, verify or prune the stored runs. A run is in use if config.yaml or a table of runs names it."""


@command.command("list")
@_RESULTS
def list_(results: Path | None) -> None:
    """Count the files and their size."""
    for (kind, in_use), files in upkeep.inventory(_config(results)).groupby(["kind", "in_use"]):
        click.echo(
            f"{kind:22} {'in use' if in_use else 'unused':7} {len(files):9,} files {files.bytes.sum() / 1e6:10,.1f} MB"
        )


@command.command()
@_RESULTS
@click.option("--sample", default=10, show_default=True, type=click.IntRange(1), help="Runs to simulate again")
@click.option("--study", type=click.Choice(["swarm", "gathering"]), default="swarm", show_default=True)
def verify(results: Path | None, sample: int, study: str) -> None:
    """Simulate some stored runs again and compare every bit. Exits with 1 unless all match."""
    outcomes: Counter[str] = Counter()
    for path, outcome in upkeep.verify(_config(results).results, study, sample):
        click.echo(f"{outcome:8} {path}")
        outcomes[outcome] += 1
    click.echo(f"{outcomes['matches']} of {outcomes.total()} match", err=True)
    raise SystemExit(outcomes["matches"] < outcomes.total())


@command.command()
@_RESULTS
@click.option("--yes", is_flag=True, help="Do not ask")
def prune(results: Path | None, yes: bool) -> None:
    """Delete what is not in use. Do not call it while the workflow runs."""
    files = upkeep.inventory(_config(results))
    unused = files[~files.in_use]
    what = f"{len(unused):,} unused files, {unused.bytes.sum() / 1e6:,.1f} MB"
    if len(unused) and not yes:
        click.confirm(f"Delete {what}?", abort=True, err=True)
    for path in unused.path:
        path.unlink()
    click.echo(f"Deleted {what}", err=True)
