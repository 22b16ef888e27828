"""Taking imported data and weights into the Learning workspace."""

from nnstudio.files.imports import LayerWeights
from nnstudio.model.dataset import Dataset, Series
from nnstudio.model.layered import layer_tables
from nnstudio.model.learning_edits import with_data
from nnstudio.model.learning_setup import LearningSetup
from nnstudio.model.messages import Message
from nnstudio.model.project import Project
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
