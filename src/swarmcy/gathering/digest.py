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
_SAME_BITS_AS = {"e62f45ddbcb098d3": "f2ab29475933716d"}  # as in swarm/digest.py


@cache
def model_digest() -> str:
    """Settings enter a run's cache key by their values, and so their source is left out."""
    source = source_digest(*kernel_patterns("gathering"), "core/__init__.py", *(f"gathering/{m}.py" for m in _MODULES))
    return _SAME_BITS_AS.get(source, source)
