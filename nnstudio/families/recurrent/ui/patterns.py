"""The list of patterns: drawing them and storing them."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Content
from nnstudio.core.grids import drawings
from nnstudio.core.messages import InputError, Message, Plural, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.core.values import same
from nnstudio.families.recurrent.memory import edits
from nnstudio.families.recurrent.memory.patterns import RULES, Pattern, Storage
from nnstudio.families.recurrent.memory.recall import Stability, nearest_pattern, stability
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.ui.cue_bar import CueBar
from nnstudio.families.recurrent.ui.inputs import take_patterns
from nnstudio.families.recurrent.ui.pattern_list import PatternList
from nnstudio.files.kinds import Kind
from nnstudio.project.project import Project
from nnstudio.ui.letters import letter_pixels, typed_letters
from nnstudio.ui.pattern_controls import ChosenPattern, GridSize
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import control_font, control_scale
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import Bar, button, column, described, label, row
from nnstudio.ui.widgets.form import Settings

_FIRST_GRID = (10, 10)
_SMALLEST_PICTURE = 16  # neurons


class PatternsView(View):
    key = "patterns"
    title = Message("Patterns")
    help = Message("The pictures that the network stores, and cues made from them.")
    place = Place.EDITOR

    def build(self) -> QWidget:
        self._checked: tuple[object, ...] = ()
        self._stability = BackgroundTask(self)
        self._stability.finished.connect(self._show_stability)
        self._build_sources()
        canvas = QWidget()
        layout = QVBoxLayout(canvas)
        layout.setContentsMargins(4, 2, 4, 2)
        layout.setSpacing(0)
        layout.addLayout(self._build_list(), 1)
        for controls in (self._build_storage(), self._cues):
            controls.setFont(control_font())
            layout.addWidget(controls)
        return canvas

    def _build_sources(self) -> None:
        self.draw_button = button(
            tr("Draw"), tr("Add an empty pattern to draw on."), self._add_empty
        )
        self.letters = described(
            QLineEdit(), tr("Letters"), tr("Type letters and press Enter to add them.")
        )
        self.letters.setPlaceholderText(tr("Type letters"))
        self.letters.setFixedWidth(round(96 * control_scale()))
        self.letters.returnPressed.connect(self._add_letters)
        self.import_button = button(tr("Import…"), tr("Add patterns from a file."), self._import)
        self.grid = GridSize(self.studio)
        self.grid.chosen.connect(self._resize)
        self.bar.add(self.draw_button, self.letters, self.import_button, self.grid)

    def _build_list(self) -> QHBoxLayout:
        tip = tr("Click a pattern to start from it; tick it to store it.")
        self.list = described(PatternList(), tr("Patterns"), tip)
        self.list.toggled.connect(self._toggle)
        self.list.selectionModel().selectionChanged.connect(self._show_chosen)
        self._cues = CueBar(self.studio, self.list)
        self.chosen = ChosenPattern(tr("Delete the selected patterns."))
        self.chosen.drawn.connect(self._draw)
        self.chosen.renamed.connect(self._rename)
        self.chosen.deleted.connect(self._remove)
        self._empty = label(
            tr("No patterns yet. Draw one, type letters, or import a file."), muted=True, wrap=True
        )
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = QHBoxLayout()
        for widget, share in ((self.list, 52), (self.chosen, 48), (self._empty, 1)):
            layout.addWidget(widget, share)
        return layout

    def _build_storage(self) -> QWidget:
        def change(project: Project, name: str, value: Any) -> Project:
            return project.replace(recurrent=edits.store_again(project.recurrent, **{name: value}))

        bar = Bar(margin=3)
        self.storage = Settings(
            self.studio, "recurrent.memory.storage", Storage, change=change, bar=bar
        )
        self.store_button = button(
            tr("Store selected"),
            tr("Store the selected patterns and no others."),
            self._store_selected,
        )
        bar.add(self.store_button)
        self.status = label(wrap=True)
        self.status.setIndent(3)
        self.remedy = button(
            tr("Store again"), tr("Build the weights afresh from the patterns."), self._store_again
        )
        self.offer = button(
            tr("Use projection"),
            tr("The projection rule keeps correlated patterns stable."),
            lambda: self._store_again(rule="projection"),
        )
        self._stored = column(bar, row(self.status, self.remedy, self.offer, stretch=0), spacing=2)
        return self._stored

    def refresh(self, project: Project) -> None:
        setup = project.recurrent
        patterns, count = setup.memory.patterns, len(self.list.patterns)
        chosen = count if len(patterns) > count else min(max(self._index, 0), len(patterns) - 1)
        self.list.show_patterns(patterns, setup.grid)
        if len(patterns) != count:
            if patterns and not count:  # Add noise then spoils the pattern that is being recalled
                chosen = nearest_pattern(setup)
            self.list.setCurrentIndex(self.list.model().index(chosen, 0))
        self.grid.show_grid(self._grid())
        for widget in (self.list, self.chosen, self._stored, self._cues):
            widget.setVisible(bool(patterns))
        self._empty.setVisible(not patterns)
        self._show_chosen()
        checked = (setup.network, setup.memory)
        if patterns and not same(checked, self._checked):
            self._checked = checked
            if setup.memory.weights_from == "pending":
                self._stability.cancel()
                self.status.setText(tr("Storing…"))
            else:
                self._stability.call(lambda: stability(setup))

    def report_caption(self) -> str:
        return tr("The patterns")

    def report_notes(self) -> str:
        return ""

    def report_content(self, size: QSize) -> list[Content]:
        setup = self.studio.project.recurrent
        if not (patterns := setup.memory.patterns):
            return []
        pixels = np.array([pattern.pixels for pattern in patterns])
        return [*drawings([pattern.name for pattern in patterns], pixels, setup.grid[1], "")]

    def table(self) -> Table:
        size = self.studio.project.recurrent.network.size
        headers = [tr("Name"), *(indexed("x", i) for i in range(size))]
        return Table(headers, [[p.name, *p.pixels.tolist()] for p in self.list.patterns])

    @property
    def _index(self) -> int:
        return self.list.currentIndex().row()

    def _grid(self) -> tuple[int, int]:
        """A network too small for a picture gives way to a new one, unless the user chose it."""
        setup = self.studio.project.recurrent
        fits = setup.network.size >= _SMALLEST_PICTURE and np.prod(setup.grid) == setup.network.size
        return setup.grid if setup.memory.patterns or setup.columns or fits else _FIRST_GRID

    def _show_chosen(self) -> None:
        self.store_button.setVisible(len(self.list.selected()) > 1)
        if self._index >= 0:
            pattern = self.list.patterns[self._index]
            self.chosen.show_pattern(pattern.name, pattern.pixels, self.list.grid[1])

    def _show_stability(self, found: Stability) -> None:
        memory = self.studio.project.recurrent.memory
        if len(found.unstable_pixels) != len(self.list.patterns):
            return
        by_hand, count = memory.weights_from == "hand", len(memory.stored)
        # As in an exercise that asks for the weights: every state then ties, which shows nothing.
        unstored = by_hand and not self.studio.project.recurrent.network.weights.any()
        self.list.unstable = None if unstored else found.unstable_pixels
        self.list.viewport().update()
        status: Message = Plural(
            "{n} pattern is stored, and stable.", "All {n} stored patterns are stable.", n=count
        )
        if unstored:
            status = Message("The weights are zero: no pattern is stored in them.")
        elif by_hand:
            status = Message("The weights were edited by hand, and no longer follow this list.")
        elif not count:
            status = Message("No pattern is ticked, so the weights are zero.")
        elif found.more_gain_keeps_them:
            status = Message("At this gain the patterns fade away. Raise the gain.")
        elif found.lost:
            status = Message(
                "The {rule} rule loses {lost} of the {count} stored patterns.",
                rule=RULES[memory.storage.rule],
                lost=found.lost,
                count=count,
            )
        self.status.setText(status.translated())
        self.remedy.setVisible(by_hand)
        self.offer.setVisible(found.projection_keeps_them and not by_hand)

    def _edit(
        self,
        what: Message,
        change: Callable[[RecurrentSetup], RecurrentSetup],
        gesture: Hashable = None,
    ) -> None:
        self.studio.edit_setup(what, change, self, gesture)

    def _change(self, what: Message, index: int, gesture: Hashable = None, **changes: Any) -> None:
        self._edit(what, lambda setup: edits.change_pattern(setup, index, **changes), gesture)

    def _size(self) -> int:
        setup = self.studio.project.recurrent
        return setup.network.size if setup.memory.patterns else int(np.prod(self._grid()))

    def _add_empty(self) -> None:
        pattern = Pattern(str(len(self.list.patterns) + 1), np.full(self._size(), -1.0))
        self._take([pattern])

    def _add_letters(self) -> None:
        try:
            typed = typed_letters(self.letters.text())
            letters = [Pattern(each, letter_pixels(each, *self._grid())) for each in typed]
        except InputError as error:
            self.studio.complain(error.message, self.letters)
            return
        self.letters.clear()
        self.letters.clearFocus()
        fitted = [letter.replace(pixels=letter.pixels[: self._size()]) for letter in letters]
        self._take(fitted)

    def _take(self, patterns: list[Pattern]) -> None:
        first = not self.list.patterns
        # A course begins with Hebb's rule, and the view offers projection once that fails.
        unchosen = first and self.studio.project.recurrent.memory.storage == Storage()
        take_patterns(self.studio, patterns, self._grid()[1], "hebb" if unchosen else None)
        if first:
            told = Message("The weights now come from the patterns. Undo brings the old ones back.")
            self.studio.inform(told, self.status)

    def _import(self) -> None:
        self.studio.import_wanted.emit(Kind.PATTERNS)

    def _resize(self, rows: int, columns: int) -> None:
        self._edit(Message("Resize the grid"), lambda s: edits.resize_grid(s, rows, columns))

    def _toggle(self, index: int) -> None:
        stored = not self.list.patterns[index].stored
        self._change(Message("Choose the stored patterns"), index, stored=stored)

    def _store_selected(self) -> None:
        chosen = set(self.list.selected())
        self._edit(Message("Choose the stored patterns"), lambda s: edits.store_only(s, chosen))

    def _store_again(self, **storage: Any) -> None:
        self._edit(Message("Store again"), lambda setup: edits.store_again(setup, **storage))

    def _remove(self) -> None:
        gone = set(self.list.selected() or [self._index])
        self._edit(Message("Delete patterns"), lambda setup: edits.remove_patterns(setup, gone))

    def _rename(self, name: str) -> None:
        if self._index >= 0:
            self._change(Message("Rename a pattern"), self._index, name=name)

    def _draw(self, pixels: Floats, stroke: Hashable) -> None:
        if self._index >= 0:
            self._change(Message("Draw a pattern"), self._index, stroke, pixels=pixels)
