"""The Networks menu, which has every network by its textbook name, and the Experiments menu."""

from functools import partial
from typing import Any

from nnstudio.core.compression import picture_of
from nnstudio.core.dataset import Dataset
from nnstudio.core.family import Family, ReadyNetwork
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.values import same
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.teaching.lesson_writing import TOUR_KEY
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.theme import font


class NetworksMenu(Feature):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._opened: dict[str, Any] = {}  # by family: a setup that is nobody's work

    def populate(self) -> None:
        self.window.menus["networks"].aboutToShow.connect(self._list)

    def _list(self) -> None:
        """Only now, since it imports every family."""
        menu = self.window.menus["networks"]
        menu.clear()
        for workspace in (family for family in FAMILIES.values() if not family.under):
            menu.addSeparator()
            heading = menu.addAction(workspace.title.translated())
            heading.setEnabled(False)
            heading.setFont(font(bold=True))
            for family in (each for each in FAMILIES.values() if each.switch == workspace.key):
                for network in family.part("catalogue").NETWORKS:
                    menu.addAction(network.name.translated(), partial(self._open, family, network))

    def _open(self, family: Family, network: ReadyNetwork) -> None:
        studio, project = self.studio, self.studio.project
        earlier = project.setup_of(family.key)
        try:
            setup = (
                network.carried(project)
                or _on_data_in_sight(family, network, project)
                or network.setup(earlier)
            )
        except InputError as error:
            studio.complain(error.message)
            return
        theirs = {view.key for view in family.part("ui.workspace").WORKSPACE.views}
        options = {key: each for key, each in project.layout.options.items() if key not in theirs}
        speed = network.speed and max(network.speed, setup.least_speed)
        layout = project.layout.replace(
            views=(), front=(), controls=(), options=options, speed=speed
        )
        studio.playback.pause()
        edited = project.with_setup(setup, layout=layout)
        if project.lesson and project.lesson.built_in == TOUR_KEY:  # the user has gone on alone
            edited = edited.replace(lesson=None, layout=layout.replace(step=0))
        studio.document.commit(edited, network.name, runs={family.key: None})
        if earlier not in (setup, earlier.default(), self._opened.get(family.key)):
            studio.inform(Message("Edit > Undo brings back the network that was here before."))
        self._opened[family.key] = setup


def _on_data_in_sight(family: Family, network: ReadyNetwork, project: Project) -> Any:
    """The user's data follows to another workspace, unless that has some of theirs already.

    A picture does replace another, since methods are compared on one picture.
    """
    data, earlier = project.setup.portable_data, project.setup_of(family.key)
    setup_for = getattr(family.part("catalogue"), "setup_for", None)
    if data is None or setup_for is None:
        return None
    if (theirs := earlier.portable_data) is not None and not _other_pictures(data, theirs):
        return None
    try:
        setup = network.setup(setup_for(data))
    except InputError:  # such as LVQ on data with no classes
        return None
    return setup if setup.data is data else None


def _other_pictures(one: Dataset, other: Dataset) -> bool:
    return bool(one.tiling and other.tiling) and not same(picture_of(one), picture_of(other))


class ExperimentsMenu(Feature):
    def populate(self) -> None:
        self.window.menus["experiments"].aboutToShow.connect(self._list)

    def _list(self) -> None:
        menu = self.window.menus["experiments"]
        menu.clear()
        for kind in self.window.page.workspace.views:
            for name, options in kind.experiments().items():
                if kind.offered(self.studio.project):
                    menu.addAction(name.translated(), partial(self._show, kind.key, options))
        if menu.isEmpty():
            menu.addAction(tr("This network has no experiment.")).setEnabled(False)

    def _show(self, key: str, options: dict[str, Any]) -> None:
        view = self.window.page.show_view(key)
        if any(getattr(view.options, name) != value for name, value in options.items()):
            view.set_options(**options, values=())
