import re

from snakemake.utils import update_config

from swarmcy.pipeline.config import read_config_file
from swarmcy.pipeline.extras import extra_inputs
from swarmcy.pipeline.gathering_plan import GatheringPlan
from swarmcy.pipeline.plan import Plan, job, refusing
from swarmcy.pipeline.progress import Progress

with refusing():
    SETTINGS = read_config_file()
update_config(SETTINGS, config)  # --configfile and --config

PLAN = Plan(SETTINGS, checking=workflow.is_main_process)
GATHERING = GatheringPlan(PLAN.config)
PROGRESS = Progress(PLAN)
WORK, LOGS = PLAN.work, PLAN.results / "logs"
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
    PROGRESS.stop()


onerror:
    PROGRESS.stop()


def up_to(*files, root=PLAN.main):
    """A stage's inputs. `{sweep}` in a file's name stands for every sweep."""
    return lambda _: PLAN.receipts(root) + [
        f"{root}/{file.format(sweep=sweep)}" for file in files for sweep in PLAN.folders(root)
    ]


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
