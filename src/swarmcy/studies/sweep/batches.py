"""Cutting a sweep into jobs by estimated cost. A batch is named by its runs, so that sweeps share equal ones."""

from collections.abc import Iterator
from typing import NamedTuple

from swarmcy.files import digest
from swarmcy.pipeline.planner import Cost
from swarmcy.studies.sweep.controls import Control
from swarmcy.studies.sweep.settings import Sweep
from swarmcy.swarm.settings import SwarmSettings
from swarmcy.swarm.version import MODEL_VERSION

_LONGEST_SECONDS, _SHORTEST_SECONDS = 60, 5
_JOBS_OF_A_SMALL_SWEEP = 8


class Condition(NamedTuple):
    settings: SwarmSettings
    text: str
    """Its settings as JSON"""
    files: list[str]
    """The saved runs that it starts from"""
    simulating: Cost
    measuring: Cost


class Batch(NamedTuple):
    runs: list[tuple[Condition, int]]
    """Each with its replicate"""
    replay: Control | None = None
    """The control in which it replays these runs, if it does not make them"""

    @property
    def listed(self) -> list[tuple[str, int]]:
        return [(condition.text, replicate) for condition, replicate in self.runs]

    @property
    def name(self) -> str:
        return digest(MODEL_VERSION, self.listed, self.replay)


def condition_of(s: SwarmSettings) -> Condition:
    """The costs are a rough fit to timings on the reference core."""
    search = (0.035 * s.agents + 0.6 * s.kappa) if s.agents <= 512 else (25 + 6 * s.kappa)
    genes = s.genes
    sharing = s.evolution * s.agents * genes * 0.005 / s.interval
    nanoseconds = (4 + search + 0.035 * genes + sharing) * (2.5 if s.fitness_function else 1)
    if functions := s.user_functions():
        nanoseconds += any(kind.settings.rule in functions for kind in s.each_kind()) * (100 + 30_000 / s.agents)
    frames = min(s.frames, s.steps // s.frame_every + 1)
    agent_bytes = frames * (24 + s.kappa * (1 + (s.agents > 128))) + 4 * genes + 40
    stored = 14_000 + s.agents * agent_bytes + 16 * s.steps // s.interval
    recorded = bool(functions) * s.interval * s.agents * (24 + 4 * s.kappa)
    memory = 150 + (3 * s.agents**2 + 12 * stored + 8 * recorded) // 2**20  # distances between genomes, and copies
    of_frames = frames * min(3e-8 * s.agents**2, 1.2e-5 * s.agents) * (2 if s.kinds else 1)
    of_networks = 7e-9 * sum(s.hidden) * (min(2500 * s.agents, 25e6) + min(25 * s.agents**2, 25e6))
    return Condition(
        s,
        s.model_dump_json(exclude_unset=True, exclude={"controller", "replicate"}),
        [str(file) for file in s.user_files()],
        Cost(0.005 + nanoseconds * 1e-9 * s.agents * s.steps, memory, 1, stored),
        Cost(0.005 + of_frames + of_networks, memory + 100 + min(25 * s.agents * max((0, *s.hidden)), 2**25) / 2**16),
    )


def cut_batches(sweep: Sweep) -> Iterator[Batch]:
    """Replicate after replicate, so that a further replicate leaves earlier batches as they are."""
    conditions = list(map(condition_of, sweep.originals if sweep.replay else sweep.conditions))
    seconds = [condition.simulating.seconds + condition.measuring.seconds for condition in conditions]
    limit = min(_LONGEST_SECONDS, max(_SHORTEST_SECONDS, sum(seconds) * sweep.replicates / _JOBS_OF_A_SMALL_SWEEP))
    runs, filled = [], 0.0
    for replicate in range(sweep.replicates):
        for condition, cost in zip(conditions, seconds, strict=True):
            runs.append((condition, replicate))
            if (filled := filled + cost) >= limit:
                yield Batch(runs, sweep.replay)
                runs, filled = [], 0
    if runs:
        yield Batch(runs, sweep.replay)
