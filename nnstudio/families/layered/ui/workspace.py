"""The Learning workspace's settings and views."""

from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import Message, Plural
from nnstudio.families.layered.analysis.race import offered
from nnstudio.families.layered.encoding.ui.views import encoding_views
from nnstudio.families.layered.imports import LayerWeights
from nnstudio.families.layered.radial.ui.views import CentresView
from nnstudio.families.layered.separate_test import SeparateTest
from nnstudio.families.layered.ui.error_plots import ErrorView, GradientView
from nnstudio.families.layered.ui.experiments import LEARNING_VIEWS
from nnstudio.families.layered.ui.explain import WorkedStepView
from nnstudio.families.layered.ui.exports import network_exports
from nnstudio.families.layered.ui.graph import LayersView
from nnstudio.families.layered.ui.inputs import take_data, take_layer, take_rows, take_test
from nnstudio.families.layered.ui.race import RaceView
from nnstudio.families.layered.ui.scores import ScoresView
from nnstudio.families.layered.ui.settings import SECTIONS
from nnstudio.families.layered.ui.tables import DataView, LayerWeightsView
from nnstudio.families.layered.ui.task_views import TASK_VIEWS, suited_views
from nnstudio.families.layered.ui.trainer_steps import StepsView
from nnstudio.files.columns import RowsToAnswer
from nnstudio.project.project import Project
from nnstudio.ui.compression import COMPARISON_VIEWS
from nnstudio.ui.theme import BLUE, GREEN, OCHRE, PURPLE, RED, VERMILION
from nnstudio.ui.workspace import Workspace


def _default_views(project: Project) -> tuple[str, ...]:
    setup, encoding = project.learning, encoding_views(project)
    design, trainer = setup.design, setup.trainer
    races = len(offered(setup)) > 2 and not setup.encodes and isinstance(setup.data, Dataset)
    has_gradients = not (trainer.counts_mistakes or design.has_centres or design.hebbian)
    return (
        *["components"] * ("components" in encoding),
        "layers",
        *["centres"] * design.has_centres,
        *("weights", "data", "worked-step"),
        *suited_views(project),
        *["scores"] * (trainer.refits and setup.stop.epochs == 1),
        *["race"] * races,
        "error",
        *["scores"] * bool(setup.test_count),
        *["psnr-ratio"] * ("kept-pictures" in encoding),
        *["trainer-steps"] * bool(trainer.adapts),
        *["gradients"] * has_gradients,
    )


WORKSPACE = Workspace(
    sections=SECTIONS,
    views=(
        *(LayersView, LayerWeightsView, DataView, WorkedStepView),
        CentresView,
        *TASK_VIEWS,
        *LEARNING_VIEWS,
        RaceView,
        ErrorView,
        ScoresView,
        GradientView,
        StepsView,
        *COMPARISON_VIEWS,
    ),
    default_views=_default_views,
    step=Message("One phase"),
    round=Message("One epoch"),
    speed=lambda speed: Plural("{n} epoch/s", "{n} epochs/s", round(speed)),
    take={
        Dataset: take_data,
        Series: take_data,
        SeparateTest: take_test,
        LayerWeights: take_layer,
        RowsToAnswer: take_rows,
    },
    exports=network_exports,
    main_share=53,
    verdict_colours={
        "solved": GREEN,
        "learning": BLUE,
        "slow": OCHRE,
        "plateau": OCHRE,
        "overfitted": OCHRE,
        "stopped-early": OCHRE,
        "inseparable": PURPLE,
        "minimum": PURPLE,  # one that leaves nothing to learn has the colour of "solved"
        "local-minimum": PURPLE,
        "paralysed": PURPLE,
        **dict.fromkeys(("too-narrow", "too-wide", "too-few"), OCHRE),
        **dict.fromkeys(("ill-conditioned", "singular"), VERMILION),
        "unstable": VERMILION,
        "unbounded": VERMILION,
        "uncentred": OCHRE,
        "diverged": RED,
    },
)
