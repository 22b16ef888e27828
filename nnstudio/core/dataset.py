"""Examples to learn from: a table of patterns, or a series in time."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, Integers, checked_array, frozen
from nnstudio.core.drawings import Drawings
from nnstudio.core.limits import MAX_ROWS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.symbols import numbered
from nnstudio.core.tiling import Tiling
from nnstudio.core.values import Value


class Dataset(Value, frozen=True, tag="table"):
    """One pattern a row. A flat list of numbers stands for one column.

    Without `targets`, it is data for learning without a teacher, and they have no columns.

    `classes` names the classes, if the targets are classes: one for each column where they are
    one-hot, or two for a single column, the first for its low value.

    `gaps` lists the row and the column of each input that was not known. `inputs` holds a mean
    there, which a project takes afresh from its training part.

    `picture_shape` is the rows and columns of pixels, where each pattern is a picture, read row by
    row. `drawings` are those that the data was made from, kept so that they can be changed.
    `tiling` says how the patterns make one picture, where they are its blocks.
    """

    inputs: np.ndarray
    targets: np.ndarray = None  # type: ignore[assignment]
    input_names: tuple[str, ...] = ()
    target_names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    name: str = ""
    gaps: np.ndarray | None = None
    picture_shape: tuple[int, int] | None = None
    drawings: Drawings | None = None
    unused_columns: tuple[str, ...] = ()  # of the file that it was read from
    tiling: Tiling | None = None

    def _validate(self) -> None:
        self._set("inputs", columns_of(self.inputs, Message("Inputs")))
        if self.targets is None:
            self._set("targets", np.empty((len(self.inputs), 0)))
        self._set("targets", columns_of(self.targets, Message("Targets")))
        if len(self.inputs) != len(self.targets):
            raise InputError(
                "There are {inputs} rows of inputs, but {targets} rows of targets.",
                inputs=len(self.inputs),
                targets=len(self.targets),
            )
        if not self.inputs.size:
            raise InputError("The data needs at least one pattern, with an input.")
        outputs = self.targets.shape[1]
        self._set("input_names", _names(self.input_names, self.inputs.shape[1]))
        self._set("target_names", _names(self.target_names, outputs))
        self._set("classes", _names(self.classes, outputs and max(2, outputs)))
        if self.gaps is not None:
            self._set("gaps", _checked_gaps(self.gaps, self.inputs.shape))
        if self.picture_shape is not None:
            self._set("picture_shape", _checked_shape(self.picture_shape, self.inputs.shape[1]))
        if self.drawings is not None:
            _checked_shape(self.picture_shape, self.drawings.pixels.shape[1])
        if self.tiling and self.tiling.table_shape != self.inputs.shape:
            self._set("tiling", None)  # with rows or columns added or removed, it is just a table

    def replace(self, **changes: Any) -> Self:
        """With other inputs, a gap stays one only where its cell is unchanged.

        With another number of inputs, the patterns are no longer pictures.
        """
        if not self.has_targets and "targets" not in changes:
            changes["targets"] = None  # however many rows there will be
        if self.picture_shape and "inputs" in changes:
            changes["inputs"] = columns_of(changes["inputs"], Message("Inputs"))
            if changes["inputs"].shape[1] != self.inputs.shape[1]:
                changes = {"picture_shape": None, "drawings": None, **changes}
        if self.gaps is None or "gaps" in changes or "inputs" not in changes:
            return super().replace(**changes)
        other = super().replace(**changes, gaps=None)
        gaps = self.gaps[(self.gaps < other.inputs.shape).all(axis=1)]
        return other.replace(gaps=gaps[other.inputs[*gaps.T] == self.inputs[*gaps.T]])

    @property
    def has_targets(self) -> bool:
        return bool(self.targets.shape[1])

    def require_targets(self) -> None:
        if not self.has_targets:
            raise InputError(
                "This network learns with a teacher, but the data has no targets to learn from."
            )

    @property
    def known_inputs(self) -> Floats:
        """The inputs, with NaN in the gaps."""
        if self.gaps is None:
            return self.inputs
        inputs = self.inputs.copy()
        inputs[*self.gaps.T] = np.nan
        return inputs

    @property
    def fills(self) -> dict[int, float]:
        """For each input that has gaps, the number that stands in them."""
        gaps = np.empty((0, 2), int) if self.gaps is None else self.gaps
        return dict(zip(gaps[:, 1].tolist(), self.inputs[*gaps.T].tolist(), strict=True))

    def filled_from(self, rows: Integers) -> "Dataset":
        """With the means of these rows alone in the gaps."""
        if self.gaps is None:
            return self
        return self.replace(inputs=with_gaps_filled(self.known_inputs, rows)[0], gaps=self.gaps)

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def size(self) -> int:
        return self.inputs.size + self.targets.size

    @cached_property
    def input_labels(self) -> tuple[str, ...]:
        return self.input_names or numbered("x", self.inputs.shape[1])

    @property
    def target_labels(self) -> tuple[str, ...]:
        outputs = self.targets.shape[1]
        named = self.classes if len(self.classes) == outputs else self.target_names
        return named or numbered("d", outputs)

    @cached_property
    def input_span(self) -> tuple[float, float]:
        """The least and the greatest of all inputs: in pictures, paper and ink."""
        return float(self.inputs.min()), float(self.inputs.max())

    @cached_property
    def binary(self) -> bool:
        """Whether every target is either on (1) or off (0 throughout, or -1 throughout)."""
        return self.has_targets and bool(np.isin(self.targets, (self.off, 1)).all())

    @cached_property
    def off(self) -> float:
        return -1.0 if self.targets.min(initial=0) < 0 else 0.0

    @cached_property
    def labels(self) -> Integers | None:
        """Each pattern's class, counted from 0. None where the targets are not classes."""
        if not self.binary:
            return None
        on = self.targets == 1
        if on.shape[1] == 1:
            return frozen(on[:, 0].astype(np.int64))
        return frozen(on.argmax(axis=1)) if (on.sum(axis=1) == 1).all() else None

    @cached_property
    def telling_inputs(self) -> list[int]:
        """The two inputs that are most correlated with the targets, in their order."""
        step = 1 + len(self) // 500
        x, d = (part[::step] - part[::step].mean(axis=0) for part in (self.inputs, self.targets))
        x, d = (part / (np.linalg.norm(part, axis=0) + 1e-300) for part in (x, d[:, :50]))
        return sorted(np.argsort(-((x.T @ d) ** 2).sum(axis=1), kind="stable")[:2].tolist())

    @property
    def class_labels(self) -> tuple[str, ...]:
        if self.targets.shape[1] != 1:
            return self.target_labels
        return self.classes or (("−1", "+1") if self.off else ("0", "1"))

    @property
    def headers(self) -> list[str]:
        return [*self.input_labels, *self.target_labels]

    def rows(self, count: int = 0) -> Floats:
        """Inputs and then targets, with the last row repeated to make at least `count`.

        A gap is NaN here and in `with_rows`, so that it moves with its row.
        """
        return _extended(np.hstack([self.known_inputs, self.targets]), count)

    def with_rows(self, rows: Floats) -> "Dataset":
        inputs, targets = np.hsplit(rows, [self.inputs.shape[1]])
        inputs, gaps = (inputs, None) if self.gaps is None else with_gaps_filled(inputs)
        return self.replace(inputs=inputs, targets=targets, gaps=gaps)

    def sample(self, count: int) -> "Dataset":
        """So many patterns, always the same ones, that stand for the whole."""
        rows = np.sort(np.random.default_rng(0).choice(len(self), count, replace=False))
        return Dataset(self.inputs[rows], self.targets[rows])


class Series(Value, frozen=True, tag="series"):
    """Values in order of time. `drive` is the input x(t) of the system that gave them."""

    values: np.ndarray
    index: np.ndarray | None = None  # the times, such as years
    drive: np.ndarray | None = None
    value_name: str = ""
    index_name: str = ""
    drive_name: str = ""
    name: str = ""

    def _validate(self) -> None:
        self._set("values", checked_array(self.values, Message("Series"), 1))
        _check_rows(len(self.values))
        if len(self.values) < 3:
            raise InputError("A series needs at least three values.")
        for field, name in (("index", Message("Times")), ("drive", Message("Inputs"))):
            if getattr(self, field) is not None:
                self._set(field, checked_array(getattr(self, field), name, 1))
                if len(getattr(self, field)) != len(self.values):
                    raise InputError("{name}: expected one for each value.", name=name)
        if self.index is not None and (np.diff(self.index) <= 0).any():
            raise InputError(
                "The times must rise, but the time in row {row} does not.",
                row=int((np.diff(self.index) <= 0).argmax()) + 2,
            )

    def __len__(self) -> int:
        return len(self.values)

    @property
    def size(self) -> int:
        return len(self)

    @property
    def times(self) -> Floats:
        return np.arange(1.0, len(self) + 1) if self.index is None else self.index

    @property
    def targets(self) -> Floats:
        return self.values[:, None]

    @property
    def binary(self) -> bool:
        """A series' values are never classes."""
        return False

    @property
    def labels(self) -> None:
        return None

    @property
    def headers(self) -> list[str]:
        drive = [] if self.drive is None else [self.drive_name or "x"]
        return [self.index_name or "t", *drive, self.value_name or "d"]

    def rows(self, count: int = 0) -> Floats:
        """Times, any input, and values. Rows added to make `count` go on at the last interval."""
        drive = [] if self.drive is None else [self.drive]
        rows = _extended(np.column_stack([self.times, *drive, self.values]), count)
        interval = self.times[-1] - self.times[-2]
        rows[len(self) :, 0] += interval * np.arange(1, len(rows) - len(self) + 1)
        return rows

    def with_rows(self, rows: Floats) -> "Series":
        drive = None if self.drive is None else rows[:, 1]
        return self.replace(index=rows[:, 0], drive=drive, values=rows[:, -1])

    def part(self, rows: slice) -> "Series":
        drive = None if self.drive is None else self.drive[rows]
        return self.replace(values=self.values[rows], index=self.times[rows], drive=drive)

    def sample(self, count: int) -> "Series":
        """The beginning, which stands for the whole."""
        return self.part(slice(count))


Data = Dataset | Series


def with_gaps_filled(
    inputs: Floats, rows: Integers | slice = slice(None)
) -> tuple[Floats, Integers]:
    """Each NaN becomes its column's mean over these rows, or 0. It also gives their places."""
    gaps = np.isnan(inputs)
    means = np.nansum(inputs[rows], axis=0) / np.maximum((~gaps[rows]).sum(axis=0), 1)
    return np.where(gaps, means, inputs), np.argwhere(gaps)


def _checked_gaps(gaps: ArrayLike, shape: tuple[int, ...]) -> Integers | None:
    places = checked_array(gaps, Message("Gaps"), 2)
    if places.shape[1] != 2 or not ((places >= 0) & (places < shape) & (places % 1 == 0)).all():
        raise InputError("Each gap is a row and a column of the inputs.")
    return frozen(places.astype(np.int64)) if len(places) else None


def _checked_shape(shape: Any, size: int) -> tuple[int, int]:
    sides = list(shape) if isinstance(shape, tuple | list) else []
    whole = len(sides) == 2 and all(isinstance(s, int | np.integer) and s > 0 for s in sides)
    if not whole or sides[0] * sides[1] != size:
        raise InputError(
            "A picture's rows times its columns must equal the number of inputs, which is {count}.",
            count=size,
        )
    return int(sides[0]), int(sides[1])


def _extended(rows: Floats, count: int) -> Floats:
    return np.pad(rows, ((0, count - len(rows)), (0, 0)), "edge") if count > len(rows) else rows


def columns_of(values: ArrayLike, name: Message) -> Floats:
    """A checked table, in which a flat list of numbers is one column."""
    try:
        flat = np.ndim(values) == 1
    except ValueError:  # ragged rows, which `checked_array` words
        flat = False
    table = checked_array(values, name, 1)[:, None] if flat else checked_array(values, name, 2)
    _check_rows(len(table))
    return table


def _check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(
            "There are {count} rows, and the limit is {limit}.", count=count, limit=MAX_ROWS
        )


def _names(names: Iterable[str], count: int) -> tuple[str, ...]:
    texts = tuple(str(name) for name in names)
    if texts and len(texts) != count:
        raise InputError("Expected {count} names, but got {given}.", count=count, given=len(texts))
    return texts
