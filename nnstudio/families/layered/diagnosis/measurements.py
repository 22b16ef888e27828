"""Measurements of a network and its errors, on which the diagnosis rests."""

from dataclasses import dataclass

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats
from nnstudio.core.work import Work
from nnstudio.families.layered.layer_objective import Signals
from nnstudio.families.layered.network import LayeredNetwork, bias_places
from nnstudio.families.layered.objective import Objective
from nnstudio.families.layered.task import TrainingTask

_LARGEST_HESSIAN = 300  # weights


def trend(window: Floats) -> tuple[float, float]:
    """The part of E that the window has removed, and how much of that chance could explain."""
    steps = np.diff(window)
    if (steps <= 0).all():
        return float(1 - window[-1] / max(window[0], 1e-300)), 0.0
    part = max(1, len(window) // 4)
    first, last = max(float(np.median(window[:part])), 1e-300), np.median(window[-part:])
    if 10 < len(window) < 100:  # a short fall can be sure from its order alone
        order = np.corrcoef(window.argsort(kind="stable"), np.arange(len(window)))[0, 1]
        if order * np.sqrt(len(window) - 1) < -2.8:
            return float(1 - last / first), 0.0
    # Momentum swings E smoothly, in small steps, so the spread of its last values counts too.
    spread = np.ptp(np.quantile(window[-part:], (0.25, 0.75)))
    chance = max(4 * np.abs(steps).mean() / np.sqrt(part), spread)
    return float(1 - last / first), float(chance / first)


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


@dataclass(frozen=True)
class NearestMinimum:
    """Where one step of Newton's method leads."""

    fall: float  # of what the trainer descends
    distance: float  # the largest change of a weight
    definite: bool  # whether the Hessian is positive in every direction


def nearest_minimum(
    task: TrainingTask, probe: Objective, sampled: bool, convex: bool
) -> Work[NearestMinimum | None]:
    """None unless the patterns' gradients cancel, as `sampled` updates leave them only roughly."""
    free = _free_weights(task)
    gradient, lengths = probe.gradient()[free], probe.gradient_lengths()
    cancelled = np.linalg.norm(gradient) <= (0.3 if sampled else 0.02) * lengths
    if not cancelled or len(free) > _LARGEST_HESSIAN:
        return None
    curvature = yield from hessian(task, probe)
    if not np.isfinite(curvature).all():
        return None
    # In each weight's own unit, a small input is not mistaken for a direction that changes nothing.
    units = np.sqrt(np.maximum(np.diag(curvature), 1e-200)) if convex else np.ones(len(free))
    eigenvalues, directions = np.linalg.eigh(curvature / np.outer(units, units))
    slopes = directions.T @ (gradient / units)
    steps = slopes / np.maximum(eigenvalues, max(1e-12 * eigenvalues[-1], 1e-200))
    return NearestMinimum(
        float(slopes @ steps / 2),
        float(np.abs(directions @ steps / units).max()),
        bool(eigenvalues[0] > 1e-6 * eigenvalues[-1] > 0),
    )
