"""Views of a network's whole behaviour, for each workspace."""

from nnstudio.ui.analysis.bifurcation import BifurcationView
from nnstudio.ui.analysis.comparison import ComparisonView
from nnstudio.ui.analysis.correlations import CorrelationsView
from nnstudio.ui.analysis.histogram import HistogramView
from nnstudio.ui.analysis.learning_experiments import TrainingExperimentsView
from nnstudio.ui.analysis.plane import PhasePlaneView
from nnstudio.ui.analysis.recurrent_experiments import ExperimentsView
from nnstudio.ui.analysis.regime_map import RegimeMapView
from nnstudio.ui.analysis.signatures import SpectrumView, TwinsView
from nnstudio.ui.analysis.state_graph import StateGraphView
from nnstudio.ui.analysis.state_tables import AttractorsView, TransitionsView
from nnstudio.ui.view import View

DYNAMICS_VIEWS: tuple[type[View], ...] = (
    *(ComparisonView, AttractorsView, TransitionsView, StateGraphView),
    *(PhasePlaneView, BifurcationView, RegimeMapView, SpectrumView, TwinsView),
    *(HistogramView, CorrelationsView, ExperimentsView),
)
LEARNING_VIEWS: tuple[type[View], ...] = (TrainingExperimentsView,)
