"""Tables with a row per sighting, or with a row per frame and columns for each individual."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.tracks import cells
from swarmcy.tracks.columns import Columns, Point, count_roles, likely_places
from swarmcy.tracks.layouts import LOST, find_layout, find_points, named, plain, usual
from swarmcy.tracks.reading import SCORE, Reading, long_table
from swarmcy.tracks.rows import (
    count_numbers,
    find_header,
    first_lines,
    header_above_numbers,
    read_rows,
    split_line,
    unmerged,
)
from swarmcy.tracks.settings import OPTION_COLUMN, TrackSettings, option_in_cell, unit_named

# By a word in the column's name. The first is DeepLabCut's own cut-off; detectors' confidences run lower.
LEAST_LIKELY = {"likelihood": 0.6, "conf": 0.1, "prob": 0.1, "score": 0.1}
PETRACK = r"(?im)^#.*(petrack|persid|z:.*height|framerate(.|\n)*\bid\s+fr(ame)?\s+x)"
SECONDS = {"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e-3, "min": 60, "h": 3600}


def read_text_table(text: bytes, settings: TrackSettings, name: str) -> Reading:
    """CSV, TSV or columns between spaces. PeTrack's is one whose header and frame rate are in comments."""
    given = settings.columns or {}
    header = find_header(text, lambda names: count_roles(names, given))
    if count_roles(header.names, given) < 4:
        header = header_above_numbers(text)
    lines, last = first_lines(text), header.line
    if len(usual(header.names, "x")) > 1 and last > 1:  # the line above says whose each column is
        owners = unmerged(split_line(lines[last - 2], header.separator), header.names)
        if len(owners) == len(header.names) and len(set(header.names)) < len(header.names):
            header = header._replace(names=list(map(_joined, zip(owners, header.names, strict=True))))
    units: dict[str, str] = {}
    while last < len(lines) - 1:  # past rows of units, or of longer names
        row = split_line(lines[last], header.separator)
        if count_numbers(row) or (any(row) and all(cell.lower() in cells.MISSING for cell in row)):
            break
        units, last = units | dict(zip(header.names, row, strict=False)), last + 1
    table = read_rows(text, header._replace(line=last))
    if header.names[0] == "1" and not given.keys() >= {"x", "y"}:
        raise UserError(
            f"it has no header, and begins '{' '.join(lines[last].split())[:80]}': give the columns' places, "
            f"counted from 1. They seem to be --columns {likely_places(table)}"
        )
    reading = read_table(table, settings, name, units)

    preamble = "\n".join(lines[:last])
    if rate := re.search(r"(?i)frame ?rate:?\s*(\d+(?:\.\d+)?)(?!,?\d)", preamble):
        reading.defaults["fps"] = float(rate[1]) or None
    if re.search(PETRACK, preamble):  # z is how tall a person is
        reading.defaults["plane"] = "xy"
    return reading


def read_table(
    table: pd.DataFrame,
    settings: TrackSettings,
    name: str = "0",
    units: Mapping[str, str] = {},
    own: Mapping[str, str] = {},
) -> Reading:
    """`name` is that of the individual if there is no column for it. `own` are a format's names for the roles."""
    settings.refuse("axes")
    table = table.set_axis(list(map(_joined, table)), axis=1)
    table = table.reset_index([name for name in table.index.names if name and name != "line" and name not in table])
    names, layout = list(table), find_layout(list(table))
    defaults = layout.defaults | _options_in(table)
    settings = settings.over(defaults)
    given, chosen = {**layout.columns, **own}, settings.columns or {}
    if chosen.keys() & {"frame", "time"}:
        given = {role: column for role, column in given.items() if role not in ("frame", "time")}
    columns = Columns(names, given | chosen)
    clock, identity = columns.clock(), None if "*" in chosen.get("x", "") else columns.find("id")
    points = columns.points(bool(identity), settings.body_part)
    table = _chosen_rows(table, columns, settings.where or {})
    point, times = next(iter(points.values())), cells.times(table, clock)
    used = [*clock.values(), *filter(None, [identity]), point["x"], point["y"]]
    if len(set(used)) < len(used):
        raise UserError(f"frame, id, x and y must be different columns, not {', '.join(used)}: see --columns")
    if not clock and "frame" not in chosen and "" in points and len(names) > len(point):
        advice = "name it with --columns frame=NAME" + ("" if identity else ", or frame=row to count the rows")
        raise columns.lacking("is called 'frame' or 'time'", advice)
    if "frame" in clock and times.name == "time" and "frame" not in chosen:
        raise UserError(f"'{clock['frame']}' holds no frame numbers: name the column of times with --columns time=NAME")
    if not find_points(names):
        settings.refuse("body_part")

    values = _coordinates(table, points) | ({} if own else _scores(table, points, used))
    flags = {name: pattern for role, pattern in LOST.items() for name in usual(names, role) if "" in points}
    for name, pattern in (flags | ({identity: layout.untracked} if identity and layout.untracked else {})).items():
        values["x"] = np.where(
            cells.matches(table[columns.require(name, "--columns")], pattern)[:, None], np.nan, values["x"]
        )
    is_by_file = "" in points and (not identity or table[identity].isna().all())
    if "" in points:
        rows = pd.DataFrame({role: column[:, 0] for role, column in values.items()}, table.index, copy=False)
        rows["id"], rows[times.name] = name if is_by_file else cells.identities(table[identity]), times.array
        if settings.heading:
            rows["heading"] = _stored_headings(table, columns, settings)
        if names.count("kind") == 1:
            rows["kind"] = table["kind"].array
    else:
        settings.refuse("heading")
        rows = long_table(np.stack([values.pop(axis) for axis in "xyz" if axis in values], 2), None, points, **values)
        places = rows.pop("frame").to_numpy()
        rows.index, rows[times.name] = table.index[places], times.array[places]
    rows = _without_blanks(rows, {str(times.name): " and ".join(clock.values()), "id": identity})

    reading = Reading(rows, defaults, defaults.pop("unit", layout.unit), seconds=layout.seconds, is_by_file=is_by_file)
    _describe(reading, table, point, clock, units)
    if "likelihood" in rows and layout.scores_count:
        is_chance = "score" not in plain(point["likelihood"]) or not rows.likelihood.max() > 1
        if is_chance and 10 < rows.likelihood.max() <= 100:
            reading.table["likelihood"] /= 100
        fitting = (least for word, least in LEAST_LIKELY.items() if word in plain(point["likelihood"]) and is_chance)
        reading.defaults["likelihood"] = next(fitting, None)
    is_usual = any(usual([point["x"]], role) for role in ("x", "longitude"))
    if "" in points and not (is_usual or "x" in columns.given or settings.body_part):
        reading.notes.append(f"Positions are read from '{point['x']}' and '{point['y']}' (--columns).")
    return reading


def _joined(name: object) -> str:
    """A column's name, which may come in several rows or levels."""
    return " ".join(map(str, name if isinstance(name, tuple) else [name])).strip()


def _describe(reading: Reading, table: pd.DataFrame, point: Point, clock: Point, units: Mapping[str, str]) -> None:
    """Add what the columns' names and units say."""

    def stated_unit(column: str) -> str:
        suffix = re.search(r"(?:[(\[/_]\s*|^time)([^\W\d_]+)\W*$", column, re.IGNORECASE)
        return (units.get(column, "").strip("()[] ") or (suffix[1] if suffix else "")).lower()

    reading.unit = unit_named(stated_unit(point["x"])) or reading.unit
    if usual([point["x"]], "latitude") and usual([point["y"]], "longitude"):
        reading.table = reading.table.rename(columns={"x": "y", "y": "x"})
    if usual([point["x"], point["y"]], "longitude"):
        reading.defaults["geographic"] = True
    for time in [clock["time"]] if "time" in clock else usual(list(table), "time")[:1]:
        reading.seconds = SECONDS.get(stated_unit(time), reading.seconds)
        if "frame" in clock and reading.seconds and table[time].dtype.kind in "fiu":
            frames, times = cells.numbers(table[[clock["frame"], time]].dropna()).T
            if len(frames) and np.ptp(frames) > 0 and np.ptp(times) > 0:
                reading.defaults.setdefault("fps", float(f"{np.ptp(frames) / np.ptp(times) / reading.seconds:.4g}"))


def _options_in(table: pd.DataFrame) -> dict[str, Any]:
    options = {}
    for option in TrackSettings.model_fields:
        if OPTION_COLUMN + option in table.attrs and (option != "heading" or "heading" in table):
            options[option] = table.attrs[OPTION_COLUMN + option]
        for name in named(list(table), OPTION_COLUMN + option):
            values = {str(value).strip() for value in table[name].dropna().unique()}
            if len(values) > 1:
                raise UserError(f"'{name}' has several values, so these are several recordings: save each by itself")
            if values:
                options[option] = option_in_cell(option, values.pop())
    return options


def _chosen_rows(table: pd.DataFrame, columns: Columns, where: Mapping[str, object]) -> pd.DataFrame:
    """The rows that --where asks for, which must be of one recording."""
    wanted = {columns.require(name, "--where NAME=VALUE"): str(value) for name, value in where.items()}
    for name, value in wanted.items():
        if value != "*":
            if not (kept := cells.matches(table[name], re.escape(value) + r"(\.0*)?")).any():
                raise UserError(f"no row has {name}={value}: give --where one of {cells.listed(table[name])}")
            table = table[kept]
    roles = {name for given in columns.given.values() for name in named(columns.names, given)}
    for name in set(usual(columns.names, "recording")) - wanted.keys() - roles:
        if len(values := cells.identities(table[columns.require(name, "--where")]).dropna().unique()) > 1:
            raise UserError(
                f"'{name}' has several values ({cells.listed(table[name])}): choose one recording with "
                f"--where '{name}={values[0]}', or take all rows as one with --where '{name}=*'"
            )
    return table


def _coordinates(table: pd.DataFrame, points: Mapping[str, Point]) -> dict[str, np.ndarray]:
    """For each role that all points have, an array (row, point)."""
    roles = [role for role in ("x", "y", "z", "likelihood") if all(role in point for point in points.values())]
    used = {name for point in points.values() for name in point.values()}
    for name in used.intersection(table.columns[table.columns.duplicated()]):
        raise UserError(f"several columns are called '{name}': rename all but one")
    values: dict[str, np.ndarray] = {}
    for together in (roles[:2], *([role] for role in roles[2:])):  # x and y are in one notation
        block = cells.numbers(table[[point[role] for role in together for point in points.values()]])
        values |= dict(zip(together, np.split(block, len(together), axis=1), strict=True))
    return values


def _scores(table: pd.DataFrame, points: Mapping[str, Point], used: list[str]) -> dict[str, np.ndarray]:
    """An array (row, point) for each further column, or set of like columns, whose numbers lie between 0 and 1."""
    numeric = ((name, column) for name, column in table.items() if name not in used and column.dtype.kind in "fiu")
    columns = {name: column.to_numpy(float, na_value=np.nan) for name, column in numeric}
    scores, first = {}, next(iter(points))
    for name in columns:
        if first in name and all(name.replace(first, label) in columns for label in points):
            values = np.stack([columns[name.replace(first, label)] for label in points], axis=1)
            if 0 <= np.fmin.reduce(values, None, initial=1) < np.fmax.reduce(values, None, initial=0) <= 1:
                scores[SCORE + name] = values
    return scores


def _without_blanks(table: pd.DataFrame, required: Mapping[str, str | None]) -> pd.DataFrame:
    for role, name in required.items():
        if (blank := table[role].isna()).any():
            for row in table.index[blank & table.x.notna() & table.y.notna()]:
                raise UserError(f"{table.index.name or 'row'} {row} has a position but no '{name}': add it")
            table = table[~blank]
    return table


def _stored_headings(table: pd.DataFrame, columns: Columns, settings: TrackSettings) -> np.ndarray:
    names = [columns.require(name.strip(), "--heading") for name in str(settings.heading).split(",", 1)]
    values = cells.numbers(table[names]).T
    if len(values) == 2:
        return np.where(np.hypot(*values) > 0, np.arctan2(values[1], values[0]), np.nan)
    if not settings.angle_unit and np.any(np.abs(values) > 6.3):
        raise UserError(f"'{names[0]}' goes beyond ±2π: add --angle-unit degrees or --angle-unit radians")
    return np.radians(values[0]) if settings.angle_unit == "degrees" else values[0]
