"""The graph of a discrete network's states. The first neuron is a code's top digit."""

import math

import numpy as np
from numpy.typing import NDArray

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.simulation.kernel_inputs import NetworkArrays, Schedule
from nnstudio.families.recurrent.simulation.neuron_kernels import all_fields, energy, respond
from nnstudio.families.recurrent.simulation.stepping_kernels import RunArrays, advance
from nnstudio.jit.decorators import lean_inlined, lean_kernel

Moves = NDArray[np.int32]  # a row for each state: the codes that it can go to, equally likely
CHANCE = -1  # the fate of a state that can end in more than one attractor


@lean_inlined
def _digit(values: Floats, output: float) -> int:
    return int((output - values[0]) / (values[1] - values[0]) + 0.5)


@lean_inlined
def _enter(net: NetworkArrays, run: RunArrays, values: Floats, code: int) -> float:
    """Put the run in a state, and give its energy."""
    rest = np.uint32(code)
    for i in range(len(run.x) - 1, -1, -1):
        run.x[i] = values[rest % np.uint32(len(values))]
        rest = np.uint32(rest // np.uint32(len(values)))
    all_fields(net, run.x, run.u)
    return energy(net, run.x, run.u)


@lean_kernel
def sweep_states(
    net: NetworkArrays,
    schedule: Schedule,
    run: RunArrays,
    values: Floats,
    first: int,
    moves: Moves,
    energies: Floats,
    changes: NDArray[np.bool_],
) -> None:
    """Where one sweep takes each state from the code `first` on, and whether any tick acts."""
    for row in range(len(moves)):
        energies[row] = _enter(net, run, values, first + row)
        changes[row] = advance(net, schedule, run, math.ceil(schedule.ticks_per_sweep)) > 0
        code = 0
        for output in run.x:
            code = code * len(values) + _digit(values, output)
        moves[row, 0] = code


@lean_kernel
def tick_states(
    net: NetworkArrays,
    groups: Integers,
    run: RunArrays,
    values: Floats,
    first: int,
    moves: Moves,
    energies: Floats,
) -> None:
    """Where a tick of each group of neurons takes each state from the code `first` on."""
    shifts = run.active
    for row in range(len(moves)):
        energies[row], place = _enter(net, run, values, first + row), 1
        for i in range(len(run.x) - 1, -1, -1):
            output = respond(net, i, run.x, run.u)
            shifts[i] = place * (_digit(values, output) - _digit(values, run.x[i]))
            place *= len(values)
        for move in range(len(groups)):
            code = first + row
            for i in groups[move]:
                code += shifts[i]
            moves[row, move] = code


@lean_kernel
def find_fates(moves: Moves, scratch: Moves, fates: Moves, order: Moves, limit: Moves) -> int:
    """Tarjan's strong components; an attractor is one with no way out. Gives their number.

    `fates` gets each state's attractor, and `limit` 1 for the attractors' own states. In `order`
    each component comes after those that it leads to. All start as zeros.
    """
    index, low, tried, path, waiting = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    done = len(moves) + 1  # the index of a state whose component is complete
    visited, placed, attractors, held = 0, 0, 0, 0
    for root in range(len(moves)):
        depth = -1 if index[root] else 0
        path[0] = root
        while depth >= 0:
            state = path[depth]
            if not index[state]:
                visited += 1
                index[state], low[state], waiting[held] = visited, visited, state
                held += 1
            if tried[state] < moves.shape[1]:
                target = moves[state, tried[state]]
                if not index[target]:
                    depth += 1
                    path[depth] = target
                    continue
                low[state] = min(low[state], low[target])
                tried[state] += 1
                continue
            depth -= 1
            if low[state] < index[state]:
                continue
            bottom, fate, leaves = held - 1, attractors, False
            while waiting[bottom] != state:
                bottom -= 1
            for member in waiting[bottom:held]:
                for target in moves[member]:
                    if index[target] == done:
                        fate = CHANCE if leaves and fates[target] != fate else fates[target]
                        leaves = True
            for member in waiting[bottom:held]:
                index[member], low[member], order[placed] = done, done, member
                fates[member], limit[member] = fate, not leaves
                placed += 1
            attractors, held = attractors + (not leaves), bottom
    return attractors


@lean_kernel
def propagate_mass(moves: Moves, order: Moves, limit: Moves, mass: Floats) -> None:
    """Pass each transient state's mass on along its moves. Without loops, once is enough."""
    for place in range(len(order) - 1, -1, -1):
        state, exits = order[place], 0
        if limit[state] or not mass[state]:
            continue
        for target in moves[state]:
            exits += target != state
        part = mass[state] / exits
        for target in moves[state]:
            mass[target] += part
        mass[state] = 0.0


@lean_kernel
def count_visits(
    net: NetworkArrays, schedule: Schedule, run: RunArrays, sweeps: int, visits: Floats
) -> None:
    """Take some sweeps of two-state neurons, and count the state after each."""
    for _ in range(sweeps):
        advance(net, schedule, run, math.ceil(schedule.ticks_per_sweep))
        code = 0
        for output in run.x:
            code = 2 * code + (output > 0)
        visits[code] += 1
