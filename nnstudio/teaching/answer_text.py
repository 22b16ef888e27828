"""Right answers as a lesson's author types them."""

import re
from collections.abc import Sequence

import numpy as np

from nnstudio.core.answers import (
    MAX_NUMBERS,
    Answer,
    ChoiceAnswer,
    Intermediate,
    MatrixAnswer,
    NumberAnswer,
    Numbers,
    StateAnswer,
    VectorAnswer,
    choice,
)
from nnstudio.core.grids import exact
from nnstudio.core.messages import InputError
from nnstudio.core.numbers import parse_number
from nnstudio.project.assignment import MOST_INTERMEDIATES

_BETWEEN = re.compile(r",?[\s;&]+")  # a comma with no space after it is a decimal mark
_COMMAS_SEPARATE = re.compile(r",[-−+]|,\d+[,.]\d|\.\d+,\d")  # unless no number is written so


def written(answer: Answer | None) -> str:
    if isinstance(answer, ChoiceAnswer):
        return "\n".join("* " * (key == answer.right) + words for key, words in answer.options)
    if not isinstance(answer, Numbers):
        return ""
    rows = np.atleast_2d(answer.values).tolist()
    if isinstance(answer, StateAnswer) and (width := answer.columns):
        rows = [rows[0][k : k + width] for k in range(0, len(rows[0]), width)]
    return "\n".join("  ".join(map(exact, row)) for row in rows)


def written_working(intermediates: Sequence[Intermediate]) -> str:
    return "\n".join(
        f"{each.name} = {' '.join(written(each.answer).splitlines())}" for each in intermediates
    )


def read(kind: str, text: str) -> Answer:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if kind == "number":
        return NumberAnswer(parse_number(text))
    if kind == "choice":
        starred = [index for index, line in enumerate(lines) if line.startswith("*")]
        if len(starred) != 1:
            raise InputError("Put * before just one option, the right one.")
        return choice(*(line.removeprefix("*").strip() for line in lines), right=starred[0])
    numbers = _numbers(text)
    if kind == "matrix":
        return MatrixAnswer([_numbers(row) for row in re.split("[;\n]", text) if _words(row)])
    if kind == "vector":
        return VectorAnswer(numbers)
    levels = (0, 1) if 0 in numbers else (-1, 1)
    levels = (-1, 0, 1) if {-1, 0} <= set(numbers) else levels  # type: ignore[assignment]
    rectangular = len(lines) > 1 and len({len(_words(line)) for line in lines}) == 1
    columns = len(numbers) // len(lines) if rectangular and len(numbers) > len(lines) else None
    return StateAnswer(numbers, levels=levels, columns=columns)


def read_working(text: str) -> tuple[Intermediate, ...]:
    found: list[Intermediate] = []
    for line in filter(str.strip, text.splitlines()):
        name, _, value = line.rpartition("=")
        if not name.strip() or len(found) == MOST_INTERMEDIATES:
            raise InputError(
                "Write at most {limit} intermediate results, each as its name, = and its numbers.",
                limit=MOST_INTERMEDIATES,
            )
        numbers = _numbers(value)
        answer = VectorAnswer(numbers) if numbers[1:] else NumberAnswer(numbers[0])
        found.append(Intermediate(name.strip(), answer))
    return tuple(found)


def _words(text: str) -> list[str]:
    text = re.sub(r"[][()]", " ", text)
    if _COMMAS_SEPARATE.search(text):
        text = text.replace(",", " ")
    return [word for word in _BETWEEN.split(text) if word]


def _numbers(text: str) -> list[float]:
    if len(words := _words(text)) > MAX_NUMBERS:
        raise InputError("An answer holds at most {limit} numbers.", limit=MAX_NUMBERS)
    return [parse_number(word) for word in words or [""]]
