"""The parameters that several trainers have."""

from dataclasses import dataclass
from typing import Any

from nnstudio.core.messages import Message
from nnstudio.core.parameters import Choice, Flag, Number


@dataclass(frozen=True, eq=False, kw_only=True)
class _BatchSize(Number):
    def checked(self, value: Any) -> Any:
        return super().checked(None if isinstance(value, str) and value == "all" else value)


RATE = Number(
    Message("Learning rate"),
    Message("The learning rate η: how far each update moves the weights."),
    symbol="η",
    low=0,
    high=1e9,
    slider=(1e-4, 100),
    logarithmic=True,
)


BATCH = _BatchSize(
    Message("Batch"),
    Message(
        "How many patterns make one update: 1 is online learning. Leave it empty to use them all."
    ),
    low=1,
    high=1e9,
    whole=True,
    blank=Message("all"),
    rare=True,
)


SHUFFLE = Flag(
    Message("Shuffle each epoch"),
    Message("Otherwise the patterns come in the order of the table."),
    applies=lambda trainer: trainer.batch is not None,
    rare=True,
)


REDUCTION = Choice(
    Message("Batch update"),
    Message("Whether a batch adds its patterns' changes or averages them."),
    options={"sum": Message("Sum of changes"), "mean": Message("Mean of changes")},
    applies=lambda trainer: trainer.batch != 1,
    rare=True,
)


LOSS = Choice(
    Message("Loss"),
    Message("The error E. Cross-entropy needs a logistic or softmax output."),
    options={"squared": Message("Squared"), "cross-entropy": Message("Cross-entropy")},
    rare=True,
)


DECAY = Number(
    Message("Decay"),
    Message(
        "Weight decay adds λ/2 times the sum of the squared weights, without the biases, to what "
        "is minimised. Smaller weights fit less of the noise."
    ),
    symbol="λ",
    low=0,
    high=1e9,
    slider=(1e-3, 100),
    logarithmic=True,
    rare=True,
)


DEPTH = Number(
    Message("Depth"),
    Message(
        "How many steps of time the gradient is carried back through, its own included. Depth 1 "
        "is Elman's own rule, which treats the context as one more input."
    ),
    low=1,
    high=1e9,
    whole=True,
    blank=Message("all"),
)
