"""Checked, read-only arrays, which values and threads can share."""

import ctypes
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Message

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Arrays = dict[str, np.ndarray]


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.flags.writeable = False
    return array


def aligned_zeros(rows: int, columns: int) -> Floats:
    """Starting on a cache line, where vector instructions read it a fifth faster."""
    spare = np.zeros(rows * columns + 7)
    first = -ctypes.addressof(ctypes.c_char.from_buffer(spare.data)) % 64 // 8
    return spare[first : first + rows * columns].reshape(rows, columns)


def aligned_copy(table: Floats) -> Floats:
    copy = aligned_zeros(*table.shape)
    copy[:] = table
    return copy


def checked_array(values: ArrayLike, name: Message, dimensions: int) -> Floats:
    """Finite float64 numbers, read-only. Copies, unless nothing else can change `values`."""
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError
        shareable = array.flags.owndata and not array.flags.writeable
        array = np.array(array, dtype=np.float64, order="C", copy=None if shareable else True)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            "{name}: expected real numbers, in rows of equal length.", name=name
        ) from None
    if array.ndim != dimensions:
        if dimensions == 1:
            raise InputError("{name}: expected one list of numbers.", name=name)
        raise InputError("{name}: expected a table of numbers, in rows and columns.", name=name)
    small = np.vdot(array, array) <= MAX_MAGNITUDE**2  # one quick pass settles nearly every case
    if not small and not -MAX_MAGNITUDE <= array.min() <= array.max() <= MAX_MAGNITUDE:
        place = np.argwhere(~(np.abs(array) <= MAX_MAGNITUDE))[0]
        raise InputError(
            "{name}: entry {place} is {value}; a finite number within ±{limit:g} is needed.",
            name=name,
            place=", ".join(str(index + 1) for index in place),
            value=float(array[tuple(place)]),
            limit=MAX_MAGNITUDE,
        )
    return frozen(array)


def one_per_neuron(values: ArrayLike, size: int, name: Message) -> Floats:
    """A checked vector of `size` numbers. A single number stands for all of them."""
    single = values.ndim == 0 if isinstance(values, np.ndarray) else np.isscalar(values)
    vector = checked_array(np.full(size, values) if single else values, name, 1)
    if len(vector) != size:
        raise InputError(
            "{name}: expected one number for each neuron, {size} in all, but got {count}.",
            name=name,
            size=size,
            count=len(vector),
        )
    return vector


def with_entry(array: NDArray[Any], index: Any, value: ArrayLike) -> NDArray[Any]:
    changed = array.copy()
    changed[index] = value
    return frozen(changed)


def has_forms(arrays: Mapping[str, NDArray[Any]], forms: Mapping[str, NDArray[Any]]) -> bool:
    """Whether arrays from a file have the names, shapes and types of these others."""
    return arrays.keys() == forms.keys() and all(
        (arrays[name].shape, arrays[name].dtype) == (form.shape, form.dtype)
        for name, form in forms.items()
    )


def within_limit(*arrays: NDArray[Any]) -> bool:
    return all((np.abs(array) <= MAX_MAGNITUDE).all() for array in arrays)
