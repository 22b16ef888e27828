"""The parts that the report's dialogs share."""

from collections.abc import Sequence
from html import escape

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QTextBrowser

from nnstudio.core.blocks import WIDTH, Block, Figure, Picture
from nnstudio.core.messages import tr
from nnstudio.files.documents.html_document import html_page, image
from nnstudio.files.documents.images import TALLEST
from nnstudio.files.documents.lines import Equation
from nnstudio.ui.files.pictures import png_of
from nnstudio.ui.lessons.formulas import formula_image
from nnstudio.ui.theme import LIGHT
from nnstudio.ui.widgets.controls import described


class DocumentPreview(QTextBrowser):
    """Blocks on white paper, as they will be written."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        described(self, tr("Preview"), tr("How it will look in the report."))
        self.setStyleSheet(f"QTextBrowser {{ background: {LIGHT.paper}; color: {LIGHT.ink} }}")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.document().setDocumentMargin(10)
        self._blocks: Sequence[Block] = ()
        # Laying text out can resize it, and must not begin again from inside.
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._lay_out)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        if blocks != self._blocks:
            self._blocks = blocks
            self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._later.start()

    def _lay_out(self) -> None:
        if self.isVisible():
            self.setHtml(html_page([self._fitted(block) for block in self._blocks], self._formula))

    def _formula(self, formula: Equation) -> str:
        density, inline = self.devicePixelRatioF(), not formula.display
        drawn = formula_image(formula.latex, inline, self.font(), LIGHT.ink, WIDTH, density)
        if drawn is None:
            return escape(formula.latex)
        size = drawn.deviceIndependentSize()
        return image(png_of(drawn), size.width(), size.height(), ' style="vertical-align: middle"')

    def _fitted(self, block: Block) -> Block:
        """Pictures are scaled here, because the text would drop pixels rather than blend them."""
        if isinstance(block, Figure):
            return block.replace(content=self._fitted(block.content))
        if not isinstance(block, Picture):
            return block
        room = QSize(self.width() - 44, int(0.72 * self.height()))
        size = QSize(block.width, block.height)
        size.scale(
            room.boundedTo(QSize(WIDTH, TALLEST)).boundedTo(size),
            Qt.AspectRatioMode.KeepAspectRatio,
        )
        size = size.expandedTo(QSize(1, 1))
        picture = QImage.fromData(block.png.tobytes()).scaled(
            size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation
        )
        if picture.isNull():
            return block
        png = np.frombuffer(png_of(picture), np.uint8)
        return block.replace(png=png, width=size.width(), height=size.height())


def comment_field() -> QPlainTextEdit:
    field = QPlainTextEdit(tabChangesFocus=True)
    field.setPlaceholderText(tr("Your comment: what does this show, and why?"))
    field.setFixedHeight(6 * field.fontMetrics().height())
    tip = tr("Your own words. Put a formula in LaTeX between dollar signs, such as $x_1^2$.")
    return described(field, tr("Comment"), tip)


def caption_field() -> QLineEdit:
    tip = tr("What the figure or table shows. It is printed beside its number.")
    return described(QLineEdit(maxLength=1000), tr("Caption"), tip)


def heading_box() -> QCheckBox:
    tip = tr("Begin a section of the report here, with this title as its heading.")
    return described(QCheckBox(tr("As a heading")), tr("As a heading"), tip)
