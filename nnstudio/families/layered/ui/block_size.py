"""The size of a picture's blocks, among the settings."""

from collections.abc import Hashable

from PySide6.QtWidgets import QLayout, QWidget

from nnstudio.core.compression import with_block
from nnstudio.core.dataset import Dataset
from nnstudio.core.tiling import BLOCK
from nnstudio.families.layered.edits import with_data
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.ui.studio import Studio
from nnstudio.ui.widgets.form import Form


class BlockSize(Form):
    def __init__(self, studio: Studio, parent: QLayout) -> None:
        super().__init__({"block": BLOCK})
        self._studio = studio
        self.edited.connect(self._cut)
        studio.changed.connect(self._follow)
        parent.addWidget(self.widget)
        self._follow()

    def _follow(self) -> None:
        data = self._studio.project.learning.data
        tiling = data.tiling if isinstance(data, Dataset) else None
        self.widget.setHidden(tiling is None)
        if tiling:
            self.set_value("block", tiling.block)

    def _cut(self, _name: str, block: int, control: QWidget, _gesture: Hashable) -> None:
        def change(setup: LearningSetup) -> LearningSetup:
            assert isinstance(setup.data, Dataset)
            return with_data(setup, with_block(setup.data, block), setup.source)

        self._studio.edit_afresh(BLOCK.label, change, control)
        self._follow()
