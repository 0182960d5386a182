"""One frame of a group: a dart per individual, which points along its heading and is coloured by it."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap

from swarmcy.report.style import GREY

# Cyclic and safe for colour-blind readers; darkened, since its lightest part would vanish on white.
HEADING_COLOURS = ListedColormap(0.8 * colormaps["twilight"](np.linspace(0, 1, 256))[:, :3] ** 0.8)
DART = np.array([0.6, -0.4 + 0.33j, -0.2, -0.4 - 0.33j])
DIAMOND = 0.25 * np.array([1, 1j, -1, -1j])  # for an individual without a heading


def draw_frame(ax: Axes, positions: np.ndarray, headings: np.ndarray, box: float) -> PolyCollection:
    """Draw positions (individual, xy) and headings in a square box."""
    frame_view(ax, np.array([[0, 0], [box, box]]))
    darts = add_darts(ax)
    place_darts(darts, positions, headings, dart_length(box, len(positions)))
    return darts


def frame_view(ax: Axes, corners: np.ndarray) -> None:
    """Show the rectangle between two corners, true to scale, in a thin frame."""
    ax.set(xlim=tuple(corners[:, 0]), ylim=tuple(corners[:, 1]), xticks=[], yticks=[], aspect="equal")
    ax.spines[:].set_visible(True)
    ax.spines[:].set_color(GREY)


def dart_length(view: float, group_size: float) -> float:
    return view * min(0.04, 0.3 / group_size**0.5)


def add_darts(ax: Axes) -> PolyCollection:
    darts = PolyCollection([], edgecolors="white", linewidths=0.15, zorder=3)
    ax.add_collection(darts, autolim=False)
    return darts


def place_darts(darts: PolyCollection, positions: np.ndarray, headings: np.ndarray, length: float) -> None:
    known = ~np.isnan(headings)[:, None]
    outlines = length * np.where(known, DART * np.exp(1j * headings[:, None]), DIAMOND)
    darts.set_verts(positions[:, None] + np.stack([outlines.real, outlines.imag], axis=-1))  # type: ignore[arg-type]
    darts.set_facecolor(HEADING_COLOURS.with_extremes(bad=GREY)(headings / (2 * np.pi) % 1))  # type: ignore[arg-type]
