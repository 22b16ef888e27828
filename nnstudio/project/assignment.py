"""A student's questions and their answers, and the lecturer's key to them."""

import math
from typing import Annotated, Literal

from nnstudio.core.answers import MAX_NUMBERS, MAX_OPTIONS, Goal
from nnstudio.core.blocks import Block
from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.questions import Question
from nnstudio.core.values import Value

MAX_QUESTIONS = 50
MAX_NAME = 120  # characters
MOST_INTERMEDIATES = 100
_DIMENSIONS = {"vector": 1, "state": 1, "matrix": 2}


def _unreadable() -> InputError:
    return InputError("A question is unreadable.")


class Blank(Value, frozen=True):
    """The place for an answer: its kind, size and names, but nothing of what is right."""

    kind: Literal["number", "vector", "matrix", "state", "choice", "goal"]
    name: str = ""  # of an intermediate result
    shape: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    row_labels: tuple[str, ...] = ()
    levels: tuple[float, ...] = ()
    columns: int | None = None
    options: tuple[tuple[str, str], ...] = ()
    goal: Goal | None = None

    def _validate(self) -> None:
        shape = self.shape or (1,)
        if (
            len(self.shape) != _DIMENSIONS.get(self.kind, 0)
            or min(shape) < 1
            or self.size > MAX_NUMBERS
            or len(self.labels) not in (0, shape[-1])
            or len(self.row_labels) not in (0, shape[0])
            or len(self.options) > MAX_OPTIONS
            or not 1 <= (self.columns or 1) <= self.size
            or (self.kind == "state") != bool(self.levels)
            or (self.kind == "goal") != bool(self.goal)
        ):
            raise _unreadable()

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Response(Value, frozen=True):
    """What a student has entered, as typed. For a goal, it is the setup that they offer."""

    cells: tuple[str, ...] = ()  # row by row; for a choice, its key
    working: tuple[tuple[str, ...], ...] = ()  # the cells of each intermediate result
    setup: Setup | None = None
    seed: Annotated[int, SEED] = 0

    @property
    def begun(self) -> bool:
        return self.setup is not None or any(cell.strip() for cell in self.cells)

    @property
    def whole(self) -> bool:
        return self.begun and all(cell.strip() for cell in self.cells)


class PosedQuestion(Value, frozen=True):
    prompt: str
    blank: Blank
    given: tuple[Block, ...] = ()
    working: tuple[Blank, ...] = ()
    solution: Question | None = None  # only where students may check themselves
    entry: str = ""
    response: Response = Response()

    def _validate(self) -> None:
        numeric = all(blank.kind not in ("choice", "goal") for blank in self.working)
        if len(self.working) > MOST_INTERMEDIATES or not numeric:
            raise _unreadable()


class Assignment(Value, frozen=True):
    """One variant, as a student gets it and hands it in."""

    code: str  # by which the key knows the variant
    title: str
    variant: int
    setup: Setup  # as it was handed out
    seed: Annotated[int, SEED]
    questions: tuple[PosedQuestion, ...]
    task: str = ""
    sheet: tuple[Block, ...] = ()  # the settings and conventions, as printed
    student: str = ""

    def _validate(self) -> None:
        if len(self.questions) > MAX_QUESTIONS or len(self.student) > MAX_NAME:
            raise _unreadable()

    def answering(self, index: int, response: Response) -> "Assignment":
        questions = list(self.questions)
        questions[index] = questions[index].replace(response=response)
        return self.replace(questions=tuple(questions))


class SolvedVariant(Value, frozen=True):
    code: str
    setup: Setup
    questions: tuple[Question, ...]


class AnswerKey(Value, frozen=True):
    title: str
    variants: tuple[SolvedVariant, ...]

    def _validate(self) -> None:
        if not self.variants:
            raise _unreadable()
