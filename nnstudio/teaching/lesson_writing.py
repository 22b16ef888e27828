"""What the built-in lessons are written with.

Prose is a `Message`, so that it is translated. Formulas stay apart from it, braces and all.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from nnstudio.core.answers import Answer, Intermediate
from nnstudio.core.engine import Setup
from nnstudio.core.messages import Joined, Message
from nnstudio.project.layout import NO_CONTROLS, Layout
from nnstudio.project.lesson import Lesson, Step
from nnstudio.project.project import Project
from nnstudio.project.scene import Scene
from nnstudio.teaching.lesson_edits import with_lesson

TOUR_KEY = "tour"
RUN = None  # as a step's `play`
# Spaces at which a line must not break: around "=", in "d − y", and between the numbers of a state.
_TIGHT = re.compile(r" (?=[=≈<>×])|(?<=[=≈<>×]) |(?<=\d,) (?=[+−]\d)| (?=− [a-z])|(?<=−) (?=[a-z])")


@dataclass(frozen=True)
class BuiltInLesson:
    key: str
    title: Message
    summary: Message
    steps: Callable[[], Iterator[Step]]
    cover: tuple[int, str]  # the step and the view that its thumbnail shows

    def lesson(self) -> Lesson:
        return Lesson(self.title.translated(), tuple(self.steps()), self.key)

    def project(self) -> Project:
        return with_lesson(Project(), self.lesson())


def step(
    title: Message,
    text: Message,
    scene: Scene,
    formula: str = "",
    notes: Sequence[Message] = (),
    ask: Message | None = None,
    answer: Message | None = None,
    play: int | None = 0,
    expects: Answer | None = None,
    intermediates: Sequence[Intermediate] = (),
) -> Step:
    """`notes` explain symbols and terms, in smaller type under the formula.

    `expects` is what the student's answer to `ask` is checked against, and `answer` explains it.
    """
    body, small, question, reply = (
        _TIGHT.sub("\u00a0", part.translated()) if part else ""
        for part in (text, Joined(*notes), ask, answer)
    )
    body += f"\n\n$${formula}$$" if formula else ""
    body += f"\n\n> {small}" if small else ""
    return Step(
        title.translated(), body, question, reply, scene, play, expects, tuple(intermediates)
    )


def scene(
    setup: Setup,
    views: str,
    controls: str = "",
    speed: float | None = 30,
    seed: int = 0,
    position: int = 0,
    options: dict[str, dict[str, Any]] | None = None,
) -> Scene:
    """`views` and `controls` are keys with spaces between. A pane's first view is in front."""
    layout = Layout(
        views=tuple(views.split()),
        controls=tuple(controls.split()) or NO_CONTROLS,
        options=options or {},
        speed=speed,
    )
    return Scene(setup, seed, layout, position)
