"""What the paper's study adds to the config's sweeps: its figures, and the runs of the search over readings."""

from collections.abc import Iterator

from swarmcy.pipeline.config import Config
from swarmcy.studies.swarm_paper.search import search_sweeps
from swarmcy.studies.sweep.plan import runs_of
from swarmcy.swarm.settings import SwarmSettings

KEYS = ["readings"]
PHASE_MAP = "figure2_phase_map"
STUDY_FIGURES = ("claims", "figure1_model", "evolution")
SWEEP_FIGURES = {  # each with the table that holds its values
    "figure3_regimes": "runs",
    "figure4_associations": "bootstrap",
    "figure5_classes": "runs",
    "figure6_fitness": None,
    "confounds": "bootstrap",
    "patterns": "summary",
}
FIGURES = (*STUDY_FIGURES, *(f"{{sweep}}/{name}" for name in (PHASE_MAP, *SWEEP_FIGURES)))


def runs(config: Config) -> Iterator[SwarmSettings]:
    return runs_of(search_sweeps(config.shared), config.results)
