"""Figures 1, 3 and 6: an agent and its network, a swarm of each regime, and fitness over time."""

import itertools
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Wedge

from swarmcy.plotting.snapshots import draw_frame, draw_heading_key
from swarmcy.plotting.style import BLUE, GREY, INK, PAGE, PURPLE, SKY, VERMILION, captioned, new_figure, no_figure
from swarmcy.studies.sweep.films import centred
from swarmcy.swarm.run import Run


def model_figure() -> Figure:
    figure = new_figure(PAGE, 2.6)
    scene, network = figure.subplots(1, 2)
    heading, sensed = 35, np.array([0.8 - 0.12j, 0.3 + 1.05j, 1.4 + 0.3j])
    others = np.array([-0.55 - 0.2j, 0.1 - 0.7j, -0.9 + 0.8j, 1.9 + 0.05j, 0.8 + 1.75j])
    scene.add_patch(Wedge((0, 0), 2.1, heading - 60, heading + 60, color=PURPLE, alpha=0.18, linewidth=0))
    scene.scatter(others.real, others.imag, 30, GREY)
    scene.scatter(sensed.real, sensed.imag, 30, BLUE, zorder=3)
    for slot, place in zip("₁₂₃", sensed, strict=True):
        _arrow(scene, place, 0, BLUE)
        scene.annotate(f"y{slot}", (place.real, place.imag), (5, 3), textcoords="offset points", color=BLUE)
    _arrow(scene, 0, 0.75 * np.exp(1j * np.radians(heading)), VERMILION)
    scene.scatter([0], [0], 45, VERMILION, zorder=3)
    scene.text(-0.12, 0.02, "x", color=VERMILION, ha="right")
    scene.text(0.62, 0.48, "θ", color=VERMILION)
    scene.text(1.0, -0.42, "field of view", color="#8F4A73")
    scene.set(xlim=(-1.1, 2.2), ylim=(-1, 2.15), aspect="equal", title="a   The κ = 3 nearest agents in view")

    layers = [x + 1j * (np.arange(units) - (units - 1) / 2) for x, units in enumerate((6, 8, 1))]
    links = [
        [(a.real, a.imag), (b.real, b.imag)] for left, right in itertools.pairwise(layers) for a in left for b in right
    ]
    network.add_collection(LineCollection(links, colors=GREY, linewidths=0.4))
    for units, colour in zip(layers, (BLUE, SKY, VERMILION), strict=True):
        network.scatter(units.real, units.imag, 70, colour, zorder=3)
    for slot, height in zip("₁₂₃", (2, 0, -2), strict=True):
        network.text(-0.14, height, f"x − y{slot}", ha="right", va="center", color=BLUE)
    for x, text in enumerate(("inputs v", "h = tanh(Wv + b)", "Y = tanh(u·h + c)")):
        network.text(x, -4.6, text, ha="center")
    network.text(2.12, 0, "steers θ", va="center", color=VERMILION)
    network.set(xlim=(-0.6, 2.7), ylim=(-5, 4), title="b   Each agent's own network")
    scene.set_axis_off()
    network.set_axis_off()
    return captioned(
        figure,
        "Figure 1: the model",
        "(a) An agent at x, with heading θ, senses where its κ nearest neighbours y are, within its field of view. "
        "(b) Its own network turns these offsets into one output Y, which steers it. Evolution changes the weights.",
    )


def _arrow(ax: Axes, start: complex, end: complex, colour: str) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "shrinkA": 3, "shrinkB": 4}
    ax.annotate("", (end.real, end.imag), (start.real, start.imag), arrowprops=style)


def regimes_figure(examples: Sequence[tuple[pd.Series, Run, str]], title: str) -> Figure:
    """Each example is a row of the table of runs, the run, and a caption."""
    rows, columns = math.ceil(len(examples) / 4), min(len(examples), 4)
    figure = new_figure(PAGE * columns / 4, 2.3 * rows)
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(len(examples))]
    for letter, ax, (row, run, caption) in zip("abcdefghijkl", panels, examples, strict=False):
        box = run.settings.box
        draw_frame(ax, centred(run.positions[-1:], run.settings)[0], run.headings[-1], box)
        if "flowing" in row.regime or row.regime == "uniform polarized":
            direction = 0.07 * box * np.exp(1j * np.arctan2(row.drift_y, row.drift_x))
            _arrow(ax, 0.1 * box * (1 + 1j) - direction * 1.3, 0.1 * box * (1 + 1j) + direction * 1.3, INK)
        ax.set_title(textwrap.fill(f"{letter}   {row.regime}", 30), loc="left", fontsize=7)
        ax.set_xlabel(textwrap.fill(caption, 34), fontsize=6, labelpad=2)
    draw_heading_key(panels[0].inset_axes((0.8, 0.8, 0.19, 0.19)))
    return captioned(
        figure,
        "Figure 3: the most frequent regimes",
        "The last frame of a typical run of each. A dart is an agent, and its colour is its heading, as the ring in "
        f"the first panel shows. A black arrow is the direction in which the swarm drifts. {title}.",
    )


def fitness_figure(details: Sequence[Mapping[str, Any]], groups: Sequence[str], title: str) -> Figure:
    """`details` holds the curves of one run for each condition, and `groups` the curve that each is averaged into."""
    heading = "Figure 6: fitness over time"
    if not any(len(run["curve_steps"]) > 1 and np.isfinite(run["fitness_curve"]).any() for run in details):
        return no_figure(heading, "The runs are too short for a curve, or nothing in them has a fitness.")
    figure = new_figure(PAGE, 2.6)
    names = list(dict.fromkeys(groups))
    colours = colormaps["viridis"](np.linspace(0, 0.9, len(names)))
    for ax, curve in zip(figure.subplots(1, 2), ("fitness", "shared_fitness"), strict=True):
        for name, colour in zip(names, colours, strict=True):
            members = [run for run, group in zip(details, groups, strict=False) if group == name]
            steps, values = (
                np.concatenate([[], *(run[key] for run in members)]) for key in ("curve_steps", f"{curve}_curve")
            )
            ax.plot(pd.Series(values).groupby(steps / 1000).mean(), color=colour, label=name)
        ax.set(xlabel="Steps (thousands)", ylabel=f"Mean {curve.replace('_', ' ')}", xlim=(0, None), ylim=(0, None))
    if 1 < len(names) <= 12:
        figure.legend(*ax.get_legend_handles_labels(), loc="outside right center")
    return captioned(
        figure,
        heading,
        "Mean fitness over the first replicate of the other settings. An agent's fitness is its mean score so far, "
        "so it rises as a swarm gathers even without evolution. Shared fitness, on which agents are selected, is "
        "fitness divided by how many others have a similar genome. The colours run "
        f"from {names[0]} (dark) to {names[-1]}. {title}.",
    )
