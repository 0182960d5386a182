"""One reader per format. Each returns the standard table of one file, and what else the file says."""

import logging
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.settings import refuse_unknown
from swarmcy.tracks.arrays import load_arrays
from swarmcy.tracks.columns import count_roles, standard_table
from swarmcy.tracks.settings import TrackSettings
from swarmcy.tracks.text import Header, find_header, first_lines, numbers, read_rows, read_text
from swarmcy.tracks.tracks import table_from_arrays

Part = tuple[pd.DataFrame, dict[str, Any]]

LAMMPS_FRAME = b"ITEM: TIMESTEP"
CENTRAL_PART = re.compile(r"(body.?)?(center|centre|centroid)", re.IGNORECASE)


def read_file(path: Path, settings: TrackSettings) -> Part:
    if path.suffix.lower() in (".npy", ".npz"):
        refuse_options(settings, "body_part", "likelihood")
        arrays = load_arrays(path)
        return _idtrackerai(arrays, settings) if "trajectories" in arrays else _trex(arrays, path.stem, settings)
    text = read_text(path)
    if not text.endswith(b"\n"):
        logging.warning("Note: the last line of %s has no line end; check that the file is not cut short.", path)
    coords = find_header(text, lambda names: names[:1] == ["coords"])
    if coords.names[:1] == ["coords"]:
        return _deeplabcut(text, coords, settings)
    refuse_options(settings, "body_part", "likelihood")
    return _lammps(text, settings) if text.lstrip().startswith(b"ITEM:") else _long_table(text, settings)


def refuse_options(settings: TrackSettings, *names: str) -> None:
    for name in names:
        if getattr(settings, name):
            raise UserError(f"--{name.replace('_', '-')} does not apply to this kind of data")


def _long_table(text: bytes, settings: TrackSettings) -> Part:
    """CSV, TSV or columns between spaces. PeTrack's is one whose header and frame rate are in comments."""
    header = find_header(text, lambda names: count_roles(names, settings.columns or {}))
    lines = first_lines(text)
    rate = re.search(r"(?i)frame ?rate:?\s*(\d+(?:\.\d+)?)(?!,?\d)", "\n".join(lines[: header.line]))
    last = header.line
    while last < len(lines) - 1 and not re.search(r"\d", lines[last]):  # units, or longer names
        last += 1
    return standard_table(read_rows(text, header._replace(line=last)), settings), {"fps": rate and float(rate[1])}


def _idtrackerai(arrays: dict[str, Any], settings: TrackSettings) -> Part:
    refuse_options(settings, "columns", "heading")
    return table_from_arrays(np.asarray(arrays["trajectories"])), {"fps": _rate(arrays.get("frames_per_second"))}


def _trex(arrays: dict[str, np.ndarray], name: str, settings: TrackSettings) -> Part:
    """One animal, followed at its weighted centroid."""
    if np.ndim(arrays.get("frame", 0)) != 1:
        raise UserError(f"it is neither a saved run nor a TRex export: it holds {', '.join(arrays) or 'nothing'}")
    table = pd.DataFrame({key: array for key, array in arrays.items() if np.shape(array) == arrays["frame"].shape})
    table["id"] = str(arrays["id"].item()) if np.size(arrays.get("id", ())) == 1 else name
    point = "#wcentroid" if "X#wcentroid" in table else ""
    standard = standard_table(table, settings, frame="frame", id="id", x=f"X{point}", y=f"Y{point}")
    if "missing" in table:
        standard["x"] = standard.x.mask(table.missing == 1)
    return standard, {"fps": _rate(arrays.get("frame_rate"))}


def _deeplabcut(text: bytes, coords: Header, settings: TrackSettings) -> Part:
    refuse_options(settings, "columns", "heading")
    parts, individuals = (_labels(text, row, len(coords.names)) for row in ("bodyparts", "individuals"))
    places = {key: place for place, key in enumerate(zip(individuals, parts, coords.names, strict=True))}
    known = list(dict.fromkeys(filter(None, parts[1:])))
    if len({key for key in places if key[1]}) < len(list(filter(None, parts))):
        raise UserError("a body part appears twice, and no header row 'individuals' tells the two apart")
    central = known if len(known) == 1 else list(filter(CENTRAL_PART.fullmatch, known))
    if not settings.body_part and len(central) != 1:
        raise UserError(f"choose the point to follow with --body-part: {', '.join(known)}")
    part = settings.body_part or central[0]
    refuse_unknown([part], known, "body part")

    rows = read_rows(text, coords)
    tables = []
    for individual in dict.fromkeys(name for name, other, _ in places if other == part):
        if not all((individual, part, coord) in places for coord in ("x", "y", "likelihood")):
            raise UserError(f"{individual} {part} lacks one of x, y and likelihood")
        x, y, likelihood = (rows.iloc[:, places[individual, part, coord]] for coord in ("x", "y", "likelihood"))
        chance = numbers(likelihood.to_frame())[:, 0]
        x = x.where((chance > 0) & (chance >= settings.likelihood))
        tables.append(pd.DataFrame({"frame": rows.iloc[:, 0], "id": individual, "x": x, "y": y}))
    return standard_table(pd.concat(tables), settings), {}


def _labels(text: bytes, row: str, width: int) -> list[str]:
    """One of DeepLabCut's header rows. The file of a single animal has no row of individuals."""
    names = find_header(text, lambda names: names[:1] == [row]).names
    if names[:1] == [row] and len(names) == width:
        return names
    if row in names[:1] or row != "individuals":
        raise UserError(f"the header row '{row}' is missing or does not match the row 'coords'")
    return ["animal"] * width


_DUMP_HEADER = re.compile(
    rb"ITEM: TIMESTEP\s+(\d+)\s+ITEM: NUMBER OF ATOMS\s+(\d+)\s+"
    rb"ITEM: BOX BOUNDS(.*)\n((?:[-+.\deE \t]+\n){3})ITEM: ATOMS (.*)\n"
)


def _lammps(text: bytes, settings: TrackSettings) -> Part:
    """A dump of one frame or many. Unwrapped coordinates are used where it has them."""
    text = re.sub(rb"ITEM: (?:UNITS|TIME)\s*\n.*\n", b"", text)
    found = _DUMP_HEADER.findall(text)
    if not found or len(found) != text.count(LAMMPS_FRAME) or not text.endswith(b"\n"):
        raise UserError(
            "the dump is cut short, or a frame's header is not TIMESTEP, NUMBER OF ATOMS, BOX BOUNDS, ATOMS"
        )
    timesteps, announced, boundaries, bounds, names = zip(*found, strict=True)
    header = Header(0, " ", names[0].decode().split())
    table = read_rows(_DUMP_HEADER.sub(lambda match: b"\n" * match[0].count(b"\n"), text), header)
    counts = np.array(announced, dtype=int)
    if len(table) != counts.sum() or len(set(names)) > 1:
        raise UserError(
            f"the dump is cut short or changes its columns: it announces {counts.sum()} rows and has {len(table)}"
        )
    table["timestep"] = np.repeat(np.array(timesteps, dtype=int), counts)

    flags = boundaries[0].decode().split()
    is_periodic = [flag == "pp" for flag in flags[:2] or ["pp", "pp"]]
    if len(bounds[0].split()) != 6 or is_periodic[0] != is_periodic[1] or (is_periodic[0] and len(set(bounds)) > 1):
        raise UserError("the box is tilted, changes size or is periodic along one axis only, which is not supported")
    low, high = numbers(pd.DataFrame([bounds[0].decode().split()]))[0].reshape(3, 2)[:2].T
    style = next((style for style in ("u", "", "su", "s") if f"x{style}" in table), "")
    columns = {"frame": "timestep", "id": "id", "x": f"x{style}", "y": f"y{style}"} | (settings.columns or {})
    standard = standard_table(table, settings, **columns)
    if columns["x"] in ("xs", "xsu"):
        standard[["x", "y"]] = low + standard[["x", "y"]] * (high - low)
    box = tuple(high - low) if is_periodic[0] else None
    return standard, {"box": box, "is_unwrapped": columns["x"] in ("xu", "xsu")}


def _rate(value: Any) -> float | None:
    rate = np.ravel(value)
    return float(rate[0]) if rate.size == 1 and rate.dtype.kind in "fiu" and rate[0] > 0 else None
