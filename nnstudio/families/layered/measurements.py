"""Measurements of a network and its errors, on which the diagnosis rests."""

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work
from nnstudio.families.layered.layer_objective import LayerObjective, Signals
from nnstudio.families.layered.network import LayeredNetwork, bias_places
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.task import TrainingTask

_LARGEST_HESSIAN = 300  # weights


def target_entropy(task: TrainingTask) -> float:
    """What is left of a cross-entropy when every output equals its target."""
    if task.trainer.loss != "cross-entropy":
        return 0.0
    soft = task.targets[(task.targets > 0) & (task.targets < 1)]
    shares = soft if task.network.output == "softmax" else np.append(soft, 1 - soft)
    return float(-(shares * np.log(shares)).sum())


def separates(probe: Objective, task: TrainingTask) -> bool:
    assert isinstance(probe, LayerObjective)
    return bool((probe.last_layer("outputs") * task.targets > 0.5).all())


def trend(window: Floats) -> tuple[float, float]:
    """The part of E that the window has removed, and how much of that chance could explain."""
    steps = np.diff(window)
    if (steps <= 0).all():
        return float(1 - window[-1] / max(window[0], 1e-300)), 0.0
    part = max(1, len(window) // 4)
    first, last = max(float(np.median(window[:part])), 1e-300), np.median(window[-part:])
    return float(1 - last / first), float(np.abs(steps).mean() / first / np.sqrt(part))


def saturation(activation: str, outputs: Floats) -> np.ndarray:
    """Which outputs lie within 2.5% of an end of the activation's range."""
    kind = ACTIVATIONS[activation]
    margin = 0.025 * (kind.high - kind.low) if np.isfinite(kind.high) else 0.0
    return (outputs <= kind.low + margin) | (outputs >= kind.high - margin)


def saturated_patterns(network: LayeredNetwork, signals: Signals) -> np.ndarray:
    """Which patterns pass through a saturated neuron."""
    pairs = zip(network.activations, signals.outputs[1:], strict=True)
    return np.any([saturation(name, y).any(axis=1) for name, y in pairs], axis=0)


def _free_weights(task: TrainingTask) -> np.ndarray:
    biases = bias_places(task.network.sizes)
    return np.flatnonzero(~biases | (task.network.bias_mode == "trained"))


def _hessian_times(probe: Objective, weights: Floats, direction: Floats) -> Floats:
    """The Hessian times a unit vector, by central differences of the gradient."""
    step, sides = 1e-5, []
    for side in (step, -step):
        probe.set_weights(weights + side * direction)
        sides.append(probe.gradient())
    probe.set_weights(weights)
    return (sides[0] - sides[1]) / (2 * step)


def hessian(task: TrainingTask, probe: Objective) -> Work[Floats]:
    """Over the weights that learn."""
    weights, free, columns = probe.weights(), _free_weights(task), []
    for index in free:
        columns.append(_hessian_times(probe, weights, np.eye(1, len(weights), index)[0])[free])
        yield
    return (np.array(columns) + np.array(columns).T) / 2


def largest_curvature(probe: Objective) -> Work[float]:
    weights, length = probe.weights(), 0.0
    direction = np.random.default_rng(0).normal(size=len(weights))
    for _ in range(12):
        direction = _hessian_times(probe, weights, direction / (np.linalg.norm(direction) or 1))
        length = float(np.linalg.norm(direction))
        yield
    return length if np.isfinite(length) else 0.0


def curvatures_at_minimum(
    task: TrainingTask, probe: Objective, error: float, sampled: bool
) -> Work[Floats | None]:
    """The Hessian's eigenvalues, if the weights are at a minimum.

    With `sampled` updates the weights hover about a minimum, and never rest on it.
    """
    free = _free_weights(task)
    gradient, lengths = probe.gradient()[free], probe.gradient_lengths()
    cancelled = np.linalg.norm(gradient) < (0.3 if sampled else 0.02) * lengths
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
    return eigenvalues.astype(np.float64)
