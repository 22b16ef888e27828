"""A layered network's answers for new rows, or for another stretch of its series."""

from collections.abc import Sequence
from typing import Any

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import Message
from nnstudio.core.work import Work
from nnstudio.families.layered.asking import NetworkAnswers, answers_of
from nnstudio.families.layered.temporal.asking import (
    asked_columns,
    first_rows,
    read_stretch,
    series_answers,
)
from nnstudio.families.layered.ui.parts import Frame, class_colours, table_of
from nnstudio.families.layered.ui.picture_shape import picture_shape
from nnstudio.files.columns import read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source
from nnstudio.ui.ask import AskView, typical_row
from nnstudio.ui.theme import series_colour


def _in_time(frame: Frame) -> bool:
    return isinstance(frame.setup.data, Series)


class AskNetworkView(AskView):
    key = "ask"
    help = Message("The network's answer for inputs of your own, in the units of the data.")

    def sources(self, frame: Frame) -> tuple[Any, ...]:
        return frame.setup.data, frame.setup.design if _in_time(frame) else frame.setup.encodes

    def example(self, frame: Frame) -> tuple[Dataset, Floats]:
        if _in_time(frame):
            return asked_columns(frame), first_rows(frame)
        return (data := table_of(frame)), typical_row(data)

    def picture_shape(self, frame: Frame) -> tuple[int, int] | None:
        return picture_shape(self.studio.project, frame.setup.data)

    @staticmethod
    def read(frame: Frame, source: Source, reading: Reading) -> Floats:
        if _in_time(frame):
            return read_stretch(frame, source)
        return read_rows(frame.problem.data, source, reading)  # with its means for gaps

    def replaces_rows(self, frame: Frame) -> bool:
        return _in_time(frame)

    @staticmethod
    def answering(frame: Frame, data: Dataset, rows: Floats, chosen: int) -> Work[NetworkAnswers]:
        yield
        if _in_time(frame):
            return series_answers(frame, data, rows, chosen)
        return answers_of(frame, rows, chosen)

    def colours(self, answers: NetworkAnswers) -> tuple[Sequence[str], Sequence[str]]:
        count = len(answers.bars())
        if answers.data.labels is None:
            return (), [series_colour(0)] * count
        return (colours := class_colours(answers.data)), colours[-count:]
