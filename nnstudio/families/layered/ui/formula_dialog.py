"""Asks for a formula, shows the data that it makes, and takes that into the workspace."""

import re

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.dataset import Data, Series
from nnstudio.core.messages import InputError, Joined, Message, tr
from nnstudio.core.parameters import Choice
from nnstudio.families.layered.edits import with_formula_data
from nnstudio.families.layered.separate_test import SeparateTest, with_separate_test
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.formula_pages import (
    PAGES,
    BooleanPage,
    FormulaPage,
    FunctionPage,
    SeriesPage,
)
from nnstudio.families.layered.ui.formula_preview import FormulaPreview
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.controls import label
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.form import Form

_TITLE = Message("Data from a formula")
_KIND = Choice(
    Message("Kind"),
    Message("What the formula describes."),
    options={page.key: page.title for page in PAGES},
)
_LAST_KIND = "formula/kind"
_LOGIC = re.compile(r"\b(?:not|n?and|[nx]?or)\b|[¬∧∨⊕&]", re.IGNORECASE)


class FormulaDialog(Dialog):
    def __init__(self, studio: Studio, parent: QWidget) -> None:
        super().__init__(parent, _TITLE.translated())
        self._studio = studio
        self.data: Data | None = None
        self.form = Form({"kind": _KIND})
        self.pages = {page.key: page() for page in PAGES}
        self.status, self.preview = label(wrap=True), FormulaPreview()
        line = self.fontMetrics().height()
        self.status.setMinimumHeight(2 * line + 10)  # so that the preview does not jump
        self.status.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.preview.setMinimumHeight(10 * line)
        buttons = self.ok_box()
        layout = QVBoxLayout(self)
        for widget in (self.form.widget, *self.pages.values(), self.status, self.preview, buttons):
            layout.addWidget(widget, int(widget is self.preview))
        for page in self.pages.values():
            page.edited.connect(self._refresh)
        self.pages[FunctionPage.key].formula.textEdited.connect(self._follow_logic)
        self.form.edited.connect(self._show_page)
        last = str(QSettings().value(_LAST_KIND, "", str))
        if studio.project.learning.trainer.counts_mistakes:  # it can learn no other kind
            last = BooleanPage.key
        elif isinstance(studio.project.learning.data, Series):
            last = SeriesPage.key
        elif studio.project.learning.design.has_centres and last == SeriesPage.key:
            last = FunctionPage.key
        self.form.set_value("kind", last if last in self.pages else PAGES[0].key)
        self.resize(38 * line, 34 * line)
        self._show_page()

    @property
    def page(self) -> FormulaPage:
        return self.pages[self.form.controls["kind"].currentData()]

    def accept(self) -> None:
        data = self.data
        if data is None:
            return
        self.page.remember()
        QSettings().setValue(_LAST_KIND, self.page.key)
        plain = not self.page.is_noisy  # there is no noise to overfit
        test = self.page.test_rows
        super().accept()

        def change(setup: LearningSetup) -> LearningSetup:
            setup = with_formula_data(setup, data, plain, self._studio.project.seed)
            if test is None:
                return setup
            return with_separate_test(setup, SeparateTest(test, tr("halfway between the points")))

        self._studio.edit_afresh(_TITLE, change)

    def _show_page(self) -> None:
        for page in self.pages.values():
            page.hide()
        self.page.show()
        self.page.formula.setFocus()
        self.page.formula.selectAll()
        self._refresh()

    def _follow_logic(self, text: str) -> None:
        """A Boolean function is taken as one, wherever it is typed."""
        if self.data is None and _LOGIC.search(text):
            place = self.page.formula.cursorPosition()
            self.page.formula.setText(self.page.example)
            self.form.set_value("kind", BooleanPage.key)
            self._show_page()
            self.page.formula.setText(text)
            self.page.formula.setCursorPosition(place)

    def _refresh(self) -> None:
        try:
            self.data = self.page.data(self._studio.project.seed)
        except InputError as error:
            self.data = None
            self._say(error.message, is_fault=True)
            self.preview.clear()
        else:
            reading = Message("It is read as {formula}.", formula=self.data.name)
            self._say(Joined(reading, self.page.summary(self.data)))
            self.preview.show_data(self.data, as_table=isinstance(self.page, BooleanPage))
        self.ok.setEnabled(self.data is not None)

    def _say(self, message: Message, is_fault: bool = False) -> None:
        self.status.setText(message.translated())
        red = f"background: {theme().error}; color: white; border-radius: 5px; padding: 0 7px"
        self.status.setStyleSheet(red if is_fault else "")
