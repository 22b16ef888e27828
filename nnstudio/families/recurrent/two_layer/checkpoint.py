"""Where a memory's run stands, as it is saved."""

import numpy as np

from nnstudio.core.engine import Checkpoint
from nnstudio.core.values import Value
from nnstudio.families.recurrent.two_layer.boltzmann import BoltzmannMachine
from nnstudio.families.recurrent.two_layer.setup import MemorySetup


class BoltzmannTraining(Value, frozen=True):
    machine: BoltzmannMachine
    before: BoltzmannMachine  # the last epoch
    samples: np.ndarray  # the visible states that this epoch drew
    rate: float  # that it used
    curve: np.ndarray  # rows of an epoch and its error


class MemoryCheckpoint(Value, Checkpoint, frozen=True, tag="memories"):
    """A recall is exact, so its position says everything."""

    position: int
    training: BoltzmannTraining | None = None

    def fits(self, setup: MemorySetup) -> bool:
        if not isinstance(setup, MemorySetup):
            return False
        if (training := self.training) is None:
            return self.position == 0 if setup.problem else not setup.trains
        shape, curve = (setup.hidden, setup.patterns.size), training.curve
        return (
            setup.trains
            and not setup.problem
            and training.machine.weights.shape == training.before.weights.shape == shape
            and training.samples.shape == setup.patterns.pixels.shape
            and training.samples.dtype == curve.dtype == np.float64
            and curve.shape[1:] == (2,)
            and len(curve) > 0
            and bool((abs(training.samples) == 1).all() and np.isfinite(curve).all())
        )


CHECKPOINT = MemoryCheckpoint
