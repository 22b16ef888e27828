"""The restricted Boltzmann machine, of -1/+1 neurons at β = 1, and how it learns."""

from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array, one_per_neuron
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.values import Value
from nnstudio.core.work import Work, finished
from nnstudio.families.recurrent.two_layer import boltzmann_kernels as kernels
from nnstudio.families.recurrent.two_layer.bidirectional import sign_keeping
from nnstudio.families.recurrent.two_layer.patterns import (
    MOST_PIXELS,
    checked_cue,
    checked_patterns,
)
from nnstudio.jit.random_kernels import stream_key

EXACT_VISIBLE, EXACT_HIDDEN = 16, 10  # Z is summed over the states of either layer
FIRST_DEVIATION = 0.5
DREAM_STEPS = 200
_LONGEST_EPOCH = 200_000_000  # patterns × weights × steps
_SLICE = 1_000_000  # the same, for a few milliseconds
VISIBLE = Number(
    Message("Visible neurons"), Message("One for each pixel."), low=1, high=MOST_PIXELS, whole=True
)
HIDDEN = Number(
    Message("Hidden neurons"),
    Message("More of them let the machine learn a more complicated distribution."),
    low=1,
    high=128,
    whole=True,
    slider=(1, 32),
)
EPOCHS = Number(
    Message("Epochs"),
    Message("An epoch is one change of the weights, averaged over all the patterns."),
    low=1,
    high=10_000_000,
    whole=True,
)


def is_exact(visible: int, hidden: int) -> bool:
    """Whether the machine's probabilities can be summed."""
    return visible <= EXACT_VISIBLE or hidden <= EXACT_HIDDEN


def not_exact() -> Message:
    return Message(
        "With over {visible} visible and over {hidden} hidden neurons, there are too many states "
        "to work out probabilities or the divergence.",
        visible=EXACT_VISIBLE,
        hidden=EXACT_HIDDEN,
    )


class BoltzmannMachine(Value, frozen=True):
    weights: np.ndarray  # hidden × visible
    visible_bias: np.ndarray
    hidden_bias: np.ndarray

    def _validate(self) -> None:
        self._set("weights", checked_array(self.weights, Message("Weights"), 2))
        hidden, visible = HIDDEN.checked(self.hidden), VISIBLE.checked(self.visible)
        self._set("visible_bias", one_per_neuron(self.visible_bias, visible, Message("Biases")))
        self._set("hidden_bias", one_per_neuron(self.hidden_bias, hidden, Message("Biases")))

    @classmethod
    def random(cls, visible: int, hidden: int, seed: int = 0) -> "BoltzmannMachine":
        shape, rng = (HIDDEN.checked(hidden), VISIBLE.checked(visible)), _generator(seed, 0)
        return cls(rng.normal(0, FIRST_DEVIATION, shape), np.zeros(shape[1]), np.zeros(shape[0]))

    @property
    def visible(self) -> int:
        return self.weights.shape[1]

    @property
    def hidden(self) -> int:
        return self.weights.shape[0]

    @property
    def exact(self) -> bool:
        return is_exact(self.visible, self.hidden)

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """Copies of W, b and c, for a kernel."""
        return self.weights.copy(), self.visible_bias.copy(), self.hidden_bias.copy()

    def checked(self, patterns: ArrayLike) -> Floats:
        rows = checked_patterns(patterns)
        if rows.shape[1] != self.visible:
            raise InputError(
                "The patterns have {size} pixels, but the machine has {count} visible neurons.",
                size=rows.shape[1],
                count=self.visible,
            )
        return rows

    def hidden_sums(self, states: Floats) -> Floats:
        return states @ self.weights.T + self.hidden_bias

    def hidden_means(self, states: Floats) -> Floats:
        return np.tanh(self.hidden_sums(states))

    def products(self, states: Floats) -> Floats:
        """<h v'> over these visible states."""
        return self.hidden_means(states).T @ states / len(states)

    @cached_property
    def log_partition(self) -> float:
        if not self.exact:
            raise InputError(not_exact())
        w, b, c = self.arrays()
        if self.hidden <= self.visible:
            return kernels.log_partition(w, c, b)
        return kernels.log_partition(w.T.copy(), b, c)

    def log_probabilities(self, states: Floats) -> Floats:
        u = self.hidden_sums(states)
        return states @ self.visible_bias + np.logaddexp(u, -u).sum(axis=1) - self.log_partition

    def probabilities(self, patterns: ArrayLike) -> Floats:
        """P(v) ~ exp(b.v) prod_j cosh((W v + c)_j), for each row."""
        return np.exp(self.log_probabilities(self.checked(patterns)))

    def divergence(self, patterns: ArrayLike) -> float:
        """Kullback and Leibler's, from the distribution of these rows, in nats."""
        return self.divergence_from(*distribution(self.checked(patterns)))

    def divergence_from(self, states: Floats, shares: Floats) -> float:
        return max(0.0, float(shares @ (np.log(shares) - self.log_probabilities(states))))

    def error(self, states: Floats, shares: Floats) -> float:
        """The divergence or, where that cannot be summed, the reconstruction error.

        That is the expected share of wrong pixels after the mean hidden outputs are sent back.
        """
        if self.exact:
            return self.divergence_from(states, shares)
        back = np.tanh(self.hidden_means(states) @ self.weights + self.visible_bias)
        return float(shares @ (1 - states * back).mean(axis=1) / 2)

    def stable(self, states: Floats) -> np.ndarray:
        """Which of them come back from the hidden layer, by each neuron's likelier output."""
        back = np.sign(self.hidden_sums(states)) @ self.weights + self.visible_bias
        return (back * states > 0).all(axis=1)

    def dream(self, count: int = 24, seed: int = 0) -> Floats:
        """Visible states, each reached by running free from a random one."""
        return finished(self.dreaming(count, seed))

    def dreaming(self, count: int, seed: int) -> Work[Floats]:
        states, arrays = (
            _generator(seed, 1).choice([-1.0, 1.0], (count, self.visible)),
            self.arrays(),
        )
        for k in range(count):
            kernels.gibbs_steps(*arrays, states[k : k + 1], DREAM_STEPS, stream_key(seed, 3 + k))
            yield
        return states

    def settled(self, cue: ArrayLike) -> Floats:
        """Where a cue ends if every neuron always takes its likelier output."""
        v, h = checked_cue(cue, self.visible), np.ones(self.hidden)
        for _ in range(DREAM_STEPS):
            h = sign_keeping(self.hidden_sums(v), h)
            v, before = sign_keeping(h @ self.weights + self.visible_bias, v), v
            if np.array_equal(v, before):
                break
        return v


def _generator(seed: int, stream: int) -> np.random.Generator:
    return np.random.default_rng(stream_key(SEED.checked(seed), stream))


def distribution(patterns: Floats) -> tuple[Floats, Floats]:
    """The different rows in the order that they first come, and the share of each."""
    _, firsts, counts = np.unique(patterns, axis=0, return_index=True, return_counts=True)
    order = np.argsort(firsts)
    return patterns[firsts[order]], counts[order] / len(patterns)


class ContrastiveDivergence(Value, frozen=True):
    rate: Annotated[
        float,
        Number(
            Message("Learning rate"),
            Message("How far each epoch moves the weights."),
            symbol="η",
            positive=True,
            high=100,
            slider=(0.001, 3),
            logarithmic=True,
        ),
    ] = 0.01
    steps: Annotated[
        int,
        Number(
            Message("Gibbs steps"),
            Message("How often each pattern goes to the hidden layer and back in an epoch."),
            symbol="k",
            low=1,
            high=1000,
            whole=True,
        ),
    ] = 10

    def too_slow(self, patterns: int, visible: int, hidden: int) -> Message | None:
        if patterns * visible * hidden * self.steps <= _LONGEST_EPOCH:
            return None
        return Message(
            "An epoch would take too long: patterns × weights × Gibbs steps may be at most "
            "{limit} million.",
            limit=_LONGEST_EPOCH // 10**6,
        )

    def epochs_in_a_slice(self, machine: BoltzmannMachine, data: Floats) -> int:
        cost = len(data) * self.steps * (machine.visible + 10) * (machine.hidden + 10)
        return max(1, 4 * _SLICE // cost)

    def advanced(
        self, machine: BoltzmannMachine, data: Floats, seed: int, first: int, epochs: int
    ) -> tuple[BoltzmannMachine, Floats]:
        """After these epochs, counted from 0, with the visible states that the last one drew."""
        arrays, samples, key = machine.arrays(), data.copy(), stream_key(seed, 2)
        kernels.learn(*arrays, data.copy(), samples, self.rate, self.steps, key, first, epochs)
        return BoltzmannMachine(*arrays), samples

    def training(
        self, machine: BoltzmannMachine, data: Floats, epochs: int, seed: int
    ) -> Work[BoltzmannMachine]:
        """With no error curve."""
        if problem := self.too_slow(len(data), machine.visible, machine.hidden):
            raise InputError(problem)
        stride = self.epochs_in_a_slice(machine, data)
        for first in range(0, epochs, stride):
            machine, _ = self.advanced(machine, data, seed, first, min(stride, epochs - first))
            yield
        return machine


def next_curve_point(epoch: int) -> int:
    """The next epoch whose error a run keeps and is judged by: 32 for each doubling."""
    stride = 1 << max(0, epoch.bit_length() - 6)
    return epoch + stride - epoch % stride
