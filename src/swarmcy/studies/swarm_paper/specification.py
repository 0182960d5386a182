"""The specification curve: which of the paper's claims hold however its text is read, and which choices decide."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from swarmcy.files import copy_files, write_table
from swarmcy.pipeline.tables import read_table
from swarmcy.plotting.page import write_page
from swarmcy.plotting.style import BLUE, GREY, PAGE, VERMILION, captioned, new_figure, save_figure, styled
from swarmcy.plotting.words import signed
from swarmcy.settings import label
from swarmcy.studies.swarm_paper.claims import SwarmClaim, fitted_claims, main_claims
from swarmcy.studies.swarm_paper.search import ROUNDS, SURVEY, read_design
from swarmcy.studies.sweep.names import pair_name, pair_title

_VIEWS = {"": "as it stands", "held_": "swept settings held fixed"}  # by the prefix of their columns
_DECIDING, _BEST_MODELS, _BINS = 2, 8, 20


@styled()
def write_chapter(readings: Path, shares: Path, figure: list[Path], page: Path) -> None:
    table = read_table(readings)
    write_table(shares, pd.DataFrame(count_shares(_surveyed(table))).round(4))
    save_figure(curve_figure(_surveyed(table)), figure[0].with_suffix(""))
    files = {"curve": figure[0], "readings_file": readings, "shares_file": shares}
    write_page(page, "swarm_paper/templates/search.html", page.parents[2], **files, **_findings(table))


def write_docs(readings: Path, figure: Path, page: Path, images: list[Path]) -> None:
    copy_files([figure], images)
    write_page(page, "swarm_paper/templates/search.md", curve=figure, **_findings(read_table(readings)))


def _surveyed(table: pd.DataFrame) -> pd.DataFrame:
    """The survey alone is balanced, so shares are counted in it, unless the config has dropped it."""
    return table[table["round"] == SURVEY] if (table["round"] == SURVEY).any() else table


def _choices(readings: pd.DataFrame) -> pd.DataFrame:
    """Those that vary, in words."""
    choices = readings.iloc[:, 1 : readings.columns.tolist().index("error_of_ten")]
    return pd.DataFrame(
        {name: [label(str(name), v) for v in c] for name, c in choices.items() if c.nunique() > 1}, choices.index
    )


def _pair_claims() -> list[SwarmClaim]:
    """The paper's Figure 4A."""
    return [claim for claim in fitted_claims() if claim.is_plain_pair]


def count_shares(readings: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """For each claim and view, a row for all readings and one for those that take each option of each choice."""
    groups = [("all", "", readings)]
    groups += [(name, option, rows) for name, c in _choices(readings).items() for option, rows in readings.groupby(c)]
    for claim in _pair_claims():
        for prefix, view in _VIEWS.items():
            for choice, option, rows in groups:
                values = rows[prefix + claim.id].dropna()
                yield {
                    **{"claim": claim.id, "view": view, "choice": choice, "option": option, "readings": len(values)},
                    **{"mean": values.mean(), "median": values.median()},
                    "with_sign": (np.sign(values) == claim.sign).mean(),
                    "within_margin": ((values - claim.paper).abs() <= claim.margin).mean() if claim.paper else np.nan,
                }


def _findings(table: pd.DataFrame) -> dict[str, Any]:
    shares, choices = pd.DataFrame(count_shares(_surveyed(table))), _choices(table)
    rows, sentences = [], []
    for claim in _pair_claims():
        views = [shares[(shares.claim == claim.id) & (shares.view == view)] for view in _VIEWS.values()]
        rows += [_shown_shares(claim, view) for view in views]
        if claim.headline:
            plain, held = rows[-2:]
            sentences.append(
                f"{claim.text}: {plain['With the sign']} of the readings have this sign, and "
                f"{plain['Within the margin']} come within {claim.margin:g} of the paper's value. "
                f"With the swept settings held fixed, {held['With the sign']} have the sign."
            )
    # The table is sorted, so a model's first row has its best estimators.
    models = table.drop_duplicates(table.columns[: table.columns.tolist().index("controller")].tolist())
    rounds = {name: own for name in ROUNDS if len(own := models[models["round"] == name])}
    return {
        "tried": len(choices.drop_duplicates()),
        "estimators": len(table) // len(models),
        "rounds": rounds,
        "sentences": sentences,
        "shares": pd.DataFrame(rows),
        "winner": _in_words(choices.iloc[0]),
        "best": {name: _best(own[:_BEST_MODELS], choices) for name, own in rounds.items()},
    }


def _shown_shares(claim: SwarmClaim, shares: pd.DataFrame) -> dict[str, Any]:
    whole = shares.iloc[0]
    return {
        "Pair": pair_name(**claim.correlation),
        "Paper": signed(claim.paper) if claim.paper else claim.not_run()["paper"],
        "View": whole["view"],
        "Readings": whole.readings,
        "Median ρ": signed(whole["median"]),
        "With the sign": _percent(whole.with_sign),
        "Within the margin": _percent(whole.within_margin),
        "Deciding choices, and the mean ρ of their options": _deciding(shares.iloc[1:].dropna(subset="mean")),
    }


def _percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{share:.0%}"


def _deciding(shares: pd.DataFrame) -> str:
    """The choices whose options lie farthest apart."""
    means = {choice: rows.set_index("option")["mean"] for choice, rows in shares.groupby("choice")}
    return "; ".join(
        f"{choice}: "
        + ", ".join(f"{o} {signed(means[choice][o])}" for o in (means[choice].idxmin(), means[choice].idxmax()))
        for choice in sorted(means, key=lambda choice: -np.ptp(means[choice]))[:_DECIDING]
    )


def _in_words(choices: pd.Series) -> str:
    return ", ".join(f"{name}: {option}" for name, option in choices.items())


def _best(models: pd.DataFrame, choices: pd.DataFrame) -> pd.DataFrame:
    differences = [_in_words(own[own != choices.iloc[0]]) or "none" for _, own in choices.loc[models.index].iterrows()]
    columns = {"Differences from the winner": differences, "Score": models.score, "Error of ten": models.error_of_ten}
    main = {pair_name(**claim.correlation): models[claim.id].map(signed) for claim in main_claims()}
    return pd.DataFrame(columns | {"Disordered": models.disordered_runs.map(_percent)} | main)


def curve_figure(readings: pd.DataFrame) -> Figure:
    """Above, the readings in the order of their ρ. Below, where in that order each option of each choice lies."""
    claims, choices = main_claims(), _choices(readings)
    options = pd.get_dummies(choices, prefix_sep=": ", dtype=float)
    words = read_design()["words"]
    figure = new_figure(PAGE, 2.7 + 0.125 * options.shape[1])
    panels = figure.subplots(2, len(claims), sharex=True, sharey="row", height_ratios=[14, options.shape[1]])
    for claim, (top, bottom) in zip(claims, panels.T, strict=True):
        paper = claim.paper or 0
        target = paper - claim.margin, paper + claim.margin
        top.axhspan(*target, color=GREY, alpha=0.3, linewidth=0, label="paper ± margin")
        top.axhline(0, color=GREY, linewidth=0.6)
        for (prefix, view), colour in zip(_VIEWS.items(), (BLUE, VERMILION), strict=True):
            values = readings[prefix + claim.id].dropna().sort_values()
            top.plot(np.linspace(0, 100, len(values)), values, color=colour, label=view)
        top.set(title=pair_title(**claim.correlation).replace(", ", ",\n"), xlim=(0, 100), ylim=(-1, 1))
        # Readings with equal ρ differ only in choices that do not bear on it, so they share their options' weight.
        order = readings[claim.id].dropna().sort_values().index
        ranked = options.groupby(readings[claim.id]).transform("mean").loc[order]
        if len(ranked):
            strips = ranked.groupby(np.arange(len(ranked)) * _BINS // len(ranked)).mean().T
            extent = (0, 100, len(strips) - 0.5, -0.5)
            bottom.imshow(strips, "Blues", vmin=0, vmax=1, aspect="auto", extent=extent, interpolation="nearest")
        for edge in choices.nunique().cumsum():
            bottom.axhline(edge - 0.5, color="white", linewidth=2)
        bottom.tick_params(axis="y", length=0)
    panels[0, 0].set_ylabel("Spearman ρ")
    panels[1, 0].set_yticks(range(options.shape[1]), [words.get(option, option) for option in options])
    figure.supxlabel("Readings in the order of their ρ (%)")
    figure.legend(*top.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return captioned(
        figure,
        "The specification curve",
        "Above, each main correlation in every reading of the survey, from the lowest to the highest. Below, the "
        "choices behind the blue curve: a strip is darker where more of the readings take that option.",
    )
