"""Small runs that between them call every kernel of this family."""

import numpy as np

from nnstudio.core.work import finished
from nnstudio.families.competitive.edits import built_in
from nnstudio.families.competitive.engine import CompetitiveEngine
from nnstudio.families.competitive.scene import ScenePlane, drawing_scene
from nnstudio.jit.nearest import k_means


def _runs() -> None:
    for method in ("kohonen", "k-means"):
        engine = CompetitiveEngine(built_in("eight-blobs", method), 0)
        engine.advance(2)
    finished(drawing_scene(frame := engine.frame(), ScenePlane(frame.problem, 0, 1), cells=True))


def _python() -> None:
    finished(k_means(np.eye(2), 2))


WARM_UPS = (_runs, _python)
