"""The simulators through Python, beside Numba."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any
from unittest import mock

import numpy as np

import swarmcy
from benchmarks import numba_swarm
from benchmarks.timing import cpu_seconds, row
from swarmcy.core import instruction_sets, load_kernel
from swarmcy.pipeline.config import Config
from swarmcy.pipeline.sweep import PAPER_AXES

# Every 83rd condition: all levels of all axes.
SAMPLE = Config.read({"every": 83, "sweeps": {"main": {}}}).named_sweeps()[0].conditions
CONDITIONS = [{axis: getattr(settings, axis) for axis in PAPER_AXES} for settings in SAMPLE]


def rate(evolve: Callable[..., object], steps: int) -> float:
    return len(CONDITIONS) * 100 * steps / cpu_seconds(lambda: [evolve(steps=steps, **c) for c in CONDITIONS])


@cache
def numba_rate() -> float:
    numba_swarm.evolve(steps=300, **CONDITIONS[0])  # compiles
    return rate(numba_swarm.evolve, 3000)


def swarms() -> None:
    row("Numba", f"{numba_rate():.2e} agent-steps/s")
    for build in instruction_sets():
        with mock.patch("swarmcy.swarm.swarm.load_kernel", partial(load_kernel, instruction_set=build)):
            ours = rate(swarmcy.simulate, 150_000)
        row(f"Full runs across the grid, {build}", f"{ours:.2e} agent-steps/s", f"{ours / numba_rate():.1f} × Numba")


def nanoseconds(steps: int, packed: bool = False, **settings: Any) -> float:
    """For an agent-step, once the first breeding has touched all memory."""
    swarm = swarmcy.Swarm(**{"kappa": 5, "fov": "pi"} | settings).advance(301)
    if packed:
        swarm.positions = 0.21 * np.transpose(
            np.divmod(np.arange(swarm.settings.agents), int(swarm.settings.agents**0.5))
        )
    return 1e9 * cpu_seconds(lambda: swarm.advance(steps)) / steps / swarm.settings.agents


def operations(**settings: Any) -> float:
    """A rough count for an agent-step: scanning, ranking and gathering, the network, and the rest."""
    s = swarmcy.SwarmSettings.parse({"kappa": 5} | settings)
    return 5 * s.agents + 60 * s.kappa + 2 * s.genes + 20 * sum(s.layers[1:]) + 300


def alignment(interval: swarmcy.Interval) -> np.ndarray:
    theirs = np.take_along_axis(interval.headings, interval.neighbours[:, :, 0], axis=1)
    return 1 + np.cos(interval.headings - theirs).mean(axis=0)


def variants() -> None:
    usual = nanoseconds(150_000)
    row("100 agents, κ = 5, FoV π", f"{usual:.0f} ns an agent-step")
    changes: dict[str, list[Any]] = {"reading": ["literal", "egocentric"], "hidden": [[8, 8], [16], [32]]}
    for name, values in (changes | {"kappa": [12, 32], "agents": [50, 300]}).items():
        for value in values:
            time, predicted = nanoseconds(30_000, **{name: value}), usual * operations(**{name: value}) / operations()
            row(f"{name} = {value}", f"{time:.0f} ns", f"{time / predicted:.2f} × what its arithmetic predicts")
    for what, steps, settings in [
        ("A Python fitness function (alignment)", 30_000, {"fitness": alignment}),
        ("1000 agents", 3000, {"agents": 1000}),
        ("10,000 agents without evolution", 300, {"agents": 10_000, "evolution": False}),
        ("10,000 agents", 300, {"agents": 10_000}),
        ("10,000 agents in one cluster", 300, {"agents": 10_000, "packed": True}),
    ]:
        time = nanoseconds(steps, **settings)  # type: ignore[arg-type]
        row(what, f"{time:.0f} ns", f"1/{time / usual:.1f} of the speed at 100")
