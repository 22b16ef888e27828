"""The About box, with the licences of everything that NN Studio is made of."""

import platform

from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QGridLayout, QListWidget, QPlainTextEdit, QWidget

from nnstudio import __version__
from nnstudio.core.messages import tr
from nnstudio.ui.shell.window import Feature
from nnstudio.ui.startup.desktop import ICON
from nnstudio.ui.theme import fixed_font, font
from nnstudio.ui.widgets.controls import column, described, label, row
from nnstudio.ui.widgets.dialog import Dialog


class About(Feature):
    def populate(self) -> None:
        action = self.window.add_action(
            "help", tr("About NN Studio"), lambda: AboutBox(self.window).open()
        )
        action.setMenuRole(QAction.MenuRole.AboutRole)


class AboutBox(Dialog):
    def __init__(self, parent: QWidget) -> None:
        from nnstudio.content.licences import components  # which no launch should wait for

        super().__init__(parent, tr("About NN Studio"))
        self._components = components()
        parts = described(QListWidget(), tr("Components"), tr("Choose one to read its licence."))
        names = {"nnstudio": "NN Studio", "Data": tr("Data")}
        for part in self._components:
            parts.addItem(f"{names.get(part.name, part.name)} {part.version}")
        parts.setFixedWidth(220)
        parts.currentRowChanged.connect(self._show_licence)
        self._terms = described(QPlainTextEdit(readOnly=True), tr("Licence"), "")
        self._terms.setFont(fixed_font(0.95))
        grid = QGridLayout(self)
        grid.setSpacing(10)
        grid.addWidget(self._heading(), 0, 0, 1, 2)
        grid.addWidget(parts, 1, 0)
        grid.addWidget(self._terms, 1, 1)
        grid.addWidget(self.close_box(), 2, 0, 1, 2)
        grid.setRowStretch(1, 1)
        parts.setCurrentRow(0)
        self.resize(860, 540)

    def _heading(self) -> QWidget:
        picture, name = label(), label(f"NN Studio {__version__}")
        picture.setPixmap(QIcon(str(ICON)).pixmap(88, 88))
        picture.setContentsMargins(0, 0, 10, 0)
        name.setFont(font(1.8, bold=True))
        purpose = tr("Classic neural networks, with every step open to checking by hand.")
        terms = tr("Free software under the MIT licence. It never uses the network.")
        system = f"Python {platform.python_version()} · Qt {qVersion()} · {platform.system()}"
        lines = column(name, label(purpose), label(terms), label(system, muted=True), spacing=2)
        return row(picture, lines, stretch=1)

    def _show_licence(self, index: int) -> None:
        part = self._components[index]
        self._terms.setPlainText(f"{part.licence}\n\n{part.text}".strip())
