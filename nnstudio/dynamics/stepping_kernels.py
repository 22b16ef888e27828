"""Discrete time: a tick updates a set of neurons, which all read the state from before it."""

import math
from typing import NamedTuple

from nnstudio.dynamics.activation_kernels import activate, firing_probability
from nnstudio.dynamics.compiler import lean_inlined, lean_kernel
from nnstudio.dynamics.neuron_kernels import DRIFT, all_fields, energy, pair_energy, respond
from nnstudio.dynamics.random_kernels import draw_group, uniform
from nnstudio.dynamics.wiring import BLOCKS, BY_OUTPUT, GREEDY, GROUP, RANDOM, Schedule, Wiring
from nnstudio.model.activations import STOCHASTIC
from nnstudio.model.arrays import Floats, Integers

# Places in Walk.counts. PLACE is the tick's place in its sweep; ACTIVE is the last tick's size.
TICK, PLACE, DRAWS, CHANGES, LAST_CHANGE, ACTIVE = range(6)
_CHANGES_BETWEEN_REFRESHES = 1 << 19  # each adds under 1e-15 of the scale; DRIFT allows 1e-9


class Walk(NamedTuple):
    """A run's whole state. Entry k of the middle five belongs to the last tick's neuron k."""

    x: Floats
    u: Floats
    active: Integers
    old: Floats
    new: Floats
    field: Floats
    draw: Floats
    order: Integers  # of this sweep, or the deck that random groups are drawn from
    counts: Integers


@lean_inlined
def gain_at(net: Wiring, schedule: Schedule, tick: int) -> float:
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
def _greediest(net: Wiring, x: Floats, u: Floats) -> int:
    """The neuron whose output would change most, then the one with the largest field."""
    best, best_change = 0, -1.0
    graded = net.code > STOCHASTIC
    same = 0.0 if graded else 1e-9  # equal steps between levels differ by rounding
    for i in range(len(x)):
        output = activate(net.code, net.gain * u[i]) if graded else respond(net, i, x, u)
        change = abs(output - x[i])
        stronger = abs(u[i]) > abs(u[best]) + DRIFT * net.slack[i]
        if change > best_change + same or (change >= best_change - same and stronger):
            best, best_change = i, change
    return best


@lean_inlined
def _choose(net: Wiring, schedule: Schedule, walk: Walk, place: int, draws: int) -> tuple[int, int]:
    """Fill `walk.active` for this tick. Gives its size and the new count of random draws."""
    size = len(walk.x)
    if schedule.kind == BLOCKS:
        first = schedule.offsets[place]
        count = schedule.offsets[place + 1] - first
        for k in range(count):
            walk.active[k] = schedule.members[first + k]
        return count, draws
    if schedule.kind == GROUP:
        draw_group(walk.order, schedule.group, schedule.key, draws)
        for k in range(schedule.group):
            walk.active[k] = walk.order[k]
        return schedule.group, draws + schedule.group
    if schedule.kind == RANDOM:
        walk.active[0] = int(uniform(schedule.key, draws) * size)
        return 1, draws + 1
    if schedule.kind == GREEDY:
        walk.active[0] = _greediest(net, walk.x, walk.u)
        return 1, draws
    if place == 0 and schedule.kind == BY_OUTPUT:
        _sort_by_output(walk.x, walk.order)
    elif place == 0:
        draw_group(walk.order, size, schedule.key, draws)
        draws += size
    walk.active[0] = walk.order[place]
    return 1, draws


@lean_kernel
def advance(net: Wiring, schedule: Schedule, walk: Walk, ticks: int) -> float:
    """Take `ticks` ticks. Gives the largest change of any output."""
    x, u, counts = walk.x, walk.u, walk.counts
    place, draws, changes, count = counts[PLACE], counts[DRAWS], counts[CHANGES], counts[ACTIVE]
    largest = 0.0
    for tick in range(counts[TICK], counts[TICK] + ticks):
        count, draws = _choose(net, schedule, walk, place, draws)
        for k in range(count):
            i = walk.active[k]
            if net.code == STOCHASTIC:
                probability = firing_probability(gain_at(net, schedule, tick) * u[i])
                walk.draw[k] = uniform(schedule.key, draws)
                walk.new[k] = 1.0 if probability > walk.draw[k] else -1.0
                draws += 1
            else:
                walk.new[k] = respond(net, i, x, u)
            walk.old[k], walk.field[k] = x[i], u[i]
        for k in range(count):
            change = walk.new[k] - walk.old[k]
            if change != 0:
                i = walk.active[k]
                x[i] = walk.new[k]
                largest = max(largest, abs(change))
                counts[LAST_CHANGE] = tick + 1
                if net.tracked:
                    changes += 1
                    for j in range(len(u)):
                        u[j] += net.outgoing[i, j] * change
        if changes >= _CHANGES_BETWEEN_REFRESHES:
            all_fields(net, x, u)
            changes = 0
        place = place + 1 if place + 2 < len(schedule.offsets) else 0
    counts[TICK] += ticks
    counts[PLACE], counts[DRAWS], counts[CHANGES], counts[ACTIVE] = place, draws, changes, count
    return largest


@lean_kernel
def record(
    net: Wiring, schedule: Schedule, walk: Walk, ticks: Integers, states: Floats, energies: Floats
) -> None:
    """Run to each of `ticks` and keep the state, with E and the pair energy in two columns.

    The pair energy exists only after a tick that updated every neuron, in order.
    """
    size = len(walk.x)
    for row in range(len(ticks)):
        advance(net, schedule, walk, ticks[row] - walk.counts[TICK])
        if not net.tracked:
            all_fields(net, walk.x, walk.u)
        for i in range(size):
            states[row, i] = walk.x[i]
        energies[row, 0] = energy(net, walk.x, walk.u)
        paired = schedule.kind == BLOCKS and walk.counts[ACTIVE] == size
        energies[row, 1] = pair_energy(net, walk.old, walk.field, walk.x) if paired else math.nan
