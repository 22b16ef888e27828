"""A question that can be worked by hand. Sheets, keys, Practice and marking only render these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from nnstudio.core.answers import BY_HAND, Answer, Intermediate
from nnstudio.core.blocks import Block
from nnstudio.core.messages import Joined, Message
from nnstudio.core.values import Value
from nnstudio.core.work import Work

OTHER_NETWORK = Joined()  # the obstacle of a topic that is not about this kind of network


class Question(Value, frozen=True):
    prompt: str
    answer: Answer
    working: tuple[Block, ...]  # for the key
    given: tuple[Block, ...] = ()  # what only this question needs, such as random draws
    tolerance: float = BY_HAND
    intermediates: tuple[Intermediate, ...] = ()
    entry: str = ""  # what to enter in the window, where the prompt asks for more than that
    mistakes: tuple[Intermediate, ...] = ()  # usual wrong answers, each named by what went wrong

    def accepts(self, response: Any) -> bool:
        return self.answer.accepts(response, self.tolerance)


@dataclass(frozen=True)
class Practice:
    """An entry in Practice: a source of small setups, of which its topic's question is asked."""

    title: Message
    draw: Callable[[Generator], Any]  # a setup, with numbers fit for working by hand
    # The problem's rule and numbers in brief, given the setup and the seed. With none, the
    # family's whole description is shown.
    statement: Callable[[Any, int], Sequence[Block]] | None = None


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
    practice: tuple[Practice, ...] = ()
    usual: Callable[[Any], bool] = lambda setup: True  # whether the lecturer finds it ticked
    # The setup for a student's file, where the setup itself would hold the answer.
    without_answer: Callable[[Any], Any] = lambda setup: setup


@dataclass(frozen=True)
class Fact:
    """One of the facts of a finished run, as a goal may name it."""

    label: Message
    options: Mapping[Any, Message] | None = None  # None for a number


def step_topic(
    ask: Callable[[Any, int], Work[Question]],
    obstacle: Callable[[Any], Any],
    practice: tuple[Practice, ...] = (),
) -> Topic:
    tip = Message("The first sweep, or the first update of the weights.")
    return Topic("step", ask, Message("Ask for a worked step"), tip, obstacle, practice=practice)


def verdict_topic(
    ask: Callable[[Any, int], Work[Question]], practice: tuple[Practice, ...] = ()
) -> Topic:
    tip = Message("How the run ends, and why.")
    return Topic("verdict", ask, Message("Ask for the verdict"), tip, practice=practice)
