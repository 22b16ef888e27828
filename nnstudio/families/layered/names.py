"""What the layers, neurons and weights of a learning setup are called."""

from collections.abc import Sequence

from nnstudio.core.symbols import numbered
from nnstudio.families.layered.setup import LearningSetup


def source_names(setup: LearningSetup, layer: int) -> Sequence[str]:
    return setup.design.source_names(setup.data, layer)


def column_names(setup: LearningSetup, column: int) -> Sequence[str]:
    """The inputs (column 0) or a layer's neurons, by the data's own names where it has them."""
    if column == 0:
        return setup.design.input_names(setup.data)
    if column < len(setup.sizes) - 1:
        return numbered(setup.design.hidden_symbol, setup.sizes[column])
    return setup.design.output_names(setup.data)


def is_width(setup: LearningSetup, layer: int) -> bool:
    """Whether this layer has widths where others have biases."""
    return layer == 0 and setup.design.has_centres


def weight_name(setup: LearningSetup, index: int) -> str:
    return setup.design.weight_name(setup.data, index)


def layer_names(setup: LearningSetup) -> list[str]:
    return setup.design.layer_names(setup.data)
