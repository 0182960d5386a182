"""Each gathering run is evolved once and stored under its key. Whatever is damaged is computed again."""

from pathlib import Path

from swarmcy.errors import UserError
from swarmcy.gathering.digest import model_digest
from swarmcy.gathering.evolution import Run
from swarmcy.gathering.run_file import finish, load_run, save_run
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.pipeline.gathering_plan import run_key
from swarmcy.pipeline.keys import cached_path


def fetch_run(results: Path | str, settings: GatheringSettings, threads: int = 1) -> Run:
    """The finished run: from the cache, from a checkpoint that a job left, or from the start."""
    stored, checkpoint = (
        cached_path(results, kind, run_key(settings), ".json.gz") for kind in ("gathering", "gathering-checkpoints")
    )
    if run := _intact(stored, settings):
        return run
    run = finish(_intact(checkpoint, settings) or Run(settings), checkpoint, threads)
    save_run(run, stored)
    checkpoint.unlink(missing_ok=True)
    return run


def _intact(path: Path, settings: GatheringSettings) -> Run | None:
    try:
        run, model = load_run(path)
    except (FileNotFoundError, UserError):
        return None
    if (model, run.settings.simulated()) != (model_digest(), settings.simulated()):
        return None
    run.settings = settings
    return run
