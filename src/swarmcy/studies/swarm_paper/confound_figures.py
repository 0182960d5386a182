"""Figures that the paper lacks: what the correlations owe to κ and to open choices, and how sure the counts are."""

import math
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import MaxNLocator

from swarmcy.plotting.style import BLUE, GREEN, GREY, PAGE, VERMILION, captioned, new_figure, no_figure
from swarmcy.plotting.words import setting_title
from swarmcy.studies.swarm_paper.correlations import ALL_AXES, MAIN_PAIRS, UNBIASED_PAIRS, look_up
from swarmcy.studies.sweep.names import ESTIMATORS, pair_title

_ESTIMATOR_LOOKS = {"mean": {"color": BLUE, "marker": "o"}, "each": {"color": VERMILION, "marker": "s"}}


def _points(
    ax: Axes, places: Sequence[float] | np.ndarray, rows: pd.DataFrame, upright: bool = True, /, **look: Any
) -> None:
    """Values with their intervals, which need not contain them."""
    value, low, high = (rows[name].to_numpy(float) for name in ("value", "low", "high"))
    (ax.vlines if upright else ax.hlines)(places, low, high, look["color"], linewidth=0.9)
    ax.plot(*((places, value) if upright else (value, places)), **{"markersize": 3, "linewidth": 0.8 * upright, **look})


def confounds_figure(summary: pd.DataFrame, correlations: pd.DataFrame, title: str) -> Figure:
    """It has only the rows and panels for which the sweep has values."""
    heading, known = "What the correlations owe to the swept settings", correlations.dropna(subset="value")
    by_kappa, within = _of_each_kappa(summary, "within"), _of_each_kappa(known, "sample")
    parts = [(_order_by_kappa, by_kappa, 2.0), (_held_fixed, known, 2.8), (_within_kappa, within, 1.7)]
    parts = [(draw, table, height) for draw, table, height in parts if len(table)]
    if not parts:
        return no_figure(heading, "κ does not vary, and too few runs have a pattern for a correlation.")
    heights, letters = [height for *_, height in parts], iter("abcdef")
    figure = new_figure(PAGE, sum(heights))
    rows = figure.subfigures(len(parts), squeeze=False, height_ratios=heights)[:, 0]
    captions = [draw(row, table, letters) for row, (draw, table, _) in zip(rows, parts, strict=True)]
    return captioned(figure, heading, f"{' '.join(captions)} Lines are 95% intervals. {title}.")


def _of_each_kappa(table: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows that are about one κ, as in `kappa=3`; none unless κ varies."""
    rows = table.assign(kappa=table[column].str.extract(r"^kappa=(\d+)")[0].astype(float)).dropna(subset="kappa")
    return rows if rows.kappa.nunique() > 1 else rows[:0]


def _order_by_kappa(figure: SubFigure, by_kappa: pd.DataFrame, letters: Iterator[str]) -> str:
    order, pairs = figure.subplots(1, 2)
    for ax, statistic, look in (
        (order, "local_nematic", {"color": BLUE, "marker": "o", "label": "measured"}),
        (order, "local_nematic_chance", {"color": GREY, "linestyle": "--", "label": "random headings"}),
        (pairs, "pair_nematic", {"color": GREEN, "marker": "o"}),
    ):
        rows = by_kappa[by_kappa.statistic == statistic]
        _points(ax, rows.kappa.to_numpy(), rows, **look)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.set_xlabel(setting_title("kappa"))
    order.set(ylabel="Local order", ylim=(0, 1.05), title=f"{next(letters)}   Local order against chance")
    order.legend()
    pairs.axhline(0, color=GREY, linestyle="--")
    pairs.set(ylabel="Pair order", title=f"{next(letters)}   Pair order against chance")
    return (
        "Local order falls with the number of neighbours κ even if headings are random. Pair order, the mean of "
        "cos 2(θᵢ − θⱼ) over neighbours, is 0 by chance at every κ. Both are means over all runs."
    )


def _held_fixed(figure: SubFigure, correlations: pd.DataFrame, letters: Iterator[str]) -> str:
    shown = (*MAIN_PAIRS, *UNBIASED_PAIRS)
    headings = {"nothing": "As measured", "kappa": "κ held fixed", ALL_AXES: "All settings held fixed"}
    headings = {given: heading for given, heading in headings.items() if given in set(correlations.given)}
    for ax, given in zip(figure.subplots(1, len(headings), sharey=True, squeeze=False)[0], headings, strict=True):
        for shift, (estimator, words) in zip((-0.15, 0.15), ESTIMATORS.items(), strict=True):
            rows = pd.DataFrame([look_up(correlations, x, y, estimator, given=given) for x, y in shown])
            _points(ax, np.arange(len(shown)) + shift, rows, False, label=words, **_ESTIMATOR_LOOKS[estimator])
        ax.axvline(0, color=GREY, linewidth=0.6)
        ax.set(xlim=(-1, 1), ylim=(len(shown) - 0.5, -0.5), xticks=[-1, 0, 1], xlabel="Spearman ρ")
        ax.set_title(f"{next(letters)}   {headings[given]}")
        ax.set_yticks(range(len(shown)), [pair_title(*pair) for pair in shown])
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return (
        "The correlations are over the runs that are not disordered. The two estimators describe either the network "
        "of a swarm's mean genome, or each agent's network before averaging."
    )


def _within_kappa(figure: SubFigure, correlations: pd.DataFrame, letters: Iterator[str]) -> str:
    found = dict(list(correlations.groupby(["x", "y"])))
    pairs = {pair: found[pair] for pair in MAIN_PAIRS if pair in found}
    for ax, pair in zip(figure.subplots(1, len(pairs), sharex=True, sharey=True, squeeze=False)[0], pairs, strict=True):
        for estimator, rows in pairs[pair].groupby("estimator"):
            _points(ax, rows.kappa.to_numpy(), rows, markersize=2, **_ESTIMATOR_LOOKS[estimator])
        ax.axhline(0, color=GREY, linewidth=0.6)
        ax.set(ylim=(-1, 1), xlabel="κ", ylabel="Spearman ρ")
        ax.set_title(pair_title(*pair).replace(", ", ",\n"), fontsize=6.5)
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        ax.label_outer()
    figure.suptitle(f"{next(letters)}   Within each κ", fontsize=8)
    return "The last row takes the runs of one κ at a time."


def patterns_figure(summary: pd.DataFrame, levels: dict[str, list[str]], title: str) -> Figure:
    heading = "Patterns along each axis"
    if not levels:
        return no_figure(heading, "No setting varies.")
    figure = new_figure(min(PAGE, 1 + 2.6 * len(levels)), 2)
    counts = summary[summary.statistic == "patterns"]
    widths = [max(5, len(values)) ** 0.7 for values in levels.values()]
    panels = figure.subplots(1, len(widths), sharey=True, squeeze=False, width_ratios=widths)[0]
    for ax, (axis, values) in zip(panels, levels.items(), strict=False):
        _points(ax, range(len(values)), counts[counts.within.str.startswith(f"{axis}=")], color=BLUE, marker="o")
        every = math.ceil(len(values) / 9)
        ax.set_xticks(range(0, len(values), every), values[::every])
        ax.set(xlabel=textwrap.fill(setting_title(axis), 14 if len(levels) > 3 else 30), xlim=(-0.5, len(values) - 0.5))
    panels[0].set(ylabel="Patterns", ylim=(0, 1.1 * counts[["value", "high"]].max(axis=None)))
    panels[0].yaxis.set_major_locator(MaxNLocator(integer=True))
    note = "Bars span 95% of single replicates." if counts.low.notna().any() else "Intervals need replicates."
    return captioned(figure, heading, f"The number of distinct regimes at each level of a setting. {note} {title}.")
