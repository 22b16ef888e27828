"""What may cure each fault, the smallest change first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.core.messages import InputError, Joined, Message, Plural
from nnstudio.families.competitive.edits import (
    as_ring,
    suited_epochs,
    suited_radius,
    usual_map_rule,
    with_layer,
    with_rule,
)
from nnstudio.families.competitive.rules import (
    LVQ,
    MEXICAN_HAT,
    KMeans,
    NeuralGas,
    WinnerTakesAll,
)
from nnstudio.families.competitive.setup import MAX_EPOCHS, CompetitiveSetup

_WIDE = 0.6  # of the usual first radius: enough to order a map
_LEAST_LAST_RADIUS = 0.3
_SEEDS = 3


@dataclass(frozen=True, eq=False)
class Retry:
    """A remedy, as the run that tries it."""

    key: str
    words: Message
    setup: CompetitiveSetup  # with the remedy applied
    later_seed: int = 0  # what is added to the seed


def usual(setup: CompetitiveSetup) -> CompetitiveSetup | None:
    """A sound way to place as many neurons, which shows what error can be reached."""
    if setup.is_map:
        return _usual_schedule(setup).setup
    if setup.neuron_count > setup.training_count:
        return None
    rule: Any = LVQ(0.1, last_rate=0.005) if setup.classifies else KMeans()
    layer = setup.layer.replace(first="patterns" if setup.classifies else "spread")
    epochs = suited_epochs(setup.training_count) if setup.classifies else 20
    try:
        return setup.replace(rule=rule, layer=layer, start=None, epochs=epochs)
    except InputError:  # typed neurons, fewer than the classes
        return None


def _enough_epochs(setup: CompetitiveSetup) -> int:
    return max(setup.epochs, suited_epochs(setup.training_count))


def _usual_schedule(setup: CompetitiveSetup) -> Retry:
    rule = usual_map_rule(setup)
    epochs = suited_epochs(setup.training_count)
    words = Message(
        "Use a Gaussian neighbourhood and shuffled patterns for {epochs} epochs, with the radius "
        "from {radius:g} to {last_radius:g} and the rate from {rate:g} to {last_rate:g}.",
        epochs=epochs,
        **{name: getattr(rule, name) for name in ("radius", "last_radius", "rate", "last_rate")},
    )
    return Retry("usual", words, setup.replace(rule=rule, epochs=epochs))


def _lower_rate(setup: CompetitiveSetup) -> Retry:
    first = min(0.5 if setup.is_map else 0.1, float(f"{max(setup.rule.ends('rate')) / 3:.1g}"))
    first = max(first, 1e-8)
    words = Message(
        "Set the rate to {rate:g} and the final rate to {last:g}.", rate=first, last=first / 10
    )
    return Retry("rate", words, with_rule(setup, rate=first, last_rate=first / 10))


def _other_start(setup: CompetitiveSetup, way: str) -> Iterator[Retry]:
    if setup.neuron_count <= setup.training_count and (setup.start or setup.layer.first != way):
        name = Message("k-means++") if way == "spread" else Message("On patterns")
        words = Message("Set the first weights to “{name}”.", name=name)
        try:
            changed = setup.replace(layer=setup.layer.replace(first=way), start=None)
        except InputError:  # typed neurons, fewer than the classes
            return
        yield Retry("start", words, changed)


def _other_seeds(setup: CompetitiveSetup) -> Iterator[Retry]:
    words = Message("Chance plays a part: try a few other seeds.")
    for later in range(1, _SEEDS + 1):
        yield Retry("seed", words, setup, later)


def _longer(setup: CompetitiveSetup, epochs: int) -> Retry:
    epochs = min(epochs, MAX_EPOCHS)
    words = Message("Train for {epochs} epochs.", epochs=epochs)
    return Retry("longer", words, setup.replace(epochs=epochs))


def _for_divergence(setup: CompetitiveSetup) -> Iterator[Retry]:
    if max(setup.rule.ends("rate")) > 1:
        lower = _lower_rate(setup)
        cause = Message("At a rate above 1, a neuron jumps past the pattern.")
        yield Retry("rate", Joined(cause, lower.words), lower.setup)
    if setup.rule.code == MEXICAN_HAT:
        words = Message("The Mexican hat pushes distant neurons away. Use the Gaussian.")
        yield Retry("gaussian", words, with_rule(setup, neighbourhood="gaussian"))
    yield from _for_poor_fit(setup)


def _for_dead_neurons(setup: CompetitiveSetup) -> Iterator[Retry]:
    rule, inputs = setup.rule, setup.data.inputs
    distinct = len(np.unique(inputs[:: 1 + len(inputs) // 20_000], axis=0))
    if distinct < setup.neuron_count and len(inputs) < 20_000:
        words: Message = Plural(
            "The data has only {n} distinct pattern. Use as many neurons, and k-means++.",
            "The data has only {n} distinct patterns. Use as many neurons, and k-means++.",
            distinct,
        )
        yield Retry("fewer", words, with_layer(setup, neurons=distinct, first="spread"))
    if isinstance(rule, WinnerTakesAll) and not rule.conscience:
        words = Message("Turn on the conscience, which lets the losers win too.")
        yield Retry("conscience", words, with_rule(setup, conscience=True))
    yield from _for_poor_fit(setup)


def _slower(setup: CompetitiveSetup, lengthened: bool) -> Iterator[Retry]:
    """Where a wide radius shrinks at least twice as fast as it need."""
    first, last = setup.rule.ends("radius")
    floor = last if last >= _LEAST_LAST_RADIUS else 0.7
    epochs = _enough_epochs(setup) if lengthened else setup.epochs
    wide = first >= _WIDE * suited_radius(setup.grid) and first > floor
    if wide and np.log(first / last) * epochs >= 2 * np.log(first / floor) * setup.epochs:
        words = Message(
            "Let the radius shrink more slowly: set the final radius to {radius:g}, and the "
            "epochs to {epochs}.",
            radius=floor,
            epochs=epochs,
        )
        yield Retry("slower", words, with_rule(setup, last_radius=floor).replace(epochs=epochs))


def _for_twist(setup: CompetitiveSetup) -> Iterator[Retry]:
    (first, last), wide = setup.rule.ends("radius"), suited_radius(setup.grid)
    if first < _WIDE * wide:
        words = Message(
            "The radius is too small to order the map: start it at {radius:g}.", radius=wide
        )
        rule: Any = setup.rule
        if rule.last_radius is None:  # or it would stay wide
            words = Joined(words, Message("Set the final radius to {radius:g}.", radius=last))
        yield Retry("wider", words, with_rule(setup, radius=wide, last_radius=last))
    yield from _slower(setup, lengthened=True)
    yield from _for_poor_fit(setup)


def _for_poor_fit(setup: CompetitiveSetup) -> Iterator[Retry]:
    rule = setup.rule
    if setup.is_map:
        if max(rule.ends("rate")) > 1:
            yield _lower_rate(setup)
        yield from _slower(setup, lengthened=False)
        if rule.ends("radius")[1] > 1:
            words = Message(
                "A wide radius holds the neurons together: lower the final radius to 0.7."
            )
            yield Retry("narrower", words, with_rule(setup, last_radius=0.7))
        if _enough_epochs(setup) > setup.epochs:
            yield _longer(setup, _enough_epochs(setup))
        if (schedule := _usual_schedule(setup)).setup != setup:
            yield schedule
        if setup.is_ring and (ring := as_ring(setup)).neuron_count > setup.neuron_count:
            words = Message("Use {count} neurons.", count=ring.neuron_count)
            yield Retry("more", words, with_layer(setup, neurons=ring.neuron_count))
        yield from _other_seeds(setup)
        return
    if isinstance(rule, NeuralGas) and rule.ends("radius")[1] > 0.1:
        words = Message("A wide radius holds the neurons together: lower the final radius to 0.1.")
        yield Retry("narrower", words, with_rule(setup, last_radius=0.1))
    starts = list(_other_start(setup, "patterns" if setup.classifies else "spread"))
    yield from starts
    if not isinstance(rule, KMeans):
        yield _lower_rate(setup)
        if _enough_epochs(setup) > setup.epochs:
            yield _longer(setup, _enough_epochs(setup))
    yield from _other_seeds(setup)
    if not setup.classifies and not isinstance(rule, KMeans) and (sound := usual(setup)):
        words = Message("Use k-means, with the first weights from k-means++.")
        yield Retry("k-means", words, sound.replace(epochs=100))


def _for_unfinished(setup: CompetitiveSetup) -> Iterator[Retry]:
    longer = _longer(setup, max(100, 10 * setup.epochs))
    yield longer
    for start in _other_start(longer.setup, "spread"):
        yield Retry("longer", Joined(longer.words, start.words), start.setup)


FOR: dict[str, Callable[[CompetitiveSetup], Iterator[Retry]]] = {
    "diverged": _for_divergence,
    "dead-neurons": _for_dead_neurons,
    "twisted": _for_twist,
    "poor-fit": _for_poor_fit,
    "unfinished": _for_unfinished,
}
