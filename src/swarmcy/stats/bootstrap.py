"""Bootstrap intervals. A resample is a count for each row, so no resample is ever copied or sorted."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

SEED = 0
FEWEST_UNITS = 10  # percentile intervals from fewer are far too narrow
_CHUNK, _BLOCK = 2**18, 32


def resample_counts(units: np.ndarray, resamples: int) -> Iterator[np.ndarray]:
    """Chunks of (row, resample): how often each row is drawn. Rows of one unit are drawn together."""
    names, unit_of = np.unique(units, return_inverse=True)
    rng, width = np.random.default_rng(SEED), max(32, _CHUNK // len(units))
    for start in range(0, resamples, width):
        size = min(width, resamples - start)
        draws = rng.integers(len(names), size=(len(names), size))
        draws *= size
        draws += np.arange(size)
        counts = np.zeros(draws.shape, np.int16)
        np.add.at(counts.ravel(), draws.ravel(), np.int16(1))
        yield counts.take(unit_of, axis=0)


def percentile_interval(draws: np.ndarray) -> tuple[float, float]:
    """The central 95%; missing if the statistic is undefined in over a tenth of the resamples."""
    defined = np.sort(draws[np.isfinite(draws)])
    if len(defined) < 0.9 * len(draws):
        return np.nan, np.nan
    low, high = np.interp(np.array([0.025, 0.975]) * (len(defined) - 1), np.arange(len(defined)), defined)
    return float(low), float(high)


def means_with_intervals(values: pd.DataFrame, units: pd.Series, resamples: int) -> pd.DataFrame:
    """A row for each column: the mean `value` of what is not missing, and its interval from `low` to `high`."""
    groups = values.groupby(units)
    sums, sizes = groups.sum().T.to_numpy(float), groups.count().T.to_numpy(float)
    table = pd.DataFrame({"value": values.mean(), "low": np.nan, "high": np.nan})
    if (enough := np.count_nonzero(sizes, axis=1) >= FEWEST_UNITS).any():
        both = np.stack([sums[enough], sizes[enough]])
        totals = np.dstack([both @ counts for counts in resample_counts(np.arange(groups.ngroups), resamples)])
        with np.errstate(invalid="ignore"):  # a resample without any value
            table.loc[enough, ["low", "high"]] = list(map(percentile_interval, totals[0] / totals[1]))
    return table


class Moments:
    """Covariances of the values (row, variable) themselves."""

    def __init__(self, values: np.ndarray) -> None:
        spread = values.std(axis=0)
        scaled = np.vstack([((values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)).T, np.ones(len(values))])
        first, second = np.triu_indices(len(scaled))
        self.products, self.places = scaled[first] * scaled[second] / len(values), np.empty((len(scaled),) * 2, int)
        self.places[first, second] = self.places[second, first] = range(len(first))

    def covariances(self, counts: np.ndarray) -> np.ndarray:
        """(variable, variable, resample), in units of the whole sample's variances."""
        return _without_last((self.products @ counts.astype(float))[self.places])


class Ranks:
    """Ranks each resample afresh, from the running total of its counts along the one sorted order."""

    def __init__(
        self, values: np.ndarray, factors: Sequence[np.ndarray] = (), pairs: Sequence[tuple[int, int]] = ()
    ) -> None:
        """`factors` are (row, factor) arrays of level numbers, each a set of factors to be held fixed.

        If `pairs` of variables are given, the covariances of other pairs are left missing.
        """
        rows, variables = values.shape
        # Running totals are laid out as (place in a block, block, variable), so that each addition is a long one.
        layout = np.arange(_BLOCK * (rows // _BLOCK + 1) * variables).reshape(_BLOCK, -1, variables)
        places = layout.T.reshape(variables, -1)
        self.sources = np.full(places.size, rows)  # the row after the last holds the starting value
        self.sources[places[:, 1 : rows + 1]] = values.argsort(axis=0).T
        self.before, self.through = (
            np.array([p[np.sort(v).searchsorted(v, side)] for p, v in zip(places, values.T, strict=True)])
            for side in ("left", "right")
        )
        self.wanted = np.full((variables, variables), not pairs)
        for pair in pairs:
            self.wanted[max(pair), min(pair)] = True
        # Ranks have the same variance in all variables without ties.
        untied = np.diff(np.sort(values, axis=0), axis=0).all(axis=0)
        self.variance_of = np.where(untied, untied.argmax(), range(variables))
        np.fill_diagonal(self.wanted, self.variance_of == range(variables))
        self.designs = [_Design(levels) for levels in factors]

    def covariances(self, counts: np.ndarray) -> list[np.ndarray]:
        """(variable, variable, resample): of the ranks, and then of what each set of factors leaves of them."""
        total, weights = counts.sum(axis=0, dtype=np.int32), counts.astype(np.float32)
        running = self._running_totals(counts, total)
        ranks = np.empty((len(self.wanted), *counts.shape), np.float32)
        plain = np.full((*self.wanted.shape, len(total)), np.nan)
        sums = [np.empty((design.size, len(ranks), len(total)), np.float32) for design in self.designs]
        for i, (before, through) in enumerate(zip(self.before, self.through, strict=True)):
            ranks[i] = running.take(before, axis=0) + running.take(through, axis=0)  # 4 × the mid-rank, less its mean
            weighted = ranks[i] * weights
            for j in np.flatnonzero(self.wanted[i, : i + 1]):
                plain[i, j] = plain[j, i] = np.einsum("rb,rb->b", weighted, ranks[j])
            plain[i, i] = plain[self.variance_of[i], self.variance_of[i]]
            for design, by_level in zip(self.designs, sums, strict=True):
                by_level[:, i] = design.singles @ weighted
        explained = (design.explained(by_level, weights) for design, by_level in zip(self.designs, sums, strict=True))
        return [(plain - part) / (4 * total.astype(float) ** 3) for part in (0, *explained)]

    def _running_totals(self, counts: np.ndarray, total: np.ndarray) -> np.ndarray:
        """Of twice the counts, starting from minus the total."""
        steps: np.ndarray = np.vstack([2 * counts, -total], dtype=np.int16 if total.max() < 2**14 else np.int32)
        running = steps.take(self.sources, axis=0)
        blocks = running.reshape(_BLOCK, -1, len(self.wanted) * len(total))
        _accumulate(blocks)
        _accumulate(blocks[-1])
        blocks[:-1, 1:] += blocks[-1, :-1]
        return running


def _accumulate(array: np.ndarray) -> None:
    """In place, along the first axis: many times faster than cumsum."""
    for previous, row in itertools.pairwise(array):
        row += previous


class _Design:
    """An indicator for every level of some factors."""

    def __init__(self, levels: np.ndarray) -> None:
        levels = levels[:, np.argsort(-levels.max(axis=0))]
        sizes = levels.max(axis=0) + 1
        columns, self.size, self.largest = levels + np.cumsum(sizes) - sizes, sizes.sum(), sizes[0]
        self.singles = _indicators(columns, self.size)
        first, second = np.triu_indices(len(sizes))
        self.pairs = _indicators(columns[:, first] * self.size + columns[:, second], self.size**2)

    def explained(self, sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The part of the covariances that the levels account for, from `sums` (level, variable, resample).

        The largest factor's levels share no row, so they are regressed out first and without solving.
        """
        upper = (self.pairs @ counts).reshape(self.size, self.size, -1)
        cut, rest = self.largest, self.size - self.largest
        # The small ridge settles levels that a resample lacks, and the factors' common constant.
        ridge = 1e-6
        first = np.hstack([upper[:cut, cut:], sums[:cut]]).transpose(2, 0, 1).astype(float, order="C")
        first /= np.sqrt(upper.diagonal()[:, :cut, None].astype(float) + ridge)
        taken = first.mT @ first
        gram = np.maximum(upper[cut:, cut:], upper[cut:, cut:].swapaxes(0, 1)).T - taken[:, :rest, :rest]
        left = sums[cut:].transpose(2, 0, 1) - taken[:, :rest, rest:]
        return (taken[:, rest:, rest:] + left.mT @ np.linalg.solve(gram + ridge * np.eye(rest), left)).T


def _indicators(columns: np.ndarray, size: int) -> sparse.csc_array:
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return sparse.csc_array((np.ones(columns.size, np.float32), (columns.ravel(), rows)), shape=(size, len(columns)))


def _without_last(covariances: np.ndarray) -> np.ndarray:
    """What is left of the other variables once the last is regressed out."""
    column, variance = covariances[-1, :-1], covariances[-1, -1]
    return covariances[:-1, :-1] - column[:, None] * (column / np.where(variance > 1e-9, variance, np.inf))


def correlations_from(covariances: np.ndarray, x: int, y: int, given: Sequence[int] = ()) -> np.ndarray:
    """For each resample; missing where nothing but rounding is left of x or y."""
    chosen = [x, y, *reversed(given)]
    left = covariances[np.ix_(chosen, chosen)]
    for _ in given:
        left = _without_last(left)
    product = np.where(np.minimum(left[0, 0], left[1, 1]) > 1e-6, left[0, 0] * left[1, 1], np.nan)
    return np.clip(left[0, 1] / np.sqrt(product), -1, 1)
