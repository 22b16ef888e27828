"""A test part that comes from a file of its own. Its rows are the last ones of the data."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, with_gaps_filled
from nnstudio.core.messages import InputError
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.files.datasets import examples_sheet
from nnstudio.files.disk import PathLike
from nnstudio.files.matching import match
from nnstudio.files.sheet import Reading
from nnstudio.files.source import open_source


@dataclass(frozen=True, eq=False)
class SeparateTest:
    rows: Floats  # coded as the data is, with NaN in the gaps
    name: str


def with_test_file(
    setup: LearningSetup, path: PathLike, *, encoding: str | None = None, **reading: Any
) -> LearningSetup:
    """The rows of this file become the whole test part, for every seed."""
    if not isinstance(setup, LearningSetup) or not isinstance(setup.data, Dataset):
        raise InputError("A test file needs a setup that has a table of data.")
    source = open_source(path, encoding)
    rows = match(setup.data, examples_sheet(source, Reading(**reading))).rows()
    return with_separate_test(setup, SeparateTest(rows, source.name))


def with_separate_test(setup: LearningSetup, test: SeparateTest) -> LearningSetup:
    """It takes the place of any earlier one."""
    data = setup.data
    assert isinstance(data, Dataset)
    rows = np.vstack([data.rows()[: setup.own_count], test.rows])
    inputs, targets = np.hsplit(rows, [data.inputs.shape[1]])
    inputs, gaps = with_gaps_filled(inputs, slice(setup.own_count))
    return setup.replace(
        data=data.replace(inputs=inputs, targets=targets, gaps=gaps),
        preparation=setup.preparation.replace(test_rows=len(test.rows), test_name=test.name),
        source=None,
    )


def separate_test(setup: LearningSetup) -> SeparateTest:
    return SeparateTest(setup.data.rows()[setup.own_count :], setup.preparation.test_name)


def without_separate_test(setup: LearningSetup) -> LearningSetup:
    """The test share applies again."""
    return with_separate_test(setup, SeparateTest(setup.data.rows()[:0], ""))
