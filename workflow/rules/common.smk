import re

from snakemake.utils import update_config

from swarmcy.errors import refusing
from swarmcy.pipeline.config import Config, read_config_file
from swarmcy.pipeline.plan.extras import extra_inputs
from swarmcy.pipeline.plan.gathering import GatheringPlan
from swarmcy.pipeline.plan.progress import Progress
from swarmcy.pipeline.plan.recordings import RecordingsPlan
from swarmcy.pipeline.plan.rules import job
from swarmcy.pipeline.plan.stamps import code_stamp
from swarmcy.pipeline.plan.swarm import SwarmPlan

with refusing():
    VALUES = read_config_file()
    update_config(VALUES, config)  # --configfile and --config
    CONFIG = Config.read(VALUES)

PLAN = SwarmPlan(CONFIG, checking=workflow.is_main_process)
GATHERING = GatheringPlan(CONFIG)
RECORDINGS = RecordingsPlan(CONFIG)
PROGRESS = Progress(PLAN)
WORK, LOGS = PLAN.work, CONFIG.results / "logs"
ENVIRONMENT = "../environment.yaml"
SWEEP_FIGURES = [
    "figure3_regimes",
    "figure4_associations",
    "figure5_classes",
    "figure6_fitness",
    "confounds",
    "patterns",
]


wildcard_constraints:
    root="|".join(map(re.escape, [PLAN.main, PLAN.quick, PLAN.audit])),
    batch="[0-9a-f]+",
    method="[0-9a-f]+",
    sweep="[^/]+",
    replicate=r"\d+",


onstart:
    PROGRESS.start(workflow.dag, workflow.cores if workflow.local_exec else None)


onsuccess:
    PROGRESS.finish()


onerror:
    PROGRESS.stop()


def up_to(*files, root=PLAN.main):
    """A stage's inputs. `{sweep}` in a file's name stands for every sweep."""
    return lambda _: PLAN.receipts(root) + [
        f"{root}/{file.format(sweep=sweep)}" for file in files for sweep in PLAN.folders(root)
    ]


def code(stage):
    """An input that changes when the stage's code does."""
    return lambda _: code_stamp(WORK, stage)


def tables(*names):
    return [f"{{root}}/tables/{name}.csv" for name in names]


def figures(*names):
    return [f"{{root}}/figures/{name}.{kind}" for name in names for kind in ("png", "pdf")]


def extras(wildcards):
    targets = workflow.dag_settings.targets
    return extra_inputs(PLAN, GATHERING, wildcards.root, targets)


def report_if_simulated(wildcards):
    """A further study brings the report up to date, but does not start the main one."""
    return [f"{PLAN.main}/report.html"] if PLAN.is_simulated(PLAN.main) else []


def report_parts(wildcards):
    sweeps = expand(
        "{sweep}/{name}",
        sweep=PLAN.folders(wildcards.root),
        name=["figure2_phase_map", *SWEEP_FIGURES],
    )
    parts = figures("figure1_model", *sweeps)
    parts += tables("runs", "bootstrap", "summary", "regimes", "patterns")
    parts += tables("table1", "table2", "table3", "scorecard")
    return [part.format(root=wildcards.root) for part in parts] + extras(wildcards)
