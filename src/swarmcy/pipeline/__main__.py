"""Runs one job of the workflow: `python -m swarmcy.pipeline MODULE:FUNCTION ARGUMENT...`."""

import pkgutil
import sys
import time

from swarmcy.errors import refusing

with refusing():
    pkgutil.resolve_name(f"swarmcy.pipeline.jobs.{sys.argv[1]}")(*sys.argv[2:])
print(f"CPU seconds: {time.process_time():.2f}", file=sys.stderr)
