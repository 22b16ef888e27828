"""A first look at the data that a formula makes."""

import numpy as np
from PySide6.QtWidgets import QStackedWidget, QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data, Dataset, Series
from nnstudio.core.messages import tr
from nnstudio.core.symbols import short
from nnstudio.ui.theme import NEGATIVE, POSITIVE, series_colour, theme
from nnstudio.ui.widgets.controls import described
from nnstudio.ui.widgets.plot import Plot, show_colours
from nnstudio.ui.widgets.text_table import TextTable

_MOST_DRAWN = 600
_MOST_LISTED = 1024  # the longest truth table


class FormulaPreview(QStackedWidget):
    """A curve for one variable, a map for two, and otherwise a table."""

    def __init__(self) -> None:
        super().__init__()
        self.blank, self.plot, self.table = QWidget(), Plot(), TextTable()
        for page in (self.blank, self.plot, self.table):
            self.addWidget(described(page, tr("Preview"), tr("The data that the formula makes.")))
        self.map = self.plot.image()
        self.curve = self.plot.curve(series_colour(0), 1, opacity=0.6)
        self.dots = self.plot.dots(series_colour(0), 4)

    def clear(self) -> None:
        self.setCurrentWidget(self.blank)

    def show_data(self, data: Data, as_table: bool) -> None:
        if isinstance(data, Series):
            self._show_curve(data.times, data.values)
        elif as_table or data.inputs.shape[1] > 2:
            self._show_table(data)
            return
        elif data.inputs.shape[1] == 1:
            self._show_curve(data.inputs[:, 0], data.targets[:, 0])
        else:
            self._show_map(data)
        self.plot.label(*data.headers[:2])
        self.setCurrentWidget(self.plot)

    def _show_curve(self, x: Floats, y: Floats) -> None:
        self.map.hide()
        self.plot.legend([])
        self.plot.fit(y=y)
        margin = (x[-1] - x[0]) / 50
        self.plot.set_range(x=(x[0] - margin, x[-1] + margin))
        if len(x) <= _MOST_DRAWN:
            self.curve.setData(x, y)
            self.dots.setData(x, y)
            return
        # The extremes of each stretch, since every nth point would show a wave that is not there.
        starts = np.linspace(0, len(x), _MOST_DRAWN // 2, endpoint=False).astype(int)
        ends = np.column_stack([np.minimum.reduceat(y, starts), np.maximum.reduceat(y, starts)])
        self.curve.setData(x[starts].repeat(2), ends.ravel())
        self.dots.setData()

    def _show_map(self, data: Dataset) -> None:
        x, y = (np.unique(column) for column in data.inputs.T)
        values = data.targets.reshape(len(x), len(y)).T
        low, high = values.min(), values.max()
        (left, right), (bottom, top) = _cell_edges(x), _cell_edges(y)
        colours = theme().colours(values - (low + high) / 2, (high - low) / 2)
        show_colours(self.map, colours, (left, bottom, right - left, top - bottom))
        self.map.show()
        self.curve.setData([], [])
        self.dots.setData()
        self.plot.set_range((left, right), (bottom, top))
        keys = [f"{data.headers[-1]} = {short(value)}" for value in (low, high)]
        self.plot.legend(list(zip(keys, (NEGATIVE, POSITIVE), strict=True)) if low < high else [])

    def _show_table(self, data: Dataset) -> None:
        rows = data.rows()[:_MOST_LISTED]
        texts = {value: short(value) for value in np.unique(rows).tolist()}
        low, high = (0, 1) if data.binary else (data.targets.min(), data.targets.max())
        shades = theme().colours(rows[:, -1] - (low + high) / 2, (high - low) / 2)
        self.table.show_rows(
            data.headers,
            [[texts[value] for value in row] for row in rows.tolist()],
            [f"#{shade:08x}" for shade in shades.tolist()],
            coloured=rows.shape[1] - 1,
        )
        self.setCurrentWidget(self.table)


def _cell_edges(axis: Floats) -> tuple[float, float]:
    half = (axis[1] - axis[0]) / 2
    return axis[0] - half, axis[-1] + half
