"""Many runs of nearly the same network, side by side in lanes so that the loops vectorise.

A run is one of `columns`. It is copied into a column, or lane, of a tile, and then back.
"""

import math
from typing import NamedTuple

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.analysis.lane_kernels import weighted_sums
from nnstudio.jit.decorators import lean_inlined, lean_kernel

TILE_WIDTH = 96  # so that a small network's tile fits the nearest cache
# A run's scalars. From AGE on they count from the mark: LAG is the time of the first return near
# it, and CLOSED is 1 after a return on to it. VALUES starts the four varied entries.
GAIN, LEFT, STEP, GROWTH, AGE, LAG, CLOSED, AMPLITUDE, NEAREST, FARTHEST, VALUES = range(11)
SCALARS = VALUES + 4
# After the scalars come blocks with a row for each neuron. Those from FIELDS on are scratch.
STATE, TANGENT, MARK, NORMAL, FIELDS, TANGENT_FIELDS, TRIAL = range(7)
RATES = TRIAL + 2
BLOCKS = RATES + 14


class Plan(NamedTuple):
    """What the runs share."""

    weights: Floats  # the varied entries are zero, here and in the biases
    bias: Floats
    tau: Floats
    scale: Floats  # of each field, for ties
    entries: Integers  # the row and column of each varied entry; column N stands for the bias
    offsets: Integers
    members: Integers
    code: int
    tie: int
    levels: int
    overlapping: bool  # whether a neuron updates twice in a sweep
    rescale: int  # the sweeps for which a tangent stays within floating point
    tolerance: float
    same: float
    closed: float
    resting: float


@lean_inlined
def block_rows(plan: Plan, block: int, count: int = 1) -> slice:
    height = (len(plan.bias) + 3) // 4 * 4  # distances are taken four rows at a time
    return slice(SCALARS + block * height, SCALARS + (block + count) * height)


@lean_kernel
def load_tile(columns: Floats, cells: Integers, tile: Floats) -> None:
    for row in range(len(columns)):
        for lane in range(len(cells)):
            tile[row, lane] = columns[row, np.uint64(cells[lane])]


@lean_kernel
def store_tile(plan: Plan, columns: Floats, cells: Integers, tile: Floats) -> None:
    for row in range(LEFT, VALUES):
        for lane in range(len(cells)):
            columns[row, np.uint64(cells[lane])] = tile[row, lane]
    for block in (STATE, TANGENT, NORMAL):
        first = block_rows(plan, block).start
        for row in range(first, min(first + len(plan.bias), len(columns))):
            for lane in range(len(cells)):
                columns[row, np.uint64(cells[lane])] = tile[row, lane]


@lean_kernel
def sum_fields(
    plan: Plan, tile: Floats, active: Integers, biased: float, x: Floats, u: Floats, lanes: int
) -> None:
    """u[k] = sum_j w_ij x_j + biased b_i, where i is active[k]."""
    w, b = plan.weights, plan.bias
    for k in range(1, len(active), 2):
        h, i = active[k - 1], active[k]
        weighted_sums((w[h], w[i]), x, (biased * b[h], biased * b[i]), (u[k - 1], u[k]), lanes)
    if len(active) % 2:
        i = active[-1]
        weighted_sums((w[i],), x, (biased * b[i],), (u[len(active) - 1],), lanes)
    for entry in range(len(plan.entries)):
        i, j = plan.entries[entry, 0], plan.entries[entry, 1]
        for k in range(len(active) if biased or j < len(b) else 0):
            if active[k] == i:
                for lane in range(lanes):
                    u[k, lane] += tile[VALUES + entry, lane] * (x[j, lane] if j < len(b) else 1.0)


@lean_kernel
def rescale_tangents(
    tile: Floats, tangent: Floats, length: Floats, size: int, lanes: int, exactly: bool
) -> None:
    """Bring the tangents back to unit length or, with no logarithm, to within a factor of two.

    `length` is left as the factor used.
    """
    for lane in range(lanes):
        length[lane] = 0.0
    for i in range(size):
        for lane in range(lanes):
            length[lane] += abs(tangent[i, lane])
    for lane in range(lanes if exactly else 0):
        alive = 1e-290 < length[lane] < math.inf
        tile[GROWTH, lane] += math.log(length[lane]) if alive else -math.inf
        length[lane] = 1 / length[lane] if alive else 0.0
    for lane in range(0 if exactly else lanes):
        alive = (length[lane] > 1e-290) & (length[lane] < math.inf)
        power = (np.float64(length[lane]).view(np.int64) >> 52) - 1023
        tile[GROWTH, lane] += power * math.log(2) if alive else -math.inf
        length[lane] = np.int64((1023 - power) << 52).view(np.float64) if alive else 0.0
    for i in range(size):
        for lane in range(lanes):
            tangent[i, lane] *= length[lane]


@lean_inlined
def note_distance(tile: Floats, lane: int, apart: float) -> None:
    nearest, farthest = tile[NEAREST, lane], tile[FARTHEST, lane]
    tile[NEAREST, lane] = apart if apart < nearest else nearest
    tile[FARTHEST, lane] = apart if apart > farthest else farthest


@lean_inlined
def note_return(plan: Plan, tile: Floats, lane: int, age: float, apart: float, size: float) -> None:
    lag = tile[LAG, lane]
    tile[LAG, lane] = age if (apart <= plan.same * size) & (lag == 0) else lag
