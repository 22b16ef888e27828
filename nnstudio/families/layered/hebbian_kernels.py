"""The Hebbian rules. `w` has a row for each neuron, and y = W x."""

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.jit.decorators import kernel, lean_sum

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
