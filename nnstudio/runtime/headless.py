"""`nnstudio run` and `nnstudio predict`: a project's run, without a window."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nnstudio.core.messages import InputError, Joined
from nnstudio.core.table import Table
from nnstudio.core.work import finished
from nnstudio.families import FAMILIES
from nnstudio.files.sheet import Ambiguous, Reading
from nnstudio.files.source import open_source
from nnstudio.project.file import SUFFIX, is_project, load, save
from nnstudio.project.project import Project
from nnstudio.runtime.player import Player


def run_file(options: Namespace) -> str:
    """A saved run goes on from its end, unless the options make it another run."""
    path = Path(options.file)
    if options.save and options.save.suffix.lower() != SUFFIX:
        raise InputError("A project is saved as a {suffix} file.", suffix=SUFFIX)
    bare = not is_project(path)
    saved = _bare_project(path, options) if bare else load(path)
    project = _overridden(saved, options, bare)
    family, run = project.workspace, project.runs.get(project.workspace)
    player = Player(project, None if family in project.differing_runs(saved) else run)
    player.go_to(player.timeline.end)
    if options.save:  # through the player, which leaves keyframes to scrub from
        while player.engine.judge():
            pass
        player.go_to(max(player.timeline.end, player.engine.outcome_position()))
    facts, verdict = finished(player.engine.concluding()), player.engine.verdict()
    assert verdict is not None
    if options.save:
        runs = project.runs | {family: player.recorded().for_saving()}
        save(project.replace(runs=runs), options.save)
    sentence = f"{verdict.headline}. {verdict.evidence}"
    if options.json:
        return json.dumps({**facts, "verdict": sentence, "advice": str(verdict.advice)})
    remarks = []
    if bare and hasattr(command := FAMILIES[family].part("command"), "remarks"):
        remarks = command.remarks(facts, options, project.seed)
    return "\n".join([sentence, str(verdict.advice), *remarks]).strip()


def _bare_project(path: Path, options: Namespace) -> Project:
    """Of the last family that declares one of the options, or else of the first."""
    named = [
        key
        for key, family in FAMILIES.items()
        if any("borrowed" not in family.options[name] for name in _given(options, key))
    ]
    family = FAMILIES[named[-1] if named else Project().workspace]
    with _naming_options(["part", "decimal", *family.options]):
        return Project().with_setup(family.part("command").setup_from(path, options))


@contextmanager
def _naming_options(names: list[str]) -> Iterator[None]:
    """A question about a file is answered here by an option, and not by an argument."""
    try:
        yield
    except Ambiguous as question:
        how = [f"Give --{question.setting}."] if question.setting in names else []
        raise InputError(Joined(question.message, *how)) from None


def _overridden(project: Project, options: Namespace, bare: bool) -> Project:
    family, setup = FAMILIES[project.workspace], project.setup
    seed = project.seed if options.seed is None else options.seed
    project = project.replace(seed=seed).keeping_seeds(project, project.runs)
    for name in (name for key in FAMILIES for name in _given(options, key)):
        if name not in family.options:
            raise InputError(
                "--{option} does not apply to a {workspace} project.",
                option=name,
                workspace=family.title,
            )
    if bare or _given(options, family.key):
        if hasattr(command := family.part("command"), "overridden"):
            setup = command.overridden(setup, options, seed, bare)
        elif not bare:
            raise InputError(
                "A project has its data already. These options are for a table of data."
            )
    return project.with_setup(finished(family.engine_type.preparing(setup)))


def _given(options: Namespace, family: str) -> list[str]:
    return [name for name in FAMILIES[family].options if getattr(options, name) is not None]


def answers_for(options: Namespace) -> Table:
    """By the saved run that has trained, of the workspace on screen if several have."""
    project = load(options.project)

    def answered(player: Player) -> Table:
        reading = Reading(part=options.part, decimal=options.decimal)
        answer_rows = FAMILIES[player.project.workspace].part("answers").answer_rows
        with _naming_options(["part", "decimal"]):
            return answer_rows(player.engine.frame(), open_source(options.rows), reading)

    if project.setup.answers_untrained:
        return answered(Player(project))
    for key in sorted(project.runs, key=lambda key: key != project.workspace):
        if project.setup_of(key).trains:
            player = Player(project.replace(workspace=key), project.runs[key])
            engine, end = player.engine, player.timeline.end
            if not engine.position:  # it was only rewound
                player.go_to(end)
            elif engine.position < end:
                moment = player.snapshot().clock
                print(f"nnstudio: the run was saved at {moment}, before its end.", file=sys.stderr)
            if engine.position:
                return answered(player)
    raise InputError(
        "“{name}” holds no trained network. Train it in the window and save it, or use "
        "nnstudio run with --save.",
        name=options.project.name,
    )
