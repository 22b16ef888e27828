"""Help > Manual, which needs no network."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QGridLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from nnstudio.content.manual import anchor_of, manual_pages
from nnstudio.core.messages import tr
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import described, label
from nnstudio.ui.widgets.dialog import Dialog

_PICTURE_WIDTH = 700


class _PageBrowser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.path = Path()
        self.setFont(font(1.15))
        self.document().setDocumentMargin(18)

    def show_page(self, path: Path) -> None:
        self.path = path
        self.setMarkdown(path.read_text("utf-8"))
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setBorderBrush(QColor(theme().line))
                style.setBorder(1)
                style.setBorderCollapse(True)
                style.setCellPadding(4)
                style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 99))
                table.setFormat(style)
                for row, column in product(range(table.rows()), range(table.columns())):
                    cell = table.cellAt(row, column)
                    lines = cell.format().toTableCellFormat()
                    lines.setBorder(1)
                    lines.setBorderStyle(style.BorderStyle.BorderStyle_Solid)
                    lines.setBorderBrush(QColor(theme().line))
                    cell.setFormat(lines)
        for block in self._blocks():
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(18)
                spacing.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(spacing)

    def go_to_heading(self, anchor: str) -> None:
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        image, density = QImage(self.path.parent / QUrl(name).path()), self.devicePixelRatioF()
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaledToWidth(round(_PICTURE_WIDTH * density), smooth)
        image.setDevicePixelRatio(density)
        return image

    def _blocks(self) -> Iterator[QTextBlock]:
        document: QTextDocument = self.document()
        return map(document.findBlockByNumber, range(document.blockCount()))


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Manual"))
        self._pages = manual_pages()
        tip = tr("Lists the pages that have these words. Enter goes to the next place.")
        self._search = described(QLineEdit(placeholderText=tr("Search")), tr("Search"), tip)
        self._search.textChanged.connect(self._filter)
        self._search.returnPressed.connect(self._find_next)
        self.contents = described(QListWidget(), tr("Pages"), tr("The manual is in English."))
        self.contents.addItems([page.title for page in self._pages])
        self.contents.setSpacing(2)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.page = described(_PageBrowser(), tr("Manual"), "")
        self.page.anchorClicked.connect(self._follow_link)
        close = self.close_box()
        for button in close.buttons():
            button.setProperty("autoDefault", False)  # Enter is the search's
        grid = QGridLayout(self)
        for place, widget in enumerate((self._search, self.contents)):
            widget.setFixedWidth(round(230 * theme().scale))
            grid.addWidget(widget, place, 0)
        grid.addWidget(self.page, 0, 1, 2, 1)
        grid.addWidget(label(tr("The manual is in English."), muted=True), 2, 0)
        grid.addWidget(close, 2, 1)
        self.resize(1040, min(760, parent.height() - 50))
        self.contents.setCurrentRow(0)

    def _turn_to(self, row: int) -> None:
        if row >= 0:
            self.page.show_page(self._pages[row].path)
            self.page.find(self._search.text())

    def _follow_link(self, link: QUrl) -> None:
        path = (self.page.path.parent / link.path()).resolve()
        for row, page in enumerate(self._pages):
            if page.path.resolve() == path:
                self.contents.setCurrentRow(row)
        self.page.go_to_heading(link.fragment())

    def _filter(self, words: str) -> None:
        for row, page in enumerate(self._pages):
            text = " ".join(page.path.read_text("utf-8").casefold().split())
            self.contents.setRowHidden(row, words.casefold() not in text)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if self.page.find(self._search.text()) or not self._search.text():
            return
        count, here = len(self._pages), self.contents.currentRow()
        later = ((here + step) % count for step in range(1, count + 1))
        row = next((row for row in later if not self.contents.isRowHidden(row)), here)
        self.contents.setCurrentRow(row) if row != here else self._turn_to(row)
