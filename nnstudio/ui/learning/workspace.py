"""The Learning workspace's settings and views."""

from nnstudio.model.messages import Message, Plural
from nnstudio.ui.analysis import LEARNING_VIEWS
from nnstudio.ui.learning.error_plots import ErrorView, GradientView
from nnstudio.ui.learning.explain import WorkedStepView
from nnstudio.ui.learning.graph import LayersView
from nnstudio.ui.learning.settings import SECTIONS
from nnstudio.ui.learning.tables import DataView, WeightsView
from nnstudio.ui.learning.task_views import TASK_VIEWS, suited_views
from nnstudio.ui.workspace import Workspace

LEARNING = Workspace(
    key="learning",
    title=Message("Learning"),
    sections=SECTIONS,
    views=(
        *(LayersView, WeightsView, DataView, WorkedStepView),
        *TASK_VIEWS,
        *LEARNING_VIEWS,
        ErrorView,
        GradientView,
    ),
    default_views=lambda project: (
        *("layers", "weights", "data", "worked-step"),
        *suited_views(project),
        *("error", "gradients"),
    ),
    step=Message("One phase"),
    round=Message("One epoch"),
    speed=lambda speed: Plural("{n} epoch/s", "{n} epochs/s", round(speed)),
)
