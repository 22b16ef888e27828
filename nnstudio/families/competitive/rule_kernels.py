"""Presenting patterns one by one: find the winner, find each neuron's h, and move them all.

A neuron's `pull` is the rate times its h.
"""

import math

import numpy as np

from nnstudio.core.arrays import Floats, Integers
from nnstudio.families.competitive.rules import BUBBLE, CLASSES, CONSCIENCE, GAUSSIAN, RANKS
from nnstudio.families.competitive.vector_kernels import move_and_compete, scaled_copy
from nnstudio.jit.decorators import kernel, lean_inlined, lean_kernel
from nnstudio.jit.nearest_kernels import BLOCK, find_nearest
from nnstudio.jit.random_kernels import draw_group

RECTANGULAR, HEXAGONAL, RING = range(3)
_NEGLIGIBLE = 1e-100  # below this a factor is 0, since the smallest numbers are slow to multiply
_LAST_RANK = 40  # radii: beyond it, h is below the rounding error

Shape = tuple[int, int, int]  # the grid's rows, columns and layout


@lean_kernel
def order_epoch(order: Integers, key: int, epoch: int) -> None:
    """A negative key leaves the patterns in the table's order."""
    for k in range(len(order)):
        order[k] = k
    if key >= 0:
        draw_group(order, len(order) - 1, key, epoch * len(order))


@lean_inlined
def _bell(table: Floats, middle: int, reach: int, ratio: float, halves: bool) -> None:
    """table[middle ± k] = ratio^(k²), by two products a step. With `halves`, k = ½, 1½, …, and
    the negative side begins at middle − 1."""
    value, factor = (math.sqrt(math.sqrt(ratio)), ratio * ratio) if halves else (1.0, ratio)
    for k in range(reach):
        table[np.uint64(middle + k)] = table[np.uint64(middle - k - halves)] = value
        value, factor = value * factor, factor * (ratio * ratio)
        if value < _NEGLIGIBLE:
            value = factor = 0.0


@lean_inlined
def _gaussian_pulls(
    pulls: Floats, table: Floats, shape: Shape, winner: int, rate: float, radius: float
) -> None:
    """exp(−d² / 2r²) is a factor for the row times a factor for the column."""
    rows, columns, layout = shape
    row = int(np.uint32(winner) // np.uint32(columns))
    column, side = winner - row * columns, max(rows, columns)
    along, between, across = side, 3 * side, side  # the middles of three bells
    _bell(table, along, side, math.exp(-0.5 / (radius * radius)), False)
    if layout == HEXAGONAL:
        across = 5 * side
        _bell(table, between, side, math.exp(-0.5 / (radius * radius)), True)
        _bell(table, across, side, math.exp(-0.375 / (radius * radius)), False)
    for other in range(rows):
        start = along - column
        if layout == HEXAGONAL and (other - row) & 1:
            start = between - column - (row & 1)
        factor = rate * table[np.uint64(across + other - row)]
        scaled_copy(pulls, other * columns, table, start, factor, columns)
    scaled_copy(pulls, rows * columns, table, 0, 0.0, 1)


@lean_kernel
def _grid_pulls(
    pulls: Floats, shape: Shape, code: int, winner: int, rate: float, radius: float
) -> None:
    rows, columns, layout = shape
    row, column = divmod(winner, columns)
    for other in range(rows):
        shift, height = 0.0, float(other - row) ** 2
        if layout == HEXAGONAL:
            shift, height = ((other & 1) - (row & 1)) / 2, 0.75 * height
        for k in range(columns):
            gap = abs(k - column + shift)
            gap = min(gap, columns - gap) if layout == RING else gap
            z = (gap * gap + height) / (radius * radius)
            if code == BUBBLE:
                h = 1.0 if z <= 1 + 1e-12 else 0.0
            else:
                h = (1.0 if code == GAUSSIAN else 1 - z) * math.exp(-z / 2) if z < 400 else 0.0
            pulls[other * columns + k] = rate * h


@lean_kernel
def _rank_pulls(pulls: Floats, squares: Floats, heap: Integers, rate: float, radius: float) -> None:
    """A heap sort that stops once h is negligible. Of equally near neurons, the first is first."""
    size = len(heap)
    for k in range(size):
        heap[k], pulls[k] = k, 0.0
    pull, fall, unsorted = rate, math.exp(-1 / radius), size // 2
    last = size - min(size, int(_LAST_RANK * radius) + 1)
    while size > last:
        if unsorted:
            unsorted -= 1
        else:
            pulls[heap[0]], pull, size = pull, pull * fall, size - 1
            heap[0] = heap[size]
        place, neuron = unsorted, heap[unsorted]
        while 2 * place + 1 < size:
            child = 2 * place + 1
            if child + 1 < size:
                child += int(_nearer(squares, heap[child + 1], heap[child]))
            if not _nearer(squares, heap[child], neuron):
                break
            heap[place], place = heap[child], child
        heap[place] = neuron


@lean_inlined
def _nearer(squares: Floats, first: int, second: int) -> bool:
    a, b = squares[np.uint64(first)], squares[np.uint64(second)]
    return bool((a < b) | ((a == b) & (first < second)))


@lean_inlined
def _with_conscience(squares: Floats, wins: Floats) -> int:
    winner, least = 0, np.inf
    for k in range(len(wins)):
        handicapped = squares[k] * (1 + wins[k]) * (1 + wins[k])
        if handicapped < least:
            winner, least = k, handicapped
    return winner


@kernel
def present(
    weights: Floats,
    wins: Floats,
    last_pulls: Floats,
    rows: Floats,
    order: Integers,
    classes: tuple[Integers, Integers],
    shape: Shape,
    rule: tuple[int, int, float],
    schedule: tuple[float, float, float, float],
    steps: tuple[int, int],
    blocks: Floats,
    errors: Floats,
) -> tuple[int, int, bool]:
    """Take the `steps` from the first up to the second. It returns how far it came, the last
    winner, and whether it stopped because a neuron had run away.

    `classes` are the patterns' and the neurons'. `rule` is its code, the key of the shuffling, and
    the squared distance that counts as running away, or 0. `schedule` is the first rate and the
    logarithm of its fall in a step, and the same for the radius. `order` is that of the epoch under
    way. `errors` gets the quantisation error of each epoch that ends, unless it is empty.
    """
    (code, key, runaway), count, neurons = rule, len(rows), len(wins)
    pulls, squares = np.zeros((len(weights) + 1) * BLOCK), np.empty(len(weights) * BLOCK)
    table, heap = np.zeros(6 * max(shape[0], shape[1]) + BLOCK), np.empty(neurons, np.int64)
    (epoch, place), step, measured = divmod(steps[0], count), steps[0], 0
    row, winner, escaped = order[place], 0, False
    nearest = move_and_compete(weights, pulls, squares, rows, row, row)
    while step < steps[1] and not escaped:
        rate = schedule[0] * math.exp(schedule[1] * step)
        radius = schedule[2] * math.exp(schedule[3] * step)
        pulls[winner] = 0.0
        winner = _with_conscience(squares, wins) if code == CONSCIENCE else nearest
        winner = min(winner, neurons - 1)
        wins[winner] += 1
        if code == GAUSSIAN and shape[2] != RING:
            _gaussian_pulls(pulls, table, shape, winner, rate, radius)
        elif code >= GAUSSIAN:
            _grid_pulls(pulls, shape, code, winner, rate, radius)
        elif code == RANKS:
            _rank_pulls(pulls, squares, heap, rate, radius)
        else:
            wrong = code == CLASSES and classes[0][row] != classes[1][winner]
            pulls[winner] = -rate if wrong else rate
        step, place = step + 1, place + 1
        if place == count:
            epoch, place = epoch + 1, 0
            order_epoch(order, key, epoch)
        nearest = move_and_compete(weights, pulls, squares, rows, row, order[place])
        row = order[place]
        for k in range(neurons if runaway else 0):
            escaped |= squares[k] > runaway
        if place == 0 and measured < len(errors):
            errors[measured] = _quantisation_error(weights, neurons, blocks, count)
            measured += 1
    for k in range(neurons):
        last_pulls[k] = pulls[k]
    return step, winner, escaped


@kernel
def _quantisation_error(weights: Floats, neurons: int, blocks: Floats, count: int) -> float:
    centres = np.empty((neurons, weights.shape[1]))
    for k in range(neurons):
        for j in range(weights.shape[1]):
            centres[k, j] = weights[k // BLOCK, j, k % BLOCK]
    winners, squares, total = np.empty((1, count), np.int64), np.empty(count), 0.0
    find_nearest(blocks, centres, winners, squares)
    for k in range(count):
        total += math.sqrt(squares[k])
    return total / count
