"""Formats that declare their own columns: Weka's ARFF, FANN, PROBEN1 and LIBSVM."""

import re
from dataclasses import replace

import numpy as np

from nnstudio.core.messages import InputError
from nnstudio.files.cells import cell_text, cell_value
from nnstudio.files.delimited import plain_sheet
from nnstudio.files.dialect import BLANKS
from nnstudio.files.notations import lines_of, tabbed
from nnstudio.files.sheet import Sheet, check_shape, is_binary

_RELATION = re.compile(r"(?:\s*+%[^\n]*+)*+\s*+@relation\b", re.IGNORECASE)
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*+(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"(?:^|,)\s*+({_QUOTED}|[^,]*+)\s*+")
_PROBEN = re.compile(r"\s*+(?:(?:(?:bool|real)_(?:in|out)|\w+_examples) ?= ?\d{1,9}\s++){7}")
_FANN = re.compile(r"\s*+(\d{1,9}) +(\d{1,9}) +(\d{1,9}) *\n\s*+([^\n]++)\n\s*+([^\n]++)")
_LIBSVM_ROW = r"[-+]?[\d.]++(?:[ \t]++[1-9]\d{0,8}:[-+\d.eE]++)"
_LIBSVM = re.compile(rf"\s*+{_LIBSVM_ROW}{{2,}}+[ \t]*+\n")


def declared_sheet(text: str) -> Sheet | None:
    """None if the text is in none of these formats."""
    if _RELATION.match(text):
        return _arff(text)
    if header := _PROBEN.match(text):
        return _proben(text, header[0])
    if _LIBSVM.match(text):
        return _libsvm(text)
    if opening := _FANN.match(text):
        count, inputs, outputs = map(int, opening.group(1, 2, 3))
        paired = [len(line.split()) for line in opening.group(4, 5)] == [inputs, outputs]
        if paired and (inputs, outputs) != (3, 3):
            return _fann(text, count, inputs, outputs)
        if paired and count > 2 and len(_rows(text)[0]) == 2 * count + 1:  # or a plain table
            return _fann(text, count, inputs, outputs)
    return None


def _rows(text: str) -> tuple[list[str], list[int]]:
    """The lines that are neither empty nor comments, and their places in the file."""
    lines = [line.strip() for line in lines_of(text)]
    places = [place for place, line in enumerate(lines, 1) if line and line[0] != "%"]
    return [lines[place - 1] for place in places], places


def _check_announced(said: int, count: float) -> None:
    if said != count:
        raise InputError(
            "The file says that it has {said:.12} rows, but holds {count}.",
            said=str(said),
            count=int(count),
        )


def _proben(text: str, header: str) -> Sheet:
    facts = re.findall(r"(\w+) ?= ?(\d+)", header)
    inputs, outputs, count = (
        sum(int(number) for name, number in facts if name.endswith(ending))
        for ending in ("_in", "_out", "_examples")
    )
    check_shape(count, inputs + outputs)
    lines, places = _rows("\n" * header.count("\n") + text[len(header) :])
    _check_announced(count, len(lines))
    return replace(plain_sheet(lines, places, BLANKS, inputs + outputs), outputs=outputs)


def _fann(text: str, count: int, inputs: int, outputs: int) -> Sheet:
    """A line of counts, then for each pattern a line of inputs and a line of outputs."""
    check_shape(count, inputs + outputs)
    lines, places = _rows(text)
    _check_announced(count, (len(lines) - 1) / 2)
    joined = [f"{x} {d}" for x, d in zip(lines[1::2], lines[2::2], strict=True)]
    return replace(plain_sheet(joined, places[1::2], BLANKS, inputs + outputs), outputs=outputs)


def _libsvm(text: str) -> Sheet | None:
    """The target, then place:value for each input that is not 0. Times of day are not these."""
    lines, places = _rows(text)
    if not all(re.fullmatch(f"{_LIBSVM_ROW}*+", line) for line in lines):
        return None
    if not re.search(r"\s[12]:(?!\d\d\s)", text):
        return None
    width = max(int(place[1]) for place in re.finditer(r"\s(\d+):", "\n".join(lines)))
    check_shape(len(lines), width + 1)
    for index, line in enumerate(lines):
        target, *pairs = line.split()
        given = dict(pair.split(":") for pair in pairs)
        if len(given) < len(pairs):
            return None
        lines[index] = " ".join([*(given.get(str(i + 1), "0") for i in range(width)), target])
    return replace(plain_sheet(lines, places, BLANKS, width + 1), outputs=1)


def _unquoted(value: str) -> str:
    value = value.strip()
    quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
    return cell_text(re.sub(r"\\(.)", r"\1", value[1:-1]) if quoted else value)


def _values(line: str) -> list[str]:
    if "," not in line:
        return [_unquoted(value) for value in re.findall(rf"{_QUOTED}|\S+", line)]
    if "'" in line or '"' in line:
        return [_unquoted(value) for value in _VALUE.findall(line)]
    return [value.strip() for value in line.split(",")]


def _arff(text: str) -> Sheet:
    lines, places = _rows(text)
    start = next((i + 1 for i, line in enumerate(lines) if line[:5].lower() == "@data"), 0)
    attributes = [found for line in lines[:start] if (found := _ATTRIBUTE.match(line))]
    if not attributes or start == len(lines):
        raise InputError("This ARFF file lacks its @attribute lines, or the rows under @data.")
    check_shape(len(lines) - start, len(attributes))
    if any(line[0] == "{" for line in lines[start:]):
        raise InputError("This ARFF file is sparse. Save it with every value, or as CSV.")
    if any(attribute[2].lower().startswith("relational") for attribute in attributes):
        raise InputError("This ARFF file has tables inside its cells, which cannot be read.")
    rows = [_values(line) for line in lines[start:]]
    sheet = plain_sheet([tabbed(row) for row in rows], places[start:], "\t", len(attributes))
    categories: dict[int, tuple[str, ...]] = {}
    for column, attribute in enumerate(attributes):
        if attribute[2].lower().startswith(("numeric", "real", "integer")):
            categories[column] = ()
        elif attribute[2].startswith("{"):
            names = tuple(_values(attribute[2][1:].rpartition("}")[0]))
            if not is_binary(np.array([cell_value(name) for name in names], np.float64)):
                categories[column] = names
                sheet.numbers[:, column] = np.nan  # they are names even if they look like numbers
                sheet.words[column] = np.array([row[column] for row in rows], object)
    headers = tuple(_unquoted(attribute[1]) for attribute in attributes)
    return replace(sheet, headers=headers, categories=categories)
