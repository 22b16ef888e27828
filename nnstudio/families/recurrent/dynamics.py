"""Which neurons update when."""

from typing import Annotated, Any, ClassVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, frozen, one_per_neuron
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number, group_size
from nnstudio.core.values import Value
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.orders import BLOCKS, GROUP, ORDER, ORDERS

Blocks = tuple[tuple[int, ...], ...]


class Synchronous(Value, frozen=True, tag="synchronous"):
    """Every neuron at every tick."""

    label: ClassVar = Message("Synchronous")


class Parallel(Value, frozen=True, tag="parallel"):
    """A repeating list of blocks, which may overlap, or a random share of the neurons."""

    label: ClassVar = Message("Parallel")

    blocks: Blocks | None = None
    share: Annotated[
        float | None,
        Number(
            Message("Share"),
            Message("The share of the neurons, chosen at random, that updates at each tick."),
            positive=True,
            high=1,
            slider=(0.01, 1),
            blank=Message("blocks"),
            applies=lambda dynamics: dynamics.blocks is None,
        ),
    ] = None

    def _validate(self) -> None:
        if (self.blocks is None) == (self.share is None):
            raise InputError("Parallel dynamics needs either blocks or a share, and not both.")
        if self.blocks is not None:
            if not np.iterable(self.blocks):
                raise InputError("Blocks are lists of neurons. For a random group, give a share.")
            blocks = tuple(tuple(sorted(set(_neurons(block)))) for block in self.blocks)
            if not blocks or not all(blocks):
                raise InputError("Every tick of a schedule needs at least one neuron.")
            self._set("blocks", blocks)


class Sequential(Value, frozen=True, tag="sequential"):
    """One neuron at a tick, in a named order or a given list."""

    label: ClassVar = Message("Sequential")

    order: str | tuple[int, ...] = "cyclic"

    def _validate(self) -> None:
        order = ORDER.checked(self.order) if isinstance(self.order, str) else _neurons(self.order)
        if not order:
            raise InputError("Every tick of a schedule needs at least one neuron.")
        self._set("order", order)


class ContinuousTime(Value, frozen=True, tag="continuous"):
    """tau du/dt = -u + W f(g u) + b. The state is the potential u."""

    label: ClassVar = Message("Continuous time")

    tolerance: Annotated[
        float,
        Number(
            Message("Tolerance"),
            Message("The relative error that the integrator allows in one step."),
            low=1e-13,
            high=1e-2,
        ),
    ] = 1e-6


Dynamics = Synchronous | Parallel | Sequential | ContinuousTime
DYNAMICS = {str(kind.__struct_config__.tag): kind for kind in get_args(Dynamics)}


class Annealing(Value, frozen=True):
    """Beta moves geometrically from `start` to the network's gain over `sweeps` sweeps."""

    sweeps: Annotated[
        int,
        Number(
            Message("Sweeps"),
            Message("The sweeps over which β moves to its set value. Zero keeps β fixed."),
            low=0,
            high=1e9,
            whole=True,
        ),
    ] = 0
    start: Annotated[
        float,
        Number(
            Message("First β"),
            Message("The value of β at which annealing starts."),
            positive=True,
            high=1e9,
            applies=lambda annealing: annealing.sweeps > 0,
        ),
    ] = 0.1


def _neurons(numbers: Any) -> tuple[int, ...]:
    listed: list[Any] = list(numbers) if np.iterable(numbers) else [None]
    if not all(isinstance(i, int | np.integer) and not isinstance(i, bool) for i in listed):
        raise InputError("Expected a list of neuron numbers, not {value!r:.40}.", value=numbers)
    return tuple(map(int, listed))


def fixed_blocks(dynamics: Dynamics, size: int) -> Blocks | None:
    """The neurons of each tick, or None where chance or the state picks them."""
    match dynamics:
        case Synchronous():
            return (tuple(range(size)),)
        case Parallel(share=float(share)) if group_size(share, size) == size:
            return (tuple(range(size)),)  # a group of all the neurons leaves nothing to chance
        case Parallel(blocks=blocks):
            return blocks
        case Sequential(order="cyclic"):
            return tuple((i,) for i in range(size))
        case Sequential(order=tuple(order)):
            return tuple((i,) for i in order)
    return None


def equal_blocks(size: int, block_size: int) -> Parallel:
    firsts = range(0, size, block_size)
    return Parallel(tuple(tuple(range(i, min(i + block_size, size))) for i in firsts))


def schedule_code(dynamics: Dynamics, size: int) -> int:
    """What picks the neurons of a tick, as a code from `orders`."""
    match dynamics:
        case Parallel(share=float(share)) if group_size(share, size) < size:
            return GROUP
        case Sequential(order=str(order)):
            return ORDERS[order].code
    return BLOCKS


def is_random(dynamics: Dynamics, size: int) -> bool:
    return schedule_code(dynamics, size) >= GROUP


def check_dynamics(network: Network, dynamics: Dynamics) -> None:
    if not isinstance(network, Network):
        raise InputError("Expected a network, made with Network(weights).")
    listed: list[int] = []
    match dynamics:
        case ContinuousTime() if network.kind.discrete:
            raise InputError("Continuous time needs a continuous activation, such as tanh.")
        case Sequential(order="greedy") if network.activation == "stochastic":
            raise InputError("The greedy order is not defined for stochastic neurons.")
        case Sequential(order=tuple(order)):
            listed = [min(order), max(order)]
        case Parallel(blocks=tuple(blocks)):
            listed = [end for block in blocks for end in (block[0], block[-1])]
        case _ if not isinstance(dynamics, Dynamics):
            raise InputError("Expected a dynamics, such as Synchronous() or Sequential().")
    for index in listed:
        if not 0 <= index < network.size:
            raise InputError(
                "The schedule lists index {index}, but this network's indices are 0 to {last}.",
                index=index,
                last=network.size - 1,
            )


def in_neuron_states(network: Network, cue: Floats) -> Floats:
    """For neurons of two states, a cue of 0/1 and one of -1/+1 are the same picture."""
    other_low = -1 - network.kind.low
    if network.kind.two_state and ((cue == 1) | (cue == other_low)).all():
        return np.where(cue == 1, 1.0, network.kind.low)
    return cue


def checked_start(network: Network, start: ArrayLike, dynamics: Dynamics) -> Floats:
    """The start, if these neurons can be in it and follow this dynamics."""
    check_dynamics(network, dynamics)
    state = one_per_neuron(start, network.size, Message("Start"))
    if isinstance(dynamics, ContinuousTime):
        return state
    if network.activation == "sign" and not np.count_nonzero(np.abs(state) != 1):
        return state  # the usual cue: the full check would take as long as its recall
    state = in_neuron_states(network, state)
    nearest = network.nearest_state(state)
    rounded = network.activation == "levels"  # a third is typed as 0.33
    wrong = np.abs(nearest - state) > 5e-3 if rounded else nearest != state
    if np.count_nonzero(wrong):
        i = int(wrong.argmax())
        facts = {"neuron": i + 1, "value": state[i]}
        if network.kind.discrete:
            raise InputError(
                "Neuron {neuron} cannot start at {value:g}: its states are {states}.",
                states=", ".join(f"{value:.3g}" for value in network.neuron_states),
                **facts,
            )
        raise InputError(
            "Neuron {neuron} cannot start at {value:g}: its output lies from {low:g} to {high:g}.",
            low=network.kind.low,
            high=network.kind.high,
            **facts,
        )
    return frozen(nearest)
