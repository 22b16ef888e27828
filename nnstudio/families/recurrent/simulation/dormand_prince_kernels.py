"""The formulas of Dormand-Prince 5(4), for one run and for an ensemble alike.

A step of length h from y finds the rate k_s at each stage y + h sum_r STAGES[s, r] k_r. The last
stage is the new y, and h sum_s ERROR[s] k_s estimates its error.
"""

import math

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.jit.decorators import lean_inlined

FIRST_STEP = 0.01  # of the smallest inertia

STAGES = np.array(
    [
        [0, 0, 0, 0, 0, 0],
        [1 / 5, 0, 0, 0, 0, 0],
        [3 / 40, 9 / 40, 0, 0, 0, 0],
        [44 / 45, -56 / 15, 32 / 9, 0, 0, 0],
        [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729, 0, 0],
        [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656, 0],
        [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
    ]
)
ERROR = np.array([71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40])
DENSE = np.array(
    [
        -12715105075 / 11282082432,
        0,
        87487479700 / 32700410799,
        -10690763975 / 1880347072,
        701980252875 / 199316789632,
        -1453857185 / 822651844,
        69997945 / 29380423,
    ]
)


@lean_inlined
def squared_error(error: float, start: float, end: float, tangent: bool) -> float:
    """Of one component's mean rate, relative to the component's size during the step."""
    floor = 100.0 if tangent else 1e-3  # exponents need fewer digits than states
    return (error / (floor + max(abs(start), abs(end)))) ** 2


@lean_inlined
def error_norm(h: float, squares: float, count: int, tolerance: float) -> float:
    """A step's error in tolerances, from the sum of `count` squared errors. Up to 1 is accepted."""
    return h * math.sqrt(squares / count) / tolerance


@lean_inlined
def step_factor(error: float) -> float:
    """The next step's length over that of a step with this error norm, which may be NaN."""
    return limited_factor(error, error**-0.2)


@lean_inlined
def limited_factor(error: float, inverse_fifth_root: float) -> float:
    return min(5.0, max(0.2, 0.9 * inverse_fifth_root)) if error < 1e9 else 0.2


@lean_inlined
def dense_output(start: float, end: float, k: Floats, h: float, remaining: float) -> float:
    """One component when the share `remaining` of the step is left. `k` has its seven rates."""
    theta = 1 - remaining
    r1 = end - start
    r2 = h * k[0] - r1
    r3 = r1 - h * k[6] - r2
    r4 = 0.0
    for stage in range(7):
        r4 += h * DENSE[stage] * k[stage]
    return end - remaining * (r1 - theta * (r2 + theta * (r3 + remaining * r4)))
