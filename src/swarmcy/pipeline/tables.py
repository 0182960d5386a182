"""Reading back a table that a job wrote."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

_WORDS = ("sweep", "environment", "hidden", "evolution", "collisions", "clones", "key", "reason", "note", "sign_holds")
# Before pandas 3.1, the default parser could change a number's last digit.
_EXACTLY = {"float_precision": "round_trip"} if pd.__version__ < "3.1" else {}


def read_table(path: Path, words: Iterable[str] = ()) -> pd.DataFrame:
    """Only an empty cell is missing: `none` and `true` are settings' values, and a sweep may be called `NA`."""
    as_text = dict.fromkeys([*_WORDS, *words], str)
    return pd.read_csv(path, dtype=as_text, keep_default_na=False, na_values=[""], **_EXACTLY)
