"""The name of the code that decides what a swarm does."""

from functools import cache

from swarmcy.core.sources import kernel_patterns, source_digest


@cache
def model_digest() -> str:
    """Settings enter a run's cache key by their values, and so their source is left out."""
    return source_digest(
        *kernel_patterns("swarm"), "core/__init__.py", "swarm/swarm.py", "swarm/start.py", "swarm/fitness.py"
    )
