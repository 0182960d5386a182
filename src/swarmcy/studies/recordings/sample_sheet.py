"""A sample sheet: a row per recording, with its files, its treatment and any of the track settings."""

import difflib
import glob
import os
import re
import unicodedata
from pathlib import Path
from typing import Any

from swarmcy.errors import UserError, naming
from swarmcy.settings import Settings
from swarmcy.tracks.rows import find_header, read_rows
from swarmcy.tracks.settings import TrackSettings, option_in_cell
from swarmcy.tracks.sources import find_recordings, paths_of
from swarmcy.tracks.text import read_text

COLUMNS = ("name", "files", "treatment", *TrackSettings.model_fields)
NOT_GIVEN = ("", "-", "na", "n/a", "#n/a", "nan")  # as R and spreadsheets write an empty cell
OTHER_NAMES = {
    "name": ("sample", "sample_name", "recording"),
    "files": ("file", "filename", "file_name", "path"),
    "treatment": ("condition",),
    "fps": ("frame_rate", "framerate", "frames_per_second"),
}


class Sample(Settings):
    name: str
    files: list[str]
    options: dict[str, Any]
    labels: dict[str, str]
    """The treatment, and the sheet's other columns"""


def read_samples(sheet: Path) -> list[Sample]:
    """Files are found from the sheet's folder. A pattern that matches several recordings gives a sample for each."""
    with naming(sheet):
        text = read_text(sheet)
        header = find_header(text, lambda names: sum(_standard(name) in COLUMNS for name in names))
        names = [_standard(name) for name in header.names]
        if "files" not in names:
            raise UserError(f"no column is called 'files' ({', '.join(header.names)})")
        for name in filter(None, names):
            if names.count(name) > 1:
                raise UserError(f"two columns mean '{name}'")
            if name not in COLUMNS and (near := difflib.get_close_matches(name.casefold(), COLUMNS, 1, 0.75)):
                raise UserError(f"unknown column '{name}': did you mean '{near[0]}'? If not, rename it")
        samples = []
        for line, *cells in read_rows(text, header, as_text=True).fillna("").itertuples():
            with naming(f"line {line}"):
                row = {name: cell.strip() for name, cell in zip(names, cells, strict=True) if name}
                if any(row.values()):
                    samples += _samples(row, sheet.parent)
        if not samples:
            raise UserError("it lists no recording")
        spellings: dict[str, str] = {}
        for treatment in (sample.labels["treatment"] for sample in samples):
            key = "".join(unicodedata.normalize("NFKC", treatment).casefold().split())
            if (other := spellings.setdefault(key, treatment)) != treatment:
                raise UserError(
                    f"the treatments '{other}' and '{treatment}' differ only in letter case or spacing: "
                    "spell them alike, or make them more distinct"
                )
    return samples


def _standard(name: str) -> str:
    plain = re.sub(r"[\s-]+", "_", re.sub(r"[(\[].*", "", name).strip().casefold())
    return next((column for column in COLUMNS if plain in (column, *OTHER_NAMES.get(column, ()))), name)


def _samples(row: dict[str, str], folder: Path) -> list[Sample]:
    pattern = os.path.expanduser(row.pop("files").replace("\\", "/"))  # noqa: PTH111  (it may be a pattern)
    if not pattern:
        raise UserError("its files are not given")
    path = folder / pattern
    matches = [pattern] if path.exists() else sorted(glob.glob(pattern, root_dir=folder))  # noqa: PTH207
    if not matches:
        raise UserError(f"there is no file {path}")
    cells = {key: row.pop(key, "") for key in TrackSettings.model_fields}
    options = {key: option_in_cell(key, cell) for key, cell in cells.items() if cell.lower() not in NOT_GIVEN}
    settings = TrackSettings.parse(options)
    labels = {key: unicodedata.normalize("NFC", value) for key, value in ({"treatment": ""} | row).items()}
    name = labels.pop("name", "")
    recordings = find_recordings(paths_of([folder / match for match in matches]), settings)
    return [
        Sample(
            name=name if name and len(recordings) == 1 else f"{name} {stem}".strip(),
            files=[str(file) for file in files],
            options=options,
            labels=labels,
        )
        for stem, files in recordings.items()
    ]
