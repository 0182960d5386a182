"""config.yaml, checked and resolved into sweeps."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field

from swarmcy.errors import UserError, naming
from swarmcy.pipeline.location import WORKFLOW
from swarmcy.pipeline.sweep import MODEL_KEYS, Sweep
from swarmcy.settings import Settings, refuse_unknown

SWEEP_KEYS = [*MODEL_KEYS, "grid", "replicates", "every", "measures", "regimes"]
CASE_MATTERS = {"results", "samples", "fitness_function"}
PAPER_GRID = {
    "kappa": list(range(1, 10)),
    "fov": [quarter * math.pi / 2 for quarter in range(1, 5)],
    "omega": [quarter * math.pi / 2 for quarter in range(1, 5)],
    "noise": [percent / 100 for percent in (*range(11), 15, *range(20, 101, 10))],
}
PAPER_SWEEPS = {
    "main": {},
    "literal": {"reading": "literal"},
    "unevolved": {"evolution": False},
    "deep": {"hidden": [8, 8]},
}
QUICK = {
    "steps": 9000,
    "grid": {"kappa": [2, 4, 6], "fov": ["pi", "2pi"], "omega": ["pi"], "noise": [0, 0.05, 0.2, 0.6]},
}


class Config(Settings):
    """The keys that are not a sweep's. All others land in `shared`, which every sweep starts from."""

    results: Path = Path("results")
    """The output folder"""
    sweeps: dict[str, dict[str, Any] | None] = PAPER_SWEEPS  # type: ignore[assignment]
    """A name, and the settings that it overrides; null drops one"""
    samples: Path | None = None
    """A sample sheet of recordings, for `snakemake recordings`"""
    resamples: int = Field(10_000, ge=100, le=100_000)
    """Bootstrap resamples"""
    recompute: bool = False
    """With `--forcerun simulate`, simulate again whatever the cache holds"""
    gathering: dict[str, Any] | None = None
    """The second study: see docs/gathering.md"""
    shared: dict[str, Any] = {}

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        values = _in_lower_case(values)
        own = [name for name in cls.model_fields if name != "shared"]
        refuse_unknown(values, [*own, *SWEEP_KEYS], "key")
        shared = {"grid": PAPER_GRID} | {key: values.pop(key) for key in SWEEP_KEYS if key in values}
        # These three stand in every config; any other would be a value that the user set in vain.
        if both := (_mapping(shared, "grid").keys() & shared.keys()) - {"seed", "steps", "reading"}:
            axis = min(both)
            if _mapping(shared, "grid")[axis] is not None:
                raise UserError(
                    f"{axis} is both a setting and an axis: keep it in `grid` alone, as {axis}: [{shared[axis]}]"
                )
        return cls.parse(values | {"shared": shared})

    def named_sweeps(self, shared: Mapping[str, Any] | None = None) -> list[Sweep]:
        """The config's sweeps, on top of `shared` or else of its own top level."""
        kept = {name: changes for name, changes in self.sweeps.items() if changes is not None}
        if not kept and "main" in self.sweeps:
            raise UserError("every sweep is null: keep at least one, such as `main: {}`")
        return [make_sweep(name, shared or self.shared, changes) for name, changes in (kept or {"main": {}}).items()]

    def quick_sweeps(self) -> list[Sweep]:
        """The same sweeps on a small grid, whatever grids they have."""
        small = {key: value for key, value in self.shared.items() if key not in QUICK["grid"]} | QUICK  # type: ignore[operator]
        dropped = {"grid", "steps", "replicates", "every"}
        sweeps = {
            name: changes and {k: changes[k] for k in changes.keys() - dropped} for name, changes in self.sweeps.items()
        }
        return self.model_copy(update={"sweeps": sweeps}).named_sweeps(small | {"every": 1})


def read_config_file() -> dict[str, Any]:
    """The working folder's config.yaml, or else the packaged one."""
    path = Path("config.yaml") if Path("config.yaml").exists() else WORKFLOW / "config.yaml"
    try:
        values = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{path} must be YAML, saved as UTF-8: {error}") from None
    if not isinstance(values, dict):
        raise UserError(f"{path} must hold lines like `key: value`")
    return _in_lower_case(values)


def make_sweep(name: str, *layers: Mapping[str, Any]) -> Sweep:
    """Lay settings over one another. A later setting replaces an earlier axis of its name."""
    model: dict[str, Any] = {}
    rest: dict[str, Any] = {"grid": {}, "measures": {}, "regimes": {}}
    with naming(f"in sweep '{name}'"):
        for layer in layers:
            refuse_unknown(layer, SWEEP_KEYS)
            for key in layer.keys() & MODEL_KEYS:
                model[key] = layer[key]
                rest["grid"].pop(key, None)
            for key in ("grid", "measures", "regimes"):
                rest[key] |= _mapping(layer, key)
            rest |= {key: layer[key] for key in ("replicates", "every") if key in layer}
        axes = {axis: values for axis, values in rest["grid"].items() if values is not None}
        rest["grid"] = {axis: values if isinstance(values, list) else [values] for axis, values in axes.items()}
        sweep = Sweep.parse({"name": name, "model": dict(sorted(model.items())), **rest})
        _ = sweep.conditions  # checks every point of the grid
    return sweep


def _mapping(values: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    if not isinstance(section := values.get(key) or {}, Mapping):
        raise UserError(f"{key} = {section!r} is not allowed: it must hold `name: value` pairs")
    return section


def _in_lower_case(value: Any, key: str = "") -> Any:
    """Letter case is ignored, except in paths and in the names that users give."""
    if value == "null":  # as `--config` passes it
        return None
    if key in CASE_MATTERS:
        return value
    if key == "sweeps" and isinstance(value, Mapping):
        return {str(name): _in_lower_case(changes) for name, changes in value.items()}
    if isinstance(value, Mapping):
        return {str(name).lower(): _in_lower_case(item, str(name).lower()) for name, item in value.items()}
    if isinstance(value, list):
        return [_in_lower_case(item) for item in value]
    return value.lower() if isinstance(value, str) else value
