"""A trained network's answers for new rows, in the user's own units."""

from nnstudio.core.table import Table
from nnstudio.families.layered.frame import LearningFrame
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source


def answer_rows(frame: LearningFrame, source: Source, reading: Reading) -> Table:
    return frame.problem.answers(frame.network, source, reading)
