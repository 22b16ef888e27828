"""Small runs that between them call every kernel, the opening example's first.

`python -m nnstudio.runtime.warm_up` fills the kernel cache without a window.
"""

import signal
from collections.abc import Callable
from itertools import zip_longest

from nnstudio.families import FAMILIES
from nnstudio.jit import kernel_cache


def warm_ups() -> list[Callable[[], None]]:
    """The families take turns, so that none waits for another's rarest kernels."""
    lists = (family.part("warm_up").WARM_UPS for family in FAMILIES.values())
    return [warm_up for turn in zip_longest(*lists) for warm_up in turn if warm_up]


def fill_cache(report: Callable[[float], None] = lambda share: None) -> None:
    steps = warm_ups()
    for done, step in enumerate(steps, 1):
        step()
        report(done / len(steps))
    kernel_cache.mark_full(True)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the compiler would not heed Ctrl+C
    fill_cache()
