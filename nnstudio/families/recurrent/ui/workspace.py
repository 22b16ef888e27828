"""The Dynamics workspace's settings and views."""

from PySide6.QtWidgets import QWidget

from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import Message, Plural, tr
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.ui.analysis.views import DYNAMICS_VIEWS
from nnstudio.families.recurrent.ui.colours import REGIME_COLOURS
from nnstudio.families.recurrent.ui.explain import ExplainView
from nnstudio.families.recurrent.ui.graph import GraphView
from nnstudio.families.recurrent.ui.inputs import take_matrix, take_patterns
from nnstudio.families.recurrent.ui.matrix import MatrixView
from nnstudio.families.recurrent.ui.patterns import PatternsView
from nnstudio.families.recurrent.ui.portrait import PortraitView
from nnstudio.families.recurrent.ui.schedule import ScheduleView
from nnstudio.families.recurrent.ui.settings import SECTIONS
from nnstudio.families.recurrent.ui.states import StatesView
from nnstudio.families.recurrent.ui.storage_error import StorageErrorView
from nnstudio.families.recurrent.ui.storer import Storer
from nnstudio.families.recurrent.ui.time_plots import (
    EnergyView,
    OverlapView,
    RasterView,
    TracesView,
)
from nnstudio.files.patterns import PatternSet
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import OCHRE
from nnstudio.ui.workspace import FileExport, Workspace, matrix_export

_SMALL = 32  # neurons


def _default_views(project: Project) -> tuple[str, ...]:
    """Beside the live views, those of the whole behaviour that suit this network."""
    setup = project.recurrent
    size, lower = setup.network.size, ["traces", "raster", "energy"]
    editors = ["graph", "matrix", "patterns", "schedule"]
    if setup.memory.patterns:
        if size > _SMALL:  # its graph would only repeat States, and traces show few of its neurons
            editors, lower = ["patterns", "matrix", "graph", "schedule"], ["energy", "raster"]
        film = ["filmstrip"] * (not setup.continuous)
        main, lower = ["states", *film, "experiments", "correlations"], [*lower, "overlap"]
    elif setup.network.activation == "stochastic":
        main = ["states", "histogram" if size <= 16 else "experiments"]
    elif setup.network.kind.discrete:
        main = ["states", "compare", *(["transitions", "state-graph"] if size <= 6 else [])]
    else:
        main = ["portrait", "states", "bifurcation", "regime-map"]
        if setup.continuous:
            main = ["phase-plane" if size == 2 else "portrait", "bifurcation"]
    return (*editors, "explain", *main, *lower)


def _take_patterns(studio: Studio, found: PatternSet, _window: QWidget) -> None:
    take_patterns(studio, list(map(Pattern, found.names, found.pixels)), found.columns)


def _exports(studio: Studio) -> list[FileExport]:
    return [matrix_export(tr("Weights…"), "W", studio.project.recurrent.network.matrix.dense)]


WORKSPACE = Workspace(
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
    verdict_colours={**REGIME_COLOURS, "not-recalled": OCHRE},
    take={Matrix: take_matrix, PatternSet: _take_patterns},
    exports=_exports,
    services=(Storer,),
)
