"""The cells that cover an arena, and a group's blurred occupancy of them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import scipy

from swarmcy.measures.regimes.settings import RegimeSettings

CELLS_PER_SPACING = 4
SMALL_GRID = 200  # up to this many cells a side, a blur is faster as a product of matrices


@dataclass(frozen=True)
class Grid:
    """Cells over the rectangle from the origin to `size`, of which those `inside` make up the arena."""

    size: np.ndarray
    inside: np.ndarray
    blur_width: float
    periodic: bool

    @classmethod
    def cover(cls, size: np.ndarray, spacing: float, settings: RegimeSettings, periodic: bool) -> Self:
        shape = np.maximum(1, np.rint(size / spacing * CELLS_PER_SPACING)).astype(int)
        return cls(size, np.ones(shape, dtype=bool), settings.blur * spacing, periodic)

    @property
    def centres(self) -> np.ndarray:
        """(x, y, xy): the middle of each cell."""
        return (np.indices(self.inside.shape).transpose(1, 2, 0) + 0.5) * self.size / self.inside.shape

    def cells(self, positions: np.ndarray) -> np.ndarray:
        """The flat index of each position's cell, or of the nearest cell of the arena."""
        x, y = np.floor(positions / self.size * self.inside.shape).astype(np.intp).T
        return self._nearest_inside[np.ravel_multi_index((x, y), self.inside.shape, mode="clip")]

    def density(self, frames: np.ndarray, cells: np.ndarray, frame_count: int) -> np.ndarray:
        """The blurred occupancy (frame, x, y) as a multiple of its mean over the arena; 0 outside."""
        counts = np.bincount(frames * self.inside.size + cells, minlength=frame_count * self.inside.size)
        density = self._blur(counts.reshape(frame_count, *self.inside.shape)) * self._edge_correction
        totals = density.sum(axis=(1, 2), keepdims=True)
        return density * (self.inside.sum() / np.where(totals > 0, totals, 1))

    def variation(self, density: np.ndarray) -> np.ndarray:
        """The coefficient of variation of each frame's density."""
        return np.sqrt(np.maximum(0, np.einsum("fxy,fxy->f", density, density) / self.inside.sum() - 1))

    def _blur(self, fields: np.ndarray) -> np.ndarray:
        widths, mode = self.blur_width / self.size * self.inside.shape, "wrap" if self.periodic else "constant"
        if max(self.inside.shape) <= SMALL_GRID:
            x, y = (_blur_matrix(cells, width, mode) for cells, width in zip(self.inside.shape, widths, strict=True))
            return x @ fields.astype(float) @ y
        return scipy.ndimage.gaussian_filter(fields, widths, output=float, mode=mode, axes=(-2, -1))

    @cached_property
    def _edge_correction(self) -> np.ndarray:
        return self.inside / np.where(self.inside, self._blur(self.inside), 1)

    @cached_property
    def _nearest_inside(self) -> np.ndarray:
        nearest = scipy.ndimage.distance_transform_edt(~self.inside, return_distances=False, return_indices=True)
        return np.ravel_multi_index(tuple(nearest), self.inside.shape).ravel()


@lru_cache(maxsize=16)
def _blur_matrix(cells: int, width: float, mode: str) -> np.ndarray:
    return scipy.ndimage.gaussian_filter1d(np.eye(cells), width, mode=mode)
