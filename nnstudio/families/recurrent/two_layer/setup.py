"""Everything that is edited for a memory of two layers."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import RESTARTS, Choice, Number
from nnstudio.core.values import Value, same
from nnstudio.families.recurrent.two_layer.bidirectional import (
    SIDE,
    BidirectionalMemory,
    unequal_pairs,
)
from nnstudio.families.recurrent.two_layer.boltzmann import (
    EPOCHS,
    HIDDEN,
    BoltzmannMachine,
    ContrastiveDivergence,
)
from nnstudio.families.recurrent.two_layer.examples import examples
from nnstudio.families.recurrent.two_layer.hamming import (
    INHIBITION,
    HammingNetwork,
    too_much_inhibition,
)
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns, checked_cue

NETWORKS = {
    "bidirectional": Message("Bidirectional memory"),
    "hamming": Message("Hamming network"),
    "boltzmann": Message("Boltzmann machine"),
}
NETWORK = Choice(
    Message("Network"), Message("The kind of network, by its textbook name."), options=NETWORKS
)
NOISE = Number(
    Message("Noise"),
    Message("The share of the cue's pixels that are flipped. The seed chooses them."),
    low=0,
    high=1,
    slider=(0, 0.5),
)


def noisy(pixels: Floats, share: float, rng: np.random.Generator) -> Floats:
    """More noise flips the same pixels and some more, so that a slider moves smoothly."""
    flipped = pixels.copy()
    flipped[rng.permutation(len(pixels))[: round(share * len(pixels))]] *= -1
    return flipped


class Cue(Value, frozen=True):
    """A stored pattern with noise, unless it was `drawn` or typed."""

    side: Annotated[str, SIDE] = "left"
    pattern: int = 0
    noise: Annotated[float, NOISE] = 0.2
    drawn: np.ndarray | None = None


class MemorySetup(Value, Setup, frozen=True, tag="memories"):
    network: Annotated[str, NETWORK]
    patterns: LayerPatterns  # the left layer's, where there are two lists
    partners: LayerPatterns  # kept while another network is chosen
    cue: Cue = Cue()
    inhibition: Annotated[
        float | None, replace(INHIBITION, applies=lambda setup: setup.network == "hamming")
    ] = None
    hidden: Annotated[int, replace(HIDDEN, applies=lambda setup: setup.trains)] = 4
    trainer: ContrastiveDivergence = ContrastiveDivergence(0.02)
    epochs: Annotated[int, replace(EPOCHS, applies=lambda setup: setup.trains)] = 10_000
    start: BoltzmannMachine | None = None  # the first weights, where the seed does not draw them
    restarts: Annotated[bool, RESTARTS] = False

    def _validate(self) -> None:
        cue = self.cue
        if cue.side == "right" and not self.paired:
            raise InputError("Only a bidirectional memory takes a cue on the right side.")
        if not 0 <= cue.pattern < max(1, self.cued.count):
            raise InputError("The cue's pattern is not in the list.")
        if cue.drawn is not None:
            self._set("cue", cue.replace(drawn=checked_cue(cue.drawn, self.cued.size)))
        if self.start and self.start.weights.shape != (self.hidden, self.patterns.size):
            raise InputError("The first weights do not fit the network.")

    @classmethod
    def default(cls) -> "MemorySetup":
        patterns, partners, *_ = examples()["letters"]
        assert partners
        return cls("bidirectional", patterns, partners)

    @property
    def trains(self) -> bool:  # type: ignore[override]
        return self.network == "boltzmann"

    @property
    def answers_untrained(self) -> bool:  # type: ignore[override]
        return not self.trains

    @property
    def paired(self) -> bool:
        return self.network == "bidirectional"

    def layer(self, side: str) -> LayerPatterns:
        return self.patterns if side == "left" else self.partners

    @property
    def cued(self) -> LayerPatterns:
        return self.layer(self.cue.side)

    @property
    def problem(self) -> Message | None:
        """Why it cannot run. Lists pass through such states while they are edited."""
        count = self.patterns.count
        if self.paired and count != self.partners.count:
            return unequal_pairs(count, self.partners.count)
        if not count:
            return Message("No patterns yet. Draw one, type letters, or import a file.")
        if self.trains:
            return self.trainer.too_slow(count, self.patterns.size, self.hidden)
        return None if self.paired else too_much_inhibition(self.inhibition, count)

    def memory(self) -> Any:
        """The bidirectional memory or the Hamming network."""
        if self.paired:
            return BidirectionalMemory(self.patterns.pixels, self.partners.pixels)
        return HammingNetwork(self.patterns.pixels, self.inhibition or 1 / self.patterns.count)

    def first_machine(self, seed: int) -> BoltzmannMachine:
        return self.start or BoltzmannMachine.random(self.patterns.size, self.hidden, seed)

    def cue_pixels(self, seed: int) -> Floats:
        cue = self.cue
        if cue.drawn is not None:
            return cue.drawn
        return noisy(self.cued.pixels[cue.pattern], cue.noise, np.random.default_rng(seed))

    def name_of(self, index: int) -> str:
        """Of a pattern or a pair."""
        name = self.patterns.names[index]
        return f"{name} ↔ {self.partners.names[index]}" if self.paired else name

    @property
    def run_inputs(self) -> tuple[Any, ...]:
        if self.trains:
            own: tuple[Any, ...] = self.hidden, self.trainer, self.epochs, self.start
        else:
            own = self.cue, self.partners.pixels if self.paired else self.inhibition
        return self.network, self.patterns.pixels, *own

    def continues(self, earlier: "MemorySetup") -> bool:
        """Only training goes on, and only under other settings of the trainer."""
        fixed = [(s.network, s.patterns.pixels, s.hidden, s.start) for s in (self, earlier)]
        return self.trains and same(*fixed) and not (self.problem or earlier.problem)

    def following_seed(self) -> "MemorySetup":
        return self.replace(start=None)

    def clock(self, rounds: int, steps: int) -> Message:
        if self.trains:
            return Message("epoch {epoch}", epoch=rounds)
        if self.paired:
            return Message("tick {tick}", tick=2 * rounds + steps)
        return Message("iteration {count}", count=rounds - 1) if rounds else Message("the cue")


SETUP = MemorySetup
