"""Views of a network's whole behaviour, for each workspace."""

from nnstudio.ui.view import View

DYNAMICS_VIEWS: tuple[type[View], ...] = ()
LEARNING_VIEWS: tuple[type[View], ...] = ()
