"""Figure 2: the phase map."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from scipy.ndimage import gaussian_filter

from swarmcy.plotting.regime_style import regime_key, regime_look
from swarmcy.plotting.style import INK, PAGE, captioned, new_figure
from swarmcy.plotting.words import setting_name, setting_title
from swarmcy.studies.swarm_paper.phase_field import interpolate, label_field
from swarmcy.studies.sweep.captions import axis_roles, level_labels, pattern_count, title, with_places
from swarmcy.studies.sweep.patterns import usual_regimes
from swarmcy.studies.sweep.settings import Sweep

_PIXELS, _MOST_PANELS = 240, 4
_KEY_STYLE: dict[str, Any] = {
    "alignment": "left",
    "labelspacing": 0.3,
    "handlelength": 1.2,
    "title_fontproperties": {"weight": "bold"},
}
_Labels = dict[str, list[str]]  # of the levels of each axis


def phase_figure(runs: pd.DataFrame, sweep: Sweep) -> Figure:
    labels = level_labels(sweep)
    runs, roles, about = with_places(runs, sweep), axis_roles({a: len(v) for a, v in labels.items()}), title(sweep)
    for axis in (axis for axis in labels if axis not in roles.values()):
        runs, about = runs[runs[axis] == 0], f"{about}, {setting_name(axis)} = {labels[axis][0]}"
    rows, columns = (_panel_levels(len(labels[roles[role]])) if role in roles else [0] for role in ("rows", "columns"))
    runs = runs.assign(**{role: runs[roles[role]] if role in roles else 0 for role in ("x", "y", "rows", "columns")})
    runs = runs[runs["rows"].isin(rows) & runs["columns"].isin(columns)]
    observed = sorted(set(usual_regimes(runs).regime))
    key_height = 0.3 + 0.135 * max(map(len, regime_key(observed).values()), default=0)
    height = (max(1.75, 2.6 / len(rows)) * len(rows) if "y" in roles else 0.5) + key_height + 0.65
    figure = new_figure(PAGE, height, layout=None)
    margins = {"left": 0.085, "right": 0.965, "top": 1 - 0.2 / height, "bottom": (key_height + 0.45) / height}
    spacing = margins | {"wspace": 0.06, "hspace": 0.12}
    for (i, j), ax in np.ndenumerate(figure.subplots(len(rows), len(columns), squeeze=False, gridspec_kw=spacing)):
        shown = runs[(runs["rows"] == rows[i]) & (runs["columns"] == columns[j])]
        _draw_panel(ax, shown, observed, roles, labels)
        ax.label_outer()
        if (axis := roles.get("columns", "")) and i == 0:
            ax.set_title(f"{setting_name(axis)} = {labels[axis][columns[j]]}", loc="left", pad=3)
        if (axis := roles.get("rows", "")) and j == len(columns) - 1:
            text = f"{setting_name(axis)} = {labels[axis][rows[i]]}"
            ax.text(1.03, 0.5, text, transform=ax.transAxes, rotation=-90, va="center")
    _draw_key(figure, observed, key_height / height)

    caption = "A point is one combination of settings. Its colour and marker give its regime. "
    if sweep.every > 1:
        caption += "White cells were not run. "
    else:
        caption += "The field between points is interpolated, with a line where the regime changes. "
    caption += "Levels are evenly spaced. "
    for role in (role for role in ("columns", "rows") if role in roles):
        words = setting_title(roles[role])
        caption += f"The {role} of panels differ in {words[0].lower()}{words[1:]}. "
    caption += "A panel's patterns are its distinct regimes"
    if sweep.replicates > 1:
        caption += ", counted in each replicate and averaged. A point shows the most frequent regime of its "
        caption += f"{sweep.replicates} replicates, and is larger the more they agree"
    return captioned(figure, "Figure 2: the phase map", f"{caption}. {about}.")


def _panel_levels(count: int) -> list[int]:
    """The middles of equal parts: of κ = 1..9, the paper's 2, 4, 6 and 8."""
    if count <= _MOST_PANELS + 1:
        return list(range(count))
    return [int((i + 0.5) * count / _MOST_PANELS) for i in range(_MOST_PANELS)]


def _draw_panel(ax: Axes, runs: pd.DataFrame, observed: list[str], roles: dict[str, str], labels: _Labels) -> None:
    if runs.empty:  # a thinned grid can miss a panel
        ax.set_axis_off()
        return
    across, up = (labels.get(roles.get(role, ""), []) for role in "xy")
    most_across = 5 if "columns" in roles else 12
    for role, texts, line, most in (("x", across, ax.xaxis, most_across), ("y", up, ax.yaxis, 11)):
        every = math.ceil(len(texts) / most) or 1
        line.set_ticks(range(0, len(texts), every), texts[::every])
        line.set_label_text(setting_title(roles.get(role, "")))
    points, width, height = usual_regimes(runs), len(across) or 1, len(up) or 1
    extent = (-0.5, width - 0.5, -0.5, height - 0.5)
    if len(points) < width * height:  # a thinned grid has no field
        ax.bar(points.x, 1, 1, points.y - 0.5, color=[regime_look(regime).colour for regime in points.regime])
    else:
        regimes = np.empty((height, width), object)
        regimes[points.y, points.x] = points.regime.to_numpy()
        _draw_field(ax, regimes, observed, extent)
    for regime, same in points.groupby("regime"):
        look, areas = regime_look(regime), np.where(same.repeats.isna(), 8, 3 + 11 * same.repeats)
        face = look.ink if look.marker else look.colour
        ax.scatter(same.x, same.y, areas, face, marker=look.marker or ".", edgecolors=INK, linewidths=0.35, zorder=3)
    ax.set(xlim=extent[:2], ylim=extent[2:])
    ax.spines[:].set_visible(True)
    ax.set_title(pattern_count(runs), loc="right", fontsize=6.5, pad=3)


def _draw_field(ax: Axes, regimes: np.ndarray, observed: list[str], extent: tuple[float, float, float, float]) -> None:
    colours = np.array([[to_rgb(regime_look(regime).colour) for regime in row] for row in regimes])
    image = interpolate(colours, _PIXELS, _PIXELS).clip(0, 1)
    ax.imshow(image, origin="lower", extent=extent, aspect="auto", interpolation="none")
    # A region's outline is a curve, where its blurred mask outweighs every other.
    field = label_field(regimes, observed, _PIXELS, _PIXELS)
    masks = np.array([gaussian_filter((field == number).astype(np.float32), 1.2) for number in np.unique(field)])
    for number in range(len(masks) - 1):
        if (lead := masks[number] - np.delete(masks, number, axis=0).max(axis=0)).max() > 0:
            ax.contour(lead, [0], colors="white", linewidths=0.35, origin="lower", extent=extent)


def _draw_key(figure: Figure, observed: list[str], top: float) -> None:
    for (heading, looks), left in zip(regime_key(observed).items(), (0.08, 0.29, 0.49, 0.8), strict=False):
        handles = [
            Line2D([], [], ls="", marker=look.marker, ms=5, mew=0.5, mec=INK, mfc=look.ink)
            if look.marker
            else Patch(facecolor=look.colour)
            for look in looks.values()
        ]
        figure.legend(handles, looks, title=heading, loc="upper left", bbox_to_anchor=(left, top), **_KEY_STYLE)
