"""Finding false positions, and filling and smoothing the true ones."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from swarmcy.tracks.clock import spread
from swarmcy.tracks.torus import minimum_image

PLACEHOLDERS = (0, -1, -99, -999, -9999, 9999)
FEWEST_RETURNS = 3  # to a point that is not among those
WILD = 10  # widths of the recording


@dataclass(frozen=True)
class Rows:
    """Sightings. The methods that look at neighbouring rows need them `sorted`, by individual and then by time."""

    individuals: np.ndarray
    times: np.ndarray  # frame numbers, once the rows are on a clock
    positions: np.ndarray
    headings: np.ndarray | None
    scores: np.ndarray | None  # (row, column), of the columns that could be likelihoods
    box: np.ndarray | None  # the torus at whose edges positions wrap

    def select(self, rows: np.ndarray) -> Self:
        """By their numbers, or by a mask."""
        if rows.dtype == bool and rows.all():
            return self
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        columns = {name: values for name, values in vars(self).items() if name != "box" and values is not None}
        return replace(self, **{name: values.take(rows, axis=0) for name, values in columns.items()})

    def sorted(self) -> Self:
        """Most tables are in order of individual or of time already, which spares most of the work."""
        compact = self.individuals.astype(np.min_scalar_type(self.individuals.max()))  # these sort in linear time
        rows = self if np.all(compact[1:] >= compact[:-1]) else self.select(compact.argsort(kind="stable"))
        is_in_order = np.all((np.diff(rows.times) >= 0) | (np.diff(rows.individuals) > 0))
        return rows if is_in_order else rows.select(np.lexsort((rows.times, rows.individuals)))

    def repeats(self) -> np.ndarray:
        """Whether a row has the individual and the time of the row before."""
        return np.r_[False, (np.diff(self.individuals) == 0) & (np.diff(self.times) == 0)]

    def steps(self) -> np.ndarray:
        """To the individual's next sighting; NaN at its last."""
        steps = minimum_image(np.diff(self.positions, axis=0, append=np.nan), self.box)
        steps[np.flatnonzero(np.diff(self.individuals))] = np.nan
        return steps

    def between(self, frames: np.ndarray, rows: np.ndarray, shares: np.ndarray) -> Self:
        """New rows, each a share of the way from a row to the next."""
        new, moves = self.select(rows), shares > 0
        new.positions[moves] += shares[moves, None] * self.steps()[rows[moves]]
        if new.headings is not None and self.headings is not None:
            turns = (self.headings[rows[moves] + 1] - new.headings[moves] + np.pi) % (2 * np.pi) - np.pi
            new.headings[moves] += shares[moves] * turns
        return replace(new, times=frames)


def find_placeholders(rows: Rows) -> list[complex]:
    """The points, as x + iy, that stand for a lost one.

    A usual placeholder counts if animals jump to it or it lies beyond all other positions, since an animal may also
    really be at 0,0. Any other point counts if they jump to exactly that point again and again.
    """
    points = np.ascontiguousarray(rows.positions).view(complex)[:, 0]
    listed = np.intersect1d(points[points.real == points.imag], np.multiply(PLACEHOLDERS, 1 + 1j))
    arrivals = points[1:][points[1:] != points[:-1]]
    values, counts = np.unique(arrivals[:: len(arrivals) // 20_000 + 1], return_counts=True)
    candidates = np.union1d(listed, values[counts == max(counts.max(initial=0), FEWEST_RETURNS)][:1])
    found = []
    for point in candidates.tolist():
        there, lengths = points == point, np.hypot(*rows.steps().T)[:-1]
        hops, usual = lengths[there[:-1] != there[1:]], lengths[~there[:-1] & ~there[1:]]
        hops, usual = hops[~np.isnan(hops)], usual[~np.isnan(usual)]
        is_jumped_to = len(hops) and len(usual) and np.median(hops) > 3 * np.quantile(usual, 0.95) > 0
        others = rows.positions[~there]
        is_apart = len(others) and np.all((point.real < others.min(axis=0)) | (point.real > others.max(axis=0)))
        is_only_a_start = len(hops) and not np.any(there[1:] & ~there[:-1] & ~np.isnan(lengths))
        if is_jumped_to or (point in listed and is_apart and not is_only_a_start):
            found.append(point + 0)
    return found


def find_cut_off(rows: Rows, scores: np.ndarray) -> float | None:
    """A score below which positions are false: the track leaps away where the score falls, and goes on afterwards."""
    if np.isnan(scores).all() or not (cut := round(np.nanquantile(scores, 0.9) / 2, 2)):
        return None
    is_low = scores < cut
    kept = np.flatnonzero(~is_low)
    strides, leaps = np.hypot(*rows.select(kept).steps().T)[:-1], np.hypot(*rows.steps().T)[kept[:-1]]
    spans, follows = (((np.diff(kept) > 1) == skips) & ~np.isnan(strides) for skips in (True, False))
    if spans.sum() < FEWEST_RETURNS or not follows.any():
        return None
    is_false = leaps[spans] > np.maximum(strides[spans], 3 * np.quantile(strides[follows], 0.95))
    return cut if is_false.mean() > 0.5 else None


def find_spikes(rows: Rows, max_step: float | None) -> np.ndarray:
    """Where an individual leaps away for one sighting, and back."""
    if not max_step:
        sample = rows.positions[:: len(rows.positions) // 10_000 + 1]
        cut = len(sample) // 100 + (len(sample) > 3)  # the outermost may be the wild ones
        low, high = np.sort(sample, axis=0)[[cut, -1 - cut]]
        max_step = WILD * np.hypot(*(high - low)) or np.inf
    if max_step > 1.5 * max(np.ptp(values) for values in rows.positions.T):
        return np.zeros(len(rows.times), dtype=bool)
    steps = rows.steps() @ [1, 1j]
    after = np.abs(steps)
    before = np.roll(after, 1)
    comes_back = np.abs(steps + np.roll(steps, 1)) < np.minimum(before, after)
    # At an end of a track there is one leap to judge by, so the step beyond it must be steady.
    is_first = np.isnan(before) & (np.roll(after, -1) <= max_step)
    is_last = np.isnan(after) & (np.roll(before, 1) <= max_step)
    return (np.fmin(before, after) > max_step) & (comes_back | is_first | is_last)


def find_crossings(rows: Rows, longest_step: float) -> np.ndarray:
    """Where an individual has just come in through the opposite edge of a box."""
    return np.roll((np.abs(rows.steps()) > longest_step).any(axis=1), 1)


def fill_gaps(rows: Rows, most: int, stride: int) -> tuple[Rows, np.ndarray]:
    """The rows with gaps of up to `most` frames bridged by a straight line, and which rows are new."""
    spans = np.r_[np.where(np.diff(rows.individuals) == 0, np.diff(rows.times), 0), 0]
    counts = np.where((spans > 0) & (spans % stride == 0) & (spans <= (most + 1) * stride), spans // stride, 1)
    old, offsets = spread(counts)
    return rows.between(rows.times[old] + offsets * stride, old, offsets / counts[old]), offsets > 0


def smooth(rows: Rows, frames: int, stride: int) -> Rows:
    """A moving mean that narrows evenly towards a gap, so that a steady walk keeps its place and its speed."""
    is_joined = (np.diff(rows.individuals) == 0) & (np.diff(rows.times) == stride)
    pieces, places = spread(np.diff(np.flatnonzero(np.r_[True, ~is_joined, True])))
    reach = np.minimum(np.minimum(places, np.bincount(pieces)[pieces] - 1 - places), frames // 2)[:, None]
    steps = np.nan_to_num(rows.steps())
    shifts = np.zeros_like(steps)  # summed from steps, so that an animal at rest stays exactly at rest
    for distance in range(reach.max()):
        ahead, behind = np.roll(steps, -distance, axis=0), np.roll(steps, distance + 1, axis=0)
        shifts += np.maximum(reach - distance, 0) * (ahead - behind)
    return replace(rows, positions=rows.positions + shifts / (2 * reach + 1))
