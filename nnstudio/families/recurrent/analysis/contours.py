"""Level curves of a function sampled on a grid."""

import numpy as np

from nnstudio.core.arrays import Floats

_CORNERS = np.array([[0, 0, 1], [0, 1, 1]])  # the rows of each triangle's; reversed, the columns


def contour(x: Floats, y: Floats, heights: Floats, level: float = 0.0) -> Floats:
    """Segments, each two points (x, y), along which heights[row, column] equals `level`.

    Each cell is cut into two triangles, which a level curve crosses without ambiguity.
    """
    above = heights > level
    corners = above[:-1, :-1], above[1:, :-1], above[:-1, 1:], above[1:, 1:]
    rows, columns = np.nonzero(np.sum(corners, axis=0) % 4)
    down = (rows[:, None, None] + _CORNERS).reshape(-1, 3)
    across = (columns[:, None, None] + _CORNERS[::-1]).reshape(-1, 3)
    values, points = heights[down, across] - level, np.stack([x[across], y[down]], axis=-1)
    following = np.roll(values, 1, axis=1)
    cut = (values > 0) != (following > 0)  # two of a triangle's sides, or none
    share = (values[cut] / (values[cut] - following[cut]))[:, None]
    return (points[cut] + share * (np.roll(points, 1, axis=1)[cut] - points[cut])).reshape(-1, 2, 2)
