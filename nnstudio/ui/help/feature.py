"""The Help menu's entries."""

from nnstudio.core.messages import tr
from nnstudio.ui.help.glossary import Glossary
from nnstudio.ui.help.keys import KeyList
from nnstudio.ui.help.manual import Manual
from nnstudio.ui.shell.window import Feature


class Help(Feature):
    def populate(self) -> None:
        window = self.window
        window.add_action("help", tr("Manual"), lambda: Manual(window).show(), "F1")
        window.add_action("help", tr("Glossary"), lambda: Glossary(window).show())
        window.add_action("help", tr("Keys"), lambda: KeyList(window).open())
