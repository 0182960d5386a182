"""Cutting a sweep into jobs by estimated cost. A batch is named by its content, so no name is ever stale."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from swarmcy.errors import UserError
from swarmcy.files import digest
from swarmcy.pipeline.cache.keys import code_digest
from swarmcy.pipeline.sweep import Sweep
from swarmcy.swarm.settings import SwarmSettings

_BATCH_SECONDS = 60
_DEFAULTS = SwarmSettings().simulated()


class Estimate(NamedTuple):
    runs: int
    simulating_seconds: float
    measuring_seconds: float
    stored_bytes: int
    memory_mb: int


class Batch(NamedTuple):
    name: str
    text: str
    """Its estimate; then a line per run: the replicate, the code's digest, and the settings that are not defaults"""
    estimate: Estimate


def total(estimates: Iterable[Estimate]) -> Estimate:
    runs, simulating, measuring, stored, memory = zip(*estimates, strict=True)
    return Estimate(sum(runs), sum(simulating), sum(measuring), sum(stored), max(memory))


def estimate(s: SwarmSettings) -> Estimate:
    """Times are a rough fit to one AVX-512 core. AVX2 simulates in twice as long, and the portable build four times."""
    search = (0.035 * s.agents + 0.6 * s.kappa) if s.agents <= 512 else (25 + 6 * s.kappa)
    sharing = s.evolution * s.agents * s.genes * 0.005 / s.interval
    nanoseconds = (4 + search + 0.035 * s.genes + sharing) * (2.5 if s.fitness_function else 1)
    frames = min(s.frames, s.steps // s.frame_every + 1)
    agent_bytes = frames * (24 + s.kappa * (1 + (s.agents > 128))) + 4 * s.genes + 40
    stored = 14_000 + s.agents * agent_bytes + 16 * s.steps // s.interval
    recorded = bool(s.fitness_function) * s.interval * s.agents * (24 + 4 * s.kappa)
    return Estimate(
        runs=1,
        simulating_seconds=0.005 + nanoseconds * 1e-9 * s.agents * s.steps,
        measuring_seconds=0.002 + frames * 0.002 * (s.agents / 100) ** 1.5,
        stored_bytes=stored,
        # The libraries, the distances between genomes, and copies of the run.
        memory_mb=400 + (3 * s.agents**2 + 12 * stored + 8 * recorded) // 2**20,
    )


def cut_batches(sweep: Sweep) -> list[Batch]:
    """Replicate after replicate, so that a further replicate leaves earlier batches as they are."""
    lines = [_line(settings) for settings in sweep.conditions]
    costs = [estimate(settings) for settings in sweep.conditions]
    seconds = [cost.simulating_seconds + cost.measuring_seconds for cost in costs]
    # A small sweep still gets several jobs, to share among cores.
    limit = min(_BATCH_SECONDS, max(5, sum(seconds) * sweep.replicates / 8))
    groups: list[list[tuple[int, int]]] = []
    filled = limit
    for replicate in range(sweep.replicates):
        for condition, cost in enumerate(seconds):
            if filled >= limit:
                groups.append([])
                filled = 0
            groups[-1].append((replicate, condition))
            filled += cost
    batches = []
    for group in groups:
        text = "".join(f"{replicate} {lines[condition]}\n" for replicate, condition in group)
        work = total(costs[condition] for _, condition in group)
        batches.append(Batch(digest(_DEFAULTS, text), f"{json.dumps(work)}\n{text}", work))
    return batches


def _line(settings: SwarmSettings) -> str:
    changed = {name: value for name, value in settings.simulated().items() if value != _DEFAULTS[name]}
    return f"{code_digest(settings)} {json.dumps(changed | {'box': settings.box})}"


def read_estimate(path: Path) -> Estimate:
    with path.open(encoding="utf-8") as file:
        return Estimate(*json.loads(file.readline()))


def read_batch(path: Path | str) -> list[SwarmSettings]:
    runs = []
    for line in Path(path).read_text(encoding="utf-8").splitlines()[1:]:
        replicate, code, changed = line.split(" ", 2)
        runs.append(SwarmSettings.parse(json.loads(changed) | {"replicate": int(replicate)}))
        if code != code_digest(runs[-1]):
            raise UserError("the model's code has changed since the workflow started: start it again")
    return runs
