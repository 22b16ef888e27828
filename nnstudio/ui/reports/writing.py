"""Documents written as HTML or PDF."""

from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter, QTextDocument, QTextOption

from nnstudio.core.blocks import Block, Grid, Heading, Words, Working
from nnstudio.core.messages import InputError
from nnstudio.core.work import Work
from nnstudio.files.disk import write_bytes
from nnstudio.files.html_document import WIDTH, html_page
from nnstudio.ui.theme import LIGHT
from nnstudio.ui.window_thread import on_window_thread

_DPI = 96  # so that the page's unit is the CSS pixel
_MARGIN = 56
_GAP = 6
_BEFORE_HEADING = 16
_KEPT_WHOLE = 0.45  # of a page: a taller block may be split rather than leave a gap

Sheet = list[tuple[float, QTextDocument]]  # each block, and how far down it stands


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm", ".pdf"):
        raise InputError("A report is written as an .html or a .pdf file.")


def write_document(blocks: Sequence[Block], path: Path) -> None:
    """On the window's thread, or in a `BackgroundTask`."""
    check_suffix(path)
    if path.suffix.lower() == ".pdf":
        write_bytes(path, on_window_thread(_pdf(blocks)))
    else:
        write_bytes(path, html_page(blocks).encode(errors="replace"))


def _pdf(blocks: Sequence[Block]) -> Work[bytes]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_DPI)
    writer.setCreator("NN Studio")
    writer.setTitle(next(block.text for block in blocks if isinstance(block, Heading)))
    height, left = writer.height() - 2 * _MARGIN, (writer.width() - WIDTH) / 2
    sheets = []
    for sheet in _sheets(blocks, writer, height):
        sheets.append(sheet)
        yield
    small = QFont()
    small.setPixelSize(10)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page, sheet in enumerate(sheets, 1):
            if page > 1:
                writer.newPage()
            for top, text in sheet:
                painter.save()
                painter.translate(left, _MARGIN + top)
                fit = min(1.0, WIDTH / text.size().width())  # a wide table shrinks
                painter.scale(fit, fit)
                text.drawContents(painter)
                painter.restore()
                yield
            painter.setFont(small)
            painter.setPen(QColor(LIGHT.muted))
            foot = QRectF(left, _MARGIN + height, WIDTH, _MARGIN)
            painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, f"{page} / {len(sheets)}")
    return bytes(buffer.data().data())


def _sheets(blocks: Sequence[Block], writer: QPdfWriter, height: int) -> Iterator[Sheet]:
    """Qt's own paging strands headings, and drops text that stands between tables."""
    waiting = deque(piece for block in blocks for piece in _paragraphs(block))
    placed: list[Block] = []
    sheet: Sheet = []
    top = 0.0
    while waiting:
        block = waiting.popleft()
        text = _typeset(block, writer)
        top += _BEFORE_HEADING if sheet and isinstance(block, Heading) else 0
        tall, room = text.size().height(), height - top
        splits = tall > max(room, _KEPT_WHOLE * height) and room > 0.15 * height
        if splits and (parts := _split(block, 0.95 * room / tall)):
            waiting.extendleft(reversed(parts))
            continue
        fresh = isinstance(block, Heading) and block.level == 1
        only_headings = all(isinstance(each, Heading) for each in placed)
        if sheet and (fresh or (tall > room and not only_headings)):
            waiting.appendleft(block)
            while not fresh and isinstance(placed[-1], Heading):
                waiting.appendleft(placed.pop())
                sheet.pop()
            yield sheet
            placed, sheet, top = [], [], 0.0
            continue
        placed.append(block)
        sheet.append((top, text))
        top += tall + (0 if isinstance(block, Working) else _GAP)
    yield sheet


def _paragraphs(block: Block) -> list[Block]:
    return [Working((p,)) for p in block.paragraphs] if isinstance(block, Working) else [block]


def _split(block: Block, share: float) -> tuple[Block, Block] | None:
    """In two, the first holding about this share."""
    if isinstance(block, Grid) and len(block.rows) > 1:
        cut = max(1, int(share * len(block.rows)))
        return block.replace(rows=block.rows[:cut]), block.replace(
            rows=block.rows[cut:], caption=""
        )
    if isinstance(block, Words) and len(block.text) > 1:
        cut = max(1, int(share * len(block.text)))
        cut = max(block.text.rfind(gap, 0, cut) for gap in " \n") + 1 or cut
        return block.replace(text=block.text[:cut]), block.replace(text=block.text[cut:], lead="")
    return None


def _typeset(block: Block, writer: QPdfWriter) -> QTextDocument:
    text = QTextDocument(documentMargin=1, undoRedoEnabled=False)
    if isinstance(block, Grid):  # which then shrinks, rather than break its words
        text.setDefaultTextOption(QTextOption())
    text.setUseDesignMetrics(True)
    text.documentLayout().setPaintDevice(writer)
    text.setHtml(html_page([block], browser=False))
    text.setTextWidth(WIDTH + 2)
    return text
