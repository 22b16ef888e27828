"""Marks for a class. Of a student's file, only the variant's code and the responses are used."""

import hashlib
import io
from collections import Counter
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

from nnstudio.core.answers import Goal
from nnstudio.core.messages import InputError, Joined, Message, tr
from nnstudio.core.table import Table
from nnstudio.core.work import Work
from nnstudio.files.submissions import NOT_A_PROJECT, Submission, submissions
from nnstudio.project.assignment import AnswerKey, Assignment, Response, SolvedVariant
from nnstudio.project.file import load, read_project
from nnstudio.project.project import Project
from nnstudio.teaching.checking import Judgement, judged
from nnstudio.teaching.goals import reaching


@dataclass(frozen=True)
class MarkedWork:
    submission: Submission
    student: str
    variant: int  # from 1
    responses: tuple[Response, ...]
    judgements: tuple[Judgement, ...]
    digest: bytes

    @property
    def total(self) -> int:
        return sum(judgement.right for judgement in self.judgements)


@dataclass(frozen=True)
class Marks:
    key: AnswerKey
    works: tuple[MarkedWork, ...]
    remarks: tuple[tuple[Submission, Message], ...]  # on files that are unmarked or suspect

    @property
    def questions(self) -> range:
        return range(max(len(variant.questions) for variant in self.key.variants))

    def right_count(self, question: int) -> int:
        return sum(judgement.right for judgement in self._judgements(question))

    def mistakes(self, question: int) -> list[str]:
        """The three commonest, each with how many made it."""
        made = Counter(j.words.translated() for j in self._judgements(question) if not j.right)
        return [f"{count} × {words}" for words, count in made.most_common(3)]

    def table(self) -> Table:
        """A row for each student and for each remark, and then two that sum up."""
        numbers = [tr("Question {number}", number=k + 1) for k in self.questions]
        headers = [tr("Student"), tr("Variant"), *numbers, tr("Total"), tr("File"), tr("Remarks")]
        blank, rows = [None] * len(numbers), list[list[float | str | None]]()
        for work in self.works:
            points = [*(int(each.right) for each in work.judgements), *blank][: len(numbers)]
            wrong = " ".join(
                f"{number}: {each.words.translated()}"
                for number, each in enumerate(work.judgements, 1)
                if not each.right
            )
            rows.append(
                [work.student, work.variant, *points, work.total, work.submission.name, wrong]
            )
        for file, cause in self.remarks:
            sender = file.sender[0] if file.sender else None
            rows.append([sender, None, *blank, None, file.name, cause.translated()])
        right = [self.right_count(k) for k in self.questions]
        rows.append([tr("Right answers"), None, *right, sum(right), None, None])
        mistakes = (" ".join(self.mistakes(k)) for k in self.questions)
        rows.append([tr("Commonest mistakes"), None, *mistakes, None, None, None])
        return Table(tuple(headers), rows)

    def _judgements(self, question: int) -> list[Judgement]:
        return [each for work in self.works for each in work.judgements[question : question + 1]]


def load_key(path: Path) -> AnswerKey:
    if path.suffix.lower() == ".nnstudio" and (key := load(path).answer_key):
        return key
    raise InputError(
        "“{name}” is not a key file. The key file is the .nnstudio file beside the printed answer "
        "key.",
        name=path.name,
    )


def handed_in(submission: Submission) -> Project:
    return read_project(io.BytesIO(submission.read()))


def marking(key: AnswerKey, source: Path) -> Generator[int, None, Marks]:
    """Yields how many files have been read."""
    numbers = {variant.code: number for number, variant in enumerate(key.variants, 1)}
    works: list[MarkedWork] = []
    remarks: list[tuple[Submission, Message]] = []

    def adding(submission: Submission, content: bytes) -> Work[None]:
        assignment = _assignment(content)
        if not (number := numbers.get(assignment.code)):
            raise InputError("It is from another set of variants than this key's.")
        variant = key.variants[number - 1]
        given = {index: each.response for index, each in enumerate(assignment.questions)}
        responses = tuple(given.get(k, Response()) for k in range(len(variant.questions)))
        judgements = yield from _judging(variant, responses)
        name = submission.sender[0] if submission.sender else " ".join(assignment.student.split())
        student, digest = name or submission.name, hashlib.sha256(content).digest()
        works.append(MarkedWork(submission, student, number, responses, judgements, digest))

    for count, (submission, content) in enumerate(submissions(source)):
        yield count
        try:
            if isinstance(content, Message):
                raise InputError(content)
            for _ in adding(submission, content):
                yield count
        except InputError as error:
            remarks.append((submission, error.message))
    if not works and not remarks:
        raise InputError("There are no files in “{name}”.", name=source.name)
    senders = {work.submission.sender for work in works} - {None}
    remarks = [  # a report that comes with a project is no fault
        (file, cause)
        for file, cause in remarks
        if not (cause is NOT_A_PROJECT and file.sender in senders)
    ]
    works, repeats = _without_repeats(works)
    works.sort(key=lambda work: work.student.casefold())
    return Marks(key, tuple(works), tuple(sorted(remarks + repeats, key=lambda r: r[0].name)))


def _assignment(content: bytes) -> Assignment:
    project = read_project(io.BytesIO(content))
    if project.assignment:
        return project.assignment
    if project.answer_key:
        raise InputError("This is an answer key.")
    raise InputError("This project holds no questions: it is not one of the variants.")


def _judging(
    variant: SolvedVariant, responses: tuple[Response, ...]
) -> Work[tuple[Judgement, ...]]:
    judgements = []
    for question, response in zip(variant.questions, responses, strict=True):
        if not isinstance(question.answer, Goal):
            judgements.append(judged(question, response))
        elif response.setup is None:
            judgements.append(judged(question, Response()))
        else:
            run = reaching(question.answer, variant.setup, response.setup, response.seed)
            judgements.append((yield from run)[0])
    return tuple(judgements)


def _without_repeats(
    works: list[MarkedWork],
) -> tuple[list[MarkedWork], list[tuple[Submission, Message]]]:
    """Of one student's files, that with the most answers counts, and of those the latest."""

    def rank(work: MarkedWork) -> tuple[int, tuple[int, ...]]:
        return sum(response.begun for response in work.responses), work.submission.changed

    kept: dict[object, MarkedWork] = {}
    originals: dict[bytes, MarkedWork] = {}
    remarks = []
    for work in sorted(works, key=rank, reverse=True):
        file = work.submission
        student = file.sender or (work.student.casefold(), work.variant)
        original = originals.setdefault(work.digest, work)
        copy = Message("It is identical to “{name}”.", name=original.submission.name)
        if original is not work and not (file.sender and student not in kept):
            remarks.append((file, copy))
        elif student in kept:
            other = kept[student].submission.name
            remarks.append(
                (file, Message("This student's “{name}” is marked instead.", name=other))
            )
        else:
            kept[student] = work
            # Of two students, it is not known which did the work. Blank files are alike anyway.
            if original is not work and any(response.begun for response in work.responses):
                remarks.append((file, Joined(copy, Message("Both are marked."))))
    return list(kept.values()), remarks
