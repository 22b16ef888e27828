"""Backpropagation, the Widrow-Hoff rule and the perceptron.

All numbers lie in one flat `memory`, at the places that `layers` lists; `layers[0]` is the inputs.
A layer's fields, outputs and deltas have a row for each pattern. Its weights have a row for each
input and then one for the biases. Rows are `width` apart.
"""

import math
from typing import Any

import numpy as np

from nnstudio.core.activations import LOGISTIC, SIGN, SOFTMAX, STEP, STOCHASTIC, TANH, TIE_TOLERANCE
from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.families.layered.product_kernels import product, whole_tiles
from nnstudio.families.layered.row_kernels import (
    exp_rows,
    logistic_rows,
    row_at,
    scale_rows,
    tanh_rows,
)
from nnstudio.jit.activation_kernels import activate, firing_probability, slope
from nnstudio.jit.decorators import lean_inlined, lean_kernel
from nnstudio.jit.random_kernels import draw_group, uniform

Records = Any

SQUARED, CROSS_ENTROPY, WIDROW_HOFF, MISTAKES = range(4)
GOING, GOAL_MET, OVERFLOWED = range(3)
_NEAR_TIE = 1e-4  # a larger field is no tie, and its terms are not worth adding up

LAYER = np.dtype(
    [
        (name, np.int64)
        for name in (
            "size",
            "width",
            "code",
            "weights",
            "fields",
            "outputs",
            "deltas",
            "transposed",
        )
    ]
)
RULE = np.dtype(
    [(name, np.float64) for name in ("gain", "rate", "momentum", "decay", "goal", "mistakes")]
    + [
        (name, np.int64)
        for name in (
            *("loss", "batch", "averages", "shuffles", "moves_biases", "group", "samples"),
            *("order_key", "group_key", "draw_key"),
            "interrupted",  # set from another thread, to end a long pass over the data
            # The weights start the memory. Their last changes, then a safe copy, follow them.
            *("span", "rows", "zeros", "one", "draws"),
        )
    ]
)


@lean_kernel
def forward(
    memory: Floats, layers: Records, gain: float, inputs: Floats, patterns: Integers
) -> None:
    """u = W y + b and y = f(g u). A stochastic neuron gives its mean output, tanh(β u)."""
    count, first = len(patterns), layers[0]
    for p in range(count):
        row = row_at(memory, first.outputs + p * first.width)
        x = row_at(inputs, patterns[p] * inputs.shape[1])
        for i in range(first.size):
            row[i] = x[i]
    for number in range(1, len(layers)):
        before, layer = layers[number - 1], layers[number]
        width, biases = layer.width, layer.weights + before.size * layer.width
        product(
            memory,
            (layer.fields, width),
            (biases, 0),
            (before.outputs, before.width, 1),
            (layer.weights, width),
            (1.0, 1.0),
            (whole_tiles(count), layer.size, before.size),
        )
        u, y = row_at(memory, layer.fields), row_at(memory, layer.outputs)
        if layer.code in (TANH, STOCHASTIC):
            tanh_rows(gain, u, y, count * width)
        elif layer.code == LOGISTIC:
            logistic_rows(gain, u, y, count * width)
        elif layer.code == SOFTMAX:
            _softmax(memory, layer, gain, count)
        elif layer.code in (SIGN, STEP):
            _thresholds(memory, before, layer, count)
        else:
            _activate(memory, layer, gain, count)


@lean_kernel
def _activate(memory: Floats, layer: Records, gain: float, count: int) -> None:
    u, y = row_at(memory, layer.fields), row_at(memory, layer.outputs)
    for k in range(count * layer.width):
        y[k] = activate(layer.code, gain * u[k])


@lean_kernel
def _thresholds(memory: Floats, before: Records, layer: Records, count: int) -> None:
    """A field that only rounding keeps from zero is zero, and so gives +1 as it does by hand."""
    weights, width, near = memory[layer.weights :], layer.width, False
    u, y = memory[layer.fields : layer.fields + count * width], memory[layer.outputs :]
    for p in range(count):
        for j in range(layer.size):
            near |= abs(u[p * width + j]) < _NEAR_TIE
    for p in range(count if near else 0):
        x = memory[before.outputs + p * before.width :]
        for j in range(layer.size):
            terms = abs(weights[before.size * width + j])
            for i in range(before.size):
                terms += abs(weights[i * width + j] * x[i])
            if abs(u[p * width + j]) <= min(TIE_TOLERANCE * terms, _NEAR_TIE / 2):
                u[p * width + j] = 0.0
    off = 0.0 if layer.code == STEP else -1.0
    for k in range(len(u)):
        y[k] = 1.0 if u[k] >= 0 else off


@lean_kernel
def _softmax(memory: Floats, layer: Records, gain: float, count: int) -> None:
    """y = exp(g u) / Σ exp(g u). If that sum is extreme, the largest u is first taken from each."""
    size, width = layer.size, layer.width
    exp_rows(gain, row_at(memory, layer.fields), row_at(memory, layer.outputs), count * width)
    for p in range(count):
        u, y = row_at(memory, layer.fields + p * width), row_at(memory, layer.outputs + p * width)
        total = _total(y, size)
        if not 1e-30 < total < 1e30:
            largest = _largest(u, size)
            for j in range(size):
                y[j] = u[j] - largest
            exp_rows(gain, y, y, width)
            total = _total(y, size)
        scale_rows(1 / total, y, y, width)


@lean_inlined
def _total(row: Floats, size: int) -> float:
    total = 0.0
    for j in range(size):
        total += row[j]
    return total


@lean_inlined
def _largest(row: Floats, size: int) -> float:
    largest = row[0]
    for j in range(1, size):
        largest = max(largest, row[j])
    return largest


@lean_inlined
def times_slope(memory: Floats, layer: Records, gain: float, count: int) -> None:
    """δ ← δ dy/du."""
    delta, length = row_at(memory, layer.deltas), count * layer.width
    u, y = row_at(memory, layer.fields), row_at(memory, layer.outputs)
    if layer.code == TANH:
        for k in range(length):
            delta[k] *= gain * (1 - y[k] * y[k])
    elif layer.code == LOGISTIC:
        for k in range(length):
            delta[k] *= gain * y[k] * (1 - y[k])
    else:
        for k in range(length):
            delta[k] *= gain * slope(layer.code, gain * u[k])


@lean_kernel
def transpose_weights(memory: Floats, layers: Records) -> None:
    """Transpose the weights that `backward` sends the deltas through."""
    for number in range(1, len(layers) - 1):
        layer, after = layers[number], layers[number + 1]
        weights, transposed = row_at(memory, after.weights), row_at(memory, after.transposed)
        size, width, next_size, next_width = layer.size, layer.width, after.size, after.width
        whole = size - size % 4  # four rows at a time write to the cache in longer pieces
        for first in range(0, whole, 4):
            for k in range(next_size):
                for j in range(first, first + 4):
                    transposed[k * width + j] = weights[j * next_width + k]
        for j in range(whole, size):
            for k in range(next_size):
                transposed[k * width + j] = weights[j * next_width + k]


@lean_kernel
def backward(
    memory: Floats,
    layers: Records,
    rule: Records,
    targets: Floats,
    patterns: Integers,
    group: Integers,
    seen: int,
) -> None:
    """Every neuron's δ. `seen` counts the patterns presented before these, and fixes the draws."""
    count, last = len(patterns), layers[len(layers) - 1]
    size, width = last.size, last.width
    if rule.samples and last.code == STOCHASTIC:
        _draw_outputs(memory, last, rule, count, seen)
    factor = rule.gain if rule.loss == CROSS_ENTROPY else 1.0
    outputs, deltas = row_at(memory, last.outputs), row_at(memory, last.deltas)
    for p in range(count):
        d = row_at(targets, patterns[p] * targets.shape[1])
        for j in range(size):
            deltas[p * width + j] = factor * (outputs[p * width + j] - d[j])
    for p in range(count if rule.samples and rule.group < size else 0):
        for j in range(size):
            group[j] = j
        draw_group(group, rule.group, rule.group_key, (seen + p) * size)
        for idle in range(rule.group, size):
            deltas[p * width + group[idle]] = 0.0
    if rule.loss == SQUARED:
        times_slope(memory, last, rule.gain, count)
    send_back(memory, layers, rule, count)


@lean_kernel
def _draw_outputs(memory: Floats, last: Records, rule: Records, count: int, seen: int) -> None:
    for p in range(count):
        at, draws = p * last.width, row_at(memory, rule.draws)
        u, y = row_at(memory, last.fields + at), row_at(memory, last.outputs + at)
        for j in range(last.size):
            draws[j] = uniform(rule.draw_key, (seen + p) * last.size + j)
            y[j] = 1.0 if firing_probability(rule.gain * u[j]) > draws[j] else -1.0


@lean_inlined
def send_back(memory: Floats, layers: Records, rule: Records, count: int) -> None:
    """From the outputs' deltas to the hidden ones: δ_j = (Σ_k δ_k w_kj) dy_j/du_j."""
    for number in range(len(layers) - 2, 0, -1):
        layer, after = layers[number], layers[number + 1]
        product(
            memory,
            (layer.deltas, layer.width),
            (rule.zeros, 0),
            (after.deltas, after.width, 1),
            (after.transposed, layer.width),
            (1.0, 1.0),
            (whole_tiles(count), layer.size, after.size),
        )
        times_slope(memory, layer, rule.gain, count)


@lean_inlined
def _add_changes(
    memory: Floats, layers: Records, rule: Records, count: int, to: int, keep: float, rate: float
) -> None:
    """w ← keep w − rate Σ δ y, where w is the weights or their changes, whichever is at `to`."""
    for number in range(1, len(layers)):
        before, layer = layers[number - 1], layers[number]
        deltas, factors = (layer.deltas, layer.width), (keep, -rate)
        weights = (to + layer.weights, layer.width)
        sources, shape = (before.outputs, 1, before.width), (before.size, layer.size, count)
        product(memory, weights, weights, sources, deltas, factors, shape)
        if rule.moves_biases:
            biases = (weights[0] + before.size * layer.width, layer.width)
            product(memory, biases, biases, (rule.one, 0, 0), deltas, factors, (1, shape[1], count))


@lean_kernel
def add_decay(memory: Floats, layers: Records, to: int, factor: float) -> None:
    """Add `factor` times each weight, but no bias, to what lies at `to`."""
    for number in range(1, len(layers)):
        first, count = layers[number].weights, layers[number - 1].size * layers[number].width
        weights, changes = memory[first : first + count], memory[to + first : to + first + count]
        for k in range(count):
            changes[k] += factor * weights[k]


@lean_kernel
def present(
    memory: Floats,
    layers: Records,
    rule: Records,
    inputs: Floats,
    targets: Floats,
    batch: Integers,
    group: Integers,
    seen: int,
    to: int,
    keep: float,
    rate: float,
) -> bool:
    """Add one batch's changes to `keep` times what lies at `to`.

    False if it was left as it is, as after a pattern that threshold neurons answer rightly.
    """
    last = layers[len(layers) - 1]
    transpose_weights(memory, layers)
    for first in range(0, len(batch), rule.rows):
        if rule.interrupted:
            return False
        patterns = batch[first : first + rule.rows]
        forward(memory, layers, rule.gain, inputs, patterns)
        backward(memory, layers, rule, targets, patterns, group, seen + first)
        if last.code in (SIGN, STEP) and len(batch) == 1:
            missed = False
            for j in range(last.size):
                missed |= memory[last.deltas + j] != 0
            if not missed:
                return False
        _add_changes(memory, layers, rule, len(patterns), to, 1.0 if first else keep, rate)
    return True


@lean_kernel
def total_error(
    memory: Floats, layers: Records, rule: Records, inputs: Floats, targets: Floats, rows: Integers
) -> float:
    """E over the given rows. For stochastic neurons it is E's expectation."""
    last, gain, error = layers[len(layers) - 1], rule.gain, 0.0
    size, width, code, loss = last.size, last.width, last.code, rule.loss
    chances = 1.0  # multiplied together, so that one logarithm serves many patterns
    for first in range(0, len(rows), rule.rows):
        if rule.interrupted:
            break
        patterns = rows[first : first + rule.rows]
        forward(memory, layers, gain, inputs, patterns)
        for p in range(len(patterns)):
            u, y = row_at(memory, last.fields + p * width), row_at(memory, last.outputs + p * width)
            d = row_at(targets, patterns[p] * targets.shape[1])
            if code == SOFTMAX:  # −Σ d ln y, from the fields, since y may round to zero
                top, below = _largest(u, size), 0.0
                for j in range(size):
                    below += d[j] * (top - u[j])
                error, chances = _gathered(error + gain * below, chances * _largest(y, size))
            elif loss == MISTAKES:
                missed = False
                for j in range(size):
                    missed |= y[j] != d[j]
                error += missed
            elif loss == CROSS_ENTROPY:  # −d ln y − (1 − d) ln(1 − y), likewise
                for j in range(size):
                    z, chance = gain * u[j], max(y[j], 1 - y[j])
                    error, chances = _gathered(error + (max(z, 0.0) - d[j] * z), chances * chance)
            else:
                for j in range(size):
                    variance = 1 - y[j] * y[j] if code == STOCHASTIC else 0.0
                    error += ((y[j] - d[j]) ** 2 + variance) / 2
    return error - math.log(chances)


@lean_inlined
def _gathered(error: float, chances: float) -> tuple[float, float]:
    """The same error − ln(chances), with the chances kept far from rounding to zero."""
    return (error - math.log(chances), 1.0) if chances < 1e-200 else (error, chances)


@lean_kernel
def order_epoch(order: Integers, rule: Records, epoch: int) -> None:
    """The order in which an epoch presents the patterns."""
    for p in range(len(order)):
        order[p] = p
    if rule.shuffles:
        draw_group(order, len(order), rule.order_key, epoch * len(order))


@lean_kernel
def keep_if_finite(weights: Floats, safe: Floats, error: float) -> bool:
    """Copy the weights to `safe`, or back from it if they or the error have overflowed."""
    finite = error <= MAX_MAGNITUDE
    for k in range(len(weights)):
        finite &= abs(weights[k]) <= MAX_MAGNITUDE
    source, target = (weights, safe) if finite else (safe, weights)
    for k in range(len(weights)):
        target[k] = source[k]
    return finite


@lean_kernel
def _apply_changes(
    memory: Floats, layers: Records, rule: Records, decay_rate: float, has_ties: bool
) -> None:
    span = rule.span
    weights, changes = memory[:span], memory[span : 2 * span]
    if rule.decay:
        add_decay(memory, layers, span, -decay_rate * rule.decay)
    if has_ties:  # a weight that cancels must leave no rounding to decide a tie
        for k in range(span):
            moved = weights[k] + changes[k]
            weights[k] = 0.0 if abs(moved) < TIE_TOLERANCE * abs(changes[k]) else moved
    else:
        for k in range(span):
            weights[k] += changes[k]
    if rule.loss == MISTAKES:
        rule.mistakes += 1


@lean_kernel
def train_layers(
    memory: Floats,
    layers: Records,
    rule: Records,
    inputs: Floats,
    targets: Floats,
    rows: Integers,
    order: Integers,
    group: Integers,
    seen: int,
    until: int,
    errors: Floats,
) -> tuple[int, int]:
    """Apply each batch that ends by pattern `until`: the patterns seen, and how it ended.

    Unless `errors` is empty, it gets E after each epoch, or the MISTAKES made during it.
    """
    count, span = len(order), rule.span
    weights, safe = memory[:span], memory[2 * span : 3 * span]
    epoch, first = divmod(seen, count)
    measured, has_ties = 0, layers[len(layers) - 1].code in (SIGN, STEP)
    plain = rule.momentum == 0 and rule.decay == 0 and not has_ties
    while True:
        size = min(rule.batch, count - first)
        if seen + size > until:
            return seen, GOING
        if first == 0:
            order_epoch(order, rule, epoch)
        rate = rule.rate / size if rule.averages else rule.rate
        at_once = plain and size <= rule.rows
        to, keep = (0, 1.0) if at_once else (span, rule.momentum)
        batch = order[first : first + size]
        changed = present(memory, layers, rule, inputs, targets, batch, group, seen, to, keep, rate)
        if changed and not at_once:
            _apply_changes(memory, layers, rule, rate * size / count, has_ties)
        seen, first = seen + size, first + size
        if first == count:
            epoch, first = epoch + 1, 0
            error, rule.mistakes = rule.mistakes, 0.0
            if len(errors) and rule.loss != MISTAKES:
                error = total_error(memory, layers, rule, inputs, targets, rows)
            if not keep_if_finite(weights, safe, error):
                return seen, OVERFLOWED
            if len(errors):
                errors[measured] = error
                measured += 1
                if error < rule.goal:
                    return seen, GOAL_MET


@lean_kernel
def count_firings(field: float, beta: float, first: int, draws: int, key: int) -> int:
    """How often a stochastic neuron outputs +1 in so many draws, after the `first` ones."""
    chance, fired = firing_probability(beta * field), 0
    for draw in range(first, first + draws):
        fired += chance > uniform(key, draw)
    return fired


@lean_kernel
def scan_weight(
    memory: Floats,
    layers: Records,
    rule: Records,
    inputs: Floats,
    targets: Floats,
    rows: Integers,
    place: int,
    values: Floats,
    errors: Floats,
) -> None:
    """E for each of some values of one weight."""
    for k in range(len(values)):
        memory[place] = values[k]
        errors[k] = total_error(memory, layers, rule, inputs, targets, rows)
