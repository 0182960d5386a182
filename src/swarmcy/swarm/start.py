"""A swarm's random stream, and the state that it starts in."""

import itertools
import math
from collections import defaultdict
from typing import Any

import numpy as np

from swarmcy.core import stream_key
from swarmcy.errors import UserError
from swarmcy.swarm.settings import SwarmSettings

COUNTS = 2**32  # in the side of the box, and in a turn
_PLACING_ROUNDS = 2000


def swarm_key(settings: SwarmSettings) -> int:
    """No other setting enters, so that variants of one condition start alike and meet the same noise."""
    s = settings
    return stream_key("swarm", s.seed, s.replicate, s.kappa, float(s.fov), s.omega + 0.0, s.noise + 0.0)


def random_pose(settings: SwarmSettings, kernel: Any) -> np.ndarray:
    """Rows x, y and heading, in counts. Agents are dropped one by one, and again if they land on another."""
    key = swarm_key(settings)
    headings = kernel.draw(stream_key(key, "headings"), 0, settings.agents)[0][0]
    contact = math.ceil(settings.collision_radius / settings.box * COUNTS * (1 + 1e-6))
    side = COUNTS // contact
    around = list(itertools.product((-1, 0, 1), repeat=2))
    cells: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
    placed = []
    for attempt in range(_PLACING_ROUNDS):
        for x, y in kernel.draw(stream_key(key, "places"), attempt, settings.agents)[0].T.tolist():
            column, row = x * side // COUNTS, y * side // COUNTS
            nearby = (other for i, j in around for other in cells.get(((column + i) % side, (row + j) % side), ()))
            if all(_wrap(x - u) ** 2 + _wrap(y - v) ** 2 >= contact**2 for u, v in nearby):
                cells[column, row].append((x, y))
                placed.append((x, y))
                if len(placed) == settings.agents:
                    return np.vstack([np.transpose(placed), headings])
    raise UserError(f"only {len(placed)} of {settings.agents} agents found room: choose a larger box or fewer agents")


def _wrap(counts: int) -> int:
    return (counts + COUNTS // 2) % COUNTS - COUNTS // 2


def random_genomes(settings: SwarmSettings, kernel: Any) -> np.ndarray:
    """(agent, gene): for each layer its weights, as (inputs, units), and then its biases."""
    shape = settings.agents, settings.genes
    raw, normal = kernel.draw(stream_key(swarm_key(settings), "weights"), 0, math.prod(shape))
    if settings.initial_weights == "normal":
        return normal[0].reshape(shape)
    genomes = ((raw[0] >> 7 | 1).astype(np.int32) - 2**24).astype(np.float32).reshape(shape) / 2**24
    if settings.initial_weights == "glorot":
        layers = itertools.pairwise(settings.layers)
        genomes *= np.concatenate([np.repeat([math.sqrt(6 / (i + u)), 0], [i * u, u]) for i, u in layers])
    return genomes
