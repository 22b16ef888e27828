"""What the views draw."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Frame
from nnstudio.core.messages import Message
from nnstudio.core.work import Work
from nnstudio.families.competitive.checkpoint import LastStep
from nnstudio.families.competitive.measures import Measures, measuring
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.jit.nearest import Nearest


@dataclass(frozen=True, eq=False)
class CompetitiveFrame(Frame):
    """`weights` are in the units that the neurons see."""

    setup: CompetitiveSetup
    problem: CompetitiveProblem
    position: int
    weights: Floats
    wins: Floats
    errors: Floats
    step: LastStep | None
    finished: bool
    _measured: list[Measures] = field(default_factory=list, repr=False)

    @property
    def own_weights(self) -> Floats:
        """In the units of the data."""
        return self.problem.scale.undone(self.weights)

    @property
    def presents(self) -> bool:
        """Whether the last step was the presentation of one pattern."""
        return self.step is not None and not self.setup.is_k_means

    def scheduled(self, name: str) -> float:
        """The "rate" or the "radius" of the last step."""
        step = max(0, self.position - 1)
        return float(self.setup.rule.scheduled(name, step, self.problem.task.steps))

    def measuring(self) -> Work[Measures]:
        """The views of one frame share the work."""
        if not self._measured:
            self._measured.append((yield from measuring(self.problem, self.weights)))
        return self._measured[0]

    def unmeasured(self) -> Measures:
        """For what follows from the weights alone."""
        return Measures(self.problem, self.weights, Nearest(np.zeros(0, int), np.zeros(0), None))

    def without_outcome(self) -> Self:
        return replace(self, finished=False)

    def step_question(self) -> Message | None:
        if self.step is None or not self.presents:
            return None
        row = self.setup.row_name(int(self.problem.rows[self.step.row]))
        return Message("Which neuron wins pattern {row}, and where does it move?", row=row)
