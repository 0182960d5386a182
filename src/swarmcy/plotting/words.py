"""How numbers and settings are written for a reader."""

import math
from collections.abc import Iterable
from typing import Any

from swarmcy.settings import label

_SYMBOLS = {"kappa": "κ", "fov": "FoV", "omega": "ω", "noise": "noise λ"}
_SETTINGS = {
    "kappa": "Neighbours sensed κ",
    "fov": "Field of view FoV",
    "omega": "Greatest turning rate ω",
    "hidden": "Hidden units",
    "box": "Side of the arena",
}
_QUANTITIES = {
    "nematic": "Nematic order",
    "local_nematic": "Local order",
    "pair_nematic": "Pair order",
    "binder": "Binder cumulant",
    "regime_share": "Regime's share",
}
MEANINGS = {
    "fitness": "The score that evolution selects for, averaged over the agents at the end.",
    "polarization": "How far all head the same way, from 0 to 1.",
    "rotation": "How far all circle the group's centre in one direction, from 0 to 1.",
    "nematic": "How far all head along one line, either way, from 0 to 1.",
    "local_nematic": "How far an agent's nearest neighbours head along one line, from 0 to 1.",
    "pair_nematic": "How far an agent heads along the same line as its neighbours. It is 0 by chance.",
    "global_order": "How hard it is to cut the group in two, from 0 to about 0.5.",
    "angular_complexity": "How far neighbours' relative headings are from both all alike and evenly spread.",
    "nonlinearity": "The share of a network's output that no linear fit to its inputs explains.",
    "hidden_complexity": "How far the states of a network's hidden layer are from both all alike and evenly spread.",
    "genetic_diversity": "How far a gene typically lies from its mean over the agents.",
    "speed": "The mean distance moved per unit of time.",
    "nearest_distance": "The mean distance from an agent to its nearest neighbour.",
    "area": "The area of the smallest convex outline round the group.",
    "correlation_length": "The distance up to which agents depart from the group's velocity in the same way.",
    "susceptibility": "The variance of polarization over time, times the group's size. It peaks where order sets in.",
    "binder": "How steady polarization is: 2/3 for steady order, and 1/3 for none.",
    "regime_share": "The share of the last frames that have the run's label.",
}


def setting_name(setting: str) -> str:
    """Short, as in `κ = 6`. The part `kinds.prey.speed` is `prey speed`."""
    return _SYMBOLS.get(setting, setting.split(".", 1)[-1].replace("_", " ").replace(".", " "))


def setting_title(setting: str) -> str:
    """In full, for an axis or a heading."""
    return _SETTINGS.get(setting) or _capital(setting_name(setting))


def value_label(setting: str, value: Any) -> str:
    return label(setting, value, "π")


def equation(setting: str, value: Any) -> str:
    return f"{setting_name(setting)} = {value_label(setting, value)}"


def quantity_title(column: str, kind: str = "") -> str:
    return (_QUANTITIES.get(column) or _capital(column.replace("_", " "))) + f" of {kind}" * bool(kind)


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def listed(parts: Iterable[str]) -> str:
    """`a, b and c`."""
    *others, last = [*parts] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def counted(number: float, noun: str) -> str:
    return f"{round(number, 1):,.10g} {noun}{'' if number == 1 else 's'}"


def signed(value: float, digits: int = 2) -> str:
    """With a true minus sign; a dash for a missing value."""
    return "–" if math.isnan(value) else f"{round(value, digits) + 0.0:.{digits}f}".replace("-", "−")


def shown(value: Any) -> str:
    """A table's cell. Numbers get three decimals, or fewer as they grow."""
    if isinstance(value, str):
        return value
    if value is None or math.isnan(value):
        return "–"
    return signed(value, 0 if abs(value) >= 100 or value == round(value) else 1 if abs(value) >= 10 else 3)


def with_interval(value: float, low: float, high: float) -> str:
    return shown(value) if math.isnan(low) else f"{shown(value)} [{shown(low)}, {shown(high)}]"
