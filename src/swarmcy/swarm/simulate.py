"""Whole runs: from the start, onward from a saved run, or with its genomes under other conditions."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from swarmcy.errors import UserError
from swarmcy.files import checkpointing
from swarmcy.swarm.fitness import FitnessFunction
from swarmcy.swarm.run import Run
from swarmcy.swarm.swarm import Swarm

CHECKPOINT_SECONDS = 60.0


def simulate(fitness: FitnessFunction | None = None, **settings: Any) -> Run:
    """Evolve one swarm for `steps` steps."""
    swarm = Swarm(fitness=fitness, **settings)
    return finish(swarm, swarm.settings.steps)


def resume(run: Run, fitness: FitnessFunction | None = None, **changes: Any) -> Swarm:
    """The swarm as it was saved. Only the frames to keep may change, since anything else would be another run."""
    settings = run.settings.replace(**changes)
    for name in changes.keys() - {"frames", "frame_every", "controller"}:
        if getattr(settings, name) != getattr(run.settings, name):
            raise UserError(f"{name} cannot change in a continued run: replay its genomes instead")
    if settings.frame_every != run.settings.frame_every:  # frames must be evenly spaced
        run = replace(run, frame_steps=run.frame_steps[:0])
    return Swarm.resume(replace(run, settings=settings), fitness)


def replay(run: Run, fitness: FitnessFunction | None = None, **changes: Any) -> Swarm:
    """A new swarm with the run's genomes and no evolution. Another size takes the genomes in turn."""
    swarm = Swarm(run.settings, fitness, **{"evolution": False} | changes)
    if swarm.settings.layers != run.settings.layers:
        raise UserError("kappa and hidden cannot change in a replay, since the genomes would not fit the network")
    swarm.genomes = run.genomes[np.arange(swarm.settings.agents) % run.settings.agents]
    return swarm


def finish(
    swarm: Swarm, steps: int, checkpoint: Path | None = None, progress: Callable[[int], object] = lambda step: None
) -> Run:
    """Advance to step `steps`, saving to `checkpoint` every minute and telling `progress` the step."""
    if steps < swarm.step:
        raise UserError(f"steps = {steps} is not allowed: it counts from the start, and this run has done {swarm.step}")
    save_if_due = checkpointing(lambda: swarm.to_run().save(checkpoint), CHECKPOINT_SECONDS) if checkpoint else None

    def after_interval(swarm: Swarm) -> None:
        progress(swarm.step)
        if save_if_due:
            save_if_due()

    return swarm.advance(steps - swarm.step, after_interval).to_run()
