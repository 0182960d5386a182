"""How Snakemake learns that a job is out of date.

It sees neither imported code nor, once `.snakemake/` is lost, changed parameters. So batch files carry a digest in
their name, and every other job has a stamp among its inputs: a file rewritten only when its text changes.
"""

from functools import cache
from pathlib import Path

from swarmcy.core.sources import kernel_patterns, source_digest
from swarmcy.errors import refusing
from swarmcy.files import write_text

_MEASURING = ("pipeline/jobs/measure.py", "analysis/runs.py", "swarm/run.py")
_READING = ("pipeline/results/tables.py", "stats/names.py")
CODE = {
    "describe": (*_MEASURING, "pipeline/results/details.py", "measures/*.py"),
    "classify": (*_MEASURING, "measures/geometry.py", "regimes/basins.py", "regimes/classify.py"),
    "tables": (*_READING, "pipeline/jobs/runs_table.py", "pipeline/sweep.py", "settings.py"),
    "stats": ("pipeline/jobs/statistics.py", "pipeline/jobs/scorecard.py", "pipeline/jobs/audit.py", "stats/*"),
    "figures": (
        *("pipeline/jobs/figures.py", "pipeline/jobs/audit.py", "pipeline/results/captions.py"),
        *("regimes/phase_map.py", "report/*.py"),
    ),
    "report": ("pipeline/jobs/report.py", "pipeline/results/*.py", "report/page.py", "report/templates/*"),
    "gathering_runs": ("pipeline/jobs/gathering_runs.py", "gathering/measures.py", "gathering/genome_file.py"),
    "gathering_tables": (*_READING, "pipeline/jobs/gathering_tables.py", "stats/gathering*"),
    "calibration": ("pipeline/jobs/gathering_tables.py", "gathering/*", *kernel_patterns("gathering")),
    "gathering_figures": ("pipeline/jobs/gathering_figures.py", "report/*.py"),
    "samples": (
        *("pipeline/jobs/recordings.py", "analysis/*.py", "measures/*.py", "regimes/*.py", "tracks/*.py"),
        *("report/show.py", "report/snapshots.py", "report/style.py", "report/summary.py"),
    ),
    "samples_page": ("report/recordings.py", "report/page.py", "report/templates/*"),
}


@refusing()
def stamp(path: Path, text: str) -> str:
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
    return str(path)


@cache
def code_stamp(work: Path, stage: str) -> str:
    return stamp(work / "stamps" / stage, source_digest(*CODE[stage]))
