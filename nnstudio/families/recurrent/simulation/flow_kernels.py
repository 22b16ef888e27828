"""Continuous time, by Dormand-Prince 5(4) with error control and dense output."""

import math
from typing import NamedTuple

from nnstudio.core.arrays import Floats
from nnstudio.families.recurrent.simulation.dormand_prince_kernels import (
    ERROR,
    STAGES,
    dense_output,
    error_norm,
    squared_error,
    step_factor,
)
from nnstudio.families.recurrent.simulation.kernel_inputs import NetworkArrays
from nnstudio.families.recurrent.simulation.neuron_kernels import multiply, row_dot
from nnstudio.families.recurrent.simulation.tangent_kernels import renormalise
from nnstudio.jit.activation_kernels import activate, activate_all, slope
from nnstudio.jit.decorators import lean_inlined, lean_kernel

NOW, LAST_STEP, NEXT_STEP, TOLERANCE = range(4)  # places in Integration.clock


class Integration(NamedTuple):
    """An integration's whole state. A point is the N potentials, then any tangent vectors."""

    points: Floats  # at the last step's seven stages: it began at the first and ended at the last
    rates: Floats  # the derivatives there
    scratch: Floats  # two rows of N
    clock: Floats


@lean_inlined
def _derive(net: NetworkArrays, integration: Integration, stage: int) -> None:
    """tau du/dt = -u + W f(g u) + b."""
    size = len(net.bias)
    point, rate, outputs = (
        integration.points[stage],
        integration.rates[stage],
        integration.scratch[0],
    )
    if size < 8:  # too few to repay a call
        for i in range(size):
            outputs[i] = activate(net.code, net.gain * point[i])
    else:
        activate_all(net.code, net.gain, point[:size], outputs)
    multiply(net.weights, outputs, rate)
    for i in range(size):
        rate[i] = (rate[i] + net.bias[i] - point[i]) / net.tau[i]
    if len(point) > size:
        _derive_tangents(net, point, rate, integration.scratch)


@lean_kernel
def _derive_tangents(net: NetworkArrays, point: Floats, rate: Floats, scratch: Floats) -> None:
    """The same equation, linearised."""
    size = len(net.bias)
    outputs, slopes = scratch[0], scratch[1]
    for i in range(size):
        slopes[i] = net.gain * slope(net.code, net.gain * point[i])
    for first in range(size, len(point), size):
        for i in range(size):
            outputs[i] = slopes[i] * point[first + i]
        for i in range(size):
            rate[first + i] = (row_dot(net.weights, i, outputs) - point[first + i]) / net.tau[i]


@lean_kernel
def derive(net: NetworkArrays, integration: Integration, stage: int) -> None:
    _derive(net, integration, stage)


@lean_inlined
def _attempt(net: NetworkArrays, integration: Integration, h: float) -> float:
    """Fill the stages of a step of length h. Gives its error, in tolerances."""
    points, rates = integration.points, integration.rates
    length = points.shape[1]
    for stage in range(1, 7):
        for i in range(length):
            mean_rate = 0.0
            for earlier in range(6):  # later stages have weight zero, and a fixed count unrolls
                mean_rate += STAGES[stage, earlier] * rates[earlier, i]
            points[stage, i] = points[0, i] + h * mean_rate
        _derive(net, integration, stage)
    squares = 0.0
    for i in range(length):
        error = 0.0
        for stage in range(7):
            error += ERROR[stage] * rates[stage, i]
        squares += squared_error(error, points[0, i], points[6, i], i >= len(net.bias))
    return error_norm(h, squares, length, integration.clock[TOLERANCE])


@lean_inlined
def _stable_step(net: NetworkArrays, integration: Integration) -> float:
    """Longer steps would make a network at rest oscillate at the size of the tolerance."""
    apart, rates_apart, magnitude, smallest_tau = 0.0, 0.0, 0.0, math.inf
    for i in range(len(net.tau)):  # the last two stages stand at the same time
        smallest_tau = min(smallest_tau, net.tau[i])
        apart += (integration.points[6, i] - integration.points[5, i]) ** 2
        rates_apart += (integration.rates[6, i] - integration.rates[5, i]) ** 2
        magnitude += integration.points[6, i] ** 2
    if apart <= 1e-28 * magnitude or rates_apart == 0:
        return max(integration.clock[LAST_STEP], smallest_tau)
    return 2.5 * math.sqrt(apart / rates_apart)


@lean_kernel
def step(net: NetworkArrays, integration: Integration) -> None:
    """Take one step, as long as the tolerance allows."""
    points, rates, clock = integration.points, integration.rates, integration.clock
    for i in range(points.shape[1]):
        points[0, i], rates[0, i] = points[6, i], rates[6, i]
    h = clock[NEXT_STEP]
    error = _attempt(net, integration, h)
    while not error <= 1 and h > 1e-200:
        h *= step_factor(error)
        error = _attempt(net, integration, h)
    clock[NOW] += h
    clock[LAST_STEP] = h
    stable = max(h / 2, _stable_step(net, integration))
    clock[NEXT_STEP] = min(h * step_factor(error), stable, 1e6)


@lean_kernel
def interpolate(integration: Integration, time: float, potentials: Floats) -> None:
    """The potentials at a time within the last step."""
    points, rates = integration.points, integration.rates
    h = integration.clock[LAST_STEP]
    remaining = (integration.clock[NOW] - time) / h if h > 0 else 0.0
    for i in range(len(potentials)):
        potentials[i] = dense_output(points[0, i], points[6, i], rates[:, i], h, remaining)


@lean_kernel
def sample(
    net: NetworkArrays, integration: Integration, times: Floats, states: Floats, steps: int
) -> int:
    """Fill a row of `states` for each time, in at most `steps` steps. Gives the rows filled.

    The steps do not depend on the times asked for, so slicing a run cannot change it.
    """
    for row in range(len(times)):
        while integration.clock[NOW] < times[row]:
            if steps == 0:
                return row
            step(net, integration)
            steps -= 1
        interpolate(integration, times[row], states[row])
    return len(times)


@lean_inlined
def _height(section: Floats, point: Floats) -> float:
    """Above the plane through section[0] whose normal is section[1]."""
    total = 0.0
    for i in range(section.shape[1]):
        total += section[1, i] * (point[i] - section[0, i])
    return total


@lean_inlined
def _crossing(integration: Integration, section: Floats, point: Floats) -> float:
    """The time in the last step at which it rose through the section; `point` is left there."""
    late = integration.clock[NOW]
    early = late - integration.clock[LAST_STEP]
    for _ in range(40):
        middle = (early + late) / 2
        interpolate(integration, middle, point)
        if _height(section, point) < 0:
            early = middle
        else:
            late = middle
    return late


@lean_kernel
def watch(
    net: NetworkArrays,
    integration: Integration,
    until: float,
    section: Floats,
    returns: Floats,
    amplitude: Floats,
    tangents: Floats,
    growth: Floats,
) -> int:
    """Take at most len(returns) steps, renormalising `tangents`, a view of the last stage.

    Each rise through the section fills a row of `returns` with its time and its distance from
    section[0]; `amplitude` gathers each neuron's largest distance. Gives the rows filled.
    """
    found = 0
    point = integration.scratch[1]
    for _ in range(len(returns)):
        if integration.clock[NOW] >= until:
            break
        integration.clock[NEXT_STEP] = min(
            integration.clock[NEXT_STEP], until - integration.clock[NOW] + 1e-9
        )
        step(net, integration)
        if _height(section, integration.points[0]) < 0 <= _height(section, integration.points[6]):
            returns[found, 0], returns[found, 1] = _crossing(integration, section, point), 0.0
            for i in range(len(point)):
                returns[found, 1] = max(returns[found, 1], abs(point[i] - section[0, i]))
            found += 1
        for i in range(len(amplitude)):
            amplitude[i] = max(amplitude[i], abs(integration.points[6, i] - section[0, i]))
        renormalise(tangents, growth)
        derive(net, integration, 6)
    return found
