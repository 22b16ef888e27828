"""When training ends."""

from typing import Annotated

from nnstudio.core.messages import Message
from nnstudio.core.parameters import Number
from nnstudio.core.values import Value

# As strict on four patterns as a squared error of 0.0003, and cross-entropy falls slowly.
CROSS_ENTROPY_GOAL = 0.05
_USUAL_EPOCHS = 5000


EPOCHS = Number(
    Message("Last epoch"),
    Message("Training stops after this many passes through the data."),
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


PATIENCE = Number(
    Message("Patience"),
    Message(
        "Early stopping: training ends when the validation error has not improved for this many "
        "epochs, and the best weights are kept."
    ),
    low=1,
    high=1e9,
    whole=True,
    blank=Message("unlimited"),
    rare=True,
)


class Stop(Value, frozen=True):
    goal: Annotated[float | None, GOAL] = 0.01
    epochs: Annotated[int | None, EPOCHS] = _USUAL_EPOCHS
    patience: Annotated[int | None, PATIENCE] = None  # it counts only with a validation part

    @property
    def last_epoch(self) -> int:
        """For a run that nobody watches, which must end even if `epochs` says never."""
        return _USUAL_EPOCHS if self.epochs is None else self.epochs
