"""What the report's explorer knows of a sweep, in the form that explorer.js reads."""

import itertools
import math
import shlex
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from swarmcy.plotting.regime_style import regime_key, regime_look
from swarmcy.plotting.words import MEANINGS, quantity_title, setting_name, setting_title, value_label
from swarmcy.settings import label, option_name
from swarmcy.studies.sweep.axes import setting_of, value_of
from swarmcy.studies.sweep.captions import axis_roles, pattern_count, with_places
from swarmcy.studies.sweep.controls import CHANGES
from swarmcy.studies.sweep.patterns import usual_regimes
from swarmcy.studies.sweep.results import MEASURED
from swarmcy.studies.sweep.settings import PAPER_AXES, Sweep


def sweep_map(runs: pd.DataFrame, sweep: Sweep) -> dict[str, Any]:
    """Lists of runs are in the order of runs.csv: every condition of replicate 0, then of replicate 1."""
    runs, levels = with_places(runs, sweep), {axis: sweep.levels(axis) for axis in sweep.axes}
    roles = axis_roles({axis: len(values) for axis, values in levels.items()})
    outer = [axis for axis in levels if axis not in (roles.get("x"), roles.get("y"))]
    panels = runs.groupby(outer) if outer else [((), runs)]
    return {
        "name": sweep.name,
        "replicates": sweep.replicates,
        "commands": list(_commands(sweep)),
        "axes": [
            {
                "key": axis,
                "name": setting_name(axis),
                "title": setting_title(axis),
                "role": next((role for role in roles if roles[role] == axis), None),
                "values": [label(axis, value) for value in values],
                "labels": [value_label(axis, value) for value in values],
            }
            for axis, values in levels.items()
        ],
        "places": runs.loc[runs.replicate == 0, list(levels)].to_numpy(int).tolist(),
        "patterns": {",".join(map(str, place)): pattern_count(rows) for place, rows in panels},
        "regimes": runs.regime.tolist(),
        "usual": usual_regimes(runs).regime.tolist(),
        "looks": {regime: regime_look(regime) for regime in runs.regime.unique()},
        "key": regime_key(runs.regime),
        "quantities": list(_quantities(runs, sweep)),
    }


def _quantities(runs: pd.DataFrame, sweep: Sweep) -> Iterator[dict[str, Any]]:
    """The user's own come first, and those of single kinds last."""
    for kind, name in itertools.product(["", *sweep.kinds], [*sweep.observables, *MEANINGS]):
        key = f"{name}_{kind}" if kind else name
        column = runs.get(MEASURED + key, runs.get(key))
        if column is not None and column.notna().any():
            values = [float(f"{value:.3g}") if math.isfinite(value) else None for value in column]
            yield {"key": key, "title": quantity_title(name, kind), "meaning": MEANINGS.get(name, ""), "values": values}


def address(sweep: Sweep, run: pd.Series) -> str:
    """The query that chooses a run."""
    place = {axis: label(axis, value_of(sweep.conditions[run.condition], axis)) for axis in sweep.axes}
    return urlencode({"sweep": sweep.name, **place, "replicate": run.replicate})


def _commands(sweep: Sweep) -> Iterator[list[str]]:
    """For each condition, the commands that make its run, before and after the place for the replicate.

    Whatever else a run's settings hold follows from those that the config names, as it does on the command line.
    """
    named = dict.fromkeys(map(setting_of, [*PAPER_AXES, *sweep.model, *sweep.grid]))
    changes = CHANGES[sweep.control] if sweep.control else {}
    for settings in sweep.originals:
        values = {name: getattr(settings, name) for name in named}
        if sweep.replay:
            yield [_simulate(values), f"-o evolved.npz && {_simulate(changes)} --replay evolved.npz -o run.npz"]
        else:
            yield [_simulate(values | changes), "-o run.npz"]


def _simulate(values: dict[str, Any]) -> str:
    words = (word for name, v in values.items() if v is not None for word in (option_name(name), label(name, v)))
    return shlex.join(["swarmcy", "simulate", *words])
