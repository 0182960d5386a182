"""config.yaml, read and checked."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field

from swarmcy.errors import UserError
from swarmcy.pipeline import WORKFLOW
from swarmcy.pipeline.scales import GatheringConfig
from swarmcy.pipeline.sweep import PAPER_GRID, PAPER_SWEEPS, SWEEP_KEYS, Sweep, make_sweep, pairs_under
from swarmcy.settings import Section

_CASE_MATTERS = {"results", "samples", "fitness_function"}
# These stand in every config, so an axis may replace them. Any other would be a value that the user set in vain.
_IN_EVERY_CONFIG = {"seed", "steps", "reading"}
_QUICK: dict[str, Any] = {
    "steps": 9000,
    "grid": {"kappa": [2, 4, 6], "fov": ["pi", "2pi"], "omega": ["pi"], "noise": [0, 0.05, 0.2, 0.6]},
}


class Config(Section):
    """The keys that are not a sweep's. All others land in `shared`, which every sweep starts from."""

    results: Path = Path("results")
    """The output folder"""
    sweeps: dict[str, dict[str, Any] | None] = PAPER_SWEEPS
    """A name, and the settings that it overrides; null drops one"""
    samples: Path | None = None
    """A sample sheet of recordings, for `snakemake recordings`"""
    resamples: int = Field(10_000, ge=100, le=100_000)
    """Bootstrap resamples"""
    recompute: bool = False
    """With `--forcerun simulate`, simulate again whatever the cache holds"""
    gathering: GatheringConfig = GatheringConfig()
    """The second study: see docs/gathering.md"""

    @classmethod
    def read(cls, values: Mapping[str, Any]) -> Self:
        values = cls.split(_in_lower_case(values), SWEEP_KEYS)
        shared = values["shared"] = {"grid": PAPER_GRID} | values["shared"]
        for axis, levels in pairs_under("grid", shared).items():
            if levels is not None and axis in shared and axis not in _IN_EVERY_CONFIG:
                raise UserError(
                    f"{axis} is both a setting and an axis: keep it in `grid` alone, as {axis}: [{shared[axis]}]"
                )
        seed = {"seed": shared["seed"]} if "seed" in shared else {}
        return cls.parse(values | {"gathering": GatheringConfig.read(seed | pairs_under("gathering", values))})

    def named_sweeps(self, shared: Mapping[str, Any] | None = None) -> list[Sweep]:
        """The config's sweeps, on top of `shared` or else of its own top level."""
        kept = {name: changes for name, changes in self.sweeps.items() if changes is not None}
        if not kept and "main" in self.sweeps:
            raise UserError("every sweep is null: keep at least one, such as `main: {}`")
        return [make_sweep(name, shared or self.shared, changes) for name, changes in (kept or {"main": {}}).items()]

    def quick_sweeps(self) -> list[Sweep]:
        """The same sweeps on a small grid, whatever grids they have."""
        small = {key: value for key, value in self.shared.items() if key not in _QUICK["grid"]} | _QUICK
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


def _in_lower_case(value: Any, key: str = "") -> Any:
    """Letter case is ignored, except in paths and in the names that users give."""
    if value == "null":  # as `--config` passes it
        return None
    if key in _CASE_MATTERS:
        return value
    if key == "sweeps" and isinstance(value, Mapping):
        return {str(name): _in_lower_case(changes) for name, changes in value.items()}
    if isinstance(value, Mapping):
        return {str(name).lower(): _in_lower_case(item, str(name).lower()) for name, item in value.items()}
    if isinstance(value, list):
        return [_in_lower_case(item) for item in value]
    return value.lower() if isinstance(value, str) else value
