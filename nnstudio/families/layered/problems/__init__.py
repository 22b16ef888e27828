"""What each kind of data means to training: its split, scale, defaults, variants and results."""

from typing import Any, get_args

from nnstudio.core.dataset import Data, Dataset, Series
from nnstudio.families.layered.encoding.designs import Autoencoder, Components, LinearLayer
from nnstudio.families.layered.problems.base import Problem
from nnstudio.families.layered.problems.encoding import (
    ComponentsProblem,
    EncodingProblem,
    StarProblem,
)
from nnstudio.families.layered.problems.series import SeriesProblem
from nnstudio.families.layered.problems.table import TableProblem
from nnstudio.families.layered.problems.temporal import TemporalProblem
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.temporal.designs import AnyTemporalDesign

_PROBLEMS: dict[type[Data], type[Problem[Any]]] = {Dataset: TableProblem, Series: SeriesProblem}
_OF_DESIGNS: dict[type, type[Problem[Any]]] = {
    Autoencoder: EncodingProblem,
    Components: ComponentsProblem,
    LinearLayer: StarProblem,
    **dict.fromkeys(get_args(AnyTemporalDesign), TemporalProblem),
}


def problem_type(data: Data) -> type[Problem[Any]]:
    return _PROBLEMS[type(data)]


def problem_of(setup: LearningSetup, seed: int) -> Problem[Any]:
    return _OF_DESIGNS.get(type(setup.design), problem_type(setup.data))(setup, seed)
