import gc

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

import nnstudio as nn
from nnstudio.project.lesson import Lesson, Step
from nnstudio.ui.lessons.markdown import MarkdownDocument


def test_only_the_page_on_screen_is_kept(user):
    def pages():
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        return [each for each in gc.get_objects() if type(each) is MarkdownDocument]

    earlier = len(pages())
    steps = [Step("", f"Page {k}: $x^{k}$", "Why?", "Because.") for k in range(6)]
    user.open(nn.Project(lesson=Lesson("Pages", tuple(steps))))
    text = user.control("Text of the step")
    first = text.page
    for k in range(5):
        user.click("Next step")
        user.window.resize(1366, 760 - k)
        user.settle()
    assert text.toPlainText().startswith("Page 5")
    pages()
    assert not isValid(first)
    del first
    assert len(pages()) <= earlier + 1
