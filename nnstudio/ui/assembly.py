"""A whole window: the shell, and its features in the order of their menu entries."""

from nnstudio.project.project import Project
from nnstudio.ui.answers.feature import Answers
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.help.feature import Help
from nnstudio.ui.language import LanguageMenu
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.presentation import Presentation
from nnstudio.ui.reports.feature import Reports
from nnstudio.ui.shell.edit_menu import EditMenu
from nnstudio.ui.shell.networks_menu import ExperimentsMenu, NetworksMenu
from nnstudio.ui.shell.view_menu import ViewMenu
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.startup.about import About

FEATURES: tuple[type[Feature], ...] = (
    FileMenu,
    EditMenu,
    ViewMenu,
    NetworksMenu,
    ExperimentsMenu,
    LanguageMenu,
    Lessons,
    Presentation,
    Reports,
    Answers,
    Help,
    About,
)


def new_window(project: Project) -> Window:
    return Window(project, FEATURES)
