"""What every reader returns: the positions as the file has them, and what else it says."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from swarmcy.errors import UserError

SCORE = "score:"  # before the name of a column whose values could be likelihoods


@dataclass
class Reading:
    table: pd.DataFrame
    """id, x, y and one of frame and time (a number, or a date as text); perhaps z, heading, likelihood and kind."""
    defaults: dict[str, Any] = field(default_factory=dict)
    """The file's own values for fields of `TrackSettings`."""
    unit: str | None = None
    is_unwrapped: bool = False  # positions run on past the edges of the torus
    longest_step: float | None = None  # along an axis; a longer one has crossed an edge of a periodic box
    seconds: float | None = None  # in one unit of the column `time`, if the file says
    is_simulated: bool = False  # so no position is false, and frames are numbered by step
    is_by_file: bool = False  # it names no individuals, and so holds one
    notes: list[str] = field(default_factory=list)


def long_table(positions: np.ndarray, frames: Any = None, names: Any = None, **more: np.ndarray) -> pd.DataFrame:
    """The table of `positions` (frame, individual, xy or xyz) and of `more` columns (frame, individual)."""
    if positions.ndim != 3 or positions.shape[2] not in (2, 3) or positions.dtype.kind not in "fiu":
        raise UserError(
            f"positions must be numbers shaped (frame, individual, xy), not {positions.dtype} {positions.shape}: "
            "reshape the array, or save it as a table"
        )
    kept = np.isfinite(positions[..., 0].T)
    kept[:1] = True  # so that a frame in which nobody is seen is still listed
    individuals, places = np.nonzero(kept)
    columns = dict(zip("xyz", positions.T, strict=False)) | {name: values.T for name, values in more.items()}
    return pd.DataFrame(
        {
            "frame": places if frames is None else np.asarray(frames)[places],
            "id": individuals if names is None else pd.Index(names).astype("category").take(individuals),
            **{name: values[kept].astype(float, copy=False) for name, values in columns.items()},
        },
        copy=False,
    )
