"""What each kind of data means to training: its split, scale, defaults, variants and results."""

from typing import Any

from nnstudio.core.dataset import Data, Dataset, Series
from nnstudio.families.layered.problems.base import Problem
from nnstudio.families.layered.problems.series import SeriesProblem
from nnstudio.families.layered.problems.table import TableProblem
from nnstudio.families.layered.problems.temporal import TemporalProblem
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.designs import TemporalDesign

_PROBLEMS: dict[type[Data], type[Problem[Any]]] = {Dataset: TableProblem, Series: SeriesProblem}


def problem_type(data: Data) -> type[Problem[Any]]:
    return _PROBLEMS[type(data)]


def problem_of(setup: LearningSetup, seed: int) -> Problem[Any]:
    if isinstance(setup.design, TemporalDesign):
        return TemporalProblem(setup, seed)
    return problem_type(setup.data)(setup, seed)
