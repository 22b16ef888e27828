"""The Self-organisation workspace's settings and views."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.families.competitive.edits import with_data
from nnstudio.families.competitive.engine import RUN_SECONDS
from nnstudio.families.competitive.imports import NamedRows
from nnstudio.families.competitive.rules import KMeans
from nnstudio.families.competitive.ui.ask import AskView
from nnstudio.families.competitive.ui.curves import ErrorsView, ScheduleView
from nnstudio.families.competitive.ui.experiments import OrganisingExperimentsView
from nnstudio.families.competitive.ui.explain import StepView
from nnstudio.families.competitive.ui.maps import MapView, PlanesView
from nnstudio.families.competitive.ui.net import NetView
from nnstudio.families.competitive.ui.parts import present_weights
from nnstudio.families.competitive.ui.pictures import CodebookView, PrototypePicturesView
from nnstudio.families.competitive.ui.settings import SECTIONS, show_suited_views
from nnstudio.families.competitive.ui.tables import (
    ClassesView,
    PatternsView,
    PrototypesView,
    TourView,
)
from nnstudio.project.project import Project
from nnstudio.ui.compression import COMPARISON_VIEWS
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import BLUE, GREEN, OCHRE, PURPLE, RED, UNDECIDED
from nnstudio.ui.workspace import FileExport, Workspace, matrix_export


def _suited_views(project: Project) -> tuple[str, ...]:
    setup = project.competitive
    data, kept = setup.data, bool(setup.data.tiling and project.compressions)
    wanted = {
        "codebook": data.tiling and not setup.classifies,
        "net": True,
        "planes": setup.has_rows and data.inputs.shape[1] > 2 and not data.picture_shape,
        "kept-pictures": kept,
        "ask-winners": not data.tiling,
        "tour": setup.is_ring,
        "prototype-pictures": data.picture_shape,
        "map": setup.has_rows,
        "lvq-classes": setup.classifies,
        "prototypes": True,
        "competitive-data": True,
        "competitive-step": True,
        "competitive-errors": True,
        "schedule-curves": not isinstance(setup.rule, KMeans),
        "psnr-ratio": kept,
    }
    return tuple(key for key, suits in wanted.items() if suits)


def _take_rows(studio: Studio, rows: NamedRows, window: QWidget) -> None:
    if studio.edit_afresh(Message("Import data"), lambda s: with_data(s, rows.data, rows.names)):
        show_suited_views(studio)


def _take_picture(studio: Studio, data: Dataset, window: QWidget) -> None:
    _take_rows(studio, NamedRows(data, ()), window)


def _exports(studio: Studio) -> Iterator[FileExport]:
    weights = present_weights(studio)
    yield matrix_export(tr("Weights…"), tr("Weights"), lambda: weights)


WORKSPACE = Workspace(
    sections=SECTIONS,
    views=(
        *(MapView, TourView, PrototypePicturesView, ClassesView, PrototypesView, PatternsView),
        StepView,
        *(NetView, PlanesView, CodebookView, AskView, OrganisingExperimentsView),
        *(ErrorsView, ScheduleView),
        *COMPARISON_VIEWS,
    ),
    default_views=_suited_views,
    step=Message("One step"),
    round=Message("One epoch"),
    speed=lambda speed: Message("a run in {time:.2g} s", time=RUN_SECONDS / speed),
    take={NamedRows: _take_rows, Dataset: _take_picture},
    exports=_exports,
    verdict_colours={
        "ready": UNDECIDED,
        "pending": UNDECIDED,
        "learning": BLUE,
        "organised": GREEN,
        "classified": GREEN,
        "unfinished": OCHRE,
        "poor-fit": OCHRE,
        "dead-neurons": PURPLE,
        "twisted": PURPLE,
        "shrank-too-fast": PURPLE,
        "diverged": RED,
    },
)
