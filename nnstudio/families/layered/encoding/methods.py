"""Autoencoders and Hebbian neurons as methods, with the settings that suit some data."""

from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import Message
from nnstudio.core.principal_components import principal_components
from nnstudio.families.layered.defaults import ENOUGH_TO_SPLIT, round_rate
from nnstudio.families.layered.encoding.designs import Autoencoder, Components, LinearLayer
from nnstudio.families.layered.method import Method
from nnstudio.families.layered.problems.base import TEST_SHARE
from nnstudio.families.layered.problems.encoding import own_scale
from nnstudio.families.layered.setup import Preparation
from nnstudio.families.layered.stop import Stop
from nnstudio.families.layered.trainers import GRADIENT_TRAINERS, Backprop, Trainer
from nnstudio.families.layered.trainers.adam import Adam
from nnstudio.families.layered.trainers.conjugate_gradients import ConjugateGradients
from nnstudio.families.layered.trainers.hebbian import Hebb, Instar, Oja, Outstar, Sanger

_SAMPLE = 300  # patterns, that a rate is judged by
_PRESENTATIONS = 2_000_000  # in a run, where there are enough patterns


def _code_size(data: Dataset) -> int:
    """A table gets a code that can be plotted."""
    inputs = data.inputs.shape[1]
    return max(1, min(16, inputs // 4, len(data) // 2)) if inputs > 8 else 1 + (inputs > 2)


def _epochs(data: Dataset, most: int) -> int:
    return int(round_rate(min(most, max(30, _PRESENTATIONS / len(data)))))


def _centred_sample(data: Dataset, scaled: bool) -> Floats:
    rows = data.sample(min(len(data), _SAMPLE)).inputs
    scale = own_scale(data, rows)
    return scale.applied(rows) if scaled else rows - scale.centre


class _AutoencoderMethod(Method):
    def can_learn(self, data: Data) -> bool:
        return isinstance(data, Dataset)

    def own_preparation(self, data: Dataset) -> Preparation:
        split = len(data) >= ENOUGH_TO_SPLIT and not data.tiling
        return Preparation(TEST_SHARE * split, scaled=not _is_binary(data))

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        # Many inputs have many weak directions, which Adam's small batches find sooner.
        wide = data.inputs.shape[1] > 8 and len(data) >= ENOUGH_TO_SPLIT
        kind, code = trainer or (Adam if wide else ConjugateGradients), _code_size(data)
        if _is_binary(data):
            examples = Autoencoder().examples(data)
            design = Autoencoder((max(2, code),), "tanh", "logistic")
            _, chosen, stop = kind.suited(examples)
            return design, chosen.for_output("logistic"), stop
        chosen, energy = kind(), data.inputs.shape[1]  # of a scaled pattern
        if kind is Backprop:
            chosen = Backprop(round_rate(0.05 / energy), batch=8, momentum=0.5)
        elif "batch" in kind.__struct_fields__ and chosen.batch:
            batch = max(32, len(data) // 64)
            chosen = chosen.replace(rate=round_rate(min(0.01, 0.1 / energy)), batch=batch)
        elif chosen.rate is not None:
            chosen = chosen.replace(rate=round_rate(0.1 / (energy * len(data))))
        return Autoencoder((code,)), chosen, Stop(None, _epochs(data, 500))


def _is_binary(data: Dataset) -> bool:
    low, high = data.input_span
    two_valued = low in (-1, 0) and high == 1 and np.isin(data.inputs, (low, high)).all()
    return bool(two_valued) and not data.tiling


class _ComponentsMethod(Method):
    def can_learn(self, data: Data) -> bool:
        return isinstance(data, Dataset)

    def own_preparation(self, data: Dataset) -> Preparation:
        """Scaling turns the principal axes, so it is only for pixels and for unlike units."""
        spreads = data.inputs.std(axis=0)[np.ptp(data.inputs, axis=0) > 0]
        alike = not spreads.size or 0.1 < spreads.max() < 10 * min(1, spreads.min())
        return Preparation(scaled=bool(data.picture_shape) or not alike)

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        kind = trainer or (Sanger if _code_size(data) > 1 else Oja)
        neurons = _code_size(data) if kind is Sanger else 1
        rows = _centred_sample(data, self.own_preparation(data).scaled)
        squares, found = (rows**2).sum(axis=1), principal_components(rows)
        assert found
        rate = 0.01
        if squares.any():
            # The weakest component emerges over some epochs, unless that would shake the rest.
            weakest = found.squares[:neurons][-1] * len(data) / len(rows)
            rate = min(0.5 / squares.max(), 0.012 / squares.mean(), 0.4 / max(weakest, 1e-300))
        stop = Stop(
            None,
            20
            if kind is Hebb
            else _epochs(data, 60 if neurons == 1 else 2000 if data.tiling else 400),
        )
        return Components(neurons=neurons), kind().replace(rate=round_rate(rate)), stop


class _StarMethod(Method):
    def own_preparation(self, data: Dataset) -> Preparation:
        return Preparation()

    def suited(self, data: Any, trainer: type[Trainer] | None = None) -> tuple[Any, Trainer, Stop]:
        rule: Any = self.trainers[0]()
        activities = rule.sides(data.inputs, data.targets)[0]
        rate = 0.5 / max(activities.sum(axis=0).max(), 1)
        return LinearLayer(spread=0.0), rule.replace(rate=round_rate(rate)), Stop(None, 100)


ENCODING_METHODS = (
    _AutoencoderMethod(
        "autoencoder", Message("Autoencoder"), Autoencoder, GRADIENT_TRAINERS, "lighthouse"
    ),
    _ComponentsMethod(
        "hebbian", Message("Hebb, Oja, Sanger"), Components, (Hebb, Oja, Sanger), "cloud"
    ),
    _StarMethod("instar", Instar.label, LinearLayer, (Instar,), "digits"),
    _StarMethod("outstar", Outstar.label, LinearLayer, (Outstar,), "species"),
)
