"""A file or a pasted text, recognised by its content and never by its extension."""

import os
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import charset_normalizer
import numpy as np

from nnstudio.core.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS
from nnstudio.core.messages import InputError, Message
from nnstudio.files import matlab, npy, snns
from nnstudio.files.archives import DESCRIPTION, ZIP_FAULTS
from nnstudio.files.delimited import Text, read_text
from nnstudio.files.disk import PathLike, reading
from nnstudio.files.notations import add_part, tables_in
from nnstudio.files.pictures import IMAGE_MAGIC, Bitmap, read_image
from nnstudio.files.sheet import Ambiguous, Reading, Sheet, check_count, no_numbers, too_many_rows
from nnstudio.files.workbooks import read_workbook

Part = Text | Sheet | Bitmap
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1250", "cp1251", "cp1252"]
# With plain signs a table of numbers is ASCII, which is read quickest and in only one way.
_TYPOGRAPHIC_MINUS = re.compile(rb"\xe2(?:\x88\x92|(?<![0-9A-Za-z]\xe2)\x80\x93)(?=[0-9.])")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    parts: Mapping[str, Part]  # a workbook's sheets, or variables
    _latest: dict[Reading, Sheet] = field(default_factory=dict)

    def part(self, reading: Reading) -> Part:
        if not self.parts:
            raise no_numbers()
        if reading.part is None and len(self.parts) == 1:
            return next(iter(self.parts.values()))
        if reading.part is None or reading.part not in self.parts:
            names = " ".join(", ".join(name or "1" for name in self.parts).split())
            raise Ambiguous(
                "part",
                Message("The file holds these tables: {names:.200}. Choose one.", names=names),
            )
        return self.parts[reading.part]

    def sheet(self, reading: Reading) -> Sheet:
        part = self.part(reading)
        if isinstance(part, Bitmap):
            raise InputError("An image can be imported only as a pattern.")
        if isinstance(part, Sheet):
            return part
        if reading not in self._latest:
            self._latest.clear()
            self._latest[reading] = read_text(part, reading)
        return self._latest[reading]

    def may_have_numbered_header(self, reading: Reading) -> bool:
        """Whether the first row is the 0, 1, 2, … that pandas writes for no names."""
        part, sheet = self.part(reading), self.sheet(reading)
        if not isinstance(part, Text) or part.bare or sheet.headers or reading.header is not None:
            return False
        counted = np.array_equal(sheet.numbers[0], np.arange(sheet.width))
        return counted and sheet.width > 2 and len(sheet) > 1


def open_source(path: PathLike) -> Source:
    with reading(path) as file:
        return read_source(file, Path(path).stem)


def read_source(file: IO[bytes], name: str = "") -> Source:
    size = file.seek(0, os.SEEK_END)
    _check_bytes(size)
    file.seek(0)
    head = file.read(200)
    file.seek(0)
    if not head:
        raise InputError("The file is empty.")
    if head.startswith(b"PK\3\4"):
        return Source(name, _archive(file))
    if head.startswith(npy.MAGIC):
        return Source(name, {"": Sheet.of(npy.read_npy(file))})
    if head.startswith(matlab.MAGIC):
        return Source(name, matlab.read_mat(file.read(size)))
    if IMAGE_MAGIC.match(head):
        return Source(name, {"": read_image(file)})
    if head.startswith(_OLD_OFFICE):
        raise InputError(
            "This Office file is old or has a password. Save it as .xlsx, without a password."
        )
    if size > MAX_CELLS * 2:  # a smaller file can be held, and measured exactly
        _check_text_extent(file)
    data = _TYPOGRAPHIC_MINUS.sub(b"-", file.read(size))
    # A few headings are too little to tell the language by, and a guess garbles Polish ones.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, language_threshold=0.9
    ).best()
    if match is None:
        raise InputError("This is not a table, a workbook or an image that NN Studio can read.")
    text = str(match)
    del match, data
    return text_source(text, name)


def text_source(text: str, name: str = "") -> Source:
    if not isinstance(text, str):
        raise InputError("Expected text.")
    _check_bytes(len(text))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if snns.SIGNATURE.search(text, 0, 2000):
        return Source(name, {"": snns.read_snns(text)})
    return Source(name, tables_in(text))


def _check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError("The file is larger than {limit} MB.", limit=MAX_FILE_BYTES // 2**20)


def _check_text_extent(file: IO[bytes]) -> None:
    """Refuse what is surely past the limits, before any of it is held in memory."""
    lines = commas = others = 0
    first = file.read(2**20)
    end = b"\n" if b"\n" in first else b"\r"
    piece = first
    while piece:
        lines += piece.count(end)
        commas += piece.count(b",")
        others += piece.count(b";" if b";" in first else b"\t")
        if lines > 2 * MAX_ROWS + 1000:  # every other line may be empty
            raise too_many_rows()
        check_count(max(commas, others) - MAX_ROWS)
        piece = file.read(2**20)
    file.seek(0)


def _archive(file: IO[bytes]) -> Mapping[str, Part]:
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
                raise zipfile.BadZipFile
            if DESCRIPTION in names:
                raise InputError("This is a project. Open it instead of importing it.")
            if "content.xml" in names or "xl/workbook.xml" in names:
                return read_workbook(file, archive)
            if not all(name.endswith(".npy") for name in names):
                raise InputError("This archive is not a workbook. Unpack it first.")
            parts: dict[str, Part] = {}
            numbers = 0
            for name in names:
                with archive.open(name) as member:
                    array = npy.read_npy(member, MAX_CELLS)
                numbers += array.size
                check_count(numbers)
                if array.size > 1:
                    add_part(parts, name.removesuffix(".npy"), Sheet.of(array))
            return parts
    except InputError:
        raise
    except ZIP_FAULTS:
        raise InputError("This workbook or archive is damaged.") from None
