"""A sweep's figures other than correlations, each with its interval: counts, peaks, means by κ."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from swarmcy.measures.regimes.classify import DISORDERED
from swarmcy.stats.bootstrap import SEED, means_with_intervals, percentile_interval
from swarmcy.studies.swarm_paper.claims import read_claims
from swarmcy.studies.sweep.details import RISES
from swarmcy.studies.sweep.patterns import label_repeats

BY_KAPPA = (
    *("fitness", "nonlinearity_mean", "nonlinearity_each", "hidden_complexity_mean", "hidden_complexity_each"),
    *("local_nematic", "local_nematic_chance", "local_nematic_excess", "pair_nematic", "global_order"),
)
# Where the paper finds most patterns, and how those levels are compared with the rest.
PEAKS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], Callable[..., np.ndarray]]] = {
    "kappa": (lambda levels: levels == 6, np.max),
    "noise": (lambda levels: (levels > 0) & (levels <= 0.1), np.max),
    "fov": (lambda levels: (levels == levels.min()) | (levels == levels.max()), np.mean),
    "omega": (lambda levels: (levels == levels.min()) | (levels == levels.max()), np.mean),
}


class Statistic(NamedTuple):
    statistic: str
    within: str
    value: float
    low: float = np.nan
    high: float = np.nan
    reason: str = ""


class Shuffled:
    """Sweeps that could have been run: each takes one of its replicates at random at every condition."""

    def __init__(self, runs: pd.DataFrame, resamples: int) -> None:
        codes, self.regimes = pd.factorize(runs.regime)
        self.labels = runs.assign(code=codes).pivot(index="condition", columns="replicate", values="code").to_numpy()
        self.conditions = runs.drop_duplicates("condition").sort_values("condition")
        self.replicated = self.labels.shape[1] > 1
        self.resamples = resamples if self.replicated else 0

    def present(self, where: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which regimes occur among these conditions: (replicate, regime), and (resample, regime)."""
        labels, rng = self.labels[where], np.random.default_rng([SEED, *np.flatnonzero(where)[:1]])
        observed = np.zeros((labels.shape[1], len(self.regimes)), bool)
        observed[np.arange(labels.shape[1]), labels] = True
        drawn = np.zeros((self.resamples, len(self.regimes)), bool)
        for options in labels if self.replicated else ():
            drawn[np.arange(self.resamples), rng.choice(options, self.resamples)] = True
        return observed, drawn

    def along(self, axis: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The axis's levels, and their counts as (replicate, level) and as (resample, level)."""
        levels = self.conditions[axis].unique()
        found = [self.present((self.conditions[axis] == level).to_numpy()) for level in levels]
        observed, drawn = zip(*found, strict=True)
        return np.asarray(levels), np.sum(observed, axis=2).T, np.sum(drawn, axis=2).T


def statistic(summary: pd.DataFrame, name: str) -> pd.Series:
    """A row of one sweep's summary, over all its runs."""
    rows = summary[(summary.statistic == name) & (summary.within == "all")]
    missing = Statistic(name, "all", np.nan, reason="the grid lacks the levels to compare")
    return rows.iloc[0] if len(rows) else pd.Series(missing._asdict())


def summarise(runs: pd.DataFrame, axes: Sequence[str], resamples: int) -> pd.DataFrame:
    runs = runs.assign(local_nematic_excess=runs.local_nematic - runs.local_nematic_chance)
    overall = [*RISES, "local_nematic_excess", "pair_nematic"]
    repeats = label_repeats(runs).reset_index(name="label_repeats")
    figures = [*_disorder(runs), *_means(runs, overall, "all", resamples)]
    figures += _means(repeats, ["label_repeats"], "all", resamples)
    for kappa, rows in runs.groupby("kappa"):
        figures += _means(rows, BY_KAPPA, f"kappa={kappa}", resamples)
    return pd.DataFrame([*figures, *_counts(Shuffled(runs, resamples), axes)])


def _disorder(runs: pd.DataFrame) -> Iterator[Statistic]:
    """The count in one replicate, and the share. The grid is fixed, so they vary only from seed to seed."""
    table = runs.assign(is_so=runs.regime == DISORDERED).pivot(index="condition", columns="replicate", values="is_so")
    disordered = table.to_numpy(float)
    conditions, replicates = disordered.shape
    if replicates > 1:
        variance = disordered.var(axis=1, ddof=1).sum() / replicates
    else:  # neighbours on the grid stand in for replicates, which errs on the wide side
        variance = np.square(np.diff(disordered[:, 0])).sum() / 2
    # Even where all agree, three in a sweep could have come out otherwise.
    count, margin = disordered.sum() / replicates, max(1.96 * np.sqrt(variance), 3 / replicates)
    figures = np.clip([count, count - margin, count + margin], 0, conditions)
    yield Statistic("disordered_runs", "all", *figures)
    yield Statistic("disordered_share", "all", *figures / conditions)


def _means(rows: pd.DataFrame, names: Sequence[str], within: str, resamples: int) -> Iterator[Statistic]:
    for name, value, low, high in means_with_intervals(rows[list(names)], rows.condition, resamples).itertuples():
        undefined = "needs replicates" if name == "label_repeats" else "undefined in every run"
        reason = undefined if np.isnan(value) else "too few rows for an interval" if np.isnan(low) else ""
        yield Statistic(name, within, value, low, high, reason)


def _counts(shuffled: Shuffled, axes: Sequence[str]) -> Iterator[Statistic]:
    def figure(name: str, within: str, observed: np.ndarray, drawn: np.ndarray) -> Statistic:
        if not shuffled.replicated:
            return Statistic(name, within, observed.mean(), reason="an interval needs replicates")
        return Statistic(name, within, observed.mean(), *percentile_interval(drawn))

    everywhere = shuffled.present(np.ones(len(shuffled.conditions), bool))
    yield figure("classes", "all", *(present[:, shuffled.regimes != DISORDERED].sum(1) for present in everywhere))
    for claim in read_claims():
        if claim.regimes:
            matches = np.array([shuffled.regimes.str.match(pattern) for pattern in claim.regimes])
            yield figure(claim.statistic, "all", *((present @ matches.T).sum(1) for present in everywhere))
    for axis in axes:
        levels, observed, drawn = shuffled.along(axis)
        for i, level in enumerate(levels):
            yield figure("patterns", f"{axis}={level}", observed[:, i], drawn[:, i])
        if axis in PEAKS:
            claimed, combine = PEAKS[axis][0](levels), PEAKS[axis][1]
            if claimed.any() and not claimed.all():
                leads = (combine(c[:, claimed], axis=1) - combine(c[:, ~claimed], axis=1) for c in (observed, drawn))
                yield figure(f"peak_{axis}", "all", *leads)
