"""A weight matrix whose edited versions share their numbers."""

import weakref
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, aligned_copy, checked_array, frozen
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message

_COPY_UP_TO = 128  # neurons: below this a copy is cheaper than a patch
_LONGEST_PATCH = 4096
_TILE = 128
_SPARSE = 16  # a neuron that feeds at most one in so many has few links
LINK = np.dtype([("neuron", np.uint64), ("weight", np.float64)])
NO_LINKS = frozen(np.empty((0, 0), LINK))


class Matrix:
    """A square `base` with a `patch` of edited entries, so an edit costs no copy of the base."""

    def __init__(self, base: Floats, patch: Mapping[tuple[int, int], float] | None = None) -> None:
        self.base = base
        self.patch = dict(patch or {})
        self._dense: weakref.ref[Floats] | None = None
        self._transposed: weakref.ref[Floats] | None = None

    @classmethod
    def of(cls, values: "ArrayLike | Matrix") -> "Matrix":
        if isinstance(values, Matrix):
            return values
        if hasattr(values, "shape") and np.ndim(values):
            check_size(np.shape(values)[0])
        base = checked_array(values, Message("Weights"), 2)
        rows, columns = base.shape
        if rows != columns:
            raise InputError(
                "The weight matrix must be square, but it is {rows} × {columns}.",
                rows=rows,
                columns=columns,
            )
        check_size(rows)
        return cls(frozen(aligned_copy(base)))

    def __len__(self) -> int:
        return len(self.base)

    def __getitem__(self, entry: tuple[int, int]) -> float:
        return self.patch.get(entry, float(self.base[entry]))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Matrix) or len(self) != len(other):
            return False
        if self.base is other.base:
            return all(self[entry] == other[entry] for entry in self.patch | other.patch)
        if self.patch or other.patch:
            return all(np.array_equal(self.row(i), other.row(i)) for i in range(len(self)))
        bands = (slice(top, top + _TILE) for top in range(0, len(self), _TILE))
        return all(np.array_equal(self.base[band], other.base[band]) for band in bands)

    def __reduce__(self) -> tuple[Any, ...]:
        return Matrix.of, (self.dense(),)

    def row(self, i: int) -> Floats:
        return self.part(slice(i, i + 1), slice(None))[0]

    def part(self, rows: slice, columns: slice) -> Floats:
        """A copy of a rectangle, at the cost of that rectangle alone."""
        part = aligned_copy(self.base[rows, columns])
        down, across = range(len(self))[rows], range(len(self))[columns]
        for (i, j), weight in self.patch.items():
            if i in down and j in across:
                part[down.index(i), across.index(j)] = weight
        return part

    def pooled(self, stride: int) -> Floats:
        """The strongest weight of each tile, so that a thumbnail loses no link."""
        firsts, tiles = np.arange(0, len(self), stride), []
        for top in firsts:
            band = self.part(slice(top, top + stride), slice(None))
            highest = np.maximum.reduceat(band.max(axis=0), firsts)
            lowest = np.minimum.reduceat(band.min(axis=0), firsts)
            tiles.append(np.where(highest >= -lowest, highest, lowest))
        return np.array(tiles)

    def dense(self) -> Floats:
        """The whole matrix, read-only. With a patch this is a copy, kept only while in use."""
        if not self.patch:
            return self.base
        dense = self._dense() if self._dense else None
        if dense is None:
            dense = frozen(self.part(slice(None), slice(None)))
            self._dense = weakref.ref(dense)
        return dense

    def transposed(self) -> Floats:
        """Contiguous and read-only. Unless symmetric this is a copy, kept only while in use."""
        if self.symmetric:
            return self.dense()
        transposed = self._transposed() if self._transposed else None
        if transposed is None:
            transposed = frozen(aligned_copy(self.dense().T))
            self._transposed = weakref.ref(transposed)
        return transposed

    def with_entries(self, entries: Mapping[tuple[int, int], float]) -> "Matrix":
        checked_array(list(entries.values()), Message("Weights"), 1)
        edited = Matrix(self.base, self.patch | {at: float(w) for at, w in entries.items()})
        if len(self) <= _COPY_UP_TO or len(edited.patch) > _LONGEST_PATCH:
            return Matrix(edited.dense())
        if self.__dict__.get("symmetric"):
            edited.__dict__["symmetric"] = all(edited[j, i] == edited[i, j] for i, j in entries)
        return edited

    @cached_property
    def diagonal(self) -> Floats:
        diagonal = self.base.diagonal().copy()
        for (i, j), weight in self.patch.items():
            if i == j:
                diagonal[i] = weight
        return frozen(diagonal)

    @cached_property
    def symmetric(self) -> bool:
        return self.asymmetry is None

    @cached_property
    def asymmetry(self) -> tuple[int, int] | None:
        """An entry that differs from its mirror, if there is one."""
        dense = self.dense()
        for top in range(0, len(self), _TILE):  # tiles, because a whole transpose thrashes caches
            for left in range(top, len(self), _TILE):
                rows, columns = slice(top, top + _TILE), slice(left, left + _TILE)
                differs = dense[rows, columns] != dense[columns, rows].T
                if differs.any():
                    i, j = np.argwhere(differs)[0]
                    return top + int(i), left + int(j)
        return None

    @cached_property
    def sparse_links(self) -> np.ndarray:
        """Row j has a LINK to each neuron that j feeds, and is filled up with links of no weight.

        It is NO_LINKS unless all neurons have few links, as in a lattice.
        """
        outgoing, fed = self.transposed(), []
        for weights in outgoing:
            fed.append(np.flatnonzero(weights != 0))
            if len(fed[-1]) * _SPARSE > len(self):
                return NO_LINKS
        links = np.zeros((len(self), max(map(len, fed))), LINK)
        for j, neurons in enumerate(fed):
            links["neuron"][j, : len(neurons)] = neurons
            links["weight"][j, : len(neurons)] = outgoing[j, neurons]
        return frozen(links)

    @cached_property
    def row_sums(self) -> Floats:
        return frozen(self.dense().sum(axis=1))

    @cached_property
    def row_scale(self) -> Floats:
        """The sum of |w_ij| over each row: the scale against which a field counts as zero."""
        dense = self.dense()
        bands = (dense[top : top + _TILE] for top in range(0, len(self), _TILE))
        return frozen(np.concatenate([np.abs(band).sum(axis=1) for band in bands]))


def check_size(neurons: int) -> None:
    if not 1 <= neurons <= MAX_NEURONS:
        raise InputError(
            "A network has from 1 to {limit} neurons, not {count}.",
            limit=MAX_NEURONS,
            count=neurons,
        )
