"""The built-in lessons. Each becomes a project, in the window's language, when it is opened."""

from pathlib import Path

from nnstudio.content.lessons import backpropagation, memory, neurons, regimes, updating
from nnstudio.content.lessons.writing import BuiltIn
from nnstudio.model.messages import Message

CHAPTERS: dict[Message, tuple[BuiltIn, ...]] = {
    Message("Dynamics"): (*updating.LESSONS, *regimes.LESSONS),
    Message("Memory"): memory.LESSONS,
    Message("Stochastic and dynamic neurons"): neurons.LESSONS,
    Message("The backpropagation method"): backpropagation.LESSONS,
}
LESSONS = {lesson.key: lesson for chapter in CHAPTERS.values() for lesson in chapter}


def thumbnail_path(key: str) -> Path:
    return Path(__file__).with_name("thumbnails") / f"{key}.png"
