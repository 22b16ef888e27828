"""A set of exercises as files: a project for each student, and one that holds the key."""

import hashlib

from nnstudio.core.answers import Goal
from nnstudio.core.messages import tr
from nnstudio.core.questions import Question
from nnstudio.project.assignment import AnswerKey, Assignment, PosedQuestion, SolvedVariant
from nnstudio.project.encoding import ValueEncoder
from nnstudio.project.project import Project
from nnstudio.teaching.checking import blank_for, posed
from nnstudio.teaching.exercises import Exercise
from nnstudio.teaching.goals import changed_parts
from nnstudio.teaching.report_layout import conventions_block


def student_project(
    exercise: Exercise, number: int, title: str, task: str = "", self_check: bool = False
) -> Project:
    """Unless students are to check themselves, nothing in it tells a right answer."""
    setup, seed = exercise.handed_out, exercise.project.seed
    questions = tuple(_posed(question, exercise, self_check) for question in exercise.questions)
    sheet = (*exercise.given(), conventions_block(exercise.description).replace(small=False))
    if setup != exercise.project.setup:
        task += "\n\n" + tr(
            "What you are to work out is set to zero in this project's network. Fill it in there "
            "before you run the network."
        )
    assignment = Assignment(
        _code(exercise, number), title, number, setup, seed, questions, task.strip(), sheet
    )
    return exercise.project.with_setup(setup, assignment=assignment)


def _posed(question: Question, exercise: Exercise, self_check: bool) -> PosedQuestion:
    """Only the key can tell whether a part that the student must work out has been kept."""
    if isinstance(goal := question.answer, Goal):
        withheld = changed_parts(goal, exercise.project.setup, exercise.handed_out)
        kept = [path for path in goal.kept if path not in withheld]
        question = question.replace(answer=goal.replace(kept=kept))
    return posed(question, self_check)


def key_project(exercises: list[Exercise], title: str) -> Project:
    variants = tuple(
        SolvedVariant(_code(exercise, number), exercise.project.setup, exercise.questions)
        for number, exercise in enumerate(exercises, 1)
    )
    first = exercises[0].project
    return first.replace(
        answer_key=AnswerKey(title, variants), layout=first.layout.replace(predict_first=False)
    )


def _code(exercise: Exercise, number: int) -> str:
    """From what the student is given, so a key that is made again fits the earlier files."""
    blanks = [blank_for(question.answer) for question in exercise.questions]
    asked = [(blank.kind, blank.shape, blank.goal) for blank in blanks]
    encoder = ValueEncoder()
    text = encoder.encode([number, exercise.handed_out, exercise.project.seed, asked])
    digest = hashlib.sha256(text)
    for array in encoder.arrays.values():
        digest.update(array.tobytes())
    return digest.hexdigest()[:20]
