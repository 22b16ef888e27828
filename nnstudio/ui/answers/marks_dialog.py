"""A class's marks: students by questions, the commonest mistakes, and each student's answers."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QSplitter, QTabWidget, QVBoxLayout, QWidget

from nnstudio.core.messages import InputError, Message, tr
from nnstudio.files.export import write_table
from nnstudio.project.assignment import AnswerKey
from nnstudio.project.file import SUFFIX
from nnstudio.teaching.checking import beside_the_key
from nnstudio.teaching.description import changes
from nnstudio.teaching.marking import MarkedWork, Marks, handed_in, load_key, marking
from nnstudio.ui.answers.block_list import block_list, page_of, paragraph, scrolling
from nnstudio.ui.answers.form import show_outcome
from nnstudio.ui.files.asking import choose_files, choose_folder, choose_target
from nnstudio.ui.task import BackgroundTask, cancel_tasks
from nnstudio.ui.widgets.controls import button, column, described, label, row
from nnstudio.ui.widgets.dialog import Dialog
from nnstudio.ui.widgets.notice import notify
from nnstudio.ui.widgets.text_table import TextTable


class MarksDialog(Dialog):
    project_wanted = Signal(object, str)  # a student's, and their name

    def __init__(self, parent: QWidget, key: AnswerKey | None) -> None:
        super().__init__(parent, tr("Mark hand-ins"))
        self.resize(1100, 660)
        self.key = key
        self.marks: Marks | None = None
        self._source: Path | None = None
        self._work: MarkedWork | None = None
        self._reading, self._marking, self._opening = (BackgroundTask(self) for _ in range(3))
        self._reading.finished.connect(self._take_key)
        self._marking.progressed.connect(self._show_progress)
        self._marking.finished.connect(self._take_marks)
        self._marking.refused.connect(self._give_up)
        self._opening.finished.connect(self._hand_over)
        for task in (self._reading, self._opening):
            task.refused.connect(self._refuse)
        self.status = label(muted=True)
        self.table = described(TextTable(), tr("Marks"), tr("Click a student to see their work."))
        self.table.chosen.connect(self._show_work)
        self.table.doubleClicked.connect(self._open_work)
        self.details, self.mistakes, self.remarks = scrolling(), scrolling(), scrolling()
        self.tabs = described(QTabWidget(), tr("Details"), tr("Details"))
        self.tabs.addTab(self.mistakes, tr("Commonest mistakes"))
        self.tabs.addTab(self.details, tr("The student's work"))
        self.tabs.addTab(self.remarks, "")
        self._lay_out()
        self._take_marks(None)

    def _lay_out(self) -> None:
        tip = tr("The projects that the students handed in.")
        sources = row(
            button(tr("Key file…"), tr("It was saved with the variants."), self._choose_key),
            button(tr("Folder of hand-ins…"), tip, self._choose_folder),
            button(tr("Zip of hand-ins…"), tip, self._choose_zip),
            self.status,
            stretch=3,
        )
        self._open = button(
            tr("Open their project"), tr("It opens in a window of its own."), self._open_work
        )
        self._save = button(tr("Save as CSV…"), tr("For a spreadsheet."), self._choose_target)
        close = button(tr("Close"), tr("Go back to the project."), self.reject)
        halves = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        halves.addWidget(self.table)
        halves.addWidget(self.tabs)
        halves.setSizes([580, 500])
        layout = QVBoxLayout(self)
        layout.addWidget(sources)
        layout.addWidget(halves, 1)
        layout.addWidget(row(QWidget(), self._open, self._save, close, stretch=0))

    def done(self, result: int) -> None:
        cancel_tasks(self)
        super().done(result)

    def _choose_key(self) -> None:
        def read(paths: list[Path]) -> None:
            path = paths[0]
            self._reading.call(lambda: load_key(path))

        choose_files(self, tr("The key file"), [f"NN Studio (*{SUFFIX})"], read)

    def _choose_folder(self) -> None:
        choose_folder(self, tr("The hand-ins"), self._take_source)

    def _choose_zip(self) -> None:
        choose_files(self, tr("The hand-ins"), ["Zip (*.zip)"], lambda p: self._take_source(p[0]))

    def _take_key(self, key: AnswerKey) -> None:
        self.key = key
        self._take_source(self._source)

    def _take_source(self, source: Path | None) -> None:
        self._source, key = source, self.key
        self._take_marks(None)
        if key and source:
            self._show_progress(0)
            self._marking.start(lambda: marking(key, source))

    def _show_progress(self, count: int) -> None:
        self.status.setText(tr("Marking file {number}…", number=count + 1))

    def _give_up(self, message: Message) -> None:
        self._take_marks(None)
        self._refuse(message)

    def _refuse(self, message: Message) -> None:
        notify(message, self.status)

    def _take_marks(self, marks: Marks | None) -> None:
        self.marks, self._work = marks, None
        self._open.setEnabled(False)
        self._save.setEnabled(marks is not None)
        remarks = marks.remarks if marks else ()
        self.tabs.setTabText(2, tr("Files to check: {count}", count=len(remarks)))
        self.tabs.setTabVisible(2, bool(remarks))
        self.details.setWidget(page_of(paragraph(self.table.toolTip(), small=True)))
        if marks:
            self._show_marks(marks)
            return
        self.table.show_rows()
        advice = tr("Choose the key file that was saved with the variants.")
        self.status.setText("")
        if self.key:
            advice = tr("Choose the folder or the zip with the students' projects.")
            self.status.setText(self.key.title)
        self.mistakes.setWidget(page_of(paragraph(advice, 1.15)))
        self.tabs.setCurrentIndex(0)

    def _show_marks(self, marks: Marks) -> None:
        questions, count = marks.questions, len(marks.works)
        rows = [
            [
                work.student,
                str(work.variant),
                *_signs(work, len(questions)),
                f"{work.total} / {len(work.judgements)}",
            ]
            for work in marks.works
        ]
        rows.append([tr("Right answers"), "", *(str(marks.right_count(k)) for k in questions), ""])
        headers = [tr("Student"), tr("Variant"), *(str(k + 1) for k in questions), tr("Total")]
        self.table.show_rows(headers, rows)
        self.status.setText(
            tr("{title}. Students marked: {count}.", title=marks.key.title, count=count)
        )
        widgets = []
        for k in questions:
            prompt = next(v.questions[k].prompt for v in marks.key.variants if v.questions[k:])
            tally = tr("Right: {right} of {count}.", right=marks.right_count(k), count=count)
            widgets.append(paragraph(f"{k + 1}. {prompt}", bold=True))
            widgets.append(paragraph("\n".join([tally, *marks.mistakes(k)])))
        self.mistakes.setWidget(page_of(*widgets))
        listing = described(QPlainTextEdit(readOnly=True), tr("Remarks"), tr("Remarks"))
        listing.setFrameShape(QPlainTextEdit.Shape.NoFrame)
        listing.setPlainText(
            "\n\n".join(f"{file.name}\n{cause.translated()}" for file, cause in marks.remarks)
        )
        self.remarks.setWidget(listing)
        self.tabs.setCurrentIndex(2 if marks.remarks else 0)

    def _show_work(self, index: int) -> None:
        if not self.marks or index >= len(self.marks.works):
            return
        work = self._work = self.marks.works[index]
        variant = self.marks.key.variants[work.variant - 1]
        widgets = [
            paragraph(work.student, 1.3, bold=True),
            paragraph(work.submission.name, small=True),
        ]
        marked = zip(variant.questions, work.responses, work.judgements, strict=True)
        for number, (question, response, judgement) in enumerate(marked, 1):
            outcome = label(wrap=True)
            widgets += [paragraph(f"{number}. {question.prompt}", bold=True), column(outcome)]
            widgets.append(block_list(beside_the_key(question, response)))
            if response.setup is not None and response.setup.family == variant.setup.family:
                widgets.append(paragraph(changes(variant.setup, response.setup, response.seed)))
            show_outcome(outcome, judgement.words.translated(), judgement.right)
        self.details.setWidget(page_of(*widgets))
        self.table.mark(index)
        self.tabs.setCurrentIndex(1)
        self._open.setEnabled(True)

    def _open_work(self) -> None:
        if work := self._work:
            self._opening.call(lambda: (handed_in(work.submission), work.student))

    def _hand_over(self, found: tuple[object, str]) -> None:
        self.project_wanted.emit(*found)

    def _choose_target(self) -> None:
        choose_target(self, tr("Save the marks"), tr("Marks"), {".csv": "CSV"}, self._write)

    def _write(self, path: Path) -> None:
        assert self.marks
        try:
            write_table(self.marks.table(), path, self.locale().decimalPoint())
        except InputError as error:
            self._refuse(error.message)
        else:
            notify(Message("The marks are saved as “{name}”.", name=path.name), self._save, False)


def _signs(work: MarkedWork, count: int) -> list[str]:
    signs = [
        "✓" if judgement.right else "✗" if response.begun else "–"
        for judgement, response in zip(work.judgements, work.responses, strict=True)
    ]
    return signs + [""] * (count - len(signs))
