from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPdfWriter

from nnstudio.core.blocks import Heading, Words
from nnstudio.core.grids import grid
from nnstudio.ui.reports.writing import _sheets


def test_pages_lose_nothing_overflow_nowhere_and_strand_no_heading(qapp):
    blocks = []
    for k in range(12):
        blocks += [Heading("HEAD"), grid(["n"], [["cell"]] * (9 * k)), Words("word\n" * 17 * k)]
    blocks += [Words("z" * 9000), Heading("HEAD", 1), Words("last")]
    buffer = QBuffer()
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    sheets = list(_sheets(blocks, writer, 1000))
    pages = [[text.toPlainText().strip() for _, text in sheet] for sheet in sheets]
    whole = " ".join(text for page in pages for text in page)
    assert [whole.count(word) for word in ("cell", "word", "z")] == [9 * 66, 17 * 66, 9000]
    assert all(top + text.size().height() <= 1000 for sheet in sheets for top, text in sheet)
    assert all(page[-1] != "HEAD" for page in pages) and pages[-1] == ["HEAD", "last"]
