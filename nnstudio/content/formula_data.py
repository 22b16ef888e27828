"""Data made from a typed formula: a function on a grid, a series in k, or a truth table."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from nnstudio.content.datasets import POINTS
from nnstudio.core.arrays import Floats
from nnstudio.core.dataset import Dataset, Series
from nnstudio.core.expressions.arithmetic import parse_arithmetic
from nnstudio.core.expressions.logic import parse_logic
from nnstudio.core.expressions.tree import Formula, FormulaError
from nnstudio.core.limits import MAX_MAGNITUDE
from nnstudio.core.messages import InputError, Message, tr
from nnstudio.core.parameters import SEED, Number
from nnstudio.core.symbols import short

MAX_POINTS = int(POINTS.high)
MAX_BOOLEAN_VARIABLES = 10
USUAL_POINTS = (101, 21, 8, 5)  # along each of one, two, three or four variables
MAX_VARIABLES = len(USUAL_POINTS)

LOW = Number(
    Message("From"),
    Message("The lowest value of the variable. It may be a formula, such as −π."),
    low=-MAX_MAGNITUDE,
    high=MAX_MAGNITUDE,
)
HIGH = Number(
    Message("To"),
    Message("The highest value of the variable. It may be a formula, such as 2pi."),
    low=-MAX_MAGNITUDE,
    high=MAX_MAGNITUDE,
)
GRID_POINTS = Number(
    Message("Points"),
    Message("How many evenly spaced values each variable takes, both ends included."),
    low=2,
    high=MAX_POINTS,
    whole=True,
)
STEP = Number(
    Message("Step size"),
    Message("The distance between neighbouring points. Type either this or the number of points."),
    positive=True,
)
LENGTH = Number(
    Message("Length"),
    Message("How many values the series has. They are numbered k = 1, 2, 3 and so on."),
    low=10,
    high=MAX_POINTS,
    whole=True,
)
NOISE = Number(
    Message("Noise"),
    Message("The standard deviation of the normal noise added to each value. The seed fixes it."),
    low=0,
    high=1e12,
)

Ends = float | Sequence[float]


def function_data(
    formula: str,
    low: Ends,
    high: Ends,
    *,
    step: float | None = None,
    points: int | None = None,
    noise: float = 0.0,
    seed: int = 0,
) -> Dataset:
    """The formula's values on an even grid, on which the first variable changes slowest.

    `low` and `high` are numbers, or lists with one for each variable. Give the `step`, or the
    number of `points` along each variable.
    """
    parsed = parse_function(formula)
    names = parsed.variables
    if step is not None and points is not None:
        raise InputError("Give either the step size or the number of points, not both.")
    if step is None:
        points = GRID_POINTS.checked(USUAL_POINTS[len(names) - 1] if points is None else points)
    else:
        step = STEP.checked(step)
    ends = zip(names, _for_each(low, names), _for_each(high, names), strict=True)
    axes = [_axis(name, *checked_range(name, a, b), step, points) for name, a, b in ends]
    _check_count(math.prod(map(len, axes)))
    inputs = np.column_stack([each.ravel() for each in np.meshgrid(*axes, indexing="ij")])
    targets = _values(parsed, inputs) + _noise(len(inputs), noise, seed)
    return Dataset(inputs, targets, names, _result_names(parsed), name=_name(parsed, noise))


def halfway_rows(formula: str, data: Dataset) -> Floats:
    """Inputs halfway between those of a function's grid, each with the formula's exact values."""
    axes = [(axis[1:] + axis[:-1]) / 2 for axis in map(np.unique, data.inputs.T)]
    inputs = np.column_stack([each.ravel() for each in np.meshgrid(*axes, indexing="ij")])
    return np.column_stack([inputs, _values(parse_function(formula), inputs)])


def series_data(formula: str, length: int, *, noise: float = 0.0, seed: int = 0) -> Series:
    """The formula's values at k = 1, 2, …, `length`. Any one letter may stand for k."""
    parsed = parse_series(formula)
    k = np.arange(1.0, LENGTH.checked(length) + 1)
    values = _values(parsed, k[:, None]) + _noise(len(k), noise, seed)
    return Series(
        values, value_name=parsed.result, index_name=parsed.variables[0], name=_name(parsed, noise)
    )


def truth_table(formula: str) -> Dataset:
    """Of a Boolean formula or a vector of outputs, in 0 and 1. The first input changes slowest."""
    parsed = parse_boolean(formula)
    names = parsed.variables
    inputs = np.array(list(product((False, True), repeat=len(names))))
    outputs = parsed.term.value(dict(zip(names, inputs.T, strict=True)))
    targets = np.broadcast_to(outputs, len(inputs))
    return Dataset(inputs, targets, names, _result_names(parsed), name=parsed.text)


def parse_function(text: str) -> Formula:
    formula = parse_arithmetic(text)
    _check_variables(formula, MAX_VARIABLES)
    return Formula(formula.term, formula.variables or ("x",), formula.result)


def parse_series(text: str) -> Formula:
    formula = parse_arithmetic(text)
    if len(names := formula.variables) > 1:
        many = Message(
            "A series has one variable, such as k, but this formula has {names}.",
            names=", ".join(names),
        )
        strays = [use.span for use in formula.term.variables() if use.text != "k"]
        raise FormulaError(many, strays[0] if strays else formula.term.span)
    return Formula(formula.term, names or ("k",), formula.result)


def parse_boolean(text: str) -> Formula:
    formula = parse_logic(text)
    if not formula.variables:
        none = Message("A Boolean formula needs a variable, such as a or x1.")
        raise FormulaError(none, formula.term.span)
    _check_variables(formula, MAX_BOOLEAN_VARIABLES)
    return formula


def checked_range(name: str, low: float, high: float) -> tuple[float, float]:
    low, high = LOW.checked(low), HIGH.checked(high)
    if low >= high:
        raise InputError("The range of {name} must end above where it starts.", name=name)
    return low, high


def _check_variables(formula: Formula, limit: int) -> None:
    if len(formula.variables) > limit:
        many = Message(
            "The formula has too many variables: {names}. The limit is {limit}.",
            names=", ".join(formula.variables),
            limit=limit,
        )
        raise FormulaError(many, formula.term.span)


def _check_count(count: float) -> None:
    if count > MAX_POINTS:
        raise InputError(
            "That makes too many points: the limit is {limit} in all.", limit=MAX_POINTS
        )


def _for_each(ends: Ends, names: Sequence[str]) -> list[float]:
    listed = np.atleast_1d(np.array(ends, dtype=object)).tolist()
    if len(listed) not in (1, len(names)):
        raise InputError("Give one range, or one for each of {names}.", names=", ".join(names))
    return listed * (len(names) // len(listed))


def _axis(name: str, low: float, high: float, step: float | None, points: int | None) -> Floats:
    """A step that does not divide the range stops short of its end."""
    if step is not None:
        steps = (high - low) / step * (1 + 1e-12)
        _check_count(steps)
        if steps < 1:
            raise InputError("The step size is larger than the range of {name}.", name=name)
        points, last = int(steps) + 1, low + int(steps) * step
        high = high if high - last < 1e-9 * step else last
    assert points
    axis = np.linspace(low, high, points)
    # Without rounding, 1/x would be a finite 1e16 at a point that is meant to be 0.
    decimals = min(300, 14 - math.floor(math.log10(max(abs(low), abs(high)))))
    axis[1:-1] = axis[1:-1].round(decimals) + 0.0
    if (np.diff(axis) <= 0).any():
        raise InputError("The range of {name} is too narrow for so many points.", name=name)
    return axis


def _values(formula: Formula, inputs: Floats) -> Floats:
    with np.errstate(all="ignore"):
        values = formula.term.value(dict(zip(formula.variables, inputs.T, strict=True)))
        values = np.broadcast_to(values, len(inputs))
        if (usable := np.abs(values) <= MAX_MAGNITUDE).all():
            return values
        row = int(usable.argmin())
        point = dict(zip(formula.variables, inputs[row], strict=True))
        term = formula.term.first_undefined(point)
    place = ", ".join(f"{name} = {short(value, 6)}" for name, value in point.items())
    if np.isfinite(values[row]):
        large = Message("The formula's value is too large at {place}.", place=place)
        raise FormulaError(large, formula.term.span)
    undefined = Message("{part} has no finite value at {place}.", part=term.text, place=place)
    raise FormulaError(undefined, term.span)


def _noise(count: int, deviation: float, seed: int) -> Floats:
    return np.random.default_rng(SEED.checked(seed)).normal(
        0, NOISE.checked(deviation) + 0.0, count
    )


def _result_names(formula: Formula) -> tuple[str, ...]:
    """A column is d unless it is named, or unless an input has that name."""
    name = formula.result or ("f" if "d" in formula.variables else "")
    return (name,) if name else ()


def _name(formula: Formula, noise: float) -> str:
    if not noise:
        return formula.text
    return tr("{formula}, with noise {noise}", formula=formula.text, noise=short(noise))
