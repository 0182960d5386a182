"""Runs one job of the workflow: `python -m swarmcy.pipeline MODULE:FUNCTION ARGUMENT...`."""

import gc
import pkgutil
import sys
import time

from swarmcy.errors import refusing

gc.set_threshold(100_000)  # a job is short, and the default has it search the libraries' objects again and again
with refusing():
    pkgutil.resolve_name(f"swarmcy.pipeline.jobs.{sys.argv[1]}")(*sys.argv[2:])
print(f"CPU seconds: {time.process_time():.2f}", file=sys.stderr)
gc.freeze()  # nor search them on the way out
