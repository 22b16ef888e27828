"""A layered network: u = W y + b and y = f(g u), layer by layer."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import pairwise
from typing import Annotated, Any, ClassVar

import numpy as np

from nnstudio.core.activations import ACTIVATIONS, labels
from nnstudio.core.arrays import Floats, checked_array, frozen, one_per_neuron, within_limit
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Choice, Number
from nnstudio.core.symbols import indexed, raised, weight_symbol
from nnstudio.core.values import Value
from nnstudio.families.layered.design import Design

MAX_LAYERS = 12
MAX_WEIGHTS = 2_000_000

DIFFERENTIABLE = tuple(
    name for name, kind in ACTIVATIONS.items() if not kind.discrete and name != "softmax"
)
OUTPUTS_WITH_SLOPE = (*DIFFERENTIABLE, "softmax")

HIDDEN = Choice(
    Message("Hidden"),
    Message("The activation f of the hidden neurons."),
    options=labels(*DIFFERENTIABLE),
    applies=lambda layers: bool(layers.hidden_sizes),
)
OUTPUT = Choice(
    Message("Output"),
    Message("The activation f of the output neurons."),
    options=labels(*OUTPUTS_WITH_SLOPE, "stochastic", "sign", "step"),
)
GAIN = Number(
    Message("Gain"),
    Message("The steepness g in f(g·u). For stochastic neurons it is β."),
    symbol=lambda owner: "β" if owner.output == "stochastic" else "g",
    positive=True,
    high=1e6,
    slider=(0.1, 10),
    logarithmic=True,
    applies=lambda owner: ACTIVATIONS[owner.output].has_gain,
    rare=True,
)
BIAS_MODE = Choice(
    Message("Biases"),
    Message("Whether the biases learn, keep their first values, or are left out."),
    options={"trained": Message("Trained"), "frozen": Message("Frozen"), "off": Message("Off")},
    rare=True,
)
SPREAD = Number(
    Message("Initial range"),
    Message(
        "The first weights are drawn at random between minus this number and plus it. If it is "
        "empty, a neuron with more inputs gets a smaller range."
    ),
    low=0,
    high=1e6,
    blank=Message("automatic"),
    rare=True,
)
_LAYER_SIZE = Number(
    Message("Neurons in a layer"),
    Message("Neurons in a layer"),
    low=1,
    high=MAX_NEURONS,
    whole=True,
)


class LayeredNetwork(Value, frozen=True):
    """One entry a layer. `weights[l][j, i]` leads from neuron i of the layer before to neuron j."""

    learns: ClassVar = Dataset
    has_centres: ClassVar[bool] = False
    temporal: ClassVar[bool] = False

    weights: tuple[np.ndarray, ...]
    biases: tuple[np.ndarray, ...] = ()
    hidden: Annotated[str, HIDDEN] = "tanh"
    output: Annotated[str, OUTPUT] = "linear"
    gain: Annotated[float, GAIN] = 1.0
    bias_mode: Annotated[str, BIAS_MODE] = "trained"

    def _validate(self) -> None:
        given = map(_as_rows, _entries(self.weights))
        weights = tuple(checked_array(matrix, Message("Weights"), 2) for matrix in given)
        self._set("weights", weights)
        check_sizes(self.sizes if weights else ())
        for number, (before, after) in enumerate(pairwise(weights), 2):
            if after.shape[1] != len(before):
                raise InputError(
                    "The weights of layer {layer} need one row for each neuron and {needed} "
                    "columns, not {columns}.",
                    layer=number,
                    needed=len(before),
                    columns=after.shape[1],
                )
        biases = () if self.biases is None or self.bias_mode == "off" else _entries(self.biases)
        if biases and len(biases) != len(weights):
            raise InputError("The biases need one entry for each layer, as the weights have.")
        pairs = zip(biases or (0.0,) * len(weights), weights, strict=True)
        self._set("biases", tuple(one_per_neuron(b, len(w), Message("Biases")) for b, w in pairs))

    @classmethod
    def random(
        cls,
        sizes: Sequence[int],
        hidden: str = "logistic",
        output: str = "logistic",
        seed: int = 0,
        gain: float = 1.0,
        spread: float | None = None,
        bias_mode: str = "trained",
    ) -> "LayeredNetwork":
        """`sizes` counts the inputs, then each layer's neurons."""
        sizes = check_sizes(sizes)
        weights, biases = unflattened(random_weights(sizes, spread, seed), sizes)
        return cls(weights, biases, hidden, output, gain, bias_mode)

    @property
    def sizes(self) -> tuple[int, ...]:
        return (self.weights[0].shape[1], *map(len, self.weights))

    @property
    def activations(self) -> tuple[str, ...]:
        return (self.hidden,) * (len(self.weights) - 1) + (self.output,)

    @property
    def lag(self) -> int:
        """The rows of data that come before its first answer."""
        return 0

    @property
    def flat(self) -> Floats:
        return flattened(self.weights, self.biases)

    def check_inputs(self, inputs: Floats) -> None:
        if inputs.shape[1] != self.sizes[0]:
            raise InputError(
                "The network has {needed} inputs, but each pattern has {count}.",
                needed=self.sizes[0],
                count=inputs.shape[1],
            )

    def check_fit(self, data: Any) -> None:
        self.check_inputs(data.inputs)
        data.require_targets()
        if data.targets.shape[1] != self.sizes[-1]:
            raise InputError(
                "The network has {needed} outputs, but each pattern has {count} targets.",
                needed=self.sizes[-1],
                count=data.targets.shape[1],
            )

    def as_layers(self) -> "LayeredNetwork":
        return self

    def with_flat(self, flat: Floats) -> "LayeredNetwork":
        weights, biases = unflattened(flat, self.sizes)
        if self.bias_mode == "off" or not within_limit(flat):
            return self.replace(weights=weights, biases=biases)
        network = copy(self)  # checking all its parts again would take longer than a small run
        network._set("weights", tuple(frozen(np.array(each, float)) for each in weights))
        network._set("biases", tuple(frozen(np.array(each, float)) for each in biases))
        return network


class Layers(Design, frozen=True, tag="layers"):
    """A layered network but for its weights."""

    hidden_sizes: tuple[int, ...] = (5,)
    hidden: Annotated[str, HIDDEN] = "tanh"
    output: Annotated[str, OUTPUT] = "logistic"
    gain: Annotated[float, GAIN] = 1.0
    bias_mode: Annotated[str, BIAS_MODE] = "trained"
    spread: Annotated[float | None, SPREAD] = None

    def _validate(self) -> None:
        self._set("hidden_sizes", check_sizes((1, *_entries(self.hidden_sizes), 1))[1:-1])

    def sizes(self, data: Any) -> tuple[int, ...]:
        return data.inputs.shape[1], *self.hidden_sizes, data.targets.shape[1]

    def check(self, data: Any, training_count: int) -> None:
        data.require_targets()
        check_sizes(self.sizes(data))

    def network(self, data: Any, flat: Floats) -> LayeredNetwork:
        weights, biases = unflattened(flat, self.sizes(data))
        return LayeredNetwork(weights, biases, self.hidden, self.output, self.gain, self.bias_mode)

    def weight_name(self, data: Any, index: int) -> str:
        return layered_weight_name(self.sizes(data), index)


def layered_weight_name(sizes: Sequence[int], index: int) -> str:
    """Such as w₂₁⁽¹⁾: to neuron 2 of layer 1, from its input 1."""
    layer, neuron, source = weight_place(sizes, index)
    name = indexed("b", neuron) if source == sizes[layer] else weight_symbol(neuron, source)
    return name + (layer_mark(layer) if len(sizes) > 2 else "")


def layer_mark(layer: int) -> str:
    return f"⁽{raised(layer + 1)}⁾"


def check_sizes(sizes: Iterable[int]) -> tuple[int, ...]:
    checked = tuple(_LAYER_SIZE.checked(size) for size in _entries(sizes))
    if not 2 <= len(checked) <= MAX_LAYERS + 1:
        raise InputError(
            "A network has inputs, and from 1 to {limit} layers of neurons.", limit=MAX_LAYERS
        )
    if weight_count(checked) > MAX_WEIGHTS:
        raise InputError(
            "The network would have {count} weights, and the limit is {limit}.",
            count=weight_count(checked),
            limit=MAX_WEIGHTS,
        )
    return checked


def weight_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * neurons for inputs, neurons in pairwise(sizes))


def flattened(weights: Iterable[Floats], biases: Iterable[Floats]) -> Floats:
    """All the weights in one vector: layer by layer, each neuron's weights and then its bias."""
    pairs = zip(weights, biases, strict=True)
    return frozen(np.concatenate([np.column_stack(pair).ravel() for pair in pairs]))


def layer_tables(flat: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    """Views of a flat vector, one a layer: a row for each neuron, with its bias last."""
    tables, at = [], 0
    for inputs, neurons in pairwise(sizes):
        tables.append(flat[at : at + neurons * (inputs + 1)].reshape(neurons, inputs + 1))
        at += tables[-1].size
    return tables


def unflattened(
    flat: Floats, sizes: Sequence[int]
) -> tuple[tuple[Floats, ...], tuple[Floats, ...]]:
    tables = layer_tables(flat, sizes)
    return tuple(table[:, :-1] for table in tables), tuple(table[:, -1] for table in tables)


def weight_index(sizes: Sequence[int], layer: int, neuron: int, source: int) -> int:
    """The place in the flat vector. The source after a layer's last input is the bias."""
    return weight_count(sizes[: layer + 1]) + neuron * (sizes[layer] + 1) + source


def weight_place(sizes: Sequence[int], index: int) -> tuple[int, int, int]:
    """The layer, neuron and source of a place in the flat vector."""
    layer = next(k for k in range(len(sizes) - 1) if index < weight_count(sizes[: k + 2]))
    return layer, *divmod(index - weight_count(sizes[: layer + 1]), sizes[layer] + 1)


def bias_places(sizes: Sequence[int]) -> np.ndarray:
    marks = np.zeros(weight_count(sizes), dtype=bool)
    for table in layer_tables(marks, sizes):
        table[:, -1] = True
    return marks


def random_weights(sizes: Sequence[int], spread: float | None, seed: int) -> Floats:
    """Uniform. With no spread, unit inputs give each field a variance of about one."""
    SEED.checked(seed)
    SPREAD.checked(spread)
    flat = np.random.default_rng(int(seed)).uniform(-1, 1, weight_count(sizes))
    for table in layer_tables(flat, sizes):
        table *= usual_spread(table.shape[1] - 1) if spread is None else spread
    return flat + 0.0  # a spread of 0 leaves no −0


def usual_spread(inputs: int) -> float:
    return float(np.sqrt(3 / (inputs + 1)))


def _as_rows(matrix: Any) -> Any:
    """A flat list is the weights of one neuron."""
    return [matrix] if np.iterable(matrix) and np.isscalar(next(iter(matrix), None)) else matrix


def _entries(values: Any) -> tuple[Any, ...]:
    try:
        return tuple(values)
    except TypeError:
        raise InputError("Expected a list with one entry for each layer.") from None
