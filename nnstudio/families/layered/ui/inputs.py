"""Taking imported data and weights into the Learning workspace."""

from functools import partial

from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import Message, tr
from nnstudio.families.layered.edits import check_typed, with_data
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.imports import LayerWeights
from nnstudio.families.layered.network import layer_tables, weight_count
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.separate_test import SeparateTest, with_separate_test
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.ui.parts import present_weights
from nnstudio.families.layered.ui.task_views import show_suited_views, suited_views
from nnstudio.files.columns import RowsToAnswer
from nnstudio.ui.asked_rows import asked_rows
from nnstudio.ui.files.asking import ask
from nnstudio.ui.studio import Studio


def take_data(studio: Studio, data: Dataset | Series, window: QWidget) -> None:
    setup, seed = studio.project.learning, studio.project.seed
    suited = suited_views(studio.project)
    studio.edit_afresh(Message("Import data"), lambda _: with_data(setup, data, seed=seed))
    if suited_views(studio.project) != suited:
        show_suited_views(studio)


def take_test(studio: Studio, test: SeparateTest, window: QWidget) -> None:
    studio.edit_afresh(Message("Import a test part"), lambda setup: with_separate_test(setup, test))


def take_rows(studio: Studio, rows: RowsToAnswer, window: QWidget) -> None:
    front = studio.project.layout.front
    studio.arrange(front=("ask", *(key for key in front if key != "ask")))
    asked_rows(studio).send(rows)


def take_layer(studio: Studio, weights: LayerWeights, window: QWidget) -> None:
    """A file of numbers cannot say whether the scaling is worked into them, so the user does."""
    setup, seed, layer = studio.project.learning, studio.project.seed, weights.layer
    scaling = problem_of(setup, seed).scaling(first_network(setup, seed))
    take = partial(_set_layer, studio, layer)
    if not scaling.touches(layer):
        take(weights.table)
        return
    ask(
        window,
        tr("The data is scaled before the network sees it. Do these weights include the scaling?"),
        tr("Weights from File > Export include it. Those in the Weights view do not."),
        {
            tr("They include it"): lambda: take(scaling.scaled_table(weights.table, layer)),
            tr("They are for scaled data"): lambda: take(weights.table),
        },
    )


def _set_layer(studio: Studio, layer: int, table: Floats) -> None:
    """The other layers keep the weights that they have on screen."""

    def change(setup: LearningSetup) -> LearningSetup:
        check_typed(setup, weight_count(setup.sizes[: layer + 1]))
        start = present_weights(studio).copy()
        layer_tables(start, setup.sizes)[layer][:] = table
        return setup.replace(start=start)

    studio.edit_setup(Message("New weights"), change)
