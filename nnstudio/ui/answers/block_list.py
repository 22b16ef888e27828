"""A question's words and small tables, in the window's own type and colours."""

import re
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QHBoxLayout, QScrollArea, QWidget

from nnstudio.core.blocks import Block, Grid, Words
from nnstudio.ui.reports.preview import DocumentPreview
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import column, label

_MOST_CELLS = 300
_IN_FORMULA = re.compile(r" (?=[=−+/] )|(?<= [=−+/]) |(?<=[Σηδ]) (?=[(δxw]\w?\b)")  # no break there


def block_list(blocks: Sequence[Block], size: float = 1.0, room: int = 0) -> QWidget:
    """Tables that follow each other stand side by side, within a width of `room`."""
    widgets: list[QWidget] = []
    line, used = None, 0
    for block in blocks:
        if isinstance(block, Words):
            widgets.append(paragraph(f"{block.lead} {block.text}".strip(), size, block.small))
        elif isinstance(block, Grid) and _is_small(block):
            table = _table(block, size)
            width = table.sizeHint().width() + 16
            if line is None or (used := used + width) > room:
                widgets.append(QWidget())
                line, used = QHBoxLayout(widgets[-1]), width
                line.setContentsMargins(0, 0, 0, 0)
                line.setSpacing(16)
                line.addStretch()
            line.insertWidget(line.count() - 1, table, 0, Qt.AlignmentFlag.AlignBottom)
            continue
        else:
            page = DocumentPreview()
            page.setFixedHeight(round(230 * theme().scale))
            page.show_blocks([block])
            widgets.append(page)
        line = None
    return column(*widgets, spacing=8)


def paragraph(text: str, size: float = 1.0, small: bool = False, bold: bool = False) -> QWidget:
    words = label(_IN_FORMULA.sub("\u00a0", text), muted=small, wrap=True)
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
    table = QWidget()
    table.setObjectName("table")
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
