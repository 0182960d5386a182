"""The gathering paper's statistics, on the table of runs. Runs are independent and few, so intervals are Student's."""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from swarmcy.stats.claims import read_claims

MEASURES = ("performance", "unseen_performance", "simplicity", "links", "morphology", "morphology_as_run")
LEVEL = 0.05
_STUDY = ["scale", "reading", "layouts"]


class Estimate(NamedTuple):
    """With its 95% interval, which is missing for a single run."""

    value: float
    low: float = np.nan
    high: float = np.nan


def _estimate(value: float, error: float, freedom: int) -> Estimate:
    margin = stats.t.ppf(1 - LEVEL / 2, freedom) * error
    return Estimate(value, value - margin, value + margin)


def mean(values: pd.Series) -> Estimate:
    return _estimate(values.mean(), values.sem(), len(values) - 1)


def difference(a: pd.Series, b: pd.Series) -> Estimate:
    """The interval of the paper's t-test, which pools the variances."""
    freedom = len(a) + len(b) - 2
    pooled = ((len(a) - 1) * a.var() + (len(b) - 1) * b.var()) / max(freedom, 1)
    return _estimate(a.mean() - b.mean(), np.sqrt(pooled * (1 / len(a) + 1 / len(b))), freedom)


def significance(so: pd.Series, mo: pd.Series) -> dict[str, Any]:
    """Shapiro-Wilk and a two-tailed t-test. Where normality fails or cannot be tested, Mann-Whitney decides."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # SciPy warns of samples that are small or constant, and returns NaN
        normal = [stats.shapiro(each).pvalue if np.ptp(each) > 0 else np.nan for each in (so, mo)]
        t_test = stats.ttest_ind(so, mo).pvalue
    needs_ranks = len(so) > 1 and not all(p >= LEVEL for p in normal)
    rank_test = stats.mannwhitneyu(so, mo).pvalue if needs_ranks else np.nan
    p = rank_test if needs_ranks else t_test
    higher = "SO > MO" if so.mean() > mo.mean() else "MO > SO"
    finding = "one run" if len(so) == 1 else higher if p < LEVEL else "not significant"
    return {
        "shapiro_so": normal[0],
        "shapiro_mo": normal[1],
        "t_test": t_test,
        "rank_test": rank_test,
        "finding": finding,
    }


def published(measure: str, environment: str, pick: str) -> float:
    """The value in the paper's Table 2, if it has one."""
    wanted = {"environment": environment, "pick": pick}
    claims = (each for each in read_claims("gathering") if each["measure"] == measure and "minus" not in each)
    return next((each["paper"] for each in claims if each["of"] == wanted and "paper" in each), np.nan)


def table2(runs: pd.DataFrame) -> pd.DataFrame:
    """NEAT-M's best genome (SO) against the mean of NEAT-M-MODS' three knee points (MO)."""
    rows, cell_names = [], [*_STUDY, "environment"]
    for _, cell in runs.groupby(cell_names, sort=False):
        for measure in MEASURES:
            row = {**cell[cell_names].iloc[0], "measure": measure}
            so, mo = (cell[measure][cell.pick == pick] for pick in ("so", "mo"))
            for name, (value, low, high) in {"so": mean(so), "mo": mean(mo), "difference": difference(so, mo)}.items():
                row |= {name: value, f"{name}_low": low, f"{name}_high": high}
            row |= {pick: cell[measure][cell.pick == pick].mean() for pick in ("mo_knee", "mo_best")}
            row |= {f"paper_{pick}": published(measure, row["environment"], pick) for pick in ("so", "mo")}
            rows.append(row | significance(so, mo) | {"size": cell["size"].iloc[0]})
    return pd.DataFrame(rows)


def claims_table(runs: pd.DataFrame) -> pd.DataFrame:
    """Our value for each of the paper's claims whose environments were run."""
    rows = [
        (claim, f"{reading}, {layouts} layouts", scale, *estimate)
        for (scale, reading, layouts), study in runs.groupby(_STUDY, sort=False)
        for claim, estimate in _measured_claims(study)
    ]
    return pd.DataFrame(rows, columns=["claim", "reading", "scale", "ours", "low", "high"])


def _measured_claims(runs: pd.DataFrame) -> Iterator[tuple[str, Estimate]]:
    for claim in read_claims("gathering"):
        groups = [claim[side] for side in ("of", "minus") if side in claim]
        samples = [runs[claim["measure"]][runs[list(group)].eq(pd.Series(group)).all(axis=1)] for group in groups]
        if all(len(sample) for sample in samples):
            yield claim["id"], difference(*samples) if "minus" in claim else mean(*samples)
