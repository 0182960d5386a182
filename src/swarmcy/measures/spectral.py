"""Global order ψ: how hard it is to cut a group in two."""

from collections.abc import Callable

import numpy as np
import scipy

from swarmcy.measures.geometry import (
    ALL_PAIRS,
    Box,
    batches,
    build_tree,
    minimum_image,
    sides,
    squared_distances,
)

Product = Callable[[np.ndarray], np.ndarray]  # of a matrix and a vector

RESOLUTION, LARGE_GROUP_RESOLUTION = 1e-12, 1e-6  # a smaller ψ is 0
FEW_FRAMES, FEW_INDIVIDUALS = 15, 50  # up to either, an iteration over many frames at once gains little
REACH = 6.5  # in σ: large groups drop weights beyond it, which are below 1e-9
STENCIL, NODES_PER_SIGMA = 8, 4  # interpolation that gets each weight right to about 1e-6
NODE_COST = 8  # a node of that grid takes about as long as this many pairs
MOST_NODES = 1000  # of the coarse graph that guides the iteration
MOST_DIRECTIONS = 24  # that the iteration remembers


def global_order(
    positions: np.ndarray, box: Box, self_weight: bool = False, known: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """ψ and σ for each frame of a stack: the paper's equation 4.

    Pairs are linked with weight exp(-d²/2σ²), σ being the largest nearest-neighbour distance. ψ is half the gap
    between the two lowest eigenvalues of the normalised Laplacian: 0 for a group in pieces, near 1/2 for one in
    which all are linked alike. It is NaN if σ = 0 or there are fewer than 3 individuals.
    `known` are the stack's `squared_distances`, if they are at hand.
    """
    frames, size, _ = positions.shape
    psi, sigma = np.full((2, frames), np.nan)
    iterate = frames > FEW_FRAMES and size > FEW_INDIVIDUALS
    for batch in batches(frames, size * size, 2**18 if iterate and size <= ALL_PAIRS else 2**16) if size > 1 else ():
        if size <= ALL_PAIRS:
            squared = squared_distances(positions[batch], box) if known is None else known[batch]
            psi[batch], sigma[batch] = _of_small_groups(squared, self_weight, iterate)
        else:
            psi[batch], sigma[batch] = _of_large_group(positions[batch.start], box, self_weight)
    return np.where((sigma > 0) & (size >= 3), psi, np.nan), sigma


def _of_small_groups(squared: np.ndarray, self_weight: bool, iterate: bool) -> tuple[np.ndarray, np.ndarray]:
    variance = squared.min(axis=1).max(axis=1)
    weights = squared * (-0.5 / np.where(variance > 0, variance, 1)[:, None, None])
    np.exp(np.maximum(weights, -60, out=weights), out=weights)  # subnormal weights would be slow and add nothing
    np.einsum("fii->fi", weights)[:] = self_weight
    scale = (weights @ np.ones(weights.shape[1])) ** -0.5
    weights *= np.einsum("fi,fj->fij", scale, scale)
    second = _second_largest_by_lanczos(weights, 1 / scale) if iterate else np.full(len(weights), np.nan)
    for frame in np.flatnonzero(np.isnan(second)):
        second[frame] = _second_largest(weights[frame])
    psi = (1 - second) / 2
    return np.where(psi < RESOLUTION, 0, psi), np.sqrt(variance)


def _second_largest(matrix: np.ndarray) -> float:
    """The eigenvalue, by two calls to LAPACK that take less time than any of its drivers."""
    _, diagonal, beside, _, _ = scipy.linalg.lapack.dsytrd(matrix.T, lower=1, lwork=8 * len(matrix), overwrite_a=1)
    place = len(matrix) - 1  # counted from 1
    return scipy.linalg.lapack.dstebz(diagonal, beside, 2, 0, 0, place, place, 0, "E")[1][0]


def _second_largest_by_lanczos(matrices: np.ndarray, largest: np.ndarray) -> np.ndarray:
    """For all matrices at once, given each one's `largest` eigenvector; NaN where it is not right to about 1e-12."""
    count, size, _ = matrices.shape
    steps = round(2.4 * size**0.5)
    largest = largest / np.linalg.norm(largest, axis=1, keepdims=True)
    diagonal, beside = np.zeros((2, count, steps + 1))
    vector, rest = np.zeros((count, size)), np.tile(np.random.default_rng(0).normal(size=size), (count, 1))
    with np.errstate(invalid="ignore", divide="ignore"):
        for step in range(steps + 1):
            rest -= largest * np.vecdot(rest, largest)[:, None]
            beside[:, step] = np.sqrt(np.vecdot(rest, rest))
            before, vector = vector, rest / beside[:, step, None]
            rest = (matrices @ vector[..., None])[..., 0]
            diagonal[:, step] = np.vecdot(rest, vector)
            rest -= diagonal[:, step, None] * vector + beside[:, step, None] * before
    values = np.full(count, np.nan)
    for frame in np.flatnonzero(np.isfinite(diagonal).all(axis=1)):
        tridiagonal = diagonal[frame, :-1], beside[frame, 1:-1]
        _, value, block, split, _ = scipy.linalg.lapack.dstebz(*tridiagonal, 2, 0, 0, steps, steps, 0, "B")
        last_entry = scipy.linalg.lapack.dstein(*tridiagonal, value[:1], block, split)[0][-1, 0]
        # Near 1, where a group is almost in pieces, eigenvalues lie too close together for the residual to tell.
        if abs(last_entry * beside[frame, -1]) < 1e-7 and value[0] < 0.9999:
            values[frame] = value[0]
    return values


def _of_large_group(points: np.ndarray, box: Box, self_weight: bool) -> tuple[float, float]:
    """By an iteration that needs only products with the weights."""
    tree = build_tree(points[build_tree(points, box).indices], box)  # neighbours near each other in memory
    sigma = tree.query(tree.data, [2])[0].max()
    if sigma == 0:
        return np.nan, 0
    product, excess = _cheapest_product(tree, sigma, box), 0 if self_weight else 1
    degrees = product(np.ones(len(points))) - excess
    root = np.sqrt(degrees)
    solve_coarsely = _coarse_solver(tree.data, degrees, sigma, box)

    def laplacian(vector: np.ndarray) -> np.ndarray:
        scaled = vector / root
        return vector - (product(scaled) - excess * scaled) / root

    second = _second_lowest(laplacian, lambda vector: vector + root * solve_coarsely(root * vector), root)
    return (second / 2 if second / 2 >= LARGE_GROUP_RESOLUTION else 0), sigma


def _second_lowest(matrix: Product, rough_inverse: Product, lowest: np.ndarray) -> float:
    """The eigenvalue, given the `lowest` eigenvector, by Davidson's method. `rough_inverse` decides only its speed.

    It remembers many directions, since a torus or a round group has several eigenvalues that are nearly equal.
    """
    lowest = lowest / np.linalg.norm(lowest)
    basis, images = np.empty((2, MOST_DIRECTIONS, len(lowest)))
    projected, count = np.zeros((MOST_DIRECTIONS, MOST_DIRECTIONS)), 0
    residual = np.random.default_rng(0).normal(size=len(lowest))
    for _ in range(1000):
        new = rough_inverse(residual - lowest * (lowest @ residual))
        for _ in range(2):  # the second time removes what rounding left
            new -= lowest * (lowest @ new) + basis[:count] @ new @ basis[:count]
        basis[count] = new / np.linalg.norm(new)
        images[count], count = matrix(basis[count]), count + 1
        projected[count - 1, :count] = basis[:count] @ images[count - 1]
        values, mixtures = np.linalg.eigh(projected[:count, :count])
        residual = mixtures[:, 0] @ images[:count] - values[0] * (mixtures[:, 0] @ basis[:count])
        if min(np.linalg.norm(residual), values[0]) < 2 * LARGE_GROUP_RESOLUTION:
            break
        if count == MOST_DIRECTIONS:  # go on from the best of them
            count //= 3
            basis[:count], images[:count] = mixtures[:, :count].T @ basis, mixtures[:, :count].T @ images
            projected[:count, :count] = np.diag(values[:count])
    return values[0]


def _coarse_solver(points: np.ndarray, degrees: np.ndarray, sigma: float, box: Box) -> Product:
    """Solves with the Laplacian of a small graph, whose nodes are the corners of the occupied cells of a grid."""
    width = sigma
    while True:
        x_nodes, y_nodes, from_grid = _interpolation(points, [width, width], 2)
        used, places = np.unique(from_grid.indices, return_inverse=True)
        if len(used) <= MOST_NODES:
            break
        width *= max(1.1, np.sqrt(len(used) / MOST_NODES))
    from_nodes = scipy.sparse.csr_array((from_grid.data + 1e-6, places, from_grid.indptr))  # so that no node is empty
    to_nodes = from_nodes.T
    members, volumes = to_nodes.sum(axis=1), to_nodes @ degrees
    nodes = np.c_[x_nodes[used // len(y_nodes)], y_nodes[used % len(y_nodes)]]
    weights = np.exp(np.maximum(squared_distances(nodes[None], box)[0] / (-2 * max(sigma, width / 2) ** 2), -60))
    weights *= members * members[:, None]
    weights *= volumes.sum() / (weights.sum() + members @ members)
    factor = scipy.linalg.cho_factor(
        np.diag(weights.sum(axis=0) + LARGE_GROUP_RESOLUTION * volumes) - weights, check_finite=False
    )
    return lambda vector: from_nodes @ scipy.linalg.cho_solve(factor, to_nodes @ vector, check_finite=False)


def _cheapest_product(tree: "scipy.spatial.cKDTree", sigma: float, box: Box) -> Product:
    """With the weights, self-weights included: from the pairs within reach if they are few, or else through a grid."""
    points = tree.data
    pairs = len(points) * tree.query_ball_point(tree.data[::50], REACH * sigma, return_length=True).mean()
    # Half a torus away the weights have a kink, which only a fine grid resolves.
    spacings = [min(sigma / NODES_PER_SIGMA, (side or np.inf) / 256) for side in sides(box)]
    x_nodes, y_nodes, from_grid = _interpolation(points, spacings, STENCIL)
    rows, columns = len(x_nodes), len(y_nodes)
    if pairs < NODE_COST * rows * columns:
        first, second = tree.query_pairs(REACH * sigma, output_type="ndarray").T
        weights = _gaussian(points[first, 0] - points[second, 0], sigma, sides(box)[0])
        weights *= _gaussian(points[first, 1] - points[second, 1], sigma, sides(box)[1])
        upper = scipy.sparse.csr_array((weights, (first, second)), shape=(len(points),) * 2)
        return lambda vector: vector + upper @ vector + vector @ upper
    to_grid, along_x, along_y = from_grid.T, _blur(x_nodes, sigma, sides(box)[0]), _blur(y_nodes, sigma, sides(box)[1])
    return lambda vector: from_grid @ along_y(along_x((to_grid @ vector).reshape(rows, columns))).ravel()


def _blur(nodes: np.ndarray, sigma: float, side: float | None) -> Product:
    """Multiplies by the weights between nodes, and transposes. A band of rows leaves out the columns beyond reach."""
    bands = np.array_split(_gaussian(nodes[:, None] - nodes, sigma, side), -(-len(nodes) // 32))
    near = [np.flatnonzero(band.max(axis=0) > 1e-10) for band in bands]
    parts = [(band[:, columns], columns) for band, columns in zip(bands, near, strict=True)]
    return lambda grid: np.hstack([grid[columns].T @ band.T for band, columns in parts])


def _gaussian(steps: np.ndarray, sigma: float, side: float | None) -> np.ndarray:
    return np.exp(np.maximum(-0.5 * (minimum_image(steps, side) / sigma) ** 2, -60))


def _interpolation(
    points: np.ndarray, spacings: list[float], stencil: int
) -> tuple[np.ndarray, np.ndarray, "scipy.sparse.csr_array"]:
    """The x and y of an even grid around `points`, and the Lagrange weights (point, node) that interpolate on it."""
    offsets = np.arange(stencil) - (stencil // 2 - 1)
    polynomials = np.linalg.inv(np.vander(offsets))

    def along(values: np.ndarray, spacing: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        cell, fraction = np.divmod((values - values.min()) / spacing, 1)
        nodes = np.unique(np.unique(cell)[:, None] + offsets)
        first = nodes.searchsorted(cell).reshape(-1, 1)
        return nodes * spacing, first + offsets, np.vander(fraction, stencil) @ polynomials

    (x_nodes, rows, x), (y_nodes, columns, y) = map(along, points.T, spacings)
    shares, nodes = x[:, :, None] * y[:, None], rows[:, :, None] * len(y_nodes) + columns[:, None]
    table = shares.ravel(), nodes.ravel(), stencil**2 * np.arange(len(points) + 1)
    return x_nodes, y_nodes, scipy.sparse.csr_array(table, shape=(len(points), len(x_nodes) * len(y_nodes)))
