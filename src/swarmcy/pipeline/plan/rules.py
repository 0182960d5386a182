"""What every rule is given: the command that runs its job, and its resources."""

import math
import shlex
import sys
from collections.abc import Callable
from typing import Any

Resources = dict[str, Callable[..., int]]
_START_MINUTES, _SLOW_NODE = 2, 5


def job(function: str) -> Callable[..., str]:
    """A rule's `params.job`. Snakemake does not track one that takes `output`, so moving Python reruns nothing."""
    python = f"{shlex.quote(sys.executable)} -P"  # so that a user's random.py does not hide the library's
    return lambda wildcards, output: f"{python} -m swarmcy.pipeline {function.format_map(wildcards)}"


def needs(seconds: Callable[[Any], float], memory_mb: Callable[[Any], float]) -> Resources:
    """A rule's resources, from estimates for its wildcards. Time allows for a slow node; both double on a retry."""
    return {
        "runtime": lambda wildcards, attempt: (
            math.ceil(_START_MINUTES + _SLOW_NODE * seconds(wildcards) / 60) * 2 ** (attempt - 1)
        ),
        "mem_mb": lambda wildcards, attempt: math.ceil(memory_mb(wildcards)) * 2 ** (attempt - 1),
        "expected_seconds": lambda wildcards: math.ceil(seconds(wildcards)),  # for the progress bar
    }
