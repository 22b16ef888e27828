"""From files and the user's choices to a preview of what would be imported."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import InputError, Joined, Message, Plural
from nnstudio.core.pixels import check_pattern_count, near_square
from nnstudio.files.datasets import data_sheet, dataset_from, series_from
from nnstudio.files.kinds import Kind, likely_kind
from nnstudio.files.matrices import matrix_columns, matrix_sheet
from nnstudio.files.patterns import PatternSet, drawings_in, patterns_from
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import Role, offered_roles, series_roles
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source
from nnstudio.project.project import Project

_LAYER_NAME = re.compile(r"\bW([0-9]{1,2})$")
_IMAGE_GRID = (16, 16)
_SMALLEST_PICTURE = 25  # neurons: a smaller network's grid is no measure for an image


@dataclass(frozen=True)
class Choices:
    """What the user has said. None leaves the matter to the reader."""

    reading: Reading = field(default_factory=Reading)
    kind: Kind | None = None
    roles: tuple[Role, ...] | None = None
    grid: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class LayerWeights:
    layer: int
    table: Floats  # a row for each neuron, with its bias last


@dataclass(eq=False)
class ImportPreview:
    """As much as was understood: a `result`, or else the `problem` that stands in its way."""

    kind: Kind | None = None
    sheet: Sheet | None = None
    roles: tuple[Role, ...] = ()
    grid: tuple[int, int] | None = None
    pixels: int | None = None  # in each pattern as the file has it; an image can have any number
    result: Matrix | LayerWeights | PatternSet | Dataset | Series | None = None
    problem: InputError | None = None


def understand(sources: Sequence[Source], choices: Choices, project: Project) -> ImportPreview:
    """Several files at once are patterns, such as one image for each."""
    preview = ImportPreview(choices.kind)
    try:
        if len(sources) > 1:
            preview.kind = Kind.PATTERNS
        elif preview.kind is None:
            preview.kind = likely_kind(sources[0], choices.reading, project.workspace == "learning")
            if _exported_layer(sources[0], choices.reading, project):
                preview.kind = Kind.MATRIX
        if preview.kind == Kind.PATTERNS:
            _understand_patterns(preview, sources, choices, project)
        else:
            _understand_table(preview, sources[0], choices, project)
    except InputError as problem:
        preview.problem = problem
    return preview


def _exported_layer(source: Source, reading: Reading, project: Project) -> bool:
    if not _LAYER_NAME.search(source.name) or isinstance(source.part(reading), Bitmap):
        return False
    return _fitting_layer(source, source.sheet(reading).numbers.shape, project) is not None


def _fitting_layer(source: Source, shape: tuple[int, ...], project: Project) -> int | None:
    """The layer of that shape, while learning is on screen. Of several, the name W2 says which."""
    if project.workspace != "learning":
        return None
    shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(project.learning.sizes)]
    fitting = [layer for layer, its in enumerate(shapes) if its == shape]
    named = _LAYER_NAME.search(source.name)
    return (
        int(named[1]) - 1 if named and int(named[1]) - 1 in fitting else min(fitting, default=None)
    )


def _understand_table(
    preview: ImportPreview, source: Source, choices: Choices, project: Project
) -> None:
    if preview.kind == Kind.MATRIX:
        sheet = matrix_sheet(source, choices.reading)
        weights = matrix_columns(sheet)
        usual = [Role.INPUT if column in weights else Role.IGNORE for column in range(sheet.width)]
    elif preview.kind == Kind.DATASET:
        sheet = data_sheet(source, choices.reading)
        usual = offered_roles(sheet)
    else:
        sheet = source.sheet(choices.reading).upright()
        usual = series_roles(sheet)
    preview.sheet = sheet
    preview.roles = roles = choices.roles or tuple(usual)
    if preview.kind == Kind.MATRIX:
        block = sheet.block([column for column, role in enumerate(roles) if role == Role.INPUT])
        if (layer := _fitting_layer(source, block.shape, project)) is not None:
            preview.result = LayerWeights(layer, block)
            return
        matrix = Matrix.of(block)
        _ = matrix.symmetric, matrix.diagonal  # slow for a large matrix, so not left to the window
        preview.result = matrix
    else:
        build = dataset_from if preview.kind == Kind.DATASET else series_from
        preview.result = build(sheet, roles, source.name)


def _understand_patterns(
    preview: ImportPreview, sources: Sequence[Source], choices: Choices, project: Project
) -> None:
    setup, reading, first = project.recurrent, choices.reading, sources[0]
    preview.grid = choices.grid
    if isinstance(picture := first.part(reading), Bitmap):
        pictured = setup.memory.patterns or setup.network.size >= _SMALLEST_PICTURE
        full = setup.grid[0] * setup.grid[1] == setup.network.size
        own = picture.grid if picture.ink.size <= 32 * 32 else _IMAGE_GRID
        preview.grid = preview.grid or (setup.grid if pictured and full else own)
    elif len(sources) == 1 and not drawings_in(first, reading):
        preview.sheet = data_sheet(first, reading)
    if not isinstance(picture, Bitmap):
        found = patterns_from(first, reading)
        preview.pixels = size = found.pixels.shape[1]
        columns = (
            found.columns or (setup.grid if size == setup.network.size else near_square(size))[1]
        )
        columns = next(count for count in range(columns, 0, -1) if size % count == 0)
        preview.grid = preview.grid or (size // columns, columns)
    sets = [patterns_from(source, reading, preview.grid) for source in sources]
    names = tuple(name for found in sets for name in found.names)
    pixels = np.vstack([found.pixels for found in sets])
    kept = len(setup.memory.patterns) if pixels.shape[1] == setup.network.size else 0
    check_pattern_count(kept + len(names))
    preview.result = PatternSet(pixels, names, sets[0].columns)


def summary(preview: ImportPreview, project: Project) -> Message:
    """What importing will bring, and what it will leave out or replace."""
    setup, size = project.recurrent, None
    parts: list[Message] = []
    match preview.result:
        case Matrix() as matrix:
            size = len(matrix)
            parts.append(Plural("The weights of {n} neuron.", "The weights of {n} neurons.", size))
            if not matrix.symmetric:
                parts.append(Message("They are not symmetric."))
        case LayerWeights(layer=layer):
            parts.append(Message("The weights of layer {layer}, biases last.", layer=layer + 1))
        case PatternSet(pixels=pixels):
            size = pixels.shape[1]
            parts.append(
                Plural(
                    "{n} pattern for a network of size {size}.",
                    "{n} patterns for a network of size {size}.",
                    len(pixels),
                    size=size,
                )
            )
        case Dataset() as data:
            counts = [
                Plural("{n} row", "{n} rows", len(data)),
                Plural("{n} input", "{n} inputs", data.inputs.shape[1]),
                Plural("{n} class.", "{n} classes.", len(data.classes))
                if data.classes
                else Plural("{n} target.", "{n} targets.", data.targets.shape[1]),
            ]
            parts.append(Joined(*counts, separator=", "))
        case Series() as series:
            parts.append(Plural("A series of {n} value.", "A series of {n} values.", len(series)))
    if size not in (None, setup.network.size) and setup.memory.patterns:
        parts.append(Message("The present patterns have another size, and will be removed."))
    return Joined(*parts, *(preview.sheet.notes if preview.sheet else ()))
