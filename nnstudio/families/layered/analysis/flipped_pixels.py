"""How a network's accuracy falls as more pixels of its pictures are flipped."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.problems.table import TableProblem

Part = Literal["drawings", "test", "training"]
_FLIP_STREAM = 41
_MOST_PIXELS = 200_000  # of all the pictures of a trial, so that the curve can follow training


@dataclass(frozen=True, eq=False)
class FlipAccuracy:
    part: Part  # where the pictures are from
    pictures: int
    shares: Floats  # of right answers: a row for each trial, and a column for 0, 1, 2... flips


def flip_accuracy(
    problem: TableProblem, network: LayeredNetwork, most: int, trials: int, seed: int
) -> Generator[None, None, FlipAccuracy]:
    """A trial flips the pixels of each picture one after another, in an order of its own."""
    data, (part, rows) = problem.data, _tried_rows(problem, seed)
    assert data.labels is not None
    labels, each, ends = data.labels[rows], np.arange(len(rows)), sum(data.input_span)
    size = data.inputs.shape[1]
    shares = np.zeros((trials, min(most, size) + 1))
    for trial in range(trials):
        pictures = data.inputs[rows]
        rng = np.random.default_rng([seed, _FLIP_STREAM, trial])
        order = rng.permuted(np.tile(np.arange(size), (len(rows), 1)), axis=1)
        for flips in range(shares.shape[1]):
            if flips:
                flipped = each, order[:, flips - 1]
                pictures[flipped] = ends - pictures[flipped]  # a grey pixel becomes its negative
            answers = problem.classes(network, pictures, problem.outputs(network, pictures))
            shares[trial, flips] = (answers == labels).mean()
            yield
    return FlipAccuracy(part, len(rows), shares)


def _tried_rows(problem: TableProblem, seed: int) -> tuple[Part, Integers]:
    """Noisy copies have flipped pixels already, so drawn data is tried on its clean drawings."""
    data, drawings = problem.data, problem.data.drawings
    part: Part
    if drawings and np.array_equal(data.inputs[: len(drawings.names)], drawings.pixels):
        part, rows = "drawings", np.arange(len(drawings.names))
    elif len(problem.test_rows):
        part, rows = "test", problem.test_rows
    else:
        part, rows = "training", problem.training_rows
    most = max(1, _MOST_PIXELS // data.inputs.shape[1])
    return part, np.sort(np.random.default_rng([seed, _FLIP_STREAM]).permutation(rows)[:most])
