"""What the command line does with a table of data."""

from argparse import Namespace
from pathlib import Path

from nnstudio.core.messages import InputError
from nnstudio.families.layered.edits import suited_setup
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.files.datasets import dataset_from, examples_sheet
from nnstudio.files.sheet import Reading, Sheet
from nnstudio.files.source import open_source
from nnstudio.files.targets import Column, settled_dataset_roles


def setup_from(path: Path, options: Namespace) -> LearningSetup:
    """For a file that is not a project: a table, with the settings that the window gives it."""
    source = open_source(path, options.encoding)
    header = None if options.header is None else options.header == "yes"
    sheet = examples_sheet(source, Reading(options.part, decimal=options.decimal, header=header))
    target = None if options.target is None else _columns(sheet, options.target)
    classes = None if options.classes is None else options.classes == "yes"
    roles = settled_dataset_roles(sheet, target=target, classes=classes)
    data = dataset_from(sheet, roles, source.name, options.missing)
    return suited_setup(data, seed=options.seed or 0)


def _columns(sheet: Sheet, text: str) -> list[Column]:
    """Names, or numbers from 1 as in the window. A name goes before a number."""
    words = [text] if text in sheet.headers else [word.strip() for word in text.split(",")]
    places = sheet.columns.tolist()
    columns: list[Column] = []
    for word in words:
        if word in sheet.headers or not (word.isdecimal() and len(word) < 9):
            columns.append(word)
        elif int(word) in places:
            columns.append(places.index(int(word)))
        else:
            raise InputError(
                "There is no column {number}. They are numbered from {first} to {last}.",
                number=word,
                first=places[0],
                last=places[-1],
            )
    return columns
