"""Which further studies a report takes in: those asked for now, and those that need no more simulation."""

import json
import math
from collections.abc import Collection
from pathlib import Path

from swarmcy.pipeline.plan.batches import estimate, total
from swarmcy.pipeline.plan.gathering import GatheringPlan
from swarmcy.pipeline.plan.stamps import stamp
from swarmcy.pipeline.plan.swarm import SwarmPlan

_AUDIT_SWEEPS = 4


def extra_inputs(plan: SwarmPlan, gathering: GatheringPlan, root: str, targets: Collection[str]) -> list[str]:
    """Their files, and `extras.json`, which has for each its `folder` if it is taken in, its `command` and `cost`."""
    asked = {"audit", "gathering"} if "everything" in targets else set(targets)
    sweep = total(map(estimate, plan.sweeps(plan.main)[0].conditions))
    audit_seconds = _AUDIT_SWEEPS * (sweep.simulating_seconds + sweep.measuring_seconds)
    gathering_seconds = sum(map(gathering.seconds_left, gathering.config.scales))
    files, extras = [], {}
    for name, folder, seconds, is_ready, outputs in (
        ("audit", plan.audit, audit_seconds, lambda: plan.is_simulated(plan.audit), plan.audit_files),
        ("gathering", str(gathering.root), gathering_seconds, lambda: not gathering_seconds, gathering.outputs),
    ):
        taken = root == plan.main and (name in asked or is_ready())
        cost = "" if taken else f"about {math.ceil(seconds / 60 + 0.1):,} core-minutes"
        extras[name] = {"folder": folder if taken else None, "command": f"snakemake --cores all {name}", "cost": cost}
        files += outputs() if taken else []
    path = Path(root, "work", "extras.json")
    return [stamp(path, json.dumps(extras)) if plan.checking else str(path), *files]
