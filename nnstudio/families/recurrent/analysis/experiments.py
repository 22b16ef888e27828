"""Ready-made experiments on recurrent networks."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import parameters
from nnstudio.core.pixels import bipolar
from nnstudio.core.work import Work, quietly
from nnstudio.families.recurrent.analysis import theory
from nnstudio.families.recurrent.analysis.recording import recording, runner
from nnstudio.families.recurrent.analysis.settings import (
    BLOCK_SIZE,
    CAPACITY_MEASURE,
    MEASURED_SWEEPS,
    NEURONS,
    NOISE,
    PATTERNS,
)
from nnstudio.families.recurrent.dynamics import (
    ContinuousTime,
    Dynamics,
    Sequential,
    check_dynamics,
    equal_blocks,
)
from nnstudio.families.recurrent.memory.patterns import RULES, Storage
from nnstudio.families.recurrent.memory.recall import unstable_pixels
from nnstudio.families.recurrent.memory.storage import remembering
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.simulation.discrete_run import DiscreteRun
from nnstudio.families.recurrent.simulation.settling import settling
from nnstudio.runtime.experiments import Experiment, Theory, each_checked, theory_curve

_PROBED = 10  # patterns in one trial
_RECALL_TIME = 100  # sweeps or inertias
_RECALLED = 0.95  # the least overlap of a random pattern that counts as recalled


def pattern_correlations(patterns: ArrayLike) -> Floats:
    """The overlap x·y / N of each pair: 1 for equal patterns, and 0 for orthogonal ones."""
    rows = bipolar(patterns)
    return rows @ rows.T / rows.shape[1]


def recall_experiment(
    network: Network,
    patterns: ArrayLike,
    noise: ArrayLike = (0, 0.1, 0.2, 0.3, 0.4, 0.5),
    dynamics: Dynamics | None = None,
) -> Experiment:
    """Recall against noise. A trial flips pixels of each pattern, or of ten, and lets it settle."""
    dynamics = dynamics or Sequential("shuffled")
    check_dynamics(network, dynamics)
    if not np.size(rows := bipolar(patterns)) or rows.shape[1] != network.size:
        raise InputError("Each pattern needs one pixel for each neuron.")
    return Experiment(
        partial(_recall, network, rows, dynamics),
        each_checked(noise, NOISE),
        setting=NOISE.label,
        series=(Message("Recalled exactly"), Message("Pixels right")),
        measure=Message("Share"),
        bounds=(0, 1),
    )


def noisy_cue(
    network: Network, dynamics: Dynamics, pattern: Floats, noise: float, rng: np.random.Generator
) -> Floats:
    cue = pattern.copy()
    cue[rng.permutation(len(cue))[: round(noise * len(cue))]] *= -1
    return cue if isinstance(dynamics, ContinuousTime) else np.maximum(cue, network.kind.low)


def _recall(
    network: Network, patterns: Floats, dynamics: Dynamics, noise: float, seed: int
) -> Work[tuple[float, float]]:
    rng, right = np.random.default_rng(seed), []
    continuous = isinstance(dynamics, ContinuousTime)
    middle = 0 if continuous else (network.kind.low + network.kind.high) / 2
    for pattern in patterns[rng.permutation(len(patterns))[:_PROBED]]:
        cue = noisy_cue(network, dynamics, pattern, noise, rng)
        ends = yield from _end_states(network, cue, dynamics, int(rng.integers(2**31)))
        # A cycle that passes through the pattern has not recalled it, nor has a fading trace.
        right.append(np.mean((ends - middle) * pattern > 1e-3))
    return float(np.mean(np.equal(right, 1))), float(np.mean(right))


def _end_states(network: Network, cue: Floats, dynamics: Dynamics, seed: int) -> Work[Floats]:
    """Continuous neurons are given a fixed time: only their signs matter, and no exponent."""
    if network.kind.discrete:
        return (yield from settling(network, cue, dynamics, seed)).orbit
    unit = network.tau.max() if isinstance(dynamics, ContinuousTime) else 1.0
    times = unit * (_RECALL_TIME + np.arange(4.0))
    return (yield from quietly(recording(runner(network, cue, dynamics, seed), times)))


def capacity_experiment(
    neurons: int = 100,
    patterns: ArrayLike | None = None,
    rules: Sequence[str] = ("hebb", "storkey", "projection", "widrow-hoff"),
    measure: str = "recalled",
) -> Experiment:
    """Capacity of each storage rule. A trial stores random patterns and starts from them."""
    size, measure = NEURONS.checked(neurons), CAPACITY_MEASURE.checked(measure)
    storages = [Storage(rule) for rule in ([rules] if isinstance(rules, str) else rules)]
    if patterns is None:
        loads = np.array([2, 5, 8, 11, 14, 17, 20, 25, 30, 40, 50, 60, 70]) / 100
        patterns = np.unique(np.ceil(loads * size - 1e-9))
    counts, theories = each_checked(patterns, PATTERNS), []
    if any(storage.rule == "hebb" for storage in storages):
        formulas: dict[str, Callable[[float], float]] = {
            "recalled": lambda count: float(count <= theory.hebb_capacity() * size),
            "overlap": lambda count: theory.hebb_overlap(count / size),
            "bit-error": partial(theory.hebb_bit_error, size),
        }
        theories = [theory_curve(Message("Theory for Hebb, large N"), counts, formulas[measure])]
    return Experiment(
        partial(_capacity, size, storages, measure),
        counts,
        setting=PATTERNS.label,
        series=[RULES[storage.rule] for storage in storages],
        measure=CAPACITY_MEASURE.options[measure],
        theories=theories,
        bounds=(-1 if measure == "overlap" else 0, 1),
    )


def random_patterns(count: int, size: int, seed: int) -> Floats:
    return np.random.default_rng(seed).choice([-1.0, 1.0], (count, size))


def _capacity(
    size: int, storages: list[Storage], measure: str, count: int, seed: int
) -> Work[list[float]]:
    patterns = random_patterns(count, size, seed)
    # Storkey's rule favours the latest patterns, so the probes are spread over the list.
    probes = patterns[np.linspace(0, count - 1, min(count, _PROBED)).round().astype(int)]
    order, results = Sequential("shuffled"), []
    for storage in storages:
        network, overlaps = (
            (yield from quietly(remembering(patterns, storage))),
            np.ones(len(probes)),
        )
        if measure == "bit-error":
            results.append(np.mean(patterns * (patterns @ network.weights) < -1e-9))
            continue
        for k in np.flatnonzero(unstable_pixels(network, probes)):  # the others stay as they are
            found = yield from settling(network, probes[k], order, seed)
            overlaps[k] = found.state @ probes[k] / size
        recalled = np.greater_equal(overlaps, _RECALLED)
        results.append(np.mean(overlaps if measure == "overlap" else recalled))
    return [float(result) for result in results]


def block_size_experiment(neurons: int = 64, block_sizes: ArrayLike | None = None) -> Experiment:
    """Cycling neurons against block size, for sign neurons with random symmetric weights."""
    size = NEURONS.checked(neurons)
    if block_sizes is None:
        block_sizes = np.union1d(np.ceil(size * np.array([1, 2, 3, 4, 5, 6, 7, 8]) / 8), [1])
    return Experiment(
        partial(_cycling, size),
        each_checked(block_sizes, BLOCK_SIZE),
        setting=BLOCK_SIZE.label,
        series=(Message("Share of the neurons that cycle"),),
        measure=Message("Share"),
        bounds=(0, 1),
    )


def random_symmetric(size: int, seed: int) -> tuple[Network, Floats]:
    """Gaussian weights, and a random start."""
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.normal(size=(size, size)), 1)
    return Network(upper + upper.T), rng.choice([-1.0, 1.0], size)


def _cycling(size: int, block_size: int, seed: int) -> Work[float]:
    found = yield from settling(*random_symmetric(size, seed), equal_blocks(size, block_size))
    return len(found.cycling) / size


def magnetisation_experiment(
    network: Network,
    betas: ArrayLike | None = None,
    dynamics: Dynamics | None = None,
    pattern: ArrayLike | None = None,
    sweeps: int = 400,
) -> Experiment:
    """|m| against β, for these weights with stochastic neurons.

    m is the mean output, or the overlap with `pattern`. Each run starts from |m| = 1.
    """
    dynamics = dynamics or Sequential()
    check_dynamics(network, dynamics)
    check_dynamics(network := network.replace(activation="stochastic"), dynamics)
    direction = np.ones(network.size) if pattern is None else bipolar(np.atleast_2d(pattern))[0]
    if len(direction) != network.size:
        raise InputError("Each pattern needs one pixel for each neuron.")
    direction = -direction if direction @ network.bias < 0 else direction
    if betas is None:
        coupling = abs(direction @ network.weights @ direction) / network.size
        unit = float(f"{0.2 / coupling:.1g}") if 1e-6 < coupling < 1e6 else 0.2
        betas = unit * np.arange(1, 16)
    gain = parameters(Network)["gain"]
    values, length = each_checked(betas, gain), MEASURED_SWEEPS.checked(sweeps)
    name = Message("Magnetisation |m|") if pattern is None else Message("Overlap |m|")
    return Experiment(
        partial(_magnetisation, network, dynamics, direction, length),
        values,
        setting=Message("Inverse temperature β"),
        series=(name,),
        measure=name,
        theories=_magnet_theories(network, direction, values),
        bounds=(0, 1),
    )


def _magnetisation(
    network: Network, dynamics: Dynamics, direction: Floats, sweeps: int, beta: float, seed: int
) -> Work[float]:
    run = DiscreteRun(network.replace(gain=beta), direction, dynamics, seed)
    times = sweeps // 4 + np.linspace(1, sweeps, min(sweeps, 1 + 2**21 // network.size**2 + 50))
    states = yield from quietly(recording(run, times.round()))
    return float(np.abs(states @ direction).mean() / network.size)


def _magnet_theories(network: Network, direction: Floats, betas: Floats) -> list[Theory]:
    """Mean field needs every neuron to have the same total coupling, and no negative link."""
    links, biases = network.weights * direction * direction[:, None], network.bias * direction
    couplings = links.sum(axis=1)
    ferromagnet = links.min() >= 0 and couplings[0] > 0 and not links.diagonal().any()
    if not (
        ferromagnet and np.allclose(couplings, couplings[0]) and np.allclose(biases, biases[0])
    ):
        return []
    mean_field = partial(theory.mean_field_magnetisation, coupling=couplings[0], bias=biases[0])
    theories = [theory_curve(Message("Mean field"), betas, mean_field)]
    if not biases.any() and _is_torus(links / links.max()):
        onsager = partial(theory.onsager_magnetisation, coupling=links.max())
        theories.append(theory_curve(Message("Onsager"), betas, onsager))
    return theories


def _is_torus(links: Floats) -> bool:
    """Whether each neuron is linked to just its four neighbours in a grid that wraps round."""
    size, neighbours = len(links), np.flatnonzero(links[0])
    if len(neighbours) != 4 or np.count_nonzero(links) != 4 * size or size % neighbours[2]:
        return False
    grid = np.arange(size).reshape(-1, neighbours[2])
    shifted = (np.roll(grid, step, axis) for step in (1, -1) for axis in (0, 1))
    return all(np.allclose(links[grid, other], 1) for other in shifted)
