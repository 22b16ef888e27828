"""The Dynamics workspace's settings and views."""

from nnstudio.model.messages import Message, Plural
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
    default_views=lambda project: (
        *("graph", "matrix", "patterns", "schedule", "explain"),
        *(
            ("states", "portrait")
            if project.recurrent.network.kind.discrete
            else ("portrait", "states")
        ),
        *("traces", "raster", "energy"),
        *(("overlap",) if project.recurrent.memory.patterns else ()),
    ),
    step=Message("One tick"),
    round=Message("One sweep"),
    speed=lambda speed: Plural("{n} tick/s", "{n} ticks/s", n=round(speed)),
)
