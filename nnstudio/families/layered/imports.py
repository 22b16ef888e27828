"""Files that become the data to learn from, or one layer's weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.files.datasets import data_sheet, dataset_from, series_from
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.files.pictures import Bitmap
from nnstudio.files.roles import offered_roles, series_roles
from nnstudio.files.sheet import Reading
from nnstudio.files.source import Source

_LAYER_NAME = re.compile(r"\bW([0-9]{1,2})$")


@dataclass(frozen=True, eq=False)
class LayerWeights:
    layer: int
    table: Floats  # a row for each neuron, with its bias last


class LayerImporter(Importer):
    kind = Kind.MATRIX
    only_on_screen = True

    def recognises(self, source: Source, reading: Reading) -> bool:
        if not _LAYER_NAME.search(source.name) or isinstance(source.part(reading), Bitmap):
            return False
        return self._fitting_layer(source, source.sheet(reading).numbers.shape) is not None

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> LayerWeights | None:
        block = preview.read_block(sources[0], choices)
        layer = self._fitting_layer(sources[0], block.shape)
        return None if layer is None else LayerWeights(layer, block)

    def summary(self, result: LayerWeights) -> Message:
        return Message("The weights of layer {layer}, biases last.", layer=result.layer + 1)

    def _fitting_layer(self, source: Source, shape: tuple[int, ...]) -> int | None:
        """The layer of that shape. Of several, the name W2 says which."""
        shapes = [(neurons, inputs + 1) for inputs, neurons in pairwise(self.setup.sizes)]
        fitting = [layer for layer, its in enumerate(shapes) if its == shape]
        named = _LAYER_NAME.search(source.name)
        if named and int(named[1]) - 1 in fitting:
            return int(named[1]) - 1
        return min(fitting, default=None)


class DatasetImporter(Importer):
    kind = Kind.DATASET

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Dataset:
        sheet = data_sheet(sources[0], choices.reading)
        preview.choose_roles(sheet, offered_roles(sheet), choices)
        return dataset_from(sheet, preview.roles, sources[0].name)

    def summary(self, result: Dataset) -> Message:
        return Joined(
            Plural("{n} row", "{n} rows", len(result)),
            Plural("{n} input", "{n} inputs", result.inputs.shape[1]),
            Plural("{n} class.", "{n} classes.", len(result.classes))
            if result.classes
            else Plural("{n} target.", "{n} targets.", result.targets.shape[1]),
            separator=", ",
        )


class SeriesImporter(Importer):
    kind = Kind.SERIES

    def read(self, preview: ImportPreview, sources: Sequence[Source], choices: Choices) -> Series:
        sheet = sources[0].sheet(choices.reading).upright()
        preview.choose_roles(sheet, series_roles(sheet), choices)
        return series_from(sheet, preview.roles, sources[0].name)

    def summary(self, result: Series) -> Message:
        return Plural("A series of {n} value.", "A series of {n} values.", len(result))


IMPORTERS = (LayerImporter, DatasetImporter, SeriesImporter)
