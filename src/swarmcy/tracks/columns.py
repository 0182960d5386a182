"""Which column of a long table is which. Where the names do not settle it, the user must."""

import logging
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.tracks.settings import ROLES, TrackSettings
from swarmcy.tracks.text import numbers

_POSITION = "(pos|position|loc|location|coord|centroid|cent(er|re)|c|p)?{0}|{0}(pos|position|coord|centroid|[cmu]?m|px)"
USUAL_NAMES = {
    "frame": "frames?(id|no|nr|num|number|idx|index)?|(time)?step|slice",
    "time": "t|time(s|sec|ms|stamp)?|seconds",
    "id": "id|identity|(individual|ind|track|trajectory|particle|animal|agent|fish|bird|ped|pedestrian|person|cell"
    "|object|robot|tag)(id|no|nr|number|name)?",
    **{axis: _POSITION.format(axis) for axis in "xyz"},
}


def count_roles(names: Sequence[str], given: Mapping[str, str]) -> int:
    """How much a line looks like the header."""
    return sum(bool(_named(names, given[role]) if role in given else _usual(names, role)) for role in ROLES)


def standard_table(table: pd.DataFrame, settings: TrackSettings, **defaults: str) -> pd.DataFrame:
    """The columns frame, id, x, y and perhaps heading. `defaults` are a format's own names for them."""
    table = table.rename(columns=lambda name: str(name).strip())
    given = defaults | (settings.columns or {})
    frame, identity, x, y = chosen = [_choose(list(table), role, given.get(role)) for role in ROLES]
    if len(set(chosen)) < len(chosen):
        raise UserError(f"frame, id, x and y must be four different columns, not {', '.join(chosen)}: see --columns")
    for z in set(_usual(list(table), "z")) - set(chosen):
        if np.any(table[z].groupby(table[identity]).nunique() > 1):
            logging.warning("Note: column '%s' is ignored; tracks are analysed in the x-y plane.", z)

    positions, times = numbers(table[[x, y]]), numbers(table[[frame]])[:, 0]
    names = table[identity] if table[identity].dtype.kind in "fiu" else table[identity].astype("string").str.strip()
    for name, missing in ((frame, np.isnan(times)), (identity, names.isna().to_numpy())):
        for row in table.index[missing & ~np.isnan(positions).any(axis=1)]:
            raise UserError(f"{table.index.name or 'row'} {row} has a position but no '{name}'")
    standard = pd.DataFrame({"id": names.array, "x": positions[:, 0], "y": positions[:, 1]})
    if settings.heading:
        standard["heading"] = _stored_headings(table, settings.heading, settings.angle_unit)
    timed = ~np.isnan(times)
    return standard[timed].assign(frame=_frame_numbers(times[timed], frame))


def _usual(names: Sequence[str], role: str) -> list[str]:
    """Letter case, punctuation and a unit, as in `X (cm)` or `x/cm`, do not matter."""
    plain = (re.sub(r"[(\[/].*|[\W_]", "", name.casefold()) for name in names)
    return [name for name, word in zip(names, plain, strict=True) if re.fullmatch(USUAL_NAMES[role], word)]


def _named(names: Sequence[str], wanted: str) -> list[str]:
    return [name for name in names if name == wanted] or [
        name for name in names if name.casefold() == wanted.casefold()
    ]


def _choose(names: Sequence[str], role: str, wanted: str | None) -> str:
    found = _named(names, wanted) if wanted else _usual(names, role)
    if not (found or wanted) and role == "frame":
        found = _usual(names, "time")
    if len(found) == 1:
        return found[0]
    option = f"--columns {role}=NAME" if role in ROLES else f"--{role}"
    if not found:
        listed = ", ".join(name[:30] for name in names[:60])
        raise UserError(f"no column is called '{wanted or role}' ({listed}): name the right one with {option}")
    if len(set(found)) == 1:
        raise UserError(f"{len(found)} columns are called '{found[0]}': rename all but one")
    raise UserError(f"the {role} could be column {' or '.join(map(repr, found))}: choose with {option}")


def _frame_numbers(times: np.ndarray, name: str) -> np.ndarray:
    """Whole numbers are frame numbers. Times are counted off in their usual step, so that rounding leaves no gaps."""
    if not _usual([name], "time") and np.all((times == np.rint(times)) & (np.abs(times) < 2**40)):
        return times.astype(np.int64)
    distinct, places = np.unique(times, return_inverse=True)
    gaps = np.diff(distinct)
    strides = gaps / np.quantile(gaps, 0.5, method="lower") if len(gaps) else gaps
    if np.any((strides < 0.5) | (strides > 2**40) | ((strides < 3) & (np.abs(strides - np.rint(strides)) > 0.4))):
        raise UserError(f"the times in '{name}' are not evenly spaced: name the frame number with --columns frame=NAME")
    return np.r_[0, np.rint(strides).cumsum()].astype(np.int64)[places]


def _stored_headings(table: pd.DataFrame, names: str, unit: str | None) -> np.ndarray:
    values = numbers(table[[_choose(list(table), "heading", name.strip()) for name in names.split(",", 1)]]).T
    if len(values) == 2:
        return np.where(np.hypot(*values) > 0, np.arctan2(values[1], values[0]), np.nan)
    if not unit and np.any(np.abs(values) > 6.3):
        raise UserError(f"'{names}' goes beyond ±2π: add --angle-unit degrees or --angle-unit radians")
    return np.radians(values[0]) if unit == "degrees" else values[0]
