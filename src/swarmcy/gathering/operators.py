"""How first genomes are drawn and children are made. An operator that finds no legal change returns the parent."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from swarmcy.gathering.genome import (
    BIAS,
    BOUNDS,
    KINDS,
    LEFT,
    MOST_SENSORS,
    MOST_WEIGHT,
    RIGHT,
    SECTOR_KINDS,
    Genome,
    Kind,
    Link,
    Sensor,
)
from swarmcy.gathering.settings import GatheringSettings

CROSSOVER, TRIES = 0.32, 5
FIRST_SENSORS = dict(enumerate(KINDS, RIGHT + 1))


@dataclass
class Innovations:
    """The numbers that make a link, or a node that splits it, the same gene in every genome of a run."""

    links: dict[str, int] = field(default_factory=dict)
    splits: dict[int, int] = field(default_factory=dict)
    last_node: int = max(FIRST_SENSORS)

    def link(self, source: int, target: int, weight: float) -> Link:
        return Link(source, target, weight, True, self.links.setdefault(f"{source}>{target}", len(self.links)))

    def new_node(self) -> int:
        self.last_node += 1
        return self.last_node

    def split(self, link: Link) -> int:
        if link.innovation not in self.splits:
            self.splits[link.innovation] = self.new_node()
        return self.splits[link.innovation]


@dataclass
class Breeder:
    settings: GatheringSettings
    innovations: Innovations
    random: Random

    def first_genome(self) -> Genome:
        """One sensor of each kind, and no hidden node."""
        sensors = tuple(self._random_sensor(node, kind) for node, kind in FIRST_SENSORS.items())
        possible = [
            self.innovations.link(source, target, self._random_weight())
            for source in (BIAS, *FIRST_SENSORS)
            for target in (LEFT, RIGHT)
        ]
        links = [link for link in possible if self.random.random() < self.settings.initial_links]
        if all(link.source == BIAS for link in links):
            links.append(self.random.choice([link for link in possible if link.source != BIAS]))
        return _with_links(Genome(sensors, ()), links)

    def child(self, parents: Sequence[tuple[Genome, float]]) -> Genome:
        """Apply exactly one operator, to parents drawn uniformly from (genome, fitness) pairs."""
        mutations = self.mutations()
        if len(parents) > 1 and self.random.uniform(0, CROSSOVER + math.fsum(mutations.values())) < CROSSOVER:
            pair = self.random.sample(parents, 2)  # in random order, which settles a full tie
            (fitter, _), (other, _) = sorted(pair, key=lambda parent: (-parent[1], len(parent[0].links)))
            return self.crossover(fitter, other)
        [mutate] = self.random.choices(list(mutations), list(mutations.values()))
        return mutate(self.random.choice(parents)[0])

    def mutations(self) -> dict[Callable[[Genome], Genome], float]:
        return {
            self.change_weights: 0.335,
            self.add_node: 0.05,
            self.add_link: 0.05,
            self.remove_link: 0.005,
            self.move_sensors: 0.10,
            self.change_field: 0.07,
            self.add_sensor: 0.07,
            self.remove_sensor: self.settings.sensor_removal,
        }

    def crossover(self, fitter: Genome, other: Genome) -> Genome:
        """Links that both have come from either; everything else comes from the fitter parent."""
        twins = {link.innovation: link for link in other.links}
        links = tuple(self.random.choice((link, twins.get(link.innovation, link))) for link in fitter.links)
        return _if_it_senses(fitter._replace(links=links), fitter)

    def change_weights(self, genome: Genome) -> Genome:
        random, links = self.random, list(genome.links)
        [(spread, subset_chance, subset_share)] = random.choices(
            [(0.004, 0.25, 0.004), (0.2, 0.25, 0.02), (None, 0.1, 0.02)], [0.45, 0.45, 0.1]
        )
        if random.random() < subset_chance:
            chosen = self._some_of(range(len(links)), subset_share)
        else:
            chosen = random.sample(range(len(links)), min(random.randint(1, 3), len(links)))
        for index in chosen:
            weight = self._random_weight() if spread is None else random.normalvariate(links[index].weight, spread)
            links[index] = links[index]._replace(weight=_clamp(weight, -MOST_WEIGHT, MOST_WEIGHT))
        return genome._replace(links=tuple(links))

    def add_node(self, genome: Genome) -> Genome:
        """Split a link. A small network spares its newest links, so that it does not grow one long chain."""
        if self.settings.hidden_nodes is not None and len(genome.hidden) >= self.settings.hidden_nodes:
            return genome
        count = len(genome.links)
        spared = 1 + math.isqrt(count) if count < len(genome.sensors) + 12 else 1
        for _ in range(TRIES):
            link = self.random.choice(genome.links[: max(1, count - spared)])
            if link.enabled and link.source != BIAS:
                node = self.innovations.split(link)
                into = self.innovations.link(link.source, node, link.weight)
                out = self.innovations.link(node, link.target, MOST_WEIGHT)
                return _with_links(genome, [link._replace(enabled=False), into, out])
        return genome

    def add_link(self, genome: Genome) -> Genome:
        targets = [LEFT, RIGHT, *genome.hidden]
        sources = [BIAS, *(sensor.node for sensor in genome.sensors), *targets]
        enabled = {(link.source, link.target) for link in genome.enabled_links}
        for _ in range(TRIES):
            source, target = self.random.choice(sources), self.random.choice(targets)
            if (source, target) not in enabled:
                return _with_links(genome, [self.innovations.link(source, target, self._random_weight())])
        return genome

    def remove_link(self, genome: Genome) -> Genome:
        """A sensor goes with its last link."""
        if len(genome.links) < 5:
            return genome
        removed = self.random.choice(genome.links)
        links = tuple(link for link in genome.links if link != removed)
        orphaned = {removed.source} - {link.source for link in links}
        return _if_it_senses(Genome(tuple(each for each in genome.sensors if each.node not in orphaned), links), genome)

    def move_sensors(self, genome: Genome) -> Genome:
        sectors = [sensor for sensor in genome.sensors if sensor.kind != "zone"]
        parameter = self.random.choice(("bearing", "orientation"))
        chosen = self.random.sample(sectors, min(self.random.randint(1, 4), len(sectors)))
        return _with_shifts(genome, parameter, {sensor.node: self._jump() for sensor in chosen})

    def change_field(self, genome: Genome) -> Genome:
        """All sensors of a kind share one range and one field of view."""
        present = [kind for kind in SECTOR_KINDS if any(sensor.kind == kind for sensor in genome.sensors)]
        if not present:
            return genome
        kind, parameter, jump = self.random.choice(present), self.random.choice(("range", "fov")), self._jump()
        return _with_shifts(genome, parameter, {sensor.node: jump for sensor in genome.sensors if sensor.kind == kind})

    def add_sensor(self, genome: Genome) -> Genome:
        if len(genome.sensors) >= MOST_SENSORS:
            return genome
        kind, node = self.random.choice(SECTOR_KINDS), self.innovations.new_node()
        bearings = [sensor.bearing for sensor in genome.sensors if sensor.kind != "zone"]
        for _ in range(TRIES):
            new = self._random_sensor(node, kind)
            if all(abs(_wrap(new.bearing - bearing)) >= self.settings.sensor_spacing for bearing in bearings):
                break
        else:
            return genome
        model = next((sensor for sensor in genome.sensors if sensor.kind == kind), new)
        gentle = kind in ("ultrasonic", "camera")
        links = [
            self.innovations.link(node, target, self.random.normalvariate(0, 0.2) if gentle else self._random_weight())
            for target in self._some_of([LEFT, RIGHT, *genome.hidden], 0.1)
        ]
        sensors = (*genome.sensors, new._replace(range=model.range, fov=model.fov))
        return _with_links(genome._replace(sensors=sensors), links)

    def remove_sensor(self, genome: Genome) -> Genome:
        node = self.random.choice(genome.sensors).node
        sensors = tuple(sensor for sensor in genome.sensors if sensor.node != node)
        return _if_it_senses(Genome(sensors, tuple(link for link in genome.links if link.source != node)), genome)

    def _random_weight(self) -> float:
        return self.random.uniform(-MOST_WEIGHT, MOST_WEIGHT)

    def _random_sensor(self, node: int, kind: Kind) -> Sensor:
        return Sensor(node, kind, **{name: self.random.uniform(*bounds) for name, bounds in BOUNDS[kind].items()})

    def _some_of(self, items: Sequence[int], share: float) -> list[int]:
        return [item for item in items if self.random.random() < share] or [self.random.choice(items)]

    def _jump(self) -> float:
        """Five times a Cauchy draw, as a ratio of normal ones: `tan` would round differently on each machine."""
        return 5 * self.random.normalvariate() / (self.random.normalvariate() or 1)


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _wrap(angle: float) -> float:
    return math.remainder(angle, math.tau)


def _if_it_senses(child: Genome, parent: Genome) -> Genome:
    return child if child.mounted_sensors else parent


def _with_links(genome: Genome, links: Iterable[Link]) -> Genome:
    """Add links, each in place of any with its innovation number."""
    merged = {link.innovation: link for link in (*genome.links, *links)}
    return genome._replace(links=tuple(merged[innovation] for innovation in sorted(merged)))


def _with_shifts(genome: Genome, parameter: str, shifts: dict[int, float]) -> Genome:
    def shifted(sensor: Sensor) -> Sensor:
        value = getattr(sensor, parameter) + shifts[sensor.node]
        value = _wrap(value) if parameter == "bearing" else _clamp(value, *BOUNDS[sensor.kind][parameter])
        change: dict[str, Any] = {parameter: value}
        return sensor._replace(**change)

    return genome._replace(sensors=tuple(shifted(each) if each.node in shifts else each for each in genome.sensors))
