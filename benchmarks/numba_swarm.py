"""The peer to beat: two readings of the swarm as a careful Numba program, in single precision with fast maths."""

import numpy as np
from numba import njit

f4 = np.float32
AGENTS, UNITS, INTERVAL = 100, 8, 300
BOX, STRIDE, RADIUS, PI, NOBODY = f4(20), f4(0.1), f4(0.2), f4(np.pi), f4(1e6)
compiled = njit(fastmath=True, error_model="numpy", forceinline=True)


@compiled
def shortest(offset: f4, period: f4) -> f4:
    return offset - period * np.rint(offset * (f4(1) / period))


@compiled
def is_hidden(along: f4, square: f4, cone: f4) -> bool:
    return along * abs(along) < cone * square


@compiled
def pick_neighbours(
    i: int, pose: np.ndarray, cone: f4, squares: np.ndarray, nearest: np.ndarray, slots: np.ndarray, in_view: bool
) -> None:
    x, y, own_x, own_y, ahead_x, ahead_y = pose[0], pose[1], pose[0, i], pose[1, i], pose[3, i], pose[4, i]
    for j in range(AGENTS):  # without branches, so that it is vectorised
        dx, dy = shortest(x[j] - own_x, BOX), shortest(y[j] - own_y, BOX)
        square, along = dx * dx + dy * dy, dx * ahead_x + dy * ahead_y
        squares[j] = NOBODY if in_view and is_hidden(along, square, cone) else square
    squares[i] = worst = NOBODY
    for k in range(len(slots)):
        nearest[k] = NOBODY
    for j in range(AGENTS):
        if squares[j] < worst:
            slot, square, one = np.uint64(len(slots) - 1), squares[j], np.uint64(1)
            while slot and square < nearest[slot - one]:
                nearest[slot], slots[slot] = nearest[slot - one], slots[slot - one]
                slot -= one
            nearest[slot], slots[slot] = square, j
            worst = nearest[len(slots) - 1]


@compiled
def touches(dx: f4, dy: f4) -> bool:
    dx, dy = shortest(dx, BOX), shortest(dy, BOX)
    return dx * dx + dy * dy < RADIUS * RADIUS


@compiled
def is_clear(i: int, pose: np.ndarray, wanted: np.ndarray) -> bool:
    x, y, next_x, next_y, to_x, to_y, hits = pose[0], pose[1], wanted[0], wanted[1], wanted[0, i], wanted[1, i], 0
    for j in range(AGENTS):
        hits += touches(x[j] - to_x, y[j] - to_y) | touches(next_x[j] - to_x, next_y[j] - to_y)
    return hits == 1  # every agent is in its own way


@compiled
def interval(
    pose: np.ndarray, genomes: np.ndarray, draws: np.ndarray, cone: f4, limit: f4, noise: f4, egocentric: bool
) -> np.ndarray:
    """`pose` has the rows x, y, heading, cosine and sine. Returns each agent's summed score."""
    kappa = (genomes.shape[1] - 2 * UNITS - 1) // (2 * UNITS)
    biases = np.uint32(2 * UNITS * kappa)
    score, squares, wanted = np.zeros(AGENTS, f4), np.empty(AGENTS, f4), np.empty((2, AGENTS), f4)
    nearest, slots, sums = np.empty(kappa, f4), np.zeros(kappa, np.int32), np.empty(UNITS, f4)
    clear, spread = np.empty(AGENTS, np.bool_), f4(0.1**0.5) if egocentric else PI
    for step in range(len(draws)):
        for i in range(AGENTS):
            pick_neighbours(i, pose, cone, squares, nearest, slots, not egocentric)
            for unit in range(UNITS):
                sums[unit] = genomes[i, biases + unit]
            for slot in range(kappa):
                if nearest[slot] < NOBODY:
                    other, first = np.uint32(slots[slot]), np.uint32(2 * UNITS * slot)  # unsigned: no wraparound
                    dx, dy = shortest(pose[0, i] - pose[0, other], BOX), shortest(pose[1, i] - pose[1, other], BOX)
                    if egocentric:
                        dx, dy = dx * pose[3, i] + dy * pose[4, i], dy * pose[3, i] - dx * pose[4, i]
                        if is_hidden(-dx, nearest[slot], cone):
                            continue
                    score[i] += f4(1) / max(np.sqrt(nearest[slot]), RADIUS)
                    for unit in range(UNITS):
                        sums[unit] += dx * genomes[i, first + unit] + dy * genomes[i, first + UNITS + unit]
            output = genomes[i, biases + 2 * UNITS]
            for unit in range(UNITS):
                output += np.tanh(sums[unit]) * genomes[i, biases + UNITS + unit]
            steering = PI * np.tanh(output) if egocentric else shortest(PI * np.tanh(output) - pose[2, i], PI + PI)
            turn = min(max((f4(1) - noise) * steering + noise * spread * draws[step, i], -limit), limit)
            pose[2, i] = shortest(pose[2, i] + turn, PI + PI)
            pose[3, i], pose[4, i] = np.cos(pose[2, i]), np.sin(pose[2, i])
            for axis in range(2):
                wanted[axis, i] = shortest(pose[axis, i] + STRIDE * pose[3 + axis, i], BOX)
        for i in range(AGENTS):
            clear[i] = is_clear(i, pose, wanted)
        for i in range(AGENTS):
            for axis in range(2):
                pose[axis, i] = wanted[axis, i] if clear[i] else pose[axis, i]
    return score / kappa


READINGS = {  # each is compiled by itself
    "allocentric": compiled(lambda *arguments: interval(*(*arguments, False))),
    "egocentric": compiled(lambda *arguments: interval(*(*arguments, True))),
}


def evolve(reading: str, kappa: int, fov: float, omega: float, noise: float, steps: int) -> float:
    """The final mean fitness."""
    rng = np.random.default_rng(0)
    places = np.indices((10, 10)).reshape(2, -1) * 2 + rng.uniform(0, 1.8, (2, AGENTS))
    headings = rng.uniform(-np.pi, np.pi, AGENTS)
    pose = np.array([*places, headings, np.cos(headings), np.sin(headings)], f4)
    genomes = rng.uniform(-1, 1, (AGENTS, (2 * kappa + 2) * UNITS + 1)).astype(f4)
    total, age, cosine = np.zeros(AGENTS), np.zeros(AGENTS), np.cos(fov / 2)
    for _ in range(steps // INTERVAL):
        draws = rng.standard_normal((INTERVAL, AGENTS), f4)
        total += READINGS[reading](pose, genomes, draws, f4(cosine * abs(cosine)), f4(omega / 10), f4(noise))
        age += INTERVAL
        fitness, products = total / age, genomes @ genomes.T
        distances = np.sqrt(np.abs(np.add.outer(products.diagonal(), products.diagonal()) - 2 * products))
        reach = 0.67 * distances.mean() * AGENTS / (AGENTS - 1)
        shared = fitness / (1 - distances / reach).clip(0).sum(axis=1)
        replaced = shared.argsort()[: AGENTS // 5]
        parents = genomes[rng.choice(AGENTS, (2, len(replaced)), p=shared / shared.sum())]
        crossed, mutated = rng.random(parents.shape) < np.array([0.5, 0.1])[:, None, None]
        genomes[replaced] = np.where(crossed, *parents) + mutated * rng.normal(0, 0.1, mutated.shape)
        total[replaced] = age[replaced] = 0
    return float(fitness.mean())
