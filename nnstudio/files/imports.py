"""From files and the user's choices to a preview of what some family would import."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Joined, Message
from nnstudio.core.tiling import USUAL_BLOCK
from nnstudio.files.gaps import KEEP, Gaps
from nnstudio.files.kinds import Kind, likely_kind
from nnstudio.files.matrices import matrix_columns, matrix_sheet
from nnstudio.files.roles import Role, is_two_valued
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import Source
from nnstudio.files.target_words import target_words
from nnstudio.files.targets import TARGET_ROLES


@dataclass(frozen=True)
class Choices:
    """What the user has said. None leaves the matter to the reader."""

    reading: Reading = field(default_factory=Reading)
    kind: Kind | None = None
    roles: tuple[Role, ...] | None = None
    target: int | None = None  # it overrules `roles`
    classes: bool | None = None
    missing: str | None = None
    grid: tuple[int, int] | None = None
    place: int | None = None  # one of the preview's `places`
    block: int = USUAL_BLOCK  # of a picture
    grey: bool = False


@dataclass(eq=False)
class ImportPreview:
    """As much as was understood: a `result`, or else the `problem` that stands in its way."""

    kind: Kind | None = None
    kinds: set[Kind] = field(default_factory=set)  # that the project could take
    sheet: Sheet | None = None
    roles: tuple[Role, ...] = ()
    classes: bool = False  # whether the target holds them
    may_be_numbers: bool = True
    predicts: bool = True  # otherwise it needs no target, and a column can only hold classes
    target_words: Message = field(default_factory=Joined)
    gaps: Gaps | None = None
    places: dict[int, Message] = field(default_factory=dict)  # where the result could go
    grid: tuple[int, int] | None = None
    grids: dict[tuple[int, int], int] = field(default_factory=dict)  # and the pictures of each
    pixels: int | None = None  # in each pattern as the file has it; an image can have any number
    coloured: bool = False  # whether the file's picture is
    result: Any = None
    family: str = ""  # that would take the result
    summary: Message = field(default_factory=Joined)  # what it brings, leaves out or replaces
    notes: list[Message] = field(default_factory=list)  # on what the choices have done
    problem: InputError | None = None
    plain: bool = False  # whether there is nothing to check or choose, so that a paste may skip it

    @property
    def targets(self) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in TARGET_ROLES]

    def describe_target(self, roles: Sequence[Role], choices: Choices) -> None:
        """With the roles settled, what is predicted can be shown even if gaps are still asked."""
        assert self.sheet
        sheet, self.roles = self.sheet, tuple(roles)
        targets, self.gaps = self.targets, Gaps.of(sheet, roles)
        if self.kind == Kind.DATASET and len(targets) == 1:
            binary = is_two_valued(sheet, targets[0])
            self.classes = binary or roles[targets[0]] == Role.CLASS
            self.may_be_numbers = not binary and not sheet.is_text(targets[0])
        self.target_words = target_words(sheet, targets, self.classes, choices.missing == KEEP)

    def choose_roles(self, sheet: Sheet, usual: Sequence[Role], choices: Choices) -> None:
        self.sheet, self.roles = sheet, choices.roles or tuple(usual)

    def read_block(self, source: Source, choices: Choices) -> Floats:
        """The numbers of a file that is taken as a matrix."""
        sheet = matrix_sheet(source, choices.reading)
        weights = matrix_columns(sheet)
        usual = [Role.INPUT if column in weights else Role.IGNORE for column in range(sheet.width)]
        self.choose_roles(sheet, usual, choices)
        return sheet.block([column for column, role in enumerate(self.roles) if role == Role.INPUT])


class Importer:
    """What one family makes of one kind of file, given its present setup."""

    kind: ClassVar[Kind]
    only_on_screen: ClassVar[bool] = False

    def __init__(self, setup: Any) -> None:
        self.setup = setup

    def applies(self) -> bool:
        """Whether the setup can take a file of its kind."""
        return True

    def recognises(self, source: Source, reading: Reading) -> bool:
        """Whether the file is of its kind, whatever else it looks like."""
        return False

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Any:
        """The result, or None to leave the file to another. It fills in what the preview shows."""
        raise NotImplementedError

    def summary(self, result: Any) -> Message:
        raise NotImplementedError


def understand(
    sources: Sequence[Source], choices: Choices, importers: Sequence[Importer]
) -> ImportPreview:
    """The first importer is of the family on screen. Several files at once are patterns."""
    importers = [each for each in importers if each.applies()]
    preview = ImportPreview(choices.kind, {each.kind for each in importers})
    try:
        if len(sources) > 1:
            preview.kind = Kind.PATTERNS
        elif preview.kind is None:
            preview.kind = _likely_kind(sources[0], choices.reading, importers)
        for importer in (each for each in importers if each.kind == preview.kind):
            if (result := importer.read(preview, sources, choices)) is not None:
                notes = [*preview.notes, *(preview.sheet.notes if preview.sheet else ())]
                notes += sources[0].unread_notes()
                preview.result, preview.family = result, importer.setup.family
                preview.summary = Joined(importer.summary(result), *notes)
                break
    except InputError as problem:
        preview.problem = problem
    return preview


def _likely_kind(source: Source, reading: Reading, importers: Sequence[Importer]) -> Kind:
    on_screen = [each for each in importers if each.setup is importers[0].setup]
    kind = likely_kind(source, reading, any(each.kind == Kind.DATASET for each in on_screen))
    return next((each.kind for each in importers if each.recognises(source, reading)), kind)
