"""Bidirectional, Hamming and Boltzmann networks, in the window alone."""

import numpy as np
from PySide6.QtWidgets import QMenu

from nnstudio.ui.files.import_dialog import ImportDialog
from nnstudio.ui.theme import GREEN
from tests.journeys.dialogs import pick, shown
from tests.journeys.reporting import add, hand_in, look


def choose(user, network):
    user.choose("Network", network)
    user.settle()


def run(user):
    user.studio.arrange(speed=None)
    user.settle()
    user.press("Space")
    user.wait(lambda: user.studio.snapshot.ending and not user.studio.playback.running)
    user.settle()


def is_green(user):
    return GREEN in user.window.verdict.headline.styleSheet()


def click_pattern(user, side, place):
    sheet = look(user, "memory-patterns").editors[side].sheet
    user.click_at(sheet, sheet.tile_box(place).center())
    user.settle()


def retype(user, side, text, form=None):
    editor = look(user, "memory-patterns").editors[side]
    user.click("Clear", editor)
    if form:
        user.choose("Written as", form, editor)
    user.type("New patterns", text, editor)
    user.settle()


def test_a_class_compares_the_memories_and_hands_in_one_report(user, tmp_path):
    choose(user, "Bidirectional memory")
    retype(user, "left", "OX")
    assert "the left side has 2 and the right side 3" in user.verdict and not is_green(user)
    retype(user, "right", "TL")
    user.type("Noise", 0.1)
    for side in ("left", "right"):
        click_pattern(user, side, 1)
        run(user)
        assert "stored pair “X ↔ L”" in user.verdict and is_green(user)
        assert user.frame.recall.side == side
        add(user, "two-layers", title=f"From the {side}")
    for key in ("memory-patterns", "pair-pictures", "memory-weights"):
        assert add(user, key).content

    choose(user, "Hamming network")
    assert user.project.memories.patterns.names == ("O", "X")
    user.choose("Example", "Ten digits")
    click_pattern(user, "left", 7)
    run(user)
    assert "“7” wins" in user.verdict
    iterations = look(user, "maxnet-iterations").table().rows
    assert np.flatnonzero(iterations[-1][1:]).tolist() == [7] and iterations[0][8] == 35 - 7
    add(user, "maxnet-iterations")
    user.type("Values", "0.2 0.3", user.view("against-hopfield"))
    outcome = look(user, "against-hopfield").result
    assert outcome.values.tolist() == [0.2, 0.3] and (outcome.low[0] > outcome.high[1:]).all()
    add(user, "against-hopfield")

    choose(user, "Boltzmann machine")
    assert user.project.memories.patterns.names == ("000", "011", "101", "110")
    run(user)
    assert user.verdict.startswith("Learnt") and is_green(user)
    for name, data, model in look(user, "distribution").table().rows:
        assert data == (0.25 if name.count("1") % 2 == 0 else 0) and abs(data - model) < 0.1
    assert sum(tile.caption != "new" for tile in look(user, "dreams").tiles) >= 22
    sizes = look(user, "hidden-size").result
    assert sizes.values.tolist() == [1, 2, 4, 8]
    assert sizes.mean[0, 0] > sizes.mean[0, 1] > 0.3 > 0.1 > sizes.mean[0, 2:].max()
    add(user, "hidden-size")

    page = hand_in(user, tmp_path / "memories.html")
    for words in (
        "From the left",
        "From the right",
        "MAXNET",
        "Hamming network",
        "divergence after",
    ):
        assert words in page.text


def test_patterns_follow_the_choice_and_each_network_shows_only_its_own_views(user):
    user.type("Letters", "ATX", look(user, "patterns"))
    user.settle()
    hopfield = user.project.recurrent
    choose(user, "Bidirectional memory")
    setup = user.project.memories
    assert setup.patterns.grid == (10, 10) and setup.partners.names == ("A", "T", "X")
    assert user.window.transport.switches["recurrent"].isChecked()
    menu = QMenu(user.window)
    user.window.page.list_views(menu)
    titles = {action.text() for action in menu.actions()}
    assert "Layers" in titles and not titles & {"Bifurcation", "MAXNET", "Generated states"}
    user.click("Learning")
    user.click("Dynamics")
    assert user.project.workspace == "memories"
    choose(user, "Hopfield")
    assert user.project.recurrent is hopfield
    choose(user, "Hamming")
    user.type("New patterns", "O", look(user, "memory-patterns").editors["left"])
    choose(user, "Hopfield")
    assert [pattern.name for pattern in user.project.recurrent.memory.stored] == list("ATXO")
    user.press("Ctrl+Z")
    assert user.project.recurrent == hopfield
    assert user.control("Network").currentText() == "Hamming network"
    for _ in range(3):
        user.press("Ctrl+Z")
    assert user.project.workspace == "memories" and user.project.memories.paired
    user.press("Ctrl+Z")
    assert user.project.workspace == "recurrent" and user.project.recurrent == hopfield


def test_names_are_recalled_from_a_misspelling_and_a_drawn_cue_may_end_badly(user):
    choose(user, "Bidirectional memory")
    retype(user, "left", "Anna, <b>Jan", "Names")
    retype(user, "right", "5521 8034", "Names")
    user.type("Typed cue", "8934")
    run(user)
    layers = look(user, "two-layers").layers
    assert [layers[side].reading.text() for side in layers] == ["<b>Jan", "8034"]
    user.type("Typed cue", "too long")
    assert "at most 4 characters" in user.notice
    pad = layers["left"].pad
    user.click_at(pad, pad.cell_box(0).center())
    user.settle()
    assert user.project.memories.cue.side == "left" and user.studio.snapshot.position == 0
    assert layers["left"].reading.text() == "?b>Jan"
    user.choose("Example", "Pairs of letters")
    user.type("Noise", 1)
    run(user)
    assert user.verdict.startswith("Inverse") and not is_green(user)


def test_maxnet_is_stepped_by_hand_and_a_tie_is_named(user):
    choose(user, "Hamming")
    retype(user, "left", "111000 110011 000111 101010", "Rows")
    user.type("Typed cue", "110001")
    user.settle()
    for _ in range(2):
        user.press("Right")
        user.settle()
    assert "max(0, 4 − 0.25·(5 + 2 + 2)) = 1.75" in look(user, "memory-explain").text.toPlainText()
    user.type("Typed cue", "111010")
    run(user)
    assert "share 5 of 6 pixels with the cue: “111000”, “101010”" in user.verdict
    assert not is_green(user)
    user.type("Inhibition", 0.5)
    user.settle()
    assert "must be below 1/3" in user.verdict


def test_a_large_machine_says_what_it_cannot_show_and_takes_a_file(user, tmp_path):
    choose(user, "Boltzmann")
    rows = np.random.default_rng(0).integers(0, 2, (5, 20))
    np.savetxt(tmp_path / "rows.csv", rows, "%d", ",")
    user.click("Import…", look(user, "memory-patterns").editors["left"])
    pick(user, tmp_path / "rows.csv")
    dialog = shown(user, ImportDialog)
    user.settle()
    user.click("Import", dialog)
    user.settle()
    assert np.array_equal(user.project.memories.patterns.pixels, 2 * rows - 1)
    user.type("Hidden neurons", 12)
    user.type("Epochs", 50)
    run(user)
    assert user.verdict.startswith("Patterns stored") and "does not prove" in user.verdict
    assert "too many states" in look(user, "distribution").reason.text()
    assert look(user, "divergence").table().headers[1] == "Reconstruction error"


def test_a_lists_grid_is_resized_and_a_stroke_is_one_step_of_undo(user):
    choose(user, "Hamming network")
    editor, before = look(user, "memory-patterns").editors["left"], user.project.memories.patterns
    rows, columns = editor.grid.sides
    rows.setFocus()
    user.keys(rows, 0)
    assert user.notice and rows.value() == before.grid[0]
    columns.setFocus()
    user.keys(columns, 2 * before.grid[1])
    user.settle()
    stretched = user.project.memories.patterns
    assert (stretched.pixels == before.pixels.repeat(2, axis=1)).all()
    pad = editor.chosen.pad
    user.drag(pad, pad.cell_box(0).center(), pad.cell_box(stretched.size - 1).center())
    user.settle()
    assert (user.project.memories.patterns.pixels != stretched.pixels).sum() > 1
    user.press("Ctrl+Z")
    assert user.project.memories.patterns == stretched


def test_the_networks_menu_takes_typed_patterns_along_but_not_the_example(user):
    def through_the_menu(network):
        user.menu("networks", network)
        user.settle()

    through_the_menu("Hopfield memory")
    through_the_menu("Hamming network")
    assert user.project.memories.patterns.names == tuple("0123456789")
    through_the_menu("Hopfield network, asynchronous")
    user.type("Letters", "147", look(user, "patterns"))
    user.settle()
    typed = user.project.recurrent
    through_the_menu("Hamming network")
    pixels = [pattern.pixels for pattern in typed.memory.stored]
    assert np.array_equal(user.project.memories.patterns.pixels, pixels)
    through_the_menu("Hopfield memory")
    assert user.project.recurrent == typed

    through_the_menu("Chaotic network")
    through_the_menu("Hamming network")
    through_the_menu("Hopfield memory")
    assert np.array_equal([each.pixels for each in user.project.recurrent.memory.stored], pixels)
    user.type("Letters", "8", look(user, "patterns"))
    through_the_menu("Hamming network")
    assert user.project.memories.patterns.names == tuple("147")
