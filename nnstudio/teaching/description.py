"""A project's settings in words, by its family, in the window's language."""

from nnstudio.core.blocks import Description
from nnstudio.core.engine import Setup
from nnstudio.core.messages import tr
from nnstudio.families import FAMILIES


def describe(setup: Setup, seed: int) -> Description:
    return FAMILIES[setup.family].part("words").describe(setup, seed)


def changes(before: Setup, after: Setup, seed: int) -> str:
    """Such as "Rate 0.5 → 2"."""
    was, now = (dict(describe(setup, seed).facts) for setup in (before, after))
    parts = [f"{name} {was.get(name, '–')} → {v}" for name, v in now.items() if was.get(name) != v]
    return "; ".join(parts) or tr("weights or data were edited")
