"""A run's fitness and its course, so that the figure of fitness need open no run."""

from typing import Any

import numpy as np

from swarmcy.swarm.run import Run

CURVES = ("fitness", "shared_fitness")
RISES = [f"{name}_change" for name in CURVES]
"""A curve's rise from its third quarter to its last, as a share of the last"""
BULKY = ["curve_steps", *(f"{name}_curve" for name in CURVES)]
"""Too long for a table's cell"""
_CURVE_POINTS = 50


def run_details(run: Run) -> dict[str, Any]:
    length = len(run.fitness_curve)
    kept = np.unique(np.geomspace(1, length, _CURVE_POINTS).round().astype(int)) if length else np.arange(0)
    details = {"fitness": run.fitness, "curve_steps": (kept * run.settings.interval).tolist()}
    for name in CURVES:
        curve = getattr(run, f"{name}_curve")
        third, last = np.array_split(curve, 4)[2:]
        details[f"{name}_change"] = float(1 - third.mean() / last.mean()) if last.any() else np.nan
        details[f"{name}_curve"] = [float(f"{value:.4g}") for value in curve[kept - 1]]
    return details
