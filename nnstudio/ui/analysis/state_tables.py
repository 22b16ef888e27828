"""A discrete network's attractors, and its transition table."""

from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from nnstudio.analysis.notation import code_of, state_text, subscript
from nnstudio.model.dynamics import Dynamics, is_random
from nnstudio.model.messages import Joined, Message, Plural, tr
from nnstudio.model.network import Network
from nnstudio.model.patterns import Pattern
from nnstudio.model.project import Project
from nnstudio.model.recurrent_edits import from_bipolar
from nnstudio.model.table import Table
from nnstudio.runtime.player import Snapshot
from nnstudio.ui.analysis.study import Computation, Study
from nnstudio.ui.analysis.text_table import TextTable
from nnstudio.ui.theme import series_colour, theme
from nnstudio.ui.widgets.number_field import short

if TYPE_CHECKING:
    from nnstudio.analysis.states import Attractor, StateSpace, Transition

_LISTED = 1000  # attractors
_TABULATED = 1024  # states
_SPELT_OUT = 4  # states of one attractor, or ticks of one sweep, on screen


def fate_colour(fate: int) -> str:
    return theme().muted if fate < 0 else series_colour(fate)


def census(space: "StateSpace") -> str:
    count, fixed = len(space.attractors), space.fixed_points
    parts: list[Message] = [
        Plural("{n} state.", "{n} states.", n=len(space)),
        Plural("{n} fixed point.", "{n} fixed points.", n=fixed),
    ]
    if not is_random(space.dynamics):
        parts.append(Plural("{n} cycle.", "{n} cycles.", n=count - fixed))
    elif count > fixed:
        parts.append(
            Plural("{n} set that never rests.", "{n} sets that never rest.", n=count - fixed)
        )
    return Joined(*parts).translated()


class StateSpaceStudy(Study):
    """Its result is the state space, and what the view makes of it."""

    def sources(self, project: Project) -> tuple[Any, ...]:
        return project.recurrent.network, project.recurrent.dynamics

    def live_code(self, snapshot: Snapshot) -> int | None:
        if self.result is None or snapshot.frame.setup.network != self.result[0].network:
            return None
        return code_of(self.result[0].network, snapshot.frame.state)


class _TableStudy(StateSpaceStudy):
    def picture(self) -> QWidget:
        self.grid = TextTable()
        self.grid.chosen.connect(self._on_chosen)
        return self.grid

    def clear(self) -> None:
        self.grid.show_rows()

    def choose(self, entry: Any) -> None:
        raise NotImplementedError

    def _on_chosen(self, row: int) -> None:
        if self.result is not None:
            self.choose(self.result[1][row])


class AttractorsView(_TableStudy):
    key = "attractors"
    title = Message("Attractors")
    help = Message("Every fixed point and cycle of a discrete network, with its basin and energy.")

    @staticmethod
    def compute(network: Network, dynamics: Dynamics, patterns: tuple[Pattern, ...]) -> Computation:
        from nnstudio.analysis.states import exploring

        space = yield from exploring(network, dynamics)
        names: dict[int, str] = {}
        for pattern in patterns:
            negative, itself = (from_bipolar(network, side * pattern.pixels) for side in (-1, 1))
            names.setdefault(
                code_of(network, negative), tr("Negative of {name}", name=pattern.name)
            )
            names[code_of(network, itself)] = pattern.name
        return space, space.attractors[:_LISTED], names

    def sources(self, project: Project) -> tuple[Any, ...]:
        return *super().sources(project), project.recurrent.memory.stored

    def present(self, result: tuple["StateSpace", list["Attractor"], dict[int, str]]) -> None:
        space, table = result[0], self._rows(result, _SPELT_OUT)
        rows = [
            [str(number), kind, states, short(basin, 6), f"{share:.1%}", *_texts(rest)]
            for number, kind, states, basin, share, *rest in table.rows
        ]
        colours = [fate_colour(number) for number in range(len(rows))]
        self.grid.show_rows(table.headers, rows, colours)
        sentences = [census(space)]
        if len(space.attractors) > _LISTED:
            sentences.append(tr("The {count} largest basins are listed.", count=_LISTED))
        if is_random(space.dynamics):
            sentences.append(tr("Basins are expected sizes, if each tick picks afresh at random."))
        self.summarise(" ".join([*sentences, tr("Click a row to start there.")]))

    def tabulate(self, result: Any) -> Table:
        return self._rows(result, 256)

    def _rows(self, result: Any, most: int) -> Any:
        space, attractors, names = result
        headers = ["#", tr("Kind"), tr("States"), tr("Basin"), tr("Share")]
        headers += [tr("Energy")] * (space.energy is not None) + [tr("Pattern")] * bool(names)
        rows, joint = [], ", " if is_random(space.dynamics) else " → "
        for number, attractor in enumerate(attractors, 1):
            texts = [state_text(space.network, state) for state in attractor.states[:most]]
            states = joint.join(texts + ["…"] * (len(attractor.states) > most))
            basin = round(attractor.basin_size, 2)
            row = [number, attractor.label.translated(), states, basin, basin / len(space)]
            if attractor.energy is not None:
                low, high = attractor.energy.min().item(), attractor.energy.max().item()
                row.append(low if short(low) == short(high) else f"{short(low)} … {short(high)}")
            if names:
                stored = len(attractor.codes) == 1 and names.get(attractor.codes[0])
                row.append(stored or tr("Spurious"))
            rows.append(row)
        return Table(headers, rows)

    def draw(self, snapshot: Snapshot) -> None:
        code = self.live_code(snapshot)
        self.grid.mark(None if code is None else int(self.result[0].fates[code]))

    def choose(self, entry: "Attractor") -> None:
        self.start_from(entry.states[0])


class TransitionsView(_TableStudy):
    key = "transitions"
    title = Message("Transition table")
    help = Message("Each state of a small network, with its fields, its next state and its energy.")

    @staticmethod
    def compute(network: Network, dynamics: Dynamics) -> Computation:
        from nnstudio.analysis.states import exploring

        space = yield from exploring(network, dynamics, _TABULATED)
        return space, space.transitions()

    def present(self, result: tuple["StateSpace", list["Transition"]]) -> None:
        space, table = result[0], self._rows(result, _SPELT_OUT)
        colours = [fate_colour(row.fate) for row in result[1]]
        rows = [_texts(row) for row in table.rows]
        self.grid.show_rows(table.headers, rows, colours, len(table.headers) - 1)
        self.summarise(f"{census(space)} {tr('Click a row to start there.')}")

    def tabulate(self, result: Any) -> Table:
        return self._rows(result, 256)

    def _rows(self, result: tuple["StateSpace", list["Transition"]], most: int) -> Any:
        space, transitions = result
        network, random = space.network, is_random(space.dynamics)
        ticks = len(transitions[0].following)
        stepwise = not random and 1 < ticks <= most
        following = tr("After each tick") if stepwise else tr("After a sweep")
        headers = [tr("State"), *(f"u{subscript(i + 1)}" for i in range(network.size))]
        headers += [
            tr("Possible moves") if random else following if ticks > 1 else tr("Next state")
        ]
        headers += [tr("Energy")] * (space.energy is not None) + [tr("Ends in")]
        rows = []
        for each in transitions:
            states = each.following if random or stepwise else each.following[-1:]
            moves = (", " if random else " → ").join(state_text(network, s) for s in states)
            energy = [] if each.energy is None else [each.energy]
            fate = tr("By chance")
            if each.fate >= 0:
                label = space.attractor(each.fate).label
                fate = Joined(f"#{each.fate + 1}", label).translated()
            rows.append(
                [state_text(network, each.state), *each.fields.tolist(), moves, *energy, fate]
            )
        return Table(headers, rows)

    def draw(self, snapshot: Snapshot) -> None:
        self.grid.mark(self.live_code(snapshot))

    def choose(self, entry: "Transition") -> None:
        self.start_from(entry.state)


def _texts(cells: Any) -> list[str]:
    return [cell if isinstance(cell, str) else short(round(cell, 12)) for cell in cells]
