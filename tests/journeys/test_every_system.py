"""What differs on Windows and macOS, as far as it can be staged anywhere."""

import json
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest
from platformdirs import macos, unix, windows
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QFontDatabase, QIcon
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QScrollArea

from nnstudio.content.languages import languages, use_language
from nnstudio.content.licences import components
from nnstudio.core.messages import Joined, Message, native_keys
from nnstudio.ui.icons import FOLDER
from nnstudio.ui.theme import LIGHT, icon
from tests.isolation import home_variables
from tests.journeys.dialogs import shown

MEASURE_TYPE = """
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication, QToolButton
from nnstudio.ui.lessons.markdown import MarkdownDocument
from nnstudio.ui.theme import LIGHT, apply_theme, fixed_font, font

application = QApplication()
apply_theme(LIGHT)
page = MarkdownDocument(font(), 200)
page.add("One.\\n\\n- Two, $x^2$.\\n\\nThree.")
sizes = [QFontInfo(each).pixelSize() for each in (QToolButton().font(), font(1.5), fixed_font())]
print(round(application.primaryScreen().logicalDotsPerInch()), *sizes, round(page.size().height()))
"""


def test_type_is_as_large_at_72_dots_an_inch_as_at_96(tmp_path):
    def measured(dpi):
        screen = {"width": 1440, "height": 900, "logicalDpi": dpi, "logicalBaseDpi": dpi}
        (tmp_path / "screen.json").write_text(json.dumps({"screens": [screen]}))
        environment = {**os.environ, "QT_QPA_PLATFORM": "offscreen:configfile=screen.json"}
        command = [sys.executable, "-c", MEASURE_TYPE]
        return [*map(int, subprocess.check_output(command, env=environment, cwd=tmp_path).split())]

    usual, mac = measured(96), measured(72)
    assert usual[:4] == [96, 12, 18, 12]
    assert mac == [72, *usual[1:]]


@pytest.mark.parametrize(
    "entry", [("help", "Keys"), ("help", "About NN Studio"), ("lessons", "Gallery of lessons")]
)
def test_a_dialog_without_a_title_bar_can_be_closed_with_the_mouse(user, entry):
    user.menu(*entry)
    dialog = shown(user)
    assert not any(area.verticalScrollBar().maximum() for area in dialog.findChildren(QScrollArea))
    QTest.mouseClick(user.control("Close", QAbstractButton, dialog), Qt.MouseButton.LeftButton)
    assert not shown(user)


@pytest.mark.parametrize("language", languages())
def test_a_mac_is_told_of_its_own_keys(monkeypatch, language):
    tip = Message("Add it to the report (Ctrl+Enter).")
    use_language(language)
    try:
        monkeypatch.setattr(sys, "platform", "win32")
        elsewhere = tip.translated()
        monkeypatch.setattr(sys, "platform", "darwin")
        assert "(Ctrl+Enter)" in elsewhere
        assert tip.translated() == elsewhere.replace("Ctrl+Enter", "⌘↩")
        assert Joined(tip, "Ctrl+C, a pattern").translated().endswith("(⌘↩). Ctrl+C, a pattern")
        assert native_keys("Ctrl+Shift+R or Ctrl+R, and Enter") == "⇧⌘R or ⌘R, and Enter"
        assert "Ctrl+Enter" in str(tip)  # what a terminal is told
    finally:
        use_language("en")


def test_icons_are_drawn_in_their_colour_without_a_font(user):
    for file in FOLDER.glob("*.svg"):
        for mode, colour in [(QIcon.Mode.Normal, "#ff0000"), (QIcon.Mode.Disabled, LIGHT.line)]:
            picture = icon(file.stem, "#ff0000").pixmap(48, 48, mode).toImage()
            pixels = [picture.pixelColor(x, y) for x in range(48) for y in range(48)]
            assert {pixel.name() for pixel in pixels if pixel.alpha() == 255} == {colour}
            assert pixels[0].alpha() == 0
    assert not QFontDatabase.applicationFontFamilies(0)
    (credit,) = [part for part in components() if part.name == "Material Design Icons"]
    assert "Pictogrammers" in credit.text and "TERMS AND CONDITIONS" in credit.text
    with pytest.raises(LookupError, match=r"add_icons\.py teapot"):
        icon("teapot")


@pytest.mark.parametrize("system", [unix.Unix, macos.MacOS, windows.Windows])
def test_tests_keep_out_of_the_real_home(system, tmp_path, monkeypatch):
    if os.name == "nt" and system is not windows.Windows:
        pytest.skip("their paths cannot be written here")
    home = PureWindowsPath("C:/trial") if system is windows.Windows else tmp_path
    for name, value in home_variables(home).items():
        monkeypatch.setenv(name, value)
    folders = system("nnstudio", appauthor=False)
    for folder in (folders.user_data_dir, folders.user_log_dir, folders.user_config_dir):
        assert folder.startswith(str(home))


def test_a_process_that_a_test_starts_shares_its_settings(qapp, home):
    script = (
        "from PySide6.QtCore import QSettings\n"
        "from nnstudio.ui.startup.desktop import make_application\n"
        "application = make_application()\n"
        "QSettings().setValue('language', 'pl')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
    assert Path(QSettings().fileName()).is_relative_to(home)
    assert QSettings().value("language") == "pl"
