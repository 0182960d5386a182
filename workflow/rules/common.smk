import re
from pathlib import Path

from swarmcy.pipeline.plan import Plan, job
from swarmcy.pipeline.progress import Progress

# Without a config.yaml in the working folder, every default is the paper's.
if Path("config.yaml").exists():

    configfile: "config.yaml"


PLAN = Plan(config, checking=workflow.is_main_process)
PROGRESS = Progress(PLAN)
WORK, LOGS = PLAN.work, PLAN.results / "logs"
ENVIRONMENT = "../environment.yaml"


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
