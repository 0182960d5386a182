"""`swarmcy cache`: the runs that the workflow has stored."""

import csv
import shutil
from collections import Counter, defaultdict
from pathlib import Path
from textwrap import shorten

import click

from swarmcy.pipeline.config import Config, remembered_folder
from swarmcy.settings import label
from swarmcy.store import upkeep
from swarmcy.store.keys import GATHERING, SWARM, Model
from swarmcy.store.runs import stored_run
from swarmcy.studies.config import keys_of, load_config, remembered_configs

_RESULTS = click.option("--results", type=click.Path(path_type=Path), help="The results folder, if not the config's")
_MODELS = {model.name: model for model in (SWARM, GATHERING)}


def _config(results: Path | None) -> Config:
    return load_config(changes={"results": results} if results else {})


def _inventory(config: Config, others: list[tuple[str, Config]]) -> dict[tuple[str, bool], list[Path]]:
    """The cache's files, by their folder and by whether they are in use."""
    used = {key for name, each in [("config.yaml", config), *others] for key in keys_of(name, each)}
    for table in config.results.glob("**/tables/runs.csv"):
        with table.open(encoding="utf-8", newline="") as file:
            used.update(row.get("key", "") for row in csv.DictReader(file))
    groups = defaultdict(list)
    for path in upkeep.cached_files(config.results, used=used):
        groups[path.relative_to(config.results / "cache").parts[0], upkeep.key_of(path) in used].append(path)
    return dict(sorted(groups.items()))


def _line(folder: str, in_use: bool, paths: list[Path]) -> str:
    size = sum(path.stat().st_size for path in paths) / 1e6
    return f"{folder:22} {'in use' if in_use else 'unused':7} {len(paths):9,} files {size:10,.1f} MB"


@click.group()
def command() -> None:
    """List, verify or prune the stored runs.

    A run is in use if config.yaml, a table of runs, or an earlier call with --configfile or --config names it.
    """


@command.command("list")
@_RESULTS
def list_(results: Path | None) -> None:
    """Count the files and their size."""
    config = _config(results)
    for group, paths in _inventory(config, list(remembered_configs(config.results))).items():
        click.echo(_line(*group, paths))


@command.command()
@_RESULTS
@click.option("--sample", default=10, show_default=True, type=click.IntRange(1), help="Runs to simulate again")
@click.option("--study", type=click.Choice(list(_MODELS)), default="swarm", show_default=True)
def verify(results: Path | None, sample: int, study: str) -> None:
    """Simulate some stored runs again and compare every bit. Exits with 1 unless all match."""
    outcomes: Counter[str] = Counter()
    for path, outcome in upkeep.verify(_config(results).results, _MODELS[study], sample):
        click.echo(f"{outcome:8} {path}")
        outcomes[outcome] += 1
    click.echo(f"{outcomes['matches']} of {outcomes.total()} match", err=True)
    raise SystemExit(outcomes["matches"] < outcomes.total())


@command.command()
@_RESULTS
@click.option("--yes", is_flag=True, help="Do not ask")
@click.option("--forget", is_flag=True, help="Also delete the runs of earlier calls with --configfile or --config")
def prune(results: Path | None, yes: bool, forget: bool) -> None:
    """Say what is not in use, and delete it. Do not call it while the workflow runs."""
    config = _config(results)
    others = [] if forget else list(remembered_configs(config.results))
    unused = {folder: paths for (folder, in_use), paths in _inventory(config, others).items() if not in_use}
    for name, _ in others:
        click.echo(f"Keeping the runs of the last call with {name}", err=True)
    for folder, paths in unused.items():
        click.echo(_line(folder, False, paths))
        for model in (model for model in _MODELS.values() if model.runs == folder):
            click.echo(_settings_of(config.results, model, paths), nl=False)
    files = [path for paths in unused.values() for path in paths]
    if files and not yes:
        click.confirm(f"Delete these {len(files):,} files?", abort=True, err=True)
    for path in files:
        path.unlink()
    if forget:
        shutil.rmtree(remembered_folder(config.results), ignore_errors=True)
    click.echo(f"Deleted {len(files):,} files", err=True)


def _settings_of(results: Path, model: Model, paths: list[Path]) -> str:
    """A line for each setting that is not always the default in a sample of the runs."""
    runs = (stored_run(results, model, upkeep.key_of(path)) for path in paths[:: len(paths) // 300 + 1])
    sample = [run.settings for run in runs if run]
    names = dict.fromkeys(name for settings in sample for name in settings.model_dump(exclude_defaults=True))
    values = {name: {label(name, getattr(settings, name)) for settings in sample} for name in names}
    return "".join(f"    {name}: {shorten(', '.join(sorted(found)), 100)}\n" for name, found in values.items())
