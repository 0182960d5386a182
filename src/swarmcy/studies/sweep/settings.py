"""A sweep: the settings that its runs share, and the axes along which they differ."""

import math
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from swarmcy.errors import UserError, naming
from swarmcy.files import digest
from swarmcy.measures.regimes.settings import RegimeSettings
from swarmcy.measures.settings import MeasureSettings
from swarmcy.settings import Settings, label, pairs_under, refuse_unknown
from swarmcy.studies.sweep.axes import setting_of, settings_from, thinned, value_of
from swarmcy.studies.sweep.controls import CHANGES, REPLAYS, Control, evolves
from swarmcy.swarm.settings import SwarmSettings
from swarmcy.swarm.values import is_function_name

# config.yaml spells these out for users to edit, and so cannot serve as the record of what the paper did.
PAPER_GRID: dict[str, list[Any]] = {
    "kappa": list(range(1, 10)),
    "fov": [quarter * math.pi / 2 for quarter in range(1, 5)],
    "omega": [quarter * math.pi / 2 for quarter in range(1, 5)],
    "noise": [percent / 100 for percent in (*range(11), 15, *range(20, 101, 10))],
}
PAPER_AXES = tuple(PAPER_GRID)
MODEL_KEYS = [name for name in SwarmSettings.model_fields if name != "replicate"]
SWEEP_KEYS = [*MODEL_KEYS, "grid", "replicates", "every", "measures", "regimes", "observables", "controls"]
MAX_RUNS = 1_000_000


class Sweep(Settings):
    name: str
    model: dict[str, Any] = {}
    grid: dict[str, list[Any]] = {}
    replicates: int = Field(1, ge=1)
    every: int = Field(1, ge=1)
    measures: MeasureSettings = MeasureSettings()
    regimes: RegimeSettings = RegimeSettings()
    observables: dict[str, str] = {}
    """The user's own columns, each with its `module:function`"""
    controls: list[Control] = []
    """Those to add to this sweep"""
    control: Control | None = None
    """The one that this sweep is"""

    @field_validator("observables")
    @classmethod
    def _named_functions(cls, observables: dict[str, str]) -> dict[str, str]:
        for name, function in observables.items():
            if not (name.isidentifier() and len(name) <= 60 and is_function_name(function)):
                raise ValueError(f"write `name: module:function`, with only letters, digits and _ in '{name}'")
        return observables

    @field_validator("controls", mode="before")
    @classmethod
    def _all_or_some(cls, controls: Any) -> Any:
        words = {"true": list(CHANGES), "yes": list(CHANGES), "false": [], "no": [], "none": []}
        return controls if isinstance(controls, list) else words.get(str(controls).lower(), [controls])

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        refuse_unknown(map(setting_of, [*self.model, *self.grid]), MODEL_KEYS)
        for axis, values in self.grid.items():
            if not values:
                raise ValueError(f"the axis '{axis}' is empty: give it at least one value, or null to drop it")
        if (runs := math.prod(map(len, self.grid.values())) * self.replicates) > MAX_RUNS:
            raise ValueError(f"grid × replicates gives {runs:,} runs: at most {MAX_RUNS:,} are allowed")
        for axis, values in self.grid.items():
            if len(set(levels := self.levels(axis))) < len(values):
                twice = next(value for value in levels if levels.count(value) > 1)
                raise ValueError(f"the axis '{axis}' has {label(axis, twice)} twice: its values must differ")
        return self

    def levels(self, axis: str) -> list[Any]:
        """An axis's values as the model reads them."""
        first = self.model | {name: values[0] for name, values in self.grid.items()}
        return [value_of(settings_from(first | {axis: value}), axis) for value in self.grid[axis]]

    @cached_property
    def originals(self) -> list[SwarmSettings]:
        """The settings at each point of the grid, for replicate 0, before a control changes them."""
        levels = {axis: self.levels(axis) for axis in self.grid}  # so that a text like 3pi/2 is read only once
        return [
            settings_from(self.model | {axis: levels[axis][i] for axis, i in zip(levels, point, strict=True)})
            for point in thinned([len(values) for values in self.grid.values()], self.every)
        ]

    @cached_property
    def conditions(self) -> list[SwarmSettings]:
        return [s.replace(**CHANGES[self.control]) for s in self.originals] if self.control else self.originals

    @property
    def replay(self) -> Control | None:
        """The control, if it starts from the genomes that the original runs end with."""
        return self.control if self.control in REPLAYS else None

    def with_controls(self) -> list["Sweep"]:
        """A sweep in which nothing evolves has none."""
        controls = dict.fromkeys(self.controls if self.controls and any(map(evolves, self.conditions)) else ())
        for control in controls:
            if changed := [axis for axis in self.axes if axis.rpartition(".")[2] in CHANGES[control]]:
                raise UserError(
                    f"sweep '{self.name}' cannot have the control {control}, since it sweeps {changed[0]}: "
                    "list only the other `controls` for it"
                )
        own: dict[str, Any] = self.model_dump() | {"controls": []}
        return [self, *(self.parse(own | {"name": f"{self.name}-{each}", "control": each}) for each in controls)]

    @property
    def runs(self) -> int:
        return len(self.conditions) * self.replicates

    @property
    def axes(self) -> list[str]:
        """The settings that vary."""
        return [axis for axis, values in self.grid.items() if len(values) > 1]

    @property
    def kinds(self) -> list[str]:
        """The names of the kinds in any of its runs."""
        return list(dict.fromkeys(kind for settings in self.conditions for kind in settings.kinds or ()))

    @property
    def readings(self) -> list[str]:
        return list(dict.fromkeys(settings.reading for settings in self.conditions))

    @property
    def folder(self) -> str:
        """The name, made safe for a path."""
        safe = re.sub(r"[^\w-]+", "_", self.name)[:60]
        return safe if safe == self.name != "" else f"{safe}-{digest(self.name)[:6]}"

    @property
    def controller(self) -> str:
        """The estimator for its statistics. The mean of unevolved genomes is all but zero, and says nothing."""
        first = self.conditions[0]
        return first.controller if first.evolution else "each"

    def settings_at(self, point: str, replicate: int) -> SwarmSettings:
        """The inverse of `point_name`; for a replay, its original. Any setting may be named, on the grid or off."""
        pairs = [part.partition("=") for part in point.replace("/", ",").split(",")]
        values = {name: value for name, _, value in pairs}
        if missing := [axis for axis in self.axes if axis not in values]:
            example = self.point_name(self.conditions[0])
            raise UserError(f"a run of sweep '{self.name}' is named like {example}: {missing[0]} is missing")
        fixed = {axis: levels[0] for axis, levels in self.grid.items()}
        original = settings_from(self.model | fixed | values | {"replicate": replicate})
        return original.replace(**CHANGES[self.control]) if self.control and not self.replay else original

    def describe(self) -> str:
        factors = [f"{len(self.grid[axis])} {axis}" for axis in self.axes]
        factors += [f"{self.replicates} replicates"] * (self.replicates > 1)
        thinning = f", thinned to one in {self.every}" * (self.every > 1)
        return f"{self.name}: {self.runs:,} runs" + f" ({' × '.join(factors)}{thinning})" * bool(factors)

    def point_name(self, settings: SwarmSettings) -> str:
        """For a file's path: `kappa=6,fov=3pi_2,omega=pi,noise=0.05`."""
        axes = self.grid or PAPER_AXES
        return ",".join(f"{axis}={label(axis, value_of(settings, axis)).replace('/', '_')}" for axis in axes)


def make_sweep(name: str, *layers: Mapping[str, Any]) -> Sweep:
    """Lay settings over one another. A later setting replaces an earlier axis of its name."""
    model: dict[str, Any] = {}
    rest: dict[str, Any] = {"grid": {}, "measures": {}, "regimes": {}, "observables": {}}
    with naming(f"in sweep '{name}'"):
        for layer in layers:
            refuse_unknown((key for key in layer if setting_of(key) not in MODEL_KEYS), SWEEP_KEYS)
            for key in (key for key in layer if setting_of(key) in MODEL_KEYS):
                model[key] = layer[key]
                rest["grid"].pop(key, None)
            for key in ("grid", "measures", "regimes", "observables"):
                rest[key] |= pairs_under(key, layer)
            rest |= {key: layer[key] for key in ("replicates", "every", "controls") if key in layer}
        axes = {axis: values for axis, values in rest["grid"].items() if values is not None}
        for axis, text in axes.items():
            if isinstance(text, str) and "," in text:
                raise UserError(f"the axis '{axis}' is the one text '{text}': write a list, such as [{text}]")
        rest["grid"] = {axis: values if isinstance(values, list) else [values] for axis, values in axes.items()}
        rest["observables"] = {key: function for key, function in rest["observables"].items() if function is not None}
        sweep = Sweep.parse({"name": name, "model": dict(sorted(model.items())), **rest})
        _ = sweep.conditions  # checks every point of the grid
    return sweep
