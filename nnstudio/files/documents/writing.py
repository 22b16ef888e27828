"""A document written to a file, in the format that the file's name asks for."""

from collections.abc import Generator, Sequence
from pathlib import Path

from nnstudio.core.blocks import Block
from nnstudio.core.messages import InputError, current_language
from nnstudio.core.work import finished
from nnstudio.files.disk import write_bytes
from nnstudio.files.documents.html_document import html_page
from nnstudio.files.documents.outline import printable
from nnstudio.files.documents.pdf import pdf_document

FORMATS = {".pdf": "PDF", ".docx": "Word", ".html": "HTML"}


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in (*FORMATS, ".htm"):
        raise InputError("A report is written as a .pdf, a .docx or an .html file.")


def writing_document(blocks: Sequence[Block], path: Path) -> Generator[float | None, None, None]:
    """Yields the share that is done. If it is put down, any earlier file stays as it was."""
    check_suffix(path)
    if path.suffix.lower() == ".pdf":
        data = yield from pdf_document(blocks, current_language())
    elif path.suffix.lower() == ".docx":
        from nnstudio.files.documents.word import word_document  # slow to import

        data = yield from word_document(blocks, current_language())
    else:
        data = printable(html_page(blocks)).encode()
    yield 1.0
    write_bytes(path, data)


def write_document(blocks: Sequence[Block], path: Path) -> None:
    finished(writing_document(blocks, path))
