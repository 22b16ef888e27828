"""The winners of new rows."""

from collections.abc import Sequence
from typing import Any

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.core.work import Work
from nnstudio.families.competitive.answers import Winners, finding_winners
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.files.columns import read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source
from nnstudio.ui.ask import AskView, typical_row
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.text_table import Lazy


class AskWinnersView(AskView):
    key = "ask-winners"
    help = Message("The winner of any pattern that you give.")

    def sources(self, frame: CompetitiveFrame) -> tuple[Any, ...]:
        return (frame.setup.data,)

    def example(self, frame: CompetitiveFrame) -> tuple[Dataset, Floats]:
        return frame.setup.data, typical_row(frame.setup.data)

    def picture_shape(self, frame: CompetitiveFrame) -> tuple[int, int] | None:
        return frame.setup.data.picture_shape

    @staticmethod
    def read(frame: CompetitiveFrame, source: Source, reading: Reading) -> Floats:
        return read_rows(frame.problem.data, source, reading)

    @staticmethod
    def answering(
        frame: CompetitiveFrame, data: Dataset, rows: Floats, chosen: int
    ) -> Work[Winners]:
        return finding_winners(frame, rows, chosen)

    def colours(self, answers: Winners) -> tuple[Sequence[str], Sequence[str]]:
        classes = map(answers.class_of_neuron, answers.nearest)
        unclassed = series_colour(0) if answers.classes is None else theme().muted
        of_classes = Lazy(len(answers.data.class_labels), series_colour)
        return of_classes, [unclassed if k is None else series_colour(k) for k in classes]

    def report_caption(self) -> str:
        return tr("The winner of each pattern that was asked about.")
