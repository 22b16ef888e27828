"""Practice, a variant's questions, and marking, in the menus and the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from shiboken6 import isValid

from nnstudio.core.messages import tr
from nnstudio.project.assignment import MAX_NAME
from nnstudio.project.project import Project
from nnstudio.teaching.practice import problem_kinds
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.task import cancel_tasks

# The panel and the dialogs are imported when they are wanted, so that the launch need not wait.
if TYPE_CHECKING:
    from nnstudio.ui.answers.assignment_panel import AssignmentPanel


class Answers(Feature):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.panel: AssignmentPanel | None = None
        self.students_windows: list[Window] = []
        self.studio.document.opened.connect(self._drop_panel)

    def populate(self) -> None:
        self.panel, lessons = None, self.window.menus["lessons"]
        practice = self.window.add_action("lessons", tr("Practice…"), self.practise, "Ctrl+Shift+L")
        lessons.insertAction(lessons.actions()[1], practice)
        self._shown = self.window.add_action("view", tr("Show the questions"), self.follow)
        self._shown.setCheckable(True)
        self._shown.setChecked(True)
        self.window.add_action("report", tr("Mark hand-ins…"), self.mark)

    def follow(self) -> None:
        assignment = self.studio.project.assignment
        self._shown.setVisible(assignment is not None)
        if assignment is None:
            self._drop_panel()
            return
        if not self.panel:
            from nnstudio.ui.answers.assignment_panel import AssignmentPanel

            self.panel = AssignmentPanel(self.studio, assignment)
            self.window.middle.addWidget(self.panel)
        self.panel.setVisible(self._shown.isChecked())
        self.panel.show_answers(assignment)

    def practise(self) -> None:
        from nnstudio.ui.answers.practice import PracticeDialog

        families = [kind.family.key for kind in problem_kinds()]
        workspace = self.studio.project.workspace
        first = families.index(workspace) if workspace in families else 0
        dialog = PracticeDialog(self.studio, self.window, first)
        dialog.project_wanted.connect(self.window.feature(FileMenu).replace)
        dialog.open()

    def mark(self) -> None:
        from nnstudio.ui.answers.marks_dialog import MarksDialog

        dialog = MarksDialog(self.window, self.studio.project.answer_key)
        dialog.project_wanted.connect(self._open_beside)
        dialog.open()

    def may_close(self) -> bool:
        return all(window.close() for window in self.students_windows if isValid(window))

    def _open_beside(self, project: Project, student: str) -> None:
        """As an untitled copy, so that saving never changes what was handed in."""
        if given := project.assignment:
            project = project.replace(assignment=given.replace(student=student[:MAX_NAME]))
        project = project.replace(layout=project.layout.replace(predict_first=False))
        window = Window(project, self.window.feature_kinds)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.students_windows = [*filter(isValid, self.students_windows), window]
        window.show()

    def _drop_panel(self) -> None:
        if self.panel:
            cancel_tasks(self.panel)
            self.panel.hide()
            self.panel.deleteLater()
            self.panel = None
            self._shown.setChecked(True)
