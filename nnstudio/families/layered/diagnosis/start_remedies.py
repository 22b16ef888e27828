"""Remedies for data, first weights and gains that hold training back from its first step."""

from dataclasses import replace

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.measurements import saturation
from nnstudio.families.layered.diagnosis.rates import with_fitting_rate
from nnstudio.families.layered.layer_objective import inspecting
from nnstudio.families.layered.network import LayeredNetwork, random_weights, usual_spread
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.problems.base import output_scale, standardising
from nnstudio.families.layered.remedy import Remedy
from nnstudio.families.layered.task import TrainingTask

_SMALL, _LARGE = 0.15, 2.5  # first weights, against the usual ones
_LARGE_TARGET = 100  # the steps towards such targets saturate a hidden layer
_AFRESH = {"design.spread": None, "start": None}
# An empty range alone would leave typed weights as they are.
_REDRAW = Message("Leave “Initial range” empty, and press the dice beside “Seed”.")


def unreachable_targets(case: Case) -> Work[Remedy | None]:
    """Noise may carry a few targets out of range, so they count by the error that they force."""
    task = case.task
    kind, targets = ACTIVATIONS[task.network.output], task.targets
    nearest = np.where(targets < 0, -1, 1) if kind.discrete else targets.clip(kind.low, kind.high)
    gaps = np.abs(targets - nearest)
    if (gaps**2).sum() / 2 <= min(0.1 * task.guessing_error, 0.5 * case.error):
        return None
    span = "{−1, 1}" if kind.discrete else f"[{kind.low:g}, {kind.high:g}]"
    cause = Message(
        "The output's range is {span}, so it cannot give the target {target}.",
        span=span.replace("-", "−").replace("inf]", "∞)"),
        target=number_text(float(targets.flat[gaps.argmax()])),
    )
    if not kind.discrete:
        return (yield from _scaling(case, "scale-targets", cause))
    words = Joined(cause, Message("Choose a linear output."))
    remedy = Remedy("linear-output", words, {"design.output": "linear"})
    linear = replace(task, network=case.first.replace(output="linear"))
    return (yield from with_fitting_rate(remedy, linear))


def large_inputs(case: Case) -> Work[Remedy | None]:
    if (size := case.traits.oversized_input) is None:
        return None
    cause = Message("The inputs are too large: some reach {size}.", size=number_text(size, 3))
    return (yield from _scaling(case, "scale-inputs", cause))


def large_numbers(case: Case) -> Work[Remedy | None]:
    if remedy := (yield from large_inputs(case)):
        return remedy
    first, sizes = case.first, np.abs(case.traits.sample.targets)
    hidden = isinstance(first, LayeredNetwork) and len(first.sizes) > 2
    if not hidden or np.median(sizes) <= _LARGE_TARGET:
        return None
    cause = Message(
        "The targets are too large: some reach {size}.", size=number_text(sizes.max(), 3)
    )
    return (yield from _scaling(case, "scale-targets", cause))


def _scaling(case: Case, key: str, cause: Message) -> Work[Remedy]:
    task = case.sample
    data, output = task.data, task.network.output
    if isinstance(data, Dataset):
        d = data.targets
        targets = d if data.binary else output_scale(d, output).applied(d)
        data = Dataset(standardising(data.inputs).applied(data.inputs), targets)
    else:
        drive = None if data.drive is None else standardising(data.drive).applied(data.drive)
        values = output_scale(data.values, output).applied(data.values)
        data = data.replace(values=values, drive=drive)
    words = Joined(cause, Message("Turn on “Scale the data”."))
    remedy, first = (
        with_usual_start(case, Remedy(key, words, {"preparation.scaled": True})),
        case.first,
    )
    if "start" in remedy.changes and isinstance(first, LayeredNetwork):
        first = _drawn(first)
    scaled = TrainingTask(first, data, task.trainer)
    if case.underfits and (also := task.trainer.unsuited_remedy(first)):
        remedy = remedy.then(also)
        settings = {path.removeprefix("trainer."): value for path, value in also.changes.items()}
        scaled = replace(scaled, trainer=task.trainer.replace(**settings))
    return (yield from with_fitting_rate(remedy, scaled, len(case.task.data)))


def bad_start(case: Case) -> Work[Remedy | None]:
    first, data = case.first, case.traits.sample.data
    if remedy := (yield from large_numbers(case)):
        return remedy
    if not isinstance(first, LayeredNetwork) or not case.task.trainer.backpropagates:
        return None
    if first.gain <= 2 and (
        1 in first.sizes[1:-1] or (yield from case.traits.needs_hidden_layer())
    ):
        return None  # a larger network comes first, and gets a usual start
    assert isinstance(data, Dataset)
    drawn, afresh, size = _drawn(first), _AFRESH, _first_size(first)
    if len(first.sizes) > 2 and len(first.weights[0]) > 1 and not np.ptp(first.weights[0], 0).any():
        cause = Message("The hidden neurons began with equal weights, so they learn alike.")
        remedy = Remedy("unequal-weights", Joined(cause, _REDRAW), afresh)
    elif len(first.sizes) > 2 and size < _SMALL and case.excess[-1] > 0.9 * case.guessing:
        cause = Message("The first weights are so small that the hidden neurons are almost linear.")
        remedy = Remedy("larger-weights", Joined(cause, _REDRAW), afresh)
    elif not _starts_saturated(first, data):
        return None
    elif size > _LARGE and first.gain <= 2:
        cause = Message("The first weights are so large that they saturate the neurons.")
        remedy = Remedy("smaller-weights", Joined(cause, _REDRAW), afresh)
    elif first.gain > 2:
        words = Message(
            "The gain is so large that it saturates the neurons: set it to 1, and rewind."
        )
        remedy, drawn = Remedy("lower-gain", words, {"design.gain": 1.0}), first.replace(gain=1.0)
    else:
        return None
    return (yield from with_fitting_rate(remedy, replace(case.task, network=drawn)))


def _drawn(network: LayeredNetwork) -> LayeredNetwork:
    return network.with_flat(random_weights(network.sizes, None, 0))


def _first_size(first: LayeredNetwork) -> float:
    """Of its first layer's largest weight, against the range that is drawn by default."""
    largest = max(np.abs(first.weights[0]).max(), np.abs(first.biases[0]).max())
    return float(largest / usual_spread(first.sizes[0]))


def with_usual_start(case: Case, remedy: Remedy) -> Remedy:
    """An initial range that is far off would spoil the new network too."""
    first = case.first
    if not isinstance(first, LayeredNetwork) or _SMALL <= _first_size(first) <= _LARGE:
        return remedy
    return remedy.then(Remedy("", _REDRAW, _AFRESH))


def _starts_saturated(network: LayeredNetwork, data: Dataset) -> bool:
    outputs = inspecting(network, data.inputs).signals().outputs[1:]
    layers = zip(network.activations, outputs, strict=True)
    return any(saturation(name, y).mean() > 0.5 for name, y in layers if name != "relu")
