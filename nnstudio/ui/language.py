"""The window's language: the system's, unless the user has chosen another."""

from functools import partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTimer, QTranslator
from PySide6.QtGui import QActionGroup

from nnstudio.content.languages import languages, use_language
from nnstudio.core.messages import tr
from nnstudio.ui.shell.window import Feature


def apply_saved_language() -> None:
    wanted = [QSettings().value("language", "", str), *QLocale.system().uiLanguages()]
    codes = (str(name).replace("_", "-").partition("-")[0] for name in wanted)
    apply_language(next((code for code in codes if code in languages()), "en"))


def apply_language(code: str) -> None:
    use_language(code)
    application = QCoreApplication.instance()
    assert application
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if code != "en" and translator.load(f"qtbase_{code}", folder):  # Qt's own dialogs and buttons
        application.installTranslator(translator)


class LanguageMenu(Feature):
    def populate(self) -> None:
        menu = self.window.menus["view"].addMenu(tr("Language"))
        names = {code: QLocale(code).nativeLanguageName().capitalize() for code in languages()}
        group, chosen = QActionGroup(menu), QSettings().value("language", "", str)
        for code, name in {"": tr("As the system"), **names, "en": "English"}.items():
            action = group.addAction(menu.addAction(name, partial(self._choose, code)))
            action.setCheckable(True)
            action.setChecked(code == chosen)

    def _choose(self, code: str) -> None:
        QSettings().setValue("language", code)
        apply_saved_language()
        QTimer.singleShot(0, self, self.window.rebuild)  # not from inside the menu that it deletes
