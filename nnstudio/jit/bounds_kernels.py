"""Hamerly's bounds, by which k-means searches again only for the points whose winner may change.

A point's bound is at most its distance to any centre but its winner.
"""

import math

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.jit.decorators import lean_kernel, lean_sum
from nnstudio.jit.nearest_kernels import BLOCK

_SAFE = 1 - 1e-9  # so that rounding never hides a tie


@lean_sum
def _square(first: Floats, i: int | np.uint64, second: Floats, k: int | np.uint64) -> float:
    total = 0.0
    for j in range(first.shape[1]):
        total += (first[i, j] - second[k, j]) ** 2
    return total


@lean_kernel
def gather_unsure(
    points: Floats,
    old: Floats,
    new: Floats,
    winners: Integers,
    bounds: Floats,
    distances: Floats,
    unsure: Integers,
    blocks: Floats,
) -> int:
    """Follow the centres' moves in `bounds` and `distances`. The points that another centre may now
    win are listed in `unsure` and laid out in `blocks`. It returns their number."""
    farthest, longest, second = 0, 0.0, 0.0
    for k in range(len(new)):
        move = math.sqrt(_square(old, k, new, k)) / _SAFE
        if move > longest:
            farthest, longest, second = k, move, longest
        else:
            second = max(second, move)
    count = 0
    for point in range(len(points)):
        distances[point] = _square(points, point, new, np.uint64(winners[point]))
    for point in range(len(points)):
        distances[point] = math.sqrt(distances[point])
        bounds[point] -= second if winners[point] == farthest else longest
    for point in range(len(points)):
        unsure[np.uint64(count)] = point
        count += distances[point] >= _SAFE * bounds[point]
    for k in range(count):
        row, block, lane = np.uint64(unsure[k]), np.uint64(k // BLOCK), np.uint64(k % BLOCK)
        for j in range(points.shape[1]):
            blocks[block, j, lane] = points[row, j]
    return count


@lean_kernel
def take_winners(
    points: Floats,
    centres: Floats,
    unsure: Integers,
    found: Integers,
    runners_up: Integers,
    winners: Integers,
    bounds: Floats,
    distances: Floats,
    sums: Floats,
    hits: Integers,
) -> int:
    """Move each point whose winner has changed to the other sum. It returns how many there were."""
    changed = 0
    for k in range(len(found)):
        point, winner = np.uint64(unsure[k]), np.uint64(found[k])
        loser = np.uint64(winners[point])
        bounds[point] = math.sqrt(_square(points, point, centres, np.uint64(runners_up[k])))
        if loser != winner:
            changed, hits[loser], hits[winner] = changed + 1, hits[loser] - 1, hits[winner] + 1
            winners[point] = found[k]
            distances[point] = math.sqrt(_square(points, point, centres, winner))
            for j in range(points.shape[1]):
                sums[loser, j] -= points[point, j]
                sums[winner, j] += points[point, j]
    return changed
