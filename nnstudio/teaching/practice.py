"""Fresh problems to work by hand, from every family's topics."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nnstudio.core.answers import Numbers
from nnstudio.core.blocks import Block, Words
from nnstudio.core.family import Family
from nnstudio.core.messages import InputError
from nnstudio.core.questions import Practice, Question, Topic
from nnstudio.core.work import Work
from nnstudio.families import FAMILIES
from nnstudio.teaching.description import describe

_TRIES = 100
_SEEDS = 1000
_CLEAR_CHANGE, _LEAST_CHANGE = 0.04, 0.01  # that three decimals show well, and barely


@dataclass(frozen=True)
class PracticeProblem:
    setup: Any
    seed: int
    statement: tuple[Block, ...]
    question: Question


class ProblemKind(NamedTuple):
    family: Family
    topic: Topic
    practice: Practice

    def drawing(self, number: int) -> Work[PracticeProblem]:
        """The same number gives the same problem. Draws that leave nothing to do are passed by."""
        rng = np.random.default_rng(number)
        for attempt in range(_TRIES):
            seed = int(rng.integers(_SEEDS))
            setup = yield from self.family.engine_type.preparing(self.practice.draw(rng))
            if self.topic.obstacle(setup) is not None:
                continue
            try:
                question = yield from self.topic.ask(setup, seed)
            except InputError:
                continue
            if _change(question) >= (_CLEAR_CHANGE if attempt < _TRIES / 2 else _LEAST_CHANGE):
                statement = (*self._statement(setup, seed, question), *question.given)
                return PracticeProblem(setup, seed, statement, question)
        raise InputError("No problem of this kind could be drawn.")

    def _statement(self, setup: Any, seed: int, question: Question) -> list[Block]:
        if self.practice.statement:
            return list(self.practice.statement(setup, seed))
        description = describe(setup, seed)
        return [
            Words("; ".join(f"{name}: {value}" for name, value in description.facts)),
            *(table for table in description.tables if table not in question.working),
            Words(" ".join(description.conventions), small=True),
        ]


def problem_kinds() -> list[ProblemKind]:
    """Families that share a workspace's title come together."""
    titles = [family.title for family in FAMILIES.values()]
    return [
        ProblemKind(family, topic, practice)
        for family in sorted(FAMILIES.values(), key=lambda family: titles.index(family.title))
        for topic in family.part("questions").TOPICS
        for practice in topic.practice
    ]


def _change(question: Question) -> float:
    answer = question.answer
    if not isinstance(answer, Numbers) or answer.before is None:
        return np.inf
    return float(np.abs(answer.values - answer.before).max())
