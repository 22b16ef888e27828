"""Taking imported data and weights into the Learning workspace."""

from PySide6.QtWidgets import QWidget

from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import Message
from nnstudio.families.layered.edits import with_data
from nnstudio.families.layered.imports import LayerWeights
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.parts import present_weights
from nnstudio.ui.studio import Studio


def take_data(studio: Studio, data: Dataset | Series, window: QWidget) -> None:
    studio.edit_afresh(Message("Import data"), lambda _: with_data(studio.project.learning, data))


def take_layer(studio: Studio, weights: LayerWeights, window: QWidget) -> None:
    """The other layers keep the weights that they have on screen."""

    def change(setup: LearningSetup) -> LearningSetup:
        start = present_weights(studio).copy()
        layer_tables(start, setup.sizes)[weights.layer][:] = weights.table
        return setup.replace(start=start)

    studio.edit_setup(Message("New weights"), change)
