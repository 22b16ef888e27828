"""Pictures are drawn or typed here, each with its class, and taken into the workspace as data."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import chain, count
from string import ascii_uppercase
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.drawings import USUAL_COPIES, USUAL_FLIPS, Drawings
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Number, parameters
from nnstudio.core.pixels import stretch_sources
from nnstudio.families.layered.drawn_data import drawn_data, with_drawn_data
from nnstudio.families.layered.ui.picture_shape import PICTURES_KEY
from nnstudio.ui.letters import letter_pixels, typed_letters
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.controls import Bar, button, column, described, finish_typing, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.drawing_pad import DrawingPad
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile
from nnstudio.ui.workspace import workspaces

_TITLE = Message("Data from pictures")
_SIDES = {
    name: Number(title, tip, low=2, high=64, whole=True)
    for name, title, tip in (
        ("width", Message("Width"), Message("How many pixels wide each picture is.")),
        ("height", Message("Height"), Message("How many pixels high each picture is.")),
    )
}


@dataclass
class _Sketch:
    """It keeps the grid that it was drawn on, so that trying another grid loses nothing."""

    name: str
    pixels: Floats  # in rows and columns
    letter: str = ""  # that was typed, until it is drawn on

    def on_grid(self, rows: int, columns: int) -> Floats:
        if self.letter and self.pixels.shape != (rows, columns):
            self.pixels = _letter(self.letter, rows, columns)
        height, width = self.pixels.shape
        return self.pixels.take(stretch_sources((height, width), (rows, columns))).reshape(
            rows, columns
        )


class DrawingDialog(Dialog):
    def __init__(self, studio: Studio, parent: QWidget) -> None:
        super().__init__(parent, _TITLE.translated())
        self._studio, self._chosen = studio, 0
        self._numbers = {"width": 5, "height": 7, "copies": USUAL_COPIES, "flips": USUAL_FLIPS}
        self._sketches: list[_Sketch] = []
        self.drawings: Drawings | None = None
        data = studio.project.learning.data
        if isinstance(data, Dataset) and (old := data.drawings) and (shape := data.picture_shape):
            self._numbers.update(
                height=shape[0], width=shape[1], copies=old.copies, flips=old.flips
            )
            self._sketches = list(map(_Sketch, old.names, old.pixels.reshape(-1, *shape)))
        self.status = label(wrap=True)
        buttons = self.ok_box()
        above, below = self._build_adding(), Bar(margin=0)
        self._forms = Form(_SIDES, bar=above), Form(parameters(Drawings), bar=below)
        for form in self._forms:
            form.edited.connect(self._on_number)
        layout, middle = QVBoxLayout(self), self._build_pictures()
        for widget in (above, middle, below, self.status, buttons):
            layout.addWidget(widget, int(widget is middle))
        line = self.fontMetrics().height()
        self.resize(44 * line, 31 * line)
        self._choose(0)
        self.letters.setFocus()

    @property
    def _shape(self) -> tuple[int, int]:
        return self._numbers["height"], self._numbers["width"]

    def accept(self) -> None:
        finish_typing()
        if self.drawings is not None:
            data = drawn_data(self.drawings, self._shape, self._studio.project.seed)
            if self._studio.edit_afresh(_TITLE, lambda s: with_drawn_data(s, data), self.ok):
                super().accept()
                workspace = workspaces()[self._studio.project.workspace]
                self._studio.arrange(
                    front=workspace.showing(self._studio.project, PICTURES_KEY).front
                )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends the typing in a field, and must not close the dialog as well."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _build_adding(self) -> Bar:
        tip = tr("Type letters and press Enter to add them.")
        self.letters = described(QLineEdit(), tr("Letters"), tip)
        self.letters.setPlaceholderText(tr("Type letters"))
        self.letters.returnPressed.connect(self._add_letters)
        bar = Bar(margin=0)
        bar.add(
            button(tr("Add a picture"), tr("Add an empty picture to draw on."), self._add_empty)
        )
        bar.add(self.letters)
        return bar

    def _build_pictures(self) -> QWidget:
        self.sheet = described(PictureSheet(), tr("Pictures"), tr("Click a picture to change it."))
        self.sheet.chosen.connect(self._choose)
        self.pad = DrawingPad()
        self.pad.drawn.connect(self._on_drawn)
        tip = tr("Pictures with the same name here belong to one class.")
        self.name = described(QLineEdit(), tr("Class"), tip)
        self.name.textEdited.connect(self._rename)
        erase = button(tr("Erase"), tr("Erase the whole drawing."), self.pad.erase)
        remove = button(tr("Remove"), tr("Remove this picture."), self._remove)
        editor = column(self.pad, row(label(tr("Class")), self.name, erase, remove, stretch=1))
        both = row(self.sheet, editor)
        for part in (self.sheet, editor):
            both.layout().setStretchFactor(part, 1)  # type: ignore[union-attr]
        return both

    def _add_empty(self) -> None:
        used = {sketch.name for sketch in self._sketches}
        name = next(name for name in chain(ascii_uppercase, map(str, count(1))) if name not in used)
        self._sketches.append(_Sketch(name, np.full(self._shape, -1.0)))
        self._choose(len(self._sketches) - 1)

    def _add_letters(self) -> None:
        try:
            letters = typed_letters(self.letters.text())
            typed = [_Sketch(each, _letter(each, *self._shape), each) for each in letters]
        except InputError as error:
            notify(error.message, self.letters)
            return
        self.letters.clear()
        # The letters take the place of pictures on which nothing is drawn, such as the first.
        self._sketches = [each for each in self._sketches if each.pixels.max() > 0] + typed
        self._choose(len(self._sketches) - 1)

    def _remove(self) -> None:
        del self._sketches[self._chosen]
        self._choose(min(self._chosen, len(self._sketches) - 1))

    def _choose(self, index: int) -> None:
        if not self._sketches:
            self._add_empty()
            return
        self._chosen = index
        self.name.setText(self._sketches[index].name)
        self._refresh()

    def _rename(self, name: str) -> None:
        self._sketches[self._chosen].name = name
        self._refresh()

    def _on_drawn(self, pixels: Floats) -> None:
        self._sketches[self._chosen] = _Sketch(self.name.text(), pixels.reshape(self._shape))
        self._refresh()

    def _on_number(self, name: str, value: Any, source: QWidget, _gesture: Hashable) -> None:
        try:
            self._numbers[name] = (_SIDES | parameters(Drawings))[name].checked(value)
        except InputError as error:
            notify(error.message, source)
        self._refresh()

    def _refresh(self) -> None:
        for form in self._forms:
            for name in form.controls:
                form.set_value(name, self._numbers[name])
        tiles = [Tile(sketch.on_grid(*self._shape), sketch.name) for sketch in self._sketches]
        self.sheet.show_tiles(len(tiles), tiles.__getitem__)
        self.sheet.mark(self._chosen)
        self.pad.show_values(tiles[self._chosen].pixels.ravel(), self._numbers["width"])
        pixels = np.array([tile.pixels.ravel() for tile in tiles])
        names = tuple(tile.caption for tile in tiles)
        try:
            self.drawings = Drawings(pixels, names, self._numbers["copies"], self._numbers["flips"])
        except InputError as error:
            self.drawings, said = None, error.message
        else:
            said = Message(
                "The number of pictures will be {count}, and the number of classes {classes}.",
                count=self.drawings.count,
                classes=len(self.drawings.classes),
            )
        self.status.setText(said.translated())
        self.ok.setEnabled(self.drawings is not None)


def _letter(letter: str, rows: int, columns: int) -> Floats:
    return np.where(letter_pixels(letter, rows, columns), 1.0, -1.0).reshape(rows, columns)
