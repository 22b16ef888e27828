"""The trainers, in the order in which the window offers them."""

from typing import get_args

from nnstudio.families.layered.trainers.backprop import Backprop
from nnstudio.families.layered.trainers.base import GradientTrainer, Trainer
from nnstudio.families.layered.trainers.dynamic_rule import DynamicRule
from nnstudio.families.layered.trainers.perceptron import Perceptron
from nnstudio.families.layered.trainers.widrow_hoff import WidrowHoff

AnyTrainer = Backprop | WidrowHoff | Perceptron | DynamicRule
TRAINERS: dict[str, type[Trainer]] = {kind.key(): kind for kind in get_args(AnyTrainer)}


GRADIENT_TRAINERS = tuple(kind for kind in TRAINERS.values() if issubclass(kind, GradientTrainer))
