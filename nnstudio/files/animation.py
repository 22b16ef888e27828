"""Animated GIF."""

from collections.abc import Sequence

import numpy as np

from nnstudio.core.work import Work
from nnstudio.files.disk import PathLike, replacing

MOST_FRAMES = 120
_WHOLE_MS, _QUICKEST_MS, _SLOWEST_MS, _LAST_MS = 8000, 60, 600, 1500


def frame_positions(first: int, last: int) -> list[int]:
    """Every position of a short run, and evenly spaced ones of a long run."""
    count = min(last - first, MOST_FRAMES - 1)
    return [first + (last - first) * frame // max(count, 1) for frame in range(count + 1)]


def writing_gif(frames: Sequence[np.ndarray], path: PathLike) -> Work[None]:
    """`frames` are rows of RGB pixels. It yields after each, so that it can be cancelled."""
    from PIL import Image

    # One palette for all, or colours would flicker from frame to frame.
    sampled = np.vstack(
        [frame[::2, ::2] for frame in (*frames[:: -(-len(frames) // 6)], frames[-1])]
    )
    palette = Image.fromarray(sampled).quantize(255, Image.Quantize.MAXCOVERAGE)
    images = []
    for frame in frames:
        images.append(Image.fromarray(frame).quantize(palette=palette, dither=Image.Dither.NONE))
        yield
    # Matching to a palette is approximate, which shows on the background.
    colours = palette.getpalette() or []
    background = 3 * int(np.asarray(images[0])[0, 0])
    colours[background : background + 3] = frames[0][0, 0].tolist()
    for image in images:
        image.putpalette(colours)
    each = min(max(_WHOLE_MS // len(frames), _QUICKEST_MS), _SLOWEST_MS) // 10 * 10
    durations = [each] * (len(frames) - 1) + [_LAST_MS]
    with replacing(path) as file:
        images[0].save(
            file, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0
        )
