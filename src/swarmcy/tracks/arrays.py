"""Arrays of positions, and the NumPy files of idtracker.ai and TRex."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.tracks.pickles import parse_pickle, rebuild
from swarmcy.tracks.reading import Reading, long_table
from swarmcy.tracks.settings import TABLE_OPTIONS, TrackSettings
from swarmcy.tracks.tables import read_table
from swarmcy.tracks.text import opening

AXES = ("frame", "individual", "xy")
IDTRACKERAI = ("trajectories", "frames_per_second", "body_length", "length_unit", "identities_labels")


def read_numpy(path: Path, settings: TrackSettings) -> Reading:
    with path.open("rb") as file, opening("made of plain arrays"):
        if file.read(2) == b"PK":
            arrays = dict(np.lib.npyio.NpzFile(file))
        else:
            file.seek(0)
            np.lib.format.read_magic(file)
            if np.lib.format.read_array_header_1_0(file)[2].hasobject:
                (entries,) = parse_pickle(file).state[-1]
                return read_idtrackerai({key: rebuild(entries[key]) for key in IDTRACKERAI if key in entries}, settings)
            arrays = {"trajectories": np.load(path)}
    if np.ndim(arrays.get("frame", 0)) == 1:
        return _trex(arrays, path.stem, settings)
    return read_only_array(arrays, settings)


def read_only_array(arrays: Mapping[str, Any], settings: TrackSettings) -> Reading:
    """The one array of a file that can be positions."""
    stacks = [name for name, array in arrays.items() if array.ndim == 3 or array.dtype.names or len(arrays) == 1]
    found = [name for name in stacks if name in ("trajectories", "positions")] or stacks
    if len(found) != 1:
        raise UserError(
            f"it is no tracker's file that is known, and holds {', '.join(arrays) or 'nothing'}: "
            "save an array (frame, individual, xy) under the name 'positions'"
        )
    reading = read_array(np.asarray(arrays[found[0]]), settings)
    facts = {**arrays, **getattr(arrays[found[0]], "attrs", {})}
    reading.defaults.setdefault("fps", _positive(facts.get("fps", facts.get("frames_per_second"))))
    return reading


def read_array(positions: np.ndarray, settings: TrackSettings) -> Reading:
    if positions.dtype.names and positions.ndim == 1:
        return read_table(pd.DataFrame(positions), settings)
    settings.refuse(*TABLE_OPTIONS, "body_part")
    if isinstance(positions, np.ma.MaskedArray):
        positions = np.ma.filled(positions.astype(float), np.nan)
    if settings.axes and positions.ndim == 3:
        positions = positions.transpose([settings.axes.index(axis) for axis in AXES])
    elif positions.ndim == 3 and positions.shape[2] not in (2, 3) and {2, 3} & {*positions.shape}:
        ranks = np.argsort(positions.shape, kind="stable").argsort()
        raise UserError(
            f"the last axis of the array {positions.shape} is not x and y: "
            f"give the order of its axes, which seems to be --axes {','.join(np.take(AXES[::-1], ranks))}"
        )
    reading = Reading(long_table(positions))
    if settings.axes:
        return reading
    if _looks_transposed(positions):
        raise UserError(
            f"the array {positions.shape} changes less along its second axis than its first, as if it were "
            f"{len(positions)} individuals: say which with --axes individual,frame,xy or --axes frame,individual,xy"
        )
    if positions.shape[1] in (2, 3) and (is_swapped := _has_xy_in_the_middle(positions)):
        raise UserError(
            f"the array {positions.shape} moves as if x and y were along its second axis, and not its last: "
            "say which with --axes frame,xy,individual or --axes frame,individual,xy"
        )
    if positions.shape[1:] == (2, 2) and is_swapped is None:
        reading.notes.append(
            "The array has two individuals and two coordinates, and its motion does not tell which axis is which. It "
            "is read as frame,individual,xy: give --axes frame,xy,individual if that is wrong."
        )
    return reading


def _has_xy_in_the_middle(positions: np.ndarray) -> bool | None:
    """Whether the last two axes are swapped; None if the motion does not tell.

    Of the four series of two animals, the two that belong to one animal make a steadier speed, or else jolt, rest
    and are lost together. Jolts in the same direction do not count, since two animals may follow each other.
    """
    steps = np.diff(positions[:10_000, :2, :2].astype(float), axis=0)
    if np.isfinite(steps).all(axis=(1, 2)).sum() < 10 or not (scale := np.nanmean(np.abs(steps))) > 0:
        return None
    as_read, swapped = (np.nanstd(np.linalg.norm(steps, axis=axis), axis=0).mean() + scale / 100 for axis in (2, 1))
    if not swapped / 3 < as_read < 3 * swapped:
        return bool(as_read > swapped)
    jolts = pd.DataFrame((np.diff(steps, axis=0) / scale).round(3).reshape(-1, 4))
    ties = jolts.abs().fillna(np.inf).rank().corr() - jolts.rank().corr() ** 2
    errors = (ties[0][2] + ties[1][3] - ties[0][1] - ties[2][3]) / 2 * np.sqrt(len(jolts))  # standard errors
    return bool(errors > 0) if abs(errors) > 3.5 else None


def _looks_transposed(positions: np.ndarray) -> bool:
    """Whether an individual is much nearer to the next individual than to its own next position."""
    frames, individuals, _ = positions.shape
    part = pd.DataFrame(positions[:300, :300, :2] @ [1, 1j]).mask(lambda points: points == 0)
    along, across = (part.diff(axis=axis).abs().stack().median() for axis in (0, 1))
    if frames == 1:
        return individuals > 100 and across < (part - part.mean(axis=None)).abs().stack().median() / 20
    return across < along / (3 if individuals > frames else 10)


def read_idtrackerai(entries: Mapping[str, Any], settings: TrackSettings) -> Reading:
    settings.refuse(*TABLE_OPTIONS, "body_part", "axes")
    positions, labels = np.asarray(entries["trajectories"]), entries.get("identities_labels", ())
    names = list(labels) if positions.shape[1:2] == (len(set(labels)),) else None
    defaults = {
        "fps": _positive(entries.get("frames_per_second")),
        "body_length": _positive(entries.get("body_length")),
    }
    reading = Reading(long_table(positions, None, names), defaults, "px")
    calibration = _positive(entries.get("length_unit"))  # pixels per a unit that the file does not name
    if calibration and settings.unit not in (None, "px", "bl") and not settings.pixels_per_unit:
        defaults["pixels_per_unit"] = calibration
        reading.notes.append(f"The file's calibration is taken to mean {calibration:.4g} pixels per {settings.unit}.")
    return reading


def _trex(arrays: dict[str, np.ndarray], name: str, settings: TrackSettings) -> Reading:
    """One animal, followed at its weighted centroid."""
    table = pd.DataFrame({key: array for key, array in arrays.items() if np.shape(array) == arrays["frame"].shape})
    if np.size(arrays.get("id", ())) == 1:
        table["id"] = arrays["id"].item()
    reading = read_table(table, settings, name)
    reading.defaults["fps"] = _positive(arrays.get("frame_rate"))
    if pixel := _positive(arrays.get("cm_per_pixel")):
        reading.unit = "px" if pixel == 1 or "pose" in (settings.columns or {}).get("x", "") else "cm"
    return reading


def _positive(value: Any) -> float | None:
    number = np.ravel(value)
    return float(number[0]) if number.size == 1 and number.dtype.kind in "fiu" and 0 < number[0] < np.inf else None
