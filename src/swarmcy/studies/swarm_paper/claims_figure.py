"""The main claims at a glance: the paper's value, ours, and ours with the swept settings held fixed."""

import textwrap

import pandas as pd
from matplotlib.figure import Figure

from swarmcy.plotting.scorecard import verdict_label
from swarmcy.plotting.style import BLUE, COLUMN, GREY, INK, VERMILION, captioned, new_figure
from swarmcy.plotting.words import signed
from swarmcy.studies.swarm_paper.claims import main_claims


def claims_figure(scorecard: pd.DataFrame, title: str) -> Figure:
    """`scorecard` is one sweep's rows."""
    claims, rows = main_claims(), scorecard.set_index("claim")
    figure = new_figure(COLUMN, 0.92 * len(claims) + 0.35, layout=None)
    margins = {"left": 0.25, "right": 0.865, "top": 0.925, "bottom": 0.095, "hspace": 0.8}
    for ax, claim in zip(figure.subplots(len(claims), sharex=True, gridspec_kw=margins), claims, strict=True):
        row, paper = rows.loc[claim.id], claim.paper or 0
        marks = [
            ("Paper", INK, "D", paper, paper, paper),
            ("Ours", BLUE, "o", row.ours, row.low, row.high),
            ("Settings fixed", VERMILION, "s", row.held, row.held_low, row.held_high),
        ]
        ax.axvspan(paper - claim.margin, paper + claim.margin, color="#E6E6E6", linewidth=0)
        ax.axvline(0, color=GREY, linewidth=0.6)
        for place, (name, colour, marker, value, low, high) in enumerate(marks):
            ax.plot([low, high], [place, place], color=colour)
            ax.plot(value, place, marker, color=colour, markersize=3.5, clip_on=False)
            ax.text(-1.06, place, name, color=colour, ha="right", va="center")
            ax.text(1.42, place, signed(value), color=colour, ha="right", va="center")
        ax.set(xlim=(-1, 1), ylim=(2.6, -0.6), yticks=[], xticks=[-1, -0.5, 0, 0.5, 1], xlabel="Rank correlation")
        ax.spines["left"].set_visible(False)
        ax.spines["bottom"].set_color(GREY)
        ax.label_outer(remove_inner_ticks=True)
        ax.text(-1.79, -0.9, textwrap.fill(claim.text, 36), weight="bold", va="bottom", fontsize=7.5)
        ax.text(1.39, -1.1, ha="right", va="bottom", **verdict_label(row.verdict))
    return captioned(
        figure,
        "The paper's main claims",
        "Each is a Spearman rank correlation over the runs that form a pattern. Lines are 95% intervals, and a claim "
        "is reproduced if ours lies inside the grey band. “Settings fixed” is ours once the effect of each swept "
        f"setting is taken out. {title}.",
    )
