"""A dynamic neuron: its output, and its two learning rules.

The weights are a, c and the bias. `z` is the input vector to match: x(t), x(t−1), …, then
y(t−1), y(t−2), …, then 1. Row k of `p` is the sensitivity dy(t−k)/dw.
"""

from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.families.layered.layer_kernels import GOAL_MET, GOING, OVERFLOWED, keep_if_finite
from nnstudio.jit.activation_kernels import activate, slope
from nnstudio.jit.decorators import lean_inlined, lean_kernel

Record = Any

NEURON = np.dtype(
    [(name, np.float64) for name in ("gain", "rate", "goal")]
    + [(name, np.int64) for name in ("code", "taps", "lag", "batch", "recurrent", "moves_biases")]
)
_RUNAWAY = 1e60  # a free run is held here, so that its squares stay finite


@lean_inlined
def _field(weights: Floats, taps: int, x: Floats, fed: Floats, t: int, z: Floats) -> float:
    for k in range(taps):
        z[k] = x[t - k]
    for k in range(1, len(z) - taps):
        z[taps + k - 1] = fed[t - k]
    z[len(z) - 1] = 1.0
    u = 0.0
    for i in range(len(z)):
        u += weights[i] * z[i]
    return u


@lean_kernel
def respond(
    weights: Floats, neuron: Record, x: Floats, d: Floats, free: bool, y: Floats, z: Floats
) -> float:
    """Fill y, which starts as d does, and return E. Running free, it feeds back y instead of d."""
    error = 0.0
    for t in range(neuron.lag):
        y[t] = d[t]
    for t in range(neuron.lag, len(d)):
        if free:
            u = _field(weights, neuron.taps, x, y, t, z)
        else:
            u = _field(weights, neuron.taps, x, d, t, z)
        y[t] = max(-_RUNAWAY, min(_RUNAWAY, activate(neuron.code, neuron.gain * u)))
        error += (y[t] - d[t]) ** 2 / 2
    return error


@lean_kernel
def add_sensitivities(
    weights: Floats,
    neuron: Record,
    x: Floats,
    d: Floats,
    times: tuple[int, int],
    y: Floats,
    z: Floats,
    p: Floats,
    descent: Floats,
) -> float:
    """Go through `times`, setting descent = Σ (d − y) p. Returns the sum of its terms' lengths."""
    size, lengths = len(weights), 0.0
    descent[:] = 0.0
    if times[0] == neuron.lag:
        p[:] = 0.0
        for t in range(neuron.lag):
            y[t] = d[t]
    for t in range(times[0], times[1]):
        if neuron.recurrent:
            u = _field(weights, neuron.taps, x, y, t, z)
            for k in range(len(p) - 1, 0, -1):
                for i in range(size):
                    p[k, i] = p[k - 1, i]
        else:
            u = _field(weights, neuron.taps, x, d, t, z)
        y[t] = activate(neuron.code, neuron.gain * u)
        steepness, square = neuron.gain * slope(neuron.code, neuron.gain * u), 0.0
        for i in range(size):  # p(t) = f' (z(t) + Σ c_k p(t−k))
            through_past = 0.0
            for k in range(1, len(p) if neuron.recurrent else 1):
                through_past += weights[neuron.taps + k - 1] * p[k, i]
            p[0, i] = steepness * (z[i] + through_past)
            descent[i] += (d[t] - y[t]) * p[0, i]
            square += p[0, i] ** 2
        lengths += abs(d[t] - y[t]) * np.sqrt(square)
    if not neuron.moves_biases:
        descent[size - 1] = 0.0
    return lengths


@lean_kernel
def train_series(
    weights: Floats,
    safe: Floats,
    neuron: Record,
    x: Floats,
    d: Floats,
    y: Floats,
    z: Floats,
    p: Floats,
    descent: Floats,
    seen: int,
    until: int,
    errors: Floats,
) -> tuple[int, int]:
    """As `train_layers`, for a series."""
    count, measured = len(d) - neuron.lag, 0
    first = seen % count
    while True:
        size = min(neuron.batch, count - first)
        if seen + size > until:
            return seen, GOING
        t = neuron.lag + first
        add_sensitivities(weights, neuron, x, d, (t, t + size), y, z, p, descent)
        for i in range(len(weights)):
            weights[i] += neuron.rate * descent[i]
        seen, first = seen + size, (first + size) % count
        if first == 0:
            error = respond(weights, neuron, x, d, neuron.recurrent != 0, y, z)
            if not keep_if_finite(weights, safe, error):
                return seen, OVERFLOWED
            if len(errors):
                errors[measured] = error
                measured += 1
                if error < neuron.goal:
                    return seen, GOAL_MET
