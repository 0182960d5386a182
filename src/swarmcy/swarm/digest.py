"""The name of the code that decides what a swarm does."""

from functools import cache

from swarmcy.core.sources import kernel_patterns, source_digest

# Source that gives the same bits as a released model keeps that model's name, and so its users keep their cached runs.
_SAME_BITS_AS = {"dba4ff2b1e36b457": "6ff45ca9b230ac3c"}


@cache
def model_digest() -> str:
    """Settings enter a run's cache key by their values, and so their source is left out."""
    source = source_digest(
        *kernel_patterns("swarm"), "core/__init__.py", "swarm/swarm.py", "swarm/start.py", "swarm/fitness.py"
    )
    return _SAME_BITS_AS.get(source, source)
