"""The Report menu."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from nnstudio.core.messages import Message, native_keys, tr
from nnstudio.project.report import Entry
from nnstudio.ui.files.asking import choose_target, file_name
from nnstudio.ui.files.file_menu import takes_the_report
from nnstudio.ui.reports.words import export_choices, nothing_added
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.view import Place, View


class Reports(Feature):
    """Its dialogs are imported when they are wanted, so that the launch need not wait."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._report = self.studio.project.report
        self.studio.document.opened.connect(self._on_opened)

    def populate(self) -> None:
        menus, add = self.window.menus, partial(self.window.add_action, "report")
        menu = menus["report"] = QMenu(tr("Re&port"), self.window)
        self.window.menuBar().insertMenu(menus["help"].menuAction(), menu)
        add(tr("Add to report…"), lambda: self.add(self._meant_view()), "Ctrl+R")
        others = menu.addMenu(tr("Add another view"))
        others.aboutToShow.connect(lambda: self._list_views(others))
        add(tr("Review the report…"), self.review, "Ctrl+Shift+R")
        menu.addSeparator()
        for suffix, name, _ in export_choices():
            add(name, partial(self.export, suffix, self.window))
        menu.addSeparator()
        add(tr("Make exercise variants…"), self.make_variants)

    def follow(self) -> None:
        self._report = self.studio.project.report

    def add_view_actions(self, menu: QMenu, view: View) -> None:
        action = menu.addAction(
            tr("Add to report…") + native_keys("\tCtrl+R"), lambda: self.add(view)
        )
        action.setEnabled(view.showing)
        first = menu.actions()[0]
        if first is not action:
            menu.insertAction(first, action)
            menu.insertSeparator(first)

    def add(self, view: View | None) -> None:
        from nnstudio.ui.reports.add_dialog import AddDialog

        if view and view.showing and self.studio.snapshot:
            AddDialog(view).open()
        else:
            self.studio.complain(Message("This view has nothing to show yet."), view)

    def review(self) -> None:
        from nnstudio.ui.reports.review_dialog import ReviewDialog

        dialog = ReviewDialog(self.studio, self.window)
        dialog.export_wanted.connect(self.export)
        dialog.entry_wanted.connect(self.bring_back)
        dialog.open()

    def make_variants(self) -> None:
        from nnstudio.ui.reports.variants_dialog import VariantsDialog

        VariantsDialog(self.studio, self.window).open()

    def export(self, suffix: str, parent: QWidget) -> None:
        from nnstudio.files.documents.writing import FORMATS
        from nnstudio.teaching.report_layout import report_title
        from nnstudio.ui.reports.export_dialog import ExportDialog

        def write(path: Path) -> None:
            ExportDialog(parent, report, path)

        report, saved = self.studio.project.report, self.studio.document.path
        if not report.entries:
            self.studio.complain(nothing_added())
            return
        name = saved.stem if saved else file_name(report_title(report))
        formats = {suffix: FORMATS[suffix]}
        choose_target(parent, tr("Export the report"), name + suffix, formats, write)

    def bring_back(self, entry: Entry) -> None:
        scene = entry.scene
        assert scene
        studio, label = self.studio, Message("Bring back an item's settings")
        studio.playback.pause()
        project = studio.project.with_setup(scene.setup, seed=scene.seed)
        studio.document.commit(project, label, runs={scene.workspace: scene.run})
        for kind in self.window.page.workspace.views:
            if kind.key in scene.layout.front:
                studio.arrange(options=studio.project.layout.options | scene.layout.options)
                self.window.page.show_view(kind.key)
        if not scene.run:
            studio.playback.seek(scene.position)

    def _shown_views(self) -> list[View]:
        """The main one first."""
        panes = self.window.page.panes
        ordered = (panes[place] for place in dict.fromkeys([Place.MAIN, *Place]))
        return [p.front for p in ordered if p.front and p.isVisible() and not p.folded]

    def _meant_view(self) -> View | None:
        """The one under the pointer, or else the one with the focus, or else the main one."""
        views, focused = self._shown_views(), QApplication.focusWidget()
        panes = self.window.page.panes
        pointed = [view for view in views if panes[view.place].underMouse()]
        active = [view for view in views if focused and panes[view.place].isAncestorOf(focused)]
        return next(iter(pointed + active + views), None)

    def _list_views(self, menu: QMenu) -> None:
        menu.clear()
        for view in self._shown_views():
            action = menu.addAction(view.title.translated() + "…", partial(self.add, view))
            action.setEnabled(view.showing)

    def _on_opened(self) -> None:
        """A class goes through several lessons, and ends in one report."""
        report, document = self._report, self.studio.document

        def carry_over() -> None:
            if self.studio.edit(Message("Keep the report"), lambda p: p.replace(report=report)):
                self.studio.inform(Message("Your report was copied into this project."))

        if report.entries and takes_the_report(document.project, document.path):
            QTimer.singleShot(0, self, carry_over)
