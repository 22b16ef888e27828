"""A file or a pasted text, recognised by its content and never by its extension."""

import io
import os
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from nnstudio.core.limits import MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS
from nnstudio.core.messages import InputError, Joined, Message
from nnstudio.files import matlab, npy, snns
from nnstudio.files.archives import DESCRIPTION, ZIP_FAULTS
from nnstudio.files.declared import declared_sheet
from nnstudio.files.delimited import Text, read_text
from nnstudio.files.disk import PathLike, reading
from nnstudio.files.notations import HEAD, add_part, tables_in, tables_in_lines
from nnstudio.files.pictures import IMAGE_MAGIC, Bitmap, read_image
from nnstudio.files.sheet import Ambiguous, Reading, Sheet, check_count, no_numbers, too_many_rows
from nnstudio.files.variables import paired_variables, table_or_cause
from nnstudio.files.workbooks import read_workbook

Part = Text | Sheet | Bitmap
CODE_PAGES = ("cp1250", "cp1251", "cp1252")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# With plain signs a table of numbers is ASCII, which is read quickest and in only one way.
_TYPOGRAPHIC_MINUS = re.compile(rb"\xe2(?:\x88\x92|(?<![0-9A-Za-z]\xe2)\x80\x93)(?=[0-9.])")
# A long first line, and none of the brackets and signs by which notations and formats are known.
_WIDE_TABLE = re.compile(rb'[-+\w.,;" \t]{100}[-+\w.,;"\s]*')
_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    parts: Mapping[str, Part]  # a workbook's sheets, or variables
    pairs: tuple[str, ...] = ()  # the parts that join inputs and targets, such as X and y
    unread: Mapping[str, Message] = field(default_factory=dict)  # variables, and why not
    code_page: str | None = None  # None for Unicode, which needs no choice
    data: bytes = b""  # kept while the code page may be changed
    _latest: dict[Reading, Sheet] = field(default_factory=dict, init=False)

    def in_code_page(self, code_page: str | None) -> "Source":
        if code_page is None or self.code_page in (None, code_page):
            return self
        source = text_source(self.data.decode(code_page, "replace"), self.name)
        return replace(source, code_page=code_page, data=self.data)

    def unread_notes(self, *names: str) -> list[Message]:
        return [
            Message("“{name:.40}” cannot be read. {cause}", name=name, cause=self.unread[name])
            for name in names or list(self.unread)[:3]
        ]

    def part(self, reading: Reading) -> Part:
        if reading.part is not None and reading.part in self.unread:
            raise InputError(*self.unread_notes(reading.part))
        if not self.parts:
            raise InputError(Joined(no_numbers().message, *self.unread_notes()))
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

    def may_have_numbered_header(self, reading: Reading, least: int = 3) -> bool:
        """Whether the first row is the 0, 1, 2, … that pandas writes for no names."""
        part, sheet = self.part(reading), self.sheet(reading)
        if not isinstance(part, Text) or part.bare or sheet.headers or reading.header is not None:
            return False
        counted = np.array_equal(sheet.numbers[0], np.arange(sheet.width))
        return counted and sheet.width >= least and len(sheet) > 1


def open_source(path: PathLike, encoding: str | None = None) -> Source:
    with reading(path) as file:
        return read_source(file, Path(path).stem, encoding)


def read_source(file: IO[bytes], name: str = "", encoding: str | None = None) -> Source:
    size = file.seek(0, os.SEEK_END)
    _check_bytes(size)
    file.seek(0)
    head = file.read(200)
    file.seek(0)
    if not head:
        raise InputError("The file is empty.")
    if head.startswith(b"PK\3\4"):
        return _archive(file, name)
    if head.startswith(npy.MAGIC):
        return Source(name, {"": Sheet.of(npy.read_npy(file))})
    if head.startswith(matlab.MAGIC) or matlab.is_version_4(head):
        return _variables(name, matlab.read_mat(file.read(size)))
    if IMAGE_MAGIC.match(head):
        return Source(name, {"": read_image(file)})
    if head.startswith(_OLD_OFFICE):
        return Source(name, read_workbook(file, None))
    if size > MAX_CELLS * 2:  # a smaller file can be held, and measured exactly
        _check_text_extent(file)
    if not encoding and (lines := _lines_of_wide_table(file)):
        return _variables(name, tables_in_lines(lines))
    file.seek(0)
    data = _TYPOGRAPHIC_MINUS.sub(b"-", file.read(size))
    found = encoding or _detected(data)
    try:
        text = data.decode(found)
    except (LookupError, TypeError, ValueError):
        raise InputError(
            "The text cannot be read as {encoding:.40}.", encoding=str(found)
        ) from None
    if found in CODE_PAGES and not encoding:
        return replace(text_source(text, name), code_page=found, data=data)
    del data
    return text_source(text, name)


def _lines_of_wide_table(file: IO[bytes]) -> list[str] | None:
    """If it is plain ASCII. By way of one text, a large matrix would be copied four times."""
    if not _WIDE_TABLE.fullmatch(file.read(HEAD)):
        return None
    file.seek(0)
    lines: list[str] = []
    for whole in file:
        line = whole.removesuffix(b"\n").removesuffix(b"\r")
        if not line.isascii() or any(code in line for code in b"\r\0\x1a") or len(lines) > MAX_ROWS:
            return None
        lines.append(line.decode("ascii"))
    return lines + [""] * whole.endswith(b"\n")


def _detected(data: bytes) -> str:
    if b"\0" not in data:  # which UTF-16 has
        if data.isascii():
            return "ascii"  # the same in every encoding, so the library's models need not load
        data = _accented_words(data)
    import chardet  # slow to import

    found = chardet.detect(
        data,
        include_encodings=_UNICODE + CODE_PAGES,
        max_bytes=len(data),
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    if found is None:
        raise InputError("This is not a table, a workbook or an image that NN Studio can read.")
    return found


def _accented_words(data: bytes) -> bytes:
    """The digits and English of a table would outweigh its few words that show the code page."""
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 1000)
    words = chain.from_iterable(map(_WORD.findall, lines))
    return b" ".join(dict.fromkeys(word for word in words if not word.isascii()))


def _variables(name: str, found: Mapping[str, Text | Sheet | Message]) -> Source:
    parts = {key: part for key, part in found.items() if not isinstance(part, Message)}
    unread = {key: cause for key, cause in found.items() if isinstance(cause, Message)}
    pairs = paired_variables(parts)
    return Source(name, {**pairs, **parts}, tuple(pairs), unread)


def text_source(text: str, name: str = "") -> Source:
    if not isinstance(text, str):
        raise InputError("Expected text.")
    _check_bytes(len(text))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if snns.SIGNATURE.search(text, 0, 2000):
        return Source(name, {"": snns.read_snns(text)})
    if sheet := declared_sheet(text):
        return Source(name, {"": sheet})
    return _variables(name, tables_in(text))


def _check_bytes(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError("The file is larger than {limit} MB.", limit=MAX_FILE_BYTES // 2**20)


def _check_text_extent(file: IO[bytes]) -> None:
    """Refuse what is surely past the limits, before any of it is held in memory."""
    lines = commas = others = 0
    first = file.read(2**20)
    end = b"\n" if b"\n" in first else b"\r"
    piece, other = first, b";" if b";" in first else b"\t"
    while piece:
        codes = np.frombuffer(piece, np.uint8)  # NumPy counts five times as fast as `bytes`
        lines += int(np.count_nonzero(codes == ord(end)))
        commas += int(np.count_nonzero(codes == ord(",")))
        others += int(np.count_nonzero(codes == ord(other)))
        if lines > 2 * MAX_ROWS + 1000:  # every other line may be empty
            raise too_many_rows()
        check_count(max(commas, others) - MAX_ROWS)
        piece = file.read(2**20)
    file.seek(0)


def _arrays(archive: zipfile.ZipFile) -> dict[str, Sheet | Message]:
    parts: dict[str, Sheet | Message] = {}
    numbers = 0
    for name in archive.namelist():
        try:
            with archive.open(name) as member:
                array = npy.read_npy(member, MAX_CELLS)
        except npy.NotNumbers as error:
            add_part(parts, name.removesuffix(".npy"), error.message)
            continue
        numbers += array.size
        check_count(numbers)
        if array.size > 1:
            add_part(parts, name.removesuffix(".npy"), table_or_cause(array))
    return parts


def _archive(file: IO[bytes], title: str) -> Source:
    try:
        with zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            if any(member.compress_type > zipfile.ZIP_DEFLATED for member in archive.infolist()):
                raise zipfile.BadZipFile
            if DESCRIPTION in names:
                raise InputError("This is a project. Open it instead of importing it.")
            if "content.xml" in names or "xl/workbook.xml" in names:
                return Source(title, read_workbook(file, archive))
            if not all(name.endswith(".npy") for name in names):
                raise InputError("This archive is not a workbook. Unpack it first.")
            if {"format.npy", "shape.npy", "data.npy"} <= set(names):
                raise InputError(
                    "This file holds a sparse matrix. Convert it with toarray() first."
                )
            return _variables(title, _arrays(archive))
    except InputError:
        raise
    except ZIP_FAULTS:
        raise InputError("This workbook or archive is damaged.") from None
