"""The built-in picture, drawn by formulas: smooth shading, sharp edges and fine texture."""

from functools import cache

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.compression import picture_data
from nnstudio.core.dataset import Dataset

_SIDE = 256
_FINE = 2  # it is drawn so many times larger, which smooths the edges
_HORIZON = 0.62


@cache
def lighthouse() -> Dataset:
    across = (np.arange(_SIDE * _FINE) + 0.5) / (_SIDE * _FINE)
    x, y = across[None, :], across[:, None]
    shades = _sky(x, y)
    for shape, shade in _things(x, y):
        shades = np.where(shape, shade, shades)
    smoothed = shades.reshape(_SIDE, _FINE, _SIDE, _FINE).mean(axis=(1, 3))
    return picture_data((255 * smoothed.clip(0, 1)).round().astype(np.uint8))


def _texture(x: Floats, y: Floats, frequency: float) -> Floats:
    """Waves in many directions, each shorter and weaker than the last."""
    k = np.arange(9)[:, None]
    turn, pace = 2.4 * k, frequency * 1.32**k
    u, v = pace * np.cos(turn) * x + k * k, pace * np.sin(turn) * y.T
    return ((0.85**k * np.cos(v)).T @ np.sin(u) + (0.85**k * np.sin(v)).T @ np.cos(u)) / 3


def _sky(x: Floats, y: Floats) -> Floats:
    sun = np.hypot(x - 0.22, y - 0.2)
    clouds = 0.22 * np.maximum(_texture(x, 3 * y, 7) - 0.1, 0)
    return np.where(sun < 0.06, 1.0, 0.48 + 0.45 * y + 0.3 * np.exp(-9 * sun) + clouds)


def _things(x: Floats, y: Floats) -> list[tuple[np.ndarray, Floats | float]]:
    """Where each lies and its shade, from the farthest to the nearest."""
    ripples = _texture(x, 7 * y, 16)
    ridge = 0.55 + 0.035 * np.sin(11 * x + 1) + 0.012 * np.sin(37 * x) + 0.12 * x
    glitter = 0.3 * np.exp(-(((x - 0.22) / 0.09) ** 2)) * (1 + ripples)
    shore = 0.72 + 1.5 * (x - 0.76) ** 2 + 0.01 * np.sin(55 * x) + 0.007 * np.sin(131 * x)
    off, half = x - 0.72, 0.04 + 0.065 * (y - 0.25)
    rounded = 0.8 - 0.22 * np.clip(off / half, -1, 1)
    bands = np.where((y - 0.26) // 0.1 % 2, 0.32, 0.98)
    window = (abs(off) < 0.011) & (abs((y - 0.21) % 0.2 - 0.1) < 0.02)
    return [
        (y > ridge, 0.42 + 0.05 * _texture(x, y, 30)),
        (y > _HORIZON, 0.56 - 0.75 * (y - _HORIZON) + 0.08 * ripples + glitter),
        ((y > 0.745) & (y < 0.775) & (abs(x - 0.36) < 0.085 - (y - 0.745)), 0.1),
        ((y < 0.735) & (x > 0.355) & (x - 0.355 < 0.45 * (y - 0.55)), 0.97),
        ((y < 0.735) & (x < 0.345) & (0.345 - x < 0.42 * (y - 0.59)), 0.84),
        ((y > 0.26) & (y < 0.8) & (abs(off) < half), np.where(window, 0.06, bands * rounded)),
        ((abs(y - 0.215) < 0.035) & (abs(off) < 0.034), np.where(off % 0.02 < 0.005, 0.1, 1.0)),
        ((abs(y - 0.255) < 0.008) & (abs(off) < 0.058), 0.1),
        ((y < 0.18) & (abs(off) < 0.9 * (y - 0.125)), 0.14),
        (y > shore, 0.22 + 0.11 * _texture(x, y, 28)),
    ]
