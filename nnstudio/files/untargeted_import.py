"""A table as data for learning without a teacher. It needs no target."""

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError, Joined, Message, Plural
from nnstudio.files.datasets import dataset_from, examples_sheet
from nnstudio.files.gaps import Gaps
from nnstudio.files.imports import Choices, ImportPreview
from nnstudio.files.roles import Role, dataset_roles, holds_class_codes, holds_names, stated_targets
from nnstudio.files.sheet import Sheet
from nnstudio.files.source import Source


def usual_roles(sheet: Sheet) -> list[Role]:
    """Every number is an input. Classes are a column that the file marks so, or its last names."""
    roles = dataset_roles(sheet, [])
    used = [column for column, role in enumerate(roles) if role == Role.INPUT]
    stated = stated_targets(sheet, used) if len(used) > 1 else []
    coordinates = {"x", "y"} <= {header.lower() for header in sheet.headers}
    if len(stated) == 1 and (holds_names(sheet, stated[0]) or holds_class_codes(sheet, stated[0])):
        if not (coordinates and sheet.header(stated[0]).lower() == "y"):
            roles[stated[0]] = Role.CLASS
    elif len(used) > 1 and (named := [column for column in used if holds_names(sheet, column)]):
        roles[named[-1]] = Role.CLASS
    return roles


def read_untargeted(preview: ImportPreview, source: Source, choices: Choices) -> Dataset:
    sheet, preview.predicts = examples_sheet(source, choices.reading), False
    preview.choose_roles(sheet, usual_roles(sheet), choices)
    roles, preview.gaps = preview.roles, Gaps.of(sheet, preview.roles)
    if roles.count(Role.CLASS) > 1:
        raise InputError("Only one column can hold the classes.")
    data = dataset_from(sheet, roles, source.name, choices.missing, needs_targets=False)
    if dropped := len(sheet) - len(data):
        preview.notes.append(
            Plural("{n} row with a gap is dropped.", "{n} rows with gaps are dropped.", dropped)
        )
    return data


def untargeted_summary(data: Dataset) -> Message:
    return Joined(
        Plural("{n} row", "{n} rows", len(data)),
        Plural("{n} input", "{n} inputs", data.inputs.shape[1]),
        Plural("{n} class.", "{n} classes.", len(data.classes))
        if data.classes
        else Message("no classes."),
        separator=", ",
    )
