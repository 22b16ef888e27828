"""A trained network as a short Python module that needs only NumPy."""

from collections.abc import Iterator, Mapping, Sequence

from nnstudio.core.activations import ACTIVATIONS, TIE_TOLERANCE
from nnstudio.core.arrays import Floats
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.radial.network import RadialNetwork
from nnstudio.families.layered.scaling import Scaling
from nnstudio.files.columns import InputColumn

_ROUNDING = f"rounding = {TIE_TOLERANCE} * (np.abs(y) @ np.abs(W#).T + np.abs(B#))"
# Each turns z = g·u into the layer's outputs y.
_ACTIVATIONS = {
    "tanh": ["y = np.tanh(z)"],
    "logistic": ["y = (1 + np.tanh(z / 2)) / 2  # 1 / (1 + exp(-z)), which cannot overflow"],
    "relu": ["y = np.maximum(z, 0)"],
    "arctan": ["y = 2 / np.pi * np.arctan(np.pi / 2 * z)"],
    "saturating": ["y = np.clip(z, -1, 1)"],
    "sin": ["y = np.sin(z)"],
    "linear": ["y = z"],
    "stochastic": ["y = np.tanh(z)  # a stochastic neuron's mean output"],
    "softmax": [
        "y = np.exp(z - z.max(axis=1, keepdims=True))",
        "y /= y.sum(axis=1, keepdims=True)",
    ],
    "sign": [_ROUNDING, "y = np.where(z >= -rounding, 1.0, -1.0)"],
    "step": [_ROUNDING, "y = np.where(z >= -rounding, 1.0, 0.0)"],
}
_CODING = '''

def coded(column, cells):
    """Text becomes one input for each of its categories."""
    if column not in CATEGORIES:
        return cells.astype(float)[:, None]
    names = CATEGORIES[column]
    return np.eye(len(names))[[names.index(str(cell)) for cell in cells]]
'''


def numpy_function(
    scaling: Scaling,
    columns: Sequence[InputColumn],
    outputs: Sequence[str],
    fills: Mapping[int, float] | None = None,
) -> Iterator[str]:
    """The module's lines. The user's names appear only as string literals."""
    network = scaling.network
    scales_inputs, scales_outputs = scaling.inputs.changes_values, scaling.outputs.changes_values
    categories = {k: column.categories for k, column in enumerate(columns) if column.categories}
    yield f'"""A {"-".join(map(str, network.sizes))} network, trained in NN Studio."""'
    yield from ("", "import numpy as np", "")
    yield f"INPUTS = {[column.name for column in columns]!r}"
    yield f"OUTPUTS = {list(outputs)!r}"
    if fills:
        yield f"FILLS = {dict(fills)!r}  # what stands for None or nan, in inputs that had gaps"
    if categories:
        yield f"CATEGORIES = {categories!r}  # of the columns that hold text"
        yield from _CODING.splitlines()
    yield from ("", "", "def answer(rows):")
    yield '    """A row of OUTPUTS for each row of INPUTS, both in the units of the data."""'
    yield f"    y = np.asarray(rows, dtype={'object' if categories else 'float'})"
    yield "    y = y.reshape(-1, len(INPUTS)) if y.ndim < 2 else y"
    yield '    assert y.shape[1] == len(INPUTS), "Each row needs one value for each of INPUTS."'
    if categories:
        yield "    y = np.hstack([coded(k, cells) for k, cells in enumerate(y.T)])"
    if fills:
        yield "    y = np.where(np.isnan(y), [FILLS.get(k, np.nan) for k in range(y.shape[1])], y)"
    if scales_inputs:
        yield "    y = (y - INPUT_CENTRE) / INPUT_UNIT"
    for number, activation in enumerate(network.activations, 1):
        if number == 1 and isinstance(network, RadialNetwork):
            yield from _radial_layer(network)
            continue
        field = f"y @ W{number}.T + B{number}"
        plain = network.gain == 1 or not ACTIVATIONS[activation].has_gain
        yield f"    z = {field}" if plain else f"    z = {network.gain!r} * ({field})"
        for line in _ACTIVATIONS[activation]:
            yield "    " + line.replace("W#", f"W{number}").replace("B#", f"B{number}")
    yield "    return y * OUTPUT_UNIT + OUTPUT_CENTRE" if scales_outputs else "    return y"
    yield from ("", "")
    for name, values in scaling.numbers().items():
        if scales_inputs if name.startswith("input") else scales_outputs:
            yield f"{name.upper()} = np.array({values})"
    for number, table in enumerate(layer_tables(network.flat, network.sizes), 1):
        yield from _matrix(f"W{number}", table[:, :-1])
        yield f"B{number} = np.array({table[:, -1].tolist()})"


def _radial_layer(network: RadialNetwork) -> Iterator[str]:
    yield "    # W1 holds the centres, and B1 the widths. A neuron of width 0 is not used."
    yield "    z = np.full((len(y), len(W1)), -np.inf)"
    yield "    for k in np.flatnonzero(B1):"
    yield "        z[:, k] = -((y - W1[k]) ** 2).sum(axis=1) / (2 * B1[k] ** 2)"
    yield from (
        f"    {line}"
        for line in (_ACTIVATIONS["softmax"] if network.normalised else ["y = np.exp(z)"])
    )


def _matrix(name: str, weights: Floats) -> Iterator[str]:
    yield f"{name} = np.array(["
    yield from (f"    {row.tolist()}," for row in weights)
    yield "])"
