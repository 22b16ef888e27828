"""Questions to the user. None blocks: each calls back with the answer."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nnstudio.core.messages import tr
from nnstudio.ui.widgets.shortening import with_short_names

Answers = Mapping[str, Callable[[], object]]


def ask(parent: QWidget, question: str, detail: str, answers: Answers, warn: bool = False) -> None:
    """The first answer is the default. Cancel is added, and does nothing."""
    icon = QMessageBox.Icon.Warning if warn else QMessageBox.Icon.Question
    box = QMessageBox(icon, "NN Studio", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(with_short_names(f"{question}\n\n{detail}".strip()))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    role = QMessageBox.ButtonRole
    buttons = [
        box.addButton(text, role.DestructiveRole if place else role.AcceptRole)
        for place, text in enumerate(answers)
    ]
    cancel = box.addButton(tr("Cancel"), role.RejectRole)
    for button in (*buttons, cancel):
        button.setAccessibleName(button.text())
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(cancel)
    acts = list(answers.values())

    def answer() -> None:
        for button, act in zip(buttons, acts, strict=True):
            if box.clickedButton() is button:
                act()

    box.finished.connect(answer)
    box.open()


def choose_files(
    parent: QWidget, title: str, filters: list[str], take: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, title, [*filters, tr("All files") + " (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: take(_chosen(dialog)))
    dialog.open()


def choose_folder(parent: QWidget, title: str, take: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.accepted.connect(lambda: take(_chosen(dialog)[0]))
    dialog.open()


def choose_target(
    parent: QWidget,
    title: str,
    name: str | Path,
    formats: Mapping[str, str],
    take: Callable[[Path], object],
) -> None:
    """`formats` names each extension. The path given to `take` ends in one of them."""
    by_filter = {f"{text} (*{suffix})": suffix for suffix, text in formats.items()}
    dialog = _file_dialog(parent, title, list(by_filter))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(by_filter[chosen]))
    dialog.selectFile(str(name))

    def accept() -> None:
        path = _chosen(dialog)[0]
        if path.suffix.lower() in formats:
            take(path)
            return
        # "Lab 1.2" has no extension, whatever the dialog thought when it checked the name.
        path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
        if path.exists():
            question = tr("“{name}” already exists. Replace it?", name=path.name)
            ask(parent, question, "", {tr("Replace"): lambda: take(path)}, warn=True)
        else:
            take(path)

    dialog.accepted.connect(accept)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (str(QSettings().value("folder", "")), documents, str(Path.home()))
    dialog = QFileDialog(parent, title, next((f for f in folders if f and Path(f).is_dir()), ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    return dialog


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()]
    QSettings().setValue("folder", str(paths[0].parent))
    return paths


def file_name(text: str) -> str:
    """Without the marks that some system forbids, or would take for an extension."""
    return re.sub(r'[\\/:*?"<>|.]', " ", text)
