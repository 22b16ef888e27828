"""What the command line does with a table that needs no target."""

import re
from argparse import Namespace
from pathlib import Path

from nnstudio.core.messages import InputError
from nnstudio.families.competitive.edits import suited, with_layer
from nnstudio.families.competitive.imports import NamedRowsImporter
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.files.imports import Choices, ImportPreview
from nnstudio.files.sheet import Reading
from nnstudio.files.source import open_source


def setup_from(path: Path, options: Namespace) -> CompetitiveSetup:
    """With the settings that the window gives the table."""
    header = None if options.header is None else options.header == "yes"
    reading = Reading(options.part, decimal=options.decimal, header=header)
    found = NamedRowsImporter(None).read(
        ImportPreview(),
        [open_source(path, options.encoding)],
        Choices(reading, missing=options.missing),
    )
    setup = suited(found.data, options.method or "kohonen", row_names=found.names)
    if options.grid and not setup.is_map:
        raise InputError("Only a Kohonen map has a grid.")
    if options.grid:
        setup = with_layer(setup, layout=options.grid)
    return setup if options.neurons is None else _sized(setup, options.neurons)


def _sized(setup: CompetitiveSetup, text: str) -> CompetitiveSetup:
    names = ("rows", "columns") if setup.has_rows else ("neurons",)
    if not re.fullmatch("[x×]".join([r"\d{1,9}"] * len(names)), text):
        raise InputError(
            "Give --neurons in the form {example}.", example="10x10" if setup.has_rows else "8"
        )
    return with_layer(setup, **dict(zip(names, map(int, re.split("[x×]", text)), strict=True)))
