"""NumPy's array format, read without trusting the size that it declares."""

import math
import warnings
from typing import IO

import numpy as np

from nnstudio.core.limits import MAX_CELLS
from nnstudio.core.messages import InputError, Message
from nnstudio.files.sheet import check_count

MAGIC = b"\x93NUMPY"
_CONTENTS = {
    **dict.fromkeys("US", Message("text")),
    **dict.fromkeys("Mm", Message("dates or times")),
    "c": Message("complex numbers"),
    "O": Message("Python objects"),
    "V": Message("records with named fields"),
}


class NotNumbers(InputError):
    """The array is sound, but of a kind that is not read."""


def read_npy(file: IO[bytes], most: int = MAX_CELLS) -> np.ndarray:
    """An array of at most `most` real numbers, which owns its memory. Nothing is unpickled."""
    damaged = InputError("This NumPy file is damaged.")
    try:
        first_version = np.lib.format.read_magic(file) == (1, 0)
        with warnings.catch_warnings(action="ignore"):
            if first_version:
                shape, by_columns, dtype = np.lib.format.read_array_header_1_0(file)
            else:
                shape, by_columns, dtype = np.lib.format.read_array_header_2_0(file)
    except Exception:  # the header is Python source, and its parser raises many things
        raise damaged from None
    if dtype.kind not in "biuf":
        contents = _CONTENTS.get(dtype.kind, dtype.name)
        raise NotNumbers(
            "This array holds something other than real numbers: {contents}.", contents=contents
        )
    if len(shape) > 8 or min(shape, default=0) < 0:
        raise damaged
    # The targets of data that has none take no room, but still have a row for each pattern.
    check_count(math.prod(max(length, 1) for length in shape), most if all(shape) else MAX_CELLS)
    array = np.empty([int(length) for length in (shape[::-1] if by_columns else shape)], dtype)
    room = array.reshape(-1).view(np.uint8)
    for start in range(0, len(room), 2**20):  # in pieces, so that memory is needed only once
        piece = room[start : start + 2**20]
        data = file.read(len(piece))
        if len(data) < len(piece):
            raise damaged
        piece[:] = np.frombuffer(data, np.uint8)
    return array.T if by_columns else array
