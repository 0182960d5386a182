"""The page that compares the recordings of a sample sheet, and its figures."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from swarmcy.plotting.page import write_page
from swarmcy.plotting.style import COLUMN, INK, PAGE, PALETTE, captioned, new_figure, save_figure, styled
from swarmcy.plotting.words import MEANINGS, quantity_title
from swarmcy.studies.recordings.comparison import QUANTITIES

QUALITY = {
    "missing_share": "Positions missing",
    "jump_share": "Steps that are jumps",
    "frames_used": "Frames used",
    "group_size": "Animals seen",
}
TITLES = {name: quantity_title(name.removesuffix("_robust")) for name in QUANTITIES}
LISTED = ("polarization", "rotation", "speed", "nearest_distance")
PANEL_WIDTH = 1.8  # inches
UNEQUAL_LOSS = 0.05  # between two treatments' mean shares of missing positions, for the page to say so
DOTS = "A dot is a recording, and a bar is its treatment's mean."


@styled()
def write_recordings_page(
    folder: Path,
    samples: dict[str, dict[str, Any]],
    table: pd.DataFrame,
    equalized: pd.DataFrame,
    comparisons: pd.DataFrame,
    drawn: dict[str, int],
    units: dict[str, str],
) -> None:
    titles = {name: TITLES[name] + (f" ({units[name]})" if name in units else "") for name in equalized}
    listed = {name: titles[name] for name in [*(name for name in LISTED if name in titles), *titles]}
    equal = (
        f"{DOTS} Fewer animals seem more ordered and farther apart, so each recording is measured on the same number, "
        f"drawn at random in each frame: {drawn['polarization']} for headings and {drawn['area']} for distances."
    )
    for stem, values, panels, width, title, caption in (
        ("quality", table, QUALITY, COLUMN, "Quality of the tracks", DOTS),
        ("overview", equalized, dict([*listed.items()][: len(LISTED)]), COLUMN, "The treatments", equal),
        ("treatments", equalized, titles, PAGE, "All that is compared", equal),
    ):
        figure = _by_treatment(values[[*panels]], table.treatment, panels, width)
        save_figure(captioned(figure, title, caption), folder / stem)
    quality = table[[*QUALITY]].assign(
        **{name: table[name].map("{:.1%}".format, na_action="ignore") for name in QUALITY if "share" in name}
    )
    facts = pd.DataFrame({"Recording": table["name"], "Treatment": table.treatment})
    means = table[[name for name in LISTED if name in titles]].rename(columns=titles).assign(Regime=table.regime)
    write_page(
        folder / "report.html",
        "recordings/templates/report.html",
        folder=folder,
        samples=samples,
        sizes=table.treatment.value_counts(sort=False).to_dict(),
        unequal_loss=np.ptp(table.groupby("treatment").missing_share.mean()) > UNEQUAL_LOSS,
        unlike=[title.lower() for name, title in TITLES.items() if name not in titles],
        shares_files=len({tuple(sample["files"]) for sample in samples.values()}) < len(samples),
        tested=comparisons.p.count(),
        clear=[row for row in comparisons.replace({"quantity": TITLES}).itertuples() if row.p_holm < 0.05],
        differences={
            pair: _readable(rows, titles) for pair, rows in comparisons.groupby(["treatment", "reference"], sort=False)
        },
        quality=facts.join(quality.rename(columns=QUALITY)),
        means=facts.join(means),
        meanings={TITLES[name]: MEANINGS[name].replace("agent", "animal") for name in TITLES if name in MEANINGS},
    )


def _readable(rows: pd.DataFrame, titles: dict[str, str]) -> pd.DataFrame:
    shown = rows[["difference", "low", "high", "p", "p_holm"]].map(_three_digits, na_action="ignore")
    interval = [f"{low} to {high}" if pd.notna(low) else low for low, high in zip(shown.low, shown.high, strict=True)]
    columns = {"Difference": shown.difference, "95% interval": interval, "p": shown.p, "p, corrected": shown.p_holm}
    return pd.DataFrame({"Quantity": rows.quantity.map(titles)} | columns)


def _three_digits(value: float) -> str:
    """Speeds and areas come in any magnitude."""
    return f"{float(f'{value:.3g}'):g}".replace("-", "−")


def _by_treatment(values: pd.DataFrame, treatments: pd.Series, titles: dict[str, str], width: float) -> Figure:
    """A panel per column, with a row per treatment: a dot for each recording, and a bar at their mean."""
    places, names = pd.factorize(treatments)
    groups = values.groupby(places)
    heights = places + 0.6 * ((groups.cumcount() + 0.5) / np.bincount(places)[places] - 0.5)
    colours = [PALETTE[place % 6] for place in places]  # the seventh is too pale for dots
    per_row = round(width / PANEL_WIDTH)
    rows = -(-len(titles) // per_row)
    figure = new_figure(width, rows * (0.6 + 0.3 * min(len(names), 20)))
    axes = figure.subplots(rows, per_row, sharey=True, squeeze=False).ravel()
    for ax, (column, title) in zip(axes, titles.items(), strict=False):
        ax.scatter(values[column], heights, 12, colours, linewidths=0, clip_on=False, zorder=3)
        ax.vlines(groups[column].mean(), np.arange(len(names)) - 0.4, np.arange(len(names)) + 0.4, INK, linewidth=0.8)
        ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
        ax.set_title(title.replace(" (", "\n("))
        ax.set_xlim(0, 1.05 * values[column].max() if values[column].max() > 0 else 1)
        if column.endswith("_share"):
            ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    for ax in axes[len(titles) :]:
        ax.remove()
    axes[0].set_yticks(np.arange(len(names)), [name[:20] for name in names])
    axes[0].set_ylim(len(names) - 0.5, -0.5)
    return figure
