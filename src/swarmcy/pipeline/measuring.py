"""The jobs that measure a batch of runs. Each run's values are remembered, so a new batch repeats none."""

import base64
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from swarmcy.analysis.runs import classify_run, describe_run
from swarmcy.files import write_text
from swarmcy.measures.settings import MeasureSettings
from swarmcy.pipeline.batches import read_batch
from swarmcy.pipeline.cache import fetch_run, remembered
from swarmcy.pipeline.keys import cached_path, run_key
from swarmcy.regimes.settings import RegimeSettings
from swarmcy.swarm.run import Run

CURVE_POINTS = 50
SKETCHED_AGENTS = 400


def describe_batch(results: str, batch: str, method: str, output: str) -> None:
    settings = MeasureSettings.model_validate_json(Path(method).read_bytes())
    _measure(results, batch, method, output, lambda run: describe_run(run, settings) | _summary(run))


def classify_batch(results: str, batch: str, method: str, output: str) -> None:
    settings = RegimeSettings.model_validate_json(Path(method).read_bytes())
    _measure(results, batch, method, output, lambda run: classify_run(run, settings))


def _measure(results: str, batch: str, method: str, output: str, measure: Callable[[Run], dict[str, Any]]) -> None:
    rows = []
    for settings in read_batch(batch):
        key = run_key(settings)
        path = cached_path(results, f"measured/{Path(method).stem}", key, ".json")
        rows.append({"key": key} | remembered(path, lambda s=settings: measure(fetch_run(results, s))))  # type: ignore[misc]
    write_text(output, json.dumps(rows))
    print(f"{len(rows)} runs measured", file=sys.stderr)


def _summary(run: Run) -> dict[str, Any]:
    """What the figures and the report need of every run, so that they open none but the few they draw."""
    summary: dict[str, Any] = {"fitness": run.fitness, "sketch": sketch(run, slice(-1, None))}
    for name, curve in (("fitness", run.fitness_curve), ("shared_fitness", run.shared_fitness_curve)):
        third, last = np.array_split(curve, 4)[2:]
        summary[f"{name}_change"] = float(1 - third.mean() / last.mean()) if last.any() else np.nan
        kept = np.unique(np.geomspace(1, len(curve), CURVE_POINTS).round().astype(int)) if len(curve) else np.arange(0)
        summary["curve_steps"] = (kept * run.settings.interval).tolist()
        summary[f"{name}_curve"] = [float(f"{value:.4g}") for value in curve[kept - 1]]
    return summary


def sketch(run: Run, frames: slice) -> str:
    """Frames for the report page: x, y and heading of each agent in a byte each, as base 64."""
    turns = run.headings[frames, :SKETCHED_AGENTS, None] / (2 * np.pi) % 1
    shares = np.concatenate([run.positions[frames, :SKETCHED_AGENTS] / run.settings.box, turns], axis=2)
    return base64.b64encode((shares * 256).clip(0, 255).astype(np.uint8).tobytes()).decode()
