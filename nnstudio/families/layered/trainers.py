"""The learning rules and their settings."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, get_args

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Choice, Flag, Number
from nnstudio.core.values import Value
from nnstudio.families.layered.network import BACKPROP_OUTPUTS, WIDROW_HOFF_OUTPUTS

# The phases in which each pattern is learnt from.
FORWARD, DELTAS, UPDATE = 1, 2, 3
PHASES = 3
_USUAL_EPOCHS = 5000


@dataclass(frozen=True, eq=False, kw_only=True)
class _BatchSize(Number):
    def checked(self, value: Any) -> Any:
        return super().checked(None if isinstance(value, str) and value == "all" else value)


RATE = Number(
    Message("Rate"),
    Message("The learning rate η: how far each update moves the weights."),
    symbol="η",
    low=0,
    high=1e9,
    slider=(1e-4, 100),
    logarithmic=True,
)
BATCH = _BatchSize(
    Message("Batch"),
    Message("The patterns that make one update: 1 is online learning, and empty is all of them."),
    low=1,
    high=1e9,
    whole=True,
    blank=Message("all"),
)
DRAWS = Number(
    Message("Draws"),
    Message("How many times the neuron's output is drawn at each field."),
    low=1,
    high=1_000_000,
    whole=True,
)
SHUFFLE = Flag(
    Message("Shuffle each epoch"),
    Message("Otherwise the patterns come in the order of the table."),
    applies=lambda trainer: trainer.batch is not None,
)


class Backprop(Value, frozen=True, tag="backprop"):
    """dw = -rate δ y + momentum (previous dw). `batch="all"` takes every pattern at once."""

    label: ClassVar = Message("Backpropagation")

    rate: Annotated[float, RATE] = 0.1
    batch: Annotated[int | None, BATCH] = 1
    momentum: Annotated[
        float,
        Number(
            Message("Momentum"),
            Message("The part μ of the previous change that is added to each new one."),
            symbol="μ",
            low=0,
            high=1,
            slider=(0, 0.99),
        ),
    ] = 0.0
    loss: Annotated[
        str,
        Choice(
            Message("Loss"),
            Message("The error E. Cross-entropy needs a logistic or softmax output."),
            options={"squared": Message("Squared"), "cross-entropy": Message("Cross-entropy")},
        ),
    ] = "squared"
    reduction: Annotated[
        str,
        Choice(
            Message("Changes"),
            Message("Whether a batch adds its patterns' changes or averages them."),
            options={"sum": Message("Summed"), "mean": Message("Averaged")},
            applies=lambda trainer: trainer.batch != 1,
        ),
    ] = "sum"
    shuffle: Annotated[bool, SHUFFLE] = True


class WidrowHoff(Value, frozen=True, tag="widrow-hoff"):
    """dw = rate x (d - y), for a random group of one layer's neurons."""

    label: ClassVar = Message("Widrow-Hoff")

    rate: Annotated[float, RATE] = 0.1
    batch: Annotated[int | None, BATCH] = 1
    share: Annotated[
        float,
        Number(
            Message("Group share"),
            Message("The part of the neurons, chosen at random, that learns from each pattern."),
            positive=True,
            high=1,
            slider=(0.01, 1),
        ),
    ] = 1.0
    shuffle: Annotated[bool, SHUFFLE] = True


class DynamicRule(Value, frozen=True, tag="dynamic"):
    """dw = rate (d - y) p, where p is the output's sensitivity to the weight."""

    label: ClassVar = Message("Dynamic neuron")

    rate: Annotated[float, RATE] = 0.005
    batch: Annotated[int | None, BATCH] = 1
    rule: Annotated[
        str,
        Choice(
            Message("Rule"),
            Message(
                "Teacher forcing feeds back the true past values. Recurrent learning feeds back "
                "the neuron's own outputs."
            ),
            options={
                "teacher-forcing": Message("Teacher forcing"),
                "recurrent": Message("Recurrent learning"),
            },
        ),
    ] = "teacher-forcing"


Trainer = Backprop | WidrowHoff | DynamicRule
TRAINERS = {str(kind.__struct_config__.tag): kind for kind in get_args(Trainer)}

EPOCHS = Number(
    Message("Last epoch"),
    Message("Training stops after so many passes through the data."),
    low=0,
    high=1e9,
    whole=True,
    blank=Message("never"),
)
GOAL = Number(
    Message("Goal"),
    Message("Training stops once the error E, summed over the training data, is under this."),
    low=0,
    blank=Message("none"),
)


class Stop(Value, frozen=True):
    goal: Annotated[float | None, GOAL] = 0.01
    epochs: Annotated[int | None, EPOCHS] = _USUAL_EPOCHS

    @property
    def last_epoch(self) -> int:
        """For a run that nobody watches, which must end even if `epochs` says never."""
        return _USUAL_EPOCHS if self.epochs is None else self.epochs


def check_layers(trainer: Backprop | WidrowHoff, layers: int, output: str, targets: Floats) -> None:
    """Refuse a rule that is not defined for this network or these targets."""
    if isinstance(trainer, WidrowHoff):
        if layers != 1:
            raise InputError("The Widrow-Hoff rule trains one layer, with no hidden neurons.")
        if output not in WIDROW_HOFF_OUTPUTS:
            raise InputError(
                "The Widrow-Hoff rule trains stochastic, linear, sign or tanh neurons."
            )
        return
    if output not in BACKPROP_OUTPUTS:
        raise InputError("Sign and stochastic neurons have no slope: train them with Widrow-Hoff.")
    if trainer.loss == "squared":
        if output == "softmax":
            raise InputError(
                'A softmax output needs cross-entropy: Backprop(loss="cross-entropy").'
            )
    elif output not in ("logistic", "softmax"):
        raise InputError("Cross-entropy needs a logistic or softmax output.")
    elif targets.min() < 0 or targets.max() > 1:
        raise InputError("Cross-entropy needs targets from 0 to 1.")
    elif output == "softmax" and (
        targets.shape[1] < 2 or np.abs(targets.sum(axis=1) - 1).max() > 1e-6
    ):
        raise InputError("Softmax needs a target for each class, and they must add up to 1.")
