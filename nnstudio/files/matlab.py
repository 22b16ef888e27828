"""The real matrices in MATLAB's binary .mat files, versions 5 to 7."""

import math
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from nnstudio.core.limits import MAX_CELLS, MAX_PARTS
from nnstudio.core.messages import InputError
from nnstudio.files.notations import add_part
from nnstudio.files.sheet import Sheet, check_count

MAGIC = (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")
_MATRIX, _COMPRESSED = 14, 15
_NUMERIC_CLASSES = range(6, 16)
_COMPLEX = 0x800
_TYPES = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}


def read_mat(data: bytes) -> dict[str, Sheet]:
    if data.startswith(MAGIC[1]) or data[126:128] != b"IM":
        raise InputError("This kind of MAT-file cannot be read. Save it with the option -v7.")
    parts: dict[str, Sheet] = {}
    room = 8 * MAX_CELLS
    numbers = 0
    try:
        variables = zip(range(10 * MAX_PARTS), _elements(memoryview(data)[128:]), strict=False)
        for _, (kind, content) in variables:
            if kind == _COMPRESSED:
                size = struct.unpack("<II", zlib.decompressobj().decompress(content, 8))[1]
                room -= size
                check_count(MAX_CELLS - room // 8)
                unpacked = zlib.decompressobj().decompress(content, size + 8)
                kind, content = next(_elements(memoryview(unpacked)))
            if kind != _MATRIX or not content:
                continue
            fields = _elements(content)
            flags = struct.unpack_from("<I", next(fields)[1])[0]
            if flags & 0xFF not in _NUMERIC_CLASSES or flags & _COMPLEX:
                continue
            shape = np.frombuffer(next(fields)[1], "<u4")[:8].tolist()
            name = bytes(next(fields)[1]).decode("latin-1")
            numbers += math.prod(shape)
            check_count(numbers)
            stored_as, values = next(fields)
            if name and math.prod(shape) > 1:
                array = np.frombuffer(values, "<" + _TYPES[stored_as]).reshape(shape, order="F")
                stack = np.moveaxis(array, 2, 0) if array.ndim == 3 else array
                add_part(parts, name, Sheet.of(stack))
    except InputError:
        raise
    except (struct.error, zlib.error, StopIteration, KeyError, ValueError):
        raise InputError("This MAT-file is damaged.") from None
    return parts


def _elements(data: memoryview) -> Iterator[tuple[int, memoryview]]:
    position = 0
    while position < len(data):
        kind, size = struct.unpack_from("<II", data, position)
        if kind >> 16:  # up to four bytes share the tag's eight
            yield kind & 0xFFFF, data[position + 4 : position + 4 + (kind >> 16)]
            position += 8
        else:
            yield kind, data[position + 8 : position + 8 + size]
            position += 8 + size + (0 if kind == _COMPRESSED else -size % 8)
