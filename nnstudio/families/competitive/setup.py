"""All that the Self-organisation workspace edits."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

import numpy as np

from nnstudio.content.datasets import NOISE, POINTS
from nnstudio.core.dataset import Dataset
from nnstudio.core.engine import Setup
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import RESTARTS, Choice, Flag, Number
from nnstudio.core.values import Value, same
from nnstudio.families.competitive.data import BUILT_IN
from nnstudio.families.competitive.prototypes import LAYOUTS, Lattice, Prototypes, check_size
from nnstudio.families.competitive.rules import LVQ, AnyRule, KMeans, Kohonen

MAX_EPOCHS = 20_000
MAX_EPOCH_WORK = 10**10  # patterns × neurons × inputs
_LARGEST = 1e90
EPOCHS = Number(
    Message("Epochs"),
    Message("How often each pattern is presented. The rate and the radius fall over this time."),
    low=1,
    high=MAX_EPOCHS,
    whole=True,
)
_COUNT: dict[str, Any] = {"low": 1, "high": MAX_NEURONS, "whole": True}


class Generated(Value, frozen=True):
    """The built-in data that is in use, and what it was made with."""

    key: Annotated[
        str,
        Choice(Message("Data"), Message("Data"), options={k: v.label for k, v in BUILT_IN.items()}),
    ] = "square"
    count: Annotated[int | None, replace(POINTS, rare=True)] = None
    noise: Annotated[float | None, replace(NOISE, rare=True)] = None

    @classmethod
    def usual(cls, key: str) -> "Generated":
        entry = BUILT_IN[cls(key).key]
        return cls(key, entry.count, entry.noise)

    def data(self) -> Dataset:
        entry = BUILT_IN[self.key]
        pairs = (self.count, entry.count), (self.noise, entry.noise)
        given = [usual if own is None else own for own, usual in pairs if usual is not None]
        data = entry.make(*given)
        assert isinstance(data, Dataset)
        return data


class CompetitiveLayer(Value, frozen=True):
    """A Kohonen map on a flat grid has `rows` and `columns`. All else has a number of `neurons`."""

    layout: Annotated[
        str,
        Choice(
            Message("Grid"),
            Message("Which neurons are neighbours. A ring is a chain whose ends are joined."),
            options={**LAYOUTS, "chain": Message("Chain")},
        ),
    ] = "rectangular"
    rows: Annotated[
        int, Number(Message("Rows"), Message("The size of the grid of neurons."), **_COUNT)
    ] = 10
    columns: Annotated[
        int, Number(Message("Columns"), Message("The size of the grid of neurons."), **_COUNT)
    ] = 10
    neurons: Annotated[
        int, Number(Message("Neurons"), Message("How many neurons compete."), **_COUNT)
    ] = 8
    first: Annotated[
        str,
        Choice(
            Message("First weights"),
            Message(
                "Where the seed puts the neurons. k-means++ draws patterns that lie far apart."
            ),
            options={
                "centre": Message("Near the centre"),
                "box": Message("Anywhere"),
                "patterns": Message("On patterns"),
                "spread": Message("k-means++"),
            },
            rare=True,
        ),
    ] = "centre"


class CompetitiveSetup(Value, Setup, frozen=True, tag="competitive"):
    """`start`, in the units of the data, stands in for first weights drawn from the seed."""

    trains: ClassVar[bool] = True

    data: Dataset
    rule: AnyRule = Kohonen()
    layer: CompetitiveLayer = CompetitiveLayer()
    epochs: Annotated[int, EPOCHS] = 20
    start: Prototypes | None = None
    scaled: Annotated[
        bool,
        Flag(
            Message("Scale the inputs"),
            Message(
                "Gives each input a mean of 0 and a standard deviation of 1, so that all count "
                "alike."
            ),
            rare=True,
        ),
    ] = False
    test_share: Annotated[
        float,
        Number(
            Message("Test share"),
            Message("The share of each class that is kept out of training, to test on."),
            low=0,
            high=0.9,
            slider=(0, 0.5),
            applies=lambda setup: setup.classifies,
        ),
    ] = 0.0
    source: Generated | None = None
    row_names: tuple[str, ...] = ()  # such as those of cities
    restarts: Annotated[bool, RESTARTS] = True

    @classmethod
    def default(cls) -> Self:
        source = Generated.usual("square")
        return cls(source.data(), source=source, epochs=10)

    def _validate(self) -> None:
        if not isinstance(self.data, Dataset) or not isinstance(self.rule, AnyRule):
            raise InputError("Competitive neurons learn from a Dataset, by a competitive rule.")
        count, inputs = self.neuron_count, self.data.inputs.shape[1]
        check_work(len(self.data), count, inputs)
        check_magnitudes(self.data, self.start)
        if len(self.row_names) not in (0, len(self.data)):
            raise InputError(
                "Expected {count} names, but got {given}.",
                count=len(self.data),
                given=len(self.row_names),
            )
        if self.start is not None and self.start.weights.shape != (count, inputs):
            raise InputError(
                "The first weights need {rows} rows of {columns} numbers.",
                rows=count,
                columns=inputs,
            )
        if self.classifies:
            self._check_classes()
        drawn = self.start is None and not self.is_map
        if (drawn or self.is_k_means) and count > self.training_count:
            raise InputError(
                "There are more centres ({count}) than patterns ({patterns}).",
                count=count,
                patterns=self.training_count,
            )

    def _check_classes(self) -> None:
        check_classes(self.data)
        given = self.start.labels if self.start else None
        if given is not None and given.max() >= len(self.data.class_labels):
            raise InputError("A neuron has a class that the data does not have.")
        if given is None and self.neuron_count < len(self.present_classes):
            raise InputError(
                "LVQ needs a neuron for each of the {count} classes.",
                count=len(self.present_classes),
            )

    @property
    def portable_data(self) -> Dataset | None:
        return None if self.source or not self.data.name else self.data

    @property
    def is_k_means(self) -> bool:
        return isinstance(self.rule, KMeans)

    @property
    def is_map(self) -> bool:
        return isinstance(self.rule, Kohonen)

    @property
    def classifies(self) -> bool:
        return isinstance(self.rule, LVQ)

    @property
    def has_rows(self) -> bool:
        return self.is_map and self.layer.layout in ("rectangular", "hexagonal")

    @property
    def is_ring(self) -> bool:
        return self.is_map and self.layer.layout == "ring"

    @property
    def neuron_count(self) -> int:
        return self.layer.rows * self.layer.columns if self.has_rows else self.layer.neurons

    @cached_property
    def grid(self) -> Lattice:
        if self.has_rows:
            return Lattice(self.layer.rows, self.layer.columns, self.layer.layout)
        return Lattice(1, self.layer.neurons, "ring" if self.is_ring else "rectangular")

    @cached_property
    def present_classes(self) -> np.ndarray:
        assert self.data.labels is not None
        return np.unique(self.data.labels)

    @cached_property
    def neuron_labels(self) -> np.ndarray | None:
        """For LVQ. Unless the start says otherwise, the neurons take the classes in turn."""
        if not self.classifies:
            return None
        if self.start and self.start.labels is not None:
            return self.start.labels
        return np.resize(self.present_classes, self.neuron_count)

    @cached_property
    def test_counts(self) -> np.ndarray:
        """Of each class. At least one pattern of a class is left to train on."""
        if not self.classifies or self.data.labels is None:
            return np.zeros(0, int)
        sizes = np.bincount(self.data.labels)
        return np.minimum((self.test_share * sizes + 0.5).astype(int), np.maximum(sizes - 1, 0))

    @property
    def training_count(self) -> int:
        return len(self.data) - int(self.test_counts.sum())

    @property
    def epoch_steps(self) -> int:
        return 1 if self.is_k_means else self.training_count

    @property
    def run_inputs(self) -> tuple[Any, ...]:
        return self.data, self.rule, self.epochs, *self._fixed

    @property
    def _fixed(self) -> tuple[Any, ...]:
        """What cannot change within a run."""
        shape = self.data.inputs.shape, self.training_count
        return type(self.rule), shape, self.layer, self.start, self.scaled, self.neuron_labels

    def continues(self, earlier: Self) -> bool:
        return same(self._fixed, earlier._fixed)

    def following_seed(self) -> Self:
        return self.replace(start=None) if self.start else self

    def clock(self, rounds: int, steps: int) -> Message:
        if steps:
            return Message("epoch {epoch}, pattern {pattern}", epoch=rounds + 1, pattern=steps)
        return Message("epoch {epoch}", epoch=rounds)

    def row_name(self, row: int) -> str:
        return (self.row_names[row] if self.row_names else "") or str(row + 1)


def check_classes(data: Dataset) -> None:
    if data.labels is None:
        raise InputError("LVQ learns classes, but this data has none.")


def check_magnitudes(data: Dataset, network: Prototypes | None) -> None:
    """So that a neuron which runs away can be told from the data."""
    if max(*map(abs, data.input_span), np.abs(network.weights).max() if network else 0) > _LARGEST:
        raise InputError("Inputs and weights must lie within ±{limit:g}.", limit=_LARGEST)


def check_work(patterns: int, neurons: int, inputs: int) -> None:
    check_size(neurons, inputs)
    if patterns * neurons * inputs > MAX_EPOCH_WORK:
        raise InputError(
            "Patterns × neurons × inputs is {work:.2g}, and the limit is {limit:.0g}. Use fewer "
            "neurons.",
            work=float(patterns * neurons * inputs),
            limit=float(MAX_EPOCH_WORK),
        )


SETUP = CompetitiveSetup
