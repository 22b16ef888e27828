"""A discrete network's attractors: all of them, or those that random starts reach."""

from collections.abc import Sequence
from typing import Annotated, Any

from PySide6.QtWidgets import QStackedWidget, QWidget

from nnstudio.core.messages import Joined, Message, Plural, tr
from nnstudio.core.symbols import indexed
from nnstudio.core.table import Table
from nnstudio.core.values import Value
from nnstudio.families.recurrent.analysis.notation import code_of, fate_label, state_text
from nnstudio.families.recurrent.analysis.sampled_attractors import (
    STARTS,
    AttractorSample,
    SampledAttractor,
    sampling_attractors,
)
from nnstudio.families.recurrent.analysis.states import (
    MAX_STATES,
    Attractor,
    StateSpace,
    exploring,
)
from nnstudio.families.recurrent.dynamics import Dynamics
from nnstudio.families.recurrent.edits import from_bipolar
from nnstudio.families.recurrent.memory.patterns import Pattern
from nnstudio.families.recurrent.memory.recall import state_name, storage_words, stored_as
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.setup import RecurrentSetup
from nnstudio.families.recurrent.simulation.limit_state import Regime
from nnstudio.families.recurrent.ui.analysis.state_tables import (
    SPELT_OUT,
    Listing,
    TableStudy,
    cell_texts,
)
from nnstudio.families.recurrent.ui.state_pictures import state_tile
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.study import Computation
from nnstudio.ui.widgets.picture_sheet import PictureSheet, Tile

_LISTED = 1000  # attractors


class AttractorOptions(Value, frozen=True):
    starts: Annotated[int, STARTS] = 1000


def _is_sampled(network: Network) -> bool:
    return network.kind.discrete and len(network.neuron_states) ** network.size > MAX_STATES


class AttractorsView(TableStudy):
    key = "attractors"
    title = Message("Attractors")
    help = Message("Every fixed point and cycle of a discrete network, with its basin and energy.")
    coloured = 0
    Options = AttractorOptions

    @staticmethod
    def compute(
        network: Network, dynamics: Dynamics, patterns: tuple[Pattern, ...], starts: int, seed: int
    ) -> Computation:
        if _is_sampled(network):
            return (yield from sampling_attractors(network, dynamics, starts, seed))
        space = yield from exploring(network, dynamics)
        names: dict[int, str] = {}
        for pattern in patterns:
            negative, itself = (from_bipolar(network, side * pattern.pixels) for side in (-1, 1))
            names.setdefault(code_of(network, negative), tr("Inverse of {name}", name=pattern.name))
            names[code_of(network, itself)] = pattern.name
        listed = space.attractors[:_LISTED]
        whole, brief = (_attractor_table(space, listed, names, most) for most in SPELT_OUT)
        rows = [cell_texts([*row[:4], f"{row[4]:.1%}", *row[5:]]) for row in brief.rows]
        firsts = [attractor.states[0] for attractor in listed]
        return Listing(space, firsts, whole, brief.headers, rows, list(range(len(rows))))

    def sources(self, project: Project) -> tuple[Any, ...]:
        setup = project.recurrent
        return *super().sources(project), setup.memory.stored, self.options.starts, project.seed

    def picture(self) -> QWidget:
        self.sheet, self._pictures = self.titled(PictureSheet()), QStackedWidget()
        self.sheet.chosen.connect(self._on_picture)
        self._pictures.addWidget(self.titled(super().picture()))
        self._pictures.addWidget(self.sheet)
        return self._pictures

    def refresh(self, project: Project) -> None:
        sampled = _is_sampled(project.recurrent.network)
        assert self.form
        self.form.set_shown("starts", sampled)
        self._pictures.setCurrentIndex(sampled)
        super().refresh(project)

    def clear(self) -> None:
        super().clear()
        self.sheet.show_tiles(0, [].__getitem__)

    def present(self, result: Listing | AttractorSample) -> None:
        if isinstance(result, Listing):
            super().present(result)
            return
        setup = self.studio.project.recurrent

        def tile(index: int) -> Tile:
            found = result.attractors[index]
            low, high = found.interval
            lines = [_name(setup, found), f"{found.share:.1%}", f"{low:.1%} – {high:.1%}"]
            return state_tile(setup, found.state, "\n".join(lines))

        self.sheet.show_tiles(min(len(result.attractors), _LISTED), tile)
        self.summarise(_sample_words(setup, result).translated())

    def tabulate(self, result: Listing | AttractorSample) -> Table:
        if isinstance(result, Listing):
            return result.table
        setup = self.studio.project.recurrent
        headers = [
            tr("Attractor"),
            tr("Starts"),
            tr("Share"),
            tr("95% interval from"),
            tr("95% interval to"),
        ]
        rows: list[Any] = [
            [_name(setup, each), each.count, each.share, *each.interval, *each.state.tolist()]
            for each in result.attractors[:_LISTED]
        ]
        return Table([*headers, *(indexed("x", i) for i in range(setup.network.size))], rows)

    def report_caption(self) -> str:
        return tr("The attractors and their basins")

    def _on_picture(self, index: int) -> None:
        if isinstance(self.result, AttractorSample):
            self.start_from(self.result.attractors[index].state)

    def remarks(self, space: StateSpace) -> list[str]:
        memory = self.studio.project.recurrent.memory
        sentences = [storage_words(memory).translated()] if memory.stored else []
        if len(space.attractors) > _LISTED:
            sentences.append(tr("The {count} largest basins are listed.", count=_LISTED))
        if space.random:
            sentences.append(
                tr("The basin sizes are averages, if each tick chooses its neurons at random.")
            )
        return sentences

    def draw(self, snapshot: Snapshot) -> None:
        if not isinstance(self.result, Listing):
            return
        code = self.live_code(snapshot)
        self.grid.mark(None if code is None else int(self.result.space.fates[code]))


def _attractor_table(
    space: StateSpace, attractors: Sequence[Attractor], names: dict[int, str], most: int
) -> Table:
    headers = ["#", tr("Kind"), tr("States"), tr("Basin"), tr("Share")]
    headers += [tr("Energy")] * (space.energy is not None) + [tr("Pattern")] * bool(names)
    rows, joint = [], ", " if space.random else " → "
    for number, attractor in enumerate(attractors, 1):
        texts = [state_text(space.network, state) for state in attractor.states[:most]]
        states = joint.join(texts + ["…"] * (len(attractor.states) > most))
        basin = round(attractor.basin_size, 2)
        row: list[Any] = [number, attractor.label.translated(), states, basin, basin / len(space)]
        if attractor.energy is not None:
            low, high = attractor.energy.min().item(), attractor.energy.max().item()
            ends = cell_texts([low, high])
            row.append(low if ends[0] == ends[1] else " … ".join(ends))
        if names:
            code = attractor.codes[0] if len(attractor.codes) == 1 else -1
            row.append(names.get(code, tr("Spurious")))
        rows.append(row)
    return Table(headers, rows)


def _name(setup: RecurrentSetup, found: SampledAttractor) -> str:
    if setup.memory.stored and not found.period:
        return state_name(setup.network, found.state, setup.memory.stored)
    regime = Regime.PERIODIC if found.period else Regime.STATIONARY
    return fate_label(regime, found.period).translated()


def _sample_words(setup: RecurrentSetup, sample: AttractorSample) -> Message:
    sentences: list[Message] = [
        Plural(
            "{starts} random starts reached {n} attractor; rarer ones may be missing.",
            "{starts} random starts reached {n} attractors; rarer ones may be missing.",
            n=len(sample.attractors),
            starts=sample.starts,
        ),
        Message("Under each is its share of the starts, with a 95% confidence interval."),
    ]
    if sample.undecided:
        sentences.append(Message("Undecided starts: {count}.", count=sample.undecided))
    if stored := setup.memory.stored:
        resting = (each for each in sample.attractors if not each.period)
        share = sum(
            each.share for each in resting if stored_as(setup.network, each.state, stored)[1]
        )
        sentences.append(
            Message(
                "{share:.0%} of the starts end at a stored pattern or its inverse.", share=share
            )
        )
        sentences.append(storage_words(setup.memory))
    return Joined(*sentences)
