"""Patterns as points, coloured by classes that the network is never told."""

from typing import Any

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.layered.ui.parts import class_colours, thinned
from nnstudio.ui.theme import theme
from nnstudio.ui.widgets.plot import Dots, Plot, tinted

_MOST_CLASSES = 12


class ClassDots:
    def __init__(self, plot: Plot, opacity: float = 0.7) -> None:
        self.keys: list[tuple[str, str]] = []
        self._plot, self._opacity = plot, opacity
        self._dots: list[Dots] = []

    def show_points(self, points: Floats, data: Any, rows: Integers | None = None) -> None:
        """The points are those of these rows of the data, or of all."""
        rows = np.arange(len(points)) if rows is None else rows
        classed = data.labels is not None and len(data.class_labels) <= _MOST_CLASSES
        colours = class_colours(data) if classed else [theme().muted]
        self.keys = list(zip(data.class_labels, colours, strict=True)) if classed else []
        shown = thinned(np.arange(len(points)))
        labels = data.labels[rows[shown]] if classed else np.zeros(len(shown))
        self._dots += [self._plot.dots(theme().muted) for _ in colours[len(self._dots) :]]
        size = (9 if len(points) < 40 else 6 if len(points) < 500 else 4) * theme().scale
        for index, dots in enumerate(self._dots):
            dots.set_style(tinted(colours[index % len(colours)], self._opacity), size)
            dots.setData(*points[shown[labels == index]].T)
