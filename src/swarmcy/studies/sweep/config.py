"""The keys of config.yaml that describe sweeps."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

from pydantic import Field

from swarmcy.errors import UserError
from swarmcy.settings import Section, pairs_under
from swarmcy.studies.sweep.settings import PAPER_GRID, SWEEP_KEYS, Sweep, make_sweep

# These stand in every config, so an axis may replace them. Any other would be a value that the user set in vain.
_IN_EVERY_CONFIG = {"seed", "steps", "reading"}
_QUICK_STEPS = 9000
_QUICK_PAPER_GRID = {
    "kappa": [2, 4, 6],
    "fov": ["pi", "2pi"],
    "omega": ["pi"],
    "noise": [0, 0.05, 0.2, 0.6],
}
_QUICK_NOISE_OF_CLOSEST = [0, 0.02, 0.05, 0.6]  # its order ends at less noise, and intervals need order


class SweepConfig(Section):
    """The keys that are not a sweep's own. Those land in `shared`, which every sweep starts from."""

    sweeps: dict[str, dict[str, Any] | None] = {}
    """A name, and the settings that it overrides; null drops one"""
    paper: bool = False
    """Whether this is the swarm paper's study, with its scorecard and figures"""
    quantities: list[str] = []
    """Those to draw against the axes, if not the usual ones"""
    resamples: int = Field(10_000, ge=100, le=100_000)
    """Bootstrap resamples"""

    @classmethod
    def read(cls, config: Mapping[str, Any]) -> Self:
        values = cls.split({key: config[key] for key in KEYS if key in config}, SWEEP_KEYS)
        shared = values["shared"] = {"grid": PAPER_GRID} | values["shared"]
        for axis, levels in pairs_under("grid", shared).items():
            if levels is not None and axis in shared and axis not in _IN_EVERY_CONFIG:
                listed = shared[axis] if isinstance(shared[axis], list) else [shared[axis]]
                whose = "" if "grid" in config else " of the paper's grid, which a config without `grid` runs"
                raise UserError(f"{axis} is both a setting and an axis{whose}: write only `grid: {{{axis}: {listed}}}`")
        sweeps: dict[str, Any] = {
            name: {} if changes == "" else changes for name, changes in pairs_under("sweeps", values).items()
        }
        if isinstance(values.get("quantities"), str):
            values["quantities"] = [values["quantities"]]
        return cls.parse({"paper": {"literal", "unevolved", "deep"} <= sweeps.keys()} | values | {"sweeps": sweeps})

    def named_sweeps(self) -> list[Sweep]:
        return self._named

    @cached_property
    def _named(self) -> list[Sweep]:
        kept = {name: changes for name, changes in self.sweeps.items() if changes is not None}
        if not kept and "main" in self.sweeps:
            raise UserError("every sweep is null: keep at least one, such as `main: {}`")
        own = [make_sweep(name, self.shared, changes) for name, changes in (kept or {"main": {}}).items()]
        sweeps = [each for sweep in own for each in sweep.with_controls()]
        if len(sweeps) == len(own) and any(sweep.controls for sweep in own):
            raise UserError("`controls` are for evolving networks, and no sweep that asks for them has any: remove it")
        if taken := {sweep.name.lower() for sweep in sweeps if sweep.control} & {name.lower() for name in kept}:
            raise UserError(f"the sweep '{taken.pop()}' has the name of a control: rename it")
        return sweeps

    def quick_sweeps(self) -> list[Sweep]:
        """The same sweeps, with short runs on a small grid."""
        return [self._quick(sweep) for sweep in self.named_sweeps()]

    def _quick(self, sweep: Sweep) -> Sweep:
        if self.paper:
            fixed = (self.sweeps.get(sweep.name.removesuffix(f"-{sweep.control}")) or {}).keys()
            noise = {"noise": _QUICK_NOISE_OF_CLOSEST} if sweep.readings == ["closest"] else {}
            grid = {axis: values for axis, values in (_QUICK_PAPER_GRID | noise).items() if axis not in fixed}
            steps = _QUICK_STEPS
        else:  # the ends and the middle of each axis
            grid = {axis: [v[i] for i in sorted({0, len(v) // 2, len(v) - 1})] for axis, v in sweep.grid.items()}
            steps = min(_QUICK_STEPS, *(settings.steps for settings in sweep.conditions))
        grid.pop("steps", None)
        model = {name: value for name, value in sweep.model.items() if name not in grid} | {"steps": steps}
        return Sweep.parse(sweep.model_dump() | {"model": model, "grid": grid, "replicates": 1, "every": 1})


KEYS = [*SweepConfig.model_fields.keys() - {"shared"}, *SWEEP_KEYS]
