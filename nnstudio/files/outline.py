"""Where the data starts and ends among titles, headers and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass

from nnstudio.core.messages import InputError
from nnstudio.files.cells import cell_text, is_missing, is_number
from nnstudio.files.dates import DATE
from nnstudio.files.dialect import BLANKS, split_row
from nnstudio.files.sheet import no_numbers

_UNIT = re.compile(r"[(\[].*[)\]]|[cmkµ]?[mgsVA]|%|°C|-|units?|[смк]?[мгс]|")
_TOTAL = re.compile(
    r"(?:grand )?(?:totals?|sum|mean|average|suma|razem|ogółem|średnia|итого?|всего|сумма|среднее"
    r"):?",
    re.IGNORECASE,
)
_PROBED = 12  # columns whose cells are tried as numbers


def filled(row: list[str]) -> int:
    """The length of a row without its empty cells at the end."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length


@dataclass(frozen=True)
class Shape:
    """What most rows of data are like."""

    width: int
    first: int  # the first column that is in use
    numeric: tuple[int, ...]
    dated: bool  # each starts with a date

    @classmethod
    def of(cls, rows: list[list[str]]) -> "Shape":
        first = min((_first_filled(row) for row in rows if filled(row)), default=0)
        found = [
            (row, {i for i in range(first, min(len(row), first + _PROBED)) if is_number(row[i])})
            for row in rows
        ]
        found = [(row, numbers) for row, numbers in found if numbers]
        if not found:
            raise no_numbers()
        votes: Counter[int] = Counter()
        for row, numbers in found:  # a title with a year in it says little about the table
            votes[filled(row)] += 1 + 4 * (2 * len(numbers) >= min(filled(row) - first, _PROBED))
        width = max(votes, key=lambda width: (votes[width], width))
        usual = [(row, numbers) for row, numbers in found if filled(row) == width]
        counts = Counter(column for _, numbers in usual for column in numbers)
        least = min(len(usual) // 2 + 1, max(counts.values()))
        numeric = tuple(sorted(column for column in counts if counts[column] >= least))
        dated = all(DATE.fullmatch(row[0]) for row, _ in usual)
        return cls(width, min(_first_filled(row) for row, _ in usual), numeric, dated)

    def _cells(self, row: list[str]) -> list[str]:
        return [row[column] if column < len(row) else "" for column in self.numeric]

    def fits(self, row: list[str]) -> bool:
        return filled(row) >= self.width and all(map(is_number, self._cells(row)))

    def resembles(self, row: list[str]) -> bool:
        """Whether a row is data, even if faulty, and so must not be dropped as a title."""
        cells = self._cells(row)
        if self.fits(row) or (self.dated and len(row) > 1 and DATE.fullmatch(row[0])):
            return True
        numbers = sum(is_number(cell) or (bool(cell) and is_missing(cell)) for cell in cells)
        words = [cell for cell in row if not is_missing(cell) and not is_number(cell)]
        if not words:
            return any(row[self.first :])
        if filled(row) == self.width:
            return numbers > 0 or not any(cells)
        labels = self.width - self.first - len(self.numeric) if self.width <= _PROBED else 1
        return len(words) <= labels and is_number(cells[0]) and 2 * numbers >= len(cells)


def _first_filled(row: list[str]) -> int:
    return next(column for column, cell in enumerate(row) if cell)


def names_table(rows: list[list[str]]) -> tuple[int, bool] | None:
    """Of a table with no numbers: where it starts, and whether its first row is a header."""
    if any(is_number(cell) for row in rows for cell in row[: 2 * _PROBED]):
        return None
    width = filled(rows[-1])
    start = next(index for index, row in enumerate(rows) if filled(row) >= width)
    top, *below = rows[start:]
    if width < 2 or any(len(row) < width for row in below):
        return None
    columns = [{row[column] for row in below} for column in range(width)]
    if not 1 < len(columns[-1]) < len(below):  # classes come again, and the ends of prose do not
        return None
    return start, not any(name in column for name, column in zip(top, columns, strict=False))


def data_start(rows: list[list[str]], shape: Shape) -> int:
    """The index of the first row of data, among the first rows of a file."""
    start = next((index for index, row in enumerate(rows) if shape.fits(row)), None)
    if start is None:
        start = next((index for index, row in enumerate(rows) if shape.resembles(row)), 0)
    while start and shape.resembles(rows[start - 1]) and not _is_detail(rows[start - 1], shape):
        if start > 1 and not shape.resembles(rows[start - 2]) and _are_units(rows[start - 1]):
            break
        start -= 1
    start -= start > 1 and _has_recurring_names(rows[start - 2 :], shape)
    return start + _numbers_the_columns(rows[start:], shape)


def _has_recurring_names(rows: list[list[str]], shape: Shape) -> bool:
    """Whether the second of these, under a header, is data whose only numbers are faulty."""
    header, row, *below = rows
    named = [column for column in range(min(shape.width, _PROBED)) if column not in shape.numeric]
    if not named or not filled(header) == filled(row) == shape.width:
        return False
    return all(row[c] and any(other[c : c + 1] == [row[c]] for other in below) for c in named)


def _are_units(row: list[str]) -> bool:
    return len(row) > 1 and all(map(_UNIT.fullmatch, row))


def _is_detail(row: list[str], shape: Shape) -> bool:
    """Such as "Exercise 3", above a table whose rows start with a number."""
    opening = row[shape.first] if shape.first < len(row) else ""
    wordy = len(opening) > 3 and opening.rstrip(":").isalpha() and not is_missing(opening)
    return wordy and shape.numeric[0] == shape.first and shape.width == 2 and not is_number(opening)


def _counting(cells: list[str]) -> bool:
    first = int(cells[:1] == ["1"])
    return bool(cells) and all(
        cell.removesuffix(".0") == str(number) for number, cell in enumerate(cells, first)
    )


def _are_years(cells: list[str]) -> bool:
    years = [int(cell[:4]) for cell in cells if re.fullmatch(r"(?:19|20)\d\d(?:\.0)?", cell)]
    return len(years) == len(cells) and years == list(range(years[0], years[0] + len(years)))


def _numbers_the_columns(rows: list[list[str]], shape: Shape) -> bool:
    """Whether the first row is 1, 2, 3, … over columns of data that have row labels."""
    if len(rows) < 2 or shape.width < 2:
        return False
    top = rows[0][: filled(rows[0])]
    for corner in {shape.first, max(shape.first - 1, 0)}:
        side = [row[corner] if corner < len(row) else "" for row in rows[1:]]
        named = all(side) and not any(map(is_number, side))
        if len(top) == shape.width - 1:  # printed with blanks, where an empty corner is lost
            alike = named or (_counting(side) and side[0] == top[0])
            if alike and _counting(top) and len(rows[0]) == len(top) > 1:
                return True
        elif len(top) == shape.width and _counting(top[corner + 1 :]):
            if not top[corner] and (named or _counting(side)):
                return True
            if not is_number(top[corner]) and (_counting(side) or side == top[corner + 1 :]):
                return len(side) > 1
        elif named and len(top) == shape.width > corner + 2 and _are_years(top[corner + 1 :]):
            return True
    return False


def data_end(rows: list[list[str]], shape: Shape) -> int:
    """How many of a file's last rows are data, and not totals or footnotes."""
    end = len(rows)
    while end > 1:
        row = rows[end - 1]
        label = next((cell for cell in row if cell), "")
        total = _TOTAL.fullmatch(label) and sum(label in other for other in rows) == 1
        if (
            shape.width > 2
            and filled(row) == shape.width
            and sum(map(bool, row)) == 1
            and not is_number(label)
            and shape.width - 1 not in shape.numeric
        ):
            end -= 1  # a remark beside an empty row
            continue
        whole = filled(row) == shape.width and len(label.split()) == 1
        if not total and (shape.resembles(row) or whole):
            break
        if not total and sum(map(is_number, row[:_PROBED])) > max(1, filled(row) // 2):
            break
        end -= 1
    return end


def header_of(
    above: list[str], data: list[list[str]], shape: Shape, separator: str, touching: bool
) -> tuple[int, list[str]] | None:
    """The columns' names among the lines above the data, and how far above it they are."""
    side = [row[0] for row in data if row]
    labelled = 0 not in shape.numeric or _counting(side)
    found = []
    for distance, line in enumerate(reversed(above[-2:]), 1):
        indented = separator == BLANKS and line.startswith(" ") and all(map(str.isdecimal, side))
        if names := _names(line, shape, separator, labelled or indented):
            found.append((distance, names))
    if len(found) == 2:
        lower, upper = (names[shape.first :] for _, names in found)
        units = all(map(_UNIT.fullmatch, lower)) or len(set(lower)) < len(set(upper))
        return found[units]
    if found and (found[0][0] == 1 or separator == BLANKS or _sparse(above[-1], separator)):
        return found[0]
    if above and touching and separator == "," and re.fullmatch(r"[^,]+(,[^ ,][^,]*)+", above[-1]):
        raise InputError(
            "The header has {names} names, but the rows have {cells} cells. If commas are also "
            "the decimal marks, save the file with semicolons between its cells.",
            names=filled(split_row(above[-1], separator)),
            cells=shape.width,
        )
    return None


def _sparse(line: str, separator: str) -> bool:
    cells = split_row(line, separator)
    return len(cells) == 1 or not all(cells) or all(map(_UNIT.fullmatch, cells))


def _names(line: str, shape: Shape, separator: str, labelled: bool) -> list[str] | None:
    ways = [split_row(line, separator)]
    if separator == BLANKS:  # names with spaces in them, set apart by wider gaps
        ways += [re.split(r"\s{2,}|\t", line.strip()), [line.strip().strip('"')]]
        if line.rstrip().endswith(("=", ":")):
            return None
    elif separator == "\t" and "\t" not in line and len(line.split()) == shape.width > _PROBED:
        return line.split()  # names typed with spaces, too many to be a title that fits by chance
    for cells in ways:
        names = [cell_text(cell) for cell in cells]
        count = filled(names)
        if count == len(names) == shape.width - 1 and labelled and (count > 1 or line[0] == " "):
            return ["", *names]
        if separator == BLANKS:
            if count == shape.width:
                return names
        elif len(names) >= shape.width:
            given = sum(map(bool, names))
            used = shape.width - shape.first
            if 2 * given >= used and (given > 1 or count == shape.width):
                return names[: max(count, shape.width)]
    return None
