"""What both studies' kernels stand on: vector primitives, random streams and the choice of instruction set."""

import hashlib
import importlib
import os
from functools import cache
from typing import Any

from swarmcy.core.sources import kernel_patterns, source_digest
from swarmcy.errors import UserError


def instruction_sets() -> list[str]:
    """The builds that this processor can run, fastest first."""
    return importlib.import_module("swarmcy.core._cpu").instruction_sets()


@cache
def load_kernel(kernel: str, instruction_set: str | None = None) -> Any:
    """Import a compiled kernel: the build asked for, here or in `SWARMCY_ISA`, or else the fastest."""
    usable = instruction_sets()
    chosen = instruction_set or os.environ.get("SWARMCY_ISA") or usable[0]
    if chosen not in usable:
        raise UserError(f"this processor cannot run the '{chosen}' build: choose from {', '.join(usable)}")
    module = importlib.import_module(f"swarmcy.core._{kernel}_{chosen}")
    if source_digest(*kernel_patterns(kernel)) != module.SOURCE_DIGEST:
        raise UserError(f"the {kernel} kernel's source has changed since it was compiled: run `make build`")
    return module


def stream_key(*values: int | float | str) -> int:
    """The 64-bit key of the random stream that these values name."""
    return int.from_bytes(hashlib.sha256(repr(values).encode()).digest()[:8], "little")
