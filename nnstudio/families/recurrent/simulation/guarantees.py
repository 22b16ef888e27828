"""What theory promises for a network and a dynamics, or which assumption is broken."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnstudio.core.messages import Message
from nnstudio.core.parameters import group_size
from nnstudio.families.recurrent.dynamics import (
    ContinuousTime,
    Dynamics,
    Parallel,
    Sequential,
    check_dynamics,
    fixed_blocks,
    schedule_code,
)
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.orders import BLOCKS, GROUP

Outcome = Literal["stationary", "period-2", "gibbs", "peretto"]
Descends = Literal["energy", "pair-energy"]


@dataclass(frozen=True)
class Guarantee:
    message: Message
    outcome: Outcome | None = None
    descends: Descends | None = None  # what never rises


def has_energy(network: Network) -> bool:
    """Whether E means anything for this network, though a given dynamics may still raise it."""
    return network.kind.monotone and network.matrix.symmetric


def guarantee(network: Network, dynamics: Dynamics) -> Guarantee:
    check_dynamics(network, dynamics)
    if not network.matrix.symmetric:
        i, j = sorted(network.matrix.asymmetry or ())
        return _none(
            Message("the weights between neurons {i} and {j} are not symmetric", i=i + 1, j=j + 1)
        )
    if network.activation == "stochastic":
        return _distribution(network, dynamics)
    if not network.kind.monotone:
        return _none(Message("the activation is not monotone"))
    if isinstance(dynamics, ContinuousTime):
        return _stationary(Message("symmetric weights in continuous time"))
    linked = _linked_together(network, dynamics)
    negative = np.flatnonzero(network.matrix.diagonal < 0)
    if not linked and not len(negative):
        if isinstance(dynamics, Sequential):
            return _stationary(Message("symmetric weights, one neuron at a time"))
        return _stationary(Message("symmetric weights, no linked neurons updating together"))
    if _synchronous(network, dynamics):
        message = Message(
            "Guaranteed (symmetric weights, synchronous): the period is 1 or 2. "
            "The pair energy never rises, though E can."
        )
        return Guarantee(message, "period-2", "pair-energy")
    return _none(linked or Message("neuron {i} has a negative self-link", i=negative[0] + 1))


def _none(reason: Message) -> Guarantee:
    return Guarantee(Message("No guarantee: {reason}.", reason=reason))


def _stationary(reason: Message) -> Guarantee:
    message = Message(
        "Guaranteed ({reason}): the energy never rises, and the run comes to rest.", reason=reason
    )
    return Guarantee(message, "stationary", "energy")


def _distribution(network: Network, dynamics: Dynamics) -> Guarantee:
    broken = _linked_together(network, dynamics)
    if (self_linked := np.flatnonzero(network.matrix.diagonal)).size:
        broken = Message("neuron {i} has a self-link", i=self_linked[0] + 1)
    elif BLOCKS < schedule_code(dynamics, network.size) < GROUP:
        broken = Message("the order depends on the state")
    elif (blocks := fixed_blocks(dynamics, network.size)) and (
        idle := set(range(network.size)).difference(*blocks)
    ):
        broken = Message("neuron {i} never updates", i=min(idle) + 1)
    if not broken:
        message = Message("Guaranteed: the states follow the Gibbs distribution, P ∝ exp(−βE).")
        return Guarantee(message, "gibbs")
    if _synchronous(network, dynamics):
        message = Message(
            "Guaranteed: the states follow the Peretto distribution, not the Gibbs distribution."
        )
        return Guarantee(message, "peretto")
    return Guarantee(
        Message(
            "Neither the Gibbs nor the Peretto distribution is guaranteed: {reason}.", reason=broken
        )
    )


def _synchronous(network: Network, dynamics: Dynamics) -> bool:
    blocks = fixed_blocks(dynamics, network.size) or [()]
    return all(len(block) == network.size for block in blocks)


def _linked_together(network: Network, dynamics: Dynamics) -> Message | None:
    if isinstance(dynamics, Sequential):
        return None
    blocks = fixed_blocks(dynamics, network.size) or [tuple(range(network.size))]
    if isinstance(dynamics, Parallel) and dynamics.share is not None:
        blocks = blocks if group_size(dynamics.share, network.size) > 1 else []
    weights = network.weights
    for block in blocks:
        members = np.array(block)
        for place, i in enumerate(block[:-1]):
            if (later := np.flatnonzero(weights[i, members[place + 1 :]])).size:
                j = block[place + 1 + later[0]]
                return Message(
                    "neurons {i} and {j} are linked and update together", i=i + 1, j=j + 1
                )
    return None
