"""LAMMPS dumps, of one frame or many."""

import itertools
import re

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.tracks.cells import numbers
from swarmcy.tracks.reading import Reading
from swarmcy.tracks.rows import Header, read_rows
from swarmcy.tracks.settings import TrackSettings
from swarmcy.tracks.tables import read_table

NEW_FRAME = b"ITEM: TIMESTEP"
_HEADER = re.compile(
    rb"ITEM: TIMESTEP\s+(\d+)\s+ITEM: NUMBER OF ATOMS\s+(\d+)\s+"
    rb"ITEM: BOX BOUNDS(.*)\n((?:[-+.\deE \t]+\n){3})ITEM: ATOMS (.*)\n"
)


def is_dump(text: bytes) -> bool:
    return text[:100].lstrip().startswith(b"ITEM:")


def first_timesteps(start: bytes) -> list[int]:
    """One or two, from the start of a dump."""
    return [int(match[1]) for match in itertools.islice(re.finditer(NEW_FRAME + rb"\s+(\d+)", start), 2)]


def first_atoms(start: bytes) -> list[bytes]:
    names, _, rows = start.partition(b"ITEM: ATOMS")[2].partition(b"ITEM:")[0].partition(b"\n")
    columns = names.split()
    return rows.split()[columns.index(b"id") :: len(columns)] if b"id" in columns else []


def read_dump(text: bytes, settings: TrackSettings) -> Reading:
    """Unwrapped coordinates are used where it has them, or has the image flags that give them."""
    settings.refuse("body_part")
    text = re.sub(rb"ITEM: (?:UNITS|TIME)\s*\n.*\n", b"", text)
    found = _HEADER.findall(text)
    if not found or len(found) != text.count(NEW_FRAME) or not text.endswith(b"\n"):
        raise UserError(
            "the dump is cut short, lacks its last line end, or has a header that is not TIMESTEP, NUMBER OF ATOMS, "
            "BOX BOUNDS, ATOMS: mend or remove the unfinished frame"
        )
    timesteps, announced, boundaries, bounds, names = zip(*found, strict=True)
    header = Header(0, " ", names[0].decode().split())
    table = read_rows(_HEADER.sub(lambda match: b"\n" * match[0].count(b"\n"), text), header)
    counts = np.array(announced, dtype=int)
    if len(table) != counts.sum() or len(set(names)) > 1 or len({len(each.split()) for each in bounds}) > 1:
        raise UserError(
            f"the dump is cut short or changes its columns: it announces {counts.sum()} rows and has {len(table)}"
        )
    if "id" not in table and not settings.columns:
        raise UserError("the dump has no column 'id', so no atom can be followed: dump it too")
    table["timestep"] = np.repeat(np.array(timesteps, dtype=int), counts)

    cells = numbers(pd.DataFrame([each.decode().split() for each in bounds])).reshape(len(bounds), 3, -1)
    low, sides, is_tilted = cells[..., 0], cells[..., 1] - cells[..., 0], cells[..., 2:].any()
    style = next((style for style in ("u", "", "su", "s") if f"x{style}" in table), "")
    own = {"frame": "timestep", "id": "id"} | {axis: axis + style for axis in "xyz" if axis + style in table}
    columns = own | (settings.columns or {})
    is_unwrapped = columns.get("x") in ("xu", "xsu")
    has_images = not is_unwrapped and not is_tilted and {"ix", "iy"} <= set(table) and columns == own
    for place, axis in enumerate("xyz"):
        name, side = columns.get(axis, ""), np.repeat(sides[:, place], counts)
        if name in table and name.startswith(f"{axis}s"):
            if is_tilted:
                raise UserError("its box is tilted and its coordinates are scaled: dump xu and yu instead")
            table[name] = np.repeat(low[:, place], counts) + numbers(table[[name]])[:, 0] * side
        if name in table and has_images and f"i{axis}" in table:
            table[name] = numbers(table[[name]])[:, 0] + numbers(table[[f"i{axis}"]])[:, 0] * side

    reading = read_table(table, settings, own=own)
    reading.is_unwrapped = is_unwrapped or has_images
    reading.is_simulated = True
    flags = boundaries[0].decode().split()[-3:] or ["pp"] * 3
    plane = ["xyz".index(axis) for axis in settings.plane or "xy"]
    periodic = [place for place in plane if flags[place] == "pp"]
    if periodic and settings.box is None:
        if is_tilted or len(periodic) == 1 or np.ptp(sides[:, plane], axis=0).any():
            raise UserError(
                "the box is tilted, changes size or is periodic along one axis only, and so is no torus: "
                "--box 0 takes it as a plane, with no neighbours across its edges"
            )
        reading.defaults["box"] = tuple(sides[0, plane])
    elif periodic and not (settings.box or reading.is_unwrapped):
        reading.longest_step = sides[:, periodic].min() / 2
    return reading
