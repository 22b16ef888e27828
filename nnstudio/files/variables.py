"""A file's variables as tables, and pairs such as X and y as one table."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from nnstudio.core.messages import InputError, Message
from nnstudio.files.delimited import Text, read_text
from nnstudio.files.sheet import Reading, Sheet

# What follows the letter or the word, as in X_train and y_train, must be the same in both.
_INPUTS = re.compile(r"(?:inputs?|features|data|[xp])(_?(?:train|test|val)\w*|\d*)", re.IGNORECASE)
_TARGETS = re.compile(
    r"(?:targets?|labels?|outputs?|[ytd])(_?(?:train|test|val)\w*|\d*)", re.IGNORECASE
)


def table_or_cause(array: np.ndarray) -> Sheet | Message:
    """One variable that is no table must not stand in the way of the rest."""
    try:
        return Sheet.of(array)
    except InputError as error:
        return error.message


def paired_variables(parts: Mapping[str, Sheet | Text]) -> dict[str, Sheet]:
    """A table of inputs and targets for each pair that agree in their number of patterns."""
    inputs, targets = (
        [found for name in parts if (found := pattern.fullmatch(name))][:10]
        for pattern in (_INPUTS, _TARGETS)
    )
    pairs: dict[str, Sheet] = {}
    for x, d in ((x, d) for x in inputs for d in targets if x[1].lower() == d[1].lower()):
        with suppress(InputError):  # it is met again if that variable is chosen
            if len(pairs) < 4 and (sheet := _joined(_sheet(parts[x[0]]), _sheet(parts[d[0]]))):
                pairs[f"{x[0]} → {d[0]}"] = sheet
    return pairs


def _sheet(part: Sheet | Text) -> Sheet:
    return read_text(part, Reading()) if isinstance(part, Text) else part


def _joined(inputs: Sheet, targets: Sheet) -> Sheet | None:
    """Patterns are rows, or else columns, as in MATLAB's toolbox."""
    x, d = inputs.numbers, targets.numbers
    if inputs.words or targets.words:
        return None
    for rows, answers in ((x, d), (x, d.T), (x.T, d.T), (x.T, d)):
        if len(rows) == len(answers) > 1:
            sheet = Sheet.of(np.hstack([rows, answers]))
            return replace(sheet, outputs=answers.shape[1], grid_columns=inputs.grid_columns)
    return None
