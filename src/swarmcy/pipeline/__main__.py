"""Runs one job of the workflow: `python -m swarmcy.pipeline TASK_FILE`."""

import gc
import sys
import time
from pathlib import Path

from swarmcy.errors import UserError, refusing
from swarmcy.files import write_text
from swarmcy.pipeline.task import run_task

gc.set_threshold(100_000)  # a job is short, and the default has it search the libraries' objects again and again
with refusing():
    try:
        run_task(file := Path(sys.argv[1]))
    except Exception as error:  # for the workflow's last words
        cause = str(error) if isinstance(error, UserError) else f"{error!r}. Its log, above, has the traceback."
        write_text(file.with_suffix(".error"), cause)
        raise
print(f"CPU seconds: {time.process_time():.2f}", file=sys.stderr)
gc.freeze()  # nor search them on the way out
