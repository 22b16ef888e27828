"""How a run has ended. A remedy is tried on the same data before it is offered."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from nnstudio.core.engine import Verdict
from nnstudio.core.messages import Joined, Message, Plural
from nnstudio.core.work import Work, quietly
from nnstudio.families.competitive import remedies
from nnstudio.families.competitive.edits import MOST_CITIES
from nnstudio.families.competitive.measures import Measures, measuring
from nnstudio.families.competitive.problem import CompetitiveProblem
from nnstudio.families.competitive.remedies import Retry
from nnstudio.families.competitive.rules import WinnerTakesAll
from nnstudio.families.competitive.setup import CompetitiveSetup
from nnstudio.families.competitive.training import training

HEADLINES = {
    "organised": Message("Organised"),
    "classified": Message("Classifies"),
    "dead-neurons": Message("Dead neurons"),
    "twisted": Message("Twisted map"),
    "shrank-too-fast": Message("Radius shrank too fast"),
    "poor-fit": Message("Poor fit"),
    "unfinished": Message("Still moving"),
    "diverged": Message("Diverged"),
}
_FOLDED = 0.05  # of a net's area
_TORN = 0.2  # of the patterns
_STRAYED = 3  # times the diagonal of the box round the data and the first weights
_WORSE = 1.25  # times the error that usual settings reach
_WORSE_MAP = 1.6
_LONGER_TOUR = 1.1
_NEGLIGIBLE = 0.03  # of the error of a single neuron
_FEWER_RIGHT = 0.1  # of the patterns
_BUDGET = 1e10  # multiplications for all the trials: a second or two
_OTHER_SEEDS = 4
_UNUSED = 0.05  # of a codebook. A picture's equal blocks leave some neurons idle
_LISTED = 8  # dead neurons


@dataclass(frozen=True, eq=False)
class Diagnosis:
    name: str
    evidence: Message
    advice: Message
    remedy: Retry | None = None
    confirmed: bool = False  # whether a trial of the remedy has ended well

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.name, HEADLINES[self.name], self.evidence, self.advice)


@dataclass(frozen=True, eq=False)
class EndOfRun:
    measures: Measures
    escaped: bool = False
    settled: bool = False

    @property
    def setup(self) -> CompetitiveSetup:
        return self.measures.problem.setup

    @property
    def farthest(self) -> float:
        """A neuron's greatest distance from the mean of the data."""
        gaps = self.measures.weights - self.measures.problem.mean
        return float(np.linalg.norm(gaps, axis=1).max())

    def fault(self) -> tuple[str, Message] | None:
        """One that shows in these weights alone."""
        measures, setup = self.measures, self.setup
        size = measures.problem.task.size
        if self.escaped or (setup.rule.may_diverge and self.farthest > _STRAYED * size):
            return "diverged", Message(
                "A neuron has been driven {distance:.3g} away from the middle of the data, whose "
                "patterns lie {spread:.3g} from it on average.",
                distance=self.farthest,
                spread=measures.problem.spread,
            )
        if setup.is_map:
            return ("twisted", twist) if (twist := _twist(measures)) else None
        if setup.is_k_means and not self.settled:
            return "unfinished", Message("Some patterns still changed winners in the last epoch.")
        harmless = _UNUSED * len(measures.weights) if setup.data.tiling else 0
        if not setup.classifies and len(dead := measures.dead) > harmless:
            numbers = ", ".join(map(str, dead[:_LISTED] + 1)) + ", …" * (len(dead) > _LISTED)
            return "dead-neurons", Plural(
                "{n} neuron of {count} wins no pattern: number {numbers}.",
                "{n} neurons of {count} win no pattern: numbers {numbers}.",
                len(dead),
                count=len(measures.weights),
                numbers=numbers,
            )
        return None


def _twist(measures: Measures) -> Message | None:
    if measures.weights.shape[1] != 2:
        if measures.torn_share <= _TORN:
            return None
        return Message(
            "For {share:.0%} of the patterns, the two nearest neurons lie far apart on the grid.",
            share=measures.torn_share,
        )
    if not measures.grid.is_line:
        if (share := measures.folded_share) <= _FOLDED:
            return None
        return Message("The map folds over itself: {share:.0%} of it is turned over.", share=share)
    if not (count := measures.crossings):
        return None
    if measures.is_tour:
        return Plural(
            "The tour crosses itself {n} time, so it is not the shortest.",
            "The tour crosses itself {n} times, so it is not the shortest.",
            count,
        )
    return Plural(
        "The line of neurons crosses itself {n} time.",
        "The line of neurons crosses itself {n} times.",
        count,
    )


def ending(problem: CompetitiveProblem) -> Work[EndOfRun]:
    trained = yield from quietly(training(problem.task, measured=False))
    return EndOfRun(
        (yield from measuring(problem, trained.weights)), trained.escaped, trained.settled
    )


class _Trials:
    """Other runs on the same data, for as long as the budget lasts."""

    def __init__(self, ended: EndOfRun) -> None:
        self.problem, self._left = ended.measures.problem, _BUDGET
        self.exhausted = False
        self.usual: Measures | None = None  # what usual settings reach with as many neurons

    def run(self, setup: CompetitiveSetup, seed: int) -> Work[EndOfRun | None]:
        rounds = min(setup.epochs, 20) if setup.is_k_means else setup.epochs
        cost = rounds * setup.rule.epoch_cost(setup.training_count, *self._shape(setup))
        if cost > self._left:
            self.exhausted = True
            return None
        self._left -= cost
        return (yield from ending(CompetitiveProblem(setup, seed)))

    @staticmethod
    def _shape(setup: CompetitiveSetup) -> tuple[int, int]:
        return setup.neuron_count, setup.data.inputs.shape[1]

    def find_usual(self) -> Work[None]:
        setup = self.problem.setup
        usual = remedies.usual(setup)
        if usual is not None and usual != setup:
            ended = yield from self.run(usual, self.problem.seed)
            self.usual = ended.measures if ended and not ended.escaped else None

    def shortfall(self, measures: Measures) -> Message | None:
        setup, usual = self.problem.setup, self.usual
        if usual is None or len(usual.weights) != len(measures.weights):
            return None
        if setup.classifies:
            own, other = (each.accuracy(False) or 0.0 for each in (measures, usual))
            if own >= other - _FEWER_RIGHT:
                return None
            return Message(
                "The usual settings get {share:.0%} of the training patterns right.", share=other
            )
        if measures.is_tour:  # only the order counts, however near the neurons come
            if measures.tour_length <= _LONGER_TOUR * usual.tour_length:
                return None
            return Message(
                "The usual settings find a tour of length {length:.5g}.", length=usual.tour_length
            )
        limit = (_WORSE_MAP if setup.is_map else _WORSE) * usual.error
        if measures.error <= max(limit, usual.error + _NEGLIGIBLE * self.problem.spread):
            return None
        return Message(
            "The same number of neurons can reach an error of {error:.3g}.", error=usual.error
        )

    def cured(self, remedy: Retry) -> Work[bool]:
        ended = yield from self.run(remedy.setup, self.problem.seed + remedy.later_seed)
        return bool(ended and not ended.fault() and not self.shortfall(ended.measures))

    def mostly(self, setup: CompetitiveSetup, faulty: bool) -> Work[bool]:
        """Whether nearly all of a few other seeds end so."""
        count = 0
        for later in range(1, _OTHER_SEEDS + 1):
            ended = yield from self.run(setup, self.problem.seed + later)
            count += bool(ended and bool(ended.fault() or self.shortfall(ended.measures)) == faulty)
        return count >= _OTHER_SEEDS - 1


def diagnosing(ended: EndOfRun) -> Work[Diagnosis]:
    measures, setup, trials = ended.measures, ended.setup, _Trials(ended)
    fault, figures = ended.fault(), result_words(measures)
    yield from trials.find_usual()
    if not fault and (shortfall := trials.shortfall(measures)):
        fault = "poor-fit", shortfall
    if not fault:
        return Diagnosis("classified" if setup.classifies else "organised", figures, _remark(ended))
    name, evidence = fault
    if name != "diverged":
        evidence = Joined(figures, evidence) if name == "poor-fit" else Joined(evidence, figures)
    trials.exhausted = False
    finding = yield from _with_remedy(name, evidence, remedies.FOR[name](setup), trials)
    slower = finding.remedy if finding.confirmed else None
    # One cure can be luck. The speed is to blame only if it decides the matter for most seeds.
    if (
        slower
        and slower.key == "slower"
        and (yield from trials.mostly(setup, faulty=True))
        and (yield from trials.mostly(slower.setup, faulty=False))
    ):
        return replace(finding, name="shrank-too-fast")
    return finding


def _with_remedy(
    name: str, evidence: Message, candidates: Iterator[Retry], trials: _Trials
) -> Work[Diagnosis]:
    advice: Message
    for remedy in candidates:
        if (yield from trials.cured(remedy)):
            advice = Joined(remedy.words, Message("That worked in a trial run."))
            return Diagnosis(name, evidence, advice, remedy, True)
        if trials.exhausted:
            advice = Joined(remedy.words, Message("The run is too long to try that in advance."))
            return Diagnosis(name, evidence, advice, remedy)
    if name == "twisted":
        advice = Message(
            "None of the usual remedies worked in trial runs. This grid may not suit the data."
        )
    else:
        advice = Message(
            "None of the usual remedies worked in trial runs. Try another number of neurons."
        )
    return Diagnosis(name, evidence, advice)


def result_words(measures: Measures) -> Message:
    setup = measures.problem.setup
    if setup.classifies:
        own, test = measures.accuracy(False), measures.accuracy(True)
        if test is None:
            return Message("{share:.1%} of the patterns get the right class.", share=own)
        return Message(
            "{share:.1%} of the training patterns get the right class, and {test:.1%} of the test "
            "patterns.",
            share=own,
            test=test,
        )
    if measures.is_tour:
        return Message("The tour's length is {length:.5g}.", length=measures.tour_length)
    return error_words(measures.error, measures.topographic_error)


def error_words(error: float, topographic: float | None) -> Message:
    if topographic is None:
        return Message("The quantisation error is {error:.3g}.", error=error)
    return Message(
        "The quantisation error is {error:.3g}, and the topographic error {share:.1%}.",
        error=error,
        share=topographic,
    )


def _remark(ended: EndOfRun) -> Message:
    measures, setup = ended.measures, ended.setup
    if measures.is_tour:
        return Message("A ring finds a short tour, but not always the shortest. Try other seeds.")
    if setup.is_ring and setup.training_count <= MOST_CITIES:
        return Message("For a short tour, use at least as many neurons as patterns.")
    if setup.classifies:
        assert measures.problem.labels is not None
        return Message(
            "Always answering the commonest class would get {share:.1%} right.",
            share=float(np.bincount(measures.problem.labels).max() / setup.training_count),
        )
    if not setup.is_map:
        if unused := len(measures.dead):
            return Plural(
                "{n} neuron wins no block, which costs the codebook little.",
                "{n} neurons win no block, which costs the codebook little.",
                unused,
            )
        if setup.is_k_means:
            return Message("Each neuron is the mean of the patterns that it wins, so none moves.")
        plain = isinstance(setup.rule, WinnerTakesAll) and not setup.rule.conscience
        if plain and setup.start is None and setup.layer.first == "spread":
            return Message(
                "Every neuron wins some patterns. With first weights near the centre, some may "
                "never win: these are dead neurons."
            )
        return Message("Every neuron wins some patterns.")
    if idle := len(measures.dead):
        return Plural(
            "{n} neuron wins no pattern, as is usual in a map: its neighbours hold it in place.",
            "{n} neurons win no pattern, as is usual in a map: their neighbours hold them in "
            "place.",
            idle,
        )
    return Message("Neighbours on the grid have similar weights.")
