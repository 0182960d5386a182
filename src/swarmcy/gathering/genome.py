"""A genome: the sensors and the network that every robot of a team gets."""

import math
from typing import Literal, NamedTuple

Kind = Literal["ultrasonic", "infrared", "colour", "camera", "zone"]
SECTOR_KINDS: tuple[Kind, ...] = ("ultrasonic", "infrared", "colour", "camera")
KINDS: tuple[Kind, ...] = (*SECTOR_KINDS, "zone")

BIAS, LEFT, RIGHT = 0, 1, 2  # the nodes that every genome has
MOST_SENSORS, MOST_WEIGHT = 10, 5.0

_MOUNTING = {"bearing": (-math.pi, math.pi), "orientation": (-math.pi / 2, math.pi / 2)}
BOUNDS: dict[Kind, dict[str, tuple[float, float]]] = {
    "ultrasonic": {**_MOUNTING, "range": (0.01, 25.0), "fov": (0.1, math.pi)},
    "infrared": {**_MOUNTING, "range": (0.01, 10.0), "fov": (math.pi / 6, 5 * math.pi / 6)},
    "colour": {**_MOUNTING, "range": (0.01, 10.0), "fov": (math.pi / 6, 5 * math.pi / 6)},
    "camera": {**_MOUNTING, "range": (0.01, 20.0), "fov": (math.pi / 9, 8 * math.pi / 9)},
    "zone": {},
}


class Sensor(NamedTuple):
    node: int
    kind: Kind
    bearing: float = 0.0
    orientation: float = 0.0
    range: float = 0.0
    fov: float = 0.0

    def rescaled(self, parameter: str) -> float:
        """Where a parameter lies between its bounds, from 0 to 1."""
        low, high = BOUNDS[self.kind][parameter]
        return (getattr(self, parameter) - low) / (high - low)


class Link(NamedTuple):
    source: int
    target: int
    weight: float
    enabled: bool = True
    innovation: int = 0


class Genome(NamedTuple):
    """Links are in order of innovation. Any node that is not a sensor, the bias or a wheel is hidden."""

    sensors: tuple[Sensor, ...]
    links: tuple[Link, ...]

    @property
    def linked_nodes(self) -> set[int]:
        return {node for link in self.links for node in (link.source, link.target)}

    @property
    def hidden(self) -> list[int]:
        return sorted(self.linked_nodes - {BIAS, LEFT, RIGHT} - {sensor.node for sensor in self.sensors})

    @property
    def enabled_links(self) -> list[Link]:
        return [link for link in self.links if link.enabled]

    @property
    def mounted_sensors(self) -> list[Sensor]:
        """A sensor with no enabled link is left off the robot."""
        sources = {link.source for link in self.enabled_links}
        return [sensor for sensor in self.sensors if sensor.node in sources]

    def simplicity(self, link_scale: int) -> float:
        """Neural simplicity: 1 for no link, 0 for `link_scale` of them."""
        return 1 - len(self.enabled_links) / link_scale
