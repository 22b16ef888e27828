"""Posing a question without its answer, and saying whether, where and how a response is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnstudio.core.answers import (
    BY_HAND,
    Answer,
    ChoiceAnswer,
    Goal,
    MatrixAnswer,
    Numbers,
    StateAnswer,
)
from nnstudio.core.arrays import Floats
from nnstudio.core.blocks import Block, Grid
from nnstudio.core.grids import exact
from nnstudio.core.messages import InputError, Joined, Message, tr
from nnstudio.core.numbers import parse_number
from nnstudio.core.questions import Question
from nnstudio.project.assignment import Blank, PosedQuestion, Response

NO_ANSWER = Message("There is no answer.")
RIGHT = Message("Right.")
_NEARLY = 4  # times the allowance for rounding


@dataclass(frozen=True)
class Judgement:
    right: bool
    words: Message  # alike for the same mistake in any variant, so that marking can count them
    cell: int | None = None  # the first wrong one
    intermediate: int | None = None  # that the cell belongs to; None for the answer itself
    complete: bool = True  # False if there is nothing yet to call right or wrong


def blank_for(answer: Answer, name: str = "") -> Blank:
    if isinstance(answer, ChoiceAnswer):
        return Blank("choice", options=answer.options)
    if isinstance(answer, Goal):
        return Blank("goal", goal=answer)
    shape, labels = answer.values.shape, answer.labels
    if isinstance(answer, StateAnswer):
        return Blank("state", name, shape, labels, levels=answer.levels, columns=answer.columns)
    if isinstance(answer, MatrixAnswer):
        return Blank("matrix", name, shape, labels, answer.row_labels)
    return Blank("vector" if shape else "number", name, shape, labels)


def posed(question: Question, solved: bool) -> PosedQuestion:
    return PosedQuestion(
        question.prompt,
        blank_for(question.answer),
        question.given,
        tuple(blank_for(each.answer, each.name) for each in question.intermediates),
        question if solved else None,
        question.entry,
    )


def right_cells(answer: Answer) -> tuple[str, ...]:
    if isinstance(answer, Numbers):
        return tuple(exact(float(value)) for value in answer.values.flat)
    return (answer.right,) if isinstance(answer, ChoiceAnswer) else ()


def judged(question: Question, response: Response) -> Judgement:
    """Of anything but a goal. The answer alone decides; the working only locates a mistake."""
    answer = question.answer
    if not response.begun:
        return Judgement(False, NO_ANSWER, complete=False)
    if not isinstance(answer, Numbers):
        assert isinstance(answer, ChoiceAnswer)
        if len(response.cells) == 1 and answer.accepts(response.cells[0]):
            return Judgement(True, RIGHT)
        chosen = dict(answer.options).get("".join(response.cells), "?")
        return Judgement(False, Message("“{option}” is not right.", option=chosen))
    given = _numbers(response.cells, answer)
    if (gap := _first(np.isnan(given))) is not None:
        return Judgement(False, _unreadable(response.cells, gap), gap, complete=False)
    wrong = _first(answer.wrong_entries(given, question.tolerance))
    if slip := first_slip(question, response):
        if wrong is None:
            return Judgement(True, Joined(RIGHT, slip.words), slip.cell, slip.intermediate)
        return slip
    if wrong is None:
        return Judgement(True, RIGHT)
    for mistake in question.mistakes:
        if mistake.answer.accepts(given, question.tolerance):
            return Judgement(False, Joined(mistake.name), wrong)
    return Judgement(False, _mistake(answer, given, wrong, question.tolerance), wrong)


def first_slip(question: Question, response: Response) -> Judgement | None:
    """The first intermediate result that is typed in and wrong."""
    pairs = zip(question.intermediates, response.working, strict=False)
    for index, (intermediate, cells) in enumerate(pairs):
        answer = intermediate.answer
        if len(cells) != answer.values.size:
            continue
        typed = np.array([bool(cell.strip()) for cell in cells])
        wrong = answer.wrong_entries(_numbers(cells, answer), question.tolerance).ravel() & typed
        if (cell := _first(wrong)) is not None:
            words = Message("The working first goes wrong at “{name}”.", name=intermediate.name)
            return Judgement(False, words, cell, index)
    return None


def _first(flags: np.ndarray) -> int | None:
    return int(flags.argmax()) if flags.any() else None


def _numbers(cells: Sequence[str], answer: Numbers) -> Floats:
    """In the answer's shape, with NaN for what is no number."""

    def read(cell: str) -> float:
        try:
            return parse_number(cell)
        except InputError:
            return np.nan

    if len(cells) != answer.values.size:
        return np.full(answer.values.shape, np.nan)
    return np.array([read(cell) for cell in cells]).reshape(answer.values.shape)


def _unreadable(cells: Sequence[str], index: int) -> Message:
    if text := " ".join("".join(cells[index : index + 1]).split()):
        try:
            parse_number(text)
        except InputError as error:
            return error.message
    return Message("A part of the answer is missing.")


def _mistake(answer: Numbers, given: Floats, wrong: int, tolerance: float) -> Message:
    before = 0 if answer.before is None else answer.before
    if answer.before is not None and answer.accepts(2 * before - given, tolerance):
        return Message("The changes have the wrong sign.")
    if answer.before is not None and np.allclose(given, before):
        return Message("These are still the values from before the step.")
    if answer.accepts(-given, tolerance):
        return Message("The sign is wrong.")
    if given.ndim == 2 and answer.accepts(given.T, tolerance):
        return Message("The rows and the columns are swapped.")
    places = np.argwhere(answer.wrong_entries(given, tolerance))
    if given.ndim == 2 and len(given) == given.shape[1] > 1 and not np.diff(places).any():
        return Message("Only the diagonal is wrong.")
    close = (np.abs(given - answer.values) <= _NEARLY * answer.allowed(tolerance)).all()
    if close and tolerance >= BY_HAND:  # a stricter question has said how many decimals to keep
        return Message("That is close, but not close enough. Keep four decimals as you work.")
    if _has_common_factor(answer, given - before, tolerance):
        if answer.before is None:
            return Message("All the numbers are off by the same factor.")
        return Message("All the changes are off by the same factor.")
    if given.size == 1:
        return Message("That is not right.")
    if given.ndim == 2:
        row, column = divmod(wrong, given.shape[1])
        return Message(
            "The first wrong entry is in row {row}, column {column}.",
            row=row + 1,
            column=column + 1,
        )
    if answer.labels:
        return Message("The first wrong entry is {name}.", name=answer.labels[wrong])
    return Message("The first wrong entry is number {place}.", place=wrong + 1)


def _has_common_factor(answer: Numbers, given: Floats, tolerance: float) -> bool:
    """As when the rate, or a division by N, is forgotten. `given` is less any values before."""
    before = 0 if answer.before is None else answer.before
    right = answer.values - before
    if isinstance(answer, StateAnswer) or np.count_nonzero(right) < 2 or not np.any(given):
        return False
    with np.errstate(all="ignore"):
        scaled = given * (right * right).sum() / (given * right).sum()
    return answer.accepts(before + scaled, tolerance)


def beside_the_key(question: Question, response: Response) -> list[Block]:
    """A response and the right answer, for the lecturer."""
    answer, theirs, key = question.answer, tr("Student's answer"), tr("Right answer")
    if isinstance(answer, ChoiceAnswer):
        words = dict(answer.options)
        return [
            Grid((theirs, key), ((words.get("".join(response.cells), ""), words[answer.right]),))
        ]
    if not isinstance(answer, Numbers):
        return []
    right = right_cells(answer)
    typed = response.cells if len(response.cells) == len(right) else ("",) * len(right)
    width = answer.values.shape[-1] if answer.values.ndim else 1
    names = answer.labels or tuple(str(k + 1) for k in range(width))
    if answer.values.ndim < 2:
        lines = [("", *names), (theirs, *typed), (key, *right)]
        lines = lines if 1 < width <= 6 else list(zip(*lines, strict=True))
        return [Grid(lines[0], tuple(lines[1:]))]
    wrong = answer.wrong_entries(_numbers(typed, answer), question.tolerance).ravel()
    cells = [
        f"{given} → {value}".strip() if differs else given
        for given, value, differs in zip(typed, right, wrong, strict=True)
    ]
    assert isinstance(answer, MatrixAnswer)
    rows = answer.row_labels or tuple(str(k + 1) for k in range(len(answer.values)))
    table = tuple((name, *cells[k * width : (k + 1) * width]) for k, name in enumerate(rows))
    caption = tr("An arrow points from each wrong entry to the right one.") if wrong.any() else ""
    return [Grid(("", *names), table, caption)]
