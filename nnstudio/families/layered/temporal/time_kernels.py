"""A layered network stepped through a series, and backpropagation through time.

`net` is the weights, the settings (NET), the plan and the delays. The plan has a row for the inputs
and for each layer: its SIZE, and where its SIGNALS begin in a row of the tape, and its WEIGHTS.

The tape has a row for each step: every neuron's output, and then every neuron's slope dy/du. Step p
is at time p + lag and in row p + 1, so that row 0 is the context of zeros that the first one reads.
A tape too short for the series is used in a circle.
"""

from typing import Any

import numpy as np

from nnstudio.core.activations import TANH
from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.layer_kernels import (
    GOAL_MET,
    GOING,
    OVERFLOWED,
    keep_if_finite,
    order_epoch,
)
from nnstudio.families.layered.moment_kernels import Factors, step_by_moments
from nnstudio.jit.activation_kernels import activate, slope
from nnstudio.jit.decorators import lean_kernel, lean_sum

Record = Any
Net = tuple[Floats, Record, Integers, Integers]

NET = np.dtype(
    [("gain", np.float64)]
    + [(name, np.int64) for name in ("hidden", "output", "taps", "lag", "copied", "context")]
    + [("depth", np.int64)]  # 0 is all the steps
)
DESCENT = np.dtype(
    [(name, np.float64) for name in ("rate", "momentum", "goal")]
    + [(name, np.int64) for name in ("batch", "averages", "shuffles", "by_moments")]
    + [("order_key", np.uint64)]
)
SIZE, SIGNALS, WEIGHTS = range(3)
# The rows of a descent's `state`. For plain descent, M is the last change of the weights.
SAFE, GRADIENT, M, V, DECAYS, LEARNS = range(6)
REMEMBERED = 100  # steps before its own, that a batch's gradient can reach

_RUNAWAY = 1e60  # a free run is held here, so that its squares stay finite
_FADED = 1e-20  # of the largest δ: what is carried back no longer changes any sum


@lean_sum
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@lean_sum
def _add(total: Floats, factor: float, values: Floats) -> None:
    for i in range(len(total)):
        total[i] += factor * values[i]


@lean_kernel
def _forward(net: Net, x: Floats, values: Floats, tape: Floats, p: int) -> float:
    """Take step p, and give the output."""
    w, settings, plan, delays = net
    row, before, half = tape[(p + 1) % len(tape)], tape[p % len(tape)], tape.shape[1] // 2
    t = p + settings.lag
    for i in range(len(delays)):
        row[i] = x[t - delays[i]] if i < settings.taps else values[t - delays[i]]
    for i in range(settings.context):
        row[len(delays) + i] = before[plan[settings.copied, SIGNALS] + i]
    for layer in range(1, len(plan)):
        code = settings.output if layer == len(plan) - 1 else settings.hidden
        count, place = plan[layer - 1, SIZE], plan[layer, SIGNALS]
        inputs = row[place - count : place]
        for j in range(plan[layer, SIZE]):
            at = plan[layer, WEIGHTS] + j * (count + 1)
            z = settings.gain * (_dot(w[at : at + count], inputs) + w[at + count])
            y = row[place + j] = max(-_RUNAWAY, min(_RUNAWAY, activate(code, z)))
            row[half + place + j] = settings.gain * (1 - y * y if code == TANH else slope(code, z))
    return row[half - 1]


@lean_kernel
def take_steps(net: Net, x: Floats, d: Floats, tape: Floats, first: int, end: int) -> None:
    for p in range(first, end):
        _forward(net, x, d, tape, p)


@lean_kernel
def _backward(
    net: Net, row: Floats, miss: float, later: Floats, delta: Floats, gradient: Floats
) -> float:
    """One step's deltas, from its miss and the deltas of the step after it. It adds δ x to the
    gradient. The inputs' places in `delta` get what they carry back, and it gives the largest."""
    w, settings, plan, delays = net
    half = len(delta)
    delta[:] = 0.0
    delta[half - 1] = miss
    for i in range(settings.context):
        delta[plan[settings.copied, SIGNALS] + i] += later[len(delays) + i]
    for layer in range(len(plan) - 1, 0, -1):
        count, place = plan[layer - 1, SIZE], plan[layer, SIGNALS]
        for j in range(plan[layer, SIZE]):
            at = plan[layer, WEIGHTS] + j * (count + 1)
            own = delta[place + j] = delta[place + j] * row[half + place + j]
            _add(gradient[at : at + count], own, row[place - count : place])
            gradient[at + count] += own
            if layer > 1 or settings.context:
                _add(delta[place - count : place], own, w[at : at + count])
    largest = 0.0
    for i in range(settings.context):
        largest = max(largest, abs(delta[len(delays) + i]))
    return largest


@lean_kernel
def back_through_time(
    net: Net,
    d: Floats,
    tape: Floats,
    steps: tuple[int, int, int],
    of_output: bool | np.bool_,  # a literal True or False would compile it once more
    deltas: Floats,
    gradient: Floats,
) -> int:
    """Go back from the last of `steps` to the first. Those from the middle one on add their miss,
    or 1 for the slope `of_output`. The deltas of k steps back go to row k, in a circle.

    It gives the number of steps that it took."""
    (earliest, first, last), settings = steps, net[1]
    deltas[len(deltas) - 1] = 0.0
    largest, rows = 0.0, len(deltas)
    for k in range(last - earliest + 1):
        p = last - k
        row, miss = tape[(p + 1) % len(tape)], 0.0
        if p >= first:
            miss = 1.0 if of_output else row[len(row) // 2 - 1] - d[p + settings.lag]
        later = deltas[(k + rows - 1) % rows]
        carried = _backward(net, row, miss, later, deltas[k % rows], gradient)
        largest = max(largest, carried)
        if p <= first and carried <= _FADED * largest:
            return k + 1
    return last - earliest + 1


@lean_kernel
def respond(
    net: Net, x: Floats, d: Floats, scored: int, free: int, tape: Floats, y: Floats
) -> float:
    """Fill y, and give E from the time `scored` on. From the time `free` on, each output is put
    into d, so that later steps are given it for the true value."""
    settings, error = net[1], 0.0
    tape[0] = 0.0
    for t in range(settings.lag if settings.context else max(settings.lag, scored), len(d)):
        y[t] = _forward(net, x, d, tape, t - settings.lag)
        if t >= scored:
            error += (y[t] - d[t]) ** 2 / 2
        if t >= free:
            d[t] = y[t]
    return error


@lean_kernel
def add_gradient(
    net: Net,
    x: Floats,
    d: Floats,
    batch: Integers,
    tape: Floats,
    deltas: Floats,
    gradient: Floats,
) -> None:
    """Of a batch of steps. With a context they are in order, and the tape holds those before."""
    settings = net[1]
    floor = max(0, batch[0] - REMEMBERED)
    depth = settings.depth if settings.context else 1
    for p in batch:
        _forward(net, x, d, tape, p)
        if depth:
            earliest = max(floor, p - depth + 1) if settings.context else p
            back_through_time(net, d, tape, (earliest, p, p), np.bool_(False), deltas, gradient)
    if not depth:  # one sweep carries all the misses back together
        steps = floor, batch[0], batch[len(batch) - 1]
        back_through_time(net, d, tape, steps, np.bool_(False), deltas, gradient)


@lean_kernel
def fill_jacobian(
    net: Net, d: Floats, tape: Floats, first: int, deltas: Floats, past: Floats, rows: Floats
) -> None:
    """dy/dw of the steps from `first` on, which the tape holds.

    At full depth it is carried forwards, in `past`: the context's own derivatives, for two steps.
    """
    w, settings, plan, delays = net
    count = plan[0, SIZE]
    exact = settings.context > 0 and settings.depth == 0
    for k in range(len(rows)):
        p, slopes = first + k, rows[k]
        earliest = p if exact or not settings.context else max(0, p - settings.depth + 1)
        back_through_time(net, d, tape, (earliest, p, p), np.bool_(True), deltas, slopes)
        if not exact:
            continue
        old, new, row = past[p % 2], past[(p + 1) % 2], tape[p + 1]
        for i in range(settings.context):
            _add(slopes, deltas[0, len(delays) + i], old[i])
        new[:] = 0.0
        if settings.copied > 1:
            _add(new[0], 1.0, slopes)
            continue
        for j in range(settings.context):  # dh(t)/dw = f′ (its input + U dh(t−1)/dw)
            at, steepness = j * (count + 1), row[len(row) // 2 + count + j]
            for i in range(settings.context):
                _add(new[j], steepness * w[at + len(delays) + i], old[i])
            _add(new[j, at : at + count], steepness, row[:count])
            new[j, at + count] += steepness


@lean_kernel
def descend(
    net: Net,
    series: tuple[Floats, Floats, Floats],
    tapes: tuple[Floats, Floats, Floats],
    rule: Record,
    factors: Factors,
    state: Floats,
    updates: Floats,
    order: Integers,
    span: tuple[int, int],
    errors: Floats,
) -> tuple[int, int]:
    """As `train_layers`, by plain descent or by moments, over the `span` of presentations."""
    (x, d, y), (tape, short_tape, deltas), (seen, until) = series, tapes, span
    w, gradient, count, measured = net[0], state[GRADIENT], len(order), 0
    epoch, first = divmod(seen, count)
    while True:
        size = min(rule.batch, count - first)
        if seen + size > until:
            return seen, GOING
        if first == 0:
            order_epoch(order, rule, epoch)
        gradient[:] = 0.0
        add_gradient(net, x, d, order[first : first + size], tape, deltas, gradient)
        share, part = 1 / size if rule.averages else 1.0, size / count
        for k in range(len(w)):
            gradient[k] = share * (state[LEARNS, k] * gradient[k] + part * state[DECAYS, k] * w[k])
        if rule.by_moments:
            updates[0] += 1
            step_by_moments(w, gradient, state[M], state[V], updates[0], factors)
        else:
            for k in range(len(w)):
                state[M, k] = rule.momentum * state[M, k] - rule.rate * gradient[k]
                w[k] += state[M, k]
        seen, first = seen + size, first + size
        if first == count:
            epoch = epoch + 1
            first, error = first - count, 0.0
            if len(errors):
                error = respond(net, x, d, first, len(d), short_tape, y)
            if not keep_if_finite(w, state[SAFE], error):
                return seen, OVERFLOWED
            if len(errors):
                errors[measured] = error
                measured += 1
                if error < rule.goal:
                    return seen, GOAL_MET
