"""Nearest centres and k-means, for any family that places points among its data."""

from typing import NamedTuple

import numpy as np

from nnstudio.core.arrays import Floats, Integers, aligned_zeros
from nnstudio.core.messages import InputError
from nnstudio.core.work import Work
from nnstudio.jit.bounds_kernels import gather_unsure, take_winners
from nnstudio.jit.nearest_kernels import BLOCK, add_to_winners, find_nearest

_SLICE = 3e7  # multiplications, which take a few milliseconds


class Nearest(NamedTuple):
    """For each point. On a tie, the first centre wins."""

    winners: Integers
    squares: Floats  # of the distances to them
    runners_up: Integers | None  # if they were asked for

    @property
    def mean_distance(self) -> float:
        return float(np.sqrt(self.squares).sum()) / len(self.squares)


class Points:
    """A table of points, laid out once for any number of searches."""

    def __init__(self, rows: Floats) -> None:
        self.rows = _read_only(rows)
        self.blocks = in_blocks(self.rows)

    def nearest(self, centres: Floats, runners_up: bool = False) -> Nearest:
        """In one call. Where that could take long, use `searching`."""
        return _search(self.blocks, len(self.rows), self._checked(centres), runners_up)

    def searching(self, centres: Floats, runners_up: bool = False) -> Work[Nearest]:
        return _searching(self.blocks, len(self.rows), self._checked(centres), runners_up)

    def means(self, winners: Integers, centres: Floats) -> Floats:
        """Each centre moved to the mean of the points that it wins. One that wins none stays."""
        return _divided(*self.sums(winners, len(centres)), centres)

    def sums(self, winners: Integers, count: int) -> tuple[Floats, Integers]:
        """For each of so many centres: the sum of the points that it wins, and their number."""
        sums, hits = np.zeros((count, self.rows.shape[1])), np.zeros(count, np.int64)
        add_to_winners(self.rows, _read_only(winners, np.int64), sums, hits)
        return sums, hits

    def _checked(self, centres: Floats) -> Floats:
        if not len(centres) or centres.shape[1] != self.rows.shape[1]:
            raise ValueError("The centres must have as many inputs as the points.")
        return _read_only(centres)


def _search(blocks: Floats, count: int, centres: Floats, runners_up: bool) -> Nearest:
    winners, squares = np.empty((1 + runners_up, count), np.int64), np.empty(count)
    find_nearest(blocks[: -(-count // BLOCK)], centres, winners, squares)
    return Nearest(winners[0], squares, winners[1] if runners_up else None)


def _searching(blocks: Floats, count: int, centres: Floats, runners_up: bool) -> Work[Nearest]:
    """For the first `count` points of the blocks."""
    stride, parts = BLOCK * max(1, int(_SLICE / (BLOCK * centres.size))), []
    for first in range(0, count, stride):
        if first:
            yield
        size = min(stride, count - first)
        parts.append(_search(blocks[first // BLOCK :], size, centres, runners_up))
    if len(parts) == 1:
        return parts[0]
    winners, squares, seconds = zip(*parts, strict=True)
    joined = np.concatenate(seconds) if runners_up else None
    return Nearest(np.concatenate(winners), np.concatenate(squares), joined)


def in_blocks(rows: Floats, padding: float = 0.0) -> Floats:
    """By block, input and row of the block. The rows that the last block lacks are `padding`."""
    (whole, left), inputs = divmod(len(rows), BLOCK), rows.shape[1]
    blocks = aligned_zeros((whole + bool(left)) * inputs, BLOCK).reshape(-1, inputs, BLOCK)
    by_row = blocks.transpose(0, 2, 1)
    by_row[:whole] = rows[: whole * BLOCK].reshape(whole, BLOCK, inputs)
    by_row[whole:, :left], by_row[whole:, left:] = rows[whole * BLOCK :], padding
    return blocks


def _divided(sums: Floats, hits: Integers, centres: Floats) -> Floats:
    return np.divide(sums, hits[:, None], out=np.array(centres), where=hits[:, None] > 0)


def _read_only(array: np.ndarray, kind: type = np.float64) -> np.ndarray:
    """One type of argument, so that a kernel is compiled once."""
    view: np.ndarray = np.ascontiguousarray(array, kind).view()
    view.flags.writeable = False
    return view


def check_centre_count(count: int, patterns: int) -> None:
    if count > patterns:
        raise InputError(
            "There are more centres ({count}) than patterns ({patterns}).",
            count=count,
            patterns=patterns,
        )


def spreading_centres(points: Points, count: int, rng: np.random.Generator) -> Work[Floats]:
    """k-means++: points drawn one by one, with chances that grow as the squared distance from those
    drawn before. Of a few draws, it keeps the one that leaves the points nearest to a centre."""
    rows, draws = points.rows, 2 + int(np.log(count))
    check_centre_count(count, len(rows))
    chosen = [int(rng.integers(len(rows)))]
    squares = points.nearest(rows[chosen]).squares
    for _ in range(count - 1):
        totals = np.cumsum(squares)
        drawn = np.searchsorted(totals[:-1], rng.random(draws) * totals[-1], "right")
        trials = [np.minimum(squares, points.nearest(rows[[k]]).squares) for k in drawn]
        best = int(np.argmin([trial.sum() for trial in trials]))
        squares = trials[best]
        chosen.append(int(drawn[best]))
        yield
    return rows[chosen]


def k_means(rows: Floats, count: int, seed: int = 0, epochs: int = 100) -> Work[Floats]:
    """So many centres, from a k-means++ start, until none moves. `finished` runs it to its end."""
    points = Points(rows)
    centres = yield from spreading_centres(points, count, np.random.default_rng(seed))
    return (yield from averaging(points, centres, epochs)).centres


class Averaged(NamedTuple):
    centres: Floats
    errors: list[float]  # the mean distance to the winner, at the start and after each epoch
    settled: bool


def averaging(points: Points, centres: Floats, epochs: int) -> Work[Averaged]:
    """k-means from these centres, up to the first epoch that changes no point's winner."""
    found = yield from points.searching(centres, runners_up=True)
    rows, count, centres = points.rows, len(points.rows), _read_only(centres)
    winners, distances, bounds = found.winners.copy(), np.sqrt(found.squares), np.empty(count)
    unsure, blocks = np.arange(count), aligned_zeros(points.blocks.size // BLOCK, BLOCK)
    blocks, (sums, hits) = blocks.reshape(points.blocks.shape), points.sums(winners, len(centres))

    def changes(found: Nearest) -> int:
        assert found.runners_up is not None
        ranks = found.winners, found.runners_up
        return take_winners(rows, centres, unsure, *ranks, winners, bounds, distances, sums, hits)

    changes(found)  # none yet, but it sets the bounds
    errors, settled, earlier = [float(distances.sum()) / count], False, winners
    while len(errors) <= epochs and not settled:
        old, centres = centres, _read_only(_divided(sums, hits, centres))
        earlier = winners.copy() if len(errors) == epochs else winners
        doubtful = gather_unsure(rows, old, centres, winners, bounds, distances, unsure, blocks)
        settled = not doubtful
        if doubtful:
            settled = not changes((yield from _searching(blocks, doubtful, centres, True)))
        errors.append(float(distances.sum()) / count)
        yield
    # Summed afresh, without the rounding that the running sums have gathered.
    return Averaged(points.means(earlier, centres) if epochs else centres, errors, settled)
