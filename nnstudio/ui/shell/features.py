"""Every window's features, in the order of their menu entries."""

from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.language import LanguageMenu
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.presentation import Presentation
from nnstudio.ui.recurrent.storer import Storer
from nnstudio.ui.reports.feature import Reports
from nnstudio.ui.shell.edit_menu import EditMenu
from nnstudio.ui.shell.feature import Feature
from nnstudio.ui.shell.keys import Keys
from nnstudio.ui.shell.view_menu import ViewMenu
from nnstudio.ui.startup.about import About

FEATURES: tuple[type[Feature], ...] = (
    FileMenu,
    EditMenu,
    ViewMenu,
    LanguageMenu,
    Lessons,
    Presentation,
    Storer,
    Reports,
    Keys,
    About,
)
