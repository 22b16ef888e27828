"""Discrete time: a tick updates a set of neurons, which all read the state from before it."""

import math
from typing import Any, NamedTuple

import numpy as np

from nnstudio.core.activations import STOCHASTIC
from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.orders import BLOCKS, BY_OUTPUT, GREEDY, GROUP, RANDOM, SHUFFLED
from nnstudio.families.recurrent.simulation.kernel_inputs import NetworkArrays, Schedule
from nnstudio.families.recurrent.simulation.neuron_kernels import (
    DRIFT,
    all_fields,
    energy,
    pair_energy,
    respond,
    update_fields,
)
from nnstudio.jit.activation_kernels import activate, firing_probability
from nnstudio.jit.decorators import lean_inlined, lean_kernel
from nnstudio.jit.random_kernels import draw_group, uniform

# Places in RunArrays.counts. PLACE is the tick's place in its sweep; ACTIVE, the last tick's size.
TICK, PLACE, DRAWS, CHANGES, LAST_CHANGE, ACTIVE = range(6)
_CHANGES_BETWEEN_REFRESHES = 1 << 19  # each adds under 1e-15 of the scale; DRIFT allows 1e-9

# For each equal part of (0, 1): the middle and the half-width of the z at which P(z) lies in it.
_PARTS = 256
_EDGES = np.array([-1e9, *np.arctanh(np.arange(1, _PARTS) * 2 / _PARTS - 1), 1e9])
_FIELD_AT_PART = np.column_stack([_EDGES[1:] + _EDGES[:-1], np.diff(_EDGES) + 1e-6]) / 2


class RunArrays(NamedTuple):
    """A run's whole state. Entry k of the middle five belongs to the last tick's neuron k."""

    x: Floats
    u: Floats
    active: Integers
    old: Floats
    new: Floats
    field: Floats
    draw: Floats
    order: Integers  # of this sweep, or the permutation that random groups are drawn from
    counts: Integers


@lean_inlined
def gain_at(net: NetworkArrays, schedule: Schedule, tick: int) -> float:
    if tick >= schedule.annealing_ticks:
        return net.gain
    done = tick / schedule.annealing_ticks
    return schedule.first_gain * math.pow(net.gain / schedule.first_gain, done)


@lean_kernel
def _sort_by_output(x: Floats, order: Integers) -> None:
    """Largest first, and by index among equals. Insertion costs no more than the sweep itself."""
    for i in range(len(x)):
        place = i
        while place > 0 and x[order[place - 1]] < x[i]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = i


@lean_kernel
def _greediest(net: NetworkArrays, x: Floats, u: Floats) -> int:
    """The neuron whose output would change most, then the one with the largest field."""
    best, best_change = 0, -1.0
    graded = net.code > STOCHASTIC
    same = 0.0 if graded else 1e-9  # equal steps between levels differ by rounding
    for i in range(len(x)):
        index: Any = np.uint64(i)  # as `_decide` gives it, so that `respond` is compiled once
        output = activate(net.code, net.gain * u[i]) if graded else respond(net, index, x, u)
        change = abs(output - x[i])
        stronger = abs(u[i]) > abs(u[best]) + DRIFT * net.slack[i]
        if change > best_change + same or (change >= best_change - same and stronger):
            best, best_change = i, change
    return best


@lean_kernel
def _order_sweep(schedule: Schedule, run: RunArrays, draws: int) -> int:
    """Fill `run.order` for the sweep that begins. Gives the new count of random draws."""
    if schedule.kind == BY_OUTPUT:
        _sort_by_output(run.x, run.order)
        return draws
    draw_group(run.order, len(run.x), schedule.key, draws)
    return draws + len(run.x)


@lean_inlined
def _choose(
    net: NetworkArrays, schedule: Schedule, run: RunArrays, place: int, draws: int
) -> tuple[int, int]:
    """Fill `run.active` for this tick. Gives its size and the new count of random draws."""
    size = len(run.x)
    if schedule.kind == BLOCKS:
        first = schedule.offsets[np.uint64(place)]  # unsigned skips the test for a negative index
        count = schedule.offsets[np.uint64(place + 1)] - first
        run.active[0] = schedule.members[np.uint64(first)]
        for k in range(1, count):
            run.active[k] = schedule.members[first + k]
        return count, draws
    if schedule.kind == GROUP:
        draw_group(run.order, schedule.group, schedule.key, draws)
        for k in range(schedule.group):
            run.active[k] = run.order[k]
        return schedule.group, draws + schedule.group
    if schedule.kind == RANDOM:
        run.active[0] = int(uniform(schedule.key, draws) * size)
        return 1, draws + 1
    if schedule.kind == GREEDY:
        run.active[0] = _greediest(net, run.x, run.u)
        return 1, draws
    if place == 0:
        draws = _order_sweep(schedule, run, draws)
    run.active[0] = run.order[np.uint64(place)]
    return 1, draws


@lean_inlined
def _drawn_output(z: float, draw: float) -> float:
    """+1 if P(z) > draw, else -1. A table settles all but one case in 256 with no exponential."""
    part = np.uint64(int(draw * _PARTS))
    excess = z - _FIELD_AT_PART[part, 0]
    if abs(excess) > _FIELD_AT_PART[part, 1]:
        return math.copysign(1.0, excess)  # a branch here would be mispredicted half the time
    return 1.0 if firing_probability(z) > draw else -1.0


@lean_inlined
def _decide(net: NetworkArrays, run: RunArrays, k: int, gain: float, draw: float) -> float:
    """Work out the new output of the tick's neuron k. Gives its change."""
    i: Any = np.uint64(run.active[k])
    old = run.x[i]
    if net.code == STOCHASTIC:
        new = _drawn_output(gain * run.u[i], draw)
        run.draw[k] = draw
    else:
        new = respond(net, i, run.x, run.u)
    run.old[k], run.new[k], run.field[k] = old, new, run.u[i]
    return new - old


@lean_inlined
def _commit(net: NetworkArrays, run: RunArrays, i: Any, new: float, tick: int) -> float:
    """Give neuron i its output, which may be the same. Gives the size of its change."""
    change, run.x[i] = new - run.x[i], new
    changed = change != 0
    run.counts[LAST_CHANGE] = max(run.counts[LAST_CHANGE], changed * (tick + 1))
    if net.tracked:
        update_fields(net, i, change, run.u)
        run.counts[CHANGES] += changed
        if run.counts[CHANGES] % _CHANGES_BETWEEN_REFRESHES == 0 and changed:
            all_fields(net, run.x, run.u)
    return abs(change)


@lean_inlined
def _take_ticks(net: NetworkArrays, schedule: Schedule, run: RunArrays, ticks: int) -> float:
    counts = run.counts
    place, draws, count, largest = counts[PLACE], counts[DRAWS], counts[ACTIVE], 0.0
    only: Any = np.int64(0)  # a literal would have its callees compiled a second time
    draw = uniform(schedule.key, draws)
    for tick in range(counts[TICK], counts[TICK] + ticks):
        count, used = _choose(net, schedule, run, place, draws)
        gain = gain_at(net, schedule, tick)
        if used != draws:
            draws, draw = used, uniform(schedule.key, used)
        if count == 1:  # the loops would cost as much as the neuron
            change = _decide(net, run, only, gain, draw)
            draw = uniform(schedule.key, draws + 1)  # ready before a mispredicted flip needs it
            if change != 0:
                i = np.uint64(run.active[0])
                largest = max(largest, _commit(net, run, i, run.new[0], tick))
        else:
            for k in range(count):
                _decide(net, run, k, gain, draw)
                draw = uniform(schedule.key, draws + k + 1)
            for k in range(count):
                if run.new[k] != run.old[k]:
                    i = np.uint64(run.active[k])
                    largest = max(largest, _commit(net, run, i, run.new[k], tick))
        draws += count if net.code == STOCHASTIC else 0
        place = place + 1 if place + 2 < len(schedule.offsets) else 0
    counts[TICK] += ticks
    counts[PLACE], counts[DRAWS], counts[ACTIVE] = place, draws, count
    return largest


@lean_kernel
def _take_turns(net: NetworkArrays, schedule: Schedule, run: RunArrays, ticks: int) -> float:
    """`_take_ticks` for discrete neurons that follow an order, keeping none of the working."""
    counts, x, u, largest = run.counts, run.x, run.u, 0.0
    order = schedule.members if schedule.kind == BLOCKS else run.order
    end = counts[TICK] + ticks
    busy = False  # if flips are many and links few, adding zeros beats mispredicting the flips
    while counts[TICK] < end:
        if counts[PLACE] == 0 and schedule.kind != BLOCKS:
            counts[DRAWS] = _order_sweep(schedule, run, counts[DRAWS])
        tick, place, draws, changes = counts[TICK], counts[PLACE], counts[DRAWS], counts[CHANGES]
        turns = order[place : place + end - tick]
        if net.code == STOCHASTIC:
            for k in range(len(turns)):
                i: Any = np.uint64(turns[k])
                new = _drawn_output(net.gain * u[i], uniform(schedule.key, draws + k))
                if busy or new != x[i]:
                    largest = max(largest, _commit(net, run, i, new, tick + k))
            counts[DRAWS] += len(turns)
            busy = 0 < net.links.shape[1] <= 8 and 5 * (counts[CHANGES] - changes) > len(turns)
        else:
            for k in range(len(turns)):
                i = np.uint64(turns[k])
                new = respond(net, i, x, u)
                if new != x[i]:
                    largest = max(largest, _commit(net, run, i, new, tick + k))
        counts[TICK], counts[PLACE] = tick + len(turns), (place + len(turns)) % len(order)
    return largest


@lean_kernel
def advance(net: NetworkArrays, schedule: Schedule, run: RunArrays, ticks: int) -> float:
    """Take `ticks` ticks. Gives the largest change of any output."""
    listed = schedule.kind == BLOCKS and len(schedule.members) < len(schedule.offsets)
    ordered = listed or schedule.kind == SHUFFLED or schedule.kind == BY_OUTPUT
    steady = run.counts[TICK] >= schedule.annealing_ticks
    # Only the last tick's working can be seen.
    unseen = ticks - 1 if ordered and steady and net.code <= STOCHASTIC and ticks > 1 else 0
    largest = _take_turns(net, schedule, run, unseen) if unseen else 0.0
    return max(largest, _take_ticks(net, schedule, run, ticks - unseen))


@lean_kernel
def record(
    net: NetworkArrays,
    schedule: Schedule,
    run: RunArrays,
    ticks: Integers,
    states: Floats,
    energies: Floats,
) -> None:
    """Run to each of `ticks` and keep the state, with E and the pair energy in two columns.

    The pair energy exists only after a tick that updated every neuron, in order.
    """
    size = len(run.x)
    for row in range(len(ticks)):
        advance(net, schedule, run, ticks[row] - run.counts[TICK])
        if not net.tracked:
            all_fields(net, run.x, run.u)
        for i in range(size):
            states[row, i] = run.x[i]
        energies[row, 0] = energy(net, run.x, run.u)
        paired = schedule.kind == BLOCKS and run.counts[ACTIVE] == size
        energies[row, 1] = pair_energy(net, run.old, run.field, run.x) if paired else math.nan
