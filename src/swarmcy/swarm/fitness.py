"""A modeller's own fitness function: what it is given, and what it must return."""

import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from swarmcy.errors import UserError
from swarmcy.swarm.settings import SwarmSettings


@dataclass(frozen=True)
class Interval:
    """The state before each step since the last breeding. The arrays are read-only and are reused afterwards."""

    positions: np.ndarray
    """(step, agent, xy), in [0, box)"""
    headings: np.ndarray
    """(step, agent), in [-π, π)"""
    neighbours: np.ndarray
    """(step, agent, slot): the agent sensed, or -1"""
    settings: SwarmSettings


FitnessFunction = Callable[[Interval], ArrayLike]


def import_fitness(name: str) -> FitnessFunction:
    """Import `module:function`, looking in the current folder too."""
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise UserError(f"fitness_function = '{name}' cannot be imported: {error}") from None
    if not callable(function):
        raise UserError(f"fitness_function = '{name}' is not a function")
    return function


def checked_scores(function: FitnessFunction, interval: Interval) -> np.ndarray:
    result, settings = function(interval), interval.settings
    problem = (
        f"fitness_function '{settings.fitness_function}' must return one score for each of {settings.agents} agents"
    )
    scores = np.asanyarray(result)
    if scores.dtype.kind not in "biuf":
        raise UserError(f"{problem}, but returned {result!r:.60}")
    if scores.shape != (settings.agents,):
        raise UserError(f"{problem}, but returned shape {scores.shape}")
    scores = np.ma.filled(scores.astype(float), np.nan)
    if len(bad := np.flatnonzero(~(np.isfinite(scores) & (scores >= 0)))):
        raise UserError(f"{problem}, finite and not negative, but gave agent {bad[0]} the score {scores[bad[0]]}")
    return scores
