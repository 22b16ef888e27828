"""Voronoi cells in the plane: a box, cut by the bisector between a neuron and each other one."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.jit.decorators import kernel


@kernel
def find_cells(centres: Floats, box: Floats, corners: Floats, ends: Integers) -> None:
    """Cell i has the `corners` from ends[i] up to ends[i + 1]. `box` is four corners in order."""
    cell, cut = np.empty((len(centres) + 8, 2)), np.empty((len(centres) + 8, 2))
    for i in range(len(centres)):
        x, y, size, reach = centres[i, 0], centres[i, 1], 4, np.inf
        for k in range(4):
            cell[k, 0], cell[k, 1] = box[k, 0] - x, box[k, 1] - y
        for other in range(len(centres)):
            dx, dy = centres[other, 0] - x, centres[other, 1] - y
            half = (dx * dx + dy * dy) / 2
            if half == 0 and other < i:
                size = 0  # the first wins a tie
            if half == 0 or half > 2 * reach:
                continue
            kept = 0
            for k in range(size):
                after = k + 1 if k + 1 < size else 0
                a = cell[k, 0] * dx + cell[k, 1] * dy - half
                b = cell[after, 0] * dx + cell[after, 1] * dy - half
                if a <= 0 and kept < len(cut):
                    cut[kept, 0], cut[kept, 1], kept = cell[k, 0], cell[k, 1], kept + 1
                if a * b < 0 and kept < len(cut):
                    for j in range(2):
                        cut[kept, j] = cell[k, j] + a / (a - b) * (cell[after, j] - cell[k, j])
                    kept += 1
            size, reach = kept, 0.0
            for k in range(size):
                cell[k, 0], cell[k, 1] = cut[k, 0], cut[k, 1]
                reach = max(reach, cut[k, 0] ** 2 + cut[k, 1] ** 2)
        size = min(size, len(corners) - ends[i])
        for k in range(size):
            corners[ends[i] + k, 0], corners[ends[i] + k, 1] = cell[k, 0] + x, cell[k, 1] + y
        ends[i + 1] = ends[i] + size
