"""Discrete time for an ensemble: all the runs of a tile take the same ticks."""

from nnstudio.core.activations import STOCHASTIC, TIE_TOLERANCE
from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.analysis.ensemble_kernels import (
    AGE,
    AMPLITUDE,
    CLOSED,
    FIELDS,
    GAIN,
    MARK,
    NEAREST,
    STATE,
    STEP,
    TANGENT,
    TANGENT_FIELDS,
    TILE_WIDTH,
    VALUES,
    Plan,
    block_rows,
    load_tile,
    note_distance,
    note_return,
    rescale_tangents,
    store_tile,
    sum_fields,
)
from nnstudio.families.recurrent.analysis.lane_kernels import linearised, outputs
from nnstudio.families.recurrent.simulation.neuron_kernels import choose_state, neighbouring_states
from nnstudio.jit.decorators import lean_inlined, lean_kernel


@lean_inlined
def _choose_states(plan: Plan, tile: Floats, i: int, u: Floats, x: Floats, lanes: int) -> None:
    """A discrete neuron's response, ties included."""
    for lane in range(lanes):
        scale = plan.scale[i]
        for entry in range(len(plan.entries)):
            scale += abs(tile[VALUES + entry, lane]) if plan.entries[entry, 0] == i else 0.0
        low, high, boundary = neighbouring_states(plan.code, plan.levels, tile[GAIN, lane], u[lane])
        excess, slack = u[lane] - boundary, TIE_TOLERANCE * scale
        x[lane] = choose_state(low, high, excess, slack, plan.tie, x[lane])


@lean_inlined
def _distances(x: Floats, mark: Floats, apart: Floats, lanes: int) -> None:
    """Summed over the neurons, as in `cycle_kernels.watch`."""
    for j in range(0, len(x), 4):
        a, b = x[j : j + 4], mark[j : j + 4]
        for lane in range(lanes):
            first = abs(a[0, lane] - b[0, lane]) + abs(a[1, lane] - b[1, lane])
            second = abs(a[2, lane] - b[2, lane]) + abs(a[3, lane] - b[3, lane])
            apart[lane] = first + second + (apart[lane] if j else 0.0)


@lean_inlined
def _tick(plan: Plan, tile: Floats, active: Integers, tangents: bool, lanes: int) -> None:
    x, v = tile[block_rows(plan, STATE)], tile[block_rows(plan, TANGENT)]
    u, du, old = tile[block_rows(plan, FIELDS)], tile[block_rows(plan, TANGENT_FIELDS)], tile[STEP]
    sum_fields(plan, tile, active, 1.0, x, u, lanes)
    if tangents:
        sum_fields(plan, tile, active, 0.0, v, du, lanes)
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
    x, v = tile[block_rows(plan, STATE)], tile[block_rows(plan, TANGENT)]
    mark, scratch = tile[block_rows(plan, MARK)], tile[STEP]
    for first in range(0, len(cells), TILE_WIDTH):
        chosen = cells[first : first + TILE_WIDTH]
        lanes = len(chosen)
        load_tile(columns, chosen, tile)
        for sweep in range(1, sweeps + 1):
            for tick in range(len(plan.offsets) - 1):
                active = plan.members[plan.offsets[tick] : plan.offsets[tick + 1]]
                _tick(plan, tile, active, tangents, lanes)
            _distances(x, mark, scratch, lanes)
            returned = 0
            for lane in range(lanes):
                returned += scratch[lane] <= plan.same
                note_distance(tile, lane, scratch[lane])
            for lane in range(lanes if returned else 0):  # which long runs seldom need
                note_return(plan, tile, lane, tile[AGE, lane] + sweep, scratch[lane], 1.0)
            if tangents and (sweep % plan.rescale == 0 or sweep == sweeps):
                rescale_tangents(tile, v, scratch, len(plan.bias), lanes, sweep == sweeps)
        for lane in range(lanes):
            tile[AGE, lane] += sweeps
            if tile[NEAREST, lane] <= plan.closed:
                tile[CLOSED, lane] = 1.0
        store_tile(plan, columns, chosen, tile)
