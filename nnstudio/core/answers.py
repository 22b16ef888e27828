"""The kinds of answer that a question can expect, and what counts as right."""

from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.engine import Verdict
from nnstudio.core.messages import InputError, Label, Message, label_text
from nnstudio.core.values import Value

BY_HAND = 5e-3  # what rounding to three decimals at each step can add up to
MAX_NUMBERS = 4096  # in one answer
MAX_OPTIONS = 40
_THIRD_DECIMAL = 5.01e-4

if TYPE_CHECKING:  # a number or lists may be given, and are kept as an array
    Array = Any
else:
    Array = np.ndarray


class Numbers(Value, frozen=True):
    dimensions: ClassVar[int]

    values: Array
    labels: tuple[str, ...] = ()  # of the entries, or of a matrix's columns
    before: Array | None = None  # of updated values: then it is the change that must be right

    def _validate(self) -> None:
        self._set("values", checked_array(self.values, Message("Answer"), self.dimensions))
        self._set("labels", tuple(self.labels))
        if self.before is not None:
            self._set("before", checked_array(self.before, Message("Answer"), self.dimensions))
        shape = self.values.shape
        if (
            not self.values.size
            or len(self.labels) not in (0, shape[-1] if shape else 1)
            or (self.before is not None and self.before.shape != shape)
        ):
            raise InputError("An answer needs numbers, and as many names as numbers.")

    def allowed(self, tolerance: float) -> Floats:
        """A share of each number, but no less than rounding to three decimals can cost.

        That allowance shrinks with the numbers, so that zeros never pass for small changes.
        """
        sizes = np.abs(self.values - (0 if self.before is None else self.before))
        largest = float(sizes.max()) or 1.0
        rounding = max(largest / 20, _THIRD_DECIMAL if largest >= 4 * _THIRD_DECIMAL else 0)
        whole = (self.values == self.values.round()).all()  # as counts are, however large
        allowed = np.maximum(min(tolerance, rounding), tolerance * sizes * (not whole))
        # Beside large numbers, a small one must still have its sign and about its size.
        half = np.where(sizes > 0, np.maximum(sizes / 2, 2 * _THIRD_DECIMAL), np.inf)
        return np.minimum(allowed, half) + 1e-12

    def wrong_entries(self, response: ArrayLike, tolerance: float = BY_HAND) -> np.ndarray:
        """True where the response is wrong: everywhere, if it has another shape."""
        try:
            given = np.asarray(response, float)
        except (TypeError, ValueError):
            return np.ones(self.values.shape, bool)
        if given.shape != self.values.shape:
            return np.ones(self.values.shape, bool)
        return np.asarray(~(np.abs(given - self.values) <= self.allowed(tolerance)))

    def accepts(self, response: Any, tolerance: float = BY_HAND) -> bool:
        return not self.wrong_entries(response, tolerance).any()


class NumberAnswer(Numbers, frozen=True, tag="number"):
    dimensions: ClassVar = 0


class VectorAnswer(Numbers, frozen=True, tag="vector"):
    """One number for each neuron or weight."""

    dimensions: ClassVar = 1


class MatrixAnswer(Numbers, frozen=True, tag="matrix"):
    dimensions: ClassVar = 2

    row_labels: tuple[str, ...] = ()

    def _validate(self) -> None:
        super()._validate()
        self._set("row_labels", tuple(self.row_labels))
        if len(self.row_labels) not in (0, len(self.values)):
            raise InputError("An answer needs numbers, and as many names as numbers.")


class StateAnswer(Numbers, frozen=True, tag="state"):
    """Each neuron's output, which the student sets by clicking through the `levels`."""

    dimensions: ClassVar = 1

    levels: tuple[float, ...] = (-1.0, 1.0)
    columns: int | None = None  # of the picture that the state is, if it is one

    def _validate(self) -> None:
        super()._validate()
        self._set("levels", tuple(map(float, self.levels)))
        known = np.isclose(self.values[:, None], self.levels).any(axis=1).all()
        if not known or not 1 <= (self.columns or 1) <= len(self.values):
            raise InputError("A state holds only the values that its neurons can take.")

    def allowed(self, tolerance: float) -> Floats:
        gap = np.diff(sorted(self.levels)).min(initial=2)
        return np.full(len(self.values), min(BY_HAND, gap / 4))


class ChoiceAnswer(Value, frozen=True, tag="choice"):
    options: tuple[tuple[str, str], ...]  # keys and their words; a dict will do
    right: str

    def _validate(self) -> None:
        words = dict(self.options)
        self._set("options", tuple(words.items()))
        if not 2 <= len(words) <= MAX_OPTIONS or self.right not in words:
            raise InputError(
                "A choice needs from 2 to {limit} options, one of them right.", limit=MAX_OPTIONS
            )

    def accepts(self, response: Any, tolerance: float = 0) -> bool:
        return isinstance(response, str) and response == self.right


class Condition(Value, frozen=True):
    """On one of the facts that `Engine.concluding` gives, which `nnstudio run --json` prints."""

    fact: str
    relation: Literal["=", "<", ">"]
    value: float | str

    def holds(self, facts: Mapping[str, Any]) -> bool:
        found = facts.get(self.fact)
        if isinstance(self.value, str):
            return self.relation == "=" and isinstance(found, str) and found == self.value
        if not isinstance(found, Real):
            return False
        difference = float(found) - self.value
        return {"=": abs(difference) < 1e-9, "<": difference < 0, ">": difference > 0}[
            self.relation
        ]


class Goal(Value, frozen=True, tag="goal"):
    """The student changes the setup until its run ends so. The response is that run's facts."""

    conditions: tuple[Condition, ...]
    kept: tuple[str, ...] = ()  # dotted paths of the parts of the setup that must not change

    def _validate(self) -> None:
        self._set("conditions", tuple(self.conditions))
        self._set("kept", tuple(self.kept))
        if not self.conditions or any("._" in f".{path}" for path in self.kept):
            raise InputError("A goal needs a condition.")

    def accepts(self, response: Any, tolerance: float = 0) -> bool:
        return isinstance(response, Mapping) and all(c.holds(response) for c in self.conditions)


NumericAnswer = NumberAnswer | VectorAnswer | MatrixAnswer | StateAnswer
Answer = NumericAnswer | ChoiceAnswer | Goal


class Intermediate(Value, frozen=True):
    """A result on the way to an answer. Listed in order, they show where working goes wrong."""

    name: str  # plain text, such as "Weighted sums u"
    answer: NumericAnswer


def choice(*options: Label, right: int) -> ChoiceAnswer:
    """`right` counts from 0."""
    return ChoiceAnswer(
        tuple((str(k), label_text(option)) for k, option in enumerate(options)), str(right)
    )


def yes_or_no(yes: bool) -> ChoiceAnswer:
    return choice(Message("Yes"), Message("No"), right=int(not yes))


def verdict_choice(verdict: Verdict, headlines: Mapping[Any, Message]) -> ChoiceAnswer:
    words = {str(name): text.translated() for name, text in headlines.items()}
    words.setdefault(str(verdict.name), verdict.headline.translated())
    return ChoiceAnswer(tuple(words.items()), str(verdict.name))
