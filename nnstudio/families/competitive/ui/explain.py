"""The Explain panel of competitive learning."""

from typing import Any

from nnstudio.core.work import Work
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.ui.parts import pointed_neuron
from nnstudio.families.competitive.worked import worked_paragraphs
from nnstudio.ui.explain import Explanation
from nnstudio.ui.live_view import LiveView


class StepView(Explanation, LiveView):
    key = "competitive-step"

    def computing_options(self) -> Any:
        return self.studio.target

    @staticmethod
    def compute(frame: CompetitiveFrame, target: Any) -> Work[list[str]]:
        found = None
        if frame.step and not frame.presents:
            found = yield from frame.problem.points.searching(frame.step.before)
        return worked_paragraphs(frame, pointed_neuron(target, len(frame.weights)), found)

    def show_result(self, frame: CompetitiveFrame, paragraphs: list[str]) -> None:
        self.text.show_paragraphs(paragraphs)
