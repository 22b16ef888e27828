"""Tables and weights, written so that spreadsheets, other tools and the readers here take them."""

import math
import re
from collections.abc import Iterable, Iterator
from numbers import Real
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.messages import InputError, Message
from nnstudio.core.table import Table
from nnstudio.files.cells import guarded
from nnstudio.files.disk import PathLike, replacing

_BATCH = 100_000  # numbers
_NUMBERS = float, Real, np.bool_  # the first is far quicker to test for
_LIKE_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}\.\d{3}(?![\de])")
_NEEDS_QUOTES = re.compile(r'[",;|\t\r\n]|^[#%/\[{( ]|^ID')  # Excel takes "ID…" for a SYLK file


def table_text(table: Table, decimal: str = ".") -> str:
    """Tab-separated rows for the clipboard. `decimal` is the user's decimal mark."""
    return "".join(_lines(table, "\t", decimal, "\n"))


def csv_text(table: Table) -> str:
    return "".join(_lines(table, ",", ".", "\n"))


def write_table(table: Table, path: PathLike, decimal: str = ".") -> None:
    """CSV as a spreadsheet with that decimal mark expects it: with semicolons for a comma."""
    with replacing(path) as file:
        if table.headers or not isinstance(table.rows, np.ndarray):
            file.write("\ufeff".encode())  # without it, Excel garbles all but English names
        for lines in _lines(table, ";" if decimal == "," else ",", decimal, "\r\n"):
            file.write(lines.encode(errors="replace"))


def _lines(table: Table, separator: str, decimal: str, end: str) -> Iterator[str]:
    if table.headers:
        yield separator.join(_text(header) for header in table.headers) + end
    rows = table.rows
    if (
        isinstance(rows, np.ndarray)
        and rows.ndim == 2
        and rows.shape[1] > 1
        and np.isfinite(rows).all()
    ):
        pairs = rows.shape[1] == 2 and separator == ","  # 1,2 might be one number; 1.0,2.0 is two
        for batch in _batches(rows, points=pairs):
            yield _marked(batch.replace(",", separator), decimal).replace("\n", end) + end
        return
    for row in rows:
        cells = [_cell(cell, decimal) for cell in row]
        if (
            len(cells) == 1
            and len(rows) > 1
            and cells[0][:1] != '"'
            and ("," in cells[0] or not cells[0])
        ):
            cells = [f'"{cells[0]}"']  # alone on its line, 1,5 might be two numbers
        yield separator.join(cells) + end


def _batches(array: Floats, points: bool = False) -> Iterator[str]:
    """Lines of comma-separated numbers, each with the fewest digits that give it back exactly."""
    step = max(1, _BATCH // array.shape[1])
    for top in range(0, len(array), step):
        rows = array[top : top + step].astype(np.float64) + 0.0  # which makes -0 into 0
        text = msgspec.json.encode(rows.tolist()).decode()
        if not points:
            text = text.replace(".0,", ",").replace(".0]", "]")
        yield text[2:-2].replace("],[", "\n")


def _marked(numbers: str, decimal: str) -> str:
    if decimal == ".":
        return numbers
    # 1,2340 cannot be taken for a thousand and more.
    return _LIKE_THOUSANDS.sub(r"\g<0>0", numbers).replace(".", decimal)


def _cell(cell: object, decimal: str) -> str:
    if isinstance(cell, _NUMBERS):
        value = float(cell) + 0.0
        if math.isfinite(value):
            return _marked(repr(value).removesuffix(".0"), decimal)
        return "" if math.isnan(value) else _text(str(value))
    return "" if cell is None else _text(str(cell))


def _text(text: str) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def matlab_text(weights: Floats) -> Iterator[str]:
    yield "W = [\n"
    for batch in _batches(weights):
        yield "  " + batch.replace(",", " ").replace("\n", ";\n  ") + ";\n"
    yield "];\n"


def latex_text(weights: Floats) -> Iterator[str]:
    """amsmath's matrices stop at ten columns, so wider ones are arrays."""
    columns = weights.shape[1]
    wide = columns > 10
    yield f"\\left[\\begin{{array}}{{{'r' * columns}}}\n" if wide else "\\begin{bmatrix}\n"
    for batch in _batches(weights):
        batch = re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", batch) if "e" in batch else batch
        yield "  " + batch.replace(",", " & ").replace("\n", " \\\\\n  ") + " \\\\\n"
    yield "\\end{array}\\right]\n" if wide else "\\end{bmatrix}\n"


def write_matrix(weights: ArrayLike, path: PathLike, decimal: str = ".") -> None:
    """In the format that the extension names: .csv, .npy, .m or .tex."""
    array = checked_array(weights, Message("Weights"), 2)
    if not array.size:
        raise InputError("There are no weights to write.")
    suffix = Path(path).suffix.lower()
    if suffix == ".csv":
        write_table(Table((), array), path, decimal)
    elif suffix == ".npy":
        with replacing(path) as file:
            np.lib.format.write_array(file, array, allow_pickle=False)
    elif suffix in (".m", ".tex"):
        write_text(matlab_text(array) if suffix == ".m" else latex_text(array), path)
    else:
        raise InputError("Weights are written as .csv, .npy, .m or .tex files.")


def write_text(pieces: Iterable[str], path: PathLike) -> None:
    with replacing(path) as file:
        file.writelines(piece.encode() for piece in pieces)
