"""The Lessons menu, and the way through a lesson's steps."""

from typing import TYPE_CHECKING

from nnstudio.core.answers import Goal
from nnstudio.core.messages import Message, tr
from nnstudio.project.layout import Layout
from nnstudio.project.lesson import Lesson, Step
from nnstudio.project.project import Project
from nnstudio.teaching import lesson_edits as edits
from nnstudio.teaching.lesson_writing import BuiltInLesson
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.lessons.editor import EDIT, LessonEditor, present_scene
from nnstudio.ui.shell.window import Feature, Window

if TYPE_CHECKING:
    from nnstudio.ui.lessons.panel import LessonPanel


def _built_in_lessons() -> dict[str, BuiltInLesson]:
    from nnstudio.teaching.gallery import LESSONS  # it imports every family

    return LESSONS


class Lessons(Feature):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.editing = False
        self._answered: int | None = None  # the step whose answer is on show
        self.studio.document.opened.connect(self._on_opened)
        self.studio.prediction.answered.connect(self._on_answered)

    def populate(self) -> None:
        add, menu = self.window.add_action, self.window.menus["lessons"]
        self.panel: LessonPanel | None = None
        self.editor: LessonEditor | None = None
        gallery = add("lessons", tr("Gallery of lessons…"), self.show_gallery, "Ctrl+L")
        self.window.transport.add_action(gallery, "school-outline")
        menu.addSeparator()
        add("lessons", tr("Reveal, or go on"), self.forward, "PgDown")
        add("lessons", tr("Go back"), self.backward, "PgUp")
        menu.addSeparator()
        self._edit = add("lessons", "", self.toggle_editor)
        self._remove = add("lessons", tr("Remove the lesson from this project"), self._drop)
        self._translate()

    def follow(self) -> None:
        project, lesson = self.studio.project, self.studio.project.lesson
        self.editing = self.editing and lesson is not None
        self._remove.setEnabled(lesson is not None)
        self._edit.setText(
            tr("Close the editor")
            if self.editing
            else (tr("Edit this lesson") if lesson else tr("Write a lesson"))
        )
        index = edits.step_index(project)
        answered = self.editing or self._answered == index
        asking = bool(lesson and lesson.steps[index].asks and not answered)
        self.studio.prediction.ask(asking and not self._goal_is_open())  # a goal needs the verdict
        if lesson:
            if not self.panel:
                from nnstudio.ui.lessons.panel import LessonPanel  # most launches need none

                self.panel = LessonPanel(self.studio)
                self.panel.answering.solved.connect(self._on_solved)
                self.panel.step_chosen.connect(self.go_to)
                self.panel.lessons_wanted.connect(self.show_gallery)
                self.panel.own_file_wanted.connect(self._import_after_tour)
                self.panel.end_wanted.connect(self._end_tour)
            self.panel.show_step(lesson, index, answered)
        self.window.page.set_guide(self.panel if lesson else None)
        if self.editing and not self.editor:
            self.editor = LessonEditor(self.studio)
            self.editor.step_chosen.connect(self.go_to)
            self.editor.close_wanted.connect(self.toggle_editor)
            self.window.middle.addWidget(self.editor)
        if self.editor:
            self.editor.setVisible(self.editing)
            if self.editing:
                self.editor.follow()

    def show_gallery(self) -> None:
        from nnstudio.ui.lessons.gallery import Gallery  # it imports every family

        gallery = Gallery(self.window)
        gallery.chosen.connect(self.open)
        gallery.open()

    def open(self, key: str) -> None:
        self.window.feature(FileMenu).replace(_built_in_lessons()[key].project())

    def forward(self) -> None:
        """A clicker's one button: reveal what is hidden, or else go on."""
        prediction, lesson = self.studio.prediction, self.studio.project.lesson
        snapshot = self.studio.snapshot
        stepping = not lesson and not (snapshot and (snapshot.running or snapshot.ending))
        if prediction.holding or (prediction.veiled and not stepping):
            prediction.reveal()
        elif self._goal_is_open():
            self._on_answered()
        elif lesson and edits.step_index(self.studio.project) + 1 == len(lesson.steps):
            self.studio.inform(Message("That is the end of the lesson."))
        elif lesson:
            self._move(1)
        else:
            self.studio.playback.step()

    def backward(self) -> None:
        if self.studio.project.lesson:
            self._move(-1)
        else:
            self.studio.playback.step(-1)

    def _move(self, by: int) -> None:
        self.go_to(edits.step_index(self.studio.project) + by)

    def go_to(self, index: int) -> None:
        project = self.studio.project
        steps = len(project.lesson.steps) if project.lesson else 0
        if (
            self.editing
            and self.editor
            and 0 <= index < steps
            and index != edits.step_index(project)
        ):
            self.editor.before_leaving(lambda: self._set_step(index))
        else:
            self._set_step(index)

    def _set_step(self, index: int) -> None:
        document, earlier = self.studio.document, self.studio.project
        if not earlier.lesson or not 0 <= index < len(earlier.lesson.steps):
            return
        project, scene = edits.at_step(earlier, index), earlier.lesson.steps[index].scene
        if index != edits.step_index(earlier):
            self.window.page.enlarge(None)
        self._answered = None
        if scene is None:
            document.show(project)
            self._begin()
            return
        self.studio.playback.pause()
        runs, label = {scene.workspace: scene.run}, Message("Set up this step")
        if edits.loses_work(earlier, scene):
            document.commit(project, label, runs=runs)
        else:
            document.follow_lesson(project, label, runs)
        self._begin()

    def toggle_editor(self) -> None:
        if self.editing and self.editor:
            self.editor.before_leaving(self._switch_editor)
        else:
            self._switch_editor()

    def _switch_editor(self) -> None:
        self.editing = not self.editing
        if self.editing and not self.studio.project.lesson:
            lesson = Lesson(steps=(Step(scene=present_scene(self.studio)),))
            self.studio.edit(EDIT, lambda project: project.replace(lesson=lesson))
        self.follow()
        if self.editing and self.editor:
            self.editor.lesson_title.setFocus()
        elif centre := self.window.centralWidget():
            centre.setFocus()

    def _begin(self) -> None:
        project = self.studio.project
        if not (step := edits.present_step(project)):
            return
        if step.scene and not edits.shows(project, step.scene):
            return  # a project saved with changes of the user's own
        if step.scene and step.scene.position and not step.scene.run:
            self.studio.playback.seek(step.scene.position)
        if not step.asks and not self.editing:
            self._play(step)
        self.studio.prediction.let_through()

    def _play(self, step: Step) -> None:
        playback, snapshot = self.studio.playback, self.studio.snapshot
        if step.play is None:
            if not (step.asks and snapshot and snapshot.ending):  # it has been run already
                playback.run()
        elif step.play and step.scene:
            playback.seek(step.scene.position + step.play)
        elif step.play:
            playback.step(step.play)
        self.studio.prediction.let_through()

    def _on_opened(self) -> None:
        self.editing, self._answered = False, None
        project, playback = self.studio.project, self.studio.playback
        if project.workspace in self.studio.document.opened_runs:
            return  # it stands where it was saved
        step = edits.present_step(project)
        if step and step.scene and step.scene.run and edits.shows(project, step.scene):
            playback.take_up(project, {step.scene.workspace: step.scene.run})
        self._begin()

    def _goal_is_open(self) -> bool:
        project, step = self.studio.project, edits.present_step(self.studio.project)
        answered = self.editing or self._answered == edits.step_index(project)
        return bool(step and step.asks and isinstance(step.expects, Goal) and not answered)

    def _on_solved(self) -> None:
        if self._goal_is_open():
            self._on_answered()
            return
        while self.studio.prediction.asking:  # a step that is held back is revealed first
            self.studio.prediction.reveal()

    def _on_answered(self) -> None:
        self._answered = edits.step_index(self.studio.project)
        self.follow()
        if step := edits.present_step(self.studio.project):
            self._play(step)

    def _end_tour(self) -> None:
        """The tour's networks are nobody's work, so closing it leaves nothing to save."""
        document, project = self.studio.document, self.studio.project
        plain = project.replace(lesson=None, layout=Layout(speed=project.layout.speed))
        if document.modified:
            document.commit(plain, Message("Remove the lesson"))
        else:
            document.open(plain)

    def _import_after_tour(self) -> None:
        self._end_tour()
        self.window.feature(FileMenu).choose_import()

    def _drop(self) -> None:
        def change(project: Project) -> Project:
            return project.replace(lesson=None, layout=project.layout.replace(controls=(), step=0))

        self.studio.edit(Message("Remove the lesson"), change)

    def _translate(self) -> None:
        """A built-in lesson that nobody has edited follows the window's language."""
        project, lesson = self.studio.project, self.studio.project.lesson
        built_in = _built_in_lessons().get(lesson.built_in) if lesson else None
        if lesson and built_in and built_in.title.translated() != lesson.title:
            self.studio.document.amend(project.replace(lesson=built_in.lesson()))
