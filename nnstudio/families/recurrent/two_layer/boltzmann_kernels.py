"""A restricted Boltzmann machine's loops. W has a row for each hidden neuron."""

import math

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.jit.decorators import inlined, kernel, lean_sum
from nnstudio.jit.random_kernels import uniform


@lean_sum
def _sums(weights: Floats, bias: Floats, x: Floats, u: Floats) -> None:
    for j in range(len(u)):
        total = bias[j]
        for i in range(len(x)):
            total += weights[j, i] * x[i]
        u[j] = total


@inlined
def _fire(u: Floats, key: int, count: int) -> None:
    """Replace each weighted sum by a drawn output."""
    for i in range(len(u)):
        u[i] = 1.0 if 1 / (1 + math.exp(-2 * u[i])) > uniform(key, count + i) else -1.0


@kernel
def gibbs_steps(w: Floats, b: Floats, c: Floats, states: Floats, steps: int, key: int) -> None:
    """Take each visible state through steps of Gibbs sampling: up to the hidden layer and back."""
    back, h, count = w.T.copy(), np.empty(len(c)), 0
    for k in range(len(states)):
        for _ in range(steps):
            _sums(w, c, states[k], h)
            _fire(h, key, count)
            _sums(back, b, h, states[k])
            _fire(states[k], key, count + len(c))
            count += len(c) + len(b)


@kernel
def _add_averages(w: Floats, c: Floats, states: Floats, share: float, change: Floats) -> None:
    """Add <h v'>, with <h> as a last column and <v> as a last row."""
    hidden, visible = w.shape
    u = np.empty(hidden)
    for k in range(len(states)):
        _sums(w, c, states[k], u)
        for j in range(hidden + 1):
            h = share * math.tanh(u[j]) if j < hidden else share
            for i in range(visible):
                change[j, i] += h * states[k, i]
            change[j, visible] += h


@kernel
def learn(
    w: Floats,
    b: Floats,
    c: Floats,
    data: Floats,
    samples: Floats,
    rate: float,
    steps: int,
    key: int,
    first: int,
    epochs: int,
) -> None:
    """Epochs of contrastive divergence, in place. `samples` is left with the last one's."""
    hidden, visible = w.shape
    change = np.empty((hidden + 1, visible + 1))
    for epoch in range(first, first + epochs):
        for k in range(len(data)):
            for i in range(visible):
                samples[k, i] = data[k, i]
        gibbs_steps(w, b, c, samples, steps, int(uniform(key, epoch) * 2.0**62))
        change.fill(0.0)
        _add_averages(w, c, data, 1 / len(data), change)
        _add_averages(w, c, samples, -1 / len(data), change)
        for j in range(hidden):
            for i in range(visible):
                w[j, i] += rate * change[j, i]
            c[j] += rate * change[j, visible]
        for i in range(visible):
            b[i] += rate * change[hidden, i]


@kernel
def log_partition(w: Floats, own: Floats, other: Floats) -> float:
    """ln Z, over the states of the layer that has a row of `w` and an `own` bias for each neuron.

    The other layer is summed in closed form. States come in Gray's order, one flip apart.
    """
    x, u, drive = np.ones(len(own)), other.copy(), 0.0
    for i in range(len(own)):
        drive += own[i]
        for j in range(len(u)):
            u[j] += w[i, j]
    largest, total = -math.inf, 0.0
    for state in range(1, 2 ** len(own) + 1):
        term, product = drive, 1.0
        for j in range(len(u)):  # ln 2 cosh u = |u| + ln(1 + exp(-2|u|))
            term += abs(u[j])
            product *= 1 + math.exp(-2 * abs(u[j]))
            if product > 1e300:
                term, product = term + math.log(product), 1.0
        term += math.log(product)
        if term > largest:
            largest, total = term, total * math.exp(largest - term)
        total += math.exp(term - largest)
        i = 0
        while not state >> i & 1:
            i += 1
        if i < len(own):
            x[i] = -x[i]
            drive += 2 * x[i] * own[i]
            for j in range(len(u)):
                u[j] += 2 * x[i] * w[i, j]
    return largest + math.log(total)
