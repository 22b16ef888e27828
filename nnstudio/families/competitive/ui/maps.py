"""The grid itself: the U-matrix, hits, classes and component planes."""

from collections.abc import Hashable
from typing import Annotated, Any

import numpy as np
from PySide6.QtWidgets import QWidget

from nnstudio.core.messages import Message, tr
from nnstudio.core.parameters import Choice, Flag
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.core.work import Work
from nnstudio.families.competitive.frame import CompetitiveFrame
from nnstudio.families.competitive.measures import Measures
from nnstudio.families.competitive.ui.grid_canvas import GridCanvas, GridPicture, shaded
from nnstudio.families.competitive.ui.net_painting import grid_colours
from nnstudio.families.competitive.ui.parts import (
    class_keys,
    holds_colours,
    needs_map,
    pointed_neuron,
    series_colours,
)
from nnstudio.families.competitive.ui.tables import weights_table
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.colour_arrays import packed
from nnstudio.ui.live_view import LiveView, Picker, within
from nnstudio.ui.theme import font
from nnstudio.ui.view import Place, View
from nnstudio.ui.widgets.chart import Legend
from nnstudio.ui.widgets.controls import column, label

_PLANES_AT_ONCE = 12
_SHOWN = {
    "distances": Message("U-matrix"),
    "hits": Message("Hits"),
    "colours": Message("Colours"),
}


def _winner(frame: CompetitiveFrame) -> int | None:
    return frame.step.winner if frame.step and not frame.finished else None


def _abbreviations(names: tuple[str, ...]) -> list[str]:
    """The shortest beginnings, of up to three letters, that tell the names apart; or numbers."""
    for length in (1, 2, 3):
        if len(set(short := [name[:length] for name in names])) == len(names):
            return short
    return [str(k + 1) for k in range(len(names))]


class MapView(LiveView):
    key = "map"
    title = Message("Map")
    help = Message("The grid of neurons, with the U-matrix, the hits and the classes.")
    place = Place.EDITOR
    interval = 0.12
    always_reported = True

    class Options(Value, frozen=True):
        shown: Annotated[
            str,
            Choice(Message("Show"), Message("What the colours of the cells mean."), options=_SHOWN),
        ] = "distances"
        classes: Annotated[
            bool,
            Flag(
                Message("Classes"), Message("Marks each neuron with the class that it wins most.")
            ),
        ] = True

    def build(self) -> QWidget:
        self.cells, self.legend = self.titled(GridCanvas()), Legend()
        self.cells.hovered.connect(self.studio.point)
        self.words = label(muted=True, wrap=True)
        self.words.setFont(font(0.95))
        self.words.setContentsMargins(6, 0, 6, 3)
        return column(self.legend, self.cells, self.words, spacing=0, shares=(0, 1))

    def suited_options(self, project: Project) -> dict[str, Any]:
        return {"shown": "colours"} if holds_colours(project.competitive) else {}

    def obstacle(self, project: Project) -> Message | None:
        return needs_map(project)

    def refresh(self, project: Project) -> None:
        assert self.form
        self.form.set_shown("classes", project.competitive.data.labels is not None)

    @staticmethod
    def compute(frame: CompetitiveFrame, options: Any) -> Work[Measures]:
        """The U-matrix alone needs no pass over the data."""
        if (
            options.shown == "hits"
            or (options.classes and frame.problem.labels is not None)
            or frame.finished
        ):
            measures = yield from frame.measuring()
            _ = measures.classes, measures.hits
        else:
            measures = frame.unmeasured()
        _ = measures.u_matrix
        return measures

    def show_result(self, frame: CompetitiveFrame, measures: Measures) -> None:
        data, shown, marks = frame.problem.data, self.options.shown, dict[str, Any]()
        names, keys = _abbreviations(data.class_labels), []
        if self.options.classes and measures.is_counted and measures.classes is not None:
            classes = measures.classes
            marks["labels"] = [names[k] if k >= 0 else "" for k in classes.tolist()]
            marks["badges"] = np.where(classes >= 0, series_colours(classes), 0)
            keys = [
                ("●", colour, name if name.startswith(short) else f"{short}: {name}")
                for short, (name, colour) in zip(names, class_keys(data), strict=False)
            ]
        if shown == "hits" and measures.is_counted:
            marks.setdefault("labels", [str(n or "") for n in measures.hits.tolist()])
            sheet = shaded(measures.hits.astype(float), **marks)
        elif shown == "colours":
            own = holds_colours(frame.setup)
            sheet = GridPicture(
                packed(frame.own_weights) if own else grid_colours(frame.setup.grid), **marks
            )
        else:
            sheet = shaded(measures.u_matrix, **marks)
        self.cells.show_sheets(frame.setup.grid, [sheet], _winner(frame))
        self.legend.show_keys(keys)
        self.words.setText(self.report_caption())

    def report_caption(self) -> str:
        if self.options.shown == "hits":
            return tr("How many patterns each neuron wins.")
        if self.options.shown == "distances":
            return tr(
                "Each neuron's mean distance to its neighbours. High ridges separate clusters."
            )
        if holds_colours(self.studio.project.competitive):
            return tr("Each neuron's weights, as red, green and blue.")
        return tr(
            "Each place on the grid has its own colour, which its neuron also has among the data."
        )

    def point(self, target: Hashable) -> None:
        self.cells.pointed = pointed_neuron(target, len(self.cells.grid.places))
        self.cells.update()

    def table(self) -> Table | None:
        if not self.shown:
            return None
        measures, grid = self.shown[1], self.shown[0].setup.grid
        numbers = np.arange(len(measures.weights))
        row, place = np.divmod(numbers, grid.columns)
        columns = {tr("Neuron"): numbers + 1, tr("Row"): row + 1, tr("Column"): place + 1}
        columns[tr("U-matrix")] = measures.u_matrix
        if measures.is_counted:
            columns[tr("Hits")] = measures.hits
            if measures.classes is not None:
                names = np.array([*measures.problem.data.class_labels, ""], object)
                columns[tr("Class")] = names[measures.classes]
        return Table(
            list(columns), list(zip(*(each.tolist() for each in columns.values()), strict=True))
        )


class PlanesView(View):
    key = "planes"
    title = Message("Component planes")
    help = Message("One weight of every neuron, laid out on the grid, for each input.")
    interval = 0.1

    class Options(Value, frozen=True):
        page: int = 0

    def build(self) -> QWidget:
        self.cells = self.titled(GridCanvas())
        self.cells.hovered.connect(self.studio.point)
        self._page = Picker(self, "page", tr("Inputs"), tr("Which inputs are shown."))
        return self.cells

    def obstacle(self, project: Project) -> Message | None:
        return needs_map(project)

    def draw(self, snapshot: Snapshot) -> None:
        frame = snapshot.frame
        names, weights = frame.setup.data.input_labels, frame.own_weights
        pages = [
            range(len(names))[k : k + _PLANES_AT_ONCE]
            for k in range(0, len(names), _PLANES_AT_ONCE)
        ]
        page = within(self.options.page, len(pages))
        self._page.offer([f"{each[0] + 1}–{each[-1] + 1}" for each in pages], page)
        sheets = [shaded(weights[:, j], names[j]) for j in pages[page]]
        self.cells.show_sheets(frame.setup.grid, sheets, _winner(frame))

    point = MapView.point

    def table(self) -> Table:
        return weights_table(self.studio)

    def report_caption(self) -> str:
        return self.help.translated()
