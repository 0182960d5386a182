"""The job that writes the swarm paper's results into the docs."""

from pathlib import Path

import pandas as pd

from swarmcy.files import copy_files
from swarmcy.plotting.page import write_page
from swarmcy.plotting.scorecard import OURS, intervals, outcome, verdict_table
from swarmcy.plotting.words import shown
from swarmcy.stats.claims import RULES
from swarmcy.studies.swarm_paper.claims import mean_error, ten_correlations
from swarmcy.studies.swarm_paper.evolution import findings
from swarmcy.studies.swarm_paper.scorecard import with_other_estimator
from swarmcy.studies.sweep.names import ESTIMATORS
from swarmcy.studies.sweep.patterns import runs_per_regime
from swarmcy.studies.sweep.results import Tables


def write_results(page: Path, figures: list[Path], images: list[Path], **inputs: Path) -> None:
    copy_files(figures, images)
    tables = Tables(**inputs)
    sweep, scorecard = tables.study.sweeps[0], tables.read("scorecard").query("study == 'swarm'")
    first, *others = (rows.set_index("claim") for _, rows in scorecard.groupby("sweep", sort=False))
    beside = {f"`{rows.reading.iloc[0]}`": _briefly(rows) for rows in others}
    verdicts = verdict_table(first).rename(columns={OURS: "Ours"})
    every_claim = verdicts[["Claim", "Source", "Paper", "Ours", "Verdict", "Sign holds"]].assign(**beside)
    main, (estimator, remeasured) = first[first.headline], with_other_estimator(tables, sweep)
    checks = {
        "Swept settings held fixed": intervals(main.held, main.held_low, main.held_high),
        f"Other estimator ({ESTIMATORS[estimator]})": intervals(remeasured.value, remeasured.low, remeasured.high),
    }
    write_page(
        page,
        "swarm_paper/templates/results.md",
        study=tables.study,
        first=first,
        others=others,
        outcome=outcome,
        error_of_ten=lambda rows: mean_error(rows.ours.to_frame().T, ten_correlations()).item(),
        main=verdicts.loc[main.index, ["Claim", "Paper", "Ours", "Verdict"]].assign(**checks),
        every_claim=every_claim,
        evolution=findings(tables.read("evolution")),
        regimes=runs_per_regime(tables.of(sweep, "regimes"), sweep.replicates),
        figures={path.stem: path for path in figures},
        rules=RULES,
    )


def _briefly(rows: pd.DataFrame) -> pd.Series:
    return (rows.ours.map(shown) + ", " + rows.verdict).where(rows.ours.notna(), "")
