"""Taking whole matrices and lists of patterns into the Dynamics workspace."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.families.recurrent import edits
from nnstudio.families.recurrent.memory.edits import add_patterns, store_again
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.project.project import Project
from nnstudio.ui.files.asking import ask
from nnstudio.ui.studio import Studio

_QUICK_UP_TO = 400  # neurons


def edit_network(
    studio: Studio,
    label: Message,
    change: Callable[[RecurrentSetup], RecurrentSetup],
    source: QWidget | None,
    size: int,
) -> None:
    """An edit that builds a matrix of `size` neurons: a large one is built in the background."""

    def change_project(project: Project) -> Project:
        return project.replace(recurrent=change(project.recurrent), workspace="recurrent")

    edit = studio.edit if size <= _QUICK_UP_TO else studio.edit_slowly
    edit(label, change_project, source)


def take_matrix(
    studio: Studio, weights: Floats | Matrix, source: QWidget, bias: Floats | None = None
) -> None:
    """Make these the weights. Where they break a lock, the user chooses which gives way."""
    try:
        matrix = Matrix.of(weights)
    except InputError as error:
        studio.complain(error.message, source)
        return
    setup = studio.project.recurrent

    def take(**obeyed: bool) -> None:
        def change(setup: RecurrentSetup) -> RecurrentSetup:
            setup = edits.set_matrix(setup, edits.obeying(matrix, **obeyed))
            return setup if bias is None else edits.set_bias(setup, bias)

        studio.playback.pause()
        edit_network(studio, Message("New weights"), change, source, len(matrix))

    def check_diagonal(symmetric: bool) -> None:
        if not (setup.no_self_links and matrix.diagonal.any()):
            take(symmetric=symmetric)
            return
        question = tr("These weights have self-links, but “No self-links” is turned on.")
        _ask(
            source,
            question,
            tr("Set the diagonal to zero"),
            lambda obey: take(symmetric=symmetric, no_self_links=obey),
        )

    if setup.symmetric and matrix.asymmetry:
        i, j = sorted(matrix.asymmetry)
        question = tr(
            "These weights are not symmetric: row {i}, column {j} is {one:g}, but row {j}, column "
            "{i} is {other:g}. “Symmetric” is turned on.",
            i=i + 1,
            j=j + 1,
            one=matrix[i, j],
            other=matrix[j, i],
        )
        _ask(source, question, tr("Average each pair"), check_diagonal)
    else:
        check_diagonal(False)


def _ask(parent: QWidget, question: str, obeying: str, then: Callable[[bool], None]) -> None:
    answers = {tr("Keep them as they are"): lambda: then(False), obeying: lambda: then(True)}
    ask(parent.window(), question, "", answers)


def take_patterns(
    studio: Studio, patterns: Sequence[Pattern], columns: int | None, rule: str | None = None
) -> None:
    """Add patterns, and bring forward the views in which they are recalled."""

    def change(project: Project) -> Project:
        layout, size = project.layout, len(patterns[0].pixels)
        if size != project.recurrent.network.size or not project.recurrent.memory.patterns:
            front = "patterns", "states", "energy"
            layout = layout.replace(front=front, speed=max(1, round(size / 2)))
        setup = add_patterns(project.recurrent, patterns, columns)
        setup = store_again(setup, rule=rule) if rule else setup
        return project.replace(recurrent=setup, workspace="recurrent", layout=layout)

    studio.edit(Message("Add patterns"), change)
