"""The built-in data. The measured sets are credited in data/CREDITS.md."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np

from nnstudio.content.picture import lighthouse
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Data, Dataset, Series
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import Number

POINTS = Number(
    Message("Points"),
    Message("How many points to generate."),
    low=10,
    high=100_000,
    whole=True,
    blank=Message("fixed"),
    applies=lambda source: source.count is not None,
)
NOISE = Number(
    Message("Noise"),
    Message("The standard deviation of the noise added to the generated points."),
    low=0,
    high=10,
    slider=(0, 0.5),
    blank=Message("none"),
    applies=lambda source: source.noise is not None,
)


@dataclass(frozen=True)
class BuiltInData:
    label: Message
    make: Callable[..., Data]  # takes the count and the noise, where the data has them
    count: int | None = None
    noise: float | None = None
    series: bool = False
    credit: Message | None = None


def xor() -> Dataset:
    return Dataset(np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0]))


def _logic(size: int, rule: Callable[[Floats], np.ndarray]) -> Dataset:
    inputs = np.array(list(product((0.0, 1.0), repeat=size)))
    return Dataset(inputs, rule(inputs.sum(axis=1)))


def _encoder(size: int) -> Dataset:
    return Dataset(np.eye(size), np.eye(size))


def _jitter(shape: tuple[int, ...], noise: float) -> Floats:
    return noise * np.random.default_rng(1).normal(size=shape)


def _two_classes(count: int, noise: float, place: Callable[[Floats, Floats], Floats]) -> Dataset:
    """`place` gives a point of the complex plane from its class and how far along that it lies."""
    labels = (np.arange(count) % 2).astype(float)
    points = place(labels, np.arange(count) // 2 / ((count - 1) // 2))
    return Dataset(np.column_stack([points.real, points.imag]) + _jitter((count, 2), noise), labels)


def _blobs(count: int, noise: float, classes: int = 2) -> Dataset:
    labels = np.arange(count) % classes
    angles = 2 * np.pi * labels / classes + np.pi / 4 + np.pi * (classes == 2)
    points = 0.6 * np.column_stack([np.cos(angles), np.sin(angles)]) + _jitter((count, 2), noise)
    if classes == 2:
        return Dataset(points, labels)
    return Dataset(points, np.eye(classes)[labels], classes=tuple("ABC"))


def _moon(label: Floats, along: Floats) -> Floats:
    return (1 - 2 * label) * (np.exp(1j * np.pi * along) - 0.5 - 0.25j)


def _circle(label: Floats, along: Floats) -> Floats:
    return (1 - 0.55 * label) * np.exp(2j * np.pi * along)


def _spiral(label: Floats, along: Floats) -> Floats:
    return (1 - 2 * label) * (0.1 + 0.9 * along) * np.exp(3.5j * np.pi * along)


def _curve(count: int, noise: float) -> Dataset:
    x = np.linspace(-2, 2, count)
    return Dataset(x, np.sin(1.5 * x + 0.5) + x - 0.2 * x**2 + _jitter((count,), noise))


def _wave(count: int, noise: float) -> Dataset:
    x = np.linspace(-1, 1, count)
    return Dataset(x, np.sin(2 * np.pi * x) + _jitter((count,), noise))


def _noisy_labels() -> Dataset:
    return Dataset(np.ones(4), np.array([1, 1, 1, -1]))


def _mackey_glass(count: int, noise: float) -> Series:
    """dx/dt = 0.2 x(t−17) / (1 + x(t−17)^10) − 0.1 x, by Heun's method, read every 3 time units."""
    step, delay, every, transient = 0.5, 34, 6, 1000
    x = [1.2] * (delay + 1)

    def inflow(past: float) -> float:
        return 0.2 * past / (1 + past**10)

    for _ in range(transient + count * every):
        first = inflow(x[-1 - delay]) - 0.1 * x[-1]
        second = inflow(x[-delay]) - 0.1 * (x[-1] + step * first)
        x.append(x[-1] + step * (first + second) / 2)
    return Series(np.array(x[-count * every :: every]) + _jitter((count,), noise))


def _plant(count: int, noise: float) -> Series:
    """y = tanh(0.5 x(t) + 1.2 y(t−1) − 0.6 y(t−2)), measured with noise."""
    drive, y = np.random.default_rng(2).uniform(-1, 1, count), np.zeros(count)
    for t in range(2, count):
        y[t] = np.tanh(0.5 * drive[t] + 1.2 * y[t - 1] - 0.6 * y[t - 2])
    return Series(y + _jitter((count,), noise), drive=drive)


def _noisy_signal(count: int, noise: float) -> Series:
    """A slow sine under noise, which reaches it from the input x by way of three echoes."""
    drive = np.random.default_rng(3).normal(size=count)
    filtered = np.convolve(drive, (1.2, -0.8, 0.5))[:count]
    signal = np.sin(2 * np.pi * np.arange(1, count + 1) / 40)
    return Series(signal + filtered + _jitter((count,), noise), drive=drive)


@cache
def _measured(name: str) -> Floats:
    rows = np.loadtxt(Path(__file__).parent / "data" / f"{name}.csv", delimiter=",")
    rows.flags.writeable = False
    return rows


def _iris() -> Dataset:
    rows = _measured("iris")
    names = tr("sepal length"), tr("sepal width"), tr("petal length"), tr("petal width")
    species = "setosa", "versicolor", "virginica"
    return Dataset(rows[:, :4], np.eye(3)[rows[:, 4].astype(int)], names, classes=species)


def _species() -> Dataset:
    """Iris the other way round."""
    iris = _iris()
    return Dataset(iris.targets, iris.inputs, iris.classes, iris.input_names)


def _cloud(count: int, noise: float) -> Dataset:
    """Stretched along 30°, and away from the origin."""
    along, across = _jitter((2, count), 1)
    points = (along + 1j * noise * across) * np.exp(1j * np.pi / 6) - 1 + 2j
    return Dataset(np.column_stack([points.real, points.imag]))


def _digits() -> Dataset:
    rows = _measured("digits")
    targets = np.eye(10)[rows[:, 64].astype(int)]
    return Dataset(rows[:, :64], targets, classes=tuple("0123456789"), picture_shape=(8, 8))


def _sunspots() -> Series:
    years, numbers = _measured("sunspots").T
    return Series(numbers, years, value_name=tr("sunspot number"), index_name=tr("year"))


BUILT_IN = {
    "and": BuiltInData(Message("AND"), partial(_logic, 2, lambda ones: ones == 2)),
    "or": BuiltInData(Message("OR"), partial(_logic, 2, lambda ones: ones > 0)),
    "xor": BuiltInData(Message("XOR"), xor),
    "parity-3": BuiltInData(Message("Parity of 3 bits"), partial(_logic, 3, lambda ones: ones % 2)),
    "parity-4": BuiltInData(Message("Parity of 4 bits"), partial(_logic, 4, lambda ones: ones % 2)),
    "encoder-4": BuiltInData(Message("Encoder of 4"), partial(_encoder, 4)),
    "encoder-8": BuiltInData(Message("Encoder of 8"), partial(_encoder, 8)),
    "three-to-one": BuiltInData(Message("Three +1s and one −1"), _noisy_labels),
    "blobs": BuiltInData(Message("Two blobs"), _blobs, 200, 0.3),
    "three-blobs": BuiltInData(Message("Three blobs"), partial(_blobs, classes=3), 240, 0.25),
    "moons": BuiltInData(Message("Moons"), partial(_two_classes, place=_moon), 200, 0.1),
    "circles": BuiltInData(Message("Circles"), partial(_two_classes, place=_circle), 200, 0.08),
    "spirals": BuiltInData(Message("Spirals"), partial(_two_classes, place=_spiral), 300, 0.01),
    "curve": BuiltInData(Message("A curve to fit"), _curve, 21, 0.0),
    "wave": BuiltInData(Message("A noisy wave"), _wave, 80, 0.1),
    "iris": BuiltInData(
        Message("Iris"), _iris, credit=Message("Measured data: R. A. Fisher (1936).")
    ),
    "digits": BuiltInData(
        Message("Handwritten digits"), _digits, credit=Message("Measured data: E. Alpaydin (1998).")
    ),
    "species": BuiltInData(
        Message("Iris by species"), _species, credit=Message("Measured data: R. A. Fisher (1936).")
    ),
    "cloud": BuiltInData(Message("A tilted cloud"), _cloud, 200, 0.35),
    "lighthouse": BuiltInData(Message("Picture of a lighthouse"), lighthouse),
    "sunspots": BuiltInData(
        Message("Sunspots"),
        _sunspots,
        series=True,
        credit=Message("Measured data: the National Geophysical Data Center."),
    ),
    "mackey-glass": BuiltInData(Message("Mackey-Glass"), _mackey_glass, 400, 0.0, series=True),
    "plant": BuiltInData(Message("A plant to identify"), _plant, 400, 0.0, series=True),
    "noisy-signal": BuiltInData(
        Message("A signal under noise"), _noisy_signal, 1000, 0.0, series=True
    ),
}


def built_in_data(key: str, count: int | None = None, noise: float | None = None) -> Data:
    """One of `BUILT_IN`. Generated points take a count and a noise."""
    entry = built_in_entry(key)
    if entry.count is None:
        return entry.make()
    count, noise = entry.count if count is None else count, entry.noise if noise is None else noise
    return entry.make(POINTS.checked(count), NOISE.checked(noise))


def built_in_entry(key: str) -> BuiltInData:
    if key not in BUILT_IN:
        raise InputError(
            "There is no built-in data named {key!r:.40}; there are {keys}.",
            key=key,
            keys=", ".join(BUILT_IN),
        )
    return BUILT_IN[key]
