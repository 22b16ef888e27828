"""Files that become a memory's patterns."""

from collections.abc import Sequence

from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.families.recurrent.imports import PatternImporter
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.two_layer import edits
from nnstudio.families.recurrent.two_layer.patterns import LayerPatterns
from nnstudio.families.recurrent.two_layer.setup import MemorySetup
from nnstudio.files.imports import Choices, Importer, ImportPreview
from nnstudio.files.kinds import Kind
from nnstudio.files.source import Source


class MemoryImporter(Importer):
    """Reads as for a Hopfield network of the same grid. The patterns go to the cue's side."""

    kind = Kind.PATTERNS
    only_on_screen = True

    def read(
        self, preview: ImportPreview, sources: Sequence[Source], choices: Choices
    ) -> LayerPatterns:
        alike = edits.into_hopfield(RecurrentSetup.default(), self.setup.cued)
        found = PatternImporter(alike).read(preview, sources, choices)
        layer = edits.pictures(found.names, found.pixels, found.columns)
        taken(self.setup, layer)  # so that the preview shows any refusal
        return layer

    def summary(self, result: LayerPatterns) -> Message:
        brought = Plural(
            "{n} pattern for a network of size {size}.",
            "{n} patterns for a network of size {size}.",
            result.count,
            size=result.size,
        )
        if _joins(self.setup.cued, result) or not self.setup.cued.count:
            return brought
        return Joined(
            brought, Message("The present patterns have another size, and will be removed.")
        )


def _joins(present: LayerPatterns, new: LayerPatterns) -> bool:
    return present.size == new.size and present.form != "names"


def taken(setup: MemorySetup, new: LayerPatterns) -> MemorySetup:
    layer = edits.appended(setup.cued, new) if _joins(setup.cued, new) else new
    return edits.with_layer(setup, setup.cue.side, layer)


IMPORTERS = (MemoryImporter,)
