"""The winners of new rows, in the user's own units."""

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.table import Table
from nnstudio.core.work import Work, finished
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.files.columns import read_rows
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source
from nnstudio.jit.nearest import Points


def answering(frame: CompetitiveFrame, rows: Floats) -> Work[dict[str, list]]:
    """Columns by their names in a file. Neurons, rows and columns count from 1."""
    problem, grid = frame.problem, frame.setup.grid
    found = yield from Points(problem.scale.applied(rows)).searching(frame.weights)
    columns = {"winner": (found.winners + 1).tolist()}
    if (classes := (yield from frame.measuring()).classes) is not None:
        names = (*problem.data.class_labels, "")  # a neuron with no hits has no class
        columns = {"class": [names[k] for k in classes[found.winners]], **columns}
    if frame.setup.has_rows:
        row, column = np.divmod(found.winners, grid.columns)
        columns |= {"row": (row + 1).tolist(), "column": (column + 1).tolist()}
    return columns | {"distance": np.sqrt(found.squares).tolist()}


def answer_rows(frame: CompetitiveFrame, source: Source, reading: Reading) -> Table:
    columns = finished(answering(frame, read_rows(frame.problem.data, source, reading)))
    return Table(list(columns), list(zip(*columns.values(), strict=True)))
