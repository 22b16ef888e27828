"""Many runs of nearly the same network, side by side in lanes so that the loops vectorise.

A run is one of `columns`. It is copied into a column, or lane, of a tile, and then back.
"""

import math
from typing import NamedTuple

import numpy as np

from nnstudio.core.activations import STOCHASTIC
from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.analysis.lane_kernels import linearised, outputs, weighted_sums
from nnstudio.families.recurrent.network import TIE_TOLERANCE
from nnstudio.families.recurrent.simulation.flow_kernels import DENSE, ERROR, STAGES
from nnstudio.jit.decorators import lean_inlined, lean_kernel

LANES = 96  # so that a small network's tile fits the nearest cache
# A run's scalars. From AGE on they count from the mark: LAG is the time of the first return near
# it, and CLOSED is 1 after a return on to it. VALUES starts the four varied entries.
GAIN, LEFT, STEP, GROWTH, AGE, LAG, CLOSED, AMPLITUDE, NEAREST, VALUES = range(10)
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
    low: float  # a discrete neuron's lowest state
    overlapping: bool  # whether a neuron updates twice in a sweep
    rescale: int  # the sweeps for which a tangent stays within floating point
    tolerance: float
    same: float
    closed: float
    resting: float


@lean_inlined
def _rows(plan: Plan, block: int, count: int = 1) -> slice:
    height = (len(plan.bias) + 3) // 4 * 4  # distances are taken four rows at a time
    return slice(SCALARS + block * height, SCALARS + (block + count) * height)


@lean_kernel
def _load(columns: Floats, cells: Integers, tile: Floats) -> None:
    for row in range(len(columns)):
        for lane in range(len(cells)):
            tile[row, lane] = columns[row, np.uint64(cells[lane])]


@lean_kernel
def _store(plan: Plan, columns: Floats, cells: Integers, tile: Floats) -> None:
    for row in range(LEFT, VALUES):
        for lane in range(len(cells)):
            columns[row, np.uint64(cells[lane])] = tile[row, lane]
    for block in (STATE, TANGENT, NORMAL):
        first = _rows(plan, block).start
        for row in range(first, min(first + len(plan.bias), len(columns))):
            for lane in range(len(cells)):
                columns[row, np.uint64(cells[lane])] = tile[row, lane]


@lean_kernel
def _fields(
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


@lean_inlined
def _choose_states(plan: Plan, tile: Floats, i: int, u: Floats, x: Floats, lanes: int) -> None:
    """A discrete neuron's response, ties included."""
    gaps = plan.levels - 1.0
    for lane in range(lanes):
        scale, gain = plan.scale[i], tile[GAIN, lane]
        for entry in range(len(plan.entries)):
            scale += abs(tile[VALUES + entry, lane]) if plan.entries[entry, 0] == i else 0.0
        middle = 2 * math.floor(min(max((gain * u[lane] + 1) * gaps / 2, 0.0), gaps - 1)) + 1 - gaps
        low, high = max((middle - 1) / gaps, plan.low), (middle + 1) / gaps
        excess = u[lane] - middle / gaps / gain
        if abs(excess) <= TIE_TOLERANCE * scale:
            excess = plan.tie
        x[lane] = high if excess > 0 else low if excess < 0 else min(max(x[lane], low), high)


@lean_kernel
def _rescale(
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
def _distances(x: Floats, mark: Floats, apart: Floats, lanes: int) -> None:
    for j in range(0, len(x), 4):
        a, b = x[j : j + 4], mark[j : j + 4]
        for lane in range(lanes):
            first = max(abs(a[0, lane] - b[0, lane]), abs(a[1, lane] - b[1, lane]))
            second = max(abs(a[2, lane] - b[2, lane]), abs(a[3, lane] - b[3, lane]))
            apart[lane] = max(max(first, second), apart[lane] if j else 0.0)


@lean_inlined
def _note_return(
    plan: Plan, tile: Floats, lane: int, age: float, apart: float, size: float
) -> None:
    lag, nearest = tile[LAG, lane], tile[NEAREST, lane]
    tile[LAG, lane] = age if (apart <= plan.same * size) & (lag == 0) else lag
    tile[NEAREST, lane] = apart if apart < nearest else nearest


@lean_inlined
def _tick(plan: Plan, tile: Floats, active: Integers, tangents: bool, lanes: int) -> None:
    x, v = tile[_rows(plan, STATE)], tile[_rows(plan, TANGENT)]
    u, du, old = tile[_rows(plan, FIELDS)], tile[_rows(plan, TANGENT_FIELDS)], tile[STEP]
    _fields(plan, tile, active, 1.0, x, u, lanes)
    if tangents:
        _fields(plan, tile, active, 0.0, v, du, lanes)
    for k, i in enumerate(active):
        if plan.overlapping:
            for lane in range(lanes):
                old[lane] = x[i, lane]
        if plan.code <= STOCHASTIC:
            _choose_states(plan, tile, i, u[k], x[i], lanes)
        elif tangents:
            linearised(plan.code, tile[GAIN], u[k], du[k], x[i], v[i], lanes)
        else:
            outputs(plan.code, tile[GAIN], u[k], x[i], lanes)
        if plan.overlapping:
            for lane in range(lanes):
                tile[AMPLITUDE, lane] = max(tile[AMPLITUDE, lane], abs(x[i, lane] - old[lane]))


@lean_kernel
def sweep_runs(
    plan: Plan, columns: Floats, cells: Integers, tile: Floats, sweeps: int, tangents: bool
) -> None:
    """Take `sweeps` sweeps of each of these runs."""
    x, v = tile[_rows(plan, STATE)], tile[_rows(plan, TANGENT)]
    mark, scratch = tile[_rows(plan, MARK)], tile[STEP]
    for first in range(0, len(cells), LANES):
        chosen = cells[first : first + LANES]
        lanes = len(chosen)
        _load(columns, chosen, tile)
        for sweep in range(1, sweeps + 1):
            for tick in range(len(plan.offsets) - 1):
                active = plan.members[plan.offsets[tick] : plan.offsets[tick + 1]]
                _tick(plan, tile, active, tangents, lanes)
            _distances(x, mark, scratch, lanes)
            for lane in range(lanes):
                _note_return(plan, tile, lane, tile[AGE, lane] + sweep, scratch[lane], 1.0)
            if tangents and (sweep % plan.rescale == 0 or sweep == sweeps):
                _rescale(tile, v, scratch, len(plan.bias), lanes, sweep == sweeps)
        for lane in range(lanes):
            tile[AGE, lane] += sweeps
            if tile[NEAREST, lane] <= plan.closed:
                tile[CLOSED, lane] = 1.0
        _store(plan, columns, chosen, tile)


@lean_kernel
def _derive(plan: Plan, tile: Floats, point: Floats, rate: Floats, lanes: int) -> None:
    """tau du/dt = -u + W f(g u) + b, and below it the same linearised for the tangent."""
    y, dy = tile[_rows(plan, FIELDS)], tile[_rows(plan, TANGENT_FIELDS)]
    height = len(y)
    for i in range(len(plan.bias)):
        linearised(plan.code, tile[GAIN], point[i], point[height + i], y[i], dy[i], lanes)
    _fields(plan, tile, plan.members, 1.0, y, rate, lanes)
    _fields(plan, tile, plan.members, 0.0, dy, rate[height:], lanes)
    for i in range(len(plan.bias)):
        inverse_tau = 1 / plan.tau[i]
        for row in (i, height + i):
            for lane in range(lanes):
                rate[row, lane] = (rate[row, lane] - point[row, lane]) * inverse_tau


@lean_inlined
def _sum_of_rates(
    plan: Plan, tile: Floats, row: int, weights: Floats, total: Floats, lanes: int
) -> None:
    """A weighted sum of one row's rates at the first few stages."""
    first = _rows(plan, RATES, 2)
    rates = tile[first.start + row :: first.stop - first.start]
    weighted_sums((weights,), rates, (0.0,), (total,), lanes)


@lean_inlined
def _attempt(plan: Plan, tile: Floats, h: Floats, error: Floats, total: Floats, lanes: int) -> None:
    """A Dormand-Prince step of length h into TRIAL, and its mean squared error, in tolerances."""
    point, trial = tile[_rows(plan, STATE, 2)], tile[_rows(plan, TRIAL, 2)]
    size, height = len(plan.bias), len(point) // 2
    for stage in range(1, 7):
        for k in range(2 * size):
            row = k if k < size else k - size + height
            _sum_of_rates(plan, tile, row, STAGES[stage, :stage], total, lanes)
            for lane in range(lanes):
                trial[row, lane] = point[row, lane] + h[lane] * total[lane]
        _derive(plan, tile, trial, tile[_rows(plan, RATES + 2 * stage, 2)], lanes)
    share = 1 / (2 * size * plan.tolerance**2)
    for k in range(2 * size):
        row, floor = (k, 1e-3) if k < size else (k - size + height, 100.0)
        _sum_of_rates(plan, tile, row, ERROR, total, lanes)
        for lane in range(lanes):
            relative = h[lane] * total[lane] / (floor + abs(point[row, lane]))
            error[lane] = share * relative * relative + (error[lane] if k else 0.0)


@lean_kernel
def _offset(plan: Plan, tile: Floats, lane: int, i: int, h: float, done: float) -> float:
    """From the mark to a potential, at the share `done` of the step, by dense output."""
    before = tile[_rows(plan, STATE)][i, lane]
    moved = tile[_rows(plan, TRIAL)][i, lane] - before
    bend = h * tile[_rows(plan, RATES)][i, lane] - moved
    twist, rest = moved - h * tile[_rows(plan, RATES + 12)][i, lane] - bend, 0.0
    for stage in range(7):
        rest += h * DENSE[stage] * tile[_rows(plan, RATES + 2 * stage)][i, lane]
    curve = moved + (1 - done) * (bend + done * (twist + (1 - done) * rest))
    return before + done * curve - tile[_rows(plan, MARK)][i, lane]


@lean_kernel
def _cross(plan: Plan, tile: Floats, lane: int, h: float, below: float, above: float) -> None:
    """Note where the step rose through the plane at the mark, by false position."""
    normal, early, late, done, apart = tile[_rows(plan, NORMAL)], 0.0, 1.0, 1.0, 0.0
    for _ in range(6):
        done, height, apart = early + (late - early) * below / (below - above), 0.0, 0.0
        for i in range(len(plan.bias)):
            offset = _offset(plan, tile, lane, i, h, done)
            height, apart = height + normal[i, lane] * offset, max(apart, abs(offset))
        if height < 0:
            early, below = done, height
        else:
            late, above = done, height
    _note_return(plan, tile, lane, tile[AGE, lane] + done * h, apart, tile[AMPLITUDE, lane])
    if apart <= plan.closed * tile[AMPLITUDE, lane]:
        tile[CLOSED, lane] = 1.0


@lean_inlined
def _accept_steps(plan: Plan, tile: Floats, h: Floats, error: Floats, lanes: int) -> None:
    """Keep each step whose error allows it, and watch for a return to the mark or for rest."""
    point, trial = tile[_rows(plan, STATE, 2)], tile[_rows(plan, TRIAL, 2)]
    rate, last_rate = tile[_rows(plan, RATES, 2)], tile[_rows(plan, RATES + 12, 2)]
    mark, normal = tile[_rows(plan, MARK)], tile[_rows(plan, NORMAL)]
    for lane in range(lanes):
        if h[lane] == 0:
            continue
        root = math.sqrt(math.sqrt(math.sqrt(error[lane])))  # near enough to the tenth, and quick
        change = min(5.0, 0.85 / root) if root < 4 else 0.2
        if change < 1 or h[lane] == tile[STEP, lane]:  # a step cut short says nothing of the next
            tile[STEP, lane] = h[lane] * change
        if not error[lane] <= 1:
            continue
        below, above, residual, reach = 0.0, 0.0, 0.0, 1.0
        for i in range(len(plan.bias)):
            if tile[AGE, lane] == 0:
                normal[i, lane] = rate[i, lane]
            below += normal[i, lane] * (point[i, lane] - mark[i, lane])
            above += normal[i, lane] * (trial[i, lane] - mark[i, lane])
            tile[AMPLITUDE, lane] = max(tile[AMPLITUDE, lane], abs(trial[i, lane] - mark[i, lane]))
            residual = max(residual, abs(last_rate[i, lane] * plan.tau[i]))
            reach = max(reach, abs(trial[i, lane]))
        if below < 0 <= above and tile[AMPLITUDE, lane] > 1e3 * plan.resting * reach:
            _cross(plan, tile, lane, h[lane], below, above)
        tile[AGE, lane] += h[lane]
        tile[LEFT, lane] -= h[lane]
        if residual <= plan.resting * reach:
            tile[CLOSED, lane], tile[LAG, lane] = 1.0, -1.0
        elif tile[LAG, lane] < 0:  # it was only passing a saddle
            tile[CLOSED, lane], tile[LAG, lane] = 0.0, 0.0
        for i in range(len(plan.bias)):
            for row in (i, len(mark) + i):
                point[row, lane], rate[row, lane] = trial[row, lane], last_rate[row, lane]


@lean_kernel
def integrate_runs(
    plan: Plan, columns: Floats, cells: Integers, tile: Floats, attempts: int, _tangents: bool
) -> None:
    """Take each run through the time LEFT to it, or as far as `attempts` steps reach.

    The tangent is always integrated too: it keeps the steps short enough to damp a run into rest.
    """
    point, rate = tile[_rows(plan, STATE, 2)], tile[_rows(plan, RATES, 2)]
    tangent, tangent_rate = tile[_rows(plan, TANGENT)], tile[_rows(plan, RATES + 1)]
    h, error, scratch = tile[-3], tile[-2], tile[-1]
    for first in range(0, len(cells), LANES):
        chosen = cells[first : first + LANES]
        lanes = len(chosen)
        _load(columns, chosen, tile)
        _derive(plan, tile, point, rate, lanes)
        for attempt in range(1, attempts + 1):
            longest = 0.0
            for lane in range(lanes):
                h[lane] = min(tile[STEP, lane], tile[LEFT, lane])
                longest = max(longest, h[lane])
            if longest == 0:
                break
            _attempt(plan, tile, h, error, scratch, lanes)
            _accept_steps(plan, tile, h, error, lanes)
            if attempt % 4 == 0:
                _rescale(tile, tangent, scratch, len(plan.bias), lanes, False)
                for i in range(len(plan.bias)):
                    for lane in range(lanes):
                        tangent_rate[i, lane] *= scratch[lane]
        _rescale(tile, tangent, scratch, len(plan.bias), lanes, True)
        _store(plan, columns, chosen, tile)
