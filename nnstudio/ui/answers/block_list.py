"""A question's words and small tables, in the window's own type and colours."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QHBoxLayout, QScrollArea, QWidget

from nnstudio.core.blocks import Block, Grid, Words
from nnstudio.ui.reports.preview import DocumentPreview
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import column, label

_MOST_CELLS = 300


def block_list(blocks: Sequence[Block], size: float = 1.0) -> QWidget:
    """Tables that follow each other stand side by side where `size` says that there is room."""
    widgets: list[QWidget] = []
    line, cells = None, 0
    for block in blocks:
        if isinstance(block, Words):
            widgets.append(paragraph(f"{block.lead} {block.text}".strip(), size, block.small))
        elif isinstance(block, Grid) and _is_small(block):
            cells += len(block.headers)
            if line is None or size <= 1 or cells > 12:
                widgets.append(QWidget())
                line, cells = QHBoxLayout(widgets[-1]), len(block.headers)
                line.setContentsMargins(0, 0, 0, 0)
                line.setSpacing(16)
                line.addStretch()
            line.insertWidget(line.count() - 1, _table(block, size), 0, Qt.AlignmentFlag.AlignTop)
            continue
        else:
            page = DocumentPreview()
            page.setFixedHeight(round(230 * theme().scale))
            page.show_blocks([block])
            widgets.append(page)
        line = None
    return column(*widgets, spacing=8)


def paragraph(text: str, size: float = 1.0, small: bool = False, bold: bool = False) -> QWidget:
    words = label(text, muted=small, wrap=True)
    words.setFont(font(1.0 if small else size, bold))
    return words


def scrolling() -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def page_of(*widgets: QWidget) -> QWidget:
    """For a scroll area: from the top down, on paper."""
    page = column(*widgets, spacing=8)
    layout = page.layout()
    assert isinstance(layout, QBoxLayout)
    layout.setContentsMargins(12, 10, 12, 10)
    layout.addStretch()
    page.setBackgroundRole(QPalette.ColorRole.Base)
    page.setAutoFillBackground(True)
    return page


def _is_small(grid: Grid) -> bool:
    return not grid.drawn and sum(map(len, grid.rows)) <= _MOST_CELLS


def _table(grid: Grid, size: float) -> QWidget:
    table = QWidget(objectName="table")
    table.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    table.setStyleSheet(
        f"#table {{ background: {theme().line} }}"
        f"QLabel {{ background: {theme().paper}; color: {theme().ink}; padding: 2px 7px }}"
        f"QLabel#header {{ background: {theme().window} }}"
    )
    cells = QGridLayout(table)
    cells.setContentsMargins(1, 1, 1, 1)
    cells.setSpacing(1)
    for i, texts in enumerate((grid.headers, *grid.rows)):
        for j, text in enumerate(texts):
            cell = label(text)
            cell.setObjectName("" if i else "header")
            cell.setFont(font(size))
            cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
            cells.addWidget(cell, i, j)
    return column(label(grid.caption, muted=True), table, spacing=2) if grid.caption else table
