from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QListWidget, QPlainTextEdit

from nnstudio import __version__
from nnstudio.ui.startup.about import AboutBox


def test_the_about_box_gives_the_version_and_each_licence(user):
    user.menu("help", "About NN Studio")
    box = user.window.findChild(AboutBox)
    assert f"NN Studio {__version__}" in [label.text() for label in box.findChildren(QLabel)]
    parts = user.control("Components", QListWidget, box)
    terms = user.control("Licence", QPlainTextEdit, box)
    assert "Permission is hereby granted" in terms.toPlainText()

    (llvmlite,) = parts.findItems("llvmlite", Qt.MatchFlag.MatchStartsWith)  # which Numba needs
    user.click_at(parts, parts.visualItemRect(llvmlite).center())
    assert "Redistribution and use in source and binary forms" in terms.toPlainText()
    assert not parts.findItems("pytest", Qt.MatchFlag.MatchStartsWith)
    user.qtbot.keyClick(box, Qt.Key.Key_Escape)
    assert not box.isVisible()
