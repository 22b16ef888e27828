"""A newly launched window: each workspace's first showing, and each entry of the Networks menu."""

import numpy as np

from nnstudio.content.examples import noisy_letter
from tests.benchmarks.harness import Row
from tests.benchmarks.window_harness import gesture, held, wait, window_on

# isort: split
from nnstudio.ui.startup.preloading import Preloading


def measure():
    with window_on(noisy_letter()) as window:
        preloading = Preloading(window)
        longest = wait(30, lambda: not preloading.busy)
        yield Row("Importing the other families: window held", longest, "ms", 50)
        menu = window.menus["networks"]
        yield Row("Opening the Networks menu", held(menu.aboutToShow.emit), "ms", 50)
        for key in ("learning", "competitive"):
            longest, _ = gesture(window, window.transport.switches[key].click)
            yield Row(f"The first switch to {key}: window held", longest, "ms", 50)
        entries = [entry for entry in menu.actions() if entry.text() and entry.isEnabled()]
        holds = {entry.text(): gesture(window, entry.trigger)[0] for entry in entries}
        worst = max(holds, key=holds.get)
        yield Row("Choosing a network: median", np.median([*holds.values()]), "ms", 50)
        yield Row(f"Choosing a network: worst ({worst})", holds[worst], "ms", 50)
