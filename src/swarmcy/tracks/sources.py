"""From what a user hands over (files, a folder, an array, a table or a run) to a run or to tracks."""

import itertools
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from swarmcy.errors import UserError, naming
from swarmcy.swarm.run import Run
from swarmcy.tracks.columns import standard_table
from swarmcy.tracks.formats import LAMMPS_FRAME, read_file, refuse_options
from swarmcy.tracks.settings import TrackSettings
from swarmcy.tracks.tracks import Tracks, table_from_arrays

Source: TypeAlias = Run | np.ndarray | pd.DataFrame | str | os.PathLike | Sequence[str | os.PathLike]


def read_tracks(source: Source, **options: Any) -> pd.DataFrame:
    """A run or a recording as a plain table of frame, id, x, y and heading. `options` are those of `analyze`."""
    return load_tracks(source, TrackSettings.parse(options)).to_table()


def load_tracks(source: Source, settings: TrackSettings) -> Tracks:
    loaded = load(source, settings)
    if isinstance(loaded, Tracks):
        return loaded
    table = table_from_arrays(loaded.positions, loaded.frame_steps).assign(heading=loaded.headings.ravel())
    return Tracks.from_table(table, settings, box=loaded.settings.box)


def load(source: Source, settings: TrackSettings) -> Run | Tracks:
    if isinstance(source, Run):
        return source
    if isinstance(source, pd.DataFrame):
        refuse_options(settings, "body_part", "likelihood")
        return Tracks.from_table(standard_table(source, settings), settings)
    if isinstance(source, np.ndarray):
        refuse_options(settings, "body_part", "likelihood", "columns", "heading")
        positions = np.ma.filled(source.astype(float), np.nan) if isinstance(source, np.ma.MaskedArray) else source
        return Tracks.from_table(table_from_arrays(positions), settings)
    recordings = find_recordings(paths_of(source))
    if len(recordings) != 1:
        raise UserError(f"these files are {len(recordings)} recordings ({', '.join(recordings)}): give one at a time")
    (paths,) = recordings.values()
    return Run.load(paths[0]) if "format_version.npy" in _members(paths[0]) else _read_recording(paths, settings)


def paths_of(source: Source) -> list[Path]:
    """The files that a source names, with each folder replaced by the files in it."""
    if isinstance(source, Run | np.ndarray | pd.DataFrame):
        return []
    paths = [Path(source)] if isinstance(source, str | os.PathLike) else [Path(path) for path in source]
    files = [file for path in paths for file in (_files_in(path) if path.is_dir() else [path])]
    return list({file.resolve(): file for file in files}.values())


def find_recordings(paths: Iterable[Path]) -> dict[str, list[Path]]:
    """Files by recording. Files of one animal or one frame go together if only their names' last number differs."""
    groups = defaultdict(list)
    for path in paths:
        groups[(path.resolve().parent, re.sub(r"\d+(?=\D*$)", "", path.name)) if _is_a_part(path) else path].append(
            path
        )
    recordings: dict[str, list[Path]] = {}
    for files in groups.values():
        stem = files[0].stem
        if len(files) > 1:
            stem = re.sub(r"[-_.]*(id|fish)?\d+(?=\D*$)", "", stem) or "recording"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        name = next(name for name in names if name.casefold() not in map(str.casefold, recordings))
        recordings[name] = files
    return recordings


def refuse_overwriting(outputs: Iterable[Path], inputs: Sequence[Path]) -> None:
    for output in outputs:
        if output.exists() and any(output.samefile(path) for path in inputs):
            raise UserError(f"{output} is one of the inputs, and would be overwritten: choose another output")


def _read_recording(paths: Sequence[Path], settings: TrackSettings) -> Tracks:
    parts = []
    for path in paths:
        with naming(path):
            parts.append(read_file(path, settings))
            if parts[-1][1] != parts[0][1]:
                raise UserError(f"its box or frame rate is not that of {paths[0]}")
    tables, (facts, *_) = zip(*parts, strict=True)
    with naming(paths[0] if len(paths) == 1 else f"{paths[0]} to {paths[-1].name}"):
        return Tracks.from_table(pd.concat(tables), settings, **facts)


def _files_in(folder: Path) -> list[Path]:
    if files := sorted(file for file in folder.iterdir() if file.is_file() and not file.name.startswith(".")):
        return files
    raise UserError(f"there are no files in {folder}")


def _is_a_part(path: Path) -> bool:
    if "frame.npy" in _members(path):
        return True
    with path.open("rb") as file:
        return file.read(5) == b"ITEM:" and (b"ITEM:" + file.read(2**24)).count(LAMMPS_FRAME) == 1


def _members(path: Path) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except zipfile.BadZipFile:
        return []
