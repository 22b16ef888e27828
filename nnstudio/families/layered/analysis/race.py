"""Several trainers on one task, from the same first weights."""

import math
import sys
import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from nnstudio.core.arrays import Floats
from nnstudio.core.messages import InputError, Message
from nnstudio.core.parameters import SEED, Choice, Number
from nnstudio.core.work import Result, Work, finished
from nnstudio.families.layered.analysis.pictures import Surface, error_surface
from nnstudio.families.layered.analysis.trials import PARTS, score, usual_score
from nnstudio.families.layered.defaults import round_rate
from nnstudio.families.layered.edits import with_trainer
from nnstudio.families.layered.first_network import first_network
from nnstudio.families.layered.fitting import training_setup
from nnstudio.families.layered.methods import method_of
from nnstudio.families.layered.problems import problem_of
from nnstudio.families.layered.setup import LearningSetup
from nnstudio.families.layered.task import TrainingTask
from nnstudio.families.layered.trainers import TRAINERS, Backprop
from nnstudio.families.layered.training import Training

MOMENTUM = "momentum"
LABELS = {Backprop.key(): Message("Plain descent"), MOMENTUM: Message("Momentum")}
LABELS |= {key: kind.label for key, kind in TRAINERS.items() if key not in LABELS}
SEEDS = Number(
    Message("Seeds"),
    Message("How many times the race is run for the table, each time from new first weights."),
    low=1,
    high=1000,
    whole=True,
)
_USUAL = ("backprop", MOMENTUM, "rprop", "adam", "conjugate-gradients", "levenberg-marquardt")
_PATH_NUMBERS = 2e6
# The processor's time leaves out other work, but Windows counts it only in steps of 16 ms.
_clock = time.perf_counter if sys.platform == "win32" else time.thread_time


def offered(setup: LearningSetup) -> list[str]:
    if not (method := method_of(setup)).comparable:
        return [setup.trainer.key()]
    keys = [kind.key() for kind in method.trainers]
    return [key for key in LABELS if (Backprop.key() if key == MOMENTUM else key) in keys]


def chosen_of(setup: LearningSetup, keys: Sequence[str] | None) -> list[str]:
    """Those of the keys that this method has or, with none of them, the usual few."""
    able = offered(setup)
    usual = [key for key in able if key in _USUAL or key == setup.trainer.key()]
    return [key for key in able if key in (keys or ())] or (usual if len(able) > 6 else able)


def entered(setup: LearningSetup, key: str, rate: float | None = None) -> LearningSetup:
    """Under one entrant. The setup's own trainer keeps its settings; the others suit the data."""
    setup = with_trainer(setup, Backprop if key == MOMENTUM else TRAINERS[key])
    trainer = setup.trainer
    if isinstance(trainer, Backprop) and key != MOMENTUM:
        trainer = trainer.replace(momentum=0.0)
    elif isinstance(trainer, Backprop) and not trainer.momentum:
        # Along a steady slope, this momentum makes the steps ten times as long.
        trainer = trainer.replace(momentum=0.9, rate=round_rate(trainer.rate / 4))
    if rate is not None and trainer.rate is not None:
        trainer = trainer.replace(rate=rate)
    return setup.replace(trainer=trainer)


def entrants(
    setup: LearningSetup, keys: Sequence[str], rate: float | None
) -> tuple[dict[str, LearningSetup], dict[str, Message]]:
    """Those that can run, under one loss so that their errors compare; and why others cannot."""
    able, refused = {}, {}
    for key in keys:
        try:
            able[key] = entered(setup, key, rate)
        except InputError as error:
            refused[key] = error.message
    if other := next((s for s in able.values() if s.trainer.loss != setup.trainer.loss), None):
        loss = other.trainer.loss
        able = {
            key: each.replace(trainer=each.trainer.replace(loss=loss), stop=other.stop)
            for key, each in able.items()
        }
    return able, refused


@dataclass(frozen=True, eq=False)
class RaceCurve:
    """One run, seen at epochs that grow further apart."""

    epochs: Floats
    seconds: Floats
    errors: Floats
    path: Floats  # the weights, at some of those epochs


@dataclass(frozen=True)
class Finish:
    """How one run ended or, in a table, the medians over the seeds."""

    reached: float  # the goal: the share of the runs that did
    epochs: float
    seconds: float
    scores: tuple[float, ...]  # in training, validation and the test; NaN without that part


@dataclass(frozen=True, eq=False)
class Race:
    """Everything is by the entrants' keys. Scores are the RMSE, or the share of wrong answers."""

    setups: dict[str, LearningSetup]
    refused: dict[str, Message]
    seed: int
    curves: dict[str, RaceCurve] = field(default_factory=dict)
    finishes: tuple[dict[str, Finish], ...] = ()  # for each seed
    progress: float = 0.0

    def medians(self) -> dict[str, Finish]:
        table = {}
        for key in self.setups if self.finishes else ():
            runs = [each[key] for each in self.finishes]
            epochs, seconds, *scores = np.median(
                [(run.epochs, run.seconds, *run.scores) for run in runs], axis=0
            ).tolist()
            reached = sum(run.reached for run in runs) / len(runs)
            table[key] = Finish(reached, epochs, seconds, tuple(scores))
        return table

    @property
    def lowest(self) -> str:
        """The entrant whose curve ends lowest."""
        return min(self.curves, key=lambda key: self.curves[key].errors[-1])


class _Recorder:
    """Its clock runs only while the run trains."""

    def __init__(self) -> None:
        self.seconds, self._since = 0.0, _clock()
        self.moments: list[tuple[int, float]] = []
        self.path: list[Floats] = []

    def timed(self, work: Work[Result]) -> Work[Result]:
        while True:
            self._since = _clock()
            try:
                next(work)
            except StopIteration as end:
                return end.value
            self.seconds += _clock() - self._since
            yield

    def look(self, training: Training) -> int:
        self.seconds += _clock() - self._since
        if self.moments and self.moments[-1][0] == training.epoch:
            del self.moments[-1], self.path[-1]
        self.moments.append((training.epoch, self.seconds))
        self.path.append(training.objective.weights())
        if len(self.path) * len(self.path[0]) > _PATH_NUMBERS and len(self.path) > 4:
            del self.path[1:-1:2]
        self._since = _clock()
        return training.epoch + 1 + training.epoch // 40


def counts_answers(setup: LearningSetup) -> bool:
    """Whether its scores are shares of wrong answers, and not RMSE."""
    return usual_score(setup) == "accuracy"


def _run(setup: LearningSetup, seed: int) -> Work[tuple[RaceCurve, Finish]]:
    recorder = _Recorder()
    outcome = yield from recorder.timed(training_setup(setup, seed, 1, recorder.look))
    fit, measure = outcome.fit, "accuracy" if counts_answers(setup) else "rmse"
    epochs, seconds = np.array(recorder.moments).T
    errors = fit.errors[np.minimum(epochs.astype(int), len(fit.errors) - 1)]
    with np.errstate(all="ignore"):
        scores = [score(setup, outcome, measure, part) for part in PARTS]
    if measure == "accuracy":
        scores = [1 - each for each in scores]
    elif fit.overflowed:
        scores = [math.inf] * len(scores)
    reached = not fit.overflowed and fit.errors[-1] < (setup.stop.goal or 0)
    return (
        RaceCurve(epochs, seconds - seconds[0], errors, np.array(recorder.path)),
        Finish(float(reached), fit.epochs, float(seconds[-1] - seconds[0]), tuple(scores)),
    )


def racing(
    setup: LearningSetup, keys: Sequence[str], seed: int, seeds: int, rate: float | None = None
) -> Generator[Race | None, None, Race]:
    """The curves start from the setup's own first weights. Each seed of the table draws its own."""
    result = Race(*entrants(setup, keys, rate), seed)
    if not result.setups:
        raise InputError(next(iter(result.refused.values())))
    first, share = {}, 1 / len(result.setups) / (seeds + 1)
    for key, each in result.setups.items():
        # One epoch loads the trainer's kernels, which the clock must not count.
        yield from training_setup(each.replace(stop=each.stop.replace(epochs=1)), seed, 1)
        curve, first[key] = yield from _run(each, seed)
        curves = result.curves | {key: curve}
        yield (result := replace(result, curves=curves, progress=share * len(curves)))
    for count in range(seeds):
        finishes = {}
        for key, each in result.setups.items():
            if count == 0 and setup.start is None:
                finishes[key] = first[key]
            else:
                _, finishes[key] = yield from _run(each.replace(start=None), (seed + count) % 2**63)
        done = (count + 2) / (seeds + 1)
        yield (result := replace(result, finishes=(*result.finishes, finishes), progress=done))
    return result


def race(
    setup: LearningSetup,
    trainers: Sequence[str] | None = None,
    seeds: int = 10,
    seed: int = 0,
    rate: float | None = None,
) -> Race:
    """Trainers are named by key, such as "momentum" or "rprop". `rate` replaces each one's own."""
    if not isinstance(setup, LearningSetup):
        raise InputError("Expected a LearningSetup, such as a project's `learning`.")
    names = Choice(
        Message("Trainer"), Message("Trainer"), options={k: LABELS[k] for k in offered(setup)}
    )
    keys = [names.checked(key) for key in np.atleast_1d(trainers or ()).tolist()]
    return finished(
        racing(setup, chosen_of(setup, keys), SEED.checked(seed), SEEDS.checked(seeds), rate)
    )


def race_surface(result: Race, pair: tuple[int, int]) -> Work[Surface]:
    """E over two weights, under all the paths. The others are as the lowest curve left them."""
    setup, end = result.setups[result.lowest], result.curves[result.lowest].path[-1]
    data = problem_of(setup, result.seed).training
    task = TrainingTask(first_network(setup, result.seed), data, setup.trainer).at(end)
    # A run that has flown away would shrink the others to a point.
    paths = [curve.path for curve in result.curves.values() if curve.errors[-1] <= curve.errors[0]]
    first = result.curves[result.lowest].path[0]
    return (yield from error_surface(task, pair, [first, *(w for p in paths for w in p)], 0.5, 64))
