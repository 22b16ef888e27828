"""Pattern files of the Stuttgart Neural Network Simulator."""

import re
from dataclasses import replace

import numpy as np

from nnstudio.core.messages import InputError
from nnstudio.files.cells import cell_value
from nnstudio.files.sheet import Sheet, check_shape

SIGNATURE = re.compile(r"SNNS pattern definition file|No\. of input units *:", re.IGNORECASE)
_FACT = re.compile(r"^[ \t]*((?:No\. of|Maximum|Class|Remap)[ a-z.]{1,40}):(.*)$", re.M | re.I)


def read_snns(text: str) -> Sheet:
    found = list(_FACT.finditer(text, 0, 20_000))
    facts = {fact[1].lower().strip(): re.findall(r"\d{1,12}", fact[2]) for fact in found}

    def stated(name: str) -> int:
        return int((facts.get(name) or ["0"])[0])

    count = stated("no. of patterns")
    inputs, outputs = stated("no. of input units"), stated("no. of output units")
    if not count or not inputs:
        raise InputError("This SNNS file does not say how many patterns and inputs it has.")
    body = re.sub(r"#.*", "", text[found[-1].end() :])
    sizes = [int(size) for size in facts.get("maximum input dimensions", [])]
    if "[" in body:  # each pattern states its dimensions
        if len({" ".join(size.split()) for size in re.findall(r"\[([\d\s]*)\]", body)}) > 2:
            raise InputError("The patterns of this SNNS file differ in size.")
        body = re.sub(r"\[[\d\s]*\]", " ", body)
        for size in sizes[:3]:
            inputs *= size
        for length in facts.get("maximum output dimensions", [])[:3]:
            outputs *= int(length)
    width = inputs + outputs
    named = stated("no. of classes") > 0  # then a class name ends each pattern
    check_shape(count, width)
    expected = count * (width + named)
    cells = body.split(None, expected)
    if len(cells) != expected or not inputs:
        raise InputError(
            "This SNNS file announces {count} patterns of {width} numbers, but does not hold "
            "exactly that many.",
            count=count,
            width=width,
        )
    if named:
        del cells[width :: width + 1]
    values = {cell: cell_value(cell) for cell in set(cells)}
    if None in values.values():
        place = next(index for index, cell in enumerate(cells) if values[cell] is None)
        raise InputError(
            "Pattern {row}, place {column} holds “{text:.40}”, which is not a finite number.",
            row=place // width + 1,
            column=place % width + 1,
            text=cells[place],
        )
    sheet = Sheet.of(np.fromiter(map(values.get, cells), np.float64).reshape(count, width))
    pictured = len(sizes) == 2 and sizes[0] * sizes[1] == inputs
    return replace(sheet, outputs=outputs, grid_columns=sizes[1] if pictured else None)
