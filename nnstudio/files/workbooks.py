"""The sheets of .xlsx, .xls and .ods workbooks."""

import re
import zipfile
from functools import cache
from typing import IO
from xml.parsers import expat

from nnstudio.core.limits import MAX_ROWS, MAX_WORKBOOK_BYTES
from nnstudio.core.messages import InputError
from nnstudio.files.delimited import Text
from nnstudio.files.notations import add_part, tabbed
from nnstudio.files.sheet import check_count, check_shape, too_many_rows

_DEEPEST = 64


def read_workbook(file: IO[bytes], archive: zipfile.ZipFile | None) -> dict[str, Text]:
    """The visible sheets that hold numbers. An .xls file is no archive."""
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    parts: dict[str, Text] = {}
    cells = 0
    try:
        if archive:
            _check_extent(archive)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            cells += sheet.total_height * sheet.total_width
            check_count(cells)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            lines = [
                tabbed([cell.value if type(cell) is CellError else cell for cell in row])
                for row in rows
            ]
            if any(re.search(r"(?:^|\t)[-−]?\d[\d.,;/eE+\- ]*(?:\t|$)", line) for line in lines):
                # A CSV file opened with the wrong separator has each of its lines in one cell.
                add_part(parts, about.name, Text(lines, "\t" if len(rows[0]) > 1 else None))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # the library's panics are not Exceptions
        if archive:
            raise InputError("This workbook is damaged.") from None
        raise InputError(
            "This Office file has a password, is damaged, or is not a workbook. Save the table as "
            ".xlsx, without a password."
        ) from None
    return parts


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The library fills the whole rectangle around a sheet's cells, so measure that first."""
    members = [m for m in archive.infolist() if not re.search("media/|Pictures/", m.filename)]
    if sum(member.file_size for member in members) > MAX_WORKBOOK_BYTES:
        raise InputError(
            "This workbook unpacks to more than {limit} MB. Save the sheet as CSV.",
            limit=MAX_WORKBOOK_BYTES // 2**20,
        )
    cells = 0
    for member in members:
        if not member.filename.lower().endswith(".xml") or not member.file_size:
            continue
        with archive.open(member) as stream:
            content = stream.read(member.file_size)
        if content.count(b"</row>") > MAX_ROWS + 1000:
            raise too_many_rows()
        cells += _Extent().measure(content)
        check_count(cells)


@cache
def _column_number(letters: str) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


class _Extent:
    """How far the cells that hold something reach, in the XML of either kind of workbook."""

    def __init__(self) -> None:
        self.row = self.column = self.rows = self.columns = self.cells = self.depth = 0

    def measure(self, content: bytes) -> int:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(content, True)
        return self.cells + self.rows * self.columns

    def _refuse(self, *_: object) -> None:
        raise ValueError

    def _end(self, _: str) -> None:
        self.depth -= 1

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        tag = name if len(name) < 4 and ":" not in name else name.rpartition(":")[2]
        if tag == "c":
            if place := attributes.get("r"):
                letters = place.rstrip("0123456789")
                self.column, self.row = _column_number(letters), int(place[len(letters) :])
            else:
                self.column += 1
        elif tag in ("v", "is", "p"):
            self._reach()
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "table-row":
            self.row += abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.column = 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.column += abs(int(attributes.get("table:number-columns-repeated", 1)))
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self._reach()
        elif tag == "table":
            self.cells += self.rows * self.columns
            self.row = self.rows = self.columns = 0
        elif tag in ("sst", "s"):  # counts for which the library reserves memory
            check_count(int(attributes.get("uniqueCount") or attributes.get("text:c") or 0))
        if self.depth > _DEEPEST:
            self._refuse()

    def _reach(self) -> None:
        if self.row > self.rows or self.column > self.columns:
            self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)
            check_shape(self.rows, self.columns)
