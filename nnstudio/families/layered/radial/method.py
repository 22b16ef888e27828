"""The radial networks among the methods."""

from typing import Any, ClassVar

from nnstudio.core.messages import Message
from nnstudio.families.layered.method import Method
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.setup import LearningSetup, Preparation
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import Trainer
from nnstudio.families.layered.trainers.radial import Growing, LeastSquares, TargetWeights
from nnstudio.families.layered.trainers.radial_rules import RadialPerceptron, RadialWidrowHoff


class RadialMethod(Method):
    comparable: ClassVar = False

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        return super().suited(data, trainer if trainer and trainer.can_learn(data) else None)

    def prepared(self, preparation: Preparation, data: Any) -> Preparation:
        """One input has no other to be weighed against, so its width can be in its own units."""
        return preparation.replace(scaled=False) if data.inputs.shape[1] == 1 else preparation

    def stop_under(self, setup: LearningSetup, trainer: type[Trainer]) -> Stop:
        """Its trainers end in different ways."""
        return trainer.suited(setup.data)[2].replace(patience=setup.stop.patience)


_RBF_TRAINERS = LeastSquares, Growing, RadialWidrowHoff, RadialPerceptron
RADIAL_METHODS = (
    RadialMethod("radial", Message("Radial network (RBF)"), Radial, _RBF_TRAINERS, "curve"),
    RadialMethod("grnn", TargetWeights.label, Radial, (TargetWeights,), "curve"),
)
