"""A scorecard's rows, made fit for reading."""

from typing import Any, NamedTuple

import pandas as pd

from swarmcy.plotting.words import listed, with_interval
from swarmcy.stats.claims import NOT_REPRODUCED, REPRODUCED, VERDICTS

OURS = "Ours [95% interval]"
_COLOURS = {REPRODUCED: "#A8D4EE", NOT_REPRODUCED: "#F5C9A8"}  # as in page.css


class Card(NamedTuple):
    """The verdicts on one paper in one set-up."""

    title: str
    tally: str
    table: pd.DataFrame


def verdict_label(verdict: str) -> dict[str, Any]:
    """The keywords of `Axes.text` that write a verdict on its colour."""
    return {"s": verdict, "fontsize": 7.5, "bbox": {"facecolor": _COLOURS.get(verdict, "#EEEEEE"), "lw": 0, "pad": 2}}


def tally(rows: pd.DataFrame) -> str:
    counts = rows.verdict.value_counts()
    return listed(f"{counts[v]} {'is' if counts[v] == 1 else 'are'} {v}" for v in VERDICTS if v in counts)


def outcome(rows: pd.DataFrame) -> str:
    signs = f"{(rows.sign_holds == 'yes').sum()} of the {rows.sign_holds.count()} that have one and were run"
    return f"Of {len(rows)} claims, {tally(rows)}. The sign clearly holds in {signs}."


def verdict_table(rows: pd.DataFrame) -> pd.DataFrame:
    replicates = rows.replicates.map("{:.0f} replicates".format).where(rows.replicates > 1, "")
    columns = {
        "Claim": rows.text,
        "Verdict": rows.verdict,
        "Paper": rows.paper.astype(str).str.replace("-", "−"),
        OURS: intervals(rows.ours, rows.low, rows.high),
        "Sign holds": rows.sign_holds.astype(object).fillna(""),
        "Source": rows.source,
        "Note": rows.note.astype(object).fillna(replicates),
    }
    return pd.DataFrame(columns)


def intervals(values: pd.Series, lows: pd.Series, highs: pd.Series) -> list[str]:
    return list(map(with_interval, values, lows, highs))


def card(title: str, rows: pd.DataFrame) -> Card:
    text = outcome(rows)
    if rows.fitted.any():
        text += " Figures marked † helped to choose this reading, so agreement with them proves nothing."
    if not rows.paper_setup.any():
        text += " This is not the paper's set-up."
    elif not rows.paper_setup.all():
        text += " A control sweep is not the paper's set-up."
    return Card(title, text, verdict_table(rows).assign(Claim=rows.text.mask(rows.fitted, rows.text + " †")))
