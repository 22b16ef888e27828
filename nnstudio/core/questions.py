"""A question that can be worked by hand, with its answer. Sheets and keys only render these."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.blocks import Block
from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Message
from nnstudio.core.values import Value
from nnstudio.core.work import Work

BY_HAND = 5e-3  # what rounding to three decimals at each step can add up to


class _Numbers(Value, frozen=True):
    values: np.ndarray

    def accepts(self, response: ArrayLike, tolerance: float) -> bool:
        """The tolerance is absolute for numbers up to 1, and relative for larger ones."""
        try:
            given = np.asarray(response, float)
        except (TypeError, ValueError):
            return False
        allowed = tolerance * np.maximum(1, np.abs(self.values))
        return given.shape == self.values.shape and bool(
            (abs(given - self.values) <= allowed).all()
        )


class NumberAnswer(_Numbers, frozen=True, tag="number"):
    """`values` has no dimension."""


class VectorAnswer(_Numbers, frozen=True, tag="vector"):
    """One number for each neuron or weight."""


class MatrixAnswer(_Numbers, frozen=True, tag="matrix"):
    """A table of numbers."""


class StateAnswer(_Numbers, frozen=True, tag="state"):
    """Each neuron's output."""


class ChoiceAnswer(Value, frozen=True, tag="choice"):
    options: dict[str, str]  # the words for each key
    right: str

    def accepts(self, response: object, tolerance: float) -> bool:
        return isinstance(response, str) and response == self.right


Answer = NumberAnswer | VectorAnswer | MatrixAnswer | StateAnswer | ChoiceAnswer


class Question(Value, frozen=True):
    prompt: str
    answer: Answer
    working: tuple[Block, ...]  # for the key
    given: tuple[Block, ...] = ()  # what only this question needs, such as random draws
    tolerance: float = BY_HAND

    def accepts(self, response: Any) -> bool:
        return self.answer.accepts(response, self.tolerance)


def verdict_choice(verdict: Verdict, headlines: Mapping[Any, Message]) -> ChoiceAnswer:
    return ChoiceAnswer(
        {str(name): text.translated() for name, text in headlines.items()}, str(verdict.name)
    )


@dataclass(frozen=True)
class Topic:
    """One kind of question that a family can ask of a setup."""

    key: str
    ask: Callable[[Any, int], Work[Question]]  # given the setup and the seed
    # For the lecturer, who may leave it out. With none, it is asked wherever it can be.
    label: Message | None = None
    help: Message | None = None
    obstacle: Callable[[Any], Message | None] = lambda setup: None  # why it cannot be asked
    front: tuple[str, ...] = ()  # views that a student's file opens on, to cover the answer


def step_topic(ask: Callable[[Any, int], Work[Question]], obstacle: Callable[[Any], Any]) -> Topic:
    tip = Message("The first sweep, or the first update of the weights.")
    return Topic("step", ask, Message("Ask for a worked step"), tip, obstacle)


def verdict_topic(ask: Callable[[Any, int], Work[Question]]) -> Topic:
    tip = Message("How the run ends, and why.")
    return Topic("verdict", ask, Message("Ask for the verdict"), tip)
