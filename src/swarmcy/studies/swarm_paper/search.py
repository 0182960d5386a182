"""The sweeps of the search over readings, from its design in search.yaml."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from swarmcy.errors import UserError, naming
from swarmcy.files import read_yaml
from swarmcy.settings import pairs_under, refuse_unknown
from swarmcy.studies.sweep.settings import Sweep, make_sweep

SURVEY = "survey"
ROUNDS = (SURVEY, "finals")
# Each choice of estimator bears on one descriptor alone, so these three ways to measure hold every combination.
PASSES: tuple[dict[str, Any], ...] = (
    {},
    {"probes": "box", "angles": "absolute", "nematic_over": "sensed", "self_weight": True},
    {"probes": "seen"},
)


def read_design() -> dict[str, Any]:
    return read_yaml(Path(__file__).with_suffix(".yaml"))


def search_sweeps(config: Mapping[str, Any]) -> list[Sweep]:
    """Each is named by its round, its entry under `models`, and its pass: `survey 0 2`."""
    design, changes = read_design(), pairs_under("readings", config)
    sweeps = []
    with naming("in readings"):
        refuse_unknown(changes, ROUNDS, "round")
        for name in (name for name in ROUNDS if changes.get(name, {}) is not None):
            layer = design[name] | pairs_under(name, changes)
            models = layer.pop("models")
            if not isinstance(models, list) or not all(isinstance(model, dict) for model in models):
                raise UserError(f"the models of '{name}' must be a list, such as [{{output: heading}}]")
            sweeps += [
                make_sweep(f"{name} {entry} {number}", design["shared"], layer, model, {"measures": measures})
                for entry, model in enumerate(models)
                for number, measures in enumerate(PASSES)
            ]
        if not sweeps:
            raise UserError("no round has a model: keep at least one")
    return sweeps
