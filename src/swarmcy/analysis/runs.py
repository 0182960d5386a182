"""The descriptors and the regime of a simulated run, over its saved frames."""

from typing import TYPE_CHECKING, Any

import numpy as np

from swarmcy.measures import controllers
from swarmcy.measures.complexity import angular_bins, angular_counts, lmc_complexity
from swarmcy.measures.geometry import batches, minimum_image, nearest_neighbours
from swarmcy.measures.order import local_order, nematic, polarization
from swarmcy.measures.settings import MeasureSettings
from swarmcy.measures.spectral import global_order
from swarmcy.regimes.basins import Grid
from swarmcy.regimes.classify import Sightings, label_frames, most_frequent
from swarmcy.regimes.settings import RegimeSettings

if TYPE_CHECKING:
    from swarmcy.swarm.run import Run

MOST_EVALUATIONS = 25_000_000  # of genomes on inputs: all of them for 1000 agents and 25 frames


def describe_run(run: "Run", settings: MeasureSettings) -> dict[str, float]:
    """Every descriptor by name; NaN where one is undefined."""
    box, headings = run.settings.box, run.headings
    if settings.nematic_over == "nearest":
        neighbours = nearest_neighbours(run.positions, run.settings.kappa, box)
    else:
        neighbours = run.neighbours
    psi, sigma = global_order(run.positions, box, settings.self_weight)
    angles = angular_counts(headings, run.neighbours, angular_bins(run.settings.agents), settings.angles == "relative")
    values = {
        **local_order(headings, neighbours),
        "global_order": psi,
        "global_order_sigma": sigma,
        "angular_complexity": lmc_complexity(angles),
        "polarization": polarization(headings),
        "nematic": nematic(headings),
        **_describe_controllers(run, settings),
    }
    return {name: mean_of_defined(value) for name, value in values.items()}


def classify_run(run: "Run", settings: RegimeSettings) -> dict[str, Any]:
    """`regime`, the share of frames that have it, and the swarm's mean velocity on reaching the last frame."""
    model = run.settings
    frames, agents, _ = run.positions.shape
    durations = np.diff(run.frame_steps) * model.dt
    steps = minimum_image(np.diff(run.positions, axis=0), model.box)
    velocities, drift = np.full((agents, 2), np.nan), np.full(2, np.nan)
    # Between frames that are far apart, the short way round the torus need not be the way that was taken.
    if frames > 1 and durations.max() * model.speed < model.box / 2:
        velocities, drift = steps.sum(axis=0) / (durations.sum() * model.speed), steps[-1].mean(axis=0) / durations[-1]

    grid = Grid.torus(model.box, agents, settings)
    labels = []
    for batch in batches(frames, grid.inside.size, 2**20):
        positions, headings = run.positions[batch], run.headings[batch]
        count = len(positions)
        numbers = np.repeat(np.arange(count), agents)
        seen = Sightings(numbers, positions.reshape(-1, 2), headings.ravel(), np.tile(velocities, (count, 1)))
        labels += label_frames(seen, count, grid, settings)
    regime, share = most_frequent(labels)
    return {"regime": regime, "regime_share": share, "drift_x": float(drift[0]), "drift_y": float(drift[1])}


def mean_of_defined(values: np.ndarray) -> float:
    """The mean of what is not NaN, to 12 digits, so that values that differ only by rounding tie when ranked."""
    defined = values[~np.isnan(values)]
    return float(f"{defined.mean():.12g}") if defined.size else np.nan


def _describe_controllers(run: "Run", settings: MeasureSettings) -> dict[str, np.ndarray]:
    seen = run.inputs.reshape(-1, run.inputs.shape[-1])
    if settings.probes == "seen":
        probes = seen
    else:
        probes = controllers.random_probes(seen.shape[1], run.settings.box / 2 if settings.probes == "box" else 1)
    values: dict[str, np.ndarray] = {}
    for measure, inputs in ((controllers.nonlinearity, probes), (controllers.hidden_complexity, seen)):
        every = -(-len(run.genomes) * len(inputs) // MOST_EVALUATIONS)
        genomes = np.vstack([run.genomes.mean(axis=0, dtype=float), run.genomes[::every]])
        mean, each = np.split(measure(genomes, run.settings.hidden, inputs), [1])
        values |= {f"{measure.__name__}_mean": mean, f"{measure.__name__}_each": each}
    return values
