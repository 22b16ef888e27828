"""Files that become a recurrent network's weights or patterns."""

from collections.abc import Sequence

import numpy as np

from nnstudio.content.examples import has_own_patterns
from nnstudio.core.limits import MAX_NEURONS
from nnstudio.core.matrix import Matrix
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.pixels import check_pattern_count, near_square
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.files.datasets import data_sheet
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.files.patterns import (
    PatternSet,
    drawings_in,
    fitting_grids,
    patterns_from,
    pixel_rows,
)
from nnstudio.files.pictures import Bitmap
from nnstudio.files.source import Source

_IMAGE_GRID = (16, 16)
_SMALLEST_PICTURE = 25  # neurons: a smaller network's grid is no measure for an image


class MatrixImporter(Importer):
    kind = Kind.MATRIX

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Matrix:
        matrix = Matrix.of(preview.read_block(sources[0], choices))
        _ = matrix.symmetric, matrix.diagonal  # slow for a large matrix, so not left to the window
        assert preview.sheet
        bare = not (preview.sheet.headers or preview.sheet.notes or matrix.diagonal.any())
        loses_work = _losses(self.setup, len(matrix)) and has_own_patterns(self.setup)
        preview.plain = bare and matrix.symmetric and not loses_work
        return matrix

    def summary(self, result: Matrix) -> Message:
        count = Plural("The weights of {n} neuron.", "The weights of {n} neurons.", len(result))
        asymmetry = [] if result.symmetric else [Message("They are not symmetric.")]
        return Joined(count, *asymmetry, *_losses(self.setup, len(result)))


class PatternImporter(Importer):
    kind = Kind.PATTERNS

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> PatternSet:
        setup, reading, first = self.setup, choices.reading, sources[0]
        preview.grid = choices.grid
        if isinstance(picture := first.part(reading), Bitmap):
            pictured = setup.memory.patterns or setup.network.size >= _SMALLEST_PICTURE
            full = setup.grid[0] * setup.grid[1] == setup.network.size
            own = picture.grid if picture.ink.size <= 32 * 32 else _IMAGE_GRID
            preview.grid = preview.grid or (setup.grid if pictured and full else own)
        elif len(sources) == 1 and not drawings_in(first, reading):
            preview.sheet = data_sheet(first, reading)
        if not isinstance(picture, Bitmap):
            found = pixel_rows(first, reading)
            preview.pixels = size = found.pixels.shape[1]
            preview.grids = fitting_grids(found) if len(sources) == 1 else {}
            if size <= MAX_NEURONS:
                usual = setup.grid if size == setup.network.size else near_square(size)
                most = found.columns or usual[1]
                columns = next(count for count in range(most, 0, -1) if size % count == 0)
                preview.grid = preview.grid or (size // columns, columns)
        sets = [patterns_from(source, reading, preview.grid) for source in sources]
        names = tuple(name for found in sets for name in found.names)
        pixels = np.vstack([found.pixels for found in sets])
        kept = len(setup.memory.patterns) if pixels.shape[1] == setup.network.size else 0
        check_pattern_count(kept + len(names))
        return PatternSet(pixels, names, sets[0].columns)

    def summary(self, result: PatternSet) -> Message:
        count, size = result.pixels.shape
        brought = Plural(
            "{n} pattern for a network of size {size}.",
            "{n} patterns for a network of size {size}.",
            count,
            size=size,
        )
        return Joined(brought, *_losses(self.setup, size))


def _losses(setup: RecurrentSetup, size: int) -> list[Message]:
    if size == setup.network.size or not setup.memory.patterns:
        return []
    return [Message("The present patterns have another size, and will be removed.")]


IMPORTERS = (MatrixImporter, PatternImporter)
