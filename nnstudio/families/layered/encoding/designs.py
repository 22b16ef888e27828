"""Networks that turn a pattern into a short code, and rebuild the pattern from it."""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

from nnstudio.core.compression import layer_ratio
from nnstudio.core.dataset import Dataset
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Flag, Number
from nnstudio.core.symbols import numbered
from nnstudio.families.layered.network import (
    HIDDEN,
    OUTPUT,
    SPREAD,
    LayeredNetwork,
    Layers,
    check_sizes,
    weight_count,
)


class Encoder(Layers, frozen=True):
    """Its targets are its inputs. The data keeps any targets of its own, which colour the codes."""

    encodes: ClassVar = True

    def examples(self, data: Dataset) -> Dataset:
        names = tuple(f"{name}′" for name in data.input_labels)
        return data.replace(targets=data.inputs, target_names=names, classes=())

    def check(self, data: Any, training_count: int) -> None:
        check_sizes(self.sizes(data))

    @property
    def code_size(self) -> int:
        raise NotImplementedError

    def encoder(self, network: LayeredNetwork) -> LayeredNetwork:
        """The layers that give the code."""
        raise NotImplementedError

    def decoder_weights(self, data: Dataset) -> int:
        raise NotImplementedError

    def ratio(self, data: Dataset) -> float:
        return layer_ratio(data, self.code_size, self.decoder_weights(data))


class Autoencoder(Encoder, frozen=True, tag="autoencoder"):
    """The code is what its narrowest hidden layer gives."""

    hidden: Annotated[str, HIDDEN] = "linear"
    output: Annotated[str, replace(OUTPUT, rare=True)] = "linear"

    def _validate(self) -> None:
        super()._validate()
        if not self.hidden_sizes:
            raise InputError("An autoencoder needs a hidden layer, whose outputs are the code.")

    def sizes(self, data: Any) -> tuple[int, ...]:
        return data.inputs.shape[1], *self.hidden_sizes, data.inputs.shape[1]

    def output_names(self, data: Any) -> tuple[str, ...]:
        return numbered("y", data.inputs.shape[1])

    @property
    def code_size(self) -> int:
        return min(self.hidden_sizes)

    @property
    def _depth(self) -> int:
        return self.hidden_sizes.index(self.code_size) + 1

    def encoder(self, network: LayeredNetwork) -> LayeredNetwork:
        weights, biases = network.weights[: self._depth], network.biases[: self._depth]
        return network.replace(weights=weights, biases=biases, output=network.hidden)

    def decoder_weights(self, data: Dataset) -> int:
        return weight_count(self.sizes(data)[self._depth :])


class LinearLayer(Layers, frozen=True, tag="linear-layer"):
    """y = W x, with a neuron for each target. What is fixed is declared as no parameter."""

    hebbian: ClassVar = True

    hidden_sizes: tuple[int, ...] = ()
    hidden: str = "linear"
    output: str = "linear"
    gain: float = 1.0
    bias_mode: str = "off"
    spread: Annotated[float | None, SPREAD] = None

    def _validate(self) -> None:
        fixed = self.hidden_sizes, self.hidden, self.output, self.gain, self.bias_mode
        if fixed != ((), "linear", "linear", 1, "off"):
            raise not_one_linear_layer()


_NEURONS = Number(
    Message("Neurons"),
    Message("The linear neurons. Under Sanger's rule each finds one principal component."),
    low=1,
    high=MAX_NEURONS,
    whole=True,
)
_CENTRED = Flag(
    Message("Centre the data"),
    Message("Subtracts the mean. Otherwise the weights are pulled towards the mean."),
)


class Components(LinearLayer, Encoder, frozen=True, tag="components"):
    """The code is y = W x, and Wᵀy rebuilds the pattern."""

    neurons: Annotated[int, _NEURONS] = 1
    centred: Annotated[bool, _CENTRED] = True

    def sizes(self, data: Any) -> tuple[int, ...]:
        return data.inputs.shape[1], self.neurons

    def output_names(self, data: Any) -> tuple[str, ...]:
        return numbered("y", self.neurons)

    @property
    def code_size(self) -> int:
        return self.neurons

    def encoder(self, network: LayeredNetwork) -> LayeredNetwork:
        return network

    def decoder_weights(self, data: Dataset) -> int:
        """The mean pattern is stored too."""
        return (self.neurons + self.centred) * data.inputs.shape[1]


def not_one_linear_layer() -> InputError:
    return InputError(
        'Hebbian rules train one layer of linear neurons without biases: output="linear", '
        'bias_mode="off".'
    )
