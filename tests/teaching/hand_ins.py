"""A small class: its exercise, and students' files with chosen answers."""

import numpy as np

import nnstudio as nn
from nnstudio.core.work import finished
from nnstudio.families.recurrent.memory.patterns import Memory, Pattern, Storage
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.project.assignment import Response
from nnstudio.teaching.assignments import key_project, student_project
from nnstudio.teaching.checking import right_cells
from nnstudio.teaching.exercises import making_exercises

PATTERNS = {
    "up": [1, 1, 1, -1, -1, -1],
    "odd": [1, -1, 1, -1, 1, -1],
    "ends": [1, -1, -1, -1, -1, 1],
    "pairs": [1, 1, -1, -1, 1, 1],
}


def hebb_project():
    patterns = [Pattern(name, x, k < 2) for k, (name, x) in enumerate(PATTERNS.items())]
    memory = Memory(patterns, Storage("hebb", scaled=False), "pending")
    start = np.array([-1, 1, 1, -1, -1, -1])
    return nn.Project(stored(nn.RecurrentSetup(nn.Network(np.zeros((6, 6))), start, memory=memory)))


def by_hand(setup):
    """Hebb's weights, and the state after one sequential sweep."""
    x = np.array([pattern.pixels for pattern in setup.memory.stored]).astype(int)
    weights, state = x.T @ x - len(x) * np.eye(x.shape[1], dtype=int), setup.start.copy()
    for i, row in enumerate(weights):
        state[i] = np.sign(row @ state) or state[i]
    return weights, state


def ending_by_hand(setup):
    """The key of the option that says where the run comes to rest."""
    for _ in range(10):
        setup = setup.replace(start=by_hand(setup)[1])
    overlaps = [pattern.pixels @ setup.start / len(setup.start) for pattern in setup.memory.stored]
    if 1 in overlaps:
        return f"pattern-{overlaps.index(1)}"
    return "inverse" if -1 in overlaps else "spurious"


def made(project, plan):
    """The key's project, and the students'."""
    exercises = finished(making_exercises(project, plan))
    students = [student_project(each, k, "Lab") for k, each in enumerate(exercises, 1)]
    return key_project(exercises, "Lab"), students


def answered(project, key, name=""):
    """With every answer but a goal's right."""
    assignment = project.assignment.replace(student=name)
    for index, question in enumerate(key.answer_key.variants[assignment.variant - 1].questions):
        assignment = assignment.answering(index, Response(right_cells(question.answer)))
    return project.replace(assignment=assignment)
