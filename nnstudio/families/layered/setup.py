"""Everything that the Learning workspace edits."""

from typing import Annotated, Any, Self

import msgspec
import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import RESTARTS, Flag, Number
from nnstudio.core.values import Value
from nnstudio.families.layered.dynamic_neuron import Delays, DynamicNeuron
from nnstudio.families.layered.network import (
    LayeredNetwork,
    Layers,
    check_sizes,
    random_weights,
    unflattened,
    weight_count,
)
from nnstudio.families.layered.trainers import Backprop, DynamicRule, Stop, Trainer, check_layers

# As strict on four patterns as a squared error of 0.0003, and cross-entropy falls slowly.
CROSS_ENTROPY_GOAL = 0.05


class Preparation(Value, frozen=True):
    """How the data is split and scaled before training."""

    test_share: Annotated[
        float,
        Number(
            Message("Test share"),
            Message(
                "The part of the data kept back for testing: drawn by the seed from a table, "
                "and the end of a series."
            ),
            low=0,
            high=0.9,
            slider=(0, 0.9),
            applies=lambda preparation: preparation.until is None,
        ),
    ] = 0.0
    until: Annotated[
        float | None,
        Number(
            Message("Train up to"),
            Message("The last time, such as a year, that training sees. The rest is the test."),
            blank=Message("by share"),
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
        ),
    ] = False


class DataOrigin(Value, frozen=True):
    """Which built-in data the setup holds, so that it can be made again with other settings."""

    key: str = "xor"
    count: Annotated[
        int | None,
        Number(
            Message("Points"),
            Message("How many points to generate."),
            low=10,
            high=100_000,
            whole=True,
            blank=Message("fixed"),
            applies=lambda source: source.count is not None,
        ),
    ] = None
    noise: Annotated[
        float | None,
        Number(
            Message("Noise"),
            Message("The standard deviation of the noise added to the generated points."),
            low=0,
            high=10,
            slider=(0, 0.5),
            blank=Message("none"),
            applies=lambda source: source.noise is not None,
        ),
    ] = None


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


def xor() -> Dataset:
    return Dataset(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0]))


class LearningSetup(Value, frozen=True):
    """With a seed, this fixes a training run."""

    data: Dataset | Series = msgspec.field(default_factory=xor)
    design: Layers | Delays = Layers()
    trainer: Trainer = Backprop(rate=0.2, loss="cross-entropy")
    start: np.ndarray | None = None  # the first weights, flat; None draws them from the seed
    preparation: Preparation = Preparation()
    stop: Stop = Stop(CROSS_ENTROPY_GOAL)
    source: DataOrigin | None = DataOrigin()  # None for the user's own data
    pinned: tuple[PinnedRun, ...] = ()
    restarts: Annotated[bool, RESTARTS] = False

    def _validate(self) -> None:
        data, design, trainer = self.data, self.design, self.trainer
        match data, design, trainer:
            case Series(), Delays(), DynamicRule():
                if self.training_count <= self._blank_neuron().lag:
                    raise InputError("The training part must be longer than the longest delay.")
            case Dataset(), Layers(), _ if not isinstance(trainer, DynamicRule):
                check_sizes(self.sizes)
                check_layers(trainer, len(self.sizes) - 1, design.output, self._target_sample())
            case _:
                raise InputError("A dynamic neuron learns a series, and layers learn a table.")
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
        if isinstance(design, Layers) and isinstance(trainer, Backprop):
            if design.output != self.design.output and "trainer" not in changes:
                if design.output != "logistic":
                    loss = "cross-entropy" if design.output == "softmax" else "squared"
                    changes["trainer"] = trainer.replace(loss=loss)
            elif "design" not in changes and (design.output == "softmax") == (
                trainer.loss == "squared"
            ):
                changes["design"] = design.replace(output="logistic")
        if _sizes(data, design) != self.sizes or design.spread != self.design.spread:
            changes.setdefault("start", None)
        return super().replace(**changes)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, then of each layer's neurons."""
        return _sizes(self.data, self.design)

    @property
    def taps(self) -> int:
        """How many of a dynamic neuron's inputs are values of x."""
        return _taps(self.data, self.design)

    @property
    def training_count(self) -> int:
        """How many patterns, or values of a series, are not kept back for the test."""
        if isinstance(self.data, Series) and self.preparation.until is not None:
            return int(np.searchsorted(self.data.times, self.preparation.until, side="right"))
        return max(1, len(self.data) - round(self.preparation.test_share * len(self.data)))

    @property
    def recodes_classes(self) -> bool:
        """Whether on and off targets become the two ends of the output's range."""
        if not isinstance(self.data, Dataset) or not self.data.binary:
            return False
        kind = ACTIVATIONS[self.design.output]
        return kind.discrete or self.data.off < kind.low or self.preparation.scaled

    def first_network(self, seed: int) -> LayeredNetwork | DynamicNeuron:
        design, flat = self.design, self.start
        if flat is None:
            flat = random_weights(self.sizes, design.spread, seed)
        if isinstance(design, Delays):
            return self._blank_neuron().with_flat(flat)
        weights, biases = unflattened(flat, self.sizes)
        return LayeredNetwork(
            weights, biases, design.hidden, design.output, design.gain, design.bias_mode
        )

    def _blank_neuron(self) -> DynamicNeuron:
        design, taps = self.design, self.taps
        feedback = np.zeros(self.sizes[0] - taps)
        return DynamicNeuron(
            np.zeros(taps), feedback, 0.0, design.output, design.gain, design.bias_mode
        )

    def _target_sample(self) -> Floats:
        """Targets that a loss accepts just if it accepts the prepared ones."""
        assert isinstance(self.data, Dataset)
        outputs = self.sizes[-1]
        if self.data.labels is not None:
            return np.eye(1, outputs)
        if self.data.binary or self.preparation.scaled:
            return np.zeros((1, outputs))
        return self.data.targets


def _taps(data: Dataset | Series, design: Layers | Delays) -> int:
    driven = isinstance(data, Series) and data.drive is not None
    return design.input_delays + 1 if driven and isinstance(design, Delays) else 0


def _sizes(data: Dataset | Series, design: Layers | Delays) -> tuple[int, ...]:
    if isinstance(design, Delays):
        return _taps(data, design) + design.feedback_delays, 1
    if isinstance(data, Series):
        return ()
    return data.inputs.shape[1], *design.hidden_sizes, data.targets.shape[1]
