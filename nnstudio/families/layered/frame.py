"""What the views of training draw."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.engine import Frame
from nnstudio.families.layered.early_stopping import BestEpoch
from nnstudio.families.layered.history import TrainingHistory
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.problems.base import Results
from nnstudio.families.layered.scaling import Scaling
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.worked_step import WorkedStep


@dataclass(frozen=True, eq=False)
class LearningFrame(Frame):
    setup: LearningSetup
    seed: int
    problem: Any  # the `Problem` of its kind of data
    position: int
    epoch: int  # how many are complete
    weights: Floats  # flat
    curve: Floats  # with the columns of `history`
    history: TrainingHistory
    step: WorkedStep | None  # the pattern that the last step belongs to
    _task: TrainingTask
    best: BestEpoch | None = None
    state: Arrays = field(default_factory=dict)  # of the training, after its last update

    @cached_property
    def task(self) -> TrainingTask:
        """The present network with the training data, as it is scaled, and the rule."""
        return self._task.at(self.weights)

    @property
    def network(self) -> Any:
        return self.task.network

    @property
    def layers(self) -> LayeredNetwork:
        assert isinstance(self.network, LayeredNetwork)
        return self.network

    @property
    def scaling(self) -> Scaling:
        return self.problem.scaling(self.network)

    @property
    def patterns(self) -> int:
        """How many the training error is summed over."""
        return len(self.problem.training) - self._task.network.lag

    @cached_property
    def results(self) -> Results:
        """It calls kernels, so it is not for the window's thread."""
        return self.problem.results(self.network)
