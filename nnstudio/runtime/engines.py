"""The engine of each workspace."""

from nnstudio.model.project import Project
from nnstudio.runtime.engine import Engine


def engine_for(project: Project) -> type[Engine]:
    """Imported here, on the simulation thread, so that the window can paint before Numba loads."""
    if project.workspace == "learning":
        from nnstudio.runtime.learning_engine import LearningEngine

        return LearningEngine
    from nnstudio.runtime.recurrent_engine import RecurrentEngine

    return RecurrentEngine
