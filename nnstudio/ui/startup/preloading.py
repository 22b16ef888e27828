"""Imports what the launch left out, once the window is up, so that no gesture waits for it."""

import pkgutil
from collections.abc import Generator, Iterator
from contextlib import suppress
from importlib import import_module

from PySide6.QtCore import QTimer

from nnstudio.core.messages import InputError
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.ui import answers, lessons, reports
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.task import BackgroundTask

_DELAY_MS = 300
_BETWEEN_MS = 10


class Preloading(Feature):
    """Modules that use Qt are imported on the window's thread, one at a time."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._modules = _window_modules()
        self._task = BackgroundTask(self, interval=50)
        self._delay = QTimer(self, interval=_DELAY_MS)
        self._timer = QTimer(self, interval=_BETWEEN_MS)
        self._delay.timeout.connect(self._begin)
        self._task.finished.connect(self._go_on)
        self._timer.timeout.connect(self._import_next)
        self._delay.start()

    @property
    def busy(self) -> bool:
        return self._delay.isActive() or self._task.busy or self._timer.isActive()

    def close(self) -> None:
        self._delay.stop()
        self._timer.stop()

    def _begin(self) -> None:
        self._delay.stop()
        self._task.start(_importing_models)

    def _go_on(self) -> None:
        self._timer.start()

    def _import_next(self) -> None:
        if name := next(self._modules, None):
            import_module(name)
        else:
            self._timer.stop()


def _importing_models() -> Generator[None, None, None]:
    for part in ("catalogue", "lessons", "engine", "questions"):
        for family in FAMILIES.values():
            family.part(part)
            yield
    import_module("nnstudio.teaching.gallery")
    import_module("nnstudio.files.documents.writing")
    for family in FAMILIES.values():
        for network in family.part("catalogue").NETWORKS:
            with suppress(InputError):
                network.setup(Project().setup_of(family.key))  # its data is read once, and kept
            yield


def _window_modules() -> Iterator[str]:
    workspaces = [family.part("ui") for family in FAMILIES.values()]
    for package in (*workspaces, lessons, answers, reports):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            yield module.name
