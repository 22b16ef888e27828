"""Writing a lesson. The panel beside the views is its preview."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from nnstudio.core.answers import Answer, Intermediate
from nnstudio.core.blocks import Picture
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.project.file import SUFFIX, save
from nnstudio.project.layout import NO_CONTROLS
from nnstudio.project.lesson import MAX_TEXT, MAX_TITLE, Step
from nnstudio.project.project import Project
from nnstudio.project.scene import Scene
from nnstudio.teaching import lesson_edits as edits
from nnstudio.ui.files.asking import ask, choose_files, choose_target
from nnstudio.ui.lessons.answer_editor import KINDS, AnswerEditor, kind_of
from nnstudio.ui.lessons.pictures import read_picture
from nnstudio.ui.studio import Studio
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.controls import Bar, button, column, described, label, polish, row
from nnstudio.ui.widgets.form import Form
from nnstudio.ui.workspace import workspaces

EDIT = Message("Edit the lesson")


class LessonEditor(QWidget):
    step_chosen = Signal(int)
    close_wanted = Signal()

    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._filling = False
        self._reading = BackgroundTask(self)
        self._reading.finished.connect(self._take_picture)
        self._reading.refused.connect(studio.complain)
        self.setFixedWidth(round(300 * theme().scale))
        self.setAccessibleName(tr("Lesson editor"))
        self.lesson_title = self._line(tr("Title of the lesson"), "lesson")
        self.steps = described(QListWidget(), tr("Steps of the lesson"), tr("Choose a step."))
        self.steps.currentRowChanged.connect(self._choose)
        self.title = self._line(tr("Title of the step"), "title")
        self.texts = {
            "text": self._box(tr("Text"), "text"),
            "question": self._box(tr("Question to predict"), "question"),
            "answer": self._box(tr("Answer"), "answer"),
        }
        self.expects = button("", tr("Let students answer, and be checked."), self._edit_answer)
        self.expects.setAccessibleName(tr("The checked answer"))
        self.play = Form(Step, ["play"])
        self.play.edited.connect(
            lambda _name, value, control, _gesture: self._change_step(control, play=value)
        )
        self.remove = button(
            tr("Remove the step"),
            tr("Remove this step."),
            self._remove_step,
            "minus",
        )
        self.forget = button(
            tr("No scene"),
            tr("Let this step leave the network and the views as they are."),
            lambda: self._change_step(self.forget, scene=None),
        )
        self.keep = button(
            tr("Keep this scene"),
            tr(
                "Make the present network, views, settings on show and place in the run "
                "this step's scene."
            ),
            self._keep_scene,
        )
        self.scene_state = label(muted=True, wrap=True)
        self._arrange()
        polish(self)
        studio.advanced.connect(self._describe_scene)

    def _arrange(self) -> None:
        tools = column(
            button(
                tr("Add a step"),
                tr("Add a step after this one, with the present scene."),
                lambda: self.before_leaving(self._add_step),
                "plus",
            ),
            self.remove,
            button(tr("Move up"), tr("Move this step up."), partial(self._move, -1), "arrow-up"),
            button(
                tr("Move down"), tr("Move this step down."), partial(self._move, 1), "arrow-down"
            ),
            spacing=0,
        )
        steps = row(self.steps, tools, stretch=0)
        steps.setFixedHeight(tools.sizeHint().height())
        sections, scene, ending = Bar(margin=0), Bar(margin=0), Bar(margin=0)
        self.sections: dict[tuple[str, str], QCheckBox] = {}
        for key, workspace in workspaces().items():
            for section in workspace.sections:
                title = section.title.translated()
                box = described(QCheckBox(title), title, tr("Show these settings in the scene."))
                box.clicked.connect(self._choose_sections)
                self.sections[key, section.key] = box
                sections.add(box)
        scene.add(self.keep, self.forget)
        ending.add(
            button(
                tr("Save for students…"),
                tr("Save a copy that opens on the first step."),
                lambda: self.before_leaving(self._ask_where),
            ),
            button(tr("Close the editor"), tr("Stop editing."), self.close_wanted.emit),
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 8, 0)
        layout.setSpacing(4)
        for widget in (self.lesson_title, steps, self.title):
            layout.addWidget(widget)
        for share, text in zip((5, 2, 2), self.texts.values(), strict=True):
            layout.addWidget(text, share)
        layout.addWidget(label(tr("Markdown, with LaTeX between $ or $$."), muted=True, wrap=True))
        extras, tip = Bar(margin=0), tr("Put a picture in the text. It is saved in the project.")
        extras.add(self.expects, button(tr("Add a picture…"), tip, self._choose_picture))
        layout.addWidget(extras)
        layout.addWidget(self.play.widget)
        layout.addWidget(label(tr("Scene"), bold=True))
        for widget in (sections, self.scene_state, scene, ending):
            layout.addWidget(widget)

    def follow(self) -> None:
        project = self._studio.project
        lesson, index = project.lesson, edits.step_index(project)
        assert lesson
        step, self._filling = lesson.steps[index], True
        titles = [f"{k + 1}. {each.title}" for k, each in enumerate(lesson.steps)]
        if titles != [self.steps.item(k).text() for k in range(self.steps.count())]:
            self.steps.clear()
            self.steps.addItems(titles)
        self.steps.setCurrentRow(index)
        for line, text in ((self.lesson_title, lesson.title), (self.title, step.title)):
            if line.text() != text:
                line.setText(text)
        for name, box in self.texts.items():
            if box.toPlainText() != getattr(step, name):
                box.setPlainText(getattr(step, name))
        self.play.show_value(step)
        self.expects.setEnabled(step.asks)
        self.expects.setText(
            tr("Checked: {kind}…", kind=KINDS[kind_of(step)].translated().lower())
            if step.expects
            else tr("Check the answer…")
        )
        self.remove.setEnabled(len(lesson.steps) > 1)
        self.forget.setEnabled(step.scene is not None)
        shown = workspaces()[project.workspace].sections
        for (workspace, key), tick in self.sections.items():
            tick.setVisible(
                workspace == project.workspace
                and any(section.key == key and section.applies(project) for section in shown)
            )
            tick.setChecked(not project.layout.controls or key in project.layout.controls)
        self._describe_scene()
        self._filling = False

    def _describe_scene(self) -> None:
        if not (step := edits.present_step(self._studio.project)) or self.isHidden():
            return
        if step.scene is None:
            self.scene_state.setText(tr("This step has no scene."))
        elif _shows_whole(self._studio, step.scene):
            self.scene_state.setText(tr("The window shows this step's scene."))
        else:
            self.scene_state.setText(tr("The window differs from this step's scene."))

    def hand_out(self, path: Path) -> None:
        try:
            save(edits.handout(self._studio.project), path)
        except InputError as error:
            self._studio.complain(error.message)
        else:
            self._studio.inform(Message("The lesson is saved as {name}.", name=path.name))

    def _ask_where(self) -> None:
        lesson = self._studio.project.lesson
        name = lesson.title if lesson and lesson.title else tr("Lesson")
        choose_target(self, tr("Save for students"), name, {SUFFIX: "NN Studio"}, self.hand_out)

    def _line(self, name: str, field: str) -> QLineEdit:
        line = described(QLineEdit(placeholderText=name, maxLength=MAX_TITLE), name, name)
        line.textEdited.connect(lambda text: self._type(field, text, line))
        return line

    def _box(self, name: str, field: str) -> QPlainTextEdit:
        box = described(QPlainTextEdit(placeholderText=name, tabChangesFocus=True), name, name)
        box.setMinimumHeight(40)
        box.textChanged.connect(lambda: self._type(field, box.toPlainText(), box))
        return box

    def _type(self, field: str, text: str, source: QWidget) -> None:
        if self._filling:
            return

        def change(project: Project) -> Project:
            if field == "lesson":
                return edits.retitle(project, text)
            return edits.change_step(project, **{field: text})

        gesture = (field, edits.step_index(self._studio.project))
        self._studio.edit(EDIT, change, source, gesture)

    def _edit(self, change: Callable[[Project], Project], source: QWidget | None = None) -> None:
        self._studio.edit(EDIT, change, source or self.steps)

    def _change_step(self, source: QWidget, **changes: Any) -> None:
        self._edit(partial(edits.change_step, **changes), source)

    def _edit_answer(self) -> None:
        step = edits.present_step(self._studio.project)
        assert step
        family = step.scene.workspace if step.scene else self._studio.project.workspace
        dialog = AnswerEditor(self, step, family)
        dialog.chosen.connect(self._take_answer)
        dialog.open()

    def _take_answer(self, answer: Answer | None, working: Sequence[Intermediate]) -> None:
        self._change_step(self.expects, expects=answer, intermediates=tuple(working))

    def _choose_picture(self) -> None:
        def read(paths: list[Path]) -> None:
            path = paths[0]
            self._reading.call(lambda: (read_picture(path), path.stem))

        pictures = tr("Pictures") + " (*.png *.jpg *.jpeg *.gif *.bmp *.webp)"
        choose_files(self, tr("Add a picture"), [pictures], read)

    def _take_picture(self, found: tuple[Picture, str]) -> None:
        place = self.texts["text"].textCursor().position() or MAX_TEXT
        if self._studio.project.lesson:
            self._edit(lambda project: edits.add_picture(project, *found, place))

    def _move(self, by: int) -> None:
        self._edit(partial(edits.move_step, by=by))

    def _choose(self, index: int) -> None:
        if not self._filling and index >= 0:
            self.step_chosen.emit(index)

    def _choose_sections(self) -> None:
        ticked = tuple(
            key for (_, key), box in self.sections.items() if box.isVisible() and box.isChecked()
        )
        self._studio.arrange(controls=ticked or NO_CONTROLS)

    def _add_step(self) -> None:
        self._edit(lambda p: edits.add_step(p, Step(scene=present_scene(self._studio))))

    def _remove_step(self) -> None:
        """Its scene leaves the window with it, unless the author has changed that."""
        step = edits.present_step(self._studio.project)
        unchanged = step and step.scene and _shows_whole(self._studio, step.scene)

        def change(project: Project) -> Project:
            project = edits.remove_step(project)
            return edits.at_step(project, edits.step_index(project)) if unchanged else project

        self._edit(change)
        if unchanged:
            self.step_chosen.emit(edits.step_index(self._studio.project))

    def _keep_scene(self) -> None:
        self._change_step(self.keep, scene=present_scene(self._studio))

    def before_leaving(self, leave: Callable[[], object]) -> None:
        """Otherwise students would get the step's text over a scene that it is not about."""
        project = self._studio.project
        step, index = edits.present_step(project), edits.step_index(project)
        if not (step and step.scene) or _shows_whole(self._studio, step.scene):
            leave()
            return

        def keep() -> None:
            self._keep_scene()
            leave()

        self.follow()  # the list stays on this step until there is an answer
        ask(
            self,
            tr("The window differs from the scene of step {number}.", number=index + 1),
            tr("Students will see the step's scene beside its text. Which should it be?"),
            {tr("The scene in the window"): keep, tr("The earlier scene"): leave},
        )


def present_scene(studio: Studio) -> Scene:
    return edits.scene_of(studio.project, studio.playback.runs.get(studio.project.workspace))


def _shows_whole(studio: Studio, scene: Scene) -> bool:
    """Its settings and its views and, since training is work, how far that has got."""
    run = studio.playback.runs.get(scene.workspace)
    trained = scene.setup.trains and run and run.position != scene.position
    return not trained and edits.scene_of(studio.project) == scene.replace(position=0, run=None)
