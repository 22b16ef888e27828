"""Ready-made projects."""

from functools import partial

from nnstudio.content.examples import EXAMPLES
from nnstudio.content.learning_projects import READY
from nnstudio.ui.files.file_menu import FileMenu
from nnstudio.ui.shell.feature import Feature


class ExamplesMenu(Feature):
    def populate(self) -> None:
        files = self.window.feature(FileMenu)
        for title, make in [*EXAMPLES.items(), *((r.label, r.project) for r in READY.values())]:
            self.window.add_action(
                "lessons", title.translated(), partial(lambda make: files.replace(make()), make)
            )
