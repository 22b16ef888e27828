import csv
import json

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.content.learning_projects import built_in
from nnstudio.core.values import replace_at
from nnstudio.families.layered.edits import suited_setup
from nnstudio.runtime.player import Player


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        status, printed = main(words), capsys.readouterr()
        return printed.err if status else printed.out

    return run


@pytest.fixture
def ask(command, tmp_path):
    def answers(setup, rows):
        nn.save(nn.Project(learning=setup, workspace="learning"), "lab.nnstudio")
        command("run", "lab.nnstudio", "--save", "trained.nnstudio")
        (tmp_path / "rows.csv").write_text(rows, "utf-8")
        printed = command("predict", "trained.nnstudio", "rows.csv")
        return (
            printed if printed.startswith("nnstudio:") else list(csv.reader(printed.splitlines()))
        )

    return answers


@pytest.mark.parametrize(
    "rows",
    [
        "5.1,3.5,1.4,0.2\n6.3,3.3,6.0,2.5\n",
        "id;Petal width;petal length;sepal width;sepal length\n"
        "A;0,2;1,4;3,5;5,1\nB;2,5;6;3,3;6,3\n",
    ],
)
def test_rows_are_answered_in_the_users_units_by_name_or_by_position(ask, rows):
    header, *answers = ask(built_in("iris"), rows)
    assert header == ["class", "setosa", "versicolor", "virginica"]
    assert [row[0] for row in answers] == ["setosa", "virginica"]
    expected = nn.train_setup(built_in("iris")).results.outputs[[0, 100]]
    assert np.array(answers)[:, 1:].astype(float) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("sepal length,sepal width,petal length\n1,2,3\n", "no column named “petal width”"),
        ("1.5,2.5,3.5\n4.5,5.5,6.5\n", "takes 4 columns, but the rows have 3"),
        ("1.5,2.5,3.5,4.5\n1.5,?,3.5,4.5\n", "Row 2"),
    ],
)
def test_rows_that_do_not_fit_are_refused_with_the_cause(ask, rows, cause):
    assert cause in ask(built_in("iris"), rows)


def test_text_columns_are_coded_as_in_training(ask, tmp_path):
    lines = [
        f"{town},{area},{area * price}"
        for area in range(30, 90, 2)
        for town, price in [("Łódź", 5), ("Kraków", 9)]
    ]
    (tmp_path / "flats.csv").write_text("\n".join(["town,area,price", *lines]), "utf-8")
    setup = suited_setup(nn.read_dataset("flats.csv"))
    header, *answers = ask(setup, "area,town\n50,kraków\n50,Łódź\n")
    assert header == ["price"]
    assert [float(row[0]) for row in answers] == pytest.approx([450, 250], rel=0.05)
    assert "“Gdańsk”, which is not in the training data" in ask(setup, "area,town\n50,Gdańsk\n")


def test_a_series_is_forecast(ask):
    setup = built_in("sunspots")
    rows = "year,sunspot number\n" + "".join(f"{t:g},{y}\n" for t, y in setup.data.rows()[:30])
    _, *answers = ask(setup, rows)
    assert answers[0] == ["1700", "", ""]
    expected = nn.train_setup(setup).results.outputs[9:30, 0]
    assert [float(row[1]) for row in answers[9:]] == pytest.approx(expected)


def test_the_saved_run_is_used_and_never_trained_again(ask, command, tmp_path):
    xor = "0,0\n0,1\n1,0\n1,1\n"
    assert [row[0] for row in ask(nn.LearningSetup(), "x1,x2\n" + xor)] == ["class", *"0110"]
    assert "holds no trained network" in command("predict", "lab.nnstudio", "rows.csv")
    project = nn.load("trained.nnstudio")
    nn.save(replace_at(project, "learning.trainer.rate", 0), "stopped.nnstudio")
    assert json.loads(command("run", "stopped.nnstudio", "--json"))["diagnosis"] == "solved"
    assert command("predict", "stopped.nnstudio", "rows.csv", "-o", "out.csv") == ""
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("class,")
    assert "of their own" in command("predict", "stopped.nnstudio", "rows.csv", "-o", "rows.csv")
    fresh = json.loads(command("run", "stopped.nnstudio", "--json", "--seed", "1"))
    assert fresh["diagnosis"] != "solved"


def test_a_recurrent_run_is_saved_at_its_outcome(command, tmp_path):
    (tmp_path / "w.txt").write_text("[0 1; 1 0]")
    said = command("run", "w.txt", "--start", "-1 1", "--save", "w.nnstudio")
    assert nn.load("w.nnstudio").runs["recurrent"].present.state["x"].tolist() == [1, 1]
    assert command("run", "w.nnstudio") == said
    assert "saved as a .nnstudio file" in command("run", "w.txt", "--save", "w.txt")


def test_a_run_saved_before_its_end_says_so_and_a_rewound_one_answers_from_its_end(ask, capsys):
    final = ask(nn.LearningSetup(), "x1,x2\n0,1\n")[1]
    project = nn.load("trained.nnstudio")
    for position in (24, 0):
        player = Player(project, project.runs["learning"])
        player.go_to(position)
        nn.save(project.replace(runs={"learning": player.recorded().for_saving()}), "back.nnstudio")
        assert main(["predict", "back.nnstudio", "rows.csv"]) == 0
        printed = capsys.readouterr()
        assert ("saved at epoch 2," in printed.err) == bool(position)
        assert (final[1] in printed.out) == (not position)
