"""The ranking of NSGA-II (Deb et al. 2002). `points` has a row for each genome, and every column is maximised."""

import numpy as np
from numpy.typing import NDArray


def fronts(points: NDArray[np.float64]) -> list[NDArray[np.intp]]:
    """The rows that no row dominates, then those that only they dominate, and so on."""
    no_worse = np.logical_and.reduce([column[:, None] >= column for column in points.T])
    dominates = no_worse & ~no_worse.T
    dominators, result = dominates.sum(axis=0), []
    while (front := np.flatnonzero(dominators == 0)).size:
        result.append(front)
        dominators -= dominates[front].sum(axis=0)
        dominators[front] = -1
    return result


def crowding_distance(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The gap between a point's neighbours as a share of the range, summed over objectives; infinite at the ends."""
    total = np.zeros(len(points))
    for column in points.T:
        order = np.argsort(column, kind="stable")
        values = column[order]
        total[order[1:-1]] += (values[2:] - values[:-2]) / (values[-1] - values[0] or 1)
        total[order[[0, -1]]] = np.inf
    return total


def ranking(points: NDArray[np.float64]) -> list[int]:
    """Rows from best to worst: by front, and the least crowded first within one."""
    ordered = [front[np.argsort(-crowding_distance(points[front]), kind="stable")] for front in fronts(points)]
    return np.concatenate(ordered).tolist()
