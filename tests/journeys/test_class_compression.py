"""A picture is compressed in several ways, and Hebbian neurons are watched, in the window alone."""

import numpy as np
import pytest
from PIL import Image

import nnstudio as nn
from nnstudio.core.blocks import Description
from nnstudio.ui.widgets.picture_row import Captioned, PictureRow
from tests.journeys.dialogs import start_import
from tests.journeys.reporting import add, hand_in, look, run_to_the_end, step


def start(user):
    user.open(nn.Project(workspace="learning"))


def train_and_keep(user):
    panel = look(user, "reconstruction").panel
    run_to_the_end(user)
    user.click("Keep for comparison")
    kept = user.project.compressions[-1]
    assert kept.replace(description=Description(), picture_name="") == panel.result
    return kept


def test_a_picture_is_compressed_by_each_method_and_handed_in(user, tmp_path):
    start(user)
    user.choose("Data", "Picture of a lighthouse")
    user.type("Last epoch", 200)
    user.type("Hidden size", 25)
    long = train_and_keep(user)
    user.type("Hidden size", 12)
    short = train_and_keep(user)
    assert long.psnr > short.psnr + 5 and short.ratio == 65536 / (1024 * 12 + 13 * 64)

    user.choose("Method", "Hebb, Oja, Sanger")
    user.type("Neurons", 12)
    user.type("Last epoch", 800)
    sanger = train_and_keep(user)
    assert (sanger.method, sanger.ratio) == ("Sanger", short.ratio)
    assert sanger.psnr == pytest.approx(short.psnr, abs=0.5)
    assert look(user, "components").sheet.count == look(user, "codes").sheet.count == 12

    user.click("Self-organisation")
    user.choose("Data", "Picture of a lighthouse")
    user.choose("Method", "Neural gas")
    user.type("Neurons", 16)
    run_to_the_end(user)
    look(user, "codebook")
    user.click("Keep for comparison")
    codebook = user.project.compressions[-1]
    assert codebook.ratio > sanger.ratio and codebook.psnr < sanger.psnr

    titles = [each.title for each in look(user, "kept-pictures").pictures.pictures]
    assert titles[2:] == ["Autoencoder, 12 neurons", "Sanger, 12 neurons", "Neural gas, 16 neurons"]
    add(user, "kept-pictures")
    axis = look(user, "psnr-ratio").plot.getAxis("bottom")
    assert axis.labelText == "Compression ratio (Picture of a lighthouse)"
    add(user, "psnr-ratio")
    page = hand_in(user, tmp_path / "report.html")
    assert len(page.pictures) == 2 and "Settings." not in page.text
    for settings in ("Layers: 64–25–64", "Layers: 64–12–64", "Last epoch: 800", "Final radius"):
        assert page.text.count(settings) == 1
    user.choose("Remove", "Autoencoder, 25", look(user, "kept-pictures"))
    assert long not in user.project.compressions
    user.menu("edit", "Undo")
    assert long in user.project.compressions


def test_a_colour_picture_of_any_size_is_imported_and_its_code_varied(user, tmp_path):
    y, x = np.mgrid[:67, :90]
    pixels = np.dstack([2 * x, 3 * y, 127 + 120 * np.sin(x * y / 90)]).astype(np.uint8)
    Image.fromarray(pixels).save(tmp_path / "own.png")
    start(user)
    dialog = start_import(user, tmp_path / "own.png")
    assert "108 blocks of 192 numbers" in dialog.status.text()
    user.click("Import", dialog)
    user.type("Block size", 4)
    panel = look(user, "reconstruction").panel
    assert np.array_equal(panel.result.original, pixels) and user.frame.setup.sizes == (48, 12, 48)
    untrained = panel.result.psnr
    run_to_the_end(user)
    assert panel.result.psnr > untrained + 15

    user.type("Last epoch", 60)
    outcome = look(user, "training-experiments").table()
    sizes, decibels = np.array([row[:2] for row in outcome.rows], float).T
    assert sizes[-1] == 25 and decibels[-1] > decibels[3] > decibels[0]


def test_a_table_or_drawings_need_no_target(user, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b,c\n3,6,3.5\n2,4,1.5\n1,2,2.5\n7,14,0.5\n5,10,2\n")
    (tmp_path / "drawn.txt").write_text("T\n###\n.#.\n.#.\n\nL\n#..\n#..\n###\n")
    start(user)
    user.choose("Method", "Autoencoder")
    user.click("Import", start_import(user, tmp_path / "rows.csv"))
    run_to_the_end(user)
    rows = look(user, "reconstruction").table().rows
    assert rows[:, 3:] == pytest.approx(rows[:, :3], abs=1e-3)
    user.click("Import", start_import(user, tmp_path / "drawn.txt"))
    run_to_the_end(user)
    original, _, rebuilt = np.hsplit(look(user, "reconstruction").sheet.tile(0).pixels, [3, 4])
    assert rebuilt == pytest.approx(original, abs=0.1)


def test_the_weight_vector_turns_to_the_axis_and_troubles_are_named(user):
    start(user)
    user.choose("Example", "Oja's rule")
    view = look(user, "weight-vectors")
    assert look(user, "data").table().rows.shape == (200, 2)
    step(user, 3)
    assert "Δw₁₁ = 0.002·" in look(user, "worked-step").text.toPlainText()
    assert view.cloud.angles[0] > 45
    run_to_the_end(user)
    assert view.cloud.angles[0] < 1 and user.studio.snapshot.verdict.name == "solved"
    user.click("Centre the data")
    run_to_the_end(user)
    assert view.cloud.angles[0] > 45 and user.studio.snapshot.verdict.name == "uncentred"
    user.choose("Trainer", "Hebb")
    run_to_the_end(user)
    assert view.cloud.lengths[0] > 1000 and user.studio.snapshot.verdict.name == "unbounded"


def test_a_picture_of_ones_own_follows_to_the_other_workspace_and_back(user):
    picture = nn.picture_data(np.random.default_rng(0).integers(256, size=(32, 32), dtype=np.uint8))
    setup = nn.suited_setup(picture.replace(name="mine"))
    user.open(nn.Project(learning=setup, workspace="learning"))
    user.menu("networks", "Neural gas")
    assert user.project.workspace == "competitive" and user.project.setup.data is setup.data
    user.open(nn.Project(competitive=user.project.setup, workspace="competitive"))
    user.menu("networks", "Hebb")
    assert user.project.learning.data is setup.data
    assert user.project.learning.stop.epochs <= 10 * user.project.layout.speed


def test_no_words_under_many_pictures_are_cut_short(qtbot):
    qtbot.addWidget(row := PictureRow())
    pixels = np.zeros((64, 64, 1), np.uint8)
    row.show_pictures(
        [Captioned(pixels, "Autoencoder, 25 neurons", "ratio 3.75, PSNR 26.5 dB")] * 6
    )
    for size in ((580, 320), (400, 300), (1200, 300)):
        row.resize(*size)
        assert row.arrangement().fits and 64 * row.arrangement().zoom > 60


def test_a_new_picture_replaces_the_old_one_in_the_other_workspace(user):
    rng = np.random.default_rng(0)
    old, new = (
        nn.picture_data(rng.integers(256, size=(32, 32), dtype=np.uint8), name=name)
        for name in ("old", "new")
    )
    user.open(nn.Project(learning=nn.suited_setup(old), workspace="learning"))
    user.menu("networks", "Neural gas")
    user.type("Block size", 4)
    user.menu("networks", "Autoencoder")
    assert user.project.learning.data is old  # the same picture keeps its own blocks
    user.open(user.project.replace(learning=nn.suited_setup(new)))
    user.menu("networks", "Neural gas")
    assert user.project.competitive.data is new
    user.menu("edit", "Undo")
    assert user.project.competitive.data.name == "old"
