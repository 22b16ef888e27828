"""The views, and which of them suit a task."""

from nnstudio.families.competitive.ui.ask import AskWinnersView
from nnstudio.families.competitive.ui.curves import OrganisingErrorView, ScheduleCurvesView
from nnstudio.families.competitive.ui.experiments import OrganisingExperimentsView
from nnstudio.families.competitive.ui.explain import StepView
from nnstudio.families.competitive.ui.maps import MapView, PlanesView
from nnstudio.families.competitive.ui.net import NetView
from nnstudio.families.competitive.ui.pictures import CodebookView, PrototypePicturesView
from nnstudio.families.competitive.ui.tables import (
    ClassesView,
    PrototypesView,
    RowsToOrganiseView,
    TourView,
)
from nnstudio.project.project import Project
from nnstudio.ui.compression import COMPARISON_VIEWS
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import View

VIEWS: tuple[type[View], ...] = (
    *(
        MapView,
        TourView,
        PrototypePicturesView,
        ClassesView,
        OrganisingErrorView,
        ScheduleCurvesView,
    ),
    *(PrototypesView, RowsToOrganiseView, StepView),
    *(NetView, PlanesView, CodebookView, AskWinnersView, OrganisingExperimentsView),
    *COMPARISON_VIEWS,
)


def suited_views(project: Project) -> tuple[str, ...]:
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
        "competitive-step": True,
        "competitive-errors": True,
        "schedule-curves": not setup.is_k_means and setup.rule.has_schedule,
        "prototypes": True,
        "competitive-data": True,
        "psnr-ratio": kept,
    }
    return tuple(key for key, suits in wanted.items() if suits)


def show_suited_views(studio: Studio) -> None:
    """The views that suited the last task give way to those that suit this one."""
    ours, layout = {view.key for view in VIEWS}, studio.project.layout
    if studio.project.lesson is None:
        studio.arrange(
            views=tuple(key for key in layout.views if key not in ours),
            front=tuple(key for key in layout.front if key not in ours),
            options={
                key: each for key, each in layout.options.items() if key not in ("net", "map")
            },
        )
