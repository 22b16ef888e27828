"""A view's numbers, on their way to a file, the clipboard or a report."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnstudio.model.arrays import Floats


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]  # already translated; empty for a bare matrix
    rows: Sequence[Sequence[float | str | None]] | Floats
