"""What is to be predicted, in a sentence: its classes with their counts, or its range."""

from collections import Counter
from itertools import compress

import numpy as np

from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.symbols import short
from nnstudio.files.cells import spelling
from nnstudio.files.gaps import gaps_in
from nnstudio.files.sheet import Sheet, is_binary

_LISTED = 8  # classes


def target_words(sheet: Sheet, columns: list[int], classes: bool, keep: bool = False) -> Message:
    """Gaps are not counted, unless they are names to `keep`."""
    if classes:
        return _counted(_counts(sheet, columns[0], keep))
    values = sheet.numbers[:, columns]
    if len(columns) > 1 and is_binary(values) and ((values == 1).sum(axis=1) == 1).all():
        names = [sheet.header(column) or str(sheet.columns[column]) for column in columns]
        return _counted(list(zip(names, (values == 1).sum(axis=0).tolist(), strict=True)))
    if not len(values := values[np.isfinite(values)]):
        return Joined()
    low, high = short(float(values.min()), 6), short(float(values.max()), 6)
    return Message("The numbers run from {low} to {high}.", low=low, high=high)


def _counts(sheet: Sheet, column: int, keep: bool) -> list[tuple[str, int]]:
    known = np.ones(len(sheet), bool) if keep else ~gaps_in(sheet, column)
    if not sheet.is_text(column):
        numbers = sheet.numbers[:, column]
        values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
        return [(short(v, 8), n) for v, n in zip(values.tolist(), counts.tolist(), strict=True)]
    spellings: dict[str, tuple[str, int]] = {}
    for text, count in Counter(compress(sheet.texts(column), known.tolist())).items():
        name, earlier = spellings.get(spelling(text), (text, 0))
        spellings[spelling(text)] = name, earlier + count
    return list(spellings.values())


def _counted(counts: list[tuple[str, int]]) -> Message:
    listed = [
        Plural("{name:.24} ({n} row)", "{name:.24} ({n} rows)", count, name=name)
        for name, count in counts[:_LISTED]
    ]
    return Plural(
        "There is {n} class: {names}.",
        "There are {n} classes: {names}.",
        len(counts),
        names=Joined(*listed, *["…"] * (len(counts) > _LISTED), separator=", "),
    )
