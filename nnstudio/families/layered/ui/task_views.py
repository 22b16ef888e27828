"""The main views, and which of them suit a task."""

from nnstudio.core.dataset import Dataset
from nnstudio.families.layered.analysis.epoch_table import MOST_WEIGHTS
from nnstudio.families.layered.encoding.ui.views import ENCODING_VIEWS, encoding_views
from nnstudio.families.layered.network import weight_count
from nnstudio.families.layered.radial.ui.views import BumpsView, CirclesView
from nnstudio.families.layered.temporal.ui.fading import FadingView, has_context
from nnstudio.families.layered.ui.answers import FitView, NetworkConfusionView, OutputsView
from nnstudio.families.layered.ui.ask import AskNetworkView
from nnstudio.families.layered.ui.epochs import EpochsView
from nnstudio.families.layered.ui.error_surface import SurfaceView
from nnstudio.families.layered.ui.experiments import LEARNING_VIEWS
from nnstudio.families.layered.ui.flipped_pixels import FlippedPixelsView
from nnstudio.families.layered.ui.neurons import FiringView, OperatingPointsView
from nnstudio.families.layered.ui.picture_shape import picture_shape
from nnstudio.families.layered.ui.pictures import PicturesView
from nnstudio.families.layered.ui.race import RaceView
from nnstudio.families.layered.ui.regions import RegionsView
from nnstudio.families.layered.ui.series import ForecastView, ResponseView
from nnstudio.project.project import Project
from nnstudio.ui.compression import COMPARISON_VIEWS
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import View

_FEW_WEIGHTS = 30  # among more, a slice through two says little about the error's surface

TASK_VIEWS: tuple[type[View], ...] = (
    *(RegionsView, FitView, OutputsView, NetworkConfusionView, OperatingPointsView, SurfaceView),
    *(AskNetworkView, PicturesView, FlippedPixelsView),
    *(FiringView, ForecastView, ResponseView, FadingView, EpochsView),
    *(BumpsView, CirclesView),
    *ENCODING_VIEWS,
)


def show_suited_views(studio: Studio) -> None:
    """The views that suited the last task give way to those that suit this one."""
    ours = {RaceView.key, *(view.key for view in (*TASK_VIEWS, *LEARNING_VIEWS, *COMPARISON_VIEWS))}
    layout = studio.project.layout
    studio.arrange(
        front=tuple(key for key in layout.front if key not in ours),
        speed=layout.speed and max(layout.speed, studio.project.learning.least_speed),
    )


def suited_views(project: Project) -> tuple[str, ...]:
    """Those that suit the data, the most telling first."""
    setup = project.learning
    if setup.design.temporal:
        return "forecast", *["fading"] * has_context(project), "ask"
    if views := encoding_views(project):
        return views
    if not isinstance(setup.data, Dataset):
        return "forecast", "response", "ask", "error-surface"
    inputs, classes = setup.sizes[0], setup.data.labels is not None
    if picture_shape(project):
        answers = ["pictures", *(["confusion", "flipped-pixels"] if classes else ["outputs"])]
    elif inputs == 1 and len(setup.data) > 4:
        answers = ["fitted-curve", "outputs"]
    elif inputs == 2 and len(setup.data) > 1:
        answers = ["regions", "outputs", *["confusion"] * classes]
    else:
        answers = [
            *["confusion"] * (classes and inputs > 1),
            "outputs",
            *["regions"] * (inputs > 1),
        ]
    if setup.design.has_centres:
        own = [{"fitted-curve": "bumps", "regions": "circles"}.get(key, key) for key in answers]
        return *["epochs"] * setup.trainer.counts_mistakes, *own, "ask"
    if setup.trainer.counts_mistakes and weight_count(setup.sizes) > MOST_WEIGHTS:
        return *answers, "ask"
    if setup.trainer.counts_mistakes:
        return (*answers, "epochs", "ask") if inputs == 2 else ("epochs", *answers, "ask")
    inside = "firing" if setup.design.output == "stochastic" else "operating-points"
    small = weight_count(setup.sizes) <= _FEW_WEIGHTS
    return *answers, "ask", inside, *["error-surface"] * small
