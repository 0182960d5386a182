"""The jobs that simulate."""

import json
import sys
from dataclasses import replace
from pathlib import Path

from swarmcy.files import write_text
from swarmcy.pipeline.cache.keys import cached_path, file_state, run_key
from swarmcy.pipeline.cache.swarm import compute_run, fetch_run, stored_run
from swarmcy.pipeline.plan.batches import read_batch
from swarmcy.swarm.settings import SwarmSettings


def simulate_batch(results: str, batch: str, mode: str, receipt: str) -> None:
    """See that every run is in the cache, and list their keys with the state of their files."""
    lines, computed = [], 0
    for settings in read_batch(batch):
        key = run_key(settings)
        if mode == "recompute" or not stored_run(results, key):
            compute_run(results, settings)
            computed += 1
        lines.append(f"{key} {file_state(cached_path(results, 'runs', key))}\n")
    write_text(receipt, "".join(lines))
    print(f"{computed} runs simulated, {len(lines) - computed} reused", file=sys.stderr)


def export_run(results: str, task_file: str, output: str) -> None:
    """A copy of one run under a readable name. It records how its sweep measures it, for `analyze` to do alike."""
    task = json.loads(Path(task_file).read_bytes())
    settings = SwarmSettings.parse(task["settings"])
    run = fetch_run(results, settings)
    replace(run, settings=settings, provenance=run.provenance | task["analysis"]).save(output)
