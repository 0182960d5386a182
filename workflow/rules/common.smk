# What all rules share. A rule's `job` is called with the rule's named inputs and outputs.

import atexit
import gc
import re

# By default, Python's collector searches the libraries' objects again and again, for a fifth of the time of planning.
gc.set_threshold(100_000)
atexit.register(gc.freeze)

from swarmcy.errors import refusing
from swarmcy.pipeline.planner import Cost, Planner
from swarmcy.studies.config import STUDIES, load_config
from swarmcy.studies.sweep.plan import Chapter, SweepPlan

with refusing():
    PLANNER = Planner(workflow, load_config(workflow.config_settings.configfiles, workflow.config_settings.config))
    SWEEPS = SweepPlan(PLANNER)

job, needs, planned = PLANNER.job, PLANNER.needs, PLANNER.files
RESULTS = str(PLANNER.results)
ENVIRONMENT = "../environment.yaml"


# The planner judges files by their contents, so Snakemake is to ignore their dates.
inputflags:
    ancient,


wildcard_constraints:
    root=rf"{re.escape(RESULTS)}(/quick|/readings)?",
    batch="[0-9a-f]+",
    method="[^/]+",
    sweep="[^/]+",
    replicate=r"\d+",


onstart:
    PLANNER.start()


onsuccess:
    PLANNER.stop(succeeded=True)


onerror:
    PLANNER.stop(succeeded=False)


def up_to(*files, root=RESULTS):
    """A target's inputs: the study's runs, and these files under its root. `{sweep}` stands for every sweep."""
    return planned(lambda _: SWEEPS.up_to(root, *files))


def figure(*stems):
    return [f"{stem}.{kind}" for stem in stems for kind in ("png", "pdf")]


def chapters(kind):
    """Files of the further studies that a report takes in."""
    return planned(lambda w: SWEEPS.chapter_files(w.root, kind))


def published(*names):
    """The copies in docs/ of figures of the results."""
    return [f"docs/images/{name}.png" for name in names]
