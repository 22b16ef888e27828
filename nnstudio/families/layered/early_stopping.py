"""The epoch with the least validation error, whose weights early stopping keeps."""

import numpy as np

from nnstudio.core.arrays import Floats, within_limit
from nnstudio.core.dataset import Data
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.values import Value
from nnstudio.families.layered.objective import Objective


class BestEpoch(Value, frozen=True):
    epoch: int
    validation_error: float
    training_error: float
    weights: np.ndarray
    waiting_since: int  # this epoch, or a later one at which the settings changed

    @classmethod
    def at(cls, epoch: int, objective: Objective, validation: Data) -> "BestEpoch":
        errors = validation_error(objective, validation), min(MAX_MAGNITUDE, objective.error())
        return cls(epoch, *errors, objective.weights(), epoch)

    def after(
        self, epoch: int, validation_error: float, training_error: float, objective: Objective
    ) -> "BestEpoch":
        if validation_error >= self.validation_error:
            return self
        return BestEpoch(epoch, validation_error, float(training_error), objective.weights(), epoch)

    def outlasts(self, patience: int | None, epoch: int) -> bool:
        return patience is not None and epoch - self.waiting_since >= patience

    def fits(self, weights: Floats) -> bool:
        errors = np.array([self.validation_error, self.training_error])
        alike = (self.weights.shape, self.weights.dtype) == (weights.shape, weights.dtype)
        return (
            alike and within_limit(self.weights, errors) and 0 <= self.epoch <= self.waiting_since
        )


class Validator:
    """Follows a run from its start, and keeps each epoch's validation error."""

    def __init__(self, objective: Objective, data: Data, patience: int | None) -> None:
        self._objective, self.data, self._patience = objective, data, patience
        self.best = BestEpoch.at(0, objective, data)
        self.errors = [self.best.validation_error]

    def goes_on(self, training_error: float) -> bool:
        """To be asked once after each epoch."""
        epoch, error = len(self.errors), validation_error(self._objective, self.data)
        self.errors.append(error)
        self.best = self.best.after(epoch, error, training_error, self._objective)
        return not self.best.outlasts(self._patience, epoch)


def validation_error(objective: Objective, validation: Data) -> float:
    return min(MAX_MAGNITUDE, objective.error_on(validation))  # which also takes the place of NaN
