"""Continuous time for an ensemble: each run of a tile takes steps of its own length."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.analysis.ensemble_kernels import (
    AGE,
    AMPLITUDE,
    CLOSED,
    FIELDS,
    GAIN,
    LAG,
    LEFT,
    MARK,
    NORMAL,
    RATES,
    STATE,
    STEP,
    TANGENT,
    TANGENT_FIELDS,
    TILE_WIDTH,
    TRIAL,
    Plan,
    block_rows,
    load_tile,
    note_distance,
    note_return,
    rescale_tangents,
    store_tile,
    sum_fields,
)
from nnstudio.families.recurrent.analysis.lane_kernels import linearised, step_along, weighted_sums
from nnstudio.families.recurrent.simulation.dormand_prince_kernels import (
    ERROR,
    STAGES,
    dense_output,
    error_norm,
    limited_factor,
    squared_error,
)
from nnstudio.jit.decorators import lean_inlined, lean_kernel

_ONE_BITS = 1023 << 52  # of the number 1.0


@lean_kernel
def _derive(plan: Plan, tile: Floats, point: Floats, rate: Floats, lanes: int) -> None:
    """tau du/dt = -u + W f(g u) + b, and below it the same linearised for the tangent."""
    y, dy = tile[block_rows(plan, FIELDS)], tile[block_rows(plan, TANGENT_FIELDS)]
    height = len(y)
    for i in range(len(plan.bias)):
        linearised(plan.code, tile[GAIN], point[i], point[height + i], y[i], dy[i], lanes)
    sum_fields(plan, tile, plan.members, 1.0, y, rate, lanes)
    sum_fields(plan, tile, plan.members, 0.0, dy, rate[height:], lanes)
    for i in range(len(plan.bias)):
        inverse_tau = 1 / plan.tau[i]
        for row in (i, height + i):
            for lane in range(lanes):
                rate[row, lane] = (rate[row, lane] - point[row, lane]) * inverse_tau


@lean_inlined
def _stage_rows(plan: Plan, row: int) -> slice:
    """Where one component's rates are, a row for each stage."""
    first = block_rows(plan, RATES, 2)
    return slice(first.start + row, block_rows(plan, RATES, 14).stop, first.stop - first.start)


@lean_inlined
def _attempt(plan: Plan, tile: Floats, h: Floats, error: Floats, total: Floats, lanes: int) -> None:
    """A Dormand-Prince step of length h into TRIAL, and its error norm."""
    point, trial = tile[block_rows(plan, STATE, 2)], tile[block_rows(plan, TRIAL, 2)]
    size, height = len(plan.bias), len(point) // 2
    for stage in range(1, 7):
        for k in range(2 * size):
            row = k if k < size else k - size + height
            rates = tile[_stage_rows(plan, row)]
            step_along(STAGES[stage, :stage], rates, h, point[row], trial[row], lanes)
        _derive(plan, tile, trial, tile[block_rows(plan, RATES + 2 * stage, 2)], lanes)
    for k in range(2 * size):
        row = k if k < size else k - size + height
        weighted_sums((ERROR,), tile[_stage_rows(plan, row)], (0.0,), (total,), lanes)
        for lane in range(lanes):
            square = squared_error(total[lane], point[row, lane], trial[row, lane], k >= size)
            error[lane] = square + (error[lane] if k else 0.0)
    for lane in range(lanes):
        error[lane] = error_norm(h[lane], error[lane], 2 * size, plan.tolerance)


@lean_kernel
def _offset(plan: Plan, tile: Floats, lane: int, i: int, h: float, done: float) -> float:
    """From the mark to a potential, at the share `done` of the step."""
    start, end = tile[block_rows(plan, STATE)][i, lane], tile[block_rows(plan, TRIAL)][i, lane]
    potential = dense_output(start, end, tile[_stage_rows(plan, i), lane], h, 1 - done)
    return potential - tile[block_rows(plan, MARK)][i, lane]


@lean_kernel
def _cross(plan: Plan, tile: Floats, lane: int, h: float, below: float, above: float) -> None:
    """Note where the step rose through the plane at the mark, by false position."""
    normal, early, late, done, apart = tile[block_rows(plan, NORMAL)], 0.0, 1.0, 1.0, 0.0
    for _ in range(6):
        done, height, apart = early + (late - early) * below / (below - above), 0.0, 0.0
        for i in range(len(plan.bias)):
            offset = _offset(plan, tile, lane, i, h, done)
            height, apart = height + normal[i, lane] * offset, max(apart, abs(offset))
        if height < 0:
            early, below = done, height
        else:
            late, above = done, height
    note_distance(tile, lane, apart)
    note_return(plan, tile, lane, tile[AGE, lane] + done * h, apart, tile[AMPLITUDE, lane])
    if apart <= plan.closed * tile[AMPLITUDE, lane]:
        tile[CLOSED, lane] = 1.0


@lean_inlined
def inverse_fifth_root(x: float) -> float:
    """By Newton's method from a guess at the exponent. Unlike `**`, it vectorises."""
    x = max(x, 1e-9)
    root = np.int64(_ONE_BITS + (_ONE_BITS - np.float64(x).view(np.int64)) * 0.2).view(np.float64)
    for _ in range(4):
        root *= 1.2 - 0.2 * x * root * (root * root) ** 2
    return root


@lean_inlined
def _judge_steps(tile: Floats, h: Floats, error: Floats, lanes: int) -> None:
    """Choose the next step's length. A step whose error is too large is left with h = 0."""
    step = tile[STEP]
    for lane in range(lanes):
        change = limited_factor(error[lane], inverse_fifth_root(error[lane]))
        telling = (change < 1) | (h[lane] == step[lane])  # a step cut short tells nothing
        step[lane] = h[lane] * change if telling & (h[lane] > 0) else step[lane]
        h[lane] = h[lane] if error[lane] <= 1 else 0.0


@lean_kernel
def _watch_steps(plan: Plan, tile: Floats, h: Floats, lanes: int) -> None:
    """Watch for a return to the mark or for rest. Loops over the lanes go inside, and vectorise."""
    point, trial = tile[block_rows(plan, STATE)], tile[block_rows(plan, TRIAL)]
    rate, last_rate = tile[block_rows(plan, RATES)], tile[block_rows(plan, RATES + 12)]
    mark, normal = tile[block_rows(plan, MARK)], tile[block_rows(plan, NORMAL)]
    scratch, amplitude = tile[block_rows(plan, FIELDS)], tile[AMPLITUDE]
    below, above, residual, reach = scratch[0], scratch[1], scratch[2], scratch[3]
    for lane in range(lanes):
        below[lane], above[lane], residual[lane], reach[lane] = 0.0, 0.0, 0.0, 1.0
        if tile[AGE, lane] == 0 and h[lane] > 0:
            for i in range(len(plan.bias)):
                normal[i, lane] = rate[i, lane]
    for i, tau in enumerate(plan.tau):
        for lane in range(lanes):
            below[lane] += normal[i, lane] * (point[i, lane] - mark[i, lane])
            above[lane] += normal[i, lane] * (trial[i, lane] - mark[i, lane])
        for lane in range(lanes):
            apart = abs(trial[i, lane] - mark[i, lane])
            amplitude[lane] = max(amplitude[lane], apart if h[lane] > 0 else 0.0)
        for lane in range(lanes):
            residual[lane] = max(residual[lane], abs(last_rate[i, lane] * tau))
            reach[lane] = max(reach[lane], abs(trial[i, lane]))
    for lane in range(lanes):
        if h[lane] == 0:
            continue
        rose = (below[lane] < 0) & (above[lane] >= 0)
        if rose and amplitude[lane] > 1e3 * plan.resting * reach[lane]:
            _cross(plan, tile, lane, h[lane], below[lane], above[lane])
        tile[AGE, lane] += h[lane]
        tile[LEFT, lane] -= h[lane]
        if residual[lane] <= plan.resting * reach[lane]:
            tile[CLOSED, lane], tile[LAG, lane] = 1.0, -1.0
        elif tile[LAG, lane] < 0:  # it was only passing a saddle
            tile[CLOSED, lane], tile[LAG, lane] = 0.0, 0.0


@lean_kernel
def _keep_steps(plan: Plan, tile: Floats, h: Floats, lanes: int) -> None:
    for block, end in ((STATE, TRIAL), (RATES, RATES + 12)):
        old, new = tile[block_rows(plan, block, 2)], tile[block_rows(plan, end, 2)]
        for i in range(len(plan.bias)):
            for row in (i, len(old) // 2 + i):
                for lane in range(lanes):
                    before, after = old[row, lane], new[row, lane]
                    old[row, lane] = after if h[lane] > 0 else before


@lean_kernel
def integrate_runs(
    plan: Plan, columns: Floats, cells: Integers, tile: Floats, attempts: int, _tangents: bool
) -> None:
    """Take each run through the time LEFT to it, or as far as `attempts` steps reach.

    The tangent is always integrated too: it keeps the steps short enough to damp a run into rest.
    """
    point, rate = tile[block_rows(plan, STATE, 2)], tile[block_rows(plan, RATES, 2)]
    tangent, tangent_rate = tile[block_rows(plan, TANGENT)], tile[block_rows(plan, RATES + 1)]
    h, error, scratch = tile[-3], tile[-2], tile[-1]
    for first in range(0, len(cells), TILE_WIDTH):
        chosen = cells[first : first + TILE_WIDTH]
        lanes = len(chosen)
        load_tile(columns, chosen, tile)
        _derive(plan, tile, point, rate, lanes)
        for attempt in range(1, attempts + 1):
            longest = 0.0
            for lane in range(lanes):
                h[lane] = min(tile[STEP, lane], tile[LEFT, lane])
                longest = max(longest, h[lane])
            if longest == 0:
                break
            _attempt(plan, tile, h, error, scratch, lanes)
            _judge_steps(tile, h, error, lanes)
            _watch_steps(plan, tile, h, lanes)
            _keep_steps(plan, tile, h, lanes)
            if attempt % 4 == 0:
                rescale_tangents(tile, tangent, scratch, len(plan.bias), lanes, False)
                for i in range(len(plan.bias)):
                    for lane in range(lanes):
                        tangent_rate[i, lane] *= scratch[lane]
        rescale_tangents(tile, tangent, scratch, len(plan.bias), lanes, True)
        store_tile(plan, columns, chosen, tile)
