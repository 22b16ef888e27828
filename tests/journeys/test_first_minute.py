"""The tour, the Networks and Experiments menus, and New."""

from PySide6.QtWidgets import QApplication

from nnstudio.content.lessons.tour import TOUR
from nnstudio.families import FAMILIES
from nnstudio.families.recurrent.edits import set_weights
from nnstudio.ui.application import opening_project


def test_the_first_launch_gives_a_tour_that_ends_in_a_choice(user):
    user.open(opening_project())
    assert opening_project().lesson is None
    user.press("Space")
    user.wait(lambda: user.studio.snapshot.ending)
    assert (user.frame.state == user.project.recurrent.memory.patterns[1].pixels).all()
    cue = user.project.recurrent.start
    user.click("Add noise")  # the run goes on by itself, so Space would now stop it
    user.wait(lambda: user.studio.playback.current and user.studio.snapshot.ending)
    assert (user.project.recurrent.start != cue).any()
    assert (user.frame.state == user.project.recurrent.memory.patterns[1].pixels).all()
    user.click("Next step")
    user.wait(lambda: len(user.frame.state) == 2 and user.frame.state[1] > 0.5)
    user.studio.edit_setup("Weight", lambda setup: set_weights(setup, {(0, 1): -1}))
    user.wait(lambda: user.frame.state[1] < -0.5)
    user.press("Ctrl+Z")
    user.click("Next step")
    user.settle()
    user.press("Space")
    user.wait(lambda: user.verdict.startswith("Solved"))
    user.click("Next step")
    user.click("Choose a lesson…")
    QApplication.activeModalWidget().reject()
    user.click("Close the tour")
    assert user.project.lesson is None and user.control("Method").isVisible()


def test_every_network_opens_by_its_name_and_is_ready_to_run(user):
    before = user.project.recurrent
    names = []
    for key, family in FAMILIES.items():
        for network in family.part("catalogue").NETWORKS:
            names.append(network.name.translated())
            user.menu("networks", names[-1])
            user.wait(lambda: user.studio.snapshot and user.studio.playback.current)
            assert user.project.workspace == key and user.studio.snapshot.position == 0
            user.press("Right")
            user.wait(lambda: user.studio.snapshot.position)
    for word in ("Perceptron", "Adaline", "asynchronous", "Kohonen", "Elman", "Boltzmann", "RBF"):
        assert any(word in name for name in names)
    for _ in names:
        user.menu("edit", "Undo")
    assert user.project.recurrent == before


def test_the_experiments_menu_opens_each_experiment(user):
    user.menu("experiments", "Capacity")
    assert user.view("experiments").options.kind == "capacity"
    user.menu("networks", "Multilayer")
    user.menu("experiments", "Race")
    assert user.project.layout.front[0] == "race"


def test_new_gives_a_network_without_links(user):
    user.press("Ctrl+N")
    assert not user.project.recurrent.network.weights.any()


def test_only_an_edited_network_is_mentioned_when_another_replaces_it(user):
    for name in ("Kohonen", "LVQ", "Neural gas"):
        user.menu("networks", name)
        assert not user.notice
    user.type("Epochs", 3)
    user.menu("networks", "Kohonen")
    assert "Undo" in user.notice


def test_choosing_a_network_closes_the_tour(user):
    user.open(TOUR.project())
    user.menu("networks", "Perceptron")
    assert user.project.lesson is None and user.project.workspace == "learning"
