"""What the window shows while kernels are being compiled for this computer."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from nnstudio.core.messages import tr
from nnstudio.jit.compile_server import CompileServer
from nnstudio.ui.shell.window import Feature, Window
from nnstudio.ui.theme import font, theme
from nnstudio.ui.widgets.controls import label

_POLL_MS, _RESTING_POLL_MS = 100, 700
_LINGER = 3  # polls: one kernel follows another, and the card must not flicker between them


class CompileProgress(Feature):
    """A card while something waits for a kernel; a small bar while the rest is made ready."""

    def __init__(self, window: Window, compilers: CompileServer) -> None:
        super().__init__(window)
        self._compilers = compilers
        self._polls_left = 0
        self.card: QWidget | None = None
        self.corner: QWidget | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def populate(self) -> None:
        for earlier in (self.card, self.corner):
            if earlier:
                earlier.deleteLater()
        self.card = self.corner = None

    def close(self) -> None:
        self._timer.stop()
        windows = [each for each in QApplication.topLevelWidgets() if isinstance(each, Window)]
        if not any(window.isVisible() for window in windows if window is not self.window):
            self._compilers.stop()

    def _poll(self) -> None:
        compilers = self._compilers
        compilers.poll()
        self._polls_left = _LINGER if compilers.waiting else max(0, self._polls_left - 1)
        resting = not self._polls_left and compilers.filled is None
        self._timer.setInterval(_RESTING_POLL_MS if resting else _POLL_MS)
        if resting:
            self.populate()
            return
        card = self.card = self.card or self._make_card()
        corner = self.corner = self.corner or self._make_corner()
        card.move(self.window.rect().center() - card.rect().center())
        card.setVisible(self._polls_left > 0)
        card.raise_()
        menus = self.window.menuBar()
        corner.setGeometry(menus.width() - corner.width(), 0, corner.width(), menus.height())
        corner.setVisible(compilers.filled is not None)
        self._share.setValue(round(100 * (compilers.filled or 0)))

    def _make_card(self) -> QWidget:
        card = QFrame(self.window)
        card.setObjectName("card")
        card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        card.setStyleSheet(
            f"#card {{ background: {theme().paper}; border: 1px solid {theme().accent};"
            " border-radius: 8px }"
        )
        heading = label(tr("Preparing NN Studio for this computer…"))
        heading.setFont(font(1.25, bold=True))
        layout = QVBoxLayout(card)
        layout.setContentsMargins(22, 16, 22, 18)
        layout.addWidget(heading)
        layout.addWidget(label(tr("This takes a few seconds. You can go on working."), muted=True))
        layout.addWidget(_bar(0))
        card.adjustSize()
        return card

    def _make_corner(self) -> QWidget:
        corner = QWidget(self.window.menuBar())
        corner.setToolTip(tr("Later launches will have nothing to prepare."))
        self._share = _bar(100)
        self._share.setFixedWidth(90)
        layout = QHBoxLayout(corner)
        layout.setContentsMargins(0, 0, 10, 0)
        layout.addWidget(label(tr("Preparing in the background"), muted=True))
        layout.addWidget(self._share)
        corner.adjustSize()
        return corner


def _bar(maximum: int) -> QProgressBar:
    bar = QProgressBar(maximum=maximum, textVisible=False)
    bar.setAccessibleName(tr("Preparing NN Studio for this computer…"))
    bar.setFixedHeight(8)
    return bar
