"""Files that become the data to learn from, or one layer's weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import InputError, Joined, Message, Plural
from nnstudio.families.layered.separate_test import SeparateTest
from nnstudio.files.columns import RowsToAnswer, inputs_for
from nnstudio.files.datasets import (
    data_sheet,
    dataset_from,
    examples_sheet,
    series_from,
    series_sheet,
)
from nnstudio.files.gaps import DROP, FILL
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind, likely_kind
from nnstudio.files.matching import has_input_names, has_only_inputs, match
from nnstudio.files.patterns import drawings_in
from nnstudio.files.picture_import import PictureImporter
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import (
    Role,
    dataset_roles,
    holds_class_codes,
    holds_names,
    is_time,
    offered_roles,
    series_roles,
)
from nnstudio.files.sheet import Reading, Sheet, is_binary
from nnstudio.files.source import Source
from nnstudio.files.targets import TARGET_ROLES, settled_dataset_roles, settled_series_roles
from nnstudio.files.untargeted_import import read_untargeted, untargeted_summary

_TEST_NAME = re.compile(r"(?<![^\W\d_])(?:test|тест)", re.IGNORECASE)  # and not "latest"


@dataclass(frozen=True, eq=False)
class LayerWeights:
    layer: int
    table: Floats  # a row for each neuron, with its bias last


class LayerImporter(Importer):
    kind = Kind.MATRIX
    only_on_screen = True

    def recognises(self, source: Source, reading: Reading) -> bool:
        """Bare numbers in the shape of a layer, unless their last column looks like classes."""
        if isinstance(source.part(reading), Bitmap):
            return False
        try:
            sheet = source.sheet(reading)
        except InputError:  # such as a drawing
            return False
        if not self._fitting_layers(sheet.numbers.shape) or drawings_in(source, reading):
            return False
        labelled = sheet.headers or sheet.words or sheet.outputs is not None
        classes = is_binary(sheet.numbers[:, -1]) or holds_class_codes(sheet, sheet.width - 1)
        measured = (sheet.numbers % 1 != 0).any() and not sheet.numbers[:, -1].any()  # no biases
        return not labelled and (not classes or bool(measured))

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> LayerWeights | None:
        block = preview.read_block(sources[0], choices)
        if not (layers := self._fitting_layers(block.shape)):
            return None
        preview.places = {layer: Message("Layer {number}", number=layer + 1) for layer in layers}
        if len(layers) > 1 and choices.place not in layers:
            raise InputError("Several layers have this shape. Choose the layer.")
        return LayerWeights(choices.place if choices.place in layers else layers[0], block)

    def summary(self, result: LayerWeights) -> Message:
        return Message("The weights of layer {layer}, biases last.", layer=result.layer + 1)

    def _fitting_layers(self, shape: tuple[int, ...]) -> list[int]:
        shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(self.setup.sizes)]
        return [layer for layer, its in enumerate(shapes) if its == shape]


class DatasetImporter(Importer):
    kind = Kind.DATASET

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Dataset:
        sheet = examples_sheet(sources[0], choices.reading)
        preview.choose_roles(sheet, dataset_roles(sheet, []), choices)
        roles = settled_dataset_roles(sheet, choices.roles, choices.target, choices.classes)
        if choices.roles is None and choices.classes is None:
            roles = offered_roles(sheet, roles)
        preview.describe_target(roles, choices)
        data = dataset_from(sheet, roles, sources[0].name, choices.missing)
        preview.notes += _dropped(len(sheet) - len(data), choices)
        if choices.missing == FILL and preview.gaps:
            inputs = [
                column for column in preview.gaps.columns if roles[column] not in TARGET_ROLES
            ]
            if data.gaps is not None:
                preview.notes.append(_filled(len(data.gaps)))
            if any(holds_names(sheet, column) for column in inputs):
                preview.notes.append(
                    Message("An empty cell in a column of names counts as one more name.")
                )
        if SeparateTestImporter(self.setup).applies() and has_input_names(self.setup.data, sheet):
            preview.notes.append(
                Message("To keep your present data and test on these rows, choose “Test part”.")
            )
        return data

    def summary(self, result: Dataset) -> Message:
        return Joined(
            Plural("{n} row", "{n} rows", len(result)),
            Plural("{n} input", "{n} inputs", result.inputs.shape[1]),
            Plural("{n} class.", "{n} classes.", len(result.classes))
            if result.classes
            else Plural("{n} target.", "{n} targets.", result.targets.shape[1]),
            separator=", ",
        )


class OwnTargetImporter(Importer):
    """For the methods that need no targets, any table or drawn patterns are data."""

    kind = Kind.DATASET
    only_on_screen = True

    def applies(self) -> bool:
        return bool(self.setup.encodes)

    def recognises(self, source: Source, reading: Reading) -> bool:
        return not isinstance(source.part(reading), Bitmap)

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Dataset:
        if not (drawn := drawings_in(sources[0], choices.reading)):
            return read_untargeted(preview, sources[0], choices)
        preview.predicts, width = False, drawn.columns
        shape = (drawn.pixels.shape[1] // width, width) if width else None
        return Dataset(drawn.pixels, name=sources[0].name, picture_shape=shape)

    def summary(self, result: Dataset) -> Message:
        return untargeted_summary(result)


class SeparateTestImporter(Importer):
    kind = Kind.TEST
    only_on_screen = True

    def applies(self) -> bool:
        return isinstance(self.setup.data, Dataset) and self.setup.source is None

    def recognises(self, source: Source, reading: Reading) -> bool:
        """A file that is called a test, with the columns of the data."""
        if not _TEST_NAME.search(source.name) or _TEST_NAME.search(self.setup.data.name):
            return False
        sheet = _table_in(source, reading)
        return sheet is not None and has_input_names(self.setup.data, sheet)

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> SeparateTest:
        sheet = preview.sheet = examples_sheet(sources[0], choices.reading)
        found = match(self.setup.data, sheet, choices.target)
        preview.roles = found.roles
        rows = found.rows()
        if dropped := len(sheet) - len(rows):
            preview.notes.append(
                Plural(
                    "{n} row is dropped, because its target is not known.",
                    "{n} rows are dropped, because their targets are not known.",
                    dropped,
                )
            )
        if gaps := int(np.isnan(rows).sum()):
            preview.notes.append(_filled(gaps))
        if self.setup.preparation.test_rows:
            preview.notes.append(Message("The rows of the earlier test file are removed."))
        return SeparateTest(rows, sources[0].name)

    def summary(self, result: SeparateTest) -> Message:
        return Plural(
            "{n} row becomes the whole test part, in place of the test share.",
            "{n} rows become the whole test part, in place of the test share.",
            len(result.rows),
        )


class RowsImporter(Importer):
    kind = Kind.ROWS
    only_on_screen = True

    def applies(self) -> bool:
        return SeparateTestImporter(self.setup).applies()

    def recognises(self, source: Source, reading: Reading) -> bool:
        sheet = _table_in(source, reading)
        return sheet is not None and has_only_inputs(self.setup.data, sheet)

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> RowsToAnswer:
        preview.sheet = data_sheet(sources[0], choices.reading)
        inputs_for(self.setup.data, preview.sheet)  # a fault is shown in the preview
        return RowsToAnswer(sources[0], choices.reading)

    def summary(self, result: RowsToAnswer) -> Message:
        return Message("The network answers these rows in the view Ask.")


def _table_in(source: Source, reading: Reading) -> Sheet | None:
    try:
        return None if isinstance(source.part(reading), Bitmap) else data_sheet(source, reading)
    except InputError:  # such as a drawing
        return None


class SeriesImporter(Importer):
    kind = Kind.SERIES

    def recognises(self, source: Source, reading: Reading) -> bool:
        """While a series is being learnt, times beside one or two other columns are another."""
        if not isinstance(self.setup.data, Series) or likely_kind(source, reading) != Kind.DATASET:
            return False
        sheet = source.sheet(reading)
        if sheet.width == 2 and not sheet.words and sheet.header(0).lower() != "x":
            return series_roles(sheet) == [Role.INDEX, Role.TARGET]
        return bool(_input_and_values(sheet))

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Series:
        sheet = series_sheet(sources[0], choices.reading)
        if self.setup.taps and choices.roles is None and (pair := _input_and_values(sheet)):
            roles = series_roles(sheet)
            drive, values = pair[::-1] if choices.target == pair[0] else pair
            roles[drive], roles[values] = Role.INPUT, Role.TARGET
            choices = replace(choices, roles=tuple(roles))
        undecided = [Role.IGNORE if role == Role.TARGET else role for role in series_roles(sheet)]
        preview.choose_roles(sheet, undecided, choices)
        preview.describe_target(settled_series_roles(sheet, choices.roles, choices.target), choices)
        series = series_from(sheet, preview.roles, sources[0].name, choices.missing)
        preview.notes += _dropped(len(sheet) - len(series), choices)
        if choices.missing == FILL and preview.gaps:
            preview.notes.append(Message("Each gap is filled with the value before it."))
        return series

    def summary(self, result: Series) -> Message:
        return Plural("A series of {n} value.", "A series of {n} values.", len(result))


def _input_and_values(sheet: Sheet) -> list[int]:
    """Those two columns of a record of a system in time. None of any other table."""
    roles = series_roles(sheet)
    if sheet.width != 3 or Role.INDEX not in roles or not is_time(sheet, roles.index(Role.INDEX)):
        return []
    pair = [column for column, role in enumerate(roles) if role != Role.INDEX]
    pair.sort(key=lambda column: roles[column] != Role.INPUT)
    return [] if any(map(sheet.is_text, pair)) else pair


def _filled(count: int) -> Message:
    return Plural(
        "{n} gap is filled with its column's mean over the training rows.",
        "{n} gaps are filled with their column's mean over the training rows.",
        count,
    )


def _dropped(count: int, choices: Choices) -> list[Message]:
    if choices.missing == DROP:
        note = Plural("{n} row with a gap is dropped.", "{n} rows with gaps are dropped.", count)
    else:
        note = Plural(
            "{n} row is dropped, because its target or its time is not known.",
            "{n} rows are dropped, because their target or their time is not known.",
            count,
        )
    return [note] if count else []


IMPORTERS = (
    PictureImporter,
    LayerImporter,
    OwnTargetImporter,
    DatasetImporter,
    SeriesImporter,
    RowsImporter,
    SeparateTestImporter,
)
