"""The simulators through Python, beside Numba."""

from collections.abc import Callable
from functools import cache, partial
from itertools import product
from timeit import timeit
from typing import Any
from unittest import mock

import numpy as np

import swarmcy
from benchmarks import numba_swarm
from benchmarks.timing import cpu_seconds, row
from swarmcy.core import instruction_sets, load_kernel
from swarmcy.settings import label
from swarmcy.studies.sweep.settings import PAPER_GRID
from tests import vicsek

# Every 83rd condition: all levels of all axes.
CONDITIONS = [dict(zip(PAPER_GRID, point, strict=True)) for point in list(product(*PAPER_GRID.values()))[::83]]
USUAL = {"kappa": 5, "fov": "pi"}
VICSEK = {"rule": "vicsek", "sensing_range": 1, "noise_scale": "uniform", "collisions": False, "dt": 1, "fov": "2pi"}


def rates(*evolvers: Callable[..., object], **settings: Any) -> np.ndarray:
    """Agent-steps a second of each function over the grid. They take turns, since the machine's speed drifts."""
    for evolve in evolvers:
        evolve(**settings | CONDITIONS[0] | {"steps": 300})  # compiles, or imports
    seconds = [[cpu_seconds(partial(evolve, **settings, **c)) for evolve in evolvers] for c in CONDITIONS]
    return 100 * settings["steps"] / np.mean(seconds, axis=0)


@cache
def numba_rate() -> float:
    return rates(numba_swarm.evolve, reading="allocentric", steps=3000)[0]


def simulate(build: str, **settings: Any) -> None:
    with mock.patch("swarmcy.swarm.swarm.load_kernel", partial(load_kernel, instruction_set=build)):
        swarmcy.simulate(**settings)


def swarms() -> None:
    """Numba makes full runs too, since both programs get faster as a swarm evolves into a jam."""
    builds = {build: partial(simulate, build) for build in instruction_sets()}
    for reading in numba_swarm.READINGS:
        numba, *ours = rates(numba_swarm.evolve, *builds.values(), reading=reading, steps=150_000)
        row(f"{reading}, Numba", f"{numba:.2e} agent-steps/s")
        for build, rate in zip(builds, ours, strict=True):
            row(f"{reading}, {build}", f"{rate:.2e} agent-steps/s", f"{rate / numba:.1f} × Numba")


def nanoseconds(*variants: dict[str, Any]) -> list[float]:
    """For an agent-step of each variant: the least of five turns, after a breeding has touched all memory."""
    swarms = []
    for variant in variants:
        settings = {name: value for name, value in (USUAL | variant).items() if name != "packed"}
        swarms.append(swarm := swarmcy.Swarm(**settings).advance(301))
        if "packed" in variant:
            agents = swarm.settings.agents
            swarm.positions = 0.21 * np.transpose(np.divmod(np.arange(agents), int(agents**0.5)))

    def turn(swarm: swarmcy.Swarm) -> float:
        steps = 300 * max(2000 // swarm.settings.agents, 1)
        return 1e9 * cpu_seconds(lambda: swarm.advance(steps)) / steps / swarm.settings.agents

    return np.min([[turn(swarm) for swarm in swarms] for _ in range(5)], axis=0).tolist()


def operations(variant: dict[str, Any]) -> float:
    """A rough count for an agent-step: scanning, ranking and gathering, the network, and the rest."""
    s = swarmcy.SwarmSettings.parse(USUAL | variant)
    return 5 * s.agents + 60 * s.kappa + 2 * s.genes + 20 * sum(s.layers[1:]) + 300


def named(variant: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {label(name, value)}" for name, value in variant.items())


def beside_arithmetic(variants: list[dict[str, Any]]) -> None:
    usual, *times = nanoseconds({}, *variants)
    row("100 agents, κ = 5, FoV π", f"{usual:.0f} ns an agent-step")
    for variant, time in zip(variants, times, strict=True):
        predicted = usual * operations(variant) / operations({})
        row(named(variant), f"{time:.0f} ns", f"{time / predicted:.2f} × what its arithmetic predicts")


def alignment(interval: swarmcy.Interval) -> np.ndarray:
    theirs = np.take_along_axis(interval.headings, interval.neighbours[:, :, 0], axis=1)
    return 1 + np.cos(interval.headings - theirs).mean(axis=0)


def mean_heading(moment: swarmcy.Moment) -> np.ndarray:
    directions = np.exp(1j * moment.headings)
    return np.angle(directions + moment.of_neighbours(directions).sum(axis=1)) - moment.headings


def variants() -> None:
    changes: dict[str, list[Any]] = {
        "reading": ["literal", "allocentric"],
        "hidden": [[8, 8], [16], [32]],
        "kappa": [12, 32],
        "agents": [50, 300],
    }
    beside_arithmetic([{name: value} for name, values in changes.items() for value in values])
    others: dict[str, dict[str, Any]] = {
        "A Python fitness function (alignment)": {"fitness": alignment},
        "1000 agents": {"agents": 1000},
        "10,000 agents without evolution": {"agents": 10_000, "evolution": False},
        "10,000 agents": {"agents": 10_000},
        "10,000 agents in one cluster": {"agents": 10_000, "packed": True},
    }
    usual, *times = nanoseconds({}, *others.values())
    for what, time in zip(others, times, strict=True):
        row(what, f"{time:.0f} ns", f"1/{time / usual:.1f} of the speed at 100")


def mechanisms() -> None:
    kinds = {"a": {"count": 10, "speed": 1.5}, "b": {}}
    beside_arithmetic(
        [
            *({"senses": ["position", "heading"]}, {"sensing_range": 2}, {"boundary": "box"}, {"boundary": "disc"}),
            *({"kinds": kinds}, {"kinds": kinds, "senses": ["position", "heading", "kind"], "boundary": "disc"}),
        ]
    )
    for shared in ({}, {"sensing_range": 3}, {"sensing_range": 3, "agents": 2000}):
        rules = [{"rule": rule} | shared for rule in ("vicsek", "zones")]
        network, *times = nanoseconds(shared, *rules)
        for variant, time in zip(rules, times, strict=True):
            row(named(variant), f"{time:.0f} ns", f"{network / time:.2f} × as fast as a network")
    for agents in (100, 400):
        size = {"agents": agents, "box": agents**0.5, "speed": 0.3, "noise": 0.4}
        built_in, own = nanoseconds(VICSEK | size, VICSEK | size | {"rule": mean_heading, "kappa": 12})
        plain = (
            min(cpu_seconds(partial(vicsek.polarizations, **size, steps=300)) for _ in range(5)) * 1e9 / 300 / agents
        )
        row(f"Vicsek's model of {agents}, built in", f"{built_in:.0f} ns", f"{plain / built_in:.1f} × plain NumPy")
        row(f"Vicsek's model of {agents}, as a rule in Python", f"{own:.0f} ns", f"{plain / own:.1f} × plain NumPy")


def threads() -> None:
    """Wall time on one thread and on two, in short turns, so that some turns find both cores free."""
    for variant, steps in [
        ({"agents": 5000, "evolution": False}, 32),
        ({"agents": 5000, "evolution": False, "hidden": [32, 32]}, 8),
        ({"agents": 5000, "rule": "zones", "sensing_range": 12}, 16),
        ({"agents": 20_000, "rule": "straight"}, 16),
        ({"agents": 5000, "interval": 1}, 1),
    ]:
        swarm, times = swarmcy.Swarm(**USUAL | {"interval": 100_000} | variant).advance(3), np.empty((50, 2))
        for turn, extra in np.ndindex(times.shape):
            swarm.advance(1, threads=1 + extra)
            times[turn, extra] = timeit(partial(swarm.advance, steps, threads=1 + extra), number=1)
        best, median = (np.divide(*summary(times, axis=0)) for summary in (np.min, np.median))
        row(named(variant), f"{best:.2f} × as fast in the best turns", f"{median:.2f} × in the median turns")
