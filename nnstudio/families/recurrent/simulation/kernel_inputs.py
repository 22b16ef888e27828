"""A network and its schedule in the form that kernels read."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.matrix import NO_LINKS
from nnstudio.core.parameters import group_size
from nnstudio.families.recurrent.dynamics import (
    Annealing,
    Dynamics,
    Parallel,
    Sequential,
    Synchronous,
    fixed_blocks,
    schedule_code,
)
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.orders import BLOCKS
from nnstudio.jit.random_kernels import stream_key

_CYCLIC = Sequential()
_TIES = {"down": -1, "keep": 0, "up": 1}


class NetworkArrays(NamedTuple):
    weights: Floats
    outgoing: Floats  # row j holds the weights from neuron j; read only where fields are tracked
    links: np.ndarray  # `Matrix.sparse_links`, likewise
    bias: Floats
    tau: Floats
    slack: Floats  # a field this near to a boundary is a tie; read only where tracked
    code: int
    gain: float
    tie: int
    levels: int
    tracked: bool  # whether each change of a neuron updates all the fields


class Schedule(NamedTuple):
    kind: int
    offsets: Integers  # block k is members[offsets[k]:offsets[k + 1]]
    members: Integers
    group: int  # the size of a random group
    ticks_per_sweep: float
    key: int
    annealing_ticks: int
    first_gain: float


def network_arrays(network: Network, dynamics: Dynamics | None = None) -> NetworkArrays:
    matrix, weights = network.matrix, network.weights
    greedy = isinstance(dynamics, Sequential) and dynamics.order == "greedy"
    tracked = dynamics is not None and (network.kind.discrete or greedy)
    return NetworkArrays(
        weights=weights,
        outgoing=matrix.transposed() if tracked else weights,
        links=matrix.sparse_links if tracked else NO_LINKS,
        bias=network.bias,
        tau=network.tau,
        slack=network.tie_slack if tracked else network.tau,
        code=network.kind.code,
        gain=network.gain,
        tie=_TIES[network.tie],
        levels=network.levels,
        tracked=tracked,
    )


def schedule_of(
    network: Network, dynamics: Dynamics, seed: int = 0, annealing: Annealing | None = None
) -> Schedule:
    size = network.size
    kind, group = schedule_code(dynamics, size), 1
    offsets = np.arange(size + 1)  # one neuron a tick, in turn
    members = offsets[:-1]
    match dynamics:
        case Synchronous():
            offsets = np.array([0, size])
        case Parallel(share=float(share)) if kind != BLOCKS:
            group = group_size(share, size)
        case _ if kind == BLOCKS and dynamics != _CYCLIC:
            blocks = fixed_blocks(dynamics, size) or ()
            offsets = np.cumsum([0, *map(len, blocks)])
            members = np.fromiter(chain.from_iterable(blocks), np.int64)
    ticks_per_sweep = (len(offsets) - 1) / group
    annealing_ticks, first_gain = 0, network.gain
    if annealing and network.activation == "stochastic":
        annealing_ticks, first_gain = round(annealing.sweeps * ticks_per_sweep), annealing.start
    return Schedule(
        kind,
        offsets,
        members,
        group,
        ticks_per_sweep,
        stream_key(seed),
        annealing_ticks,
        first_gain,
    )
