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
        for _ in range(_TRIES):
            seed = int(rng.integers(_SEEDS))
            setup = yield from self.family.engine_type.preparing(self.practice.draw(rng))
            if self.topic.obstacle(setup) is not None:
                continue
            try:
                question = yield from self.topic.ask(setup, seed)
            except InputError:
                continue
            if not _changes_nothing(question):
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
    return [
        ProblemKind(family, topic, practice)
        for family in FAMILIES.values()
        for topic in family.part("questions").TOPICS
        for practice in topic.practice
    ]


def _changes_nothing(question: Question) -> bool:
    answer = question.answer
    if not isinstance(answer, Numbers) or answer.before is None:
        return False
    return bool(np.abs(answer.values - answer.before).max() < 0.01)
