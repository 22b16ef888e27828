"""Weight matrices, and blocks of numbers to paste into one."""

import re

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.files.disk import PathLike, reading
from nnstudio.model.arrays import Floats, checked_array
from nnstudio.model.messages import Message
from nnstudio.model.numbers import parse_number


def read_matrix(path: PathLike) -> Floats:
    with reading(path) as file:
        return parse_matrix(file.read().decode(errors="replace"))


def parse_matrix(text: str) -> Floats:
    """Any block of numbers, square or not. One number is a 1 × 1 block."""
    lines = re.split(r"[\n;\]]", text.replace("[", ""))
    rows = [[parse_number(cell) for cell in line.replace(",", " ").split()] for line in lines]
    return checked_array([row for row in rows if row], Message("Matrix"), 2)


def matrix_text(array: ArrayLike, decimal: str = ".") -> str:
    """Tab-separated rows, which spreadsheets paste. `decimal` is the user's decimal mark."""
    rows = np.atleast_2d(array).tolist()
    return "".join("\t".join(map(repr, row)) + "\n" for row in rows).replace(".", decimal)
