"""Draw the gallery's thumbnails: `python resources/make_thumbnails.py [KEY...]`."""

import gc
import io
import os
import sys
import time
from dataclasses import replace

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PIL import Image, ImageChops, ImageOps
from PySide6.QtWidgets import QApplication

from nnstudio.teaching.gallery import LESSONS, thumbnail_path
from nnstudio.teaching.lesson_edits import at_step
from nnstudio.teaching.lesson_writing import BuiltInLesson
from nnstudio.ui.assembly import new_window
from nnstudio.ui.files.pictures import png
from nnstudio.ui.lessons.gallery import THUMBNAIL
from nnstudio.ui.theme import LIGHT, apply_theme
from nnstudio.ui.widgets.plot import Plot

_SWEEPS = 16  # of a run that has no end
_LEGEND = 72  # pixels, under a graph or a grid


def draw(lesson: BuiltInLesson) -> Image.Image:
    index, key = lesson.cover
    project = lesson.project()
    step = project.lesson.steps[index]
    window = new_window(at_step(project, index).replace(lesson=None))
    window.show()
    position = step.scene.position + (step.play or 0)
    setup = step.scene.setup
    if step.play is None and setup.family == "recurrent":
        position = _SWEEPS * (50 if setup.continuous else setup.network.size)
    elif step.play is None:
        position = 10**12
    window.studio.playback.seek(position)
    view = window.page.show_view(key)
    view.canvas.setFixedSize(THUMBNAIL * 3.6)
    # A plot's words would be in one language, and too small to read.
    for plot in view.findChildren(Plot):
        for side in ("left", "bottom"):
            plot.hideAxis(side)
    quiet = 0
    while quiet < 20:
        QApplication.processEvents()
        time.sleep(0.01)
        quiet = quiet + 1 if window.studio.playback.idle and not view.busy else 0
    for plot in view.findChildren(Plot):
        plot.legend([])
    plots = [plot for plot in view.findChildren(Plot) if plot.isVisible()]
    picture = Image.open(io.BytesIO(png(plots[0] if plots else view.canvas))).convert("RGB")
    window.close()
    return picture if plots else picture.crop((0, 0, picture.width, picture.height - _LEGEND))


def main(keys: list[str]) -> None:
    application = QApplication([])
    gc.disable()
    apply_theme(replace(LIGHT, scale=1.4))
    size = 2 * THUMBNAIL.width(), 2 * THUMBNAIL.height()
    for key in keys or LESSONS:
        picture = draw(LESSONS[key])
        picture = picture.crop(ImageChops.invert(picture).getbbox())
        picture = ImageOps.pad(picture, size, Image.Resampling.LANCZOS, "white")
        picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(thumbnail_path(key), optimize=True)
    application.quit()


if __name__ == "__main__":
    main(sys.argv[1:])
