"""The name of the code that decides what a run does."""

from functools import cache

from swarmcy.core.sources import kernel_patterns, source_digest

_MODULES = (
    "arena",
    "controller",
    "evolution",
    "genome",
    "layouts",
    "methods",
    "operators",
    "pareto",
    "species",
    "world",
)


@cache
def model_digest() -> str:
    """Settings enter a run's cache key by their values, and so their source is left out."""
    return source_digest(*kernel_patterns("gathering"), "core/__init__.py", *(f"gathering/{m}.py" for m in _MODULES))
