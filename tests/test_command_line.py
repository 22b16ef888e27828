import json
import subprocess
import sys

import pytest

import nnstudio as nn
from nnstudio.cli import main
from nnstudio.content.examples import four_regimes
from tests.projects import recall


@pytest.fixture
def matrix(tmp_path):
    path = tmp_path / "w.txt"
    path.write_text("[0 4 -3 3; 4 0 2 -2; -3 2 0 3; 3 -2 3 0]")
    return str(path)


def test_a_project_runs_to_its_verdict(tmp_path, capsys):
    nn.save(recall(), tmp_path / "letters.nnstudio")
    assert main(["run", str(tmp_path / "letters.nnstudio")]) == 0
    assert "It is the stored pattern “A”." in capsys.readouterr().out


def test_options_override_a_project(tmp_path, capsys):
    nn.save(four_regimes(), tmp_path / "four.nnstudio")
    main(["run", str(tmp_path / "four.nnstudio"), "--gain", "0,9", "--json"])
    facts = json.loads(capsys.readouterr().out)
    assert (facts["regime"], facts["period"]) == ("periodic", 6)


def test_a_bare_matrix_runs(matrix, capsys):
    settings = ["--activation", "tanh", "--gain", "1.2", "--blocks", "1 2; 3 4"]
    main(["run", matrix, *settings, "--start", "-0.5,0.3,-0.1,-0.2", "--json"])
    facts = json.loads(capsys.readouterr().out)
    assert facts["regime"] == "chaotic"
    assert facts["lyapunov"][0] == pytest.approx(0.32, abs=0.03)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--gain", "big"], "big"),
        (["--start", "1 1"], "Start"),
        (["--blocks", "1 2; 9"], "'9'"),
        (["--dynamics", "parallel"], "--blocks or --share"),
        (["--dynamics", "continuous"], "continuous activation"),
        (["--dynamics", "synchronous", "--order", "random"], "--order"),
        (["--activation", "relu"], "Activation"),
        (["--speed", "3"], "--speed"),
    ],
)
def test_bad_input_is_one_line_and_status_2(matrix, capsys, options, cause):
    assert main(["run", matrix, *options]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_the_core_loads_no_qt_and_the_version_loads_no_numpy():
    script = (
        "import sys, nnstudio as nn, nnstudio.cli\n"
        "assert 'numpy' not in sys.modules\n"
        "[getattr(nn, name) for name in nn.__all__]\n"
        "assert 'PySide6' not in sys.modules\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_reader_that_stops_early_gets_no_traceback(tmp_path):
    nn.save(nn.Project(), tmp_path / "lab.nnstudio")
    command = [sys.executable, "-m", "nnstudio", "run", tmp_path / "lab.nnstudio"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
