"""The part of a table that its default settings may be judged from: all but the test rows."""

import numpy as np

from nnstudio.core.dataset import Data, Dataset
from nnstudio.families.layered.own_defaults import FEW_INPUTS
from nnstudio.families.layered.problems.table import TableProblem, split_off_test
from nnstudio.families.layered.setup import Preparation


def _only_targets_count(data: Data) -> bool:
    """No default looks into the inputs of a large, wide table, so they are not copied."""
    return isinstance(data, Dataset) and data.size > 1e6 and data.inputs.shape[1] > FEW_INPUTS


def without_test(data: Data, preparation: Preparation | None, seed: int) -> Data:
    """Without a `preparation`, the split is the usual one. A series is read from its start."""
    if not isinstance(data, Dataset) or not data.has_targets:
        return data
    rows, test = split_off_test(data, preparation or TableProblem.suited_preparation(data), seed)
    if not len(test):
        return data
    rows = np.sort(rows)
    inputs = data.inputs[:, :1] if _only_targets_count(data) else data.filled_from(rows).inputs
    known = Dataset(inputs[rows], data.targets[rows])
    # The network must take every row's targets, so whether they are classes is not left to a part.
    alike = (known.binary, known.labels is None) == (data.binary, data.labels is None)
    return known if alike else data


def stand_in(data: Data, known: Data) -> Data:
    """The known rows, repeated until they are as many as the data's."""
    if known is data or not isinstance(known, Dataset) or _only_targets_count(data):
        return data
    rows = np.resize(np.arange(len(known)), len(data))
    return Dataset(known.inputs[rows], known.targets[rows])
