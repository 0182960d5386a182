"""Tables in text files, as people save them. A table's index is the line number, for messages to point at."""

import csv
import io
import itertools
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
import numpy as np
import pandas as pd

from swarmcy.errors import UserError

SEPARATORS = (",", ";", "\t", " ")
HEADER_WITHIN = 200  # lines
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "none")


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_text(path: Path) -> bytes:
    """The file in UTF-8, which takes a quarter of the room that a stream of `str` does, with Unix line ends."""
    encodings = ["ascii", "utf_8", "utf_16", "cp1252"]
    text = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1, preemptive_behaviour=False).best()
    if text is None or "\0" in str(text):
        raise UserError("it is not a text table, .npy or TRex .npz file: export it as CSV")
    if not str(text).strip():
        raise UserError("the file is empty")
    return text.output().replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def first_lines(text: bytes) -> list[str]:
    return [line.decode().strip("\n") for line in itertools.islice(io.BytesIO(text), HEADER_WITHIN)]


def find_header(text: bytes, count_known: Callable[[list[str]], int]) -> Header:
    """The first line, and the separator, that give the most known column names. It may be a comment."""
    headers = [
        Header(number, separator, [cell.strip() for cell in cells])
        for number, line in enumerate(first_lines(text), 1)
        for separator in SEPARATORS
        for cells in _split(line.lstrip("# ").encode(), separator)
    ]
    return max(
        headers, key=lambda header: (count_known(header.names), len(header.names) > 1), default=Header(1, ",", [])
    )


def read_rows(text: bytes, header: Header, as_text: bool = False) -> pd.DataFrame:
    """The rows below the header, without comments and empty rows. Unless read as text, each must be complete."""
    body = b"".join(text.split(b"\n", header.line)[header.line :])
    if b"#" in body:
        body = re.sub(rb"(?m)^ *#(?:[ \t#].*)?$", b"", body)
    width, first_line = len(header.names), header.line + 1
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            table = pd.read_csv(
                io.BytesIO(body),
                sep=r"\s+" if header.separator == " " else header.separator,
                names=range(width),
                index_col=False,
                dtype=str if as_text or header.separator == ";" else None,  # there a point may mark thousands
                keep_default_na=not as_text,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
    except (pd.errors.ParserError, pd.errors.ParserWarning) as error:
        _refuse_rows(body, header, lambda count: count > width, "put quotes round a value that contains the separator")
        raise UserError(f"the rows below line {header.line} cannot be read: {error}") from None
    table = table.set_axis(pd.RangeIndex(first_line, first_line + len(table), name="line")).dropna(how="all")
    if table.empty:
        raise UserError(f"there are no rows below the header on line {header.line}")
    if not as_text and table[width - 1].isna().any():
        needed = max(place for place, name in enumerate(header.names, 1) if name)
        _refuse_rows(body, header, lambda count: count < needed, "is the file cut short, or is a value left out?")
    return table.set_axis(header.names, axis=1)


def numbers(cells: pd.DataFrame) -> np.ndarray:
    """Columns in one notation as floats, with NaN for what is missing or infinite."""
    if all(dtype.kind in "fiu" for dtype in cells.dtypes):
        values = cells.to_numpy(float, na_value=np.nan)
    else:
        text = pd.concat(
            [column.astype("string").str.strip() for _, column in cells.items()], keys=cells.columns
        ).fillna("")
        written = text.mask(text.str.lower().isin(MISSING))
        mark = "." if text.str.contains(".", regex=False).any() else ","
        values = pd.to_numeric(written.str.replace(mark, ".").astype(object), errors="coerce").to_numpy(float)
        _refuse_cell(
            text[np.isnan(values) & written.notna()], cells, "is not a number: write it like 1234.5, or leave it empty"
        )
        marked = text[text.str.contains(mark, regex=False)]
        if len(marked) < np.isfinite(values).sum() and all(
            re.fullmatch(r"-?[1-9]\d{0,2}.\d{3}", cell) for cell in marked
        ):
            _refuse_cell(marked, cells, "may be thousands or decimals: save the numbers without a thousands separator")
        values = values.reshape(cells.shape, order="F")
    return np.where(np.isfinite(values), values, np.nan)


def _refuse_cell(wrong: pd.Series, cells: pd.DataFrame, reason: str) -> None:
    for (column, row), value in wrong.items():
        raise UserError(f"{cells.index.name or 'row'} {row}, column '{column}': '{value[:40]}' {reason}")


def _refuse_rows(body: bytes, header: Header, is_wrong: Callable[[int], bool], advice: str) -> None:
    for line, cells in enumerate(_split(body, header.separator), header.line + 1):
        if is_wrong(len(cells)) and any(cell.strip() for cell in cells):
            raise UserError(f"line {line} has {len(cells)} values where the header has {len(header.names)}: {advice}")


def _split(text: bytes, separator: str) -> Iterator[list[str]]:
    lines = (line.decode() for line in io.BytesIO(text))
    try:
        yield from (
            map(str.split, lines) if separator == " " else csv.reader(lines, delimiter=separator, skipinitialspace=True)
        )
    except csv.Error as error:
        raise UserError(f"it is not a table: {error}") from None
