"""A radial network in training. Its output layer learns from the responses, as any layer does."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.dataset import Dataset
from nnstudio.families.layered.layer_objective import LayerObjective, Rule
from nnstudio.families.layered.network import LayeredNetwork, flattened
from nnstudio.families.layered.objective import Objective, PatternPass
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.training import Step, Training, WholeBatchTraining

LayerMaker = Callable[[LayeredNetwork, Dataset], LayerObjective]


def response_data(network: RadialNetwork, data: Dataset) -> Dataset:
    """The data as the output layer hears it."""
    return Dataset(network.responses(data.inputs), data.targets)


def squared_error(layer: LayeredNetwork, data: Dataset) -> LayerObjective:
    return LayerObjective(layer, data.inputs, data.targets, Rule())


class RadialObjective(Objective):
    """The centres and widths lead the flat weights, and have no gradient."""

    def __init__(self, network: RadialNetwork, data: Dataset, make: LayerMaker) -> None:
        self.data, self.count, self._make = data, len(data), make
        self._take(network)

    def _take(self, network: RadialNetwork) -> None:
        self._network, self._layer = network, None
        self.fixed = flattened([network.centres], [network.widths])
        self._others: dict[int, tuple[Dataset, Dataset]] = {}

    _layer: LayerObjective | None

    @property
    def layer(self) -> LayerObjective:
        if self._layer is None:
            self._layer = self._make(
                self._network.output_layer, response_data(self._network, self.data)
            )
        return self._layer

    @property
    def network(self) -> RadialNetwork:
        return self._network.with_flat(self.weights())  # type: ignore[return-value]

    def weights(self) -> Floats:
        if self._layer is None:
            return self._network.flat.copy()
        return np.append(self.fixed, self._layer.weights())

    def set_weights(self, flat: Floats) -> None:
        fixed, learnt = np.split(flat, [len(self.fixed)])
        if self._layer is not None and np.array_equal(fixed, self.fixed):
            self._layer.set_weights(learnt)
        else:
            self._take(self._network.with_flat(flat))  # type: ignore[arg-type]

    def error(self) -> float:
        return self.layer.error()

    def error_on(self, data: Dataset) -> float:
        if id(data) not in self._others:
            self._others[id(data)] = data, response_data(self._network, data)
        return self.layer.error_on(self._others[id(data)][1])

    def misses(self) -> Floats:
        return self.layer.misses()

    def last_layer(self, name: str) -> Floats:
        return self.layer.last_layer(name)

    def gradient(self) -> Floats:
        return np.pad(self.layer.gradient(), (len(self.fixed), 0))

    def jacobian(self) -> Iterator[tuple[Floats, Floats]]:
        for misses, block in self.layer.jacobian():
            yield misses, np.pad(block, ((0, 0), (len(self.fixed), 0)))

    def gradient_lengths(self) -> float:
        return self.layer.gradient_lengths()

    def pattern(self, index: int) -> PatternPass:
        return self.whole_pass(self.layer.pattern(index))

    def whole_pass(self, last: PatternPass) -> PatternPass:
        """The output layer's, with the radial layer before it."""
        responses = last.outputs[0]
        return replace(
            last,
            fields=(responses, *last.fields),
            outputs=(self.data.inputs[last.row], *last.outputs),
            deltas=(np.zeros(len(responses)), *last.deltas),
            gradient=np.pad(last.gradient, (len(self.fixed), 0)),
        )


class Solving(WholeBatchTraining):
    """An epoch is one worked step, which shows the pattern that is missed most."""

    long_steps = True

    def __init__(self, objective: RadialObjective, step: Step, own: Arrays) -> None:
        super().__init__(objective, step, own, None)
        self.count = self.batch = 1

    def pattern(self, presentation: int) -> PatternPass:
        return self.objective.pattern(int((self.objective.misses() ** 2).sum(axis=1).argmax()))


class OutputTraining(Training):
    """A one-layer rule's own training, on the responses of fixed radial neurons."""

    objective: RadialObjective

    def __init__(
        self,
        network: RadialNetwork,
        data: Dataset,
        make: Callable[[LayeredNetwork, Dataset], Training],
    ) -> None:
        self._inner = inner = make(network.output_layer, response_data(network, data))
        objective = RadialObjective(network, data, lambda *_: inner.objective)  # type: ignore[arg-type]
        objective._layer = inner.objective  # type: ignore[assignment]
        super().__init__(objective, inner.batch)

    def state(self) -> Arrays:
        state = self._inner.state()
        return state | {k: np.append(self.objective.fixed, state[k]) for k in ("weights", "safe")}

    def load(self, seen: int, state: Arrays) -> None:
        learnt = {k: state[k][len(self.objective.fixed) :] for k in ("weights", "safe")}
        self._inner.load(seen, state | learnt)
        self.seen = self._inner.seen

    def _run(self, until: int, errors: Floats) -> int:
        ending = self._inner._run(until, errors)
        self.seen = self._inner.seen
        return ending

    def pattern(self, presentation: int) -> PatternPass:
        return self.objective.whole_pass(self._inner.pattern(presentation))
