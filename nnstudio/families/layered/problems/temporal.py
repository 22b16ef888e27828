"""A series as a network in time is trained on it: each part follows on from the true past."""

import html

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Series
from nnstudio.core.formulas import number
from nnstudio.core.messages import Message
from nnstudio.core.noise import denoised_entry
from nnstudio.families.layered.objective import PatternPass
from nnstudio.families.layered.problems.series import SeriesProblem
from nnstudio.families.layered.scaling import Scale, Scaling
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.networks import TemporalNetwork
from nnstudio.families.layered.temporal.objective import Stretch, TemporalObjective

_NAMED = 9  # inputs, in a worked step


class TemporalProblem(SeriesProblem):
    def __init__(self, setup: LearningSetup, seed: int) -> None:
        super().__init__(setup, seed)
        self.steps_ahead = setup.design.steps_ahead  # type: ignore[union-attr]
        self._names = setup.design.input_names(self.data)

    def _stretch(self, setup: LearningSetup, first: int, end: int) -> Series:
        scaled = self.scaled(self.data, slice(end))
        return Stretch(scaled.values, drive=scaled.drive, lead=first)

    def scaling(self, network: TemporalNetwork) -> Scaling:
        """Hidden outputs in the context have no units."""
        own = network.context_layer == len(network.sizes) - 1
        columns = (
            self.input_scale.columns(network.taps),
            self.target_scale.columns(len(network.value_delays)),
            (self.target_scale if own else Scale()).columns(network.context),
        )
        return Scaling(network, Scale(*np.hstack(columns)), self.target_scale)

    def _forecast(self, network: TemporalNetwork, free: bool) -> Floats:
        outputs = np.full(len(self.data), np.nan)
        for part in (self.training, self.validation, self.test):
            if isinstance(part, Stretch):
                first = max(part.lead, network.lag)
                y = TemporalObjective(network, part).outputs(first if free else None)
                outputs[first : len(part)] = y[first:]
        return self.target_scale.undone(outputs)

    def baseline_words(self) -> Message:
        if self.steps_ahead == 1:
            return super().baseline_words()
        return Message(
            "These scores are for several steps ahead. The baseline repeats the last value known "
            "by then."
        )

    def pattern_words(self, pattern: PatternPass) -> str:
        given = [
            f"{html.escape(name)}&nbsp;=&nbsp;{number(denoised_entry(value, 1))},"
            for name, value in zip(self._names[:_NAMED], pattern.outputs[0], strict=False)
        ]
        return " ".join(
            [super().pattern_words(pattern), *given, "…," * (len(self._names) > _NAMED)]
        )
