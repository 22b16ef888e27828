"""Every family's importers, for a project."""

from nnstudio.families import FAMILIES
from nnstudio.files.imports import Importer
from nnstudio.project.project import Project


def importers(project: Project) -> list[Importer]:
    """Those of the workspace on screen come first."""
    return [
        kind(project.setup_of(key))
        for key in dict.fromkeys([project.workspace, *FAMILIES])
        for kind in FAMILIES[key].part("imports").IMPORTERS
        if key == project.workspace or not kind.only_on_screen
    ]
