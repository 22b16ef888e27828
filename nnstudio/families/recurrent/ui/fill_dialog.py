"""Asks for a ready-made network."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnstudio.core.messages import InputError, Message, tr
from nnstudio.families.recurrent.edits import set_matrix
from nnstudio.families.recurrent.fill import Fill
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.ui.inputs import edit_network
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.widgets.notice import notify


class FillDialog(Dialog):
    def __init__(self, studio: Studio, parent: QWidget) -> None:
        super().__init__(parent, tr("Fill the matrix"))
        self._studio, self._fill = studio, Fill(size=studio.project.recurrent.network.size)
        self._refused = False
        self.setMinimumSize(24 * self.fontMetrics().height(), 10 * self.fontMetrics().height())
        self.form = Form(Fill)
        self.form.edited.connect(self._edit)
        self.form.show_value(self._fill)
        buttons = self.ok_box()
        layout = QVBoxLayout(self)
        layout.addWidget(self.form.widget)
        layout.addStretch()
        layout.addWidget(buttons)

    def _edit(self, name: str, value: Any, control: QWidget) -> None:
        try:
            self._fill, self._refused = self._fill.replace(**{name: value}), False
        except InputError as error:
            self._refused = True
            notify(error.message, control)
        self.form.show_value(self._fill)

    def accept(self) -> None:
        if self._refused:  # the same Enter that was just refused must not fill with the old value
            self._refused = False
            return
        fill = self._fill

        def change(setup: RecurrentSetup) -> RecurrentSetup:
            return set_matrix(setup, fill.weights(np.random.default_rng(), setup.symmetric))

        edit_network(self._studio, Message("Fill the matrix"), change, None, fill.size)
        super().accept()
