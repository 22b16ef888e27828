"""The Hebbian rules. `w` has a row for each neuron, and y = W x."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.layer_kernels import GOAL_MET, GOING, OVERFLOWED, keep_if_finite
from nnstudio.jit.decorators import kernel, lean_sum
from nnstudio.jit.random_kernels import draw_group

HEBB, OJA, SANGER, INSTAR, OUTSTAR = range(5)


@lean_sum
def _weighted_sum(w: Floats, j: int, x: Floats) -> float:
    y = 0.0
    for i in range(len(x)):
        y += w[j, i] * x[i]
    return y


@kernel
def present_patterns(
    rule: int, rate: float, w: Floats, into: Floats, inputs: Floats, targets: Floats, rows: Integers
) -> None:
    """Add each pattern's Δw to `into`, which in training is `w` itself."""
    left, change = np.empty(inputs.shape[1]), np.empty(inputs.shape[1])
    for row in rows:
        x, d = inputs[row], targets[row]
        for i in range(len(x)):
            left[i] = x[i]
        for j in range(len(w)):
            y = _weighted_sum(w, j, x)
            if rule == HEBB:
                for i in range(len(x)):
                    change[i] = y * x[i]
            elif rule == OJA:
                for i in range(len(x)):
                    change[i] = y * (x[i] - y * w[j, i])
            elif rule == SANGER:
                for i in range(len(x)):
                    left[i] -= y * w[j, i]  # what the neurons so far leave of x
                    change[i] = y * left[i]
            elif rule == INSTAR:
                for i in range(len(x)):
                    change[i] = d[j] * (x[i] - w[j, i])
            else:
                for i in range(len(x)):
                    change[i] = x[i] * (d[j] - w[j, i])
            for i in range(len(x)):
                into[j, i] += rate * change[i]


@lean_sum
def _squared_distance(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(len(first)):
        total += (first[i] - second[i]) ** 2
    return total


@kernel
def total_error(rule: int, w: Floats, inputs: Floats, targets: Floats) -> float:
    """E, as each rule's conventions state it."""
    rebuilt, total = np.empty(inputs.shape[1]), 0.0
    for row in range(len(inputs)):
        x, d = inputs[row], targets[row]
        if rule == INSTAR:
            for j in range(len(w)):
                total += abs(d[j]) * _squared_distance(x, w[j])
        elif rule == OUTSTAR:
            for j in range(len(w)):
                for i in range(len(x)):
                    total += abs(x[i]) * (d[j] - w[j, i]) ** 2
        else:
            for i in range(len(x)):
                rebuilt[i] = 0
            for j in range(len(w)):
                y = _weighted_sum(w, j, x)
                for i in range(len(x)):
                    rebuilt[i] += y * w[j, i]
            total += _squared_distance(x, rebuilt)
    return total / 2


@kernel
def order_epoch(order: Integers, key: int, epoch: int) -> None:
    """A negative `key` keeps the table's order."""
    for place in range(len(order)):
        order[place] = place
    if key >= 0:
        draw_group(order, len(order), key, epoch * len(order))


@kernel
def train_epochs(
    rule: int,
    rate: float,
    w: Floats,
    safe: Floats,
    inputs: Floats,
    targets: Floats,
    order: Integers,
    key: int,
    seen: int,
    until: int,
    errors: Floats,
    goal: float,
) -> tuple[int, int]:
    """The patterns seen afterwards, and the ending. `order` is that of any unfinished epoch."""
    count, done = len(inputs), 0
    while seen < until:
        place = seen % count
        if place == 0:
            order_epoch(order, key, seen // count)
        rows = order[place : place + until - seen]
        present_patterns(rule, rate, w, w, inputs, targets, rows)
        seen += len(rows)
        if seen % count:
            break
        error = total_error(rule, w, inputs, targets) if len(errors) else 0.0
        if not keep_if_finite(w.reshape(-1), safe.reshape(-1), error):
            return seen, OVERFLOWED
        if len(errors):
            errors[done] = error
            done += 1
            if error < goal:
                return seen, GOAL_MET
    return seen, GOING
