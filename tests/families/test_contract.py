"""What every family and every trainer must do. One that is added to a list is tested here."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nnstudio as nn
from nnstudio.content.learning_projects import built_in, with_method
from nnstudio.core.compression import Compression, picture_data
from nnstudio.core.formulas import result
from nnstudio.core.values import same
from nnstudio.core.work import finished
from nnstudio.families import FAMILIES
from nnstudio.families.layered.edits import with_trainer
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.methods import METHODS as ALL_METHODS
from nnstudio.families.layered.trainers import GRADIENT_TRAINERS, Trainer
from nnstudio.families.layered.ui.explain import formulas, worked_paragraphs
from nnstudio.families.recurrent.memory.edits import store_again
from nnstudio.families.recurrent.memory.storage import stored
from nnstudio.project.importers import importers
from nnstudio.runtime.player import Player
from nnstudio.teaching.description import describe
from nnstudio.teaching.exercises import making_exercises
from nnstudio.teaching.gallery import LESSONS
from nnstudio.teaching.variants import Variants, variable_parts
from nnstudio.ui.workspace import workspaces
from tests.families.test_topics import check_question
from tests.families.trial_trainer import DampedNewton


@cache
def lesson_setups(family):
    chapters = FAMILIES[family].part("lessons").CHAPTERS.values()
    lessons = [lesson.lesson() for chapter in chapters for lesson in chapter]
    return {lesson.built_in: lesson.steps[-1].scene.setup for lesson in lessons}


def project_of(setup):
    return nn.Project(seed=5).with_setup(setup)


METHODS = {key: with_method(built_in("and"), key) for key in ALL_METHODS}
METHODS |= {kind.key(): with_trainer(built_in("and"), kind) for kind in GRADIENT_TRAINERS}
METHODS |= {kind.key(): with_trainer(METHODS["hebbian"], kind) for kind in (nn.Hebb, nn.Sanger)}
WITH_TRIAL = METHODS | {"trial": nn.LearningSetup().replace(trainer=DampedNewton())}
SETUPS = {
    **{key: family.setup_type.default() for key, family in FAMILIES.items()},
    **{name: setup for key in FAMILIES for name, setup in lesson_setups(key).items()},
    **{f"by {key}": setup for key, setup in METHODS.items()},
}


_BLACK = picture_data([[0, 0], [0, 0]], 2)
KEPT = (Compression.of("grey", 1, 2.0, _BLACK, _BLACK.inputs + 0.5),)


def each(setups):
    return pytest.mark.parametrize("setup", setups.values(), ids=list(setups))


def judged(player):
    while player.engine.judge():
        pass
    return player.snapshot()


def state(player):
    return player.engine.checkpoint().as_keyframe()


@each(SETUPS | {"trial": WITH_TRIAL["trial"]})
@settings(max_examples=3)
@given(detours=st.lists(st.integers(0, 400), min_size=2, max_size=5))
def test_a_seed_fixes_the_run_however_it_is_sliced(setup, detours):
    sliced, whole = Player(project_of(setup)), Player(project_of(setup))
    for position in (*detours, 301):
        sliced.go_to(position)
        sliced.snapshot()
    whole.go_to(301)
    assert whole.engine.position > 0
    assert state(sliced) == state(whole)


@each(SETUPS)
def test_a_run_is_saved_and_reopens_where_it_stood(setup, tmp_path, monkeypatch):
    player = Player(project_of(setup))
    player.go_to(100)
    project = player.project.replace(runs={setup.family: player.recorded().for_saving()})
    nn.save(project, tmp_path / "a")
    loaded = nn.load(tmp_path / "a")
    assert loaded == project
    nn.save(loaded, tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()

    with monkeypatch.context() as patch:
        patch.setattr(type(player.engine), "advance", None)  # it must not replay
        reopened = Player(loaded, loaded.runs[setup.family])
        assert reopened.recorded().present == player.recorded().present
    assert judged(reopened).verdict == judged(player).verdict
    for position in (250, 17, 100):
        reopened.go_to(position)
        player.go_to(position)
        assert state(reopened) == state(player)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_has_all_its_parts(family):
    setup = FAMILIES[family].setup_type.default()
    project = project_of(setup)
    description = describe(setup, 0)
    assert setup.family == family and description.facts and description.conventions
    assert all(importer.kind for importer in importers(project))
    assert all(map(callable, FAMILIES[family].part("warm_up").WARM_UPS))
    assert lesson_setups(family), "every family has a lesson"
    player = Player(project)
    finished(player.engine.concluding())
    assert player.engine.verdict().name in workspaces()[family].verdict_colours


@each({key: SETUPS[key] for key in FAMILIES} | WITH_TRIAL)
def test_a_question_accepts_its_own_answer_and_no_other(setup):
    project = project_of(setup)
    plan = Variants(2, variable_parts(project)[0])
    for exercise in finished(making_exercises(project, plan)):
        assert exercise.questions
        for question in exercise.questions:
            check_question(question)


def first_update(setup):
    engine = Player(project_of(setup)).engine
    while not ((step := engine.frame().step) and step.after):
        engine.advance(3)
    return engine.frame()


def test_each_trainer_has_a_formula_and_a_worked_step_of_its_own():
    by_trainer = {type(setup.trainer): setup for setup in WITH_TRIAL.values()}
    frames = [first_update(setup) for setup in by_trainer.values()]
    updates = {formulas(frame)[-1] for frame in frames}
    rules = {frame.setup.trainer.conventions(frame.network)[-1] for frame in frames}
    assert len(updates) == len(rules) == len(frames)
    for frame in frames:
        assert str(frame.setup.trainer.instability_remedy())
        assert type(frame.setup.trainer).worked_update is not Trainer.worked_update


@each(WITH_TRIAL)
def test_the_numbers_of_a_worked_step_are_the_runs(setup):
    frame = first_update(setup)
    step, paragraphs = frame.step, list(worked_paragraphs(frame, None))
    assert same(step.weights, first_network(setup, 5).flat)
    assert same(step.updated, frame.weights)
    assert result(step.fields[-1][0]) in "".join(paragraphs)
    last = -2 if setup.design.bias_mode == "off" else -1  # of the weights that learn
    assert result(frame.weights[last]) in paragraphs[-1]


@each(WITH_TRIAL)
def test_python_makes_the_same_run_as_the_engine(setup):
    setup = setup.replace(stop=setup.stop.replace(epochs=30))
    engine, fit = Player(project_of(setup)).engine, nn.train_setup(setup, 5).fit
    facts = finished(engine.concluding())
    assert engine.frame().network == fit.network
    assert (facts["diagnosis"], facts["error"]) == (fit.diagnosis, fit.errors[-1])
    assert fit.errors[-1] < fit.errors[0] or fit.diagnosis == "unbounded"  # as Hebb's rule is


@each(
    {key: SETUPS[key] for key in (*FAMILIES, "hamming", "boltzmann")}
    | {f"by {k}": setup for k, setup in METHODS.items()}
)
def test_the_views_that_are_open_at_first_draw(user, setup):
    user.open(project_of(setup))
    user.studio.playback.seek(120)
    kinds = workspaces()[setup.family].open_views(user.project)
    assert user.views_that_draw(kinds) == [kind.key for kind in kinds]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_listed_view_draws_for_one_of_the_lessons(user, family):
    left = list(workspaces()[family].views)
    quick = {"regime-map": {"cells": 4}}
    quick |= {key: {"repeats": 1} for key in ("experiments", "training-experiments")}
    scenes = [step.scene for lesson in LESSONS.values() for step in lesson.steps()]
    for scene in (scene for scene in scenes if scene.workspace == family):
        if wanted := [kind for kind in left if kind.key in scene.layout.views]:
            user.open(project_of(scene.setup).replace(layout=scene.layout))
            user.studio.arrange(options=quick)
            user.studio.playback.seek(120)
            drawn = user.views_that_draw(wanted)
            left = [kind for kind in left if kind.key not in drawn]
    learnt = stored(store_again(SETUPS["recall"], rule="widrow-hoff"))
    for setup in (learnt, *reversed(SETUPS.values())):  # for those that no lesson opens
        if left and setup.family == family:
            user.open(project_of(setup).replace(compressions=KEPT))
            user.studio.playback.seek(120)
            drawn = user.views_that_draw(left)
            left = [kind for kind in left if kind.key not in drawn]
    assert [kind.key for kind in left] == []
