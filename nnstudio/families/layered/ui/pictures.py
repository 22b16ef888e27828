"""Data whose rows are pictures, the mistakes made on it, and the first weights, as pictures."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats, Integers
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, Number
from nnstudio.core.symbols import short
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.ui.parts import Frame, LiveView, table_of
from nnstudio.families.layered.ui.picture_shape import (
    PICTURES_KEY,
    needs_classes,
    needs_pictures,
    picture_shape,
)
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.widgets.controls import column, note
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile


@dataclass(frozen=True, eq=False)
class _Pictures:
    kind: str
    shape: tuple[int, int]
    pixels: Floats  # the data's inputs, or the weights
    rows: Integers  # those of them that are shown
    limit: float
    answers: Integers | None = None


class PicturesView(LiveView):
    key = PICTURES_KEY
    title = Message("Pictures")
    help = Message("The patterns, the wrong answers or the first layer's weights, as pictures.")
    interval = 0.2

    class Options(Value, frozen=True):
        kind: Annotated[
            str,
            Choice(
                Message("Show"),
                Message("What the pictures are of."),
                options={
                    "patterns": Message("Patterns"),
                    "wrong": Message("Wrong answers"),
                    "weights": Message("Weights of the first layer"),
                },
            ),
        ] = "patterns"
        width: Annotated[
            int | None,
            Number(
                Message("Width"),
                Message("How many pixels wide each picture is. The inputs fill it row by row."),
                low=2,
                high=MAX_NEURONS,
                whole=True,
                blank=Message("none"),
            ),
        ] = None

    def build(self) -> QWidget:
        self.sheet, self.caption = self.titled(PictureSheet()), note()
        self._shape: tuple[int, int] | None = None
        return column(self.caption, self.sheet, spacing=0)

    def obstacle(self, project: Project) -> Message | None:
        return needs_pictures(project, self.studio.project) or (
            needs_classes(project) if self.options.kind == "wrong" else None
        )

    def refresh(self, project: Project) -> None:
        assert self.form
        self.form.set_shown("width", table_of(project).picture_shape is None)

    def draw(self, snapshot: Snapshot) -> None:
        self._shape = picture_shape(self.studio.project, table_of(snapshot.frame))
        if self._shape:
            super().draw(snapshot)

    def computing_options(self) -> Any:
        return self.options.kind, self._shape

    @staticmethod
    def compute(frame: Frame, options: Any) -> _Pictures | None:
        (kind, shape), data = options, table_of(frame)
        if not shape or shape[0] * shape[1] != data.inputs.shape[1]:
            return None
        if kind == "weights":
            weights = layer_tables(frame.weights, frame.setup.sizes)[0][:, :-1]
            limit = float(np.abs(weights).max())
            return _Pictures(kind, shape, weights, np.arange(len(weights)), limit)
        limit = max(map(abs, data.input_span))
        if kind == "patterns" or data.labels is None:
            return _Pictures("patterns", shape, data.inputs, np.arange(len(data)), limit)
        answers = frame.results.answers
        wrong = np.flatnonzero(answers != data.labels)
        return _Pictures(kind, shape, data.inputs, wrong, limit, answers)

    def show_result(self, frame: Frame, pictures: _Pictures | None) -> None:
        if pictures is None:
            return

        def tile(index: int) -> Tile:
            row = int(pictures.rows[index])
            pixels = pictures.pixels[row].reshape(pictures.shape)
            return Tile(pixels, " → ".join(_names(frame, pictures, row)), pictures.limit)

        self.caption.setText(_caption(frame, pictures).translated())
        self.sheet.show_tiles(len(pictures.rows), tile)

    def report_caption(self) -> str:
        return {
            "patterns": tr("The patterns of the data"),
            "wrong": tr("The patterns that are answered wrongly"),
            "weights": tr("The weights of the first layer, as pictures"),
        }[self.options.kind]

    def table(self) -> Table | None:
        if not self.shown or not self.shown[1]:
            return None
        frame, pictures = self.shown
        data, rows = table_of(frame), pictures.rows
        if pictures.kind == "weights" or data.labels is None:
            return Table([], pictures.pixels)
        headers = [tr("Pattern"), tr("True class"), *[tr("Answer")] * (pictures.kind == "wrong")]
        names = np.array(data.class_labels, object)
        classes = [
            names[each[rows]] for each in (data.labels, pictures.answers) if each is not None
        ]
        return Table(headers, list(zip((rows + 1).tolist(), *classes, strict=True)))


def _names(frame: Frame, pictures: _Pictures, row: int) -> list[str]:
    """A pattern's class and any wrong answer, or whose weights a picture holds."""
    data = table_of(frame)
    if pictures.kind == "weights":
        only_layer = len(frame.setup.sizes) == 2 and not frame.setup.encodes
        return [data.target_labels[row] if only_layer else str(row + 1)]
    if data.labels is None:
        return [str(row + 1)]
    given = [] if pictures.answers is None else [pictures.answers[row]]
    return [data.class_labels[each] for each in (data.labels[row], *given)]


def _caption(frame: Frame, pictures: _Pictures) -> Message:
    if pictures.kind == "weights":
        return Message(
            "Each picture holds the weights of one neuron of the first layer, from −{limit} in "
            "blue to +{limit} in orange.",
            limit=short(pictures.limit, 2),
        )
    if pictures.kind == "patterns":
        return Message("The number of pictures in the data is {count}.", count=len(pictures.rows))
    if not len(pictures.rows):
        return Message("Every picture is answered correctly.")
    return Message(
        "Wrong answers: {wrong} of {count}, with {tested} of them in the test. Under each picture "
        "is its true class → the answer given.",
        wrong=len(pictures.rows),
        count=len(pictures.pixels),
        tested=int(np.isin(pictures.rows, frame.problem.test_rows).sum()),
    )
