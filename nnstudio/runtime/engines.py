"""The engine of each workspace."""

from nnstudio.core.engine import Engine
from nnstudio.project.project import Project


def engine_for(project: Project) -> type[Engine]:
    """Imported here, on the simulation thread, so that the window can paint before Numba loads."""
    if project.workspace == "learning":
        from nnstudio.families.layered.engine import LearningEngine

        return LearningEngine
    from nnstudio.families.recurrent.engine import RecurrentEngine

    return RecurrentEngine
