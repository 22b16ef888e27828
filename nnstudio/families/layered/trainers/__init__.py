"""The trainers, in the order in which the window offers them."""

from typing import get_args

from nnstudio.families.layered.trainers.adam import Adam
from nnstudio.families.layered.trainers.adaptive_rate import AdaptiveRate
from nnstudio.families.layered.trainers.backprop import Backprop
from nnstudio.families.layered.trainers.base import Trainer
from nnstudio.families.layered.trainers.bfgs import BFGS
from nnstudio.families.layered.trainers.conjugate_gradients import ConjugateGradients
from nnstudio.families.layered.trainers.dynamic_rule import DynamicRule
from nnstudio.families.layered.trainers.gradient_trainer import GradientTrainer
from nnstudio.families.layered.trainers.hebbian import Hebb, Instar, Oja, Outstar, Sanger
from nnstudio.families.layered.trainers.levenberg_marquardt import LevenbergMarquardt
from nnstudio.families.layered.trainers.lms import LMS
from nnstudio.families.layered.trainers.perceptron import Perceptron
from nnstudio.families.layered.trainers.radial import Growing, LeastSquares, TargetWeights
from nnstudio.families.layered.trainers.radial_rules import RadialPerceptron, RadialWidrowHoff
from nnstudio.families.layered.trainers.rmsprop import RMSProp
from nnstudio.families.layered.trainers.rprop import Rprop
from nnstudio.families.layered.trainers.widrow_hoff import WidrowHoff

AnyTrainer = (
    Backprop
    | AdaptiveRate
    | Rprop
    | RMSProp
    | Adam
    | ConjugateGradients
    | BFGS
    | LevenbergMarquardt
    | WidrowHoff
    | Perceptron
    | DynamicRule
    | LMS
    | LeastSquares
    | Growing
    | RadialWidrowHoff
    | RadialPerceptron
    | TargetWeights
    | Hebb
    | Oja
    | Sanger
    | Instar
    | Outstar
)
TRAINERS: dict[str, type[Trainer]] = {kind.key(): kind for kind in get_args(AnyTrainer)}


GRADIENT_TRAINERS = tuple(kind for kind in TRAINERS.values() if issubclass(kind, GradientTrainer))
