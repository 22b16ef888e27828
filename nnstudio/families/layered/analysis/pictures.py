"""The numbers behind the pictures of a network in training. Each is bounded in cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnstudio.core.activations import ACTIVATIONS
from nnstudio.core.arrays import Floats, with_entry
from nnstudio.core.dataset import Dataset
from nnstudio.core.work import Work
from nnstudio.families.layered.diagnosis.measurements import saturation
from nnstudio.families.layered.dynamic_neuron import DynamicNeuron
from nnstudio.families.layered.layer_objective import Signals, inspecting, pass_cost, predict
from nnstudio.families.layered.network import LayeredNetwork, layer_tables
from nnstudio.families.layered.problems.table import TableProblem
from nnstudio.families.layered.series_objective import response
from nnstudio.families.layered.task import TrainingTask

Span = tuple[float, float]
_BUDGET = 3e7  # multiplications for one picture


def span_of(values: Floats, margin: float = 0.12) -> Span:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = margin * (high - low) or max(1.0, 0.1 * abs(low))
    return low - room, high + room


@dataclass(frozen=True, eq=False)
class AnswerMap:
    """A network's answers over two of its inputs, the others held at their training means."""

    spans: tuple[Span, Span]  # in the user's units
    outputs: Floats  # [row, column, output], in the user's units; rows run upwards
    # Two points each: where a hidden neuron has u = 0 or, with none, where an output changes class.
    lines: tuple[Floats, ...]


def _slice(problem: TableProblem, columns: dict[int, Floats]) -> Floats:
    count = len(next(iter(columns.values())))
    inputs = np.tile(problem.input_means, (count, 1))
    for index, values in columns.items():
        inputs[:, index] = values
    return inputs


def _grid(
    problem: TableProblem, axes: tuple[int, int], side: int
) -> tuple[tuple[Span, Span], Floats]:
    across, up = (span_of(problem.data.inputs[:, axis], 0.2) for axis in axes)
    centres = (np.arange(side) + 0.5) / side
    x, y = np.meshgrid(*(low + (high - low) * centres for low, high in (across, up)))
    return (across, up), _slice(problem, {axes[0]: x.ravel(), axes[1]: y.ravel()})


def plane(problem: TableProblem, network: LayeredNetwork, axes: tuple[int, int]) -> AnswerMap:
    side = int(np.clip(np.sqrt(_BUDGET / pass_cost(network.sizes, 1)), 24, 128))
    spans, inputs = _grid(problem, axes, side)
    outputs = problem.outputs(network, inputs).reshape(side, side, -1)
    centre = np.mean(spans, axis=1)
    probes = centre + np.array([[0, 0], [1, 0], [0, 1]]) * np.ptp(spans, axis=1)
    scaled = problem.input_scale.applied(_slice(problem, dict(zip(axes, probes.T, strict=True))))
    fields = scaled @ network.weights[0].T + network.biases[0]
    lines, threshold = [], _threshold(problem, network)
    for u, *moved in () if threshold is None else (fields - threshold).T[:32]:
        normal = np.array(moved) - u  # for each width and height of the picture
        if (length := np.hypot(*normal)) > abs(u):  # or else the line misses the picture
            foot, along = -u / length * normal / length, normal[::-1] * (-1, 1) / length
            lines.append(centre + np.array([foot - along, foot + along]) * np.ptp(spans, axis=1))
    return AnswerMap(spans, outputs, tuple(lines))


def _threshold(problem: TableProblem, network: LayeredNetwork) -> float | None:
    """The field at which the first layer's neurons change their answer, if there is one."""
    if network.has_centres:
        return None
    if len(network.weights) > 1:
        return 0.0
    kind = ACTIVATIONS[network.output]
    if not problem.training.binary or network.output == "softmax" or not kind.monotone:
        return None
    return 0.0 if problem.training.off else kind.half / network.gain


def neuron_maps(problem: TableProblem, network: LayeredNetwork, side: int = 24) -> list[Floats]:
    """For each layer, [neuron, row, column] from −1 to +1 over the plane of the two inputs."""
    inputs = problem.input_scale.applied(_grid(problem, (0, 1), side)[1])
    signals = inspecting(network, inputs).signals()
    return [
        signed(name, y).T.reshape(-1, side, side)
        for name, y in zip(network.activations, signals.outputs[1:], strict=True)
    ]


def signed(activation: str, outputs: Floats) -> Floats:
    """Outputs from −1 to +1, for colouring. Unbounded ones are measured by their largest."""
    kind = ACTIVATIONS[activation]
    if np.isinf(kind.high):
        return outputs / np.maximum(np.abs(outputs).max(axis=0), 1e-300)
    return 2 * (outputs - kind.low) / (kind.high - kind.low) - 1


def fitted_curve(
    problem: TableProblem, network: LayeredNetwork, axis: int
) -> tuple[Floats, Floats]:
    """Values of one input, the others held at their means, and the outputs for them."""
    x = np.linspace(*span_of(problem.data.inputs[:, axis]), 240)
    return x, problem.outputs(network, _slice(problem, {axis: x}))


@dataclass(frozen=True, eq=False)
class OperatingPoints:
    """Where the patterns put one layer's neurons on their activation curve."""

    z: Floats  # g u, a row a pattern
    y: Floats
    saturated: Floats  # each neuron's share of the patterns
    curve: tuple[Floats, Floats] | None  # softmax has none


def _signals(task: TrainingTask, patterns: int) -> Signals:
    assert isinstance(task.network, LayeredNetwork) and isinstance(task.data, Dataset)
    step = -(-len(task.data) // patterns)
    return inspecting(task.network, task.data.inputs[::step]).signals()


def operating_points(task: TrainingTask, layer: int) -> OperatingPoints:
    network = task.network
    assert isinstance(network, LayeredNetwork)
    signals, name = _signals(task, 60), network.activations[layer]
    z, y, curve = network.gain * signals.fields[layer], signals.outputs[layer + 1], None
    if name != "softmax":
        reach = min(1e50, max(4.0, 1.05 * float(np.abs(z).max())))
        grid = reach * np.linspace(-1, 1, 121) ** 3  # finest where the curve bends
        curve = grid, predict(LayeredNetwork((np.ones((1, 1)),), output=name), grid)[:, 0]
    return OperatingPoints(z, y, saturation(name, y).mean(axis=0), curve)


def gradient_sizes(task: TrainingTask, path: Sequence[Floats]) -> Floats:
    """The root mean square of dE/dw in each layer, a row for each of the given weights."""
    sample = task.within(_BUDGET / len(path))
    probe, sizes = sample.objective(), []
    for weights in path:
        probe.set_weights(weights)
        tables = layer_tables(probe.gradient(), task.network.sizes)
        sizes.append([np.linalg.norm(table) / np.sqrt(table.size) for table in tables])
    return np.array(sizes) * len(task.data) / len(sample.data)


@dataclass(frozen=True, eq=False)
class Surface:
    """E over two weights, the others held at their present values."""

    spans: tuple[Span, Span]
    errors: Floats  # rows run upwards
    path: Floats  # a row for each point of the run so far
    patterns: int  # that were used, which may be a sample


def error_surface(
    task: TrainingTask, pair: tuple[int, int], path: Sequence[Floats], reach: float, side: int = 40
) -> Work[Surface]:
    """It covers the path, and `reach` beyond it."""
    present = task.network.flat
    points = np.array([weights[list(pair)] for weights in (*path, present)])
    sample = task.within(10 * _BUDGET / side**2)
    probe = sample.objective()
    # Whole numbers keep the frame still while the weights move.
    lows, highs = np.floor(points.min(axis=0) - reach), np.ceil(points.max(axis=0) + reach)
    highs = np.maximum(highs, lows + 1e-9 * np.abs(lows))
    across, up = (lows + (highs - lows) * ((np.arange(side) + 0.5) / side)[:, None]).T
    errors = np.empty((side, side))
    for row, value in enumerate(up):
        probe.set_weights(with_entry(present, pair[1], value))
        errors[row] = probe.errors_along(pair[0], across)
        yield
    spans = (float(lows[0]), float(highs[0])), (float(lows[1]), float(highs[1]))
    errors = np.nan_to_num(errors * len(task.data) / len(sample.data), nan=1e300, posinf=1e300)
    return Surface(spans, errors, points, len(sample.data))


def contour_bands(errors: Floats, bands: int = 16, side: int = 320) -> Floats:
    """A finer picture of a surface, in steps of log E from −1 at its least to +1."""
    logs = np.log(errors + 1e-6 * errors.max() + 1e-300)
    places = (np.arange(side) + 0.5) / side * len(errors) - 0.5
    blend = np.array(
        [np.interp(places, np.arange(len(errors)), row) for row in np.eye(len(errors))]
    )
    fine = (blend.T @ logs @ blend - logs.min()) / (np.ptp(logs) + 1e-9)
    return np.floor(np.clip(fine, 0, 0.999) * bands) / (bands - 1) * 2 - 1


@dataclass(frozen=True, eq=False)
class Responses:
    impulse: Floats
    step: Floats
    radius: float  # the largest pole of the neuron made linear at rest: under 1, echoes die away


def responses(neuron: DynamicNeuron, length: int, height: float) -> Responses:
    slope = neuron.gain * (0.25 if neuron.output == "logistic" else 1.0)
    poles = np.roots([1, *(-slope * neuron.feedback_weights)])
    return Responses(
        response(neuron, height * np.eye(1, length)[0]),
        response(neuron, np.full(length, height)),
        float(np.abs(poles).max(initial=0.0)),
    )
