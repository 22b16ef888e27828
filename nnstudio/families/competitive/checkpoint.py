"""Where self-organisation stands, as it is saved."""

import numpy as np

from nnstudio.core.arrays import has_forms, within_limit
from nnstudio.core.engine import Checkpoint
from nnstudio.core.values import Value
from nnstudio.families.competitive.setup import CompetitiveSetup


class LastStep(Value, frozen=True):
    """For k-means, whose step is an epoch, only `before` means anything."""

    before: np.ndarray  # the weights
    pulls: np.ndarray  # the rate times each neuron's h
    row: int = 0  # among the training patterns
    winner: int = 0


class CompetitiveCheckpoint(Value, Checkpoint, frozen=True, tag="competitive"):
    position: int
    weights: np.ndarray
    wins: np.ndarray
    errors: np.ndarray  # a row for the start, and one for each epoch
    step: LastStep | None = None
    escaped: bool = False  # a neuron has run away
    settled: bool = False  # k-means has come to rest

    def fits(self, setup: CompetitiveSetup) -> bool:
        if not isinstance(setup, CompetitiveSetup) or self.position < 0:
            return False
        count, step = setup.neuron_count, self.step or LastStep(self.weights, self.wins)
        weights, each = np.empty((count, setup.data.inputs.shape[1])), np.empty(count)
        errors = np.broadcast_to(0.0, (self.position // setup.epoch_steps + 1, 4))
        given = self.weights, step.before, self.wins, step.pulls, self.errors
        forms = weights, weights, each, each, errors
        return (
            has_forms(
                dict(zip("abcde", given, strict=True)), dict(zip("abcde", forms, strict=True))
            )
            and within_limit(*given[:4])
            and 0 <= step.row < setup.training_count
            and 0 <= step.winner < count
        )


CHECKPOINT = CompetitiveCheckpoint
