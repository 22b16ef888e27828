"""Why training went as it did, judged from measurements of the network and its recent errors."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.work import Work
from nnstudio.families.layered.history import RECENT_EPOCHS
from nnstudio.families.layered.layer_objective import LayerObjective
from nnstudio.families.layered.measurements import (
    curvatures_at_minimum,
    largest_curvature,
    saturated_patterns,
    separates,
    target_entropy,
    trend,
)
from nnstudio.families.layered.network import LayeredNetwork
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.task import TrainingTask

HEADLINES = {
    "diverged": Message("Diverged"),
    "solved": Message("Solved"),
    "unstable": Message("Unstable"),
    "paralysed": Message("Paralysed"),
    "local-minimum": Message("Local minimum"),
    "learning": Message("Learning"),
    "slow": Message("Slow"),
    "plateau": Message("Plateau"),
}

LET_IT_RUN = Message("Let it run.")
_TRAIN_BIASES = Message("The biases do not learn, which may be the cause: set them to Trained.")

_NEGLIGIBLE = 2e-3  # of the error of guessing
_USEFUL_PACE = 3e-5  # the part of E that an epoch removes
_BRISK_PACE = 1e-3
_FAR_BELOW = 0.05  # of the largest stable rate
_LARGE_INPUT = 30
_VANISHED = 0.01  # a pattern's gradient, for each unit by which it is wrong
_PASS_BUDGET = 2e7  # multiplications


@dataclass(frozen=True)
class Finding:
    name: str
    evidence: Message
    remedy: Message
    wording: Message | None = None  # where the usual headline would mislead

    @property
    def headline(self) -> Message:
        return self.wording or HEADLINES[self.name]


def diverged(epoch: int) -> Finding:
    return Finding(
        "diverged",
        Message(
            "The numbers overflowed in epoch {epoch}. The last finite weights are kept.",
            epoch=epoch,
        ),
        Message("Lower the rate or scale the data, then rewind."),
    )


def diagnose(task: TrainingTask, errors: Floats, goal: float | None) -> Work[Finding]:
    """`task` holds the present weights, and `errors` E after each epoch under these settings."""
    finding = yield from _judge(task, errors, goal)
    if finding.name == "solved" or not (cause := _misfit(task, finding.name)):
        return finding
    about_rate = finding.name in ("unstable", "slow")
    return replace(finding, remedy=Joined(cause, finding.remedy) if about_rate else cause)


def _misfit(task: TrainingTask, diagnosis: str) -> Message | None:
    """Data that does not suit the neurons, which no other remedy makes up for."""
    kind, targets = ACTIVATIONS[task.network.output], task.targets
    beyond = np.abs(targets) != 1 if kind.discrete else (targets < kind.low) | (targets > kind.high)
    if beyond.any():
        span = "{−1, 1}" if kind.discrete else f"[{kind.low:g}, {kind.high:g}]"
        return Message(
            "The output's range is {span}, so it cannot give the target {target:.4g}: choose "
            "another output, or rescale the targets.",
            span=span.replace("-", "−").replace("inf]", "∞)"),
            target=float(targets[beyond][0]),
        )
    if isinstance(task.data, Dataset) and diagnosis in ("unstable", "paralysed", "plateau"):
        size = float(np.abs(task.data.inputs).max())
        if size > _LARGE_INPUT:
            return Message("The inputs reach {size:.3g}: scale the data.", size=size)
    return None


def _judge(task: TrainingTask, errors: Floats, goal: float | None) -> Work[Finding]:
    error, floor = float(errors[-1]), target_entropy(task)
    if goal is not None and error < goal:
        evidence = Message("E is under the goal of {goal:g}.", goal=goal)
        return Finding("solved", evidence, Message("Lower the goal to train further."))
    errors = np.maximum(errors[-RECENT_EPOCHS:] - floor, 0)
    guessing = max(task.guessing_error - floor, 0.01 * task.guessing_error)
    if errors[-1] == 0 or ((goal is None or goal < floor) and errors[-1] < _NEGLIGIBLE * guessing):
        evidence = Message("E = {error:.3g} is negligible.", error=error)
        if floor:
            evidence = Message(
                "E = {error:.4g}, and the targets' own entropy allows no less than {floor:.4g}.",
                error=error,
                floor=floor,
            )
        return Finding("solved", evidence, Message("There is little left to learn."))

    window = errors[min(len(errors) // 2, max(0, len(errors) - 11)) :]
    if task.network.output == "sign":
        return _perceptron(task, errors, window)
    sample = task.within(_PASS_BUDGET)
    probe = sample.objective()
    if finding := _unstable(task, window + floor) or _paralysed(sample, probe):
        return finding
    yield
    fall, noise = trend(window)
    pace = fall / max(1, len(window) - 1)
    unclear = fall <= 2 * noise
    stalled = unclear or pace < _USEFUL_PACE
    if sample is task and (stalled or pace < 10 * _USEFUL_PACE):
        finding = yield from _minimum(task, probe, error, stalled and not task.is_exact)
        if finding:
            return finding
    if len(window) == 1:
        evidence = Message("E = {error:.4g}.", error=error)
        return Finding("learning", evidence, LET_IT_RUN, Message("Ready"))
    facts: dict[str, Any] = {"error": error, "n": len(window) - 1}
    facts["fall"] = 100 * fall * (window[0] / (window[0] + floor) if floor else 1)
    falling = Plural(
        "E = {error:.4g}, down {fall:.2g}% in the last {n} epoch.",
        "E = {error:.4g}, down {fall:.2g}% in the last {n} epochs.",
        **facts,
    )
    if not stalled:
        # Far from its end, even a steady fall is slow if the rate could be a hundred times larger.
        crawling = pace < _BRISK_PACE and errors[-1] > 0.1 * guessing
        remedy = (yield from _raise_rate(task, sample, probe, 0.01)) if crawling else None
        return Finding("slow" if remedy else "learning", falling, remedy or LET_IT_RUN)
    if task.network.output == "stochastic" and separates(probe, sample) and task.trainer.rate:
        evidence = Message(
            "E = {error:.4g}. Wrong draws, which alone change the weights, have become rare.",
            error=error,
        )
        return Finding("learning", evidence, Message("A larger β makes the neurons surer."))
    if len(errors) <= 10 and unclear and (fall < 0 or not task.is_exact):
        evidence = Message("E = {error:.4g}; it is too early to see a trend.", error=error)
        return Finding("learning", evidence, LET_IT_RUN)
    steady = not unclear or task.trainer.rate == 0
    if steady and (remedy := (yield from _raise_rate(task, sample, probe, _FAR_BELOW))):
        return Finding("slow", falling, remedy)
    evidence = Plural(
        "E = {error:.4g} has hardly fallen in the last {n} epoch.",
        "E = {error:.4g} has hardly fallen in the last {n} epochs.",
        **facts,
    )
    return Finding("plateau", evidence, _way_off_plateau(task, noise))


def _raise_rate(
    task: TrainingTask, sample: TrainingTask, probe: Objective, share: float
) -> Work[Message | None]:
    """The advice, if the rate is under this share of the largest stable one."""
    rate, factor = task.trainer.rate, task.trainer.rate_factor(len(task.data))
    if rate is None or factor is None:
        return None
    curvature = (yield from largest_curvature(probe)) * len(task.data) / len(sample.data)
    limit = 2 / max(curvature, 1e-300) / factor
    if not rate < share * limit < 1e6:
        return None
    return Message(
        "The curvature here allows a rate of up to about {limit:.2g}: raise the rate.", limit=limit
    )


def _unstable(task: TrainingTask, window: Floats) -> Finding | None:
    before, rises = window[:-1], np.diff(window)
    # Sampled updates shake E by a part of itself even at a good rate; whole gradients never do.
    smooth = task.trainer.falls_steadily(task.network, len(task.data))
    least = 1e-3 * before if smooth else np.maximum(0.1 * before, 0.05 * task.guessing_error)
    jumps = int((rises > least + 1e-9 * task.guessing_error).sum())
    if jumps >= max(3, (0.05 if smooth else 0.1) * len(rises)):
        evidence = Message(
            "E jumped up in {jumps} of the last {epochs} epochs.", jumps=jumps, epochs=len(rises)
        )
    elif (smooth and jumps == len(rises) > 0) or window[-1] > 3 * max(
        window[0], task.guessing_error
    ):
        evidence = Message(
            "E has risen from {before:.4g} to {error:.4g}.", before=window[0], error=window[-1]
        )
    else:
        return None
    if task.trainer.chance_explains_jumps(task.network, task.data):
        return None
    return Finding("unstable", evidence, task.trainer.instability_remedy())


def _paralysed(task: TrainingTask, probe: Objective) -> Finding | None:
    network = task.network
    if not isinstance(probe, LayerObjective) or not task.trainer.backpropagates:
        return None
    assert isinstance(network, LayeredNetwork)
    signals = probe.signals()
    kind = ACTIVATIONS[network.output]
    reachable = np.clip(task.targets, kind.low, kind.high)
    misses = np.abs(signals.outputs[-1] - reachable).max(axis=1)
    wrong = misses > 0.25 * (np.ptp(reachable) or 1.0)
    if wrong.mean() < 0.01:  # so few are outliers, which a network does well to ignore
        return None
    lengths = signals.gradient_lengths(network.bias_mode == "trained")[wrong]
    stuck = (lengths < _VANISHED * network.gain * misses[wrong]) & saturated_patterns(
        network, signals
    )[wrong]
    if stuck.mean() < 0.9:
        return None
    evidence = Plural(
        "{n} pattern is answered wrongly, yet its gradient is only {length:.1g}: it passes "
        "through saturated neurons.",
        "{n} patterns are answered wrongly, yet no gradient of theirs is over {length:.1g}: they "
        "pass through saturated neurons.",
        n=int(stuck.sum()),
        length=float(lengths[stuck].max()),
    )
    remedy = Message("Start from smaller weights, or lower the gain or the rate.")
    if network.output == "logistic" and task.trainer.loss == "squared":
        remedy = Message("Start from smaller weights, lower the gain, or use cross-entropy.")
    return Finding("paralysed", evidence, remedy)


def _minimum(
    task: TrainingTask, probe: Objective, error: float, sampled: bool
) -> Work[Finding | None]:
    eigenvalues = yield from curvatures_at_minimum(task, probe, error, sampled)
    if eigenvalues is None:
        return None
    evidence = Message(
        "No small change of the weights lowers E = {error:.4g} by much (the Hessian's eigenvalues "
        "are {low:.3g} to {high:.3g}).",
        error=error,
        low=eigenvalues[0],
        high=eigenvalues[-1],
    )
    if len(task.network.sizes) > 2:
        remedy = Message("Start from other weights, or add hidden neurons.")
    elif isinstance(task.data, Dataset):
        remedy = Message("One layer can do no better near here; hidden neurons may.")
    else:
        remedy = Message("These delays can do no better near here; more of them may.")
    if task.network.bias_mode != "trained" and len(task.network.sizes) > 2:
        remedy = _TRAIN_BIASES
    if task.trainer.is_convex(task.network):
        remedy = Message("This error has no other minimum: only a larger model can do better.")
        return Finding("local-minimum", evidence, remedy, Message("Minimum"))
    return Finding("local-minimum", evidence, remedy)


def _perceptron(task: TrainingTask, errors: Floats, window: Floats) -> Finding:
    """A sign neuron's error has no slope, and its rate sets nothing but the weights' scale."""
    wrong = round(errors[-1] / 2)
    evidence = Plural("{n} output is wrong.", "{n} outputs are wrong.", n=wrong)
    if len(errors) <= 40 or window.min() < errors[: -len(window)].min():
        return Finding("learning", evidence, LET_IT_RUN)
    if (task.trainer.rate or 0) * len(errors) * wrong < 0.1 * np.abs(task.network.flat).max():
        return Finding("slow", evidence, Message("The weights have hardly moved: raise the rate."))
    remedy = Message("If no line separates the classes, only a hidden layer can learn them.")
    return Finding("plateau", evidence, remedy)


def _way_off_plateau(task: TrainingTask, noise: float) -> Message:
    if isinstance(task.network, LayeredNetwork) and "linear" in task.network.activations[:-1]:
        return Message("Linear hidden neurons do no more than one layer: choose others.")
    if task.network.bias_mode != "trained":
        return _TRAIN_BIASES
    if noise > 1e-3 and not task.is_exact:
        return Message("Sampling keeps E moving: a lower rate or a larger batch goes deeper.")
    if len(task.network.sizes) > 2:
        return Message("Wait, or try momentum, another seed or more hidden neurons.")
    if isinstance(task.data, Dataset):
        return Message("One layer may be too little for this data.")
    return Message("Try other delays, or the other rule.")
