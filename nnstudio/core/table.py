"""A view's numbers, on their way to a file, the clipboard or a report."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]  # already translated; empty for a bare matrix
    rows: Sequence[Sequence[float | str | None]] | Floats


def check_fit(shape: tuple[int, ...], top: int, left: int, block: Floats) -> None:
    """Refuse a pasted block that would run over the edge of a table."""
    rows, columns = block.shape
    if top + rows > shape[0] or left + columns > shape[1]:
        raise InputError(
            "A block of {rows} × {columns} does not fit there.", rows=rows, columns=columns
        )


def pasted(cells: Floats, top: int, left: int, block: Floats) -> Floats:
    check_fit(cells.shape, top, left, block)
    rows, columns = block.shape
    changed = cells.copy()
    changed[top : top + rows, left : left + columns] = block
    return changed
