"""Output weights by least squares, and the pattern whose neuron would lower E most."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError
from nnstudio.core.work import Work
from nnstudio.families.layered.radial.network import RadialNetwork, gaussians, squared_distances

MOST_SOLVED = 1000  # neurons
SINGULAR = 1e13  # a condition number beyond which rounding decides the weights
_SAFE = 1e9  # an estimate of that number, under which it is not worked out
_BLOCK_WORK = 2e7  # multiplications
_DECOMPOSED_AT_ONCE = 250  # neurons
_CANDIDATE_RESPONSES = 2_000_000  # of one step of growth
_INDEPENDENT = 1e-8  # the part of a new neuron's responses that the others must not give


@dataclass(frozen=True, eq=False)
class Solution:
    network: RadialNetwork
    condition: float  # the largest singular value over the least, which magnifies any error


def check_solvable(neurons: int) -> None:
    if neurons > MOST_SOLVED:
        raise InputError(
            "Least squares takes at most {most} radial neurons, and not {count}. Place fewer "
            "centres by competition, or choose the method “GRNN or PNN”.",
            most=MOST_SOLVED,
            count=neurons,
        )


def _centred(network: RadialNetwork, values: Floats) -> Floats:
    """A bias takes up the means, and so escapes the decay."""
    return values - values.mean(axis=0) if network.bias_mode == "trained" else values


def linear_system(network: RadialNetwork, responses: Floats, decay: float) -> Floats:
    """The matrix of the equations. The decay asks, in one more for each weight, that it be 0."""
    matrix = _centred(network, responses[:, network.present])
    return np.vstack([matrix, np.sqrt(decay) * np.eye(network.neurons)]) if decay else matrix


def _padded(values: Floats, rows: int) -> Floats:
    return np.pad(values, ((0, rows - len(values)), (0, 0)))


def solving(network: RadialNetwork, data: Dataset, decay: float) -> Work[Solution]:
    """Of several weights that are equally good, it gives the smallest."""
    responses, count = network.responses(data.inputs), network.neurons
    weights, condition = np.zeros(network.weights[1].shape), 1.0
    biased = network.bias_mode == "trained"
    yield
    if (
        count == len(data) == len(network.widths)
        and not decay
        and (exact := _exact(network, responses, data))
    ):
        return exact
    if count:
        matrix = linear_system(network, responses, decay)
        system = np.hstack([matrix, _padded(_centred(network, data.targets), len(matrix))])
        step = max(2 * system.shape[1], int(_BLOCK_WORK / system.shape[1] ** 2))
        reduced: Any = system[:0]  # a triangle with the same solution, built block by block
        for first in range(0, len(system), step):
            block = np.vstack([reduced, system[first : first + step]])
            reduced = yield from _decomposing(np.linalg.qr, block, mode="r")
            yield
        u, values, vt = yield from _decomposing(
            np.linalg.svd, reduced[:, :count], full_matrices=False
        )
        scale = max(values[0], 1.0)  # responses that are all tiny are as good as none
        kept = values > scale / SINGULAR
        weights[:, network.present] = (reduced[:, count:].T @ u[:, kept] / values[kept]) @ vt[kept]
        rank = count if decay else min(count, len(data) - biased)
        condition = scale / max(values[rank - 1], 1e-100) if rank else 1.0
    biases = biased * (data.targets.mean(axis=0) - weights @ responses.mean(axis=0))
    return Solution(network.with_output(weights, biases), float(condition))


def _decomposing(method: Callable[..., Any], matrix: Floats, **options: Any) -> Work[Any]:
    """That cannot be done in parts, so a large matrix is left to another thread and awaited."""
    decompose = partial(method, matrix, **options)
    if min(matrix.shape) <= _DECOMPOSED_AT_ONCE:
        return decompose()
    pool = ThreadPoolExecutor(1)
    future = pool.submit(decompose)
    pool.shutdown(wait=False)
    while not wait([future], timeout=0.005).done:
        yield
    return future.result()


def _exact(network: RadialNetwork, responses: Floats, data: Dataset) -> Solution | None:
    """As many neurons as patterns, by elimination. None unless that is clearly safe."""
    count = len(data)
    probes = np.random.default_rng(0).normal(size=(count, 3))  # which grow as any error would
    try:
        solved = np.linalg.solve(responses, np.column_stack([np.ones(count), probes, data.targets]))
    except np.linalg.LinAlgError:
        return None
    condition = max(1.0, responses.sum(axis=1).max()) * np.abs(solved[:, 1:4]).max() * count**0.5
    if not condition < _SAFE:
        return None
    ones, weights = solved[:, 0], solved[:, 4:].T
    # Any bias can be made up for by the weights, so it is the one that leaves them smallest.
    biases = (network.bias_mode == "trained") * (weights @ ones) / (ones @ ones)
    return Solution(network.with_output(weights - np.outer(biases, ones), biases), float(condition))


def misses_of(network: RadialNetwork, data: Dataset) -> Floats:
    """u − d, which is y − d for linear outputs."""
    return network.responses(data.inputs) @ network.weights[1].T + network.biases[1] - data.targets


def best_centre(network: RadialNetwork, data: Dataset, decay: float) -> Work[tuple[int, float]]:
    """The pattern whose neuron lowers E most, and by how much. The fall is 0 if none helps.

    Only the part of a neuron's responses that the present neurons cannot give is of any use.
    In a large table, the patterns that are missed most are the only ones tried.
    """
    rows = np.arange(len(data))
    if len(data) > (most := max(10, _CANDIDATE_RESPONSES // len(data))):
        rows = np.argsort(-(misses_of(network, data) ** 2).sum(axis=1), kind="stable")[:most]
    candidates = gaussians(squared_distances(data.inputs, data.inputs[rows]), network.next_width)
    lengths = (candidates**2).sum(axis=0)
    yield
    basis = np.linalg.qr(linear_system(network, network.responses(data.inputs), decay))[0]
    yield
    new, missed = (
        _padded(_centred(network, part), len(basis)) for part in (candidates, data.targets)
    )
    new, missed = (part - basis @ (basis.T @ part) for part in (new, missed))
    yield
    squares = (new**2).sum(axis=0) + decay
    useful = squares > _INDEPENDENT**2 * lengths
    taken = squared_distances(data.inputs[rows], network.centres)[:, network.present] == 0
    falls = ((new.T @ missed) ** 2).sum(axis=1) / np.maximum(2 * squares, 1e-300)
    falls *= useful & ~taken.any(axis=1)
    best = int(np.argmax(falls >= (1 - 1e-9) * falls.max()))  # the first on a tie
    return int(rows[best]), float(falls[best])


def with_neuron_at(network: RadialNetwork, centre: Floats) -> RadialNetwork:
    centres, widths = network.centres.copy(), network.widths.copy()
    centres[network.neurons], widths[network.neurons] = centre, network.next_width
    return network.with_neurons(centres, widths)


def normal_equations(network: RadialNetwork, data: Dataset, decay: float, count: int) -> Floats:
    """The first few for the first output: the factors of the weights and the bias, then the sum."""
    terms = np.column_stack([network.responses(data.inputs), np.ones(len(data))])
    equations = terms[:, :count].T @ np.column_stack([terms, data.targets[:, 0]])
    return equations + decay * np.eye(*equations.shape)
