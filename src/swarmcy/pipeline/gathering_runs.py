"""The job that evolves. Each run is stored once, under its key, and whatever is damaged is computed again."""

import json
from pathlib import Path

from swarmcy.errors import UserError
from swarmcy.files import write_text
from swarmcy.gathering.digest import model_digest
from swarmcy.gathering.evolution import Run
from swarmcy.gathering.genome_file import save_genome
from swarmcy.gathering.measures import champions, measure_champions, pareto_front
from swarmcy.gathering.run_file import finish, load_run, save_run
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.gathering.versions import header
from swarmcy.pipeline.gathering_plan import stored_path


def fetch_run(results: Path | str, settings: GatheringSettings, threads: int = 1) -> Run:
    """The finished run: from the cache, from a checkpoint that a job left, or from the start."""
    stored, checkpoint = stored_path(results, settings), stored_path(results, settings, "gathering-checkpoints")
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


def write_record(results: str, threads: str, job_file: str, record: str, genome: str) -> None:
    """Write what the tables and figures need of a run, and its knee point or else its best genome."""
    job = json.loads(Path(job_file).read_bytes())
    settings = GatheringSettings.parse(job["settings"])
    run = fetch_run(results, settings, int(threads))
    chosen = champions(run)
    member = chosen.get("knee1", chosen["best"])
    save_genome(genome, member.genome, member.performance, settings)
    contents = {
        **job,
        "champions": measure_champions(run, job["unseen_layouts"]),
        "front": [(each.performance, each.genome.simplicity(settings.link_scale)) for each in pareto_front(run)],
        "best_performance": [generation.best_performance for generation in run.history],
        "mean_simplicity": [1 - generation.mean_links / settings.link_scale for generation in run.history],
        "robot_steps": run.robot_steps,
    }
    write_text(record, json.dumps(header() | contents))
