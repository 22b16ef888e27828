"""Taking imported data and weights into the Learning workspace."""

from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import Message
from nnstudio.families.layered.edits import with_data
from nnstudio.families.layered.network import layer_tables
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.files.imports import LayerWeights
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio


def take_data(studio: Studio, data: Dataset | Series) -> None:
    def change(project: Project) -> Project:
        return project.replace(learning=with_data(project.learning, data), workspace="learning")

    studio.edit(Message("Import data"), change)


def take_layer(studio: Studio, weights: LayerWeights) -> None:
    """The other layers keep the weights from which they start."""

    def change(setup: LearningSetup) -> LearningSetup:
        start = setup.first_network(studio.project.seed).flat.copy()
        layer_tables(start, setup.sizes)[weights.layer][:] = weights.table
        return setup.replace(start=start)

    studio.edit_setup(Message("New weights"), change)
