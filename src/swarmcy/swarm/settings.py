"""Every setting of a swarm's simulation, and the readings of the paper as named sets of them."""

import math
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from swarmcy.settings import Angle, Settings, refuse_unknown

PAPER_DENSITY = 100 / 20**2
MAX_WEIGHTS = 50_000_000
MAX_RECORDED = 100_000_000
MAX_GENERATIONS = 10_000_000

READINGS: dict[str, dict[str, str]] = {
    "allocentric": {},
    "egocentric": {"neighbours": "nearest", "axes": "own", "output": "turn", "noise_scale": "dt", "controller": "each"},
    "literal": {"output": "turn", "noise_scale": "dt", "controller": "each"},
}


def _layer_sizes(value: Any) -> Any:
    """Also accept `8` and `8x8`, as a command line or a file name has them."""
    if isinstance(value, str):
        return [] if value == "none" else value.replace(",", "x").split("x")
    return [value] if isinstance(value, int) else value


Positive = Annotated[float, Field(ge=1e-6, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]
Layers = Annotated[
    tuple[Annotated[int, Field(ge=1, le=1024)], ...], Field(max_length=16), BeforeValidator(_layer_sizes)
]


class SwarmSettings(Settings):
    """The defaults are the paper's, in the `allocentric` reading."""

    model_config = ConfigDict(validate_default=True)  # so that 1 and 1.0 give one cache key

    kappa: int = Field(6, ge=1, le=32)
    """Neighbours that an agent senses, κ"""
    fov: Angle = 2 * math.pi
    """Field of view, above 0 and up to 2π"""
    omega: Angle = Field(math.pi, ge=0, le=1e6)
    """Greatest turning rate, ω"""
    noise: Share = 0.05
    """Weight of noise in a turn, λ"""

    seed: int = Field(0, ge=0)
    """Names the random stream, with the replicate and the four settings above"""
    replicate: int = Field(0, ge=0)
    """Number of the repeat"""
    steps: int = Field(150_000, ge=0, le=2_000_000_000)
    """Length of the run"""
    frames: int = Field(25, ge=1)
    """Frames kept, the latest ones"""
    frame_every: int = Field(10, ge=1)
    """Steps between frames, counted from step 0"""

    agents: int = Field(100, ge=2, le=20_000)
    """Size of the swarm"""
    box: Positive = 20
    """Side of the torus; unless set, it keeps the paper's density of 0.25"""
    speed: float = Field(1, ge=0)
    """Length moved per unit of time"""
    dt: Positive = 0.1
    """Time step"""
    collision_radius: Positive = 0.2
    """Least distance between two agents"""
    collisions: bool = True
    """Whether agents stop each other"""

    hidden: Layers = (8,)
    """Units in each hidden layer"""
    initial_weights: Literal["uniform", "normal", "glorot"] = "uniform"
    """Uniform in (-1, 1), standard normal, or Glorot's uniform with zero biases"""

    reading: str = "allocentric"
    """`allocentric`, `egocentric` or `literal`: the defaults of the next five settings"""
    neighbours: Literal["in_view", "nearest"] = "in_view"
    """The κ nearest of those in view, or the κ nearest of all with slots out of view emptied"""
    axes: Literal["world", "own"] = "world"
    """Axes of the network's inputs; an agent's own are ahead and left"""
    output: Literal["heading", "turn"] = "heading"
    """What π times the network's output means"""
    noise_scale: Literal["pi", "dt"] = "pi"
    """Noise is N(0, π²) or N(0, dt)"""
    controller: Literal["mean", "each"] = "mean"
    """Descriptors of the mean genome, or of each genome and then averaged; changing it simulates nothing"""
    turn_limit: Literal["per_time", "per_step"] = "per_time"
    """A turn is at most ω·dt, or ω"""

    evolution: bool = True
    """Whether the least fit are replaced"""
    interval: int = Field(300, ge=1, le=100_000)
    """Steps between breedings"""
    replaced: Share = 0.2
    """Share of the swarm replaced at a breeding, rounded down"""
    mutation_rate: Share = 0.1
    """Chance that a child's gene mutates"""
    mutation_size: float = Field(0.1, ge=0, le=1e3)
    """Standard deviation of a mutation"""
    sharing_radius: float = Field(0.67, ge=0, le=1e3)
    """Reach of fitness sharing, as a multiple of the mean distance between genomes; 0 makes all share alike"""
    sharing_exponent: Positive = 1
    """Exponent α of fitness sharing"""
    fitness_since: Literal["birth", "breeding"] = "birth"
    """Start of the time over which fitness is averaged"""
    fitness_over: Literal["sensed", "nearest"] = "sensed"
    """Closeness to the neighbours sensed, or to the κ nearest of all"""
    fitness_function: str | None = Field(None, pattern=r"^[\w.]+:[\w.<>]+$")
    """Your own score in place of closeness, as `module:function`"""

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        reading = str(values.get("reading", "allocentric"))
        refuse_unknown([reading], READINGS, "reading")
        return READINGS[reading] | dict(values)

    @field_validator("fov")
    @classmethod
    def _at_most_all_round(cls, fov: float) -> float:
        if not 0 < fov <= 2 * math.pi + 0.005:  # 6.2832 means 2π
            raise ValueError("it must be above 0 and at most 2pi, in radians")
        return min(fov, 2 * math.pi)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        if "box" not in self.model_fields_set:
            self.__dict__["box"] = math.sqrt(self.agents / PAPER_DENSITY)
        if self.kappa >= self.agents:
            raise ValueError(f"kappa = {self.kappa} is not allowed: it must be below agents = {self.agents}")
        fit = int(self.box**2 / 2 / (math.pi * self.collision_radius**2 / 4))
        if self.agents > fit:
            raise ValueError(
                f"agents = {self.agents} is not allowed: at most {fit} fit in box = {self.box:g} "
                f"with collision_radius = {self.collision_radius:g}"
            )
        if not self.collision_radius * 4 <= self.box <= self.collision_radius * 1e6:
            raise ValueError(f"box = {self.box:g} is not allowed: it must be 4 to 1,000,000 times collision_radius")
        if self.speed * self.dt > self.box / 8:
            raise ValueError(f"speed × dt = {self.speed * self.dt:g} is not allowed: it must be at most box / 8")
        recorded_steps = max(
            min(self.frames, self.steps // self.frame_every + 1), self.interval * bool(self.fitness_function)
        )
        for what, size, limit in [
            ("agents × weights of the hidden layers", self.agents * self.genes, MAX_WEIGHTS),
            ("agents × (kappa + 3) × recorded frames", self.agents * (self.kappa + 3) * recorded_steps, MAX_RECORDED),
            ("steps / interval", self.steps // self.interval, MAX_GENERATIONS),
        ]:
            if size > limit:
                raise ValueError(f"{what} = {size:,} is not allowed: it must be at most {limit:,}")
        return self

    @property
    def layers(self) -> tuple[int, ...]:
        """Width of every layer, from the inputs to the output."""
        return (2 * self.kappa, *self.hidden, 1)

    @property
    def genes(self) -> int:
        return sum((inputs + 1) * units for inputs, units in pairwise(self.layers))

    def simulated(self) -> dict[str, Any]:
        """The settings that decide what is simulated."""
        return self.model_dump(exclude={"reading", "controller"})

    def replace(self, **changes: Any) -> Self:
        """A copy with `changes`. Another reading brings its own defaults, and another size keeps the density."""
        if "agents" in changes and "box" not in changes:
            with suppress(TypeError, ValueError):  # `parse` will name it
                changes["box"] = self.box * math.sqrt(int(changes["agents"]) / self.agents)
        governed = READINGS["egocentric"] if changes.get("reading", self.reading) != self.reading else {}
        return self.parse(self.model_dump(exclude=set(governed)) | changes)
