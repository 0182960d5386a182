"""Which sweeps are another's controls, and which are the paper's own. Settings decide, whatever a sweep is called."""

from operator import attrgetter
from typing import Any

import pandas as pd

from swarmcy.measures.regimes.settings import RegimeSettings
from swarmcy.plotting.words import listed, setting_title
from swarmcy.studies.sweep.captions import span
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import PAPER_GRID, Sweep
from swarmcy.swarm.settings import SwarmSettings

_PAPER_SWEEPS: dict[str, dict[str, Any]] = {"main": {}, "unevolved": {"evolution": False}, "deep": {"hidden": [8, 8]}}


def controls_of(sweep: Sweep, sweeps: list[Sweep]) -> dict[str, Sweep]:
    """Those among `sweeps` that repeat all or part of it `unevolved`, or `deep` with a second hidden layer."""
    found, own = {}, sweep.conditions[0]
    for other in sweeps:
        theirs = other.conditions[0]
        roles = {
            "unevolved": own.evolution and not theirs.evolution,
            "deep": len(own.hidden) == 1 and len(theirs.hidden) == 2,
        }
        for role in filter(roles.get, roles):
            if None not in _repeated(sweep, other, role):
                found[role] = other
    return found


def unevolved_twins(tables: Tables, sweep: Sweep, control: Sweep) -> pd.DataFrame:
    """Row for row with the sweep's runs, the control's run that starts from the same genomes, if it has one."""
    twins, keys = tables.of(control), ["condition", "replicate"]
    twins["condition"] = twins.condition.map(dict(enumerate(_repeated(sweep, control, "unevolved"))))
    return tables.of(sweep)[keys].merge(twins.drop_duplicates(keys), "left", keys)


def departures(sweep: Sweep, role: str = "main") -> list[str]:
    """How a sweep differs from the paper's own, or from its control of that name, in the same named reading."""
    paper, found = SwarmSettings.parse({"reading": sweep.readings[0]} | _PAPER_SWEEPS[role]), []
    for name, value in paper:
        ours, theirs = [getattr(settings, name) for settings in sweep.conditions], PAPER_GRID.get(name, [value])
        if set(ours) != set(theirs) and name not in ("seed", "controller"):
            found.append(f"{setting_title(name)}: {span(name, ours)} (the paper has {span(name, theirs)})")
    if moved := [name.replace("_", " ") for name, value in sweep.regimes if value != getattr(RegimeSettings(), name)]:
        found.append(f"Other thresholds of the regimes: {listed(moved)}")
    if sweep.every > 1:
        found.append(f"Only one in {sweep.every} points of the grid")
    return found


def _repeated(sweep: Sweep, control: Sweep, role: str) -> list[int | None]:
    """For each condition of the control, the number of the sweep's that it repeats."""
    names = [name for name in SwarmSettings.model_fields if name not in (*_PAPER_SWEEPS[role], "controller")]
    point = attrgetter(*names)
    numbers = {point(settings): number for number, settings in enumerate(sweep.conditions)}
    return [numbers.get(point(settings)) for settings in control.conditions]
