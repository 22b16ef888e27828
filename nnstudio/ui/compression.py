"""A picture beside its reconstruction, and the results that are kept from any workspace."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QComboBox, QWidget

from nnstudio.core.blocks import Content, Description, Words
from nnstudio.core.compression import Compression, comparable, with_kept
from nnstudio.core.messages import Message, Plural, tr
from nnstudio.core.table import Table
from nnstudio.project.project import Project
from nnstudio.teaching.report_layout import facts_text
from nnstudio.ui.reports.capture import run_entry
from nnstudio.ui.theme import series_colour
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.controls import button, described
from nnstudio.ui.widgets.picture_row import Captioned, PictureRow
from nnstudio.ui.widgets.plot import Plot


class CompressionPanel(PictureRow):
    """The canvas of a family's view. It puts its Keep button in that view's bar."""

    def __init__(self, view: View) -> None:
        super().__init__()
        self.result: Compression | None = None
        self._view, self._studio = view, view.studio
        tip = tr("Keep this result, to compare it with those of other sizes and methods.")
        self.keep = button(tr("Keep for comparison"), tip, self._keep)
        view.bar.add(self.keep)
        self.setToolTip(
            tr(
                "The ratio is the picture's size over that of the codes and the weights that "
                "decode them, at 8 bits a number. PSNR = 10 log₁₀(255² / mean squared error)."
            )
        )

    def show_result(self, result: Compression) -> None:
        self.result = result
        rebuilt = Captioned(result.rebuilt, tr("Reconstruction"), _figures(result))
        self.show_pictures([_original(result), rebuilt])

    def table(self) -> Table | None:
        return _table([self.result]) if self.result else None

    def report_caption(self) -> str:
        if self.result is None:
            return tr("Reconstruction")
        return tr(
            "The picture and its reconstruction ({method}): {figures}.",
            method=_name(self.result),
            figures=_figures(self.result),
        )

    def _keep(self) -> None:
        def change(project: Project) -> Project:
            return project.replace(compressions=with_kept(project.compressions, kept))

        if not (self.result and (snapshot := self._studio.snapshot)):
            return
        entry = run_entry("", snapshot.project, snapshot)
        facts = (*entry.description.facts, (tr("Seed"), str(entry.seed)))
        if not (snapshot.running or self._view.busy):  # or the picture is of an earlier moment
            facts += entry.circumstances
        description = entry.description.replace(facts=facts, tables=())
        name = dict(facts).get(tr("Data"), "")
        kept = self.result.replace(description=description, picture_name=name)
        if self._studio.edit(Message("Keep for comparison"), change, self.keep):
            layout = self._studio.project.layout
            curve = RatioView.key
            self._studio.arrange(front=(curve, *(key for key in layout.front if key != curve)))


class _KeptView(View):
    def obstacle(self, project: Project) -> Message | None:
        if project.compressions:
            return None
        return Message("Compress a picture, and press “Keep for comparison” above the result.")

    def table(self) -> Table:
        return _table(comparable(self.studio.project.compressions))

    def report_description(self) -> Description:
        """Each picture has its own settings, and those in the window may have made none."""
        kept = comparable(self.studio.project.compressions)
        settings = (
            Words(facts_text(each.description.facts, "; ") + ".", _name(each) + ".", small=True)
            for each in kept
            if each.description.facts
        )
        conventions = (line for each in kept for line in each.description.conventions)
        return Description((), tuple(settings), tuple(dict.fromkeys(conventions)))


class KeptPicturesView(_KeptView):
    key = "kept-pictures"
    title = Message("Kept pictures")
    help = Message("The kept reconstructions of one picture, from every workspace.")

    def build(self) -> QWidget:
        self.pictures = self.titled(PictureRow())
        self._remove = described(QComboBox(), tr("Remove"), tr("Remove a kept picture."))
        self._remove.setPlaceholderText(tr("Remove"))
        self._remove.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._remove.activated.connect(self._on_remove)
        self.bar.add(self._remove)
        return self.pictures

    def refresh(self, project: Project) -> None:
        kept = comparable(project.compressions)
        rebuilt = [Captioned(each.rebuilt, _name(each), _figures(each)) for each in kept]
        self.pictures.show_pictures([_original(kept[0]), *rebuilt])
        self._remove.clear()
        self._remove.addItems([f"{_name(each)}: {_figures(each)}" for each in project.compressions])
        self._remove.setCurrentIndex(-1)

    def report_content(self, size: QSize) -> list[Content]:
        """Their differences are fine ones, so each three get a row of the page."""
        rows = min(3, -(-len(self.pictures.pictures) // 3))
        return super().report_content(QSize(size.width(), rows * size.width() * 2 // 5))

    def report_caption(self) -> str:
        return tr("The picture and its reconstructions, with the ratio and the PSNR of each.")

    def _on_remove(self, index: int) -> None:
        kept = self.studio.project.compressions
        rest = kept[:index] + kept[index + 1 :]
        self.studio.edit(Message("Remove"), lambda project: project.replace(compressions=rest))


class RatioView(_KeptView):
    key = "psnr-ratio"
    title = Message("PSNR against ratio")
    help = Message("The kept results, with a curve for each method. Higher is better.")
    place = Place.LOWER

    def build(self) -> QWidget:
        self.plot = self.titled(Plot(tr("Compression ratio"), tr("PSNR, dB")))
        return self.plot

    def refresh(self, project: Project) -> None:
        name = project.compressions[-1].picture_name  # the window may have gone on to another
        self.plot.label(tr("Compression ratio") + f" ({name:.40})" * bool(name), tr("PSNR, dB"))
        kept = [each for each in comparable(project.compressions) if math.isfinite(each.psnr)]
        methods = dict.fromkeys(each.method for each in kept)
        keys = [(method, series_colour(index)) for index, method in enumerate(methods)]
        self.plot.clear()
        for index, (method, colour) in enumerate(keys):
            points = np.array(sorted((k.ratio, k.psnr) for k in kept if k.method == method))
            self.plot.curve(colour).setData(*points.T)
            # Methods often agree, so a later one's dots leave an earlier one's in sight.
            self.plot.dots(colour, max(6, 13 - 3 * index)).setData(*points.T)
        self.plot.legend(keys)
        decibels = [each.psnr + margin for each in kept for margin in (-1, 1)]
        self.plot.set_range(x=(0, 1.1 * max((each.ratio for each in kept), default=1)))
        self.plot.fit(y=decibels)

    def report_caption(self) -> str:
        return tr("PSNR against the compression ratio, with the weights or codebook counted.")


COMPARISON_VIEWS: tuple[type[View], ...] = (KeptPicturesView, RatioView)


def _original(result: Compression) -> Captioned:
    height, width, _ = result.original.shape
    return Captioned(result.original, tr("Original"), f"{width} × {height}")


def _name(result: Compression) -> str:
    return Plural(
        "{method}, {n} neuron", "{method}, {n} neurons", result.size, method=result.method
    ).translated()


def _figures(result: Compression) -> str:
    decibels = f"{result.psnr:.1f}" if math.isfinite(result.psnr) else "∞"
    return tr("ratio {ratio:.3g}, PSNR {psnr} dB", ratio=result.ratio, psnr=decibels)


def _table(results: Sequence[Compression]) -> Table:
    return Table(
        [tr("Method"), tr("Neurons"), tr("Compression ratio"), tr("PSNR, dB")],
        [[each.method, each.size, each.ratio, each.psnr] for each in results],
    )
