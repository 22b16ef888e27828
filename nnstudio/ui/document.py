"""The open project, its file, its undo history, and the runs that belong to each version."""

from collections.abc import Hashable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from nnstudio.core.footprint import saved_bytes
from nnstudio.core.messages import Message
from nnstudio.core.undo import UndoHistory, Version
from nnstudio.families import FAMILIES
from nnstudio.project.project import Project
from nnstudio.project.run import Run
from nnstudio.teaching.lesson_edits import repeats
from nnstudio.ui.playback import Playback

Runs = Mapping[str, Run | None]  # by family; None is a fresh run


class Document(QObject):
    """`project` holds no runs: they are the playback's, and `saved_project` adds them."""

    opened = Signal()  # another project took this one's place; `changed` follows
    changed = Signal()

    def __init__(self, project: Project, playback: Playback, parent: QObject) -> None:
        super().__init__(parent)
        self._playback = playback
        playback.advanced.connect(self._on_advanced)
        self.open(project)

    def open(
        self, project: Project, path: Path | None = None, modified: bool = False, digest: str = ""
    ) -> None:
        self.digest = digest  # of the file, as this window last read or wrote it
        runs = dict.fromkeys(FAMILIES) | project.runs
        self.project, self.path = project.replace(runs={}) if project.runs else project, path
        self.history = UndoHistory(self.project)
        self._saved = None if modified else self.history.present
        self._saved_runs, self._was_trained = _extents(project.runs), False
        self.opened_runs = set(project.runs)  # the families whose runs came with it
        self._playback.take_up(self.project, runs, paused=True)
        self.opened.emit()
        self.changed.emit()

    @property
    def modified(self) -> bool:
        return self.history.present is not self._saved or self.trained

    @property
    def trained(self) -> bool:
        """Whether training has given a result that the file does not hold."""
        return any(self._holds_work(family) for family in self._playback.runs)

    def _holds_work(self, family: str) -> bool:
        run = self._playback.runs.get(family)
        if not (run and run.end and run.setup.trains):
            return False
        return _extent(run) != self._saved_runs.get(family) and not repeats(self.project, run)

    def saved_project(self) -> Project:
        """With the runs as they stand."""
        runs = {key: run.for_saving() for key, run in self._playback.runs.items() if run.end}
        return self.project.replace(runs=runs)

    def mark_saved(
        self,
        path: Path,
        version: Version[Project] | None = None,
        runs: Mapping[str, Run] | None = None,
    ) -> None:
        """`version` and `runs` are those that were written, if there may have been others since."""
        self.path, self._saved = path, version or self.history.present
        self._saved_runs = _extents(self._playback.runs if runs is None else runs)
        self._was_trained = self.trained
        self.changed.emit()

    def commit(
        self, project: Project, label: Message, gesture: Hashable = None, runs: Runs | None = None
    ) -> None:
        """An edit. It may also put other `runs` in the place of the present ones."""
        project, replaced = self._sparing_hidden_runs(project), frozenset(runs or ())
        if not self.history.merges(gesture):
            self._keep_runs(self.project.differing_runs(project) | replaced)
        self.history.record(project, label, gesture, replaced, self.project.workspace)
        self.show(project, runs)

    def follow_lesson(self, project: Project, label: Message, runs: Runs) -> None:
        """A lesson's own scene leaves nothing to save, unless it replaces a run worth keeping."""
        replaced = [
            run for family, run in self._playback.runs.items() if family in runs and run.end
        ]
        if not any(run.setup.trains or run.marks for run in replaced):
            self.amend(project, runs)
            return
        only_followed = self.history.present is self._saved and all(
            repeats(self.project, run) and run.setup.family not in self._saved_runs
            for run in replaced
        )
        self.commit(project, label, runs=runs)
        if only_followed:
            self._saved = self.history.present
            self.changed.emit()

    def amend(self, project: Project, runs: Runs | None = None) -> None:
        """Finish the last edit with work that followed from it. It is not a step of its own."""
        project, saved = self._sparing_hidden_runs(project), self.history.present is self._saved
        self.history.amend(project)
        if saved:
            self._saved = self.history.present
        self.show(project, runs)

    def show(self, project: Project, runs: Runs | None = None) -> None:
        """For a change of layout or workspace, which is saved but is not an edit."""
        self.project = project
        if runs:
            self._playback.take_up(project, runs)
        else:
            self._playback.send(project)
        self.changed.emit()

    def undo(self) -> None:
        undone = self.history.present
        if earlier := self.history.earlier:
            families = self._leave_for(earlier, undone)
            # It shows the workspace where the undone edit was made. Within one, a choice of
            # network is an edit too.
            shown = undone.project.workspace
            if FAMILIES[undone.begun_in].switch == FAMILIES[shown].switch:
                shown = undone.begun_in
            self._return_to(self.history.undo().replace(workspace=shown), families)

    def redo(self) -> None:
        if later := self.history.later:
            families = self._leave_for(later, later)
            self._return_to(self.history.redo(), families)

    def last_run_of(self, project: Project) -> Run | None:
        """The run that the project's settings had when an edit last replaced them."""
        kept = (each.runs.get(project.workspace) for each in reversed(self.history.versions))
        runs = (entry[0] for entry in kept if entry and entry[0])
        return next((run for run in runs if run.is_of(project.setup, project.seed)), None)

    def _sparing_hidden_runs(self, project: Project) -> Project:
        moved = [family for family, run in self._playback.runs.items() if run.end]
        return project.keeping_seeds(self.project, moved)

    def _leave_for(self, target: Version[Project], edit: Version[Project]) -> set[str]:
        families = self.project.differing_runs(target.project) | edit.replaced_runs
        self._keep_runs(families)
        return families

    def _return_to(self, project: Project, families: set[str]) -> None:
        kept = self.history.present.runs
        runs = {family: kept[family][0] if family in kept else None for family in families}
        self.show(project.replace(layout=self.project.layout), runs)

    def _keep_runs(self, families: set[str]) -> None:
        present, kept = self._playback.runs, {}
        for family in families:
            run = present[family].with_few_keyframes() if family in present else None
            kept[family] = run, saved_bytes((run.present, run.keyframes), set()) if run else 0
        self.history.keep_runs(kept)

    def _on_advanced(self) -> None:
        if (trained := self.trained) != self._was_trained:
            self._was_trained = trained
            self.changed.emit()


def _extent(run: Run) -> tuple[int, ...]:
    """With the project's settings, this tells one saved run from another."""
    return run.position, run.end, *run.marks[-1:]


def _extents(runs: Mapping[str, Run]) -> dict[str, tuple[int, ...]]:
    return {family: _extent(run) for family, run in runs.items() if run.end}
