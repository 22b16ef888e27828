"""What the layers, neurons and weights of a learning setup are called."""

from collections.abc import Sequence

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import tr
from nnstudio.core.symbols import indexed, lowered, numbered, raised, weight_symbol
from nnstudio.families.layered.network import weight_place
from nnstudio.families.layered.setup import LearningSetup


def source_names(setup: LearningSetup, layer: int) -> Sequence[str]:
    """What each of a layer's weights carries, as the formulas write it."""
    if isinstance(setup.data, Dataset):
        return numbered("y" if layer else "x", setup.sizes[layer])
    driving = [f"x(t−{k})" if k else "x(t)" for k in range(setup.taps)]
    return driving + [f"y(t−{k + 1})" for k in range(setup.sizes[0] - setup.taps)]


def column_names(setup: LearningSetup, column: int) -> Sequence[str]:
    """The inputs (column 0) or a layer's neurons, by the data's own names where it has them."""
    data, sizes = setup.data, setup.sizes
    if column == 0:
        return data.input_labels if isinstance(data, Dataset) else source_names(setup, 0)
    if column < len(sizes) - 1:
        return numbered("h", sizes[column])
    named = data.classes if isinstance(data, Dataset) else ()
    return named if len(named) == sizes[-1] else numbered("y", sizes[-1])


def weight_name(setup: LearningSetup, index: int) -> str:
    """Such as w₂₁⁽¹⁾: to neuron 2 of layer 1, from its input 1."""
    sizes = setup.sizes
    layer, neuron, source = weight_place(sizes, index)
    if not isinstance(setup.data, Dataset):
        name = "a" + lowered(source) if source < setup.taps else indexed("c", source - setup.taps)
        return "b" if source == sizes[0] else name
    name = indexed("b", neuron) if source == sizes[layer] else weight_symbol(neuron, source)
    return name + (layer_mark(layer) if len(sizes) > 2 else "")


def layer_mark(layer: int) -> str:
    return f"⁽{raised(layer + 1)}⁾"


def layer_names(setup: LearningSetup) -> list[str]:
    hidden = range(1, len(setup.sizes) - 1)
    return [*(tr("Layer {number}", number=number) for number in hidden), tr("Output layer")]
