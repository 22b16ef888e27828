"""The real matrices in MATLAB's binary .mat files, versions 5 to 7."""

import math
import re
import struct
import zlib
from collections.abc import Iterator

import numpy as np

from nnstudio.core.limits import MAX_CELLS, MAX_PARTS
from nnstudio.core.messages import InputError, Message
from nnstudio.files.notations import add_part
from nnstudio.files.sheet import Sheet, check_count
from nnstudio.files.variables import table_or_cause

MAGIC = (b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT")
_MATRIX, _COMPRESSED = 14, 15
_NUMERIC_CLASSES = range(6, 16)
_COMPLEX = 0x800
_OTHER_CLASSES = {
    1: Message("It is a cell array. Save its matrices as variables of their own."),
    2: Message("It is a struct. Save its fields as variables, with the option -struct."),
    4: Message("It is text."),
    5: Message("It is a sparse matrix. Convert it with full() before saving."),
}
_OBJECT = Message("It is a table or another object. Save its numbers as a matrix.")
_OPAQUE = 17  # a class that states no dimensions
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


def is_version_4(head: bytes) -> bool:
    """It has no signature, only a first variable's type, size and name."""
    for order in "<>" if len(head) > 21 else "":
        kind, _, _, imaginary, length = struct.unpack_from(order + "5I", head)
        name = head[20 : 20 + length]
        if kind % 1000 < 53 and kind < 2000 and imaginary < 2 and re.fullmatch(rb"\w+\0", name):
            return True
    return False


def read_mat(data: bytes) -> dict[str, Sheet | Message]:
    """Each variable's table, or why it cannot be read."""
    if is_version_4(data[:200]) or data.startswith(MAGIC[1]):
        raise InputError(
            "This MAT-file is of version {version}, which cannot be read. Save it with the "
            "option -v7.",
            version="7.3" if data.startswith(MAGIC[1]) else "4",
        )
    if data[126:128] != b"IM":
        raise InputError("This kind of MAT-file cannot be read. Save it with the option -v7.")
    parts: dict[str, Sheet | Message] = {}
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
            sizes = b"" if flags & 0xFF == _OPAQUE else next(fields)[1]
            shape = np.frombuffer(sizes, "<u4")[:8].tolist()
            name = bytes(next(fields)[1]).decode("latin-1")
            if cause := _obstacle(flags):
                if name and len(parts) < MAX_PARTS // 2:
                    add_part(parts, name, cause)
                continue
            numbers += math.prod(shape)
            check_count(numbers)
            stored_as, values = next(fields)
            if name and math.prod(shape) > 1:
                array = np.frombuffer(values, "<" + _TYPES[stored_as]).reshape(shape, order="F")
                stack = np.moveaxis(array, 2, 0) if array.ndim == 3 else array
                add_part(parts, name, table_or_cause(stack))
    except InputError:
        raise
    except (struct.error, zlib.error, StopIteration, KeyError, ValueError):
        raise InputError("This MAT-file is damaged.") from None
    return parts


def _obstacle(flags: int) -> Message | None:
    if flags & 0xFF not in _NUMERIC_CLASSES:
        return _OTHER_CLASSES.get(flags & 0xFF, _OBJECT)
    return Message("It holds complex numbers.") if flags & _COMPLEX else None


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
