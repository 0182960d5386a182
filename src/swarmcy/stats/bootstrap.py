"""Bootstrap intervals. A resample is a count for each row, so no resample is ever copied or sorted."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

SEED = 0
FEWEST_UNITS = 10  # percentile intervals from fewer are far too narrow
_CHUNK = 2**18


def resample_counts(units: np.ndarray, resamples: int, seed: int = SEED) -> Iterator[np.ndarray]:
    """Chunks of (row, resample): how often each row is drawn. Rows of one unit are drawn together."""
    names, unit_of = np.unique(units, return_inverse=True)
    rng, width = np.random.default_rng(seed), max(32, _CHUNK // len(units))
    for start in range(0, resamples, width):
        size = min(width, resamples - start)
        draws = rng.integers(len(names), size=(len(names), size), dtype=np.int32) * size + np.arange(size)
        yield np.bincount(draws.ravel(), minlength=draws.size).astype(np.float32).reshape(draws.shape)[unit_of]


def percentile_interval(draws: np.ndarray) -> tuple[float, float]:
    """The central 95%; missing if the statistic is undefined in over a tenth of the resamples."""
    defined = draws[np.isfinite(draws)]
    if len(defined) < 0.9 * len(draws):
        return np.nan, np.nan
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def mean_with_interval(values: np.ndarray, units: np.ndarray, resamples: int) -> tuple[float, float, float]:
    """The mean of the values that are not missing, and its interval."""
    known = np.isfinite(values)
    if not known.any():
        return np.nan, np.nan, np.nan
    _, unit_of = np.unique(units[known], return_inverse=True)
    sums, sizes = np.bincount(unit_of, values[known]), np.bincount(unit_of).astype(float)
    if len(sums) < FEWEST_UNITS:
        return values[known].mean(), np.nan, np.nan
    totals = np.hstack(
        [np.stack([sums, sizes]) @ counts for counts in resample_counts(np.arange(len(sums)), resamples)]
    )
    return values[known].mean(), *percentile_interval(totals[0] / totals[1])


def pearson_covariances(values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """(resample, variable, variable), for values (row, variable)."""
    spread = values.std(axis=0)
    scaled = np.column_stack([(values - values.mean(axis=0)) / np.where(spread > 0, spread, 1), np.ones(len(values))])
    products = (scaled[:, :, None] * scaled[:, None]).reshape(len(values), -1)
    moments = (counts.T.astype(float) @ products).reshape(-1, scaled.shape[1], scaled.shape[1]) / len(values)
    return partial_out(moments, -1)[:, :-1, :-1]


class Ranks:
    """Ranks each resample afresh, from the running total of its counts along the one sorted order."""

    def __init__(self, values: np.ndarray, factors: Sequence[np.ndarray] = ()) -> None:
        """`factors` are (row, factor) arrays of level numbers, each a set of factors to be held fixed."""
        self.orders = values.argsort(axis=0).T
        ordered = np.sort(values, axis=0).T
        self.before = [np.searchsorted(o, v, "left") for o, v in zip(ordered, values.T, strict=True)]
        self.through = [np.searchsorted(o, v, "right") for o, v in zip(ordered, values.T, strict=True)]
        self.designs = [_Design(levels) for levels in factors]

    def covariances(self, counts: np.ndarray) -> list[np.ndarray]:
        """(resample, variable, variable): of the ranks, and then of what each set of factors leaves of them."""
        total = counts.sum(axis=0)
        ranks = np.empty((len(self.orders), *counts.shape), np.float32)
        for rank, order, before, through in zip(ranks, self.orders, self.before, self.through, strict=True):
            running = _running_total(counts, order)
            np.add(running[before], running[through], out=rank)
            rank -= total  # twice the mid-rank, less its mean
        weighted = ranks * counts
        plain = np.empty((counts.shape[1], len(ranks), len(ranks)))
        for i, j in zip(*np.triu_indices(len(ranks)), strict=True):
            plain[:, i, j] = plain[:, j, i] = np.einsum("rb,rb->b", weighted[i], ranks[j])
        scale = total[:, None, None].astype(float) ** 3
        return [plain / scale, *((plain - design.explained(weighted, counts)) / scale for design in self.designs)]


def _running_total(counts: np.ndarray, order: np.ndarray, block: int = 32) -> np.ndarray:
    """Row i is the sum of the first i rows in `order`. Summing in blocks is several times faster than cumsum."""
    running = np.zeros(((len(order) // block + 1) * block, counts.shape[1]), np.float32)
    np.take(counts, order, axis=0, out=running[1 : len(order) + 1], mode="clip")
    blocks = running.reshape(-1, block, counts.shape[1])
    for row in range(1, block):
        blocks[:, row] += blocks[:, row - 1]
    blocks[1:] += blocks[:-1, -1].cumsum(axis=0)[:, None]
    return running


class _Design:
    """An indicator for every level of some factors."""

    def __init__(self, levels: np.ndarray) -> None:
        rows, sizes = len(levels), levels.max(axis=0) + 1
        columns, self.size = levels + np.cumsum(sizes) - sizes, int(sizes.sum())
        self.singles = _indicators(columns, self.size)
        self.pairs = _indicators((columns[:, :, None] * self.size + columns[:, None]).reshape(rows, -1), self.size**2)

    def explained(self, weighted: np.ndarray, counts: np.ndarray) -> np.ndarray:
        gram = (self.pairs @ counts).T.reshape(-1, self.size, self.size).astype(float)
        sums = np.stack([(self.singles @ variable).T for variable in weighted], axis=2).astype(float)
        # The small ridge settles levels that a resample lacks, and the factors' common constant.
        return sums.transpose(0, 2, 1) @ np.linalg.solve(gram + 1e-6 * np.eye(self.size), sums)


def _indicators(columns: np.ndarray, size: int) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return sparse.csr_array((np.ones(columns.size, np.float32), (columns.ravel(), rows)), shape=(size, len(columns)))


def partial_out(covariances: np.ndarray, variable: int) -> np.ndarray:
    """What is left of each matrix once one variable is regressed out."""
    column, variance = covariances[:, variable], covariances[:, variable, variable, None]
    slopes = np.divide(column, variance, out=np.zeros_like(column), where=variance > 1e-9)
    return covariances - column[:, :, None] * slopes[:, None]


def correlations_from(covariances: np.ndarray, x: int, y: int, given: Sequence[int] = ()) -> np.ndarray:
    """For each resample; missing where nothing but rounding is left of x or y."""
    chosen = [x, y, *given]
    left = covariances[:, chosen][:, :, chosen]
    for variable in range(2, len(chosen)):
        left = partial_out(left, variable)
    variances = np.where(left[:, [0, 1], [0, 1]] > 1e-6, left[:, [0, 1], [0, 1]], np.nan)
    return np.clip(left[:, 0, 1] / np.sqrt(variances.prod(axis=1)), -1, 1)
