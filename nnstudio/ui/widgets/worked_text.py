"""The text of an Explain panel."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser

from nnstudio.ui.theme import font, theme


class WorkedText(QTextBrowser):
    """Paragraphs of rich text. Escape a user's names before they go in."""

    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: Sequence[str] = ()
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setFont(font(1.1))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.document().setDocumentMargin(9)
        self.document().setDefaultStyleSheet(
            f"p {{ margin: 0 0 5px 0 }} .remark, .advice {{ color: {theme().muted} }}"
        )

    def show_paragraphs(self, paragraphs: Sequence[str]) -> None:
        if paragraphs != self.paragraphs:
            self.paragraphs, scrolled = paragraphs, self.verticalScrollBar().value()
            self.setHtml("".join(f"<p>{paragraph}</p>" for paragraph in paragraphs))
            self.verticalScrollBar().setValue(scrolled)
