"""Files that become data to organise. They need no target."""

from collections.abc import Sequence
from dataclasses import dataclass

from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message
from nnstudio.files.gaps import DROP
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.files.patterns import drawings_in
from nnstudio.files.picture_import import PictureImporter
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import (
    Role,
    names_rows,
)
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source, text_source
from nnstudio.files.targets import TARGET_ROLES
from nnstudio.files.untargeted_import import read_untargeted, untargeted_summary

_MOST_NAMES = 10_000


@dataclass(frozen=True, eq=False)
class NamedRows:
    data: Dataset
    names: tuple[str, ...]


class NamedRowsImporter(Importer):
    kind = Kind.DATASET
    only_on_screen = True

    def recognises(self, source: Source, reading: Reading) -> bool:
        """Here any table is data, even a square one."""
        return not isinstance(source.part(reading), Bitmap) and not drawings_in(source, reading)

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> NamedRows:
        data = read_untargeted(preview, sources[0], choices)
        assert preview.sheet and preview.gaps is not None
        sheet, roles = preview.sheet, preview.roles
        unused = (column for column, role in enumerate(roles) if role == Role.IGNORE)
        named = next((column for column in unused if names_rows(sheet, column)), None)
        if named is None or len(data) > _MOST_NAMES:
            return NamedRows(data, ())
        if len(data) < len(sheet):  # filling too drops the rows that lack a class
            lacking = () if choices.missing == DROP else TARGET_ROLES
            sheet = preview.gaps.without(preview.gaps.rows(*lacking))
        return NamedRows(data, tuple(sheet.texts(named)))

    def summary(self, result: NamedRows) -> Message:
        return untargeted_summary(result.data)


def named_rows(text: str, usual_decimal: str) -> NamedRows:
    """A pasted table, read as a file would be."""
    reading = Reading(decimal="," if usual_decimal == "," and "." not in text else None)
    found = NamedRowsImporter(None).read(ImportPreview(), [text_source(text)], Choices(reading))
    return NamedRows(found.data.replace(name=""), found.names)


IMPORTERS = (PictureImporter, NamedRowsImporter)
