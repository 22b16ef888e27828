"""The window's workspaces, by the project's field that each edits."""

from nnstudio.ui.learning.workspace import LEARNING
from nnstudio.ui.recurrent.workspace import DYNAMICS

WORKSPACES = {workspace.key: workspace for workspace in (DYNAMICS, LEARNING)}
