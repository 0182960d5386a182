"""One look for every figure: journal widths, legible type, and colours that colour-blind readers can tell apart."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import matplotlib.style
from matplotlib.figure import Figure

from swarmcy.files import atomic

PAGE, COLUMN = 7.2, 3.6  # a journal's widths, in inches. A column can be read on a phone.
# The palette of Okabe and Ito.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#F0E442")
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, YELLOW = PALETTE
GREY, INK = "#999999", "#222222"
_DPI = 200

STYLE = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.titley": 1.0,  # or Matplotlib measures every tick label again and again to place a title
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 1.2,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "text.parse_math": False,  # a user's names are text; write symbols in Unicode
    "pdf.fonttype": 42,
    "savefig.dpi": _DPI,
}


@contextmanager
def styled() -> Iterator[None]:
    """STYLE within a block or, as `@styled()`, a function. The caller's own settings come back afterwards."""
    with matplotlib.style.context(STYLE, after_reset=True):
        yield


def new_figure(width: float, height: float, layout: Literal["constrained"] | None = "constrained") -> Figure:
    """Make it and draw on it within `styled`, since each artist reads the style as it is made."""
    return Figure(figsize=(width, height), layout=layout)


def captioned(figure: Figure, title: str, caption: str) -> Figure:
    """The words are not drawn. They go into the figure's files, where the pages and the docs find them."""
    figure.set_label(f"{title}\n{caption}")
    return figure


def no_figure(title: str, reason: str) -> Figure:
    """In place of empty panels. A page shows only the words."""
    figure = new_figure(PAGE, 0.6, layout=None)
    figure.text(0.01, 0.5, textwrap.fill(f"{title}. {reason}", 120), va="center")
    return captioned(figure, title, reason)


@styled()
def save_figure(figure: Figure, stem: Path) -> None:
    """Write `stem`.png and `stem`.pdf."""
    title, _, caption = str(figure.get_label()).partition("\n")
    if engine := figure.get_layout_engine():  # left to `savefig`, each file would be laid out, and drawn twice
        figure.set_dpi(_DPI)
        engine.execute(figure)
        figure.set_layout_engine(None)
    with atomic(f"{stem}.png") as partial:
        figure.savefig(partial, metadata={"Title": title, "Description": caption, "Panels": str(len(figure.axes))})
    with atomic(f"{stem}.pdf") as partial:
        figure.savefig(partial, metadata={"Title": title, "Subject": caption, "CreationDate": None})
