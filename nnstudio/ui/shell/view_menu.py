"""Which views are open, and the theme."""

from dataclasses import replace

from PySide6.QtCore import QSettings, QTimer

from nnstudio.core.messages import tr
from nnstudio.ui.shell.window import Feature
from nnstudio.ui.theme import DARK, LIGHT, apply_theme, theme


def apply_saved_theme() -> None:
    chosen = DARK if QSettings().value("dark", False, bool) else LIGHT
    apply_theme(replace(chosen, scale=theme().scale))


class ViewMenu(Feature):
    def populate(self) -> None:
        self._views = self.window.menus["view"].addMenu(tr("Views"))
        self._views.aboutToShow.connect(self._list_views)
        self._all = self.window.add_action(
            "view", tr("Show every setting"), lambda: self.studio.arrange(controls=())
        )
        self.window.add_action("view", tr("Reset the layout"), self._reset)
        self.window.menus["view"].addSeparator()
        self.dark = self.window.add_action("view", tr("Dark theme"), self._switch_theme)
        self.dark.setCheckable(True)
        self.dark.setChecked(theme().paper == DARK.paper)

    def follow(self) -> None:
        self._all.setEnabled(bool(self.studio.project.layout.controls))

    def _list_views(self) -> None:
        self._views.clear()
        self.window.page.list_views(self._views)

    def _reset(self) -> None:
        self.window.page.enlarge(None)
        self.studio.arrange(views=(), front=(), controls=())

    def _switch_theme(self) -> None:
        QSettings().setValue("dark", self.dark.isChecked())
        apply_saved_theme()
        QTimer.singleShot(0, self, self.window.rebuild)  # not from inside the menu that it deletes
