"""The Self-organisation workspace's settings and views."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr
from nnstudio.families.competitive.edits import with_data
from nnstudio.families.competitive.engine import RUN_SECONDS
from nnstudio.families.competitive.imports import NamedRows
from nnstudio.families.competitive.ui.parts import present_weights
from nnstudio.families.competitive.ui.settings import SECTIONS
from nnstudio.families.competitive.ui.views import VIEWS, show_suited_views, suited_views
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import BLUE, GREEN, OCHRE, PURPLE, RED, UNDECIDED
from nnstudio.ui.workspace import FileExport, Workspace, matrix_export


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
    views=VIEWS,
    default_views=suited_views,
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
