"""Adam and RMSProp, which divide each weight's step by the running size of its gradient."""

import math

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.layer_kernels import (
    GOAL_MET,
    GOING,
    OVERFLOWED,
    Records,
    add_decay,
    keep_if_finite,
    order_epoch,
    present,
    total_error,
)
from nnstudio.jit.decorators import lean_kernel

EPSILON = 1e-8
_TINY = 1e-290  # a mean that decays below this would become subnormal, which is very slow

# The rate; the parts of m and of v that each step keeps; and 1 to correct their start at zero.
Factors = tuple[float, float, float, float]


@lean_kernel
def step_by_moments(w: Floats, g: Floats, m: Floats, v: Floats, t: float, factors: Factors) -> None:
    """Update number t, from 1. RMSProp is the case that keeps none of m, and corrects nothing."""
    rate, keep_m, keep_v, corrects = factors
    m_scale = 1 / (1 - corrects * keep_m ** int(t))
    v_scale = 1 / (1 - corrects * keep_v ** int(t))
    for k in range(len(w)):
        mean = keep_m * m[k] + (1 - keep_m) * g[k]
        square = keep_v * v[k] + (1 - keep_v) * g[k] * g[k]
        w[k] -= rate * m_scale * mean / (math.sqrt(v_scale * square) + EPSILON)
        m[k] = 0.0 if abs(mean) < _TINY else mean
        v[k] = 0.0 if square < _TINY else square


@lean_kernel
def train_by_moments(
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
    m: Floats,
    v: Floats,
    updates: Floats,
    factors: Factors,
) -> tuple[int, int]:
    """As `train_layers`. The gradient lies where the changes would; m and v are laid out alike."""
    count, span, measured = len(order), rule.span, 0
    weights, gradient, safe = memory[:span], memory[span : 2 * span], memory[2 * span : 3 * span]
    epoch, first = divmod(seen, count)
    while True:
        size = min(rule.batch, count - first)
        if seen + size > until:
            return seen, GOING
        if first == 0:
            order_epoch(order, rule, epoch)
        share, batch = 1 / size if rule.averages else 1.0, order[first : first + size]
        present(memory, layers, rule, inputs, targets, batch, group, seen, span, 0.0, -share)
        if rule.decay:
            add_decay(memory, layers, span, share * rule.decay * size / count)
        updates[0] += 1
        step_by_moments(weights, gradient, m, v, updates[0], factors)
        seen, first = seen + size, first + size
        if first == count:
            epoch, first = epoch + 1, 0
            error = total_error(memory, layers, rule, inputs, targets, rows) if len(errors) else 0.0
            if not keep_if_finite(weights, safe, error):
                return seen, OVERFLOWED
            if len(errors):
                errors[measured] = error
                measured += 1
                if error < rule.goal:
                    return seen, GOAL_MET
