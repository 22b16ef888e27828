"""The outcome in a sentence, with its evidence and the guarantee or remedy."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Joined, tr
from nnstudio.ui.studio import Studio
from nnstudio.ui.theme import UNDECIDED, font, theme
from nnstudio.ui.widgets.controls import button, label
from nnstudio.ui.widgets.notice import Notice
from nnstudio.ui.workspace import workspaces


class VerdictLine(QWidget):
    def __init__(self, studio: Studio) -> None:
        super().__init__()
        self._studio = studio
        self._shown: Verdict | None = None
        self._style = ""
        self.headline = label()
        self.evidence, self.advice = label(wrap=True), label(muted=True, wrap=True)
        self.headline.setFont(font(1.2, bold=True))
        self.headline.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.headline.setMinimumWidth(round(160 * theme().scale))
        self.evidence.setFont(font(1.15))
        self.setAccessibleName(tr("Verdict"))
        tip = tr("Show what is hidden (F8).")
        self.reveal = button(tr("Reveal"), tip, studio.prediction.reveal)
        self.reveal.setFont(font(1.2, bold=True))
        self.reveal.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Preferred)
        self.reveal.setMinimumWidth(self.headline.minimumWidth())
        self.reveal.setStyleSheet(
            f"QToolButton {{ background: {theme().paper}; color: {theme().accent};"
            f" border: 2px solid {theme().accent}; border-radius: 6px; padding: 0 10px }}"
            f"QToolButton:hover, QToolButton:focus {{ background: {theme().accent}; color: white }}"
        )
        self.reveal.hide()
        grid = QGridLayout(self)
        grid.setContentsMargins(8, 6, 8, 6)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(1)
        grid.addWidget(self.headline, 0, 0, 2, 1)
        grid.addWidget(self.reveal, 0, 0, 2, 1)
        grid.addWidget(self.evidence, 0, 1)
        grid.addWidget(self.advice, 1, 1)
        self.notice = Notice(shares_line=True)
        grid.addWidget(self.notice, 0, 2, 2, 1)
        grid.setColumnStretch(1, 1)
        self._least_height = round(38 * theme().scale) + 12
        self.setMinimumHeight(self._least_height)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        studio.advanced.connect(self._on_advanced)
        self._on_advanced()

    def text(self) -> str:
        return f"{self.headline.text()}. {self.evidence.text()} {self.advice.text()}"

    def _on_advanced(self) -> None:
        snapshot = self._studio.snapshot
        verdict = snapshot.verdict if snapshot else None
        # In a run it only grows, or every view would jump as the sentences come and go.
        running = snapshot is not None and snapshot.running and not snapshot.ending
        self.setMinimumHeight(
            max(self._least_height, self.height() * (running and self.isVisible()))
        )
        prediction = self._studio.prediction
        if hidden := prediction.veiled or prediction.holding:
            verdict = Verdict("", Joined(), prediction.prompt(), Joined())
        if verdict is self._shown or (hidden and verdict == self._shown):
            return
        self._shown = verdict
        self.evidence.setToolTip("")
        if verdict and verdict.on_screen:
            self.evidence.setToolTip(f"<p>{escape(verdict.evidence.translated())}</p>")
            verdict = verdict.on_screen
        self.reveal.setVisible(hidden)
        self.headline.setVisible(not hidden)
        for name in ("headline", "evidence", "advice"):
            getattr(self, name).setText(getattr(verdict, name).translated() if verdict else "")
        colours = workspaces()[self._studio.project.workspace].verdict_colours
        colour = (
            colours.get(verdict.colour or verdict.name, UNDECIDED) if verdict else "transparent"
        )
        style = f"background: {colour}; color: white; padding: 0 10px"
        if verdict and verdict.forecast:
            style = f"border: 2px dashed {colour}; padding: 0 8px"
        if style != self._style:
            self._style = style
            self.headline.setStyleSheet(f"{style}; border-radius: 6px")
