"""Patterns from rows of numbers, drawings and images."""

from dataclasses import dataclass

from nnstudio.files.disk import PathLike
from nnstudio.files.matrices import read_matrix
from nnstudio.model.arrays import Floats
from nnstudio.model.patterns import bipolar


@dataclass(frozen=True, eq=False)
class PatternSet:
    pixels: Floats  # -1/+1, one pattern a row
    names: tuple[str, ...]  # their numbers, where the file gives none
    columns: int | None = None  # of the grid, where the file shows it


def read_patterns(path: PathLike) -> Floats:
    """Rows of -1/+1, one pattern a row."""
    return read_pattern_set(path).pixels


def read_pattern_set(path: PathLike) -> PatternSet:
    pixels = bipolar(read_matrix(path))
    return PatternSet(pixels, tuple(str(row + 1) for row in range(len(pixels))))
