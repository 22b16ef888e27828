"""The settings and views that Dynamics shows for a memory of two layers."""

from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, Plural, tr
from nnstudio.families.recurrent.two_layer.boltzmann import is_exact
from nnstudio.families.recurrent.two_layer.imports import taken
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.ui import boltzmann, recall
from nnstudio.families.recurrent.two_layer.ui.experiments import (
    HiddenSizeView,
    MemoryComparisonView,
)
from nnstudio.families.recurrent.two_layer.ui.patterns import LayerPatternsView
from nnstudio.families.recurrent.two_layer.ui.settings import SECTIONS
from nnstudio.families.recurrent.two_layer.ui.weights import MemoryExplainView, MemoryWeightsView
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import BLUE, GREEN, OCHRE, PURPLE, RED, UNDECIDED, VERMILION
from nnstudio.ui.workspace import FileExport, Workspace, matrix_export

_VIEWS = (
    *(LayerPatternsView, MemoryWeightsView, MemoryExplainView),
    *(recall.MemoryLayersView, recall.MaxnetView),
    *(boltzmann.DistributionView, boltzmann.HiddenWeightsView, boltzmann.DreamsView),
    *(HiddenSizeView, MemoryComparisonView),
    *(recall.FilmView, recall.TicksView, recall.IterationsView, boltzmann.DivergenceView),
)
_COLOURS = {
    **dict.fromkeys(("recalled", "solved", "stored"), GREEN),
    **dict.fromkeys(("recalling", "learning", "unfinished"), BLUE),
    **dict.fromkeys(("ready", "unmeasured"), UNDECIDED),
    **dict.fromkeys(("tie", "stalled", "inverse"), OCHRE),
    **dict.fromkeys(("mistaken", "unstable"), VERMILION),
    "spurious": PURPLE,
    "incomplete": RED,
}


def _default_views(project: Project) -> tuple[str, ...]:
    """A Boltzmann machine is not meant for recall, so its comparison waits in the menu."""
    setup = project.memories
    left_out: list[type] = [MemoryComparisonView] if setup.trains else []
    if not is_exact(setup.patterns.size, setup.hidden):
        left_out.append(boltzmann.DistributionView)
    return tuple(view.key for view in _VIEWS if view.offered(project) and view not in left_out)


def _take_patterns(studio: Studio, layer: LayerPatterns, window: QWidget) -> None:
    studio.edit_setup(Message("Add patterns"), lambda setup: taken(setup, layer), window)


def _exports(studio: Studio) -> list[FileExport]:
    if not studio.snapshot or (frame := studio.snapshot.frame).setup.problem:
        return []
    network = frame.machine if frame.setup.trains else frame.memory
    name = "M" if frame.setup.paired else "W"
    return [matrix_export(tr("Weights…"), name, lambda: network.weights)]


WORKSPACE = Workspace(
    sections=SECTIONS,
    views=_VIEWS,
    default_views=_default_views,
    step=Message("One step"),
    round=Message("One iteration"),
    speed=lambda speed: Plural("{n} step/s", "{n} steps/s", n=round(speed)),
    verdict_colours=_COLOURS,
    take={LayerPatterns: _take_patterns},
    exports=_exports,
)
