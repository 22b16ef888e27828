"""The lists of patterns: drawing, typing and choosing them."""

import re
from collections.abc import Callable, Hashable

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Content
from nnstudio.core.grids import drawings
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.symbols import numbered
from nnstudio.core.table import Table
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.patterns import FORM, LayerPatterns, check_amount
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from nnstudio.families.recurrent.two_layer.ui.base import MemoryView
from nnstudio.families.recurrent.two_layer.ui.settings import SET_CUE
from nnstudio.files.kinds import Kind
from nnstudio.project.project import Project
from nnstudio.ui.letters import letter_pixels, typed_letters
from nnstudio.ui.pattern_controls import ChosenPattern, GridSize
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import control_font, control_scale
from nnstudio.ui.view import Place
from nnstudio.ui.widgets.controls import Bar, button, column, described, label, row
from nnstudio.ui.widgets.form import ChoiceBox
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile

_ADD = Message("Add patterns")


class LayerEditor(QWidget):
    def __init__(self, studio: Studio, side: str) -> None:
        super().__init__()
        self._studio, self._side = studio, side
        self._place = 0
        self.heading = label(bold=True)
        self.sheet = described(PictureSheet(), tr("Patterns"), tr("Click a pattern to choose it."))
        self.sheet.chosen.connect(self._choose)
        self.chosen = ChosenPattern(tr("Delete the chosen pattern."))
        self.chosen.drawn.connect(self._draw)
        self.chosen.renamed.connect(self._rename)
        self.chosen.deleted.connect(self._remove)
        self.chosen.setFixedWidth(round(150 * control_scale()))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 0, 4, 2)
        layout.setSpacing(0)
        layout.addWidget(self._build_bar())
        layout.addWidget(row(self.sheet, self.chosen, stretch=0), 1)

    def _build_bar(self) -> Bar:
        self.form = described(ChoiceBox(FORM.options), tr("Written as"), FORM.help.translated())
        self.form.activated.connect(self._set_form)
        tip = tr("Type letters, names or rows such as 0110, and press Enter to add them.")
        self.typed = described(QLineEdit(), tr("New patterns"), tip)
        self.typed.setFixedWidth(round(84 * control_scale()))
        self.typed.returnPressed.connect(self._add_typed)
        self.grid = GridSize(self._studio)
        self.grid.chosen.connect(self._resize)
        tip = tr("Add an empty pattern to draw on.")
        self.blank = button(tr("Draw"), tip, lambda: self._edit(_ADD, edits.with_blank))
        tip = tr("Add patterns from a file.")
        load = button(tr("Import…"), tip, self._import)
        clear = button(tr("Clear"), tr("Delete all the patterns of this list."), self._clear)
        bar = Bar(margin=3)
        bar.setFont(control_font())
        bar.add(self.heading, self.form, self.grid, self.typed, row(self.blank, load, clear))
        return bar

    @property
    def layer(self) -> LayerPatterns:
        return self._studio.project.memories.layer(self._side)

    def follow(self) -> None:
        setup, layer = self._studio.project.memories, self.layer
        cued = not setup.trains and setup.cue.drawn is None
        self._place = min(setup.cue.pattern if cued else self._place, max(0, layer.count - 1))
        self.heading.setText(tr("Left") if self._side == "left" else tr("Right"))
        self.heading.setVisible(setup.paired)
        self.form.set_value(layer.form)
        prompts = {"pictures": tr("Type letters"), "names": tr("Type names"), "rows": "0110 1011"}
        self.typed.setPlaceholderText(prompts[layer.form])
        self.grid.show_grid(layer.grid)
        self.grid.setVisible(layer.form == "pictures")
        for widget in (self.blank, self.chosen.pad):
            widget.setVisible(layer.form != "names")
        self.sheet.show_tiles(
            layer.count, lambda k: Tile(layer.pixels[k].reshape(layer.grid), layer.names[k])
        )
        self.sheet.mark(self._place if layer.count else None)
        self.chosen.setVisible(bool(layer.count))
        if layer.count:
            place = self._place
            self.chosen.show_pattern(layer.names[place], layer.pixels[place], layer.grid[1])

    def _edit(
        self,
        what: Message,
        change: Callable[[LayerPatterns], LayerPatterns],
        gesture: Hashable = None,
    ) -> bool:
        def edited(setup: MemorySetup) -> MemorySetup:
            old, new = setup.layer(self._side), change(setup.layer(self._side))
            setup = edits.with_layer(setup, self._side, new)
            if new.count <= old.count:
                return setup
            self._place = old.count  # the first of the new ones
            return setup if setup.trains else edits.cue_from(setup, self._side, old.count)

        done = self._studio.edit_setup(what, edited, self, gesture)
        self.follow()
        return done

    def _choose(self, place: int) -> None:
        self._place = place
        if not self._studio.project.memories.trains:
            self._studio.edit_setup(SET_CUE, lambda s: edits.cue_from(s, self._side, place))
        self.follow()

    def _add_typed(self) -> None:
        text = self.typed.text()
        if self._edit(_ADD, lambda layer: edits.appended(layer, _typed(layer, text))):
            self.typed.clear()
            self.typed.clearFocus()

    def _draw(self, pixels: Floats, stroke: Hashable) -> None:
        what = Message("Draw a pattern")
        self._edit(what, lambda layer: edits.redrawn(layer, self._place, pixels), stroke)

    def _rename(self, name: str) -> None:
        self._edit(Message("Rename a pattern"), lambda s: edits.renamed(s, self._place, name))

    def _remove(self) -> None:
        side, place = self._side, self._place
        self._studio.edit_setup(Message("Delete patterns"), lambda s: edits.without(s, side, place))

    def _clear(self) -> None:
        self._edit(Message("Delete patterns"), lambda layer: edits.keeping(layer, []))

    def _set_form(self) -> None:
        form = self.form.currentData()
        self._edit(FORM.label, lambda layer: edits.in_form(layer, form))

    def _resize(self, rows: int, columns: int) -> None:
        self._edit(Message("Resize the grid"), lambda layer: edits.on_grid(layer, (rows, columns)))

    def _import(self) -> None:
        if self._studio.project.memories.cue.side != self._side:  # that side takes the file
            self._choose(self._place)
        self._studio.import_wanted.emit(Kind.PATTERNS)


def _typed(layer: LayerPatterns, text: str) -> LayerPatterns:
    if layer.form == "pictures":
        letters = typed_letters(text)
        check_amount(len(letters), layer.size)
        pixels = np.array([letter_pixels(letter, *layer.grid) for letter in letters])
        return layer.replace(names=letters, pixels=pixels)
    if not (words := re.findall(r"[^\s,;]+", text)):
        raise InputError("Type some letters first.")
    return LayerPatterns.spelt(words) if layer.form == "names" else LayerPatterns.of_rows(words)


class LayerPatternsView(MemoryView):
    key = "memory-patterns"
    title = Message("Patterns")
    help = Message("The patterns that the network stores or learns.")
    place = Place.EDITOR

    def build(self) -> QWidget:
        self.editors = {side: LayerEditor(self.studio, side) for side in ("left", "right")}
        return column(*self.editors.values())

    def obstacle(self, project: Project) -> None:
        """This is where obstacles are removed."""

    def refresh(self, project: Project) -> None:
        self.editors["right"].setVisible(project.memories.paired)
        for editor in self.editors.values():
            editor.follow()

    def report_caption(self) -> str:
        return tr("The stored patterns.")

    def report_content(self, size: QSize) -> list[Content]:
        """Drawn as among the settings, which then leave them out."""
        setup = self.studio.project.memories
        layers = [(setup.patterns, "")]
        layers += [(setup.partners, tr("Their partners on the right."))] * setup.paired
        return [
            drawn
            for layer, caption in layers
            for drawn in drawings(layer.names, layer.pixels, layer.grid[1], caption)
        ]

    def table(self) -> Table:
        setup = self.studio.project.memories
        layers = (
            {"a": setup.patterns, "b": setup.partners} if setup.paired else {"x": setup.patterns}
        )
        headers = [n for x, each in layers.items() for n in (tr("Name"), *numbered(x, each.size))]
        rows = [
            [cell for each in layers.values() for cell in (each.names[k], *each.pixels[k].tolist())]
            for k in range(min(each.count for each in layers.values()))
        ]
        return Table(headers, rows)
