"""The one type in which every reader ends. It has a row per sighting, so absence takes no room."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from swarmcy.errors import UserError
from swarmcy.measures.geometry import minimum_image
from swarmcy.tracks.settings import TrackSettings

MOST_PRESENT = 20_000


@dataclass(frozen=True, eq=False)
class Tracks:
    """Rows are sorted by individual, then by frame."""

    frame_numbers: np.ndarray  # as the file has them, ascending
    names: np.ndarray  # of the individuals
    frames: np.ndarray  # each row's place in frame_numbers
    individuals: np.ndarray  # each row's place in names
    positions: np.ndarray
    stored_headings: np.ndarray | None
    lag: int
    fps: float | None
    box: np.ndarray | None  # the sides of the torus
    is_unwrapped: bool  # positions run on past the edges of the torus

    @classmethod
    def from_table(
        cls,
        table: pd.DataFrame,
        settings: TrackSettings,
        fps: float | None = None,
        box: float | tuple[float, float] | None = None,
        is_unwrapped: bool = False,
    ) -> Self:
        """From the columns frame, id, x, y and perhaps heading. The settings win over what the file says."""
        if settings.frames:
            first, last = settings.frames
            chosen = table.frame.between(-np.inf if first is None else first, np.inf if last is None else last)
            if len(table) and not chosen.any():
                raise UserError(
                    f"--frames leaves nothing: the frames run from {table.frame.min()} to {table.frame.max()}"
                )
            table = table[chosen]
        frames, frame_numbers = pd.factorize(table.frame.to_numpy(np.int64), sort=True)
        positions = table[["x", "y"]].to_numpy(float)
        rows = np.flatnonzero(np.isfinite(positions).all(axis=1))
        if not len(rows):
            raise UserError("there is no position in it")
        if (present := np.bincount(frames[rows]).max()) > MOST_PRESENT:
            raise UserError(
                f"a frame has {present:,} individuals, and the most that can be analysed is {MOST_PRESENT:,}"
            )
        if np.abs(positions[rows]).max() > 1e100:
            raise UserError("some coordinates are beyond 1e100: leave a missing position empty")

        individuals, names = pd.factorize(table.id.iloc[rows], sort=True)
        order = np.lexsort((frames[rows], individuals))
        rows, individuals = rows[order], individuals[order]
        if len(twice := np.flatnonzero((np.diff(individuals) == 0) & (np.diff(frames[rows]) == 0))):
            raise UserError(
                f"individual {names[individuals[twice[0]]]} is twice in frame {frame_numbers[frames[rows[twice[0]]]]}: "
                "remove one row, or name the right columns with --columns id=NAME,frame=NAME"
            )
        return cls(
            frame_numbers=frame_numbers,
            names=np.asarray(names),
            frames=frames[rows],
            individuals=individuals,
            positions=positions[rows],
            stored_headings=table.heading.to_numpy(float)[rows] if "heading" in table else None,
            lag=settings.lag,
            fps=settings.fps or fps,
            box=np.full(2, settings.box or box) if settings.box or box else None,
            is_unwrapped=is_unwrapped,
        )

    @cached_property
    def stride(self) -> int:
        """How far apart the numbers of successive frames are: 10 if every tenth frame was saved."""
        return int(np.gcd.reduce(np.diff(self.frame_numbers))) or 1

    @cached_property
    def present(self) -> np.ndarray:
        """The number of individuals in each frame."""
        return np.bincount(self.frames, minlength=len(self.frame_numbers))

    @property
    def group_size(self) -> float:
        return float(np.median(self.present[self.present > 0]))

    @cached_property
    def headings(self) -> np.ndarray:
        """NaN where the later position is missing or the step is exactly zero."""
        if self.stored_headings is not None:
            return self.stored_headings
        x, y = self.steps(self.lag).T
        return np.where((x == 0) & (y == 0), np.nan, np.arctan2(y, x))

    def steps(self, lag: int = 1) -> np.ndarray:
        """From each row to the same individual `lag` frames later; NaN if it is not seen then."""
        later = pd.Index(self.frame_numbers).get_indexer(self.frame_numbers + lag * self.stride)[self.frames]
        starts = self.individuals * len(self.frame_numbers)
        keys = starts + self.frames
        rows = keys.searchsorted(starts + later).clip(max=len(keys) - 1)
        found = (later >= 0) & (keys[rows] == starts + later)
        steps = np.where(found[:, None], self.positions[rows] - self.positions, np.nan)
        return minimum_image(steps, None if self.is_unwrapped else self.box)

    def to_table(self) -> pd.DataFrame:
        x, y = self.positions.T
        frames, names = self.frame_numbers[self.frames], self.names[self.individuals]
        table = pd.DataFrame({"frame": frames, "id": names, "x": x, "y": y, "heading": self.headings})
        return table.sort_values("frame", kind="stable", ignore_index=True)


def table_from_arrays(positions: np.ndarray, frame_numbers: np.ndarray | None = None) -> pd.DataFrame:
    """The long table of `positions` (frame, individual, xy)."""
    if positions.ndim != 3 or positions.shape[2] != 2 or positions.dtype.kind not in "fiu":
        raise UserError(
            f"positions must be numbers shaped (frame, individual, 2), not {positions.dtype} {positions.shape}"
        )
    frames, individuals = np.indices(positions.shape[:2]).reshape(2, -1)
    x, y = positions.reshape(-1, 2).T
    return pd.DataFrame(
        {"frame": frames if frame_numbers is None else frame_numbers[frames], "id": individuals, "x": x, "y": y}
    )
