"""Views of a network's whole behaviour."""

from nnstudio.families.recurrent.ui.analysis.attractors import AttractorsView
from nnstudio.families.recurrent.ui.analysis.bifurcation import BifurcationView
from nnstudio.families.recurrent.ui.analysis.comparison import ComparisonView
from nnstudio.families.recurrent.ui.analysis.correlations import CorrelationsView
from nnstudio.families.recurrent.ui.analysis.experiments import ExperimentsView
from nnstudio.families.recurrent.ui.analysis.filmstrip import FilmstripView
from nnstudio.families.recurrent.ui.analysis.histogram import HistogramView
from nnstudio.families.recurrent.ui.analysis.plane import PhasePlaneView
from nnstudio.families.recurrent.ui.analysis.regime_map import RegimeMapView
from nnstudio.families.recurrent.ui.analysis.signatures import SpectrumView, TwinsView
from nnstudio.families.recurrent.ui.analysis.state_graph import StateGraphView
from nnstudio.families.recurrent.ui.analysis.state_tables import TransitionsView
from nnstudio.ui.view import View

DYNAMICS_VIEWS: tuple[type[View], ...] = (
    *(FilmstripView, ComparisonView, AttractorsView, TransitionsView, StateGraphView),
    *(PhasePlaneView, BifurcationView, RegimeMapView, SpectrumView, TwinsView),
    *(HistogramView, CorrelationsView, ExperimentsView),
)
