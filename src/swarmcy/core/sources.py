"""Digests of source code. setup.py runs this file too, so it imports nothing of the package."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent

FLAGS = [
    *("-std=c++17", "-O3", "-g0", "-fno-math-errno", "-fno-strict-aliasing", "-fno-wrapv"),
    "-ffp-contract=off",  # and no fast-math: every instruction set must round alike
    "-fno-builtin",  # or GCC turns a loop over a few vectors into a copy in smaller pieces, which stalls
]
X86_FLAGS = {"avx512": ["-march=x86-64-v4"], "avx2": ["-march=x86-64-v3"], "portable": ["-march=x86-64-v2"]}


def source_files(*patterns: str) -> list[Path]:
    """The package's files that match, in a fixed order."""
    return sorted({path for pattern in patterns for path in PACKAGE.glob(pattern) if path.is_file()})


def source_digest(*patterns: str) -> str:
    """A short digest of the matching files' text, the same for any line ending."""
    texts = [path.read_text(encoding="utf-8") for path in source_files(*patterns)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def kernel_patterns(kernel: str) -> tuple[str, ...]:
    """Every file that a kernel is compiled from."""
    return "core/sources.py", "core/*.h", "core/*.pxd", f"{kernel}/kernel/*"
