"""Correlations and partial correlations of the descriptors: over runs, within each κ, and over class means.

A table of runs has a column `condition`, shared by replicates, and the descriptors under both estimators.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from swarmcy.measures.regimes.classify import DISORDERED
from swarmcy.stats import bootstrap
from swarmcy.studies.sweep.names import DESCRIPTORS, ESTIMATORS, NL, PAIR, PSI, SYMBOLS, A, C, S
from swarmcy.studies.sweep.tables import with_estimator

MAIN_PAIRS = ((NL, S), (NL, C), (C, S), (C, PSI), (C, A), (NL, A))
UNBIASED_PAIRS = ((NL, PAIR), (C, PAIR))
RUNS, CLASSES, LARGE_CLASSES = "runs", "classes", "classes of 5 or more"  # samples
OTHERS, ALL_AXES = "all others", "all axes"  # what is given
KEYS = ["estimator", "sample", "method", "x", "y", "given"]
METHODS = ("spearman", "pearson")
PAIRS = tuple(itertools.combinations(DESCRIPTORS, 2))


class Question(NamedTuple):
    method: str
    x: str
    y: str
    given: str = "nothing"
    covariates: tuple[str, ...] = ()
    factors: tuple[str, ...] = ()
    """Held fixed level by level, which also removes effects that are not monotonic"""


@dataclass
class Subset:
    """Some rows, and the questions asked of them. The tables call it the `sample`."""

    estimator: str
    name: str
    rows: pd.DataFrame
    left_out: int
    questions: list[Question]


def ordered_runs(runs: pd.DataFrame, estimator: str) -> pd.DataFrame:
    """The runs that are not disordered and lack no descriptor, unless all of them lack it."""
    ordered = with_estimator(runs[runs.regime != DISORDERED], estimator)
    return ordered.dropna(subset=[name for name in SYMBOLS if ordered[name].notna().any()])


def class_means(ordered: pd.DataFrame) -> pd.DataFrame:
    """`runs` is per replicate."""
    groups = ordered.groupby("regime")
    means = groups[list(SYMBOLS)].mean().round(12)
    return means.assign(runs=groups.size() / max(ordered.replicate.nunique(), 1), condition=range(len(means)))


def samples(runs: pd.DataFrame, axes: Sequence[str]) -> Iterator[Subset]:
    plain = [Question(method, x, y) for method in METHODS for x, y in PAIRS]
    main = [Question("spearman", x, y) for x, y in (*MAIN_PAIRS, *UNBIASED_PAIRS)]
    over_runs = [*plain, *main[len(MAIN_PAIRS) :]]
    for question in plain:
        others = tuple(name for name in DESCRIPTORS if name not in (question.x, question.y))
        over_runs += [question._replace(given=other, covariates=(other,)) for other in others]
        over_runs.append(question._replace(given=OTHERS, covariates=others))
    held = {"kappa": ("kappa",)} if "kappa" in axes else {}
    for given, factors in (held | ({ALL_AXES: tuple(axes)} if axes else {})).items():
        over_runs += [question._replace(given=given, factors=factors) for question in main]

    for estimator in ESTIMATORS:
        ordered = ordered_runs(runs, estimator)
        yield Subset(estimator, RUNS, ordered, len(runs) - len(ordered), over_runs)
        for kappa, count in runs.groupby("kappa").size().items() if held else ():
            rows = ordered[ordered.kappa == kappa]
            yield Subset(estimator, f"kappa={kappa}", rows, count - len(rows), main)
        means = class_means(ordered)
        yield Subset(estimator, CLASSES, means, 0, plain)
        yield Subset(estimator, LARGE_CLASSES, means[means.runs >= 5], int((means.runs < 5).sum()), plain)


def correlate(runs: pd.DataFrame, axes: Sequence[str]) -> pd.DataFrame:
    """A row per question: its answer `value` from `n` rows, or the `reason` that it has none."""
    from swarmcy.stats.correlations import partial_correlation  # statsmodels is slow to import

    answers = []
    for sample in samples(runs, axes):
        values = {"pearson": sample.rows[list(SYMBOLS)], "spearman": sample.rows[list(SYMBOLS)].rank()}
        for question in sample.questions:
            method, x, y, _, covariates, factors = question
            value, reason = partial_correlation(values[method], x, y, covariates, level_numbers(sample.rows, factors))
            counts = {"n": len(sample.rows), "left_out": sample.left_out}
            answers.append(_key(sample, question) | {"value": value, **counts, "reason": reason})
    return pd.DataFrame(answers)


def add_intervals(estimates: pd.DataFrame, runs: pd.DataFrame, axes: Sequence[str], resamples: int) -> pd.DataFrame:
    """Add `low` and `high`, from resampling conditions (or classes) with all that belongs to them."""
    answered = set(estimates.dropna(subset="value")[KEYS].itertuples(index=False, name=None))
    alike = defaultdict(list)  # the estimators mostly have the same rows, and then share their resamples
    for sample in samples(runs, axes):
        sample.questions = [q for q in sample.questions if tuple(_key(sample, q).values()) in answered]
        if sample.questions and sample.rows.condition.nunique() >= bootstrap.FEWEST_UNITS:
            alike[sample.name, tuple(sample.rows.condition)].append(sample)
    intervals = [
        [*_key(sample, question).values(), *bootstrap.percentile_interval(draws)]
        for group in alike.values()
        for sample, question, draws in _resample(group, resamples)
    ]
    table = estimates.merge(pd.DataFrame(intervals, columns=[*KEYS, "low", "high"]), how="left", on=KEYS)
    table = table.astype({"low": float, "high": float})
    reason = table.pop("reason").mask(table.value.notna() & table.low.isna(), "too few rows for an interval")
    return table.assign(reason=reason)


def _resample(group: list[Subset], resamples: int) -> Iterator[tuple[Subset, Question, np.ndarray]]:
    """The draws for each question of some samples that have the same conditions, row for row."""
    rows = group[0].rows
    columns = np.hstack([sample.rows[list(SYMBOLS)].fillna(0) for sample in group])
    values, places = np.unique(columns, axis=1, return_inverse=True)
    asked = [
        (sample, q, [place[list(SYMBOLS).index(name)] for name in (q.x, q.y, *q.covariates)])
        for sample, place in zip(group, places.reshape(len(group), -1), strict=True)
        for q in sample.questions
    ]
    held = sorted({q.factors for _, q, _ in asked} - {()})
    pairs = [pair for _, _, variables in asked for pair in itertools.combinations(variables, 2)]
    ranks = bootstrap.Ranks(values, [level_numbers(rows, factors) for factors in held], pairs)
    moments = [bootstrap.Moments(values)] if any(q.method == "pearson" for _, q, _ in asked) else []
    chunks = [
        ranks.covariances(counts) + [each.covariances(counts) for each in moments]
        for counts in bootstrap.resample_counts(rows.condition.to_numpy(), resamples)
    ]
    kinds = [*(("spearman", factors) for factors in ((), *held)), ("pearson", ())]
    covariances = dict(zip(kinds, map(np.dstack, zip(*chunks, strict=True)), strict=False))
    for sample, q, (x, y, *given) in asked:
        yield sample, q, bootstrap.correlations_from(covariances[q.method, q.factors], x, y, given)


def level_numbers(rows: pd.DataFrame, factors: Sequence[str]) -> np.ndarray:
    return np.array([pd.factorize(rows[name])[0] for name in factors], int).reshape(len(factors), len(rows)).T


def _key(sample: Subset, question: Question) -> dict[str, Any]:
    return dict(zip(KEYS, (sample.estimator, sample.name, *question[:4]), strict=True))


def look_up(table: pd.DataFrame, x: str, y: str, estimator: str, **choices: str) -> pd.Series:
    """One row of a sweep's correlations: by default Spearman's, over runs, given nothing. Empty if never asked."""
    wanted = {"estimator": estimator, "sample": RUNS, "method": "spearman", "x": x, "y": y, "given": "nothing"}
    rows = table[np.all([table[key].to_numpy() == value for key, value in (wanted | choices).items()], axis=0)]
    return rows.iloc[0] if len(rows) else pd.Series(np.nan, table.columns, object)
