"""What a workspace gives the window."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Message
from nnstudio.families import FAMILIES
from nnstudio.files.export import write_matrix
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project
from nnstudio.ui.studio import Studio
from nnstudio.ui.view import View


@dataclass(frozen=True)
class Section:
    """A titled group in the settings column."""

    key: str  # `Layout.controls` lists these
    title: Message
    build: Callable[[Studio], QWidget]
    applies: Callable[[Project], bool] = lambda project: True


class FileExport(NamedTuple):
    entry: str  # of the Export menu
    name: str  # of the file
    formats: Mapping[str, str]  # names, by extension
    write: Callable[[Path, str], None]  # given the decimal mark, on another thread


def matrix_export(entry: str, name: str, weights: Callable[[], Floats]) -> FileExport:
    formats = {".csv": "CSV", ".npy": "NumPy", ".m": "MATLAB", ".tex": "LaTeX"}
    return FileExport(entry, name, formats, lambda *target: write_matrix(weights(), *target))


@dataclass(frozen=True)
class Workspace:
    sections: tuple[Section, ...]
    views: tuple[type[View], ...]
    default_views: Callable[[Project], tuple[str, ...]]  # the first in each pane is in front
    step: Message  # what the transport's buttons and its speed stand for
    round: Message
    speed: Callable[[float], Message]
    verdict_colours: Mapping[str, str]  # by `Verdict.name`
    # By the type of an importer's result: what brings it into the project, given the window.
    take: Mapping[type, Callable[[Studio, Any, QWidget], object]]
    exports: Callable[[Studio], Iterable[FileExport]]
    # Each is made once for a window, as a child of its studio, and works whatever is on screen.
    # A family that has any sets `HAS_SERVICES`, and is then imported at every launch.
    services: tuple[Callable[[Studio], object], ...] = ()
    main_share: int = 58  # of the height, in percent, above the lower pane

    def open_views(self, project: Project) -> list[type[View]]:
        by_key = {view.key: view for view in self.views if view.offered(project)}
        chosen = [key for key in project.layout.views if key in by_key]
        fronted = [key for key in project.layout.front if key in by_key]
        keys = [*(chosen or self.default_views(project)), *reversed(fronted)]
        tabs = {by_key[key].tab(): by_key[key] for key in keys}  # the latest to be shown stays
        order = [*(chosen or self.default_views(project)), *fronted]
        return [tabs[tab] for tab in dict.fromkeys(by_key[key].tab() for key in order)]

    def showing(self, project: Project, key: str) -> Layout:
        """The layout with this view open and in front."""
        layout = project.layout
        return layout.replace(front=(key, *(other for other in layout.front if other != key)))

    def without(self, project: Project, key: str) -> Layout:
        keys = [*project.layout.views, *(view.key for view in self.open_views(project))]
        tab = next(view.tab() for view in self.views if view.key == key)
        closed = {view.key for view in self.views if view.tab() == tab}
        return project.layout.replace(
            views=tuple(other for other in dict.fromkeys(keys) if other not in closed),
            front=tuple(other for other in project.layout.front if other not in closed),
        )


class _Workspaces(Mapping[str, Workspace]):
    """Each is imported when it is first wanted, so that a launch waits for just one."""

    def __getitem__(self, key: str) -> Workspace:
        return FAMILIES[key].part("ui.workspace").WORKSPACE

    def __iter__(self) -> Iterator[str]:
        return iter(FAMILIES)

    def __len__(self) -> int:
        return len(FAMILIES)


def workspaces() -> Mapping[str, Workspace]:
    return _Workspaces()
