"""One neuron of a recurrent network: its field, its response, and the energy."""

import numpy as np

from nnstudio.core.activations import LEVELS, STEP, STOCHASTIC
from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.recurrent.simulation.kernel_inputs import NetworkArrays
from nnstudio.jit.activation_kernels import activate, leak
from nnstudio.jit.decorators import lean_inlined, lean_kernel, lean_sum

# A tracked field may have drifted by this many tie tolerances before it is summed afresh.
DRIFT = 1000.0


@lean_sum
def row_dot(matrix: Floats, i: int, vector: Floats) -> float:
    total = 0.0
    for j in range(len(vector)):
        total += matrix[i, j] * vector[j]
    return total


@lean_inlined
def field(net: NetworkArrays, i: int, x: Floats) -> float:
    return row_dot(net.weights, i, x) + net.bias[i]


@lean_sum
def multiply(matrix: Floats, vector: Floats, product: Floats) -> None:
    """Four rows at a time, which share their reads of the vector."""
    whole = len(vector) - len(vector) % 4
    for i in range(0, whole, 4):
        first = second = third = fourth = 0.0
        for j in range(len(vector)):
            first += matrix[i, j] * vector[j]
            second += matrix[i + 1, j] * vector[j]
            third += matrix[i + 2, j] * vector[j]
            fourth += matrix[i + 3, j] * vector[j]
        product[i], product[i + 1], product[i + 2], product[i + 3] = first, second, third, fourth
    for i in range(whole, len(vector)):
        product[i] = row_dot(matrix, i, vector)


@lean_kernel
def all_fields(net: NetworkArrays, x: Floats, u: Floats) -> None:
    multiply(net.weights, x, u)
    for i in range(len(x)):
        u[i] += net.bias[i]


@lean_inlined
def update_fields(net: NetworkArrays, i: int, change: float, u: Floats) -> None:
    """Update every field for a change of neuron i."""
    if len(net.links):
        for k in range(net.links.shape[1]):
            link = net.links[i, k]
            u[link.neuron] += link.weight * change
    else:
        for j in range(len(u)):
            u[j] += net.outgoing[i, j] * change


@lean_kernel
def fields_from_level(
    net: NetworkArrays, row_sums: Floats, x: Floats, u: Floats, rows: Integers
) -> None:
    """`all_fields`, as changes from a state with all neurons alike: it reads half of W or less.

    `rows` is scratch.
    """
    ones = 0
    for i in range(len(x)):
        ones += x[i] == 1
    level = 1.0 if 2 * ones >= len(x) else 0.0 if net.code == STEP else -1.0
    for i in range(len(x)):
        u[i] = level * row_sums[i] + net.bias[i]
    count = 0
    for i in range(len(x)):
        rows[count] = i
        count += x[i] != level
    w = net.outgoing
    for k in range(0, count - 3, 4):  # four rows at a time come from memory faster than one
        a, b, c, d = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
        da, db, dc, dd = x[a] - level, x[b] - level, x[c] - level, x[d] - level
        for j in range(len(u)):
            u[j] += w[a, j] * da + w[b, j] * db + w[c, j] * dc + w[d, j] * dd
    for k in range(count - count % 4, count):
        update_fields(net, rows[k], x[rows[k]] - level, u)


@lean_inlined
def neighbouring_states(
    code: int, levels: int, gain: float, u: float
) -> tuple[float, float, float]:
    """The two states between which a discrete neuron chooses, and the field that divides them."""
    if code != LEVELS:
        return (0.0 if code == STEP else -1.0), 1.0, 0.0
    gaps = levels - 1.0
    lower = np.floor(min(max((gain * u + 1) * gaps / 2, 0.0), gaps - 1))
    middle = 2 * lower + 1 - gaps
    return (middle - 1) / gaps, (middle + 1) / gaps, middle / gaps / gain


@lean_inlined
def choose_state(low: float, high: float, excess: float, slack: float, tie: int, x: float) -> float:
    """The next state of a neuron in state x, whose field is `excess` above the boundary.

    Within `slack` of the boundary, `tie` sends it up (+1) or down (-1), or keeps it (0).
    """
    if abs(excess) <= slack:
        return min(max(x, low), high) if tie == 0 else high if tie > 0 else low
    return high if excess > 0 else low


@lean_inlined
def respond(net: NetworkArrays, i: int, x: Floats, u: Floats) -> float:
    """The output that a deterministic neuron would take. u[i] is left as the field it read."""
    if net.code > STOCHASTIC:
        u[i] = field(net, i, x)
        return activate(net.code, net.gain * u[i])
    low, high, boundary = neighbouring_states(net.code, net.levels, net.gain, u[i])
    if abs(u[i] - boundary) <= DRIFT * net.slack[i]:
        u[i] = field(net, i, x)
        if abs(u[i] - boundary) <= net.slack[i]:
            u[i] = boundary
    return choose_state(low, high, u[i] - boundary, net.slack[i], net.tie, x[i])


@lean_inlined
def energy(net: NetworkArrays, x: Floats, u: Floats) -> float:
    """E = -x.W.x / 2 - b.x + L(x), given the fields u = W x + b."""
    total = 0.0
    for i in range(len(x)):
        total += leak(net.code, x[i]) / net.gain - x[i] * (u[i] + net.bias[i]) / 2
    return total


@lean_inlined
def pair_energy(net: NetworkArrays, old: Floats, old_fields: Floats, new: Floats) -> float:
    """-new.W.old - b.(old + new) + L(old) + L(new)."""
    total = 0.0
    for i in range(len(old)):
        leaks = leak(net.code, old[i]) + leak(net.code, new[i])
        total += leaks / net.gain - new[i] * old_fields[i] - net.bias[i] * old[i]
    return total


@lean_kernel
def energies(net: NetworkArrays, outputs: Floats, u: Floats, results: Floats) -> None:
    """E of each row of `outputs`; `u` is scratch."""
    for row in range(len(outputs)):
        all_fields(net, outputs[row], u)
        results[row] = energy(net, outputs[row], u)
