"""Take the manual's pictures from the real window: `python resources/make_screenshots.py`.

The report's page needs Poppler's `pdftoppm`.
"""

import gc
import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PIL import Image, ImageQt
from PySide6.QtWidgets import QApplication

from nnstudio.content.examples import four_regimes
from nnstudio.content.learning_projects import READY, built_in
from nnstudio.core.messages import Message
from nnstudio.core.values import replace_at
from nnstudio.families.competitive.edits import built_in as built_in_map
from nnstudio.files.documents.writing import write_document
from nnstudio.project.layout import Layout
from nnstudio.project.project import Project
from nnstudio.project.report import Report
from nnstudio.teaching.gallery import LESSONS
from nnstudio.teaching.lesson_edits import at_step
from nnstudio.teaching.report_layout import report_blocks
from nnstudio.ui.assembly import new_window
from nnstudio.ui.lessons.feature import Lessons
from nnstudio.ui.reports.capture import capture
from nnstudio.ui.task import BackgroundTask
from nnstudio.ui.theme import LIGHT, apply_theme

FOLDER = Path(__file__).with_name("screenshots")


def picture(window):
    """Once the run, the verdict and every view have caught up."""
    quiet = 0
    while quiet < 20:  # long enough for Explain to find its height
        QApplication.processEvents()
        time.sleep(0.01)
        busy = any(task.busy for task in window.findChildren(BackgroundTask))
        quiet = (
            quiet + 1 if window.studio.playback.idle and not (busy or window.page.building) else 0
        )
    return ImageQt.fromqimage(window.grab().toImage()).convert("RGB")


def film(window, positions):
    for position in positions:
        window.studio.playback.seek(position)
        yield picture(window)


def tour(window):
    """Frames and their milliseconds: four regimes, a recalled letter, two spirals."""
    studio = window.studio
    for gain in (0.3, 0.5, 0.9, 1.2):
        studio.edit(Message("Gain"), lambda p, g=gain: replace_at(p, "recurrent.network.gain", g))
        yield from ((frame, 170) for frame in film(window, range(60, 76, 2)))
    recall = at_step(LESSONS["recall"].project(), 1).replace(lesson=None)
    studio.document.open(recall.replace(layout=Layout(front=("patterns", "energy"))))
    picture(window)
    yield from ((frame, 170) for frame in film(window, range(0, 140, 10)))
    studio.document.open(READY["spirals"].project())
    picture(window)
    studio.playback.finish_round()
    picture(window)
    epochs = (round(1.5**power) for power in range(3, 19))
    epoch = studio.snapshot.position
    yield from ((frame, 260) for frame in film(window, (epoch * count for count in epochs)))


def trained(window, project, *views):
    window.studio.document.open(project)
    for key in views:
        window.page.show_view(key)
    picture(window)
    return next(film(window, [10**12]))


def save_report_page(window):
    trained(window, READY["xor"].project())
    entries = []
    for key in ("regions", "error"):
        view = window.page.show_view(key)
        picture(window)
        entries.append(capture(view, window.studio.snapshot, small=True).entry())
    comment = r"No single line separates the classes, so $y = f(W x + b)$ needs a hidden layer."
    entries = [
        entries[0].replace(title="Learning XOR", headed=True),
        entries[1].replace(comment=comment, headed=False),
    ]
    report = Report("Lab 3: backpropagation", entries=entries, course="Neural networks")
    with TemporaryDirectory() as folder:
        pdf = Path(folder, "report.pdf")
        write_document(report_blocks(report), pdf)
        top_of_page = ["-png", "-singlefile", "-r", "110", "-H", "832"]
        subprocess.run(["pdftoppm", *top_of_page, pdf, FOLDER / "report"], check=True)


def main():
    application = QApplication([])
    gc.disable()
    apply_theme(LIGHT)
    window = new_window(four_regimes())
    window.show()
    frames, durations = zip(*tour(window), strict=True)
    frames[-1].save(FOLDER / "learning.png", optimize=True)
    frames[38].save(FOLDER / "recall.png", optimize=True)
    sampler = Image.new("RGB", (frames[0].width, 7 * frames[0].height))
    for row, index in enumerate((0, 8, 16, 24, 38, -8, -1)):
        sampler.paste(frames[index], (0, row * frames[0].height))
    palette = sampler.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [*durations[:-1], 2000]
    first.save(FOLDER / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0)

    window.studio.document.open(four_regimes())
    window.page.show_view("bifurcation")
    next(film(window, [80])).save(FOLDER / "bifurcation.png", optimize=True)
    window.feature(Lessons).open("by-hand")
    picture(window).save(FOLDER / "lesson.png", optimize=True)
    curve = Project().with_setup(built_in("curve"))
    kohonen = Project().with_setup(built_in_map("square"))
    trained(window, kohonen).save(FOLDER / "self-organisation.png", optimize=True)
    trained(window, curve, "race").save(FOLDER / "race.png", optimize=True)
    save_report_page(window)
    window.close()
    application.quit()


if __name__ == "__main__":
    main()
