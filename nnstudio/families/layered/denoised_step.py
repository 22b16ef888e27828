"""A worked step for printing: what only rounding keeps from zero is zero."""

from dataclasses import replace

import numpy as np

from nnstudio.core.arrays import Arrays, Floats
from nnstudio.core.noise import denoised, denoised_entry, sum_scale
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.objective import Learner
from nnstudio.families.layered.worked_step import WorkedStep

_NEAR_ZERO = 1e-6  # f of rounding noise is this small, unless f(0) is not zero


def denoised_step(step: WorkedStep, network: Learner) -> WorkedStep:
    """Noise arises where terms cancel, and spreads by products. Other small numbers are true."""
    before = _denoised_state(step.before, step.rate)
    if step.hebbian:
        x = _denoised_data(step.outputs[0])
        y = denoised(step.fields[0], np.abs(x).sum() * np.abs(step.weights).max())
        return replace(step, fields=(y,), outputs=(x, y))
    tables = layer_tables(before["weights"], network.sizes)
    fields, outputs, targets = [], [_denoised_data(step.outputs[0])], _denoised_data(step.targets)
    for table, u, y in zip(tables, step.fields, step.outputs[1:], strict=True):
        x = np.append(outputs[-1], 1)
        scale = sum_scale(table, x)
        zero = denoised(table @ x, scale) == 0
        fields.append(np.where(zero, 0.0, u))
        outputs.append(np.where(zero & (np.abs(y) < _NEAR_ZERO), 0.0, y))
    scale = scale * network.gain if network.activations[-1] == "linear" else np.abs(targets)
    arriving = denoised(outputs[-1] - targets, scale)
    outputs[-1] = np.where(arriving == 0, targets, outputs[-1])
    deltas, gradient = list(step.deltas), step.gradient.copy()
    for layer, part in reversed(list(enumerate(layer_tables(gradient, network.sizes)))):
        deltas[layer] = np.where(arriving == 0, 0.0, deltas[layer])
        part[deltas[layer] == 0] = 0
        if step.sensitivities is None:
            part[:, :-1][:, outputs[layer] == 0] = 0
        back = tables[layer][:, :-1].T
        arriving = denoised(back @ deltas[layer], sum_scale(back, deltas[layer]))
    if step.earlier is not None:  # those steps add to it, whatever is zero in this one
        gradient = denoised(step.gradient, np.abs(step.gradient).max())
    p = step.sensitivities
    if p is not None:
        p = denoised(p, np.abs(p).max())
        gradient[p[0] == 0] = 0
    return replace(
        step,
        fields=tuple(fields),
        outputs=tuple(outputs),
        deltas=tuple(deltas),
        targets=targets,
        gradient=gradient,
        sensitivities=p,
        before=before,
        after=step.after and _denoised_state(step.after, step.rate),
    )


def _denoised_state(state: Arrays, rate: float) -> Arrays:
    """Earlier updates may have cancelled in every weight, so the rate is a scale too."""
    scale = max(np.abs(state["weights"]).max(), min(rate, 1))
    summed = state.keys() & {"weights", "changes"}
    return state | {name: denoised(state[name], scale) for name in summed}


def _denoised_data(values: Floats) -> Floats:
    """Scaling leaves noise of a value that equals the mean."""
    return np.array([denoised_entry(value, 1) for value in values.tolist()])
