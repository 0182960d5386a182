"""The job that writes the swarm paper's report: the verdicts in words, and tables fit for reading."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from swarmcy.plotting.scorecard import OURS, card, intervals, tally
from swarmcy.plotting.words import MEANINGS, quantity_title, setting_title
from swarmcy.stats.claims import RULES, Claim
from swarmcy.studies.swarm_paper.claims import main_claims
from swarmcy.studies.swarm_paper.controls import departures
from swarmcy.studies.swarm_paper.evolution import findings
from swarmcy.studies.swarm_paper.plan import PHASE_MAP, SWEEP_FIGURES
from swarmcy.studies.swarm_paper.scorecard import with_other_estimator
from swarmcy.studies.swarm_paper.summary import BY_KAPPA
from swarmcy.studies.sweep.captions import describe, title
from swarmcy.studies.sweep.names import (
    ESTIMATORS,
    OF_CONTROLLERS,
    SYMBOLS,
    descriptor_name,
    pair_title,
)
from swarmcy.studies.sweep.patterns import runs_per_regime
from swarmcy.studies.sweep.report import MOST_SWEEPS, write_study_page
from swarmcy.studies.sweep.results import Tables
from swarmcy.studies.sweep.settings import Sweep

_MEASURED = {"mean": "a swarm's average network", "each": "each agent's own network"}
_ROW_NAMES = {
    "local_nematic_chance": "Local order of random headings",
    "local_nematic_excess": "Local order above chance",
    **{f"{name}_{key}": f"{quantity_title(name)}, {ESTIMATORS[key]}" for name in OF_CONTROLLERS for key in ESTIMATORS},
}


def write_report(
    page: Path, figures: list[Path], chapters: list[Path], left_out: list[str], call: str, **inputs: Path
) -> None:
    """`call` has the options with which a command is about this study."""
    tables = Tables(**inputs)
    sweeps = tables.study.sweeps[:MOST_SWEEPS]
    verdicts = [(sweep, tables.of(sweep, "scorecard").query("study == 'swarm'")) for sweep in sweeps]
    first, scorecard = verdicts[0]
    main = {name for claim in main_claims() for name in claim.correlation.values()}
    write_study_page(
        page,
        "swarm_paper/templates/report.html",
        tables,
        chapters,
        sentences=list(_sentences(tables, first, scorecard)),
        differences=departures(first),
        is_quick=page.parent == tables.study.results / "quick",
        main_terms={quantity_title(name): MEANINGS[name] for name in SYMBOLS if name in main},
        all_terms={descriptor_name(name): MEANINGS[name] for name in SYMBOLS},
        cards=[card(title(sweep), rows) for sweep, rows in verdicts if len(rows)],
        rules=RULES,
        evolution=findings(tables.read("evolution")),
        figures={path.relative_to(page.parent / "figures").as_posix(): path for path in figures},
        sources={PHASE_MAP: "runs"} | SWEEP_FIGURES,
        sections=[(sweep, f"{title(sweep)}: {describe(sweep)}", list(_tables(tables, sweep))) for sweep in sweeps],
        left_out=left_out,
        options=call,
    )


def _sentences(tables: Tables, sweep: Sweep, scorecard: pd.DataFrame) -> Iterator[str]:
    """The verdicts, and how the main claims' signs fare under two checks."""
    main = scorecard[scorecard.headline]
    yield f"Of the paper's {len(main)} main claims, {tally(main)}. Of its {len(scorecard)} in all, {tally(scorecard)}."
    if main.low.isna().all():
        yield "Too few of these runs form a pattern to give a correlation with an interval."
        return
    other, remeasured = with_other_estimator(tables, sweep)
    text = f"The paper's sign clearly {_fate(main.low, main.high)} of the {len(main)}."
    if main.held_low.notna().any():
        text += f" With the swept settings held fixed, it {_fate(main.held_low, main.held_high)}."
    if remeasured.low.notna().any():
        text += f" If we measure {_MEASURED[other]} in place of {_MEASURED[sweep.controller]}, "
        text += f"it {_fate(remeasured.low, remeasured.high)}."
    yield text


def _fate(lows: pd.Series, highs: pd.Series) -> str:
    """Of the main claims' signs, with these intervals."""
    signs = list(map(Claim.sign_holds, main_claims(), lows, highs))
    return f"holds in {signs.count('yes') or 'none'}" + f" and is reversed in {signs.count('no')}" * ("no" in signs)


def _tables(tables: Tables, sweep: Sweep) -> Iterator[tuple[pd.DataFrame, str, Path]]:
    """Each with its caption and its file."""
    for name, caption, columns in (
        ("table1", "Table 1: Spearman correlations with a third descriptor held fixed", {"given": "Held fixed"}),
        ("table2", "Table 2: correlations over the means of regimes (classes)", {"sample": "Over", "method": "Method"}),
    ):
        rows = tables.of(sweep, name)
        shown = {"Pair": list(map(pair_title, rows.x, rows.y))}
        shown |= {heading: rows[column].map(quantity_title) for column, heading in columns.items()}
        shown |= {"Paper": rows.paper, OURS: intervals(rows.ours, rows.low, rows.high)}
        yield pd.DataFrame(shown).assign(Points=rows.n, Note=rows.reason.fillna("")), caption, tables.files[name]

    summary = tables.of(sweep, "summary")
    by_kappa = summary[summary.statistic.isin(BY_KAPPA) & (summary.within != "all")]
    means = by_kappa.pivot_table("value", "statistic", "within", sort=False, dropna=False).rename(
        index=lambda name: _ROW_NAMES.get(name, quantity_title(name)), columns=lambda k: k.replace("kappa=", "κ = ")
    )
    yield means.rename_axis("Mean of").reset_index(), "Means over all runs", tables.files["summary"]

    counts = runs_per_regime(tables.of(sweep, "regimes"), sweep.replicates)
    yield counts, "Runs of each regime in a replicate", tables.files["regimes"]

    rows = tables.of(sweep, "table3")
    shown = {
        "Setting": rows.setting.map(setting_title),
        "Values": rows["values"],
        "Meaning": rows.meaning.str.replace("`", ""),
    }
    yield pd.DataFrame(shown), "Table 3: settings", tables.files["table3"]
