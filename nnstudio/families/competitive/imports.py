"""Files that become data to organise. They need no target."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import InputError, Joined, Message, Plural
from nnstudio.files.datasets import dataset_from, examples_sheet
from nnstudio.files.gaps import Gaps
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.files.patterns import drawings_in
from nnstudio.files.picture_import import PictureImporter
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import (
    Role,
    dataset_roles,
    holds_class_codes,
    holds_names,
    names_rows,
    stated_targets,
)
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source, text_source

_MOST_NAMES = 10_000


@dataclass(frozen=True, eq=False)
class NamedRows:
    data: Dataset
    names: tuple[str, ...]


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


class PatternImporter(Importer):
    kind = Kind.DATASET
    only_on_screen = True

    def recognises(self, source: Source, reading: Reading) -> bool:
        """Here any table is data, even a square one."""
        return not isinstance(source.part(reading), Bitmap) and not drawings_in(source, reading)

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> NamedRows:
        sheet, preview.predicts = examples_sheet(sources[0], choices.reading), False
        preview.choose_roles(sheet, usual_roles(sheet), choices)
        roles, preview.gaps = preview.roles, Gaps.of(sheet, preview.roles)
        if roles.count(Role.CLASS) > 1:
            raise InputError("Only one column can hold the classes.")
        data = dataset_from(sheet, roles, sources[0].name, choices.missing, needs_targets=False)
        if dropped := len(sheet) - len(data):
            preview.notes.append(
                Plural("{n} row with a gap is dropped.", "{n} rows with gaps are dropped.", dropped)
            )
        unused = (column for column, role in enumerate(roles) if role == Role.IGNORE)
        named = next((column for column in unused if names_rows(sheet, column)), None)
        unnamed = named is None or dropped or len(data) > _MOST_NAMES
        return NamedRows(data, () if unnamed else tuple(sheet.texts(named)))  # type: ignore[arg-type]

    def summary(self, result: NamedRows) -> Message:
        data = result.data
        return Joined(
            Plural("{n} row", "{n} rows", len(data)),
            Plural("{n} input", "{n} inputs", data.inputs.shape[1]),
            Plural("{n} class.", "{n} classes.", len(data.classes))
            if data.classes
            else Message("no classes."),
            separator=", ",
        )


def named_rows(text: str, usual_decimal: str) -> NamedRows:
    """A pasted table, read as a file would be."""
    reading = Reading(decimal="," if usual_decimal == "," and "." not in text else None)
    found = PatternImporter(None).read(ImportPreview(), [text_source(text)], Choices(reading))
    return NamedRows(found.data.replace(name=""), found.names)


IMPORTERS = (PictureImporter, PatternImporter)
