"""The derivative of each output by each weight."""

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.layer_kernels import (
    Records,
    forward,
    send_back,
    times_slope,
    transpose_weights,
)
from nnstudio.jit.decorators import lean_kernel


@lean_kernel
def fill_jacobian(
    memory: Floats,
    layers: Records,
    rule: Records,
    inputs: Floats,
    targets: Floats,
    rows: Integers,
    misses: Floats,
    jacobian: Floats,
) -> None:
    """`jacobian[output, pattern]` is a flat row: δ y, when that output alone misses by 1."""
    last, biased = layers[len(layers) - 1], 1.0 if rule.moves_biases else 0.0
    transpose_weights(memory, layers)
    for first in range(0, len(rows), rule.rows):
        patterns = rows[first : first + rule.rows]
        count = len(patterns)
        forward(memory, layers, rule.gain, inputs, patterns)
        for output in range(last.size):
            for k in range(count * last.width):
                memory[last.deltas + k] = 0.0
            for p in range(count):
                at = p * last.width + output
                misses[output, first + p] = memory[last.outputs + at] - targets[patterns[p], output]
                memory[last.deltas + at] = 1.0
            times_slope(memory, last, rule.gain, count)
            send_back(memory, layers, rule, count)
            for p in range(count):
                _outer_products(memory, layers, p, biased, jacobian[output, first + p])


@lean_kernel
def _outer_products(memory: Floats, layers: Records, p: int, biased: float, row: Floats) -> None:
    at = 0
    for number in range(1, len(layers)):
        before, layer = layers[number - 1], layers[number]
        y, deltas = memory[before.outputs + p * before.width :], memory[layer.deltas :]
        for j in range(layer.size):
            delta, own = deltas[p * layer.width + j], row[at:]
            for i in range(before.size):
                own[i] = delta * y[i]
            own[before.size] = delta * biased
            at += before.size + 1
