"""Each lesson stands alone: it explains a symbol or a term no later than where it uses it."""

import re

import pytest

from nnstudio.teaching.gallery import LESSONS

GREEK = {
    "beta": "β", "delta": "δ", "Delta": "Δ", "eta": "η", "lambda": "λ", "mu": "μ", "nu": "ν",
    "sigma": "σ", "varphi": "φ",
    "varepsilon": "ε", "tau": "τ", "xi": "ξ", "Xi": "Ξ",
}  # fmt: skip
OPERATORS = {
    "approx", "frac", "leftarrow", "ln", "ne", "partial", "propto", "quad", "Rightarrow", "sin",
    "sum", "tanh", "top", "langle", "rangle",
}  # fmt: skip
# The words of which a sentence that introduces a symbol has one.
MEANINGS = {
    "a": "weights|layer", "b": "bias|layer", "c": "weight|centre",
    "C": "overlap", "d": "target|distance",
    "E": "energy|error", "f": "activation", "g": "gain", "i": "neuron|pixel", "j": "neuron|output",
    "k": "neurons|years|Output", "m": "overlap", "N": "number of neurons", "p": "capacity",
    "P": "probability", "R": "random number", "t": "tick|time|sweeps|counts", "T": "temperature",
    "u": "field|potential|weighted sum", "w": "weight", "W": "matrix", "x": "state|input",
    "X": "matrix", "y": "output|value", "β": "steeply|temperature", "δ": "slope|disturbance",
    "Δ": "change", "η": "rate", "λ": "exponent|eigenvalue", "μ": "pattern|momentum",
    "ν": "pattern", "ξ": "pixel", "Ξ": "matrix", "τ": "inertia", "σ": "width", "φ": "response",
    "r": "radius", "M": "matrix", "ε": "inhibition", "h": "hidden", "v": "visible",
}  # fmt: skip
TERMS = (
    "activation", "basin", "bias", "cross-entropy", "cue", "energy", "epoch", "field",
    "fixed point", "gain", "gradient", "hebb's rule", "hidden", "monotone", "overlap",
    "pair energy", "plateau", "potential", "projection rule", "rmse", "saddle", "saturated",
    "self-link", "sequential", "softmax", "stochastic", "sweep", "symmetric", "synchronous",
    "tick", "two-cycle", "xor",
)  # fmt: skip


def plain(latex):
    latex = re.sub(r"\\operatorname\{\w+\}|(?<![a-z])e\^", " ", latex)
    latex = re.sub(r"\\frac\{d(\w+)\}\{dt\}", r"\1 t", latex)

    def read(command):
        return " " if command[1] in OPERATORS else f" {GREEK[command[1]]} "

    return re.sub(r"\\([A-Za-z]+)", read, latex)


def prose(markdown):
    markdown = re.sub(r"\$\$.*?\$\$", "", markdown).replace("\u00a0", " ")
    return re.sub(r"\$(.*?)\$", lambda inline: plain(inline[1]), markdown)


def symbols(step):
    """Those of its formula, the Greek letters of its prose, and E."""
    formula = plain(" ".join(re.findall(r"\$\$(.*?)\$\$", step.text)))
    # An index that only counts the terms of a sum, or the weights, needs no words.
    letters = set(re.findall(r"[^\W\d_]", formula)) - {"i", "j"}
    words = prose(f"{step.text} {step.question} {step.answer}")
    return letters | set(re.findall(rf"[{''.join(GREEK.values())}]|\bE\b", words))


def meanings(symbol, text):
    alone = symbol if symbol in GREEK.values() else rf"(?<![A-Za-z]){symbol}(?![A-Za-z])"
    sentences = [each for each in re.split(r"(?<=[.?])\s", text) if re.search(alone, each)]
    return set(re.findall(MEANINGS[symbol], " ".join(sentences)))


@pytest.mark.parametrize("key", LESSONS)
def test_a_symbol_is_explained_by_the_time_it_is_used(key):
    read, unexplained = "", []
    for step in LESSONS[key].steps():
        read += f" {prose(step.text)}"
        unexplained += [(step.title, each) for each in symbols(step) if not meanings(each, read)]
        read += f" {prose(step.answer)}"
    assert not unexplained


@pytest.mark.parametrize("key", LESSONS)
def test_a_term_is_explained_in_bold_by_the_time_it_is_used(key):
    read, unexplained = "", []
    for step in LESSONS[key].steps():
        for part in (f"{step.text} {step.question}".lower(), step.answer.lower()):
            read += part
            unexplained += [
                (step.title, term)
                for term in TERMS
                if re.search(rf"\b{term}", part) and f"**{term}**" not in read
            ]
    assert not unexplained


@pytest.mark.parametrize("key", LESSONS)
def test_a_letter_means_one_thing_in_a_lesson(key):
    steps = list(LESSONS[key].steps())
    read = " ".join(prose(f"{step.text} {step.answer}") for step in steps)
    assert len(meanings("E", read)) <= 1 and len(meanings("λ", read)) <= 1
    used = {"E"}.union(*map(symbols, steps))
    for step in steps:
        if step.scene.workspace == "memories":
            setup = step.scene.setup
            assert not used & {*setup.patterns.names, *setup.partners.names}
        elif not step.scene.setup.trains:
            assert not used & {pattern.name for pattern in step.scene.setup.memory.patterns}


@pytest.mark.parametrize("key", LESSONS)
def test_a_step_does_not_print_its_answer(key):
    for step in (step for step in LESSONS[key].steps() if step.asks):
        shown = f"{step.title} {step.text} {step.question}".lower()
        for term in re.findall(r"\*\*(.+?)\*\*", step.answer.lower()):
            assert term not in shown, step.title
