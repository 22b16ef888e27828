"""The base of every model value."""

from functools import partial
from typing import Any, ClassVar, Self

import msgspec
import numpy as np

from nnstudio.core.parameters import parameters


class Value(msgspec.Struct, frozen=True, eq=False, dict=True, forbid_unknown_fields=True):
    """Immutable, compared by content, and validated when built, replaced or read from a file.

    Annotate an array field as plain `np.ndarray`, which the project file knows how to hold.
    """

    def __post_init__(self) -> None:
        for name, parameter in parameters(type(self)).items():
            self._set(name, parameter.checked(getattr(self, name)))
        self._validate()

    def _validate(self) -> None:
        """Check what declarations cannot, and bring fields to their normal form with `_set`."""

    def _set(self, name: str, value: Any) -> None:
        msgspec.structs.force_setattr(self, name, value)

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**msgspec.structs.asdict(self), **changes})

    def __eq__(self, other: Any) -> bool:
        return type(self) is type(other) and all(
            same(getattr(self, name), getattr(other, name)) for name in self.__struct_fields__
        )

    def __ne__(self, other: Any) -> bool:
        return not self == other  # a Struct's own would compare by identity


class ConvertingValue:
    """A value whose constructor converts its arguments, which a `Value`'s cannot."""

    # The type in which a file holds each argument.
    saved_types: ClassVar[dict[str, Any]]

    def arguments(self) -> dict[str, Any]:
        """The constructor's arguments that give this value."""
        raise NotImplementedError

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.arguments(), **changes})

    def __setattr__(self, name: str, value: Any) -> None:
        kind = type(self).__name__.lower()
        raise AttributeError(f"A {kind} cannot be changed; replace() gives an edited one.")

    def __reduce__(self) -> tuple[Any, ...]:
        """Through the constructor, so that the arrays are read-only in another process too."""
        return partial(type(self), **self.arguments()), ()

    def __eq__(self, other: Any) -> bool:
        return type(self) is type(other) and same(self.arguments(), other.arguments())


def same(first: Any, second: Any) -> bool:
    """Equality that understands arrays, and is instant for the parts that versions share."""
    if first is second:
        return True
    if isinstance(first, np.ndarray) or isinstance(second, np.ndarray):
        return np.array_equal(first, second) or _same_with_gaps(first, second)
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(same(first[k], second[k]) for k in first)
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(same, first, second))
    return bool(first == second)


def _same_with_gaps(first: Any, second: Any) -> bool:
    """A run's curves hold NaN where they have no value."""
    floats = all(isinstance(a, np.ndarray) and a.dtype.kind == "f" for a in (first, second))
    gaps = floats and first.shape == second.shape and np.isnan(first).any()
    return bool(gaps and np.array_equal(first, second, equal_nan=True))


def replace_at(root: Any, path: str, value: Any) -> Any:
    """A copy of `root` with the field at a dotted path, such as "network.gain", replaced."""
    name, _, rest = path.partition(".")
    return root.replace(**{name: replace_at(getattr(root, name), rest, value) if rest else value})
