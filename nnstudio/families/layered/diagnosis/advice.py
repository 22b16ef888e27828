"""Which remedy the evidence supports. Where it supports none, none is given."""

from dataclasses import replace

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.finding import Finding
from nnstudio.families.layered.diagnosis.rates import largest_rate, safe_rate, with_fitting_rate
from nnstudio.families.layered.layer_objective import inspecting
from nnstudio.families.layered.measurements import saturation
from nnstudio.families.layered.network import LayeredNetwork, random_weights
from nnstudio.families.layered.number_text import number_text
from nnstudio.families.layered.problems.base import output_scale, standardising
from nnstudio.families.layered.remedy import Remedy, new_rate, no_remedy
from nnstudio.families.layered.task import TrainingTask

_ENOUGH_HIDDEN = 8  # neurons of a layer. Beyond it, a stall seldom comes from their number
_SHAKEN = 1.1  # times the least recent E


def for_finding(case: Case, finding: Finding) -> Work[Remedy]:
    name = finding.name
    if name == "unstable":
        return (yield from for_instability(case))
    if remedy := (yield from _unreachable_targets(case)):
        return remedy
    if len(case.errors) == 1 and name == "learning":
        return _go_on(case)
    if name != "minimum" and case.underfits and (remedy := (yield from _bad_start(case, name))):
        return remedy
    if name == "paralysed":
        return (yield from _after_large_steps(case))
    if (yield from case.traits.needs_hidden_layer()) and (case.ended or name != "learning"):
        return (yield from _hidden_layer(case))
    if name in ("learning", "slow"):
        if finding.remedy.words.template and not finding.remedy.key:
            return finding.remedy
        if not case.has_more_to_learn:
            return no_remedy()
        return finding.remedy if name == "slow" else _go_on(case)
    if name == "plateau" and (remedy := _calmer(case)):
        return remedy
    return (yield from _larger_model(case, name)) or no_remedy()


def for_instability(case: Case) -> Work[Remedy]:
    if remedy := (yield from _large_inputs(case)):
        return remedy
    start = replace(case.task, network=case.first)
    return case.task.trainer.instability_remedy((yield from safe_rate(start)))


def higher_rate(case: Case, share: float) -> Work[Remedy | None]:
    """If the rate is under this share of the largest stable one."""
    rate, limit = case.task.trainer.rate, (yield from largest_rate(case.task))
    if rate is None or limit is None or not rate < share * limit < 1e6:
        return None
    return new_rate(
        "raise-rate",
        lambda rate: Message(
            "The steps are far smaller than they could be: raise the rate to {rate}.", rate=rate
        ),
        limit / 5,
        rewinds=False,
    )


def rate_that_moves(largest_weight: float) -> Remedy:
    return new_rate(
        "raise-rate",
        lambda rate: Message("The weights have hardly moved: raise the rate to {rate}.", rate=rate),
        largest_weight / 10,
        rewinds=False,
    )


def _go_on(case: Case) -> Remedy:
    words = Message("Train for more epochs.") if case.ended else Message("Let it run.")
    return Remedy("go-on", words, rewinds=False)


def _unreachable_targets(case: Case) -> Work[Remedy | None]:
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


def _large_inputs(case: Case) -> Work[Remedy | None]:
    if (size := case.traits.oversized_input) is None:
        return None
    cause = Message("The inputs are too large: some reach {size}.", size=number_text(size, 3))
    return (yield from _scaling(case, "scale-inputs", cause))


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
    scaled = TrainingTask(case.first, data, task.trainer)
    remedy = Remedy(key, words, {"preparation.scaled": True})
    return (yield from with_fitting_rate(remedy, scaled, len(case.task.data)))


def _bad_start(case: Case, diagnosis: str) -> Work[Remedy | None]:
    """Settings that hold training back from its first step."""
    first, data = case.first, case.traits.sample.data
    if diagnosis == "learning" and not case.ended:
        return None
    if remedy := (yield from _large_inputs(case)):
        return remedy
    if not isinstance(first, LayeredNetwork) or not case.task.trainer.backpropagates:
        return None
    assert isinstance(data, Dataset)
    drawn = first.with_flat(random_weights(first.sizes, None, 0))
    afresh = {"design.spread": None, "start": None}
    redraw = Message("Draw new ones, with “Initial range” left empty.")
    if len(first.sizes) > 2 and len(first.weights[0]) > 1 and not np.ptp(first.weights[0], 0).any():
        cause = Message("The hidden neurons began with equal weights, so they learn alike.")
        remedy = Remedy("unequal-weights", Joined(cause, redraw), afresh)
    elif not _starts_saturated(first, data):
        return None
    elif np.abs(first.flat).max() > 2 * np.abs(drawn.flat).max() and first.gain <= 2:
        cause = Message("The first weights are so large that they saturate the neurons.")
        remedy = Remedy("smaller-weights", Joined(cause, redraw), afresh)
    elif first.gain > 2:
        words = Message(
            "The gain is so large that it saturates the neurons: set it to 1, and rewind."
        )
        remedy, drawn = Remedy("lower-gain", words, {"design.gain": 1.0}), first.replace(gain=1.0)
    else:
        return None
    return (yield from with_fitting_rate(remedy, replace(case.task, network=drawn)))


def _starts_saturated(network: LayeredNetwork, data: Dataset) -> bool:
    outputs = inspecting(network, data.inputs).signals().outputs[1:]
    layers = zip(network.activations, outputs, strict=True)
    return any(saturation(name, y).mean() > 0.5 for name, y in layers if name != "relu")


def _after_large_steps(case: Case) -> Work[Remedy]:
    """Neurons that began unsaturated were driven there by training."""
    trainer = case.task.trainer
    safe = yield from safe_rate(replace(case.task, network=case.first))
    if trainer.rate is not None and safe is not None and trainer.rate > safe:
        return trainer.instability_remedy(safe)
    return (yield from _larger_model(case, "paralysed")) or no_remedy()


def _calmer(case: Case) -> Remedy | None:
    task, floor = case.task, case.traits.least_error
    if task.is_exact or not task.trainer.rate or task.network.output == "sign":
        return None
    window = case.window + floor
    shaken = min(np.median(window), case.error) > _SHAKEN * window.min()
    if task.network.output == "stochastic":  # its E may be under that of the best weights
        shaken = window.max() > _SHAKEN * window.min()
    if not shaken or (case.has_spare_weights and not case.underfits) or case.all_right:
        return None
    return new_rate(
        "calmer-rate",
        lambda rate: Message(
            "Random updates keep the weights moving: lower the rate to {rate}.", rate=rate
        ),
        task.trainer.rate / 10,
        rewinds=False,
    )


def _larger_model(case: Case, diagnosis: str) -> Work[Remedy | None]:
    network = case.task.network
    if delays := case.traits.better_delays(case.misses):
        words = Message(
            "Earlier values foretell part of the error: raise “Feedback delays” to {delays}.",
            delays=delays,
        )
        return Remedy("more-delays", words, {"design.feedback_delays": delays})
    if not case.underfits:
        return None
    if network.bias_mode != "trained":
        words = Message("The biases do not learn: set them to “Trained”, and rewind.")
        return Remedy("train-biases", words, {"design.bias_mode": "trained"})
    if not isinstance(network, LayeredNetwork):
        return None
    hidden = network.sizes[1:-1]
    if not hidden:  # only at a minimum is it sure that one layer has done what it can
        return (yield from _hidden_layer(case)) if "minimum" in diagnosis else None
    if network.hidden == "linear":
        words = Message("Linear hidden neurons can do no more than one layer: choose tanh.")
        remedy = Remedy("nonlinear-hidden", words, {"design.hidden": "tanh"})
        return (yield from _redrawn(case, remedy, hidden, "tanh"))
    if network.hidden == "logistic" and len(hidden) > 1:
        words = Message("Each logistic layer shrinks the gradient: choose tanh hidden neurons.")
        remedy = Remedy("steeper-hidden", words, {"design.hidden": "tanh"})
        return (yield from _redrawn(case, remedy, hidden, "tanh"))
    enough = max(_ENOUGH_HIDDEN, network.sizes[-1] // 2)
    if 2 * min(hidden) > enough:
        return None
    wider = tuple(max(size, enough) for size in hidden)
    words = Message("Use more hidden neurons: try {count} in a layer.", count=enough)
    remedy = Remedy("more-neurons", words, {"design.hidden_sizes": wider})
    return (yield from _redrawn(case, remedy, wider, network.hidden))


def _hidden_layer(case: Case) -> Work[Remedy]:
    remedy = case.task.trainer.hidden_layer_remedy(_ENOUGH_HIDDEN)
    if "method" in remedy.changes:  # which brings settings of its own
        return remedy
    return (yield from _redrawn(case, remedy, (_ENOUGH_HIDDEN,), "tanh"))


def _redrawn(case: Case, remedy: Remedy, hidden: tuple[int, ...], activation: str) -> Work[Remedy]:
    old = case.task.network
    sizes = (old.sizes[0], *hidden, old.sizes[-1])
    new = LayeredNetwork.random(sizes, activation, old.output, gain=old.gain)
    return (yield from with_fitting_rate(remedy, replace(case.task, network=new)))
