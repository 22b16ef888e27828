"""Edits of a recurrent network: pure functions from a setup to a setup."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, frozen, with_entry
from nnstudio.core.matrix import Matrix, check_size
from nnstudio.core.messages import InputError
from nnstudio.core.table import check_fit
from nnstudio.core.values import replace_at
from nnstudio.families.recurrent.dynamics import (
    ContinuousTime,
    Dynamics,
    Parallel,
    Sequential,
    equal_blocks,
    in_neuron_states,
)
from nnstudio.families.recurrent.graph_layout import positions_of
from nnstudio.families.recurrent.memory.patterns import Memory
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup


def set_neurons(setup: RecurrentSetup, **settings: Any) -> RecurrentSetup:
    """Change the activation, gain, levels or tie. The start and dynamics follow if they must."""
    old, network = setup.network, setup.network.replace(**settings)
    if setup.continuous and network.kind.discrete:
        setup = set_dynamics(setup, Sequential())
    dynamics, start, memory = setup.dynamics, setup.start, setup.memory
    if dynamics == Sequential("greedy") and network.activation == "stochastic":
        dynamics = Sequential()
    if network.kind.low != old.kind.low:
        if not setup.continuous:
            start = from_bipolar(network, to_bipolar(old, start))
        if memory.weights_from == "patterns":
            memory = memory.replace(weights_from="pending")
    start = _fitted(start, network, dynamics)
    return setup.replace(network=network, dynamics=dynamics, start=start, memory=memory)


def set_dynamics(setup: RecurrentSetup, dynamics: Dynamics) -> RecurrentSetup:
    if isinstance(dynamics, ContinuousTime) and setup.network.kind.discrete:
        setup = set_neurons(setup, activation="logistic" if setup.network.kind.low == 0 else "tanh")
    start = setup.start
    if isinstance(dynamics, ContinuousTime) != setup.continuous:  # potentials lie around zero
        start = (from_bipolar if setup.continuous else to_bipolar)(setup.network, start)
    return setup.replace(dynamics=dynamics, start=_fitted(start, setup.network, dynamics))


def set_start(setup: RecurrentSetup, state: ArrayLike) -> RecurrentSetup:
    """Start from the possible state nearest to `state`."""
    cue = in_neuron_states(setup.network, np.asarray(state, float))
    return setup.replace(start=_fitted(cue, setup.network, setup.dynamics))


def random_start(setup: RecurrentSetup, rng: np.random.Generator) -> RecurrentSetup:
    network = setup.network
    if network.kind.discrete:
        return set_start(setup, rng.choice(network.neuron_states, network.size))
    low = -1 if setup.continuous else network.kind.low
    return set_start(setup, rng.uniform(low, 1, network.size).round(2))


def next_start(setup: RecurrentSetup, i: int) -> RecurrentSetup:
    """Move a discrete neuron's start on to its next state."""
    states = setup.network.neuron_states
    following = states[(np.searchsorted(states, setup.start[i]) + 1) % len(states)]
    return setup.replace(start=with_entry(setup.start, i, following))


def to_bipolar(network: Network, outputs: Floats) -> Floats:
    return 2 * outputs - 1 if network.kind.low == 0 else outputs


def from_bipolar(network: Network, pixels: Floats) -> Floats:
    return (pixels + 1) / 2 if network.kind.low == 0 else pixels


def set_weights(setup: RecurrentSetup, entries: Mapping[tuple[int, int], float]) -> RecurrentSetup:
    if setup.symmetric:
        for (i, j), weight in entries.items():
            if entries.get((j, i), weight) != weight:
                raise InputError(
                    "The weights between neurons {i} and {j} differ, but “Symmetric” is turned on.",
                    i=i + 1,
                    j=j + 1,
                )
        entries = {**entries, **{(j, i): weight for (i, j), weight in entries.items()}}
    return _by_hand(setup, weights=setup.network.matrix.with_entries(entries))


def set_bias(setup: RecurrentSetup, bias: ArrayLike) -> RecurrentSetup:
    return _by_hand(setup, bias=bias)


def neuron_columns(setup: RecurrentSetup) -> dict[str, Floats]:
    """What stands to the right of the weights in their table."""
    inertia = {"tau": setup.network.tau} if setup.continuous else {}
    return {"bias": setup.network.bias, **inertia, "start": setup.start}


def set_cells(setup: RecurrentSetup, top: int, left: int, block: Floats) -> RecurrentSetup:
    """Put a block of numbers into the table of the weights and `neuron_columns`."""
    size, vectors = setup.network.size, list(neuron_columns(setup).items())
    rows, columns = block.shape
    check_fit((size, size + len(vectors)), top, left, block)
    weights = np.ndenumerate(block[:, : max(size - left, 0)])
    if entries := {(top + i, left + j): weight for (i, j), weight in weights}:
        setup = set_weights(setup, entries)
    for j in range(max(left, size), left + columns):
        name, vector = vectors[j - size]
        vector = with_entry(vector, slice(top, top + rows), block[:, j - left])
        if name == "bias":
            setup = set_bias(setup, vector)
        else:
            setup = replace_at(setup, "network.tau" if name == "tau" else "start", vector)
    return setup


def set_locks(setup: RecurrentSetup, **locks: bool) -> RecurrentSetup:
    """Closing a lock makes the weights obey it: it averages mirrors, or zeroes the diagonal."""
    matrix = setup.network.matrix
    weights = obeying(matrix, **locks)
    return (setup if weights is matrix else _by_hand(setup, weights=weights)).replace(**locks)


def obeying(matrix: Matrix, symmetric: bool = False, no_self_links: bool = False) -> Matrix:
    if symmetric and not matrix.symmetric:
        matrix = Matrix(frozen((matrix.dense() + matrix.dense().T) / 2))
    if no_self_links and matrix.diagonal.any():
        matrix = matrix.with_entries({(i, i): 0.0 for i in range(len(matrix))})
    return matrix


def set_matrix(setup: RecurrentSetup, weights: ArrayLike | Matrix) -> RecurrentSetup:
    """Replace all the weights, of any size. A lock that they break is lifted."""
    matrix = Matrix.of(weights)
    if len(matrix) != setup.network.size:
        setup = blank(setup, len(matrix))
    setup = setup.replace(
        symmetric=setup.symmetric and matrix.symmetric,
        no_self_links=setup.no_self_links and not matrix.diagonal.any(),
    )
    return _by_hand(setup, weights=matrix)


def blank(setup: RecurrentSetup, size: int) -> RecurrentSetup:
    """`size` unlinked neurons of the same kind, with no patterns."""
    check_size(size)
    network = setup.network.replace(weights=frozen(np.zeros((size, size))), bias=None, tau=1.0)
    dynamics = setup.dynamics
    if isinstance(dynamics, Parallel) and dynamics.blocks:
        dynamics = equal_blocks(size, -(-size // len(dynamics.blocks)))
    elif isinstance(dynamics, Sequential) and not isinstance(dynamics.order, str):
        dynamics = Sequential()
    setup = setup.replace(
        network=network,
        start=np.ones(size),
        dynamics=dynamics,
        memory=Memory(storage=setup.memory.storage),
        columns=None,
        positions=None,
    )
    return random_start(setup, np.random.default_rng(0))


def add_neuron(setup: RecurrentSetup, position: ArrayLike | None = None) -> RecurrentSetup:
    network, dynamics, new = setup.network, setup.dynamics, setup.network.size
    check_size(new + 1)
    if isinstance(dynamics, Parallel) and dynamics.blocks:
        dynamics = Parallel((*dynamics.blocks, (new,)))
    elif isinstance(dynamics, Sequential) and not isinstance(dynamics.order, str):
        dynamics = Sequential((*dynamics.order, new))
    patterns = [p.replace(pixels=np.append(p.pixels, -1)) for p in setup.memory.patterns]
    return setup.replace(
        network=network.replace(
            weights=frozen(np.pad(network.weights, (0, 1))),
            bias=np.append(network.bias, 0),
            tau=np.append(network.tau, 1),
        ),
        start=np.append(setup.start, 1 if network.kind.discrete else 0),
        dynamics=dynamics,
        memory=setup.memory.replace(patterns=patterns, weights_from="hand"),
        positions=None if position is None else np.vstack([positions_of(setup), position]),
    )


def remove_neuron(setup: RecurrentSetup, gone: int) -> RecurrentSetup:
    network, dynamics = setup.network, setup.dynamics
    if network.size == 1:
        raise InputError("A network needs at least one neuron.")
    kept = np.delete(np.arange(network.size), gone)

    def renumbered(neurons: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(i - (i > gone) for i in neurons if i != gone)

    if isinstance(dynamics, Parallel) and dynamics.blocks:
        blocks = tuple(filter(None, map(renumbered, dynamics.blocks)))
        dynamics = Parallel(blocks) if blocks else Sequential()
    elif isinstance(dynamics, Sequential) and not isinstance(dynamics.order, str):
        dynamics = Sequential(renumbered(dynamics.order) or "cyclic")
    patterns = [p.replace(pixels=p.pixels[kept]) for p in setup.memory.patterns]
    return setup.replace(
        network=network.replace(
            weights=frozen(network.weights[np.ix_(kept, kept)]),
            bias=network.bias[kept],
            tau=network.tau[kept],
        ),
        start=setup.start[kept],
        dynamics=dynamics,
        memory=setup.memory.replace(patterns=patterns, weights_from="hand"),
        columns=setup.columns and min(setup.columns, len(kept)),
        positions=None if setup.positions is None else setup.positions[kept],
    )


def move_neuron(setup: RecurrentSetup, i: int, position: ArrayLike) -> RecurrentSetup:
    return setup.replace(positions=with_entry(positions_of(setup), i, position))


def _by_hand(setup: RecurrentSetup, **changes: Any) -> RecurrentSetup:
    memory = setup.memory
    if memory.weights_from != "hand":
        memory = memory.replace(weights_from="hand", errors=())
    return setup.replace(network=setup.network.replace(**changes), memory=memory)


def _fitted(state: Floats, network: Network, dynamics: Dynamics) -> Floats:
    return state if isinstance(dynamics, ContinuousTime) else network.nearest_state(state)
