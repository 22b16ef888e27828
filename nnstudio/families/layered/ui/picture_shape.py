"""Whether the data's rows are pictures, and of what shape."""

from nnstudio.core.dataset import Data, Dataset
from nnstudio.core.messages import Message
from nnstudio.families.layered.ui.parts import needs_table, table_of
from nnstudio.project.project import Project

PICTURES_KEY = "pictures"


def picture_shape(project: Project, data: Data | None = None) -> tuple[int, int] | None:
    """The data's own, or else by the width typed in the Pictures view.

    That width is an option of the view, since a change of the data would start training again.
    `data` is that of a run, which can be behind the project.
    """
    data = project.learning.data if data is None else data
    if not isinstance(data, Dataset):
        return None
    if data.picture_shape:
        return data.picture_shape
    options = project.layout.options.get(PICTURES_KEY)
    width, size = options.get("width") if isinstance(options, dict) else None, data.inputs.shape[1]
    fits = isinstance(width, int) and 1 < width < size and size % width == 0
    return (size // width, width) if fits and width else None


def needs_pictures(project: Project, present: Project) -> Message | None:
    """A run's `project` has the layout of its own time, so the width is the `present` one's."""
    if picture_shape(present, project.learning.data):
        return None
    return needs_table(project) or Message(
        "This view is for pictures. Choose Data > From pictures…, or, if each row of your table "
        "is a picture, type its Width in the Pictures view. The width must divide the number of "
        "inputs, which is {count}.",
        count=project.learning.sizes[0],
    )


def needs_classes(project: Project) -> Message | None:
    if table_of(project).labels is None:
        return Message("Right and wrong answers are counted only where the targets are classes.")
    return None
