"""The swarm in plain NumPy and double precision: the readable definition of the kernel, and its oracle."""

import itertools

import numpy as np

BREEDING, MUTATION = 1, 2


def threefry(key, first, second):
    keys = [key & 0xFFFFFFFF, key >> 32 & 0xFFFFFFFF]
    keys.append(keys[0] ^ keys[1] ^ 0x1BD11BDA)
    a, b = (np.array(word, np.uint32, ndmin=1) for word in np.broadcast_arrays(first, second))
    a, b = a + np.uint32(keys[0]), b + np.uint32(keys[1])
    for i in range(20):
        turn = (13, 15, 26, 6, 17, 29, 16, 24)[i % 8]
        a = a + b
        b = (b << turn | b >> 32 - turn) ^ a
        if i % 4 == 3:
            n = i // 4 + 1
            a, b = a + np.uint32(keys[n % 3]), b + np.uint32(keys[(n + 1) % 3]) + np.uint32(n)
    return a, b


def normal_pair(first, second):
    radius = np.sqrt(-2 * np.log((first >> 1 | 1).astype(np.float32).astype(float) / 2**31))
    return radius * np.cos(second / 2**32 * 2 * np.pi), radius * np.sin(second / 2**32 * 2 * np.pi)


def wrap(values, period):
    return (values + period / 2) % period - period / 2


def offsets(a, b, box):
    """[i, j] is a_i - b_j, as a complex number."""
    apart = wrap(a[:, None] - b, box)
    return apart[..., 0] + 1j * apart[..., 1]


def bearings(apart, headings):
    return np.abs(np.angle(-apart * np.exp(-1j * headings)[:, None]))


def rounds_positions(s):
    return s.agents <= 512 and s.box / 65536 <= s.collision_radius / 200


def as_chosen_on(s, positions):
    """The offsets on which neighbours are chosen."""
    if not rounds_positions(s):
        return offsets(positions, positions, s.box)
    counts = np.floor(positions / s.box * 65536 + 0.5)
    return offsets(counts, counts, 65536).T * -1


def nearest(s, positions, headings, in_view):
    apart = as_chosen_on(s, positions)
    squared = apart.real**2 + apart.imag**2
    if rounds_positions(s):
        squared //= max(128, 2 ** (s.agents - 1).bit_length())
    np.fill_diagonal(squared, np.inf)
    if in_view:
        squared[(bearings(apart, headings) > s.fov / 2) & (apart != 0)] = np.inf
    order = np.argsort(squared, axis=1, kind="stable")[:, : s.kappa]
    return np.where(np.isfinite(np.take_along_axis(squared, order, 1)), order, -1)


def sense(s, positions, headings):
    neighbours = nearest(s, positions, headings, s.neighbours == "in_view")
    if s.neighbours == "nearest":
        hidden = bearings(offsets(positions, positions, s.box), headings) > s.fov / 2
        neighbours[np.take_along_axis(hidden, neighbours, 1)] = -1
    return neighbours


def to_neighbours(s, positions, neighbours):
    return np.take_along_axis(offsets(positions, positions, s.box), neighbours, 1) * (neighbours >= 0)


def inputs(s, positions, headings, neighbours):
    seen = to_neighbours(s, positions, neighbours)
    return (seen * np.exp(-1j * headings)[:, None] if s.axes == "own" else seen).view(float)


def score(s, positions, headings, neighbours):
    if s.fitness_over == "nearest":
        neighbours = nearest(s, positions, headings, False)
    distances = np.abs(to_neighbours(s, positions, neighbours))
    return np.mean((neighbours >= 0) / np.maximum(distances, s.collision_radius), axis=1)


def think(s, genomes, signals):
    for count, units in itertools.pairwise(s.layers):
        weights, biases, genomes = np.split(genomes, [count * units, (count + 1) * units], axis=1)
        signals = np.tanh(np.einsum("ai,aiu->au", signals, weights.reshape(-1, count, units)) + biases)
    return signals[:, 0]


def turn(s, key, step, headings, outputs):
    wanted = wrap(np.pi * outputs - headings, 2 * np.pi) if s.output == "heading" else np.pi * outputs
    noise = normal_pair(*threefry(key, step // 2, np.arange(s.agents)))[step % 2]
    noise *= np.pi if s.noise_scale == "pi" else np.sqrt(s.dt)
    limit = s.omega * (s.dt if s.turn_limit == "per_time" else 1)
    return headings + np.clip((1 - s.noise) * wanted + s.noise * noise, -limit, limit)


def move(s, positions, headings):
    """The new positions, and how far each proposed place was from the nearest obstacle."""
    proposed = positions + s.speed * s.dt * np.column_stack([np.cos(headings), np.sin(headings)])
    gaps = np.minimum(np.abs(offsets(proposed, positions, s.box)), np.abs(offsets(proposed, proposed, s.box)))
    np.fill_diagonal(gaps, np.inf)
    stopped = s.collisions & (gaps.min(1) < s.collision_radius)
    return np.where(stopped[:, None], positions, proposed) % s.box, gaps.min(1)


def share(s, genomes, fitness):
    apart = np.linalg.norm(genomes[:, None].astype(float) - genomes, axis=2)
    reach = s.sharing_radius * apart.sum() / (s.agents * (s.agents - 1))
    if reach == 0:
        return fitness / s.agents
    return fitness / np.maximum(0, 1 - (apart / reach) ** s.sharing_exponent).sum(1)


def breed(s, key, generation, genomes, shared):
    """The new genomes, and who was replaced."""
    replaced = np.argsort(shared, kind="stable")[: int(round(s.replaced * s.agents, 6))]
    wheel = np.cumsum(shared if shared.any() else np.ones(s.agents))
    new = genomes.copy()
    for child in replaced:
        counters = child * (s.genes + 1) + np.arange(s.genes + 1)
        first, second = threefry(key + BREEDING, generation, counters)
        mother, father = np.searchsorted(wheel, (np.array([first[-1], second[-1]]) + 0.5) / 2**32 * wheel[-1], "right")
        mutates = (second[:-1] >> 8 | 1) / 2**24 < s.mutation_rate
        change = s.mutation_size * normal_pair(*threefry(key + MUTATION, generation, counters[:-1]))[0]
        new[child] = np.where(first[:-1] >> 31, genomes[mother], genomes[father]) + mutates * change
    return new, replaced
