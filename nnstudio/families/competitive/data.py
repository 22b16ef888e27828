"""The built-in data for learning without a teacher."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nnstudio.content import datasets
from nnstudio.content.datasets import BuiltInData
from nnstudio.content.picture import lighthouse
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset
from nnstudio.core.messages import Message, tr

_BLOBS = np.array([[-9, 7], [-2, 10], [5, 9], [11, 4], [9, -6], [2, -9], [-6, -9], [-11, -2]]) / 10
_KM_IN_A_DEGREE = 111.2
# Latitudes and longitudes, to a tenth of a degree.
CITIES = {
    Message("Amsterdam"): (52.4, 4.9),
    Message("Belgrade"): (44.8, 20.5),
    Message("Berlin"): (52.5, 13.4),
    Message("Bern"): (46.9, 7.4),
    Message("Copenhagen"): (55.7, 12.6),
    Message("London"): (51.5, -0.1),
    Message("Paris"): (48.9, 2.4),
    Message("Rome"): (41.9, 12.5),
    Message("Vienna"): (48.2, 16.4),
    Message("Warsaw"): (52.2, 21.0),
}


def _blobs(count: int, noise: float) -> Dataset:
    centres = _BLOBS[np.arange(count) % len(_BLOBS)]
    return Dataset(centres + noise * np.random.default_rng(1).normal(size=(count, 2)))


def _uniform(count: int, inside: Callable[[Floats, Floats], np.ndarray]) -> Dataset:
    points = np.random.default_rng(1).uniform(-1, 1, (6 * count + 100, 2))
    return Dataset(points[inside(*points.T)][:count])


def _shape(label: Message, inside: Callable[[Floats, Floats], np.ndarray]) -> BuiltInData:
    return BuiltInData(label, partial(_uniform, inside=inside), 1000)


def _colours(count: int) -> Dataset:
    names = tr("red"), tr("green"), tr("blue")
    return Dataset(np.random.default_rng(1).random((count, 3)), input_names=names)


def _cities() -> Dataset:
    """On a flat map, on which distances are right to a few per cent."""
    north, east = np.array(list(CITIES.values())).T
    places = np.column_stack([(east - 10) * np.cos(np.radians(north)), north - 49])
    return Dataset(
        (_KM_IN_A_DEGREE * places).round(), input_names=(tr("east, km"), tr("north, km"))
    )


def _random_cities(count: int) -> Dataset:
    return Dataset(np.random.default_rng(1).uniform(0, 100, (count, 2)).round(1))


BUILT_IN = {
    "square": _shape(Message("Square"), lambda x, y: abs(x) <= 1),
    "triangle": _shape(Message("Triangle"), lambda x, y: 2 * abs(x) <= 1 - y),
    "disc": _shape(Message("Disc"), lambda x, y: np.hypot(x, y) <= 1),
    "annulus": _shape(Message("Disc with a hole"), lambda x, y: abs(np.hypot(x, y) - 0.75) <= 0.25),
    "cross": _shape(Message("Cross"), lambda x, y: np.minimum(abs(x), abs(y)) <= 0.35),
    "eight-blobs": BuiltInData(Message("Eight blobs"), _blobs, 400, 0.08),
    **{key: datasets.BUILT_IN[key] for key in ("three-blobs", "moons", "spirals")},
    "colours": BuiltInData(Message("Colours"), _colours, 1000),
    "cities": BuiltInData(Message("Ten cities"), _cities),
    "random-cities": BuiltInData(Message("Random cities"), _random_cities, 30),
    **{key: datasets.BUILT_IN[key] for key in ("iris", "digits")},
    "picture": BuiltInData(Message("Picture of a lighthouse"), lighthouse),
}
