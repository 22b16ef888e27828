"""About how much memory, or room in a file, values take."""

from typing import Any

import numpy as np

from nnstudio.core.matrix import Matrix
from nnstudio.core.values import ConvertingValue, Value


def unshared_bytes(old: Any, new: Any) -> int:
    """The memory that `old` holds and `new`, a later version of it, does not."""
    if old is new:
        return 0
    if isinstance(old, np.ndarray):
        return old.nbytes
    if isinstance(old, Matrix):
        return 50 * len(old.patch) + unshared_bytes(old.base, getattr(new, "base", None))
    if isinstance(old, tuple):
        others = new if isinstance(new, tuple) else ()
        kept = set(map(id, others))
        return 8 * len(old) + sum(
            unshared_bytes(part, others[k] if k < len(others) else None)
            for k, part in enumerate(old)
            if id(part) not in kept
        )
    if isinstance(old, bytes | str):
        return len(old)
    later = _parts(new)
    return sum(unshared_bytes(part, later.get(name)) for name, part in _parts(old).items())


def saved_bytes(value: Any, counted: set[int]) -> int:
    """The room that its arrays take in a file, beyond those that are `counted`. It adds to them."""
    if isinstance(value, np.ndarray | Matrix):
        if id(value) in counted:
            return 0
        counted.add(id(value))
        return value.base.nbytes if isinstance(value, Matrix) else value.nbytes
    parts = value if isinstance(value, tuple) else _parts(value).values()
    return sum(saved_bytes(part, counted) for part in parts)


def _parts(value: Any) -> dict[str, Any]:
    if isinstance(value, Value):
        return {name: getattr(value, name) for name in value.__struct_fields__}
    if isinstance(value, ConvertingValue):
        return value.arguments()
    return value if isinstance(value, dict) else {}
