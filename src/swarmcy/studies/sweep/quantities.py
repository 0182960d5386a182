"""What can be asked of a sweep's runs, and the checks on it that are made before any job starts."""

from collections.abc import Iterable

from swarmcy.errors import UserError, naming
from swarmcy.settings import refuse_unknown
from swarmcy.sources import imported_files
from swarmcy.studies.sweep.controls import evolves
from swarmcy.studies.sweep.settings import Sweep
from swarmcy.swarm.settings import SwarmSettings

_ALWAYS_DRAWN = ("rotation", "speed", "nearest_distance", "susceptibility", "binder")
_NO_QUANTITIES = ("sweep", "condition", "key", "regime", "overview")  # columns of the table, and a figure


def drawn_quantities(sweeps: list[Sweep], asked: list[str]) -> list[str]:
    """The user's own come first."""
    own = [name for sweep in sweeps for name in sweep.observables]
    if asked:
        known = _built_in(kind for sweep in sweeps for kind in sweep.kinds)
        spelled = {name.lower(): name for name in (*known, *own)}
        refuse_unknown(asked, spelled, "quantity")
        return list(dict.fromkeys(spelled[name] for name in asked))
    has_evolution = any(evolves(settings) for sweep in sweeps for settings in sweep.conditions)
    of_evolution = ["fitness", "genetic_diversity"] * has_evolution
    return list(dict.fromkeys([*own, "polarization", *of_evolution, *_ALWAYS_DRAWN]))


def check_observables(sweep: Sweep) -> None:
    for name, function in sweep.observables.items():
        from swarmcy.studies.sweep.details import BULKY  # it imports NumPy, which most plans do without

        with naming(f"the observable '{name}'"):
            if name.lower() in {*_built_in(sweep.kinds), *_NO_QUANTITIES, *BULKY, *SwarmSettings.model_fields}:
                raise UserError("the table of runs has a column of this name already: choose another")
            imported_files(function.partition(":")[0])


def _built_in(kinds: Iterable[str]) -> list[str]:
    from swarmcy.measures.runs import IN_A_SWEEP, OF_CONTROLLERS  # likewise
    from swarmcy.studies.sweep.details import RISES

    of_each_kind = [*IN_A_SWEEP, "fitness", "regime_share", "drift_x", "drift_y"]
    return [*of_each_kind, *OF_CONTROLLERS, *RISES, *(f"{name}_{kind}" for kind in set(kinds) for name in of_each_kind)]
