"""An assignment on a student's own files, from the import to the report."""

import numpy as np
import pytest

from nnstudio.content.learning_projects import built_in
from nnstudio.core.values import replace_at
from nnstudio.families.layered.analysis.cross_validation import cross_validate
from nnstudio.ui.asked_rows import asked_rows
from tests.journeys.dialogs import start_import
from tests.journeys.reporting import add, hand_in, look
from tests.journeys.test_exporting import export
from tests.journeys.test_importing import finish
from tests.journeys.test_learning import start

SOILS = {"clay": -1, "sand": 0, "loam": 1}


def write_fields(path, count, seed, columns):
    """The grade follows the rain, the warmth and the soil. It gives each row's grade."""
    rng, rows = np.random.default_rng(seed), []
    for k in range(count):
        (rain, warmth), soil = rng.normal(size=2), rng.choice(list(SOILS))
        worth = rain + warmth + SOILS[soil] + rng.normal(0, 0.2)
        rows.append(
            {
                "field": f"F{k}",
                "rain": "" if k % 15 == 7 else f"{600 + 90 * rain:.1f}",
                "warmth": f"{14 + 3 * warmth:.2f}",
                "soil": soil,
                "grade": str(1 + np.digitize(worth, (-0.8, 0.8))),
            }
        )
    lines = [columns, *([row[name] for name in columns] for row in rows)]
    path.write_text("\n".join(",".join(line) for line in lines))
    return [row["grade"] for row in rows]


def choose_best(user, view, setting):
    user.choose("Vary", setting, view)
    user.settle()
    outcome = view.result
    place = outcome.mean[1].argmax()
    assert f"is {outcome.values[place]:g}, with a held-out score" in view.caption.text()
    entry = add(user, "training-experiments", tick=["The view"])
    assert entry.title == f"Cross-validation of “{setting}”"
    user.click_plot(view.plot, view._across(outcome.values)[place], outcome.mean[1, place])
    user.settle()
    assert view.result is outcome
    return outcome.values[place]


def test_own_files_are_learnt_tested_and_handed_in(user, tmp_path):
    names = ["rain", "warmth", "soil", "grade"]
    write_fields(tmp_path / "fields.csv", 150, 0, names)
    tested = write_fields(tmp_path / "test.csv", 45, 1, names[::-1])
    wanted = write_fields(tmp_path / "new.csv", 10, 2, ["field", *names[:3]])

    # 1. A table with gaps, a text column and class codes, and its test file.
    start(user)
    dialog = start_import(user, tmp_path / "fields.csv")
    user.click("Fill the gaps", dialog)
    finish(user, dialog)
    alone = user.project.learning
    assert alone.data.classes == ("1", "2", "3")
    dialog = start_import(user, tmp_path / "test.csv")
    assert dialog.status.text().startswith("45 rows become the whole test part")
    finish(user, dialog)
    user.click("Remove the test file")
    assert user.project.learning == alone
    user.press("Ctrl+Z")
    user.settle()
    assert user.frame.problem.test_rows.tolist() == list(range(150, 195))

    # 2. The hidden size and the decay, by cross-validation.
    view = look(user, "training-experiments")
    user.click("Cross-validation", view)
    size = choose_best(user, view, "Hidden neurons")
    assert user.project.learning.design.hidden_sizes == (size,)
    decay = choose_best(user, view, "Decay")
    assert user.project.learning.trainer.decay == decay

    # 3. Scores, the confusion matrix, and the answers for new rows.
    add(user, "scores")
    add(user, "confusion")
    counts = user.frame.problem.results(user.frame.network).confusion(test=True)
    assert counts.sum(axis=1).tolist() == [tested.count(grade) for grade in "123"]
    assert counts.trace() > 0.75 * 45
    finish(user, start_import(user, tmp_path / "new.csv"))
    user.wait(lambda: len(asked_rows(user.studio).rows) == 10)
    user.settle()
    export(user, tmp_path / "answers.csv", "Ask", "Save numbers")
    header, *lines = (tmp_path / "answers.csv").read_text("utf-8-sig").splitlines()
    assert header == "field,rain,warmth,soil,class," + ",".join(
        f"output for class {k}" for k in "123"
    )
    rows = [line.split(",") for line in lines]
    assert [row[0] for row in rows] == [f"F{k}" for k in range(10)]
    assert sum(row[4] == grade for row, grade in zip(rows, wanted, strict=True)) >= 7
    page = hand_in(user, tmp_path / "lab.html")
    for words in ("Test file: test", "Accuracy of the baseline", "Held out", "Folds: 5"):
        assert words in page.text


def test_the_hidden_size_and_the_decay_are_cross_validated_together(user):
    setup = replace_at(built_in("iris"), "stop.epochs", 10)
    start(user, setup)
    user.menu("experiments", "Cross-validation")
    view = look(user, "training-experiments")
    user.choose("Vary", "Hidden neurons and decay", view)
    user.type("Values", "1 4", view)
    user.settle()
    outcome, decays = view.result, (0, 0.1, 1, 10)
    alone = [
        cross_validate(replace_at(setup, "trainer.decay", decay), "hidden", [1, 4]).mean[1]
        for decay in decays
    ]
    assert outcome.mean == pytest.approx(np.array(alone))
    series, place = outcome.best_point
    assert outcome.mean[series, place] == pytest.approx(np.max(alone))
    assert f"on the curve “Decay {decays[series]:g}”" in view.caption.text()
    user.click_plot(view.plot, view._across(outcome.values)[1], outcome.mean[3, 1])
    user.settle()
    chosen = user.project.learning
    assert (chosen.design.hidden_sizes, chosen.trainer.decay) == ((4,), 10)
    assert view.result is outcome
    user.click("Cross-validation", view)
    user.settle()
    assert view.options.kind != "hidden-and-decay"
