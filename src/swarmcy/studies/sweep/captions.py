"""How the figures and the report present a sweep: its title, its axes, and its typical runs."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from swarmcy.plotting.words import counted, equation, listed, setting_name, value_label
from swarmcy.studies.sweep.axes import value_of
from swarmcy.studies.sweep.settings import Sweep

_PAPER_ROLES = {"y": "noise", "x": "fov", "columns": "omega", "rows": "kappa"}


def axis_roles(sizes: Mapping[str, int]) -> dict[str, str]:
    """Which axis runs up a panel (`y`), across it (`x`), and over the panels' `columns` and `rows`.

    The paper's four have their places; other axes take those left, longest first; and gaps close up.
    """
    roles = {role: axis for role, axis in _PAPER_ROLES.items() if axis in sizes}
    others = sorted((axis for axis in sizes if axis not in roles.values()), key=lambda axis: -sizes[axis])
    in_order = [roles.get(role) or (others.pop(0) if others else None) for role in _PAPER_ROLES]
    return dict(zip(["x"] if len(sizes) == 1 else _PAPER_ROLES, filter(None, in_order), strict=False))


def level_labels(sweep: Sweep) -> dict[str, list[str]]:
    return {axis: [value_label(axis, value) for value in sweep.levels(axis)] for axis in sweep.axes}


def with_places(runs: pd.DataFrame, sweep: Sweep) -> pd.DataFrame:
    """The runs, with the number of each axis's level in place of its value."""
    places = {}
    for axis in sweep.axes:
        numbers = {value: number for number, value in enumerate(sweep.levels(axis))}
        places[axis] = runs.condition.map(pd.Series([numbers[value_of(each, axis)] for each in sweep.conditions]))
    return runs.assign(**places)


def title(sweep: Sweep) -> str:
    return f"Sweep “{sweep.name}”, reading “{', '.join(sweep.readings)}”"


def describe(sweep: Sweep) -> str:
    axes = [f"{setting_name(axis)} ({span(axis, sweep.levels(axis))})" for axis in sweep.axes]
    text = counted(sweep.runs, "run") + f" over {listed(axes)}" * bool(axes)
    return text + f", {sweep.replicates} at each point" * (sweep.replicates > 1 and bool(axes))


def span(setting: str, values: Iterable[Any]) -> str:
    """A few values in full, and many by their ends."""
    labels = [re.sub(r"(\.\d{4})\d+", r"\1…", value_label(setting, value)) for value in dict.fromkeys(values)]
    return ", ".join(labels) if len(labels) < 5 else f"{len(labels)} values from {labels[0]} to {labels[-1]}"


def pattern_count(runs: pd.DataFrame) -> str:
    """The number of distinct regimes in a replicate, averaged over the replicates."""
    return counted(runs.groupby("replicate").regime.nunique().mean(), "pattern")


def typical_runs(runs: pd.DataFrame, sweep: Sweep, most: int) -> list[tuple[pd.Series, str]]:
    """For the most frequent regimes: of the runs that hold it most steadily, the one of median fitness; its name."""
    found = []
    for regime in runs.regime.value_counts().index[:most]:
        members = runs[runs.regime == regime]
        steadiest = members[members.regime_share == members.regime_share.max()].sort_values(["fitness", "key"])
        row = steadiest.iloc[len(steadiest) // 2]
        settings = sweep.conditions[row.condition]
        name = [equation(axis, value_of(settings, axis)).replace(" ", "\N{NO-BREAK SPACE}") for axis in sweep.axes]
        found.append((row, ", ".join(name + [f"replicate {row.replicate}"] * (sweep.replicates > 1))))
    return found
