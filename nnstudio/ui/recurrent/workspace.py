"""The Dynamics workspace's settings and views."""

from nnstudio.model.messages import Message, Plural
from nnstudio.model.project import Project
from nnstudio.ui.analysis import DYNAMICS_VIEWS
from nnstudio.ui.recurrent.explain import ExplainView
from nnstudio.ui.recurrent.graph import GraphView
from nnstudio.ui.recurrent.matrix import MatrixView
from nnstudio.ui.recurrent.patterns import PatternsView
from nnstudio.ui.recurrent.portrait import PortraitView
from nnstudio.ui.recurrent.schedule import ScheduleView
from nnstudio.ui.recurrent.settings import SECTIONS
from nnstudio.ui.recurrent.states import StatesView
from nnstudio.ui.recurrent.storage_error import StorageErrorView
from nnstudio.ui.recurrent.time_plots import EnergyView, OverlapView, RasterView, TracesView
from nnstudio.ui.workspace import Workspace


def _default_views(project: Project) -> tuple[str, ...]:
    """Beside the live views, those of the whole behaviour that suit this network."""
    setup = project.recurrent
    size, lower = setup.network.size, ["traces", "raster", "energy"]
    if setup.memory.patterns:
        main, lower = ["states", "experiments", "correlations"], [*lower, "overlap"]
    elif setup.network.activation == "stochastic":
        main = ["states", "histogram" if size <= 16 else "experiments"]
    elif setup.network.kind.discrete:
        main = ["states", "compare", *(["transitions", "state-graph"] if size <= 6 else [])]
    else:
        main = ["portrait", "phase-plane" if setup.continuous else "states", "bifurcation"]
        main += [] if setup.continuous else ["regime-map"]
    return ("graph", "matrix", "patterns", "schedule", "explain", *main, *lower)


DYNAMICS = Workspace(
    key="recurrent",
    title=Message("Dynamics"),
    sections=SECTIONS,
    views=(
        GraphView,
        MatrixView,
        PatternsView,
        ScheduleView,
        ExplainView,
        PortraitView,
        StatesView,
        *DYNAMICS_VIEWS,
        TracesView,
        RasterView,
        EnergyView,
        OverlapView,
        StorageErrorView,
    ),
    default_views=_default_views,
    step=Message("One tick"),
    round=Message("One sweep"),
    speed=lambda speed: Plural("{n} tick/s", "{n} ticks/s", n=round(speed)),
)
