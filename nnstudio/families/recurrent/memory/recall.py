"""How a network's states relate to its patterns."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Joined, Message, Plural, quoted, tr
from nnstudio.families.recurrent.edits import from_bipolar, to_bipolar
from nnstudio.families.recurrent.memory.patterns import RULES, Memory, Pattern, stacked
from nnstudio.families.recurrent.memory.storage import store
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.energy import outputs_of

_FADED = 0.02


def overlaps(network: Network, outputs: Floats, patterns: Floats) -> Floats:
    """m = x.p / N for each state and pattern: 1 on the pattern, -1 on its inverse."""
    return to_bipolar(network, outputs) @ patterns.T / network.size


def unstable_pixels(network: Network, patterns: Floats) -> np.ndarray:
    """For each pattern, how many neurons the network pushes to the other side, or lets fade."""
    weights, states = network.weights, from_bipolar(network, patterns)
    if network.kind.two_state:
        fields = states @ weights.T + network.bias
        on_a_tie = patterns if network.tie == "keep" else 1 if network.tie == "up" else -1
        pictures = np.where(np.abs(fields) <= network.tie_slack, on_a_tie, np.sign(fields))
        return (pictures != patterns).sum(axis=1)
    for _ in range(int(np.clip(4e9 / max(patterns.size * network.size, 1), 10, 600))):
        fields, before = states @ weights.T + network.bias, states
        if network.kind.discrete:
            states = network.nearest_state(network.gain * fields)
        else:  # half steps find the resting point near the pattern without oscillating
            states = (states + outputs_of(network, fields)) / 2
        if np.allclose(states, before, rtol=0, atol=1e-6):
            break
    return (to_bipolar(network, states) * patterns < _FADED).sum(axis=1)


@dataclass(frozen=True)
class Stability:
    unstable_pixels: np.ndarray  # for every pattern in the list
    lost: int  # of the stored ones
    projection_keeps_them: bool = False
    more_gain_keeps_them: bool = False


def stability(setup: RecurrentSetup) -> Stability:
    memory, network = setup.memory, setup.network
    patterns = stacked(memory.patterns, network.size)
    unstable = unstable_pixels(network, patterns)
    stored = np.array([pattern.stored for pattern in memory.patterns], bool)
    if not (lost := int(np.count_nonzero(unstable[stored]))):
        return Stability(unstable, lost)

    def keeps_all(other: Network) -> bool:
        return not unstable_pixels(other, patterns[stored]).any()

    steepest = network.replace(activation="step" if network.kind.low == 0 else "sign")
    if network.kind.monotone and not network.kind.two_state and keeps_all(steepest):
        return Stability(unstable, lost, more_gain_keeps_them=True)
    helps = memory.storage.rule != "projection" and keeps_all(store(patterns[stored]))
    return Stability(unstable, lost, projection_keeps_them=helps)


def picture_of(network: Network, outputs: Floats) -> Floats:
    """-1/+1, and 0 for a neuron that is halfway."""
    return np.sign(to_bipolar(network, outputs).round(4))


def stored_as(network: Network, outputs: Floats, stored: tuple[Pattern, ...]) -> tuple[int, int]:
    """The place of the pattern that a state is, and -1 if inverted. A spurious state gives 0."""
    agreement = stacked(stored, network.size) @ picture_of(network, outputs)
    for sign in (1, -1):
        if len(found := np.flatnonzero(sign * agreement == network.size)):
            return int(found[0]), sign
    return 0, 0


def nearest_pattern(setup: RecurrentSetup) -> int:
    """The place in the list of the one that is most like the start."""
    network = setup.network.replace(activation="tanh") if setup.continuous else setup.network
    patterns = stacked(setup.memory.patterns, network.size)
    return int((patterns @ picture_of(network, setup.start)).argmax())


def is_recall(network: Network, cue: Floats, outputs: Floats, stored: tuple[Pattern, ...]) -> bool:
    """Whether a state is a stored pattern, and no other is nearer to the cue."""
    place, sign = stored_as(network, outputs, stored)
    likeness = stacked(stored, network.size) @ picture_of(network, cue)
    return sign > 0 and bool(likeness[place] == likeness.max())


def state_name(network: Network, outputs: Floats, stored: tuple[Pattern, ...]) -> str:
    place, sign = stored_as(network, outputs, stored)
    if sign < 0:
        return tr("Inverse of {name}", name=stored[place].name)
    return stored[place].name if sign else tr("Spurious")


def storage_words(memory: Memory) -> Message:
    """Where the weights come from, for a caption."""
    if memory.weights_from == "hand":
        return Message("The weights were set by hand.")
    return Message("Storage rule: {rule}.", rule=RULES[memory.storage.rule])


def recognised(network: Network, outputs: Floats, stored: tuple[Pattern, ...]) -> Message:
    """Name a state as a stored pattern, an inverse, or a spurious state."""
    picture = picture_of(network, outputs)
    patterns = stacked(stored, network.size)
    agreement = patterns @ picture
    closest = np.lexsort((-agreement, -np.abs(agreement)))
    best = closest[0]
    name, sign = stored[best].name, np.sign(agreement[best])
    wrong = int(np.count_nonzero(picture != sign * patterns[best]))
    if not picture.any():
        return Message("Every neuron is halfway between on and off, so no pattern is recalled.")
    if not wrong:
        if sign > 0:
            return Message("It is the stored pattern “{name}”.", name=name)
        return Message("It is the inverse of the stored pattern “{name}”.", name=name)
    three, signs = closest[:3], np.sign(agreement[closest[:3]])
    if len(three) == 3 and np.array_equal(np.sign(signs @ patterns[three]), picture):
        terms = (
            Joined("+" if s > 0 else "−", quoted(stored[k].name), separator="")
            for k, s in zip(three, signs, strict=True)
        )
        return Message(
            "It is a spurious state: the majority vote of three patterns ({terms}).",
            terms=Joined(*terms),
        )
    if sign < 0:
        return Plural(
            "It is a spurious state, {n} pixel away from the inverse of “{name}”.",
            "It is a spurious state, {n} pixels away from the inverse of “{name}”.",
            n=wrong,
            name=name,
        )
    return Plural(
        "It is a spurious state, {n} pixel away from “{name}”.",
        "It is a spurious state, {n} pixels away from “{name}”.",
        n=wrong,
        name=name,
    )
