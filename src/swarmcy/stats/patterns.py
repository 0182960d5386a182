"""How many regimes a sweep shows, along each axis and in all. Counts are per replicate, never pooled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from swarmcy.stats.bootstrap import SEED


def count_patterns(runs: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    rows = [
        (replicate, axis, level, count)
        for axis in axes
        for (replicate, level), count in runs.groupby(["replicate", axis], sort=False).regime.nunique().items()
    ]
    return pd.DataFrame(rows, columns=["replicate", "axis", "level", "patterns"])


def label_repeats(runs: pd.DataFrame) -> pd.Series:
    """For each condition, the chance that two of its replicates have one label; missing without replicates."""
    same = runs.groupby(["condition", "regime"]).size()
    total = same.groupby("condition").sum()
    return (same * (same - 1)).groupby("condition").sum() / (total * (total - 1))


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
        observed, drawn = zip(
            *(self.present((self.conditions[axis] == level).to_numpy()) for level in levels), strict=True
        )
        return np.asarray(levels), np.sum(observed, axis=2).T, np.sum(drawn, axis=2).T
