"""A moment that a lesson's step or a report's item can bring back."""

from typing import Annotated

from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.values import Value
from nnstudio.project.layout import Layout
from nnstudio.project.run import LAST_POSITION, Run

KEPT_STAGES = 13  # of a scene's run; the changes before those are cut from its timeline


class Scene(Value, frozen=True):
    """With no `run`, the setup is run afresh to `position`."""

    setup: Setup
    seed: Annotated[int, SEED] = 0
    layout: Layout = Layout()
    position: int = 0
    run: Run | None = None

    def _validate(self) -> None:
        if not 0 <= self.position < LAST_POSITION:
            raise InputError("A scene needs one workspace, and a place in its run.")
        if self.run:
            self.run.check(self.workspace)

    @property
    def workspace(self) -> str:
        return self.setup.family

    def at(self, run: Run | None) -> "Scene":
        """At the moment where a run stands, if it is a run of this setup that has moved."""
        if run and run.position:
            for kept in (run.moment(KEPT_STAGES), run):  # the setup may be one of later on
                if kept.is_of(self.setup, self.seed):
                    return self.replace(position=run.position, run=kept.for_saving(KEPT_STAGES))
        return self
