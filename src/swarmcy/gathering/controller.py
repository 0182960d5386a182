"""A genome reduced to the arithmetic that reaches the wheels."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from swarmcy.gathering.genome import BIAS, KINDS, LEFT, RIGHT, Genome

PASSES = 4


class Unit(NamedTuple):
    """The sigmoid of a bias plus weighted values."""

    bias: float
    terms: tuple[tuple[int, float], ...]


class Controller(NamedTuple):
    """Values are numbered through the sensors and then the units, and a unit reads only earlier ones."""

    sensors: tuple[tuple[int, float, float, float, float], ...]
    """The index of the kind, bearing, orientation, range and field of view; in order of kind."""
    units: tuple[Unit, ...]
    left: int
    right: int


def build_controller(genome: Genome) -> Controller:
    """Unroll the synchronous passes. Equal units merge, so a node outside any loop is computed once."""
    incoming = defaultdict(list)
    for link in genome.enabled_links:
        incoming[link.target].append(link)
    reached = {LEFT, RIGHT}
    for _ in range(PASSES):
        reached |= {link.source for node in reached for link in incoming[node]}
    sensors = sorted((each for each in genome.sensors if each.node in reached), key=lambda each: KINDS.index(each.kind))
    inputs = {sensor.node: index for index, sensor in enumerate(sensors)}
    units: dict[Unit, int] = {}

    @cache
    def value(node: int, passes: int) -> int:
        if node in inputs:
            return inputs[node]
        bias, terms = 0.0, []
        for link in incoming[node]:
            if link.source == BIAS:
                bias = link.weight
            elif passes > 1 or link.source in inputs:  # other nodes start at zero
                terms.append((value(link.source, passes - 1), link.weight))
        return units.setdefault(Unit(bias, tuple(terms)), len(inputs) + len(units))

    left, right = value(LEFT, PASSES), value(RIGHT, PASSES)
    mounts = tuple((KINDS.index(each.kind), each.bearing, each.orientation, each.range, each.fov) for each in sensors)
    return Controller(mounts, tuple(units), left, right)
