"""Why training went as it did, judged from measurements of the network and its recent errors."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.learning.descent import Descent
from nnstudio.learning.history import RECENT_EPOCHS
from nnstudio.learning.layered_descent import LayeredDescent, Trace
from nnstudio.learning.task import Task
from nnstudio.model.activations import ACTIVATIONS
from nnstudio.model.arrays import Floats
from nnstudio.model.dataset import Dataset
from nnstudio.model.layered import LayeredNetwork, bias_places
from nnstudio.model.messages import Message, Plural
from nnstudio.model.trainers import Backprop, WidrowHoff
from nnstudio.model.work import Work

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

_TRAIN_BIASES = Message("The biases do not learn, which may be the cause: set them to Trained.")

_NEGLIGIBLE = 2e-3  # of the error of guessing
_USEFUL_PACE = 3e-5  # the part of E that an epoch removes
_FAR_BELOW = 0.05  # of the largest stable rate
_VANISHED = 0.01  # a pattern's gradient, for each unit by which it is wrong
_PASS_BUDGET = 2e7  # multiplications
_LARGEST_HESSIAN = 300  # weights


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


def diagnose(task: Task, errors: Floats, goal: float | None) -> Work[Finding]:
    """`task` holds the present weights, and `errors` E after each epoch under these settings."""
    error = float(errors[-1])
    if goal is not None and error < goal:
        evidence = Message("E is under the goal of {goal:g}.", goal=goal)
        return Finding("solved", evidence, Message("Lower the goal to train further."))
    if error == 0 or (goal is None and error < _NEGLIGIBLE * task.guessing_error):
        evidence = Message("E = {error:.3g} is negligible.", error=error)
        return Finding("solved", evidence, Message("There is little left to learn."))

    errors = errors[-RECENT_EPOCHS:]
    window = errors[min(len(errors) // 2, max(0, len(errors) - 11)) :]
    if task.network.output == "sign":
        return _perceptron(errors, window)
    sample = task.within(_PASS_BUDGET)
    probe = sample.descent()
    if finding := _unstable(task, window) or _paralysed(sample, probe):
        return finding
    yield
    fall, noise = _trend(window)
    pace = fall / max(1, len(window) - 1)
    unclear = fall <= 2 * noise
    stalled = unclear or pace < _USEFUL_PACE
    if sample is task and (stalled or pace < 10 * _USEFUL_PACE):
        finding = yield from _minimum(task, probe, error, stalled and not _is_exact(task))
        if finding:
            return finding
    if len(window) == 1:
        evidence = Message("E = {error:.4g} before any epoch with these settings.", error=error)
        return Finding("learning", evidence, Message("Let it run."), Message("Ready"))
    facts: dict[str, Any] = {"error": error, "fall": 100 * fall, "n": len(window) - 1}
    falling = Plural(
        "E = {error:.4g}, down {fall:.2g}% in the last {n} epoch.",
        "E = {error:.4g}, down {fall:.2g}% in the last {n} epochs.",
        **facts,
    )
    if not stalled:
        return Finding("learning", falling, Message("Let it run."))
    if task.network.output == "stochastic" and _separates(probe, sample) and task.trainer.rate:
        evidence = Message(
            "E = {error:.4g}. Wrong draws, which alone change the weights, have become rare.",
            error=error,
        )
        return Finding("learning", evidence, Message("A larger β makes the neurons surer."))
    if len(errors) <= 10 and not _is_exact(task) and fall <= 2 * noise:
        evidence = Message("E = {error:.4g}; it is too early to see a trend.", error=error)
        return Finding("learning", evidence, Message("Let it run."))
    if not unclear or task.trainer.rate == 0:
        curvature = (yield from _largest_curvature(probe)) * len(task.data) / len(sample.data)
        limit = 2 / max(curvature, 1e-300) / _rate_factor(task)
        if task.trainer.rate < _FAR_BELOW * limit < 1e6:
            remedy = Message(
                "The curvature here allows a rate of up to about {limit:.2g}: raise the rate.",
                limit=limit,
            )
            return Finding("slow", falling, remedy)
    evidence = Plural(
        "E = {error:.4g} has hardly fallen in the last {n} epoch.",
        "E = {error:.4g} has hardly fallen in the last {n} epochs.",
        **facts,
    )
    return Finding("plateau", evidence, _way_off_plateau(task, noise))


def _separates(probe: Descent, task: Task) -> bool:
    assert isinstance(probe, LayeredDescent)
    return bool((probe.last_layer("outputs") * task.targets > 0.5).all())


def _is_exact(task: Task) -> bool:
    """Whether each update follows the whole gradient, with no sampling in it."""
    trainer = task.trainer
    if isinstance(trainer, WidrowHoff) and (
        task.network.output == "stochastic" or (trainer.share < 1 and task.network.sizes[-1] > 1)
    ):
        return False
    return trainer.batch is None or trainer.batch >= len(task.data)


def _rate_factor(task: Task) -> float:
    """How many times the whole gradient, times the rate, an epoch moves the weights."""
    trainer = task.trainer
    if not isinstance(trainer, Backprop):
        return 1.0
    batch = min(trainer.batch or len(task.data), len(task.data))
    return 1 / (batch if trainer.reduction == "mean" else 1) / max(1 - trainer.momentum, 1e-3)


def _trend(window: Floats) -> tuple[float, float]:
    """The part of E that the window has removed, and how much of that chance could explain."""
    steps = np.diff(window)
    if (steps <= 0).all():
        return float(1 - window[-1] / max(window[0], 1e-300)), 0.0
    part = max(1, len(window) // 4)
    first, last = max(float(np.median(window[:part])), 1e-300), np.median(window[-part:])
    return float(1 - last / first), float(np.abs(steps).mean() / first / np.sqrt(part))


def _unstable(task: Task, window: Floats) -> Finding | None:
    before, rises = window[:-1], np.diff(window)
    # Sampled updates shake E by a part of itself even at a good rate; whole gradients never do.
    smooth = _is_exact(task) and not getattr(task.trainer, "momentum", 0)
    least = 1e-3 * before if smooth else np.maximum(0.1 * before, 0.05 * task.guessing_error)
    jumps = int((rises > least + 1e-9 * task.guessing_error).sum())
    if jumps < max(3, (0.05 if smooth else 0.1) * len(rises)):
        return None
    evidence = Message(
        "E jumped up in {jumps} of the last {epochs} epochs.", jumps=jumps, epochs=len(rises)
    )
    return Finding("unstable", evidence, Message("The rate is too large: try a third of it."))


def _paralysed(task: Task, probe: Descent) -> Finding | None:
    network = task.network
    if not isinstance(probe, LayeredDescent) or not isinstance(task.trainer, Backprop):
        return None
    assert isinstance(network, LayeredNetwork)
    trace = probe.trace()
    misses = np.abs(trace.outputs[-1] - task.targets).max(axis=1)
    wrong = misses > 0.25 * (np.ptp(task.targets) or 1.0)
    if not wrong.any():
        return None
    lengths = trace.gradient_lengths(network.bias_mode == "trained")[wrong]
    stuck = (lengths < _VANISHED * network.gain * misses[wrong]) & _saturated(network, trace)[wrong]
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
    remedy = Message("Start from smaller weights, lower the gain, or use cross-entropy.")
    return Finding("paralysed", evidence, remedy)


def saturation(activation: str, outputs: Floats) -> np.ndarray:
    """Which outputs lie within 2.5% of an end of the activation's range."""
    kind = ACTIVATIONS[activation]
    margin = 0.025 * (kind.high - kind.low) if np.isfinite(kind.high) else 0.0
    return (outputs <= kind.low + margin) | (outputs >= kind.high - margin)


def _saturated(network: LayeredNetwork, trace: Trace) -> np.ndarray:
    """Which patterns pass through a saturated neuron."""
    pairs = zip(network.activations, trace.outputs[1:], strict=True)
    return np.any([saturation(name, y).any(axis=1) for name, y in pairs], axis=0)


def _free_weights(task: Task) -> np.ndarray:
    biases = bias_places(task.network.sizes)
    return np.flatnonzero(~biases | (task.network.bias_mode == "trained"))


def _curving(probe: Descent, weights: Floats, direction: Floats) -> Floats:
    """The Hessian times a unit vector, by central differences of the gradient."""
    step, sides = 1e-5, []
    for side in (step, -step):
        probe.set_weights(weights + side * direction)
        sides.append(probe.gradient())
    probe.set_weights(weights)
    return (sides[0] - sides[1]) / (2 * step)


def hessian(task: Task, probe: Descent) -> Work[Floats]:
    """Over the weights that learn."""
    weights, free, columns = probe.weights(), _free_weights(task), []
    for index in free:
        columns.append(_curving(probe, weights, np.eye(1, len(weights), index)[0])[free])
        yield
    return (np.array(columns) + np.array(columns).T) / 2


def _largest_curvature(probe: Descent) -> Work[float]:
    weights, length = probe.weights(), 0.0
    direction = np.random.default_rng(0).normal(size=len(weights))
    for _ in range(12):
        direction = _curving(probe, weights, direction / (np.linalg.norm(direction) or 1))
        length = float(np.linalg.norm(direction))
        yield
    return length if np.isfinite(length) else 0.0


def _minimum(task: Task, probe: Descent, error: float, sampled: bool) -> Work[Finding | None]:
    """With `sampled` updates the weights hover about a minimum, and never rest on it."""
    free = _free_weights(task)
    gradient, pull = probe.gradient()[free], probe.pull()
    cancelled = np.linalg.norm(gradient) < (0.3 if sampled else 0.02) * pull
    if not cancelled or len(free) > _LARGEST_HESSIAN:
        return None
    curvature = yield from hessian(task, probe)
    if not np.isfinite(curvature).all():
        return None
    eigenvalues = np.linalg.eigvalsh(curvature)
    if not eigenvalues[0] > 1e-6 * eigenvalues[-1] > 0:
        return None
    # On a plateau that slopes away for ever, the Hessian is positive too, but its minimum recedes.
    to_minimum = np.linalg.solve(curvature, gradient)
    left = gradient @ to_minimum / 2 / error
    if left > (0.1 if sampled else 1e-3) or np.abs(to_minimum).max() > (0.25 if sampled else 0.05):
        return None
    evidence = Message(
        "At E = {error:.4g} the patterns' gradients cancel, and the Hessian's eigenvalues are all "
        "positive, from {low:.3g} to {high:.3g}.",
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
    if _has_one_minimum(task):
        remedy = Message("This error has no other minimum: only a larger model can do better.")
        return Finding("local-minimum", evidence, remedy, Message("Minimum"))
    return Finding("local-minimum", evidence, remedy)


def _has_one_minimum(task: Task) -> bool:
    """Whether what the rule descends is convex."""
    trainer = task.trainer
    if len(task.network.sizes) > 2 or getattr(trainer, "rule", "") == "recurrent":
        return False
    matched = isinstance(trainer, WidrowHoff) or getattr(trainer, "loss", "") == "cross-entropy"
    return matched or task.network.output == "linear"


def _perceptron(errors: Floats, window: Floats) -> Finding:
    """A sign neuron's error has no slope, and its rate sets nothing but the weights' scale."""
    wrong = round(errors[-1] / 2)
    evidence = Plural("{n} output is wrong.", "{n} outputs are wrong.", n=wrong)
    if len(errors) <= 40 or window.min() < errors[: -len(window)].min():
        return Finding("learning", evidence, Message("Let it run."))
    remedy = Message("If no line separates the classes, only a hidden layer can learn them.")
    return Finding("plateau", evidence, remedy)


def _way_off_plateau(task: Task, noise: float) -> Message:
    kind = ACTIVATIONS[task.network.output]
    if task.targets.min() < kind.low or task.targets.max() > kind.high:
        return Message("Some targets lie beyond the output's range: scale the data.")
    if task.network.bias_mode != "trained":
        return _TRAIN_BIASES
    if noise > 1e-3 and not _is_exact(task):
        return Message("Sampling keeps E moving: a lower rate or a larger batch goes deeper.")
    if len(task.network.sizes) > 2:
        return Message("Wait, or try momentum, another seed or more hidden neurons.")
    if isinstance(task.data, Dataset):
        return Message("One layer may be too little for this data.")
    return Message("Try other delays, or the other rule.")
