"""Figures 4 and 5: how the descriptors go together, over runs and over classes."""

import itertools

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.stats import gaussian_kde
from statsmodels.nonparametric.smoothers_lowess import lowess

from swarmcy.plotting.style import BLUE, GREY, INK, PAGE, PALETTE, captioned, new_figure, no_figure
from swarmcy.plotting.words import quantity_title, signed
from swarmcy.studies.swarm_paper.correlations import CLASSES, OTHERS, RUNS, class_means, look_up
from swarmcy.studies.sweep.names import DESCRIPTORS, ESTIMATORS, NL, PSI, SYMBOLS, C, S, descriptor_name

_FEWEST_POINTS = 4


def _coefficients(correlations: pd.DataFrame, x: str, y: str, estimator: str, **choices: str) -> list[float]:
    x, y = sorted((x, y), key=DESCRIPTORS.index)
    return [
        look_up(correlations, x, y, estimator, method=method, **choices).value for method in ("spearman", "pearson")
    ]


def _too_few(heading: str, ordered: pd.DataFrame) -> Figure:
    return no_figure(heading, f"It needs more runs that are not disordered than the {len(ordered)} of this sweep.")


def matrix_figure(ordered: pd.DataFrame, correlations: pd.DataFrame, estimator: str, title: str) -> Figure:
    name = "Figure 4: how the descriptors go together"
    answered = set(correlations.query("estimator == @estimator and sample == @RUNS").dropna(subset="value").given)
    headings = {"nothing": "A   Pairwise", OTHERS: "B   With the other three held fixed"}
    if not (headings := {given: heading for given, heading in headings.items() if given in answered}):
        return _too_few(name, ordered)
    figure = new_figure(1.8 + 2.7 * len(headings), 3.1)
    panels = figure.subplots(1, len(headings), squeeze=False)[0]
    for ax, (given, heading) in zip(panels, headings.items(), strict=True):
        shades = np.full((5, 5), np.nan)
        for i, j in itertools.combinations(range(5), 2):
            spearman, pearson = _coefficients(correlations, DESCRIPTORS[i], DESCRIPTORS[j], estimator, given=given)
            shades[j, i] = spearman
            ax.text(j, i, f"ρ {signed(spearman)}\nr {signed(pearson)}", ha="center", va="center", fontsize=7)
        image = ax.imshow(shades, cmap=colormaps["RdBu_r"], vmin=-1, vmax=1)
        for i, descriptor in enumerate(DESCRIPTORS):
            _density(ax, i, ordered[descriptor].dropna().to_numpy())
        ax.hlines(np.arange(6) - 0.5, -0.5, 4.5, GREY, linewidth=0.4, clip_on=False)
        ax.vlines(np.arange(6) - 0.5, -0.5, 4.5, GREY, linewidth=0.4, clip_on=False)
        ax.set_xticks(range(5), [SYMBOLS[name] for name in DESCRIPTORS])
        ax.set_yticks(range(5), [descriptor_name(name) if ax is panels[0] else SYMBOLS[name] for name in DESCRIPTORS])
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
        ax.set_title(heading, loc="left")
    figure.colorbar(image, ax=panels, shrink=0.6, label="Spearman ρ", ticks=[-1, 0, 1])
    return captioned(
        figure,
        name,
        f"Spearman's ρ and Pearson's r over the {len(ordered):,} runs that are not disordered. The colours repeat ρ, "
        f"and the diagonal shows how each descriptor is distributed. {title}; estimator: {ESTIMATORS[estimator]}.",
    )


def _density(ax: Axes, cell: int, values: np.ndarray) -> None:
    if len(values) > 2 and np.ptp(values) > 1e-9:
        density = gaussian_kde(values)(np.linspace(values.min(), values.max(), 60))
        across = np.linspace(cell - 0.44, cell + 0.44, 60)
        ax.fill_between(
            across, cell + 0.44, cell + 0.44 - 0.8 * density / density.max(), color=BLUE, alpha=0.45, linewidth=0
        )


def classes_figure(ordered: pd.DataFrame, correlations: pd.DataFrame, estimator: str, title: str) -> Figure:
    names, means = (C, NL, S, PSI), class_means(ordered)
    heading = "Figure 5: runs and the means of their regimes"
    if len(ordered) < _FEWEST_POINTS or ordered[list(names)].isna().all().any():
        return _too_few(heading, ordered)
    figure = new_figure(PAGE, 7, layout=None)
    margins = {"left": 0.085, "right": 0.99, "bottom": 0.05, "top": 0.975, "wspace": 0.48, "hspace": 0.5}
    panels = figure.subplots(4, 4, gridspec_kw=margins)
    for (i, j), colour in zip(itertools.combinations(range(4), 2), PALETTE, strict=False):
        for row, column, points, sample in ((j, i, ordered, RUNS), (i, j, means, CLASSES)):
            ax, x, y = panels[row, column], points[names[column]], points[names[row]]
            _scatter(ax, x, y, colour, points.runs if sample == CLASSES else None)
            spearman, pearson = _coefficients(correlations, names[i], names[j], estimator, sample=sample)
            ax.set_title(f"ρ {signed(spearman)}    r {signed(pearson)}", fontsize=7, pad=2)
            ax.xaxis.set_major_locator(MaxNLocator(3))
            ax.yaxis.set_major_locator(MaxNLocator(3))
            ax.set_xlabel(SYMBOLS[names[column]], labelpad=1)
            ax.set_ylabel(SYMBOLS[names[row]], labelpad=1)
    for i, name in enumerate(names):
        panels[i, i].text(0.4, 0.5, f"{quantity_title(name)}\n{SYMBOLS[name]}", ha="center", va="center", fontsize=9)
        panels[i, i].set_axis_off()
    return captioned(
        figure,
        heading,
        f"Below the diagonal, a point is one of the {len(ordered):,} runs that are not disordered. Above it, a point "
        f"is the mean of a regime ({len(means)} in all), and is larger for more runs. Each panel gives Spearman's ρ "
        f"and Pearson's r, and a black line is a local fit (LOWESS). {title}; estimator: {ESTIMATORS[estimator]}.",
    )


def _scatter(ax: Axes, x: pd.Series, y: pd.Series, colour: str, runs: pd.Series | None) -> None:
    """Single runs, or the means of so many `runs` each."""
    if runs is None:
        ax.scatter(x, y, np.clip(2000 / len(x), 1.5, 12), colour, alpha=0.45, linewidths=0, rasterized=True)
    else:
        ax.scatter(x, y, 6 + 2 * np.sqrt(runs), colour, alpha=0.7, linewidths=0)
    if x.nunique() >= 8 and y.notna().any():
        with np.errstate(all="ignore"):  # a window of tied values
            fit = lowess(y, x, frac=0.6 if runs is None else 0.9, it=0, delta=0.02 * np.ptp(x))
        ax.set_ylim(ax.get_ylim())  # at its ends, a fit can leave the range of y
        ax.plot(*fit.T, color=INK, linewidth=0.9)
