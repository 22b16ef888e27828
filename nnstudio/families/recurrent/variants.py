"""Other weights, patterns or starts for each student."""

import math

import numpy as np
from numpy.random import Generator

from nnstudio.core.arrays import Floats
from nnstudio.core.grids import as_printed
from nnstudio.core.messages import InputError
from nnstudio.core.similar import similar_numbers
from nnstudio.core.words import PRINTED_NEURONS
from nnstudio.core.work import Work
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.engine import RecurrentEngine
from nnstudio.families.recurrent.memory.edits import cue, with_noise
from nnstudio.families.recurrent.memory.patterns import Pattern, stacked
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.limit_state import ARRIVED, Regime
from nnstudio.families.recurrent.simulation.settling import settling
from nnstudio.teaching.variants import TRIES, Variants

MAX_NEURONS = 400


def variable_parts(setup: RecurrentSetup) -> tuple[str, ...]:
    """The most natural first."""
    if not setup.memory.stored:
        return "weights", "start"
    return *["own"] * (len(setup.memory.patterns) > 1), "patterns", "start", "weights"


def check(setup: RecurrentSetup, plan: Variants) -> None:
    if plan.varied not in variable_parts(setup):
        raise InputError("There are no stored patterns to vary.")
    if plan.varied == "own" and (plan.chosen or 0) > len(setup.memory.patterns):
        raise InputError("Your list has only {count} patterns.", count=len(setup.memory.patterns))
    if setup.network.size > MAX_NEURONS:
        raise InputError("Variants have at most {limit} neurons.", limit=MAX_NEURONS)


def variant(setup: RecurrentSetup, plan: Variants, _seed: int, rng: Generator) -> RecurrentSetup:
    varied = setup
    if plan.varied == "weights":
        varied = _with_other_weights(setup, rng)
    elif plan.varied in ("own", "patterns"):
        if plan.varied == "own":
            patterns = _own_patterns(setup, plan.chosen, rng)
        else:
            drawn = random_patterns(len(setup.memory.stored), setup.network.size, rng)
            patterns = [Pattern(f"p{k + 1}", pixels) for k, pixels in enumerate(drawn)]
        memory = setup.memory.replace(patterns=patterns, weights_from="pending", errors=())
        varied = stored(setup.replace(memory=memory))
    if plan.varied == "start" or plan.starts:
        if kept := varied.memory.stored:
            pixels = kept[rng.integers(len(kept))].pixels
            varied = cue(varied, with_noise(pixels, _flips(setup), rng))
        else:
            varied = edits.random_start(varied, rng)
    return _as_printed(varied)


def is_idle(setup: RecurrentSetup, seed: int) -> Work[bool]:
    """Whether the first sweep changes nothing or, in continuous time, the start is at rest."""
    yield
    if setup.continuous:
        frame = RecurrentEngine(setup, seed).frame()
        return all(abs(frame.rate(i)) < ARRIVED for i in range(setup.network.size))
    run = DiscreteRun(setup.network, setup.start, setup.dynamics, seed, setup.annealing)
    return run.advance(math.ceil(run.ticks_per_sweep)) < ARRIVED


def ending(setup: RecurrentSetup, seed: int) -> Work[tuple[object, ...]]:
    """The regime, whether a pattern is recalled, and roughly how many sweeps there are to work."""
    network = setup.network
    limit = yield from settling(network, setup.start, setup.dynamics, seed)
    picture = np.sign(limit.state if setup.continuous else edits.to_bipolar(network, limit.state))
    recalled = limit.regime == Regime.STATIONARY and any(
        np.array_equal(picture, pattern.pixels) for pattern in setup.memory.stored
    )
    sweeps = (limit.transient, limit.period) if network.kind.has_ties else ()
    return limit.regime, recalled, *(_roughly(count or 0) for count in sweeps)


def _roughly(count: float) -> int:
    """The same for 3 and 4, for 5 to 8, and so on."""
    return (2 * int(count) - 1).bit_length() if count else 0


def affordable_endings(setup: RecurrentSetup) -> int:
    if setup.network.size > PRINTED_NEURONS:
        return 12 if setup.network.kind.discrete else 4
    return TRIES if setup.network.kind.discrete else 20


def _as_printed(setup: RecurrentSetup) -> RecurrentSetup:
    """The key must follow from the sheet, so numbers that it rounds are rounded here too."""
    network = setup.network
    if network.size > PRINTED_NEURONS:
        return setup
    network = network.replace(weights=as_printed(network.weights), bias=as_printed(network.bias))
    return setup.replace(network=network, start=as_printed(setup.start))


def _own_patterns(setup: RecurrentSetup, count: int | None, rng: Generator) -> list[Pattern]:
    """By default as many as are stored, but one fewer if that would leave nothing to choose."""
    listed, kept = setup.memory.patterns, len(setup.memory.stored)
    count = count or (kept - 1 if kept == len(listed) > 2 else kept)
    chosen = np.sort(rng.choice(len(listed), count, replace=False))
    return [listed[k].replace(stored=True) for k in chosen]


def random_patterns(count: int, size: int, rng: Generator) -> Floats:
    """None is another or its inverse, unless there are too many for that."""
    for _ in range(TRIES if count <= size else 1):
        patterns = rng.choice([-1.0, 1.0], (count, size))
        if len(np.unique(patterns * patterns[:, :1], axis=0)) == count:
            break
    return patterns


def _flips(setup: RecurrentSetup) -> int:
    """As many as the lecturer's start has or, if that is no noisy pattern, a tenth."""
    size, picture = setup.network.size, np.sign(edits.to_bipolar(setup.network, setup.start))
    flips = int((stacked(setup.memory.stored, size) != picture).sum(axis=1).min())
    return flips or max(1, size // 10)


def _with_other_weights(setup: RecurrentSetup, rng: Generator) -> RecurrentSetup:
    """Absent links stay absent and symmetry stays, so that the same guarantees hold."""
    network = setup.network
    linked = network.weights != 0 if network.weights.any() else ~np.eye(network.size, dtype=bool)
    weights = similar_numbers(network.weights, rng) * linked
    if network.matrix.symmetric:
        weights = np.triu(weights) + np.triu(weights, 1).T
    np.fill_diagonal(weights, np.abs(weights.diagonal()) * np.sign(network.weights.diagonal()))
    bias = similar_numbers(network.bias, rng) * (network.bias != 0)
    setup = edits.set_bias(edits.set_matrix(setup, weights + 0.0), bias + 0.0)
    return setup.replace(memory=setup.memory.replace(patterns=()))
