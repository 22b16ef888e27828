"""Help > Glossary: the terms that the lessons explain, in the window's language."""

from PySide6.QtWidgets import QLineEdit, QTextBrowser, QVBoxLayout, QWidget

from nnstudio.core.messages import tr
from nnstudio.teaching.glossary import definitions
from nnstudio.ui.theme import font
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.dialog import Dialog


class Glossary(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Glossary"))
        self._definitions = definitions()
        tip = tr("Shows just the entries that have these words.")
        search = described(QLineEdit(placeholderText=tr("Search")), tr("Search"), tip)
        search.textChanged.connect(self._list)
        self.entries = described(QTextBrowser(), tr("Glossary"), "")
        self.entries.setFont(font(1.15))
        self.entries.document().setDocumentMargin(14)
        layout = QVBoxLayout(self)
        for widget in (search, self.entries, self.close_box()):
            layout.addWidget(widget)
        self.resize(680, min(680, parent.height() - 50))
        self._list("")

    def _list(self, words: str) -> None:
        found = (each for each in self._definitions if words.casefold() in each.casefold())
        self.entries.setMarkdown("\n\n".join(found))
