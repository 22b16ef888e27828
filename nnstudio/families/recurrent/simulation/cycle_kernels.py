"""The long-run behaviour of a discrete-time run, a sweep at a time."""

import math

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.orders import GREEDY, GROUP
from nnstudio.families.recurrent.simulation.kernel_inputs import NetworkArrays, Schedule
from nnstudio.families.recurrent.simulation.neuron_kernels import respond, row_dot
from nnstudio.families.recurrent.simulation.stepping_kernels import ACTIVE, RunArrays, advance
from nnstudio.families.recurrent.simulation.tangent_kernels import renormalise
from nnstudio.jit.activation_kernels import slope
from nnstudio.jit.decorators import lean_inlined, lean_kernel

AGE, WINDOW, LONGEST = range(3)  # places in the counts of Brent's search
_STILL = 1e-10  # if the greediest neuron changes less, the run is at rest


@lean_inlined
def distance(first: Floats, second: Floats) -> float:
    largest = 0.0
    for i in range(len(first)):
        largest = max(largest, abs(first[i] - second[i]))
    return largest


@lean_inlined
def _sweep(net: NetworkArrays, schedule: Schedule, run: RunArrays) -> float:
    return advance(net, schedule, run, math.ceil(schedule.ticks_per_sweep))


@lean_inlined
def _at_rest(net: NetworkArrays, run: RunArrays, tolerance: float) -> bool:
    for i in range(len(run.x)):
        if abs(respond(net, i, run.x, run.u) - run.x[i]) > tolerance:
            return False
    return True


@lean_kernel
def seek_cycle(
    net: NetworkArrays,
    schedule: Schedule,
    run: RunArrays,
    mark: Floats,
    search: Integers,
    tolerance: float,
    sweeps: int,
) -> int:
    """Brent's search: the sweeps between two visits to a state, -1 at rest, or 0 for neither."""
    for _ in range(sweeps):
        quiet = _sweep(net, schedule, run) <= tolerance
        if schedule.kind >= GROUP:  # chance may have passed an unstable neuron by
            if (quiet or net.tracked) and _at_rest(net, run, tolerance):
                return -1
            continue
        if quiet:
            return -1
        search[AGE] += 1
        if distance(run.x, mark) <= tolerance:
            return search[AGE]
        if search[AGE] == search[WINDOW]:
            for i in range(len(mark)):
                mark[i] = run.x[i]
            search[AGE], search[WINDOW] = 0, min(2 * search[WINDOW], search[LONGEST])
    return 0


@lean_kernel
def meet(
    net: NetworkArrays,
    schedule: Schedule,
    first: RunArrays,
    second: RunArrays,
    tolerance: float,
    sweeps: int,
) -> bool:
    """Step two runs together until they agree."""
    for _ in range(sweeps):
        if distance(first.x, second.x) <= tolerance:
            return True
        _sweep(net, schedule, first)
        _sweep(net, schedule, second)
    return False


@lean_kernel
def _carry_greedily(net: NetworkArrays, u: Floats, tangents: Floats) -> None:
    """A tick of a disturbed state of rest. The disturbance, in row 0, picks the neuron."""
    best, best_change = 0, -1.0
    for i in range(len(u)):
        derivative = net.gain * slope(net.code, net.gain * u[i])
        change = abs(derivative * row_dot(net.weights, i, tangents[0]) - tangents[0, i])
        if change > best_change:
            best, best_change = i, change
    derivative = net.gain * slope(net.code, net.gain * u[best])
    for row in range(len(tangents)):
        tangents[row, best] = derivative * row_dot(net.weights, best, tangents[row])


@lean_kernel
def watch(
    net: NetworkArrays,
    schedule: Schedule,
    run: RunArrays,
    mark: Floats,
    returns: Floats,
    amplitude: Floats,
    tangents: Floats,
    growth: Floats,
    scratch: Floats,
) -> None:
    """Take a sweep for each entry of `returns`, and note there the distance from `mark`.

    `amplitude` gathers each neuron's largest change. The tangents are carried by each tick's
    Jacobian, whose rows for idle neurons are those of the identity.
    """
    for sweep in range(len(returns)):
        for _ in range(math.ceil(schedule.ticks_per_sweep)):
            advance(net, schedule, run, 1)
            count = run.counts[ACTIVE]
            if schedule.kind == GREEDY and len(tangents) and abs(run.new[0] - run.old[0]) < _STILL:
                _carry_greedily(net, run.u, tangents)
                continue
            for k in range(count):
                i = run.active[k]
                amplitude[i] = max(amplitude[i], abs(run.new[k] - run.old[k]))
                if len(tangents):
                    derivative = net.gain * slope(net.code, net.gain * run.field[k])
                    for row in range(len(tangents)):
                        scratch[row, k] = derivative * row_dot(net.weights, i, tangents[row])
            longest = 0.0
            for row in range(len(tangents)):
                for k in range(count):
                    tangents[row, run.active[k]] = scratch[row, k]
                    longest = max(longest, abs(scratch[row, k]))
            if longest > 1e100:  # it would overflow before the sweep ends
                renormalise(tangents, growth)
        renormalise(tangents, growth)
        returns[sweep] = 0.0
        for i in range(len(mark)):  # summed, so that one neuron's swings hide no other's
            returns[sweep] += abs(run.x[i] - mark[i])
