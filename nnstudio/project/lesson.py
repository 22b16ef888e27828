"""A lesson: short steps beside the live views, each of which may set a scene."""

from typing import Annotated

import msgspec

from nnstudio.core.answers import Answer, Intermediate
from nnstudio.core.blocks import Picture
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import Number
from nnstudio.core.values import Value
from nnstudio.project.scene import Scene

MAX_STEPS = 200
MAX_TITLE = 120  # characters
MAX_TEXT = 5000
MAX_PICTURES = 100


def _check_title(title: str) -> None:
    if len(title) > MAX_TITLE:
        raise InputError("A title holds at most {limit} characters.", limit=MAX_TITLE)


class Step(Value, frozen=True):
    """The text, the question and the answer are Markdown, with LaTeX between dollar signs."""

    title: str = ""
    text: str = ""
    question: str = ""
    answer: str = ""
    scene: Scene | None = None
    play: Annotated[
        int | None,
        Number(
            Message("Steps to play"),
            Message(
                "How far the run goes once the answer is revealed or, with no question, once the "
                "step opens. Leave it empty for no limit."
            ),
            low=0,
            high=1e9,
            whole=True,
            blank=Message("no limit"),
        ),
    ] = 0
    expects: Answer | None = None  # with none, the answer is only revealed
    intermediates: tuple[Intermediate, ...] = ()

    def _validate(self) -> None:
        _check_title(self.title)
        if max(map(len, (self.text, self.question, self.answer))) > MAX_TEXT:
            raise InputError("A step's text holds at most {limit} characters.", limit=MAX_TEXT)

    @property
    def asks(self) -> bool:
        return bool(self.question.strip())


class Lesson(Value, frozen=True):
    title: str = ""
    steps: tuple[Step, ...] = (Step(),)
    built_in: str = ""  # its key in the gallery, until someone edits it
    # By the names that its texts give them, as in ![A neuron](picture-1).
    pictures: dict[str, Picture] = msgspec.field(default_factory=dict)

    def _validate(self) -> None:
        self._set("steps", tuple(self.steps))
        _check_title(self.title)
        if not 1 <= len(self.steps) <= MAX_STEPS:
            raise InputError("A lesson has from 1 to {limit} steps.", limit=MAX_STEPS)
        if len(self.pictures) > MAX_PICTURES:
            raise InputError("A lesson holds at most {limit} pictures.", limit=MAX_PICTURES)
