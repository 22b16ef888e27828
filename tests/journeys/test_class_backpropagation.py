"""A class on backpropagation, from the opening window to the hand-in."""

import re

import numpy as np
import pytest

import nnstudio as nn
from nnstudio.content.learning_projects import built_in
from tests.journeys.dialogs import pick, start_import
from tests.journeys.reporting import add, hand_in, look, numbers, paste, run_to_the_end, step


def polish_iris(path):
    iris = built_in("iris").data
    lines = ["dł. kielicha;szer. kielicha;dł. płatka;szer. płatka;gatunek"]
    for inputs, label in zip(iris.inputs, iris.labels, strict=True):
        lines.append(";".join([*(str(x).replace(".", ",") for x in inputs), iris.classes[label]]))
    path.write_bytes("\r\n".join(lines).encode("cp1250"))
    return path


def ends(user, words):
    run_to_the_end(user)
    assert user.window.verdict.headline.text() == words


def test_the_class(user, tmp_path):
    # 1. Type in a 2-2-1 network, and follow a pattern through it.
    user.click("Learning")
    user.type("Neurons in layer 1", 2)
    user.choose("Hidden", "Logistic")
    user.choose("Loss", "Squared")
    user.click("Shuffle each epoch")
    user.type("Learning rate", 2)
    hidden, output = (table for _, table in look(user, "weights").layers)
    paste(user, "0,5\t-0,4\t0,1\n-0,6\t0,7\t0,2", hidden)
    paste(user, "0,8\t0,9\t-0,3", output)
    step(user, 3)
    add(user, "worked-step", "The same to three decimals.", "The hand calculation")

    # 2. XOR at three rates, with 20 seeds each.
    experiment = look(user, "training-experiments")
    user.type("Values", "0,02 2 300", experiment)
    add(user, "training-experiments", title="Success against the rate")

    # 3. Three failures and their cures, overlaid.
    look(user, "regions")
    user.choose("Example", "XOR at too large a rate")
    ends(user, "Unstable")
    user.click("Pin this run")
    user.type("Learning rate", 2)
    user.click("Rewind")
    ends(user, "Solved")
    user.click("Pin this run")
    user.choose("Example", "XOR, paralysed")
    ends(user, "Paralysed")
    user.click("Pin this run")
    user.type("Initial range", 1)
    ends(user, "Solved")
    add(user, "error", "Too large a rate, too large weights, and both cured.")
    assert len({row[0] for row in look(user, "error").table().rows}) == 4
    user.choose("Example", "A local minimum")
    ends(user, "Local minimum")
    user.click("Pin this run")
    look(user, "layers")
    user.type("Neurons in layer 1", 4)
    ends(user, "Solved")
    add(user, "error", "More hidden neurons lead out of the local minimum.")

    # 4. The encoder, with and without biases.
    user.choose("Example", "A 4-2-4 encoder")
    ends(user, "Solved")
    user.choose("Biases", "Off")
    user.click("Rewind")
    run_to_the_end(user)
    assert "Solved" not in user.verdict
    add(user, "outputs", "Without biases one pattern is not learned.")

    # 5. Iris, from a file with semicolons and decimal commas.
    user.click("Import", start_import(user, polish_iris(tmp_path / "irysy.csv")))
    user.settle()
    run_to_the_end(user)
    add(user, "confusion")

    user.press("Ctrl+S")
    pick(user, tmp_path / "lab.nnstudio")
    assert nn.load(tmp_path / "lab.nnstudio").report == user.project.report
    page = hand_in(user, tmp_path / "backpropagation.html")
    h = 1 / (1 + np.exp(-np.array([0.1, 0.2])))
    y = 1 / (1 + np.exp(0.3 - h @ [0.8, 0.9]))
    delta = y * y * (1 - y)
    for value in (
        *h,
        y,
        delta,
        *(delta * np.array([0.8, 0.9]) * h * (1 - h)),
        0.8 - 2 * delta * h[0],
    ):
        assert re.search(rf"[=→]\s{round(value, 4)}", page.text)
    rates, success = numbers(row[:2] for row in page.table("Learning rate")).T
    assert rates.tolist() == [0.02, 2, 300] and success[1] > 0.5 > max(success[::2])
    counts = numbers(row[1:] for row in page.table("setosa"))
    assert np.trace(counts) / counts.sum() == pytest.approx(1, abs=0.1)
    assert "Changed at" not in page.text
    assert (
        "The mean of 20 seeds" in page.text
        and "Vary: " not in page.text
        and "Biases: Off" in page.text
    )
    assert hand_in(user, tmp_path / "backpropagation.pdf").startswith(b"%PDF")
