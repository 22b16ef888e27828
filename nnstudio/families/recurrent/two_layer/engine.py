"""The runs of the three networks."""

from typing import Any

import numpy as np

from nnstudio.core.engine import Ending, Engine, Verdict
from nnstudio.core.messages import InputError, Joined
from nnstudio.core.work import Work
from nnstudio.families.recurrent.two_layer import verdicts
from nnstudio.families.recurrent.two_layer.boltzmann import distribution, next_curve_point
from nnstudio.families.recurrent.two_layer.checkpoint import BoltzmannTraining, MemoryCheckpoint
from nnstudio.families.recurrent.two_layer.frames import (
    BoltzmannFrame,
    HammingFrame,
    MemoryFrame,
    PairFrame,
)
from nnstudio.families.recurrent.two_layer.setup import MemorySetup


class MemoryEngine(Engine[MemorySetup, MemoryCheckpoint]):
    """Gives the subclass for the setup's network. Itself it stands for one that cannot run."""

    def __new__(cls, setup: MemorySetup, seed: int) -> "MemoryEngine":
        return object.__new__(MemoryEngine if setup.problem else _ENGINES[setup.network])

    def __init__(self, setup: MemorySetup, seed: int) -> None:
        self._setup, self._seed = setup, seed
        self._judged: tuple[tuple[object, ...], Verdict] | None = None

    def outcome_position(self) -> int:
        return 0

    def advance(self, steps: int) -> None:
        self.position = min(self.position + steps, self.outcome_position())

    def next_round(self) -> int:
        return self.position + 1

    def elapsed(self) -> tuple[int, int]:
        return self.position, 0

    def ending(self) -> Ending | None:
        return Ending.FINISHED if self.position >= self.outcome_position() else None

    def checkpoint(self) -> MemoryCheckpoint:
        return MemoryCheckpoint(self.position)

    def restore(self, checkpoint: MemoryCheckpoint, setup: MemorySetup) -> None:
        self.retune(setup)
        self.position = min(checkpoint.position, self.outcome_position())

    def retune(self, setup: MemorySetup) -> None:
        self._setup, self._judged = setup, None

    def notice(self, setup: MemorySetup) -> None:
        self.retune(setup)

    def frame(self) -> Any:
        return MemoryFrame(self._setup, self.position)

    def verdict(self) -> Verdict:
        if self._judged is None or self._judged[0] != (self.position,):
            self._judged = (self.position,), self._worded()
        return self._judged[1]

    def _worded(self) -> Verdict:
        return verdicts.verdict("incomplete", self._setup.problem or Joined())

    def _facts(self) -> dict[str, Any]:
        raise InputError(self._setup.problem or Joined())

    def _slice(self) -> int:
        return self.outcome_position()

    def concluding(self) -> Work[dict[str, Any]]:
        while not self.ending():
            self.advance(self._slice())
            yield
        return {"network": self._setup.network, "outcome": self.verdict().name, **self._facts()}


class _RecallEngine(MemoryEngine):
    """A recall is short, so it is worked out at once, and the position moves through it."""

    def __init__(self, setup: MemorySetup, seed: int) -> None:
        super().__init__(setup, seed)
        self._memory, self._cue = setup.memory(), setup.cue_pixels(seed)
        self._recall = self._memory.recall(self._cue, setup.cue.side)

    def outcome_position(self) -> int:
        return self._recall.steps


class PairEngine(_RecallEngine):
    def next_round(self) -> int:
        return self.position + 2 - self.position % 2

    def elapsed(self) -> tuple[int, int]:
        return divmod(self.position, 2)

    def frame(self) -> PairFrame:
        return PairFrame(self._setup, self.position, self._memory, self._recall)

    def _worded(self) -> Verdict:
        return verdicts.pair_verdict(self.frame())

    def _facts(self) -> dict[str, Any]:
        recall = self._recall
        arrays = {"cue": self._cue, "left": recall.left, "right": recall.right}
        lists = {name: array.tolist() for name, array in arrays.items()}
        return {**lists, "pair": recall.pair, "energies": recall.energies.tolist()}


class HammingEngine(_RecallEngine):
    def frame(self) -> HammingFrame:
        return HammingFrame(self._setup, self.position, self._memory, self._recall, self._cue)

    def _worded(self) -> Verdict:
        return verdicts.hamming_verdict(self.frame())

    def _facts(self) -> dict[str, Any]:
        recall = self._recall
        arrays = {"cue": self._cue, "scores": recall.scores, "winners": recall.winners}
        return {
            **{k: array.tolist() for k, array in arrays.items()},
            "iterations": recall.steps - 1,
        }


class BoltzmannEngine(MemoryEngine):
    def __init__(self, setup: MemorySetup, seed: int) -> None:
        super().__init__(setup, seed)
        machine, self._data = setup.first_machine(seed), setup.patterns.pixels
        self._distribution = distribution(self._data)
        curve = np.array([[0, machine.error(*self._distribution)]])
        self._training = BoltzmannTraining(machine, machine, self._data, setup.trainer.rate, curve)

    def outcome_position(self) -> int:
        return self._setup.epochs

    def _slice(self) -> int:
        most = self._setup.trainer.epochs_in_a_slice(self._training.machine, self._data)
        return min(most, next_curve_point(self.position) - self.position)

    def advance(self, steps: int) -> None:
        trainer, end = self._setup.trainer, min(self.position + steps, self._setup.epochs)
        while self.position < end:
            stop = min(end, point := next_curve_point(self.position))
            first, training = self.position, self._training
            before, _ = trainer.advanced(
                training.machine, self._data, self._seed, first, stop - first - 1
            )
            machine, samples = trainer.advanced(before, self._data, self._seed, stop - 1, 1)
            curve = training.curve
            if stop == point:
                curve = np.vstack([curve, [stop, machine.error(*self._distribution)]])
            self._training = BoltzmannTraining(machine, before, samples, trainer.rate, curve)
            self.position = stop

    def checkpoint(self) -> MemoryCheckpoint:
        return MemoryCheckpoint(self.position, self._training)

    def restore(self, checkpoint: MemoryCheckpoint, setup: MemorySetup) -> None:
        assert checkpoint.training
        self.retune(setup)
        self.position, self._training = checkpoint.position, checkpoint.training

    def frame(self) -> BoltzmannFrame:
        training, curve = self._training, self._training.curve
        error = training.machine.error(*self._distribution)  # which sums Z on this thread
        if curve[-1, 0] != self.position:
            curve = np.vstack([curve, [self.position, error]])
        return BoltzmannFrame(self._setup, self.position, training, curve, *self._distribution)

    def _worded(self) -> Verdict:
        return verdicts.training_verdict(self.frame())

    def _facts(self) -> dict[str, Any]:
        frame = self.frame()
        machine = frame.machine
        return {
            "epochs": self.position,
            "divergence" if machine.exact else "reconstruction_error": frame.error,
            "weights": machine.weights.tolist(),
            "visible_bias": machine.visible_bias.tolist(),
            "hidden_bias": machine.hidden_bias.tolist(),
        }


_ENGINES = {"bidirectional": PairEngine, "hamming": HammingEngine, "boltzmann": BoltzmannEngine}
ENGINE = MemoryEngine
