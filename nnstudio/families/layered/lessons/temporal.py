"""A lesson on networks in time: windows, the context, and the fading gradient."""

from collections.abc import Iterator

from nnstudio.content.learning_projects import built_in
from nnstudio.core.answers import choice
from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at
from nnstudio.project.lesson import Step
from nnstudio.teaching import glossary
from nnstudio.teaching.lesson_writing import RUN, BuiltInLesson, scene, step


def _in_time() -> Iterator[Step]:
    window = replace_at(built_in("sunspots", "window"), "design.lags", "1")
    yield step(
        Message("One earlier value"),
        Message(
            "A **window network** forecasts a series from its last few values. This one is given "
            "only last year's sunspot number. The **baseline** just repeats that number."
        ),
        scene(window, "layers forecast", speed=60),
        ask=Message("Will the network halve the baseline's error?"),
        expects=choice(Message("Yes"), Message("No"), right=1),
        answer=Message("No. One value does not show whether the series is rising or falling."),
        play=RUN,
    )
    yield step(
        Message("A wider window"),
        Message(
            "Now a **delay line** holds the last nine values. The error is at least a quarter "
            "lower than with one."
        ),
        scene(replace_at(window, "design.lags", "1-9"), "layers forecast", speed=60),
        play=RUN,
    )
    elman = built_in("sunspots", "elman")
    yield step(
        Message("A memory of its own"),
        Message(
            "An **Elman network** is given one value, and its **context**: the outputs that its "
            "inner, **hidden** neurons gave a step before. Its error "
            "falls by over a quarter too."
        ),
        scene(elman, "layers forecast", speed=60),
        play=RUN,
    )
    yield step(
        Message("Back through time"),
        Message(
            "To learn what to remember, the gradient is carried back through the context, step "
            "by step. Each step multiplies it by the weights and by the neurons' slopes."
        ),
        scene(elman, "layers fading", speed=60),
        notes=[glossary.GRADIENT],
        ask=Message("After training, what is left of it at depth 20?"),
        expects=choice(Message("Most of it"), Message("Under a tenth"), right=1),
        answer=Message("Under a tenth. So such a network is slow to learn from the distant past."),
        play=RUN,
    )


LESSONS = (
    BuiltInLesson(
        "in-time",
        Message("Networks for time series"),
        Message("Forecasting with a window, and with a context."),
        _in_time,
        (1, "forecast"),
    ),
)
