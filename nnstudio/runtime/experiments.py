"""One mechanism for every experiment: vary a setting, repeat over seeds, and average."""

import math
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor, wait
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from nnstudio.core.arrays import Floats, checked_array
from nnstudio.core.messages import InputError, Label, Message, label_text, tr
from nnstudio.core.parameters import SEED, Number, Parameter
from nnstudio.core.symbols import printed
from nnstudio.core.table import Table
from nnstudio.core.work import Work, finished, quietly
from nnstudio.jit.random_kernels import stream_key

REPEATS = Number(
    Message("Seeds"),
    Message("How many times each setting is tried, with a new seed each time."),
    low=1,
    high=10_000,
    whole=True,
)
FOLDS = Number(
    Message("Folds"),
    Message("The rows are divided into this many folds. Each is held out of training in turn."),
    low=2,
    high=1000,
    whole=True,
)
MAX_TRIALS = 100_000
_BETWEEN_PICTURES = 0.05, 0.25  # seconds, at first and at most: drawing one holds up the trials
_NORMAL = 1.959964  # 95% of a normal distribution lies within this many standard deviations

# trial(value, seed) gives a number, or one for each series. It may be a generator that returns so.
Trial = Callable[[Any, int], Any]


@dataclass(frozen=True, eq=False)
class Theory:
    label: Message
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Experiment:
    """`trial(value, seed)` gives a number or, with several `series`, one for each."""

    trial: Trial
    values: ArrayLike
    _: KW_ONLY
    setting: Label = field(default_factory=lambda: Message("Setting"))
    series: Sequence[Label] = (Message("Result"),)
    measure: Label = field(default_factory=lambda: Message("Result"))
    theories: Sequence[Theory] = ()
    bounds: tuple[float, float] = (-math.inf, math.inf)  # that a result cannot leave
    yes_or_no: bool = False  # whether each result is 0 or 1
    logarithmic: bool = False  # whether the values are best drawn on such an axis
    # For a setting that is a choice, each value is a place among these.
    options: Mapping[Any, Label] = field(default_factory=dict)
    colours: Sequence[int] = ()  # each series' place in the palette, if not its own
    seeded: bool = True  # if the seed changes no result, each value is tried once
    folds: int = 0  # if any, the repeats are these, and a trial gets its fold in place of a seed
    best_is: Literal["highest", "lowest"] | None = None  # of the last series, if it may choose
    series_compete: bool = False  # each is a value of a second setting, and any may be the best

    def shown(self, value: float) -> float | str:
        return label_text(list(self.options.values())[int(value)]) if self.options else value

    def run(self, repeats: int = 20, seed: int = 0, executor: Executor | None = None) -> "Outcome":
        """The numbers depend on the seed alone, and never on the executor."""
        return finished(self.running(repeats, seed, executor))

    def running(
        self, repeats: int = 20, seed: int = 0, executor: Executor | None = None
    ) -> Generator["Outcome | None", None, "Outcome"]:
        """`run`, a repeat at a time. Every value meets the same seeds, for a fair comparison."""
        values = checked_values(self.values)
        repeats, seed = self.folds or REPEATS.checked(repeats), SEED.checked(seed)
        repeats = repeats if self.seeded else 1
        if len(values) * repeats > MAX_TRIALS:
            raise InputError(
                "That is {count} trials, and the limit is {limit}.",
                count=len(values) * repeats,
                limit=MAX_TRIALS,
            )
        seeds = [k if self.folds else stream_key(seed, k) % 2**31 for k in range(repeats)]
        whole = np.asarray(self.values).dtype.kind in "iu"
        tasks = [(int(v) if whole else float(v), each) for each in seeds for v in values]
        results = np.full((len(self.series), len(values), repeats), np.nan)
        done, due, (pause, longest) = 0, -math.inf, _BETWEEN_PICTURES
        for result in _results(self.trial, tasks, executor):
            if result:
                results[:, done % len(values), done // len(values)] = self._numbers(*result)
                done += 1
            if result and time.monotonic() > due:
                yield Outcome(self, values, seeds, results.copy(), done / len(tasks))
                due, pause = time.monotonic() + pause, min(1.5 * pause, longest)
            else:
                yield None
        return Outcome(self, values, seeds, results, 1.0)

    def _numbers(self, result: Any) -> Floats:
        try:
            return np.array([float(each) for each in np.ravel(result)]).reshape(len(self.series))
        except (TypeError, ValueError):
            raise InputError(
                "A trial must give one number for each of the {count} series, not {result!r:.40}.",
                count=len(self.series),
                result=result,
            ) from None


def checked_values(values: ArrayLike) -> Floats:
    if not len(array := checked_array(values, Message("Values"), 1)):
        raise InputError("{name}: expected at least one value.", name=Message("Values"))
    return array


def each_checked(values: ArrayLike, declared: Parameter) -> np.ndarray:
    return np.array([declared.checked(value) for value in checked_values(values).tolist()])


def _trying(trial: Trial, value: float, seed: int) -> Work[Any]:
    result = trial(value, seed)
    return (yield from quietly(result)) if isinstance(result, Generator) else result


def _tried(trial: Trial, value: float, seed: int) -> Any:
    return finished(_trying(trial, value, seed))


def _results(trial: Trial, tasks: list[tuple[float, int]], executor: Executor | None) -> Iterator:
    """Each task's result in order, in a list of one, and None wherever work can be put down."""
    if executor is None:
        for task in tasks:
            yield [(yield from _trying(trial, *task))]
        return
    futures = [executor.submit(_tried, trial, *task) for task in tasks]
    try:
        for future in futures:
            while not wait([future], timeout=0.02).done:
                yield None
            yield [future.result()]
    finally:
        for future in futures:
            future.cancel()


@dataclass(frozen=True, eq=False)
class Outcome:
    """`mean`, `low` and `high` have a row for each series and a column for each value."""

    experiment: Experiment
    values: Floats
    seeds: list[int]
    results: Floats  # by series, value and repeat; NaN where a trial has no result
    progress: float

    @property
    def counts(self) -> np.ndarray:
        return np.isfinite(self.results).sum(axis=2)

    @property
    def mean(self) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.sum(self.results, axis=2, where=np.isfinite(self.results)) / self.counts

    @property
    def low(self) -> Floats:
        """The lower end of the mean's 95% confidence interval; NaN after a single trial.

        Folds share most of their rows, so for them it is the mean less one standard deviation.
        """
        return self._interval_end(-1)

    @property
    def high(self) -> Floats:
        return self._interval_end(1)

    @property
    def best_point(self) -> tuple[int, int] | None:
        """The series and the place, among points with all their results. Of equals, the first."""
        complete = self.counts == len(self.seeds)
        complete[:-1] &= self.experiment.series_compete
        if not self.experiment.best_is or self.progress < 1 or not complete.any():
            return None
        places, series = np.nonzero(complete.T)
        scores = (1 if self.experiment.best_is == "highest" else -1) * self.mean[series, places]
        first = np.isclose(scores, scores.max(), rtol=1e-12, atol=0).argmax()
        return int(series[first]), int(places[first])

    @property
    def best_place(self) -> int | None:
        return None if (point := self.best_point) is None else point[1]

    @property
    def best(self) -> Any:
        """The value that cross-validation chooses. Other experiments choose none."""
        if (place := self.best_place) is None:
            return None
        value, options = np.asarray(self.experiment.values)[place].item(), self.experiment.options
        return list(options)[value] if options else value

    def _interval_end(self, side: int) -> Floats:
        """Student's interval, or Wilson's for a share of successes."""
        mean, n = self.mean, self.counts
        with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
            if self.experiment.yes_or_no:
                return wilson_end(mean, n, side)
            deviations = self.results - mean[..., None]
            squares = np.sum(deviations**2, axis=2, where=np.isfinite(self.results))
            if self.experiment.folds:
                half = np.sqrt(squares / (n - 1))
            else:
                half = np.vectorize(student_quantile)(n - 1) * np.sqrt(squares / (n - 1) / n)
        return np.clip(mean + side * half, *self.experiment.bounds)

    def brief_table(self) -> Table:
        """For a page: each interval in one cell, and no count of the trials."""
        whole, count = self.table(), len(self.experiment.series)
        spread = tr("Mean ± standard deviation") if self.experiment.folds else tr("95% interval")

        def interval(low: Any, high: Any) -> str:
            return "" if low is None or high is None else f"{printed(low, 3)} … {printed(high, 3)}"

        def brief(row: Sequence[Any], joined: Callable[[Any, Any], str]) -> list[Any]:
            pairs = (
                (row[k], joined(row[k + 1], row[k + 2])) if len(self.seeds) > 1 else (row[k],)
                for k in range(1, 3 * count, 3)
            )
            return [row[0], *(cell for pair in pairs for cell in pair), *row[1 + 3 * count : -1]]

        rows = [brief(list(row), interval) for row in whole.rows]
        return Table(brief(whole.headers, lambda *_: spread), rows)

    def table(self) -> Table:
        """A row for each value, in the window's language."""
        design = self.experiment
        headers: list[Label] = [design.setting]
        columns = [self.values]
        for name, *numbers in zip(design.series, self.mean, self.low, self.high, strict=True):
            ends = Message("{name}: 95% from", name=name), Message("{name}: 95% to", name=name)
            if design.folds:
                ends = (
                    Message("{name}: mean − deviation", name=name),
                    Message("{name}: mean + deviation", name=name),
                )
            headers += [name, *ends]
            columns += numbers
        for theory in design.theories:
            headers.append(theory.label)
            columns.append(np.interp(self.values, theory.x, theory.y))
        headers.append(FOLDS.label if design.folds else REPEATS.label)
        columns.append(self.counts.max(axis=0))
        rows = np.column_stack(columns).tolist()
        return Table(
            [label_text(header) for header in headers],
            [
                [design.shown(value), *(None if math.isnan(n) else n for n in row)]
                for value, *row in rows
            ],
        )


@cache
def student_quantile(freedom: int) -> float:
    """The t within which 95% lies. With t = √ν tan θ, the density of θ goes as cos^(ν−1) θ."""
    if freedom < 1:
        return math.nan
    edges = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 4001)
    mass = np.append(0, np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1)))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges))


def theory_curve(label: Message, values: ArrayLike, formula: Callable[[float], float]) -> Theory:
    """A smooth curve over the range of `values`, and exact at each of them."""
    given = checked_values(values)
    x = np.union1d(given, np.linspace(given.min(), given.max(), 160))
    return Theory(label, x, np.array([formula(float(value)) for value in x]))


def wilson_end(share: Any, trials: Any, side: int) -> Any:
    """The lower (-1) or upper (+1) end of Wilson's 95% interval for a share of successes."""
    extra = _NORMAL**2 / trials
    spread = np.sqrt(extra * share * (1 - share) + extra**2 / 4)
    return np.clip((share + extra / 2 + side * spread) / (1 + extra), 0, 1)
