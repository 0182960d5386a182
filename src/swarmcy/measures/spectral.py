"""Global order ψ: how hard it is to cut a group in two."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg.lapack import dsyevx
from scipy.sparse.linalg import LinearOperator, eigsh

from swarmcy.measures.geometry import (
    ALL_PAIRS,
    Box,
    batches,
    build_tree,
    minimum_image,
    nearest_distances,
    sides,
    squared_distances,
)

Product = Callable[[np.ndarray], np.ndarray]  # a vector's product with the weights, self-weights included

RESOLUTION, LARGE_GROUP_RESOLUTION = 1e-12, 1e-6  # a smaller ψ is 0
REACH = 6.5  # in σ: large groups drop weights beyond it, which are below 1e-9
STENCIL, NODES_PER_SIGMA = 8, 4  # interpolation that gets each weight right to about 1e-6


def global_order(positions: np.ndarray, box: Box, self_weight: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """ψ and σ for each frame of a stack: the paper's equation 4.

    Pairs are linked with weight exp(-d²/2σ²), σ being the largest nearest-neighbour distance. ψ is half the gap
    between the two lowest eigenvalues of the normalised Laplacian: 0 for a group in pieces, near 1/2 for one in
    which all are linked alike. It is NaN if σ = 0 or there are fewer than 3 individuals.
    """
    frames, size, _ = positions.shape
    psi, sigma = np.full((2, frames), np.nan)
    for batch in batches(frames, size * size) if size > 1 else ():
        if size <= ALL_PAIRS:
            psi[batch], sigma[batch] = _of_small_groups(positions[batch], box, self_weight)
        else:
            psi[batch], sigma[batch] = _of_large_group(positions[batch.start], box, self_weight)
    return np.where((sigma > 0) & (size >= 3), psi, np.nan), sigma


def _of_small_groups(positions: np.ndarray, box: Box, self_weight: bool) -> tuple[np.ndarray, np.ndarray]:
    weights = squared_distances(positions, box)
    variance = weights.min(axis=1).max(axis=1)
    weights *= -0.5 / np.where(variance > 0, variance, 1)[:, None, None]
    np.exp(np.maximum(weights, -60, out=weights), out=weights)  # subnormal weights would be slow and add nothing
    np.einsum("fii->fi", weights)[:] = self_weight
    scale = weights.sum(axis=1) ** -0.5
    weights *= scale[:, :, None]
    weights *= scale[:, None, :]
    second = weights.shape[1] - 1  # from the top; LAPACK counts from 1
    psi = np.array([1 - dsyevx(w.T, 0, "I", lower=1, il=second, iu=second, overwrite_a=1)[0][0] for w in weights]) / 2
    return np.where(psi < RESOLUTION, 0, psi), np.sqrt(variance)


def _of_large_group(points: np.ndarray, box: Box, self_weight: bool) -> tuple[float, float]:
    """By Lanczos iteration, which needs only products with the weights."""
    sigma = nearest_distances(points[None], box).max()
    if sigma == 0:
        return np.nan, 0
    product = _cheapest_product(points if box is None else points % box, sigma, box)
    excess = 0 if self_weight else 1
    size = len(points)
    root = np.sqrt(product(np.ones(size)) - excess)
    known = root / np.linalg.norm(root)  # the eigenvector of the lowest eigenvalue

    def shifted(vector: np.ndarray) -> np.ndarray:
        """2 - Laplacian, with the known eigenvalue moved from the top of its spectrum to the bottom."""
        scaled = vector / root
        return vector + (product(scaled) - excess * scaled) / root - 2 * known * (known @ vector)

    operator = LinearOperator((size, size), shifted, dtype=float)
    start = np.random.default_rng(0).normal(size=size)
    top = eigsh(operator, 1, which="LA", v0=start, ncv=40, tol=LARGE_GROUP_RESOLUTION, return_eigenvectors=False)[0]
    psi = 1 - top / 2
    return (psi if psi >= LARGE_GROUP_RESOLUTION else 0), sigma


def _cheapest_product(points: np.ndarray, sigma: float, box: Box) -> Product:
    """List the pairs within reach where they are few; where they are many, the weights are smooth enough for a grid."""
    tree = build_tree(points, box)
    pairs = len(points) * tree.query_ball_point(tree.data[::50], REACH * sigma, return_length=True).mean()
    (x_nodes, x), (y_nodes, y) = (_interpolation(points[:, axis], sigma, sides(box)[axis]) for axis in (0, 1))
    rows, columns = len(x_nodes), len(y_nodes)
    if pairs < rows * columns * (rows + columns) / 20:  # a dense product does about 20 terms in the time of one pair
        first, second = tree.query_pairs(REACH * sigma, output_type="ndarray").T
        weights = _gaussian(points[first, 0] - points[second, 0], sigma, sides(box)[0])
        weights *= _gaussian(points[first, 1] - points[second, 1], sigma, sides(box)[1])
        upper = sparse.csr_array((weights, (first, second)), shape=(len(points),) * 2)
        return lambda vector: vector + upper @ vector + vector @ upper

    def per_point(array: np.ndarray) -> np.ndarray:
        return array.reshape(len(points), STENCIL, 1)

    shares = (per_point(x.data) * per_point(y.data).mT).ravel()
    nodes = (per_point(x.indices) * columns + per_point(y.indices).mT).ravel()
    to_grid = sparse.csr_array((shares, nodes, STENCIL * x.indptr), shape=(len(points), rows * columns)).T
    along_x = _gaussian(x_nodes[:, None] - x_nodes, sigma, sides(box)[0])
    along_y = _gaussian(y_nodes[:, None] - y_nodes, sigma, sides(box)[1])
    return lambda vector: (along_x @ (to_grid @ vector).reshape(rows, columns) @ along_y).ravel() @ to_grid


def _gaussian(steps: np.ndarray, sigma: float, side: float | None) -> np.ndarray:
    return np.exp(np.maximum(-0.5 * (minimum_image(steps, side) / sigma) ** 2, -60))


def _interpolation(values: np.ndarray, sigma: float, side: float | None) -> tuple[np.ndarray, sparse.csr_array]:
    """Evenly spaced nodes around `values`, and the Lagrange weights (value, node) that interpolate between them."""
    # Half a torus away the weights have a kink, which only a fine grid resolves.
    spacing = min(sigma / NODES_PER_SIGMA, (side or np.inf) / 256)
    cell, fraction = np.divmod((values - values.min()) / spacing, 1)
    offsets = np.arange(STENCIL) - (STENCIL // 2 - 1)
    others = np.array([np.delete(offsets, node) for node in range(STENCIL)])
    weights = (fraction[:, None, None] - others).prod(axis=2) / (offsets[:, None] - others).prod(axis=1)
    nodes, indices = np.unique((cell[:, None] + offsets).ravel(), return_inverse=True)
    return nodes * spacing, sparse.csr_array((weights.ravel(), indices, STENCIL * np.arange(len(values) + 1)))
