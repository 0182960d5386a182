"""The figures of a study of one's own: each quantity against the axes, as curves and as heat maps."""

import math
import textwrap
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from swarmcy.plotting.style import COLUMN, GREY, PAGE, PALETTE, captioned, new_figure, no_figure, save_figure, styled
from swarmcy.plotting.words import MEANINGS, quantity_title, setting_name, setting_title, value_label
from swarmcy.studies.sweep.axes import value_of
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import Sweep

IN_OVERVIEW = 4
_MOST_CURVES, _MOST_COLUMNS, _ROW_INCHES = 7, 4, 1.9


class Scale(NamedTuple):
    """An axis of a panel: a column of labels, and the place of each label."""

    column: str
    places: dict[str, float]
    is_numeric: bool

    @classmethod
    def of(cls, column: str, values: list[Any]) -> "Scale":
        if all(type(value) in (int, float) for value in values):
            return cls(column, {value_label(column, value): value for value in sorted(values)}, True)
        labels = dict.fromkeys(value_label(column, value) for value in values)
        return cls(column, {label: place for place, label in enumerate(labels)}, False)

    def mark(self, axis: Any) -> None:
        axis.set_label_text(setting_title(self.column))
        if not self.is_numeric or (len(self.places) <= 5 and self._is_evenly_spread()):
            is_crowded = axis.axis_name == "x" and len("".join(self.places)) > 24
            slant = {"rotation": 25, "ha": "right"} if is_crowded else {}
            axis.set_ticks(list(self.places.values()), [label[-30:] for label in self.places], **slant)

    def _is_evenly_spread(self) -> bool:
        gaps = np.diff(list(self.places.values()))
        return gaps.min() > gaps.sum() / 8


class Panel(NamedTuple):
    title: str
    rows: pd.DataFrame
    across: Scale
    within: Scale
    """It has a curve for each of these values"""


def draw_quantities(figures: list[Path], quantities: list[str], **inputs: Path) -> None:
    tables, folder = Tables(**inputs), figures[0].parent
    panels = _panels(tables)
    kinds = dict.fromkeys(kind for sweep in tables.study.sweeps for kind in sweep.kinds)
    with styled():
        first = {name: quantity_title(name) for name in quantities[:IN_OVERVIEW]}
        save_figure(_figure(panels, first, "Overview", with_maps=False), folder / "overview")
        for quantity in quantities:
            titles = {
                f"{quantity}_{kind}" if kind else quantity: quantity_title(quantity, kind) for kind in ("", *kinds)
            }
            save_figure(_figure(panels, titles, titles[quantity], with_maps=True), folder / quantity)


def _panels(tables: Tables) -> list[Panel]:
    """A sweep with two axes or more has its own panel. Sweeps with the same one axis, or with none, share one."""
    panels, sharing = [], dict[tuple[str, ...], list[Sweep]]()
    for sweep in tables.study.sweeps:
        if len(sweep.axes) < 2:
            sharing.setdefault(tuple(sweep.axes), []).append(sweep)
            continue
        scales = [Scale.of(axis, sweep.levels(axis)) for axis in sweep.axes]
        across, within, *others = sorted(scales, key=lambda scale: (not scale.is_numeric, -len(scale.places)))
        averaged = ", ".join(setting_name(scale.column) for scale in others)
        title = sweep.name * (len(tables.study.sweeps) > 1) + f"\nmean over {averaged}" * bool(others)
        panels.append(Panel(title.strip(), _labelled(tables, sweep), across, within))
    for axes, sweeps in sharing.items():
        names = Scale.of("sweep", [sweep.name for sweep in sweeps])
        across = Scale.of(axes[0], [value for sweep in sweeps for value in sweep.levels(axes[0])]) if axes else names
        panels.append(Panel("", pd.concat(_labelled(tables, sweep) for sweep in sweeps), across, names))
    return panels


def _labelled(tables: Tables, sweep: Sweep) -> pd.DataFrame:
    """The sweep's conditions, with labels in place of its axes' values."""
    rows = tables.of(sweep, "conditions").assign(sweep=sweep.name)
    for axis in sweep.axes:
        rows[axis] = rows.condition.map(pd.Series([value_label(axis, value_of(s, axis)) for s in sweep.conditions]))
    return rows


def _figure(panels: list[Panel], titles: dict[str, str], heading: str, with_maps: bool) -> Figure:
    """A block for each quantity, and one more for its heat maps. What is undefined in a panel is left out."""
    blocks = []
    for quantity, title in titles.items():
        own = [
            panel._replace(rows=panel.rows[panel.rows.quantity == quantity].dropna(subset="mean")) for panel in panels
        ]
        curves = [panel for panel in own if len(panel.rows)]
        maps = [panel for panel in curves if with_maps and panel.within.column != "sweep"]
        blocks += [(draw, title, some) for draw, some in ((_curves, curves), (_maps, maps)) if some]
    if not blocks:
        return no_figure(heading, "No run has a value.")
    columns = min(len(panels), _MOST_COLUMNS)
    beside = 2 if columns == 1 and len(blocks) > 1 else 1
    rows, height = math.ceil(len(blocks) / beside), _ROW_INCHES * math.ceil(len(panels) / columns)
    figure = new_figure(min(PAGE, COLUMN + 1.8 * (columns * beside - 1)), max(2.4, rows * height + 0.3))
    for part, (draw, title, some) in zip(figure.subfigures(rows, beside, squeeze=False).flat, blocks, strict=False):
        shape = math.ceil(len(some) / columns), columns
        draw(part, [part.add_subplot(*shape, number + 1) for number in range(len(some))], some, title)
    meanings = [f"{titles[name]}: " * (titles[name] != heading) + MEANINGS[name] for name in titles if name in MEANINGS]
    return captioned(figure, heading, " ".join([*meanings, _method(panels, any(b[0] is _maps for b in blocks))]))


def _method(panels: list[Panel], has_maps: bool) -> str:
    text = "A point is one run; intervals need replicates."
    if any(panel.rows.low.notna().any() for panel in panels):
        text = "A point is the mean over the replicates, which are repeats with other random numbers, and a bar is its "
        text += "95% interval (Student's t)."
    if any("mean over" in panel.title for panel in panels):
        text += " A mean over further axes has no bar."
    return text + " The heat map shows the same means." * has_maps


def _points(panel: Panel) -> pd.DataFrame:
    """By the places within and across. A mean over further axes has no interval."""
    groups = panel.rows.groupby([panel.rows[s.column].map(s.places).to_numpy() for s in (panel.within, panel.across)])
    points = groups[["mean", "low", "high"]].mean()
    points.loc[groups.size() > 1, ["low", "high"]] = np.nan
    return points


def _curves(figure: SubFigure, axes: list[Axes], panels: list[Panel], title: str) -> None:
    legends = set()
    for ax, panel in zip(axes, panels, strict=True):
        points, within = _points(panel), panel.within
        labels = list(within.places)
        if within.is_numeric and len(labels) > _MOST_CURVES:  # the heat map has them all
            labels = [labels[i] for i in np.linspace(0, len(labels) - 1, _MOST_CURVES).round().astype(int)]
        colours = colormaps["viridis"](np.linspace(0, 0.85, len(labels))) if within.is_numeric else PALETTE
        for number, label in enumerate(labels):
            if within.places[label] in points.index.levels[0]:
                curve, colour = points.loc[within.places[label]], colours[number % len(colours)]
                line = ("-", "--", ":")[number // len(colours) % 3] if panel.across.is_numeric else ""
                ax.plot(curve["mean"], f"o{line}", color=colour, markersize=2.5, label=f" {label}")
                ax.vlines(curve.index, curve.low, curve.high, color=colour, linewidth=0.7, alpha=0.6)
        panel.across.mark(ax.xaxis)
        if not panel.across.is_numeric:
            ax.set_xlim(-0.5, len(panel.across.places) - 0.5)
        if len(labels) > 1 and within != panel.across and (legend := (within.column, *labels)) not in legends:
            name = textwrap.fill(setting_title(within.column), 12)
            ax.legend(title=name, handlelength=1.2, labelspacing=0.2, title_fontsize=7)
            legends.add(legend)
        ax.set_title(panel.title)
        if ax is not axes[0]:
            ax.sharey(axes[0])
    axes[0].autoscale(axis="y")
    axes[0].set_ylabel(title)


def _maps(figure: SubFigure, axes: list[Axes], panels: list[Panel], title: str) -> None:
    """A cell reaches halfway to its neighbours. One that was not run is grey."""
    grids = [_points(panel)["mean"].unstack() for panel in panels]
    least, most = min(grid.min(axis=None) for grid in grids), max(grid.max(axis=None) for grid in grids)
    colours = colormaps["viridis"].with_extremes(bad=GREY)
    for ax, panel, grid in zip(axes, panels, grids, strict=True):
        across, up = list(panel.across.places.values()), list(panel.within.places.values())
        cells = grid.reindex(index=up, columns=across)
        mesh = ax.pcolormesh(across, up, cells, shading="nearest", cmap=colours, vmin=least, vmax=most)
        panel.across.mark(ax.xaxis)
        panel.within.mark(ax.yaxis)
        ax.set_title(panel.title)
    figure.colorbar(mesh, ax=axes, label=title)
