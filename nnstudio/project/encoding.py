"""Values as JSON and named arrays, and back. The JSON follows the values' own fields."""

from collections.abc import Callable
from functools import cache
from typing import Any

import msgspec
import numpy as np

from nnstudio.core.engine import Checkpoint, Setup
from nnstudio.core.matrix import Matrix
from nnstudio.core.values import ConvertingValue, same
from nnstudio.families import FAMILIES

_LARGEST_INLINE = 256  # numbers: a network of 16 neurons can still be read in the JSON
_LARGEST_REPEATED = 32  # numbers, that are written inline each time
# Values check, and may copy, the arrays that they get. This bounds what a small file can claim.
_MOST_REUSES = 20_000


class ValueEncoder:
    """Equal arrays are kept once, since a run's stages and a report's scenes share their data."""

    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self._alike: dict[tuple[Any, ...], list[str]] = {}
        self._reuses = 0

    def encode(self, value: Any) -> bytes:
        text = msgspec.json.encode(value, enc_hook=self._plain, order="deterministic")
        return msgspec.json.format(text, indent=1)

    def _plain(self, value: Any) -> Any:
        if isinstance(value, ConvertingValue):
            return value.arguments()
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Matrix):
            value = value.dense()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A project file cannot hold a {type(value).__name__}")
        return self._array(np.asarray(value, order="C"))

    def _array(self, array: np.ndarray) -> Any:
        glimpse = array.shape, array.dtype, array.ravel()[:: 1 + array.size // 64].tobytes()
        repeated = glimpse in self._alike
        names = self._alike.setdefault(glimpse, [])
        longest = _LARGEST_REPEATED if repeated else _LARGEST_INLINE
        if 0 < array.size <= longest and np.isfinite(array).all():
            return array.tolist()
        if array.dtype == np.float64 and self._reuses < _MOST_REUSES:
            for name in names:
                if same(self.arrays[name], array):
                    self._reuses += 1
                    return name
        names.append(f"arrays/{len(self.arrays)}.npy")
        self.arrays[names[-1]] = array
        return names[-1]


class ValueDecoder:
    """`read` gives a named array, and may be asked for each name once."""

    def __init__(self, read: Callable[[str], np.ndarray]) -> None:
        self._read = read
        self._arrays: dict[str, np.ndarray] = {}
        self._matrices: dict[str, Matrix] = {}
        self._reuses = 0

    def decode(self, plain: Any, kind: Any) -> Any:
        return msgspec.convert(plain, kind, dec_hook=self._built)

    def _built(self, kind: Any, plain: Any) -> Any:
        if kind is Setup:
            return self.decode(plain, FAMILIES[plain["type"]].setup_type)
        if kind is Checkpoint:
            return self.decode(plain, FAMILIES[plain["type"]].checkpoint_type)
        if ConvertingValue in kind.__mro__:
            given = msgspec.structs.asdict(self.decode(plain, saved_form(kind)))
            return kind(**{name: v for name, v in given.items() if v is not msgspec.UNSET})
        if kind is not Matrix:
            return self._array(plain)
        if not isinstance(plain, str):
            return Matrix.of(np.array(plain))
        if plain not in self._matrices:
            self._matrices[plain] = Matrix.of(self._array(plain))
        return self._matrices[plain]

    def _array(self, plain: Any) -> np.ndarray:
        if not isinstance(plain, str):
            return np.array(plain)
        if plain in self._arrays and self._reuses < _MOST_REUSES:
            self._reuses += 1
            return self._arrays[plain]
        array = self._read(plain)
        if array.dtype == np.float64 and array.flags.c_contiguous:  # which values share as it is
            self._arrays[plain] = array
        return array


@cache
def saved_form(kind: Any) -> Any:
    """A struct of its arguments. Those that a file leaves out take the constructor's defaults."""
    fields = [(name, saved, msgspec.UNSET) for name, saved in kind.saved_types.items()]
    return msgspec.defstruct(kind.__name__, fields, forbid_unknown_fields=True)
