"""The project: all that is saved, and all that fixes a run."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar

from nnstudio.core.compression import Compression
from nnstudio.core.engine import Setup
from nnstudio.core.messages import InputError
from nnstudio.core.parameters import SEED
from nnstudio.core.values import ConvertingValue, same
from nnstudio.families import FAMILIES
from nnstudio.project.assignment import AnswerKey, Assignment
from nnstudio.project.layout import Layout
from nnstudio.project.lesson import Lesson
from nnstudio.project.report import Report
from nnstudio.project.run import Run

_USUAL_LAYOUT, _EMPTY_REPORT = Layout(), Report()


@cache
def default_setup(family: str) -> Setup:
    return FAMILIES[family].setup_type.default()


class Project(ConvertingValue):
    """A setup for each family that it uses, given and read by the family's key.

    A family that it does not use has its default setup. `workspace` is the key of the one that
    the window shows and that `nnstudio run` runs: by default, the first that is given a setup.
    `runs` says where each family's run stood.
    """

    saved_types: ClassVar = {
        **dict.fromkeys(FAMILIES, Setup),
        **{"workspace": str, "seed": int, "layout": Layout, "lesson": Lesson | None},
        **{"report": Report, "runs": dict[str, Run], "other_seeds": dict[str, int]},
        **{"assignment": Assignment | None, "answer_key": AnswerKey | None},
        "compressions": tuple[Compression, ...],
    }

    workspace: str
    seed: Annotated[int, SEED]
    layout: Layout
    lesson: Lesson | None
    report: Report
    runs: dict[str, Run]
    other_seeds: dict[str, int]  # of the workspaces off screen that do not share `seed`
    assignment: Assignment | None  # in a student's file
    answer_key: AnswerKey | None  # in the lecturer's
    compressions: tuple[Compression, ...]  # kept for comparison, from any workspace

    def __init__(
        self,
        recurrent: Setup | None = None,
        learning: Setup | None = None,
        workspace: str | None = None,
        seed: int = 0,
        layout: Layout = _USUAL_LAYOUT,
        lesson: Lesson | None = None,
        report: Report = _EMPTY_REPORT,
        runs: Mapping[str, Run] | None = None,
        other_seeds: Mapping[str, int] | None = None,
        compressions: Iterable[Compression] = (),
        assignment: Assignment | None = None,
        answer_key: AnswerKey | None = None,
        **others: Setup,
    ) -> None:
        given = {"recurrent": recurrent, "learning": learning, **others}
        setups = {key: setup for key, setup in given.items() if setup is not None}
        if workspace is None:
            workspace = next((key for key in FAMILIES if key in setups), next(iter(FAMILIES)))
        for key in (workspace, *others, *(runs or ()), *(other_seeds or ())):
            if key not in FAMILIES:
                raise InputError(
                    "There is no workspace named {key!r:.40}; there are {keys}.",
                    key=key,
                    keys=", ".join(FAMILIES),
                )
        for key, setup in setups.items():
            if not isinstance(setup, Setup) or setup.family != key:
                kind = FAMILIES[key].setup_type.__name__
                raise InputError("{name}: expected a {kind}.", name=key, kind=kind)
        self.__dict__.update(
            _setups=setups,
            workspace=workspace,
            seed=SEED.checked(seed),
            layout=layout,
            lesson=lesson,
            report=report,
            assignment=assignment,
            answer_key=answer_key,
            compressions=tuple(compressions),
            runs=dict(runs or {}),
            other_seeds={
                key: SEED.checked(own)
                for key, own in (other_seeds or {}).items()
                if key != workspace and own != seed
            },
        )

    def __getattr__(self, name: str) -> Any:
        if name not in FAMILIES:
            raise AttributeError(f"A project has no {name!r}.")
        return self.setup_of(name)

    def __eq__(self, other: Any) -> bool:
        return (
            isinstance(other, Project)
            and same(self._shared(), other._shared())
            and all(same(self.setup_of(k), other.setup_of(k)) for k in self._setups | other._setups)
        )

    def __repr__(self) -> str:
        return f"Project({', '.join(f'{k}={v!r}' for k, v in self.arguments().items())})"

    @property
    def setup(self) -> Any:
        """The one that `workspace` names."""
        return self.setup_of(self.workspace)

    def setup_of(self, family: str) -> Any:
        return self._setups.get(family) or default_setup(family)

    def seed_of(self, family: str) -> int:
        return self.other_seeds.get(family, self.seed)

    def replace(self, **changes: Any) -> "Project":
        """A workspace that has a seed of its own brings it on screen."""
        if changes.get("workspace") in self.other_seeds:
            changes.setdefault("seed", self.other_seeds[changes["workspace"]])
            changes.setdefault("other_seeds", {key: self.seed_of(key) for key in FAMILIES})
        return super().replace(**changes)

    def keeping_seeds(self, earlier: "Project", families: Iterable[str]) -> "Project":
        """So that a new seed on screen does not restart these families' runs out of sight."""
        hidden = (key for key in families if key != self.workspace)
        kept = {k: earlier.seed_of(k) for k in hidden if earlier.seed_of(k) != self.seed_of(k)}
        return self.replace(other_seeds=self.other_seeds | kept) if kept else self

    def with_setup(self, setup: Setup, **changes: Any) -> "Project":
        """With this setup, and its workspace on screen."""
        return self.replace(**{setup.family: setup}, workspace=setup.family, **changes)

    def arguments(self) -> dict[str, Any]:
        return self._setups | self._shared()

    def with_used_families(self) -> "Project":
        """Holding just the setups that are on screen, have been run, or are not the default."""
        shown = (self.workspace, *self.runs)
        edited = [key for key, setup in self._setups.items() if not same(setup, default_setup(key))]
        return Project(**{key: self.setup_of(key) for key in (*shown, *edited)}, **self._shared())

    def differing_runs(self, other: "Project") -> set[str]:
        """The families whose runs the two projects do not share."""
        return {key for key in FAMILIES if self.seed_of(key) != other.seed_of(key)} | {
            key
            for key in self._setups | other._setups
            if not same(self.setup_of(key).run_inputs, other.setup_of(key).run_inputs)
        }

    def _shared(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.saved_types if name not in FAMILIES}
