"""Where a recurrent run stands, as it is saved."""

import numpy as np

from nnstudio.core.arrays import Arrays, has_forms
from nnstudio.core.engine import Checkpoint
from nnstudio.core.values import Value
from nnstudio.families.recurrent.recorders import recorder_type
from nnstudio.families.recurrent.setup import RecurrentSetup


class RecurrentCheckpoint(Value, Checkpoint, frozen=True, tag="recurrent"):
    position: int
    state: Arrays
    origin: Arrays  # the state when these settings came into force, from which the verdict counts
    trajectory: Arrays | None = None

    def as_keyframe(self) -> "RecurrentCheckpoint":
        return self.replace(trajectory=None)

    def fits(self, setup: RecurrentSetup) -> bool:
        if not isinstance(setup, RecurrentSetup):
            return False
        recorder = recorder_type(setup)
        return (
            all(recorder.accepts(state, setup) for state in (self.state, self.origin))
            and 0 <= self.origin["position"][0] <= self.state["position"][0] == self.position
            and (self.trajectory is None or _is_trajectory(self.trajectory, setup.network.size))
        )


def _is_trajectory(arrays: Arrays, size: int) -> bool:
    rows = arrays["times"].size if "times" in arrays else 0
    forms = {
        "positions": np.empty(rows, np.int64),
        "times": np.empty(rows),
        "whole": np.empty(rows, bool),
        **dict.fromkeys(("states", "outputs"), np.broadcast_to(0.0, (rows, size))),
        "energies": np.empty((rows, 2)),
    }
    drawn = ("times", "states", "outputs")
    return (
        rows > 0 and has_forms(arrays, forms) and all(np.isfinite(arrays[k]).all() for k in drawn)
    )


CHECKPOINT = RecurrentCheckpoint
