"""What the text of one cell means."""

import math
import re
import unicodedata

from nnstudio.core.numbers import number_or_none

FORMULA_STARTS = "=+-@\t\r"
_TRUTH = {
    **dict.fromkeys(("true", "prawda", "истина"), 1.0),
    **dict.fromkeys(("false", "fałsz", "ложь"), 0.0),
}
SPREADSHEET_ERROR = r"#(?:N/A|N/D!?|Н/Д|DIV/0!|DZIEL/0!|ДЕЛ/0!|[^\W\d_]{3,9}[!?])"
_UNKNOWN = re.compile(rf"|\?|n/?a|nan|null|<na>|b/d|н/д|{SPREADSHEET_ERROR}", re.IGNORECASE)
_NO_NUMBER = re.compile(r"[-+−]?(?:inf|infinity|∞|nan)|[-–—.]|none|brak|#+|err:\d+", re.IGNORECASE)
_GROUPED = {
    ",": re.compile(r"[-+−]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"),
    ".": re.compile(r"[-+−]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d*)?"),
}
_ORDINARY = re.compile(r"-?[0-9]{1,30}(?:[.,][0-9]{1,30})?")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00\u200b\ufeff]")
_DOUBLED_LETTERS = re.compile(r"(?i)(?:([a-z])\1)+")
_GUARDED = re.compile(rf"'+\s*[{re.escape(FORMULA_STARTS)}]")


def cell_value(cell: str, thousands: str = "") -> float | None:
    """A point or a comma is the decimal mark, unless it is `thousands` and groups digits."""
    cell = cell.strip()
    if thousands and _GROUPED[thousands].fullmatch(cell):
        cell = cell.replace(thousands, "")
    value = number_or_none(cell.replace(",", "."))
    if value is None:
        return _TRUTH.get(cell.casefold())
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    if _ORDINARY.fullmatch(cell):
        return True
    return any(cell_value(cell, mark) is not None for mark in ",." if mark == "," or mark in cell)


def is_unknown(cell: str) -> bool:
    """Whether the cell says that its value is not known, even where a name is expected."""
    return bool(_UNKNOWN.fullmatch(cell))


def is_missing(cell: str) -> bool:
    """Whether the cell stands in for a number."""
    return is_unknown(cell) or bool(_NO_NUMBER.fullmatch(cell))


def is_gap(cell: str) -> bool:
    """Whether the cell stands for a number that is not known, rather than for one too large."""
    return is_missing(cell) and not re.fullmatch(r"(?i)[-+−]?(?:inf|infinity|∞)|#+", cell)


def spelling(text: str) -> str:
    """Cat is cat, but the letter A is not the letter a, nor the genotype AaBb the same as aabb."""
    plain = unicodedata.normalize("NFKC", text)
    if len(plain) < 3 or _DOUBLED_LETTERS.fullmatch(plain):
        return plain
    return " ".join(plain.casefold().split()).rstrip(".")


def cell_text(cell: str) -> str:
    """A name as its author meant it, without the apostrophe that `guarded` adds."""
    cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell).strip())
    return cell[1:] if _GUARDED.match(cell) else cell


def guarded(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    if re.fullmatch(r"[-+][0-9]+", text) or not _GUARDED.match("'" + text):
        return text
    return "'" + text
