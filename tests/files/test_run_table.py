"""`nnstudio run TABLE --target COLUMN`, and predicting with what it saves."""

import pytest

import nnstudio as nn
from nnstudio.cli import main


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [f"{'ab'[i % 2]},{'' if i == 5 else i % 2 + i / 100},{i % 3 / 2}" for i in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["kind,size,noise", *rows]))
    (tmp_path / "new.csv").write_text("noise,size\n0.5,1.2\n0.5,0.1\n0.5,?\n")


@pytest.mark.parametrize("column", ["kind", "1"])
def test_a_table_is_trained_on_saved_and_asked(capsys, column):
    assert (
        main(["run", "t.csv", "--target", column, "--missing", "fill", "--save", "p.nnstudio"]) == 0
    )
    assert nn.load("p.nnstudio").learning.data.gaps.tolist() == [[5, 0]]
    capsys.readouterr()
    assert main(["predict", "p.nnstudio", "new.csv"]) == 0
    answers = [line.split(",")[0] for line in capsys.readouterr().out.splitlines()]
    assert (answers[:3], len(answers)) == (["class", "b", "a"], 4)
    assert main(["run", "p.nnstudio", "--target", "size"]) == 2


@pytest.mark.parametrize(
    ("column", "cause"),
    [("kind", "Give --missing."), ("0", "numbered from 1 to 3"), ("z", "kind, size, noise")],
)
def test_a_question_names_its_option(capsys, column, cause):
    assert main(["run", "t.csv", "--target", column]) == 2
    assert cause in capsys.readouterr().err
