"""A discrete network's states as tables."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from PySide6.QtWidgets import QWidget

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import Joined, Message, Plural, tr
from nnstudio.core.symbols import indexed, short
from nnstudio.core.table import Table
from nnstudio.families.recurrent.analysis.notation import code_of, state_text
from nnstudio.families.recurrent.analysis.states import StateSpace, Transition, exploring
from nnstudio.families.recurrent.dynamics import Dynamics
from nnstudio.families.recurrent.network import Network
from nnstudio.families.recurrent.ui.analysis.study import NetworkStudy
from nnstudio.project.project import Project
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.study import Computation
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.text_table import TextTable

_TABULATED = 1024  # states
SPELT_OUT = 64, 4  # states of one attractor, or ticks of one sweep: in an export, and on screen


def fate_colour(fate: int) -> str:
    return theme().muted if fate < 0 else series_colour(fate)


def census(space: StateSpace) -> str:
    count, fixed = len(space.attractors), space.fixed_points
    parts: list[Message] = [
        Plural("{n} state.", "{n} states.", n=len(space)),
        Plural("{n} fixed point.", "{n} fixed points.", n=fixed),
    ]
    if not space.random:
        parts.append(Plural("{n} cycle.", "{n} cycles.", n=count - fixed))
    elif count > fixed:
        parts.append(
            Plural("{n} set that never rests.", "{n} sets that never rest.", n=count - fixed)
        )
    return Joined(*parts).translated()


class StateSpaceStudy(NetworkStudy):
    """Its result is a tuple that begins with the state space."""

    hint = Message("Click a state to start there.")

    def sources(self, project: Project) -> tuple[Any, ...]:
        return project.recurrent.network, project.recurrent.dynamics

    def live_code(self, snapshot: Snapshot) -> int | None:
        if self.result is None or snapshot.frame.setup.network != self.result[0].network:
            return None
        return code_of(self.result[0].network, snapshot.frame.state)


class Listing(NamedTuple):
    space: StateSpace
    starts: list[Floats]  # a state for each row
    table: Table
    headers: Sequence[str]  # these are shortened for the screen
    rows: list[list[str]]
    fates: list[int]


class TableStudy(StateSpaceStudy):
    coloured: ClassVar[int]  # the column that shows each row's attractor

    def picture(self) -> QWidget:
        self.grid = TextTable()
        self.grid.chosen.connect(self._on_chosen)
        return self.grid

    def clear(self) -> None:
        self.grid.show_rows()

    def present(self, listing: Listing) -> None:
        colours, coloured = list(map(fate_colour, listing.fates)), self.coloured
        self.grid.show_rows(listing.headers, listing.rows, colours, coloured % len(listing.headers))
        self.summarise(" ".join([census(listing.space), *self.remarks(listing.space)]))

    def remarks(self, space: StateSpace) -> list[str]:
        return []

    def tabulate(self, listing: Listing) -> Table:
        return listing.table

    def _on_chosen(self, row: int) -> None:
        if self.result is not None:
            self.start_from(self.result.starts[row])


class TransitionsView(TableStudy):
    key = "transitions"
    title = Message("Transition table")
    help = Message(
        "Each state of a small network, with its weighted sums, its next state and its energy."
    )
    coloured = -1

    @staticmethod
    def compute(network: Network, dynamics: Dynamics) -> Computation:
        space = yield from exploring(network, dynamics, _TABULATED)
        listed = space.transitions()
        yield
        whole, brief = (_transition_table(space, listed, most) for most in SPELT_OUT)
        starts, fates = [row.state for row in listed], [row.fate for row in listed]
        return Listing(
            space, starts, whole, brief.headers, list(map(cell_texts, brief.rows)), fates
        )

    def draw(self, snapshot: Snapshot) -> None:
        self.grid.mark(self.live_code(snapshot))

    def report_caption(self) -> str:
        return tr("The transition table: each state's weighted sums, and where it leads")

    def printed_table(self) -> Table | None:
        """With every tick, where the screen has room for a few."""
        return self.table()


def _transition_table(space: StateSpace, transitions: list[Transition], most: int) -> Table:
    network, random = space.network, space.random
    ticks = len(transitions[0].following)
    stepwise = not random and 1 < ticks <= most
    following = tr("After each tick") if stepwise else tr("After a sweep")
    headers = [tr("State"), *(indexed("u", i) for i in range(network.size))]
    headers += [tr("Possible moves") if random else following if ticks > 1 else tr("Next state")]
    headers += [tr("Energy")] * (space.energy is not None) + [tr("Ends in")]
    fates = [Joined(f"#{k}", a.label).translated() for k, a in enumerate(space.attractors, 1)]
    rows = []
    for each in transitions:
        states = each.following if random or stepwise else each.following[-1:]
        moves = (", " if random else " → ").join(state_text(network, state) for state in states)
        energy = [] if each.energy is None else [each.energy]
        fate = fates[each.fate] if each.fate >= 0 else tr("By chance")
        rows.append([state_text(network, each.state), *each.fields.tolist(), moves, *energy, fate])
    return Table(headers, rows)


def cell_texts(cells: Any) -> list[str]:
    return [cell if isinstance(cell, str) else short(round(cell, 12)) for cell in cells]
