"""The views of autoencoders and Hebbian neurons, and which of them suit a task."""

from nnstudio.families.layered.encoding.ui.codes import CodesView, ComponentsView
from nnstudio.families.layered.encoding.ui.reconstruction import ReconstructionView
from nnstudio.families.layered.encoding.ui.weight_cloud import WeightCloudView, needs_weight_vectors
from nnstudio.families.layered.trainers.hebbian import HebbianRule, Instar
from nnstudio.project.project import Project
from nnstudio.ui.compression import KeptPicturesView

ENCODING_VIEWS = (ReconstructionView, CodesView, ComponentsView, WeightCloudView)


def encoding_views(project: Project) -> tuple[str, ...]:
    """None for the other methods."""
    setup = project.learning
    hebbian, data = isinstance(setup.trainer, HebbianRule), setup.data
    cloud = [] if needs_weight_vectors(project) else [WeightCloudView.key]
    if not setup.encodes:
        pictures = isinstance(setup.trainer, Instar) and data.picture_shape is not None
        return (*[ComponentsView.key] * pictures, *cloud, "ask") if hebbian else ()
    coding = ReconstructionView.key, CodesView.key
    if data.tiling:
        kept = [KeptPicturesView.key] * bool(project.compressions)
        return *coding, ComponentsView.key, *kept
    if data.picture_shape:
        return *coding, ComponentsView.key, *cloud, "ask"
    return *cloud, *coding, "ask"
