"""Whether a line or a plane divides two classes, and the one that comes closest."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work


def separable(x: Floats, signs: Floats) -> Work[bool | None]:
    """`x` includes the constant input. None if neither answer could be proved.

    By Gordan's theorem there is no such plane just if some mean of the rows of signs·x is zero.
    The mean nearest to zero is found by non-negative least squares (Lawson and Hanson).
    """
    rows = signs[:, None] * x
    matrix = np.vstack([rows.T, np.ones(len(x))])
    wanted, shares = np.eye(len(matrix))[-1], np.zeros(len(x))
    for _ in range(10 * len(matrix)):
        mean = rows.T @ shares
        if shares.any() and np.linalg.norm(mean) < 1e-10:
            return False
        margins = rows @ mean
        if margins.min() > 1e-14:
            return True
        used = shares > 0
        used[np.where(used, np.inf, margins).argmin()] = True
        while used.any():
            best = np.zeros(len(x))
            best[used] = np.linalg.lstsq(matrix[:, used], wanted)[0]
            if not len(negative := np.flatnonzero(best < 0)):
                shares = best
                break
            steps = shares[negative] / (shares - best)[negative]
            shares = np.maximum(shares + steps.min() * (best - shares), 0)
            shares[negative[steps.argmin()]] = 0
            used = shares > 0
        yield
    return None


def best_plane_misses(x: Floats, signs: Floats) -> Work[Floats]:
    """y − d of logistic regression, with both from −1 to +1."""
    weights, ridge = np.zeros(x.shape[1]), 1e-3
    for _ in range(12):
        y = np.tanh(x @ weights)
        curvature = (x.T * (1 - y * y)) @ x + ridge * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, x.T @ (y - signs) + ridge * weights)
        yield
    return np.tanh(x @ weights) - signs
