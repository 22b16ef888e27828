"""Everything that the Learning workspace edits."""

from functools import cached_property
from typing import Annotated, Any, ClassVar, Self, cast

import msgspec
import numpy as np

from nnstudio.content.datasets import NOISE, POINTS, xor
from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import RESTARTS, Flag, Number
from nnstudio.core.values import Value, same
from nnstudio.families.layered.dynamic_neuron import Delays
from nnstudio.families.layered.encoding.designs import Autoencoder, Components, LinearLayer
from nnstudio.families.layered.network import (
    Layers,
    weight_count,
)
from nnstudio.families.layered.radial.design import Radial
from nnstudio.families.layered.stop import CROSS_ENTROPY_GOAL, Stop
from nnstudio.families.layered.temporal.designs import AnyTemporalDesign
from nnstudio.families.layered.trainers import (
    AnyTrainer,
    Backprop,
    Trainer,
)
from nnstudio.families.layered.worked_step import PHASES


class Preparation(Value, frozen=True):
    """How the data is split and scaled before training."""

    test_share: Annotated[
        float,
        Number(
            Message("Test share"),
            Message(
                "The share of the data kept back for testing: drawn by the seed from a table, and "
                "the end of a series."
            ),
            low=0,
            high=0.9,
            slider=(0, 0.9),
            applies=lambda preparation: preparation.until is None and not preparation.test_rows,
            rare=True,
        ),
    ] = 0.0
    until: Annotated[
        float | None,
        Number(
            Message("Train up to"),
            Message("The last time, such as a year, that training sees. The rest is the test."),
            blank=Message("use the test share"),
            rare=True,
        ),
    ] = None
    scaled: Annotated[
        bool,
        Flag(
            Message("Scale the data"),
            Message(
                "Brings the numbers to a range that suits the neurons, judging by the training "
                "part alone. Results are shown in the data's own units."
            ),
            rare=True,
        ),
    ] = False
    validation_share: Annotated[
        float,
        Number(
            Message("Validation"),
            Message(
                "The share of the data that does not train the weights, but shows when to stop. "
                "The test part is kept out of that choice too. In a series it comes just before "
                "the test."
            ),
            low=0,
            high=0.9,
            slider=(0, 0.5),
            rare=True,
        ),
    ] = 0.0
    test_rows: int = 0  # so many last rows of a table are the test part, whatever the share
    test_name: str = ""  # of the file that they came from

    def _validate(self) -> None:
        if self.test_share + self.validation_share > 0.95:
            raise InputError("The test and validation parts must leave some data to train on.")

    def test_count(self, rows: int) -> int:
        return self.test_rows or min(rows - 1, round(self.test_share * rows))


_WATCHED_SECONDS = 10


class DataOrigin(Value, frozen=True):
    """Which built-in data the setup holds, so that it can be made again with other settings."""

    key: str = "xor"
    count: Annotated[int | None, POINTS] = None
    noise: Annotated[float | None, NOISE] = None


class PinnedRun(Value, frozen=True):
    """An earlier run's error, kept for comparison."""

    label: str
    epochs: np.ndarray
    errors: np.ndarray
    patterns: int  # that the errors are summed over

    def _validate(self) -> None:
        for field in ("epochs", "errors"):
            self._set(field, checked_array(getattr(self, field), Message("Pinned run"), 1))
        if len(self.epochs) != len(self.errors) or self.patterns < 1:
            raise InputError("A pinned run needs one error for each of its epochs.")


AnyDesign = Radial | Autoencoder | Components | LinearLayer | Layers | Delays | AnyTemporalDesign


class LearningSetup(Value, Setup, frozen=True, tag="learning"):
    """With a seed, this fixes a training run."""

    trains: ClassVar = True

    data: Dataset | Series = msgspec.field(default_factory=xor)
    design: AnyDesign = Layers()
    trainer: AnyTrainer = Backprop(rate=0.2, loss="cross-entropy")
    start: np.ndarray | None = None  # the first weights, flat; None draws them from the seed
    preparation: Preparation = Preparation()
    stop: Stop = Stop(CROSS_ENTROPY_GOAL)
    source: DataOrigin | None = DataOrigin()  # None for the user's own data
    pinned: tuple[PinnedRun, ...] = ()
    restarts: Annotated[bool, RESTARTS] = False

    @classmethod
    def default(cls) -> "LearningSetup":
        return cls()

    def _validate(self) -> None:
        design, trainer = self.design, self.trainer
        if not (
            isinstance(trainer, Trainer)
            and isinstance(design, AnyDesign)
            and isinstance(self.data, design.learns)
            and (trainer.learns is design.learns or design.temporal)
        ):
            raise InputError("A dynamic neuron learns a series, and layers learn a table.")
        trainer.check_learner(design)
        most = len(self.data) - 1 if isinstance(self.data, Dataset) else 0
        if self.preparation.test_rows not in range(most + 1):
            raise InputError("The test and validation parts must leave some data to train on.")
        design, stop = trainer.settled(design, self.stop, self.data, self.training_count)
        if design.sizes(self.data) != self.sizes or trainer.refits:
            self._set("start", None)
        self._set("design", design)
        self._set("stop", stop)
        design.check(self.data, self.training_count)
        if not trainer.trains(design):
            raise InputError("This rule does not train this kind of network.")
        trainer.check(len(self.sizes) - 1, design.output, self._target_sample())
        trainer.check_size(weight_count(self.sizes))
        if trainer.own_goal is not None:
            self._set("stop", self.stop.replace(goal=trainer.own_goal))
        if self.start is not None:
            self._set("start", checked_array(self.start, Message("Weights"), 1))
            if len(self.start) != weight_count(self.sizes):
                raise InputError("The first weights do not fit the network's shape.")

    def replace(self, **changes: Any) -> Self:
        """What depends on a change follows it: the loss suits a new output, and the reverse, and
        typed weights give way to drawn ones when the shape or the initial range changes."""
        data, design, trainer = (
            changes.get(name, getattr(self, name)) for name in ("data", "design", "trainer")
        )
        if isinstance(trainer, Trainer) and isinstance(data, design.learns):
            if design.output != self.design.output and "trainer" not in changes:
                changes["trainer"] = trainer.for_output(design.output)
            elif "design" not in changes and trainer.suited_output(design.output) != design.output:
                changes["design"] = design.replace(output=trainer.suited_output(design.output))
            if design.sizes(data) != self.sizes or design.spread != self.design.spread:
                changes.setdefault("start", None)
        return super().replace(**changes)

    @property
    def run_inputs(self) -> tuple[Any, ...]:
        return self.data, self.preparation, self.start, self.design, self.trainer, self.stop

    def continues(self, earlier: "LearningSetup") -> bool:
        """The gain and the trainer's settings may change. Another structure starts afresh."""
        old, new = (
            (each.data, each.preparation, each.start, each.trainer.key())
            for each in (earlier, self)
        )
        return same(old, new) and self.design.continues(earlier.design) and not self.trainer.refits

    def following_seed(self) -> "LearningSetup":
        return self if self.start is None else self.replace(start=None)

    def clock(self, rounds: int, steps: int) -> Message:
        if steps and self.trainer.refits:
            return Message("epoch {epoch}, phase {phase}", epoch=rounds + 1, phase=steps)
        if not steps:
            return Message("epoch {epoch}", epoch=rounds)
        pattern = (steps - 1) // PHASES + 1
        return Message("epoch {epoch}, pattern {pattern}", epoch=rounds + 1, pattern=pattern)

    @property
    def encodes(self) -> bool:
        """Whether the targets are the inputs."""
        return self.design.encodes

    @cached_property
    def examples(self) -> Dataset | Series:
        """The data with the targets that the network learns."""
        return self.design.examples(self.data)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then of each layer's neurons."""
        return self.design.sizes(self.data)

    @property
    def taps(self) -> int:
        """How many of a dynamic neuron's inputs are values of x."""
        return self.design.taps(self.data)

    @property
    def unused_settings(self) -> tuple[str, ...]:
        """Those of the trainer that make no difference to this network."""
        fields = self.trainer.__struct_fields__
        own = (name for name in self.design.unused_settings if name in fields)
        return *own, *self.trainer.unused_settings(self.sizes[-1])

    @property
    def training_count(self) -> int:
        """How many patterns, or values of a series, move the weights."""
        return len(self.data) - self.test_count - self.validation_count

    @property
    def portable_data(self) -> Dataset | None:
        data = self.data
        if self.source or not isinstance(data, Dataset) or not data.name:
            return None
        return data if data.classes or not data.targets.size else None

    @property
    def least_speed(self) -> float:
        """An encoder runs to its last epoch, however soon it has learnt."""
        return self.stop.last_epoch / _WATCHED_SECONDS if self.encodes else 0.0

    @property
    def own_count(self) -> int:
        """How many rows there are besides those of a test file, which come last."""
        return len(self.data) - self.preparation.test_rows

    @property
    def test_count(self) -> int:
        count, until = len(self.data), self.preparation.until
        if isinstance(self.data, Series) and until is not None:
            return count - int(np.searchsorted(self.data.times, until, side="right"))
        return self.preparation.test_count(count)

    @property
    def validation_count(self) -> int:
        wanted = round(self.preparation.validation_share * self.own_count)
        return min(len(self.data) - self.test_count - 1, wanted) if wanted else 0

    @property
    def patience(self) -> int | None:
        return self.stop.patience if self.validation_count else None

    @property
    def recodes_classes(self) -> bool:
        """Whether on and off targets become the two ends of the output's range."""
        if not self.examples.binary:
            return False
        kind = ACTIVATIONS[self.design.output]
        return (
            kind.discrete or cast(Dataset, self.examples).off < kind.low or self.preparation.scaled
        )

    def blank_network(self) -> Any:
        """With zero weights, and of the kind that the trainer takes."""
        return self.design.network(self.data, np.zeros(weight_count(self.sizes)))

    def _target_sample(self) -> Floats:
        """Targets that a loss accepts just if it accepts the prepared ones."""
        outputs = self.sizes[-1]
        if self.examples.labels is not None:
            return np.eye(1, outputs)
        if self.examples.binary or (self.preparation.scaled and not self.trainer.counts_mistakes):
            return np.zeros((1, outputs))
        return self.examples.targets


SETUP = LearningSetup
