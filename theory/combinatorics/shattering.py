"""Finding the sets of points that a family of dichotomies shatters.

The search goes depth first over the points. The t points chosen so far split the family's rows into
2^t *cells*, one for each labelling of those points. A cell is kept as a bitset of rows. To end with
a shattered set of the size sought, every later point must split every cell into halves that are
large enough for the points still to come. A point that fails is dropped for the whole branch. The
smallest cells rule out the most points, so they are tried first.

The family is given by its ``columns``: for each point, a bitset of the rows in which it is +1.
"""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theory.support import progress
from theory.support.bits import Words, popcount
from theory.support.compiling import helper, inline, kernel_if_large, record
from theory.support.errors import TooLargeError

MAX_CELL_BYTES = 2**31

_FOUND, _PAUSED, _FINISHED = range(3)

_LEVEL = record([("candidates", "i8"), ("next", "i8")])
"""The search's state at one depth: how many points are candidates, and which is to be tried next."""


class Shattered(NamedTuple):
    """The VC dimension is at least the size of ``points``, and at most ``upper``."""

    points: tuple[int, ...]
    upper: int

    @property
    def lower(self) -> int:
        return len(self.points)

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    def __repr__(self) -> str:
        size = self.lower if self.is_exact else f"between {self.lower} and {self.upper}"
        return f"the VC dimension is {size}, and the points {self.points} are shattered"


def largest_shattered(columns: Words, rows: int, seconds: float) -> Shattered:
    """A largest shattered set. Two searches take turns: one raises the lower limit, one lowers the upper."""
    if rows == 1 << len(columns):
        return Shattered(tuple(range(len(columns))), len(columns))
    found = Shattered((), upper=rows.bit_length() - 1)  # Shattering d points takes 2^d rows.
    searches: dict[int, _SubsetSearch] = {}
    budget = 10**4
    _SubsetSearch(columns, rows, 1).advance(0)  # Any compiling happens before the clock starts.
    start = time.monotonic()
    while not found.is_exact and (share := (time.monotonic() - start) / seconds) < 1:
        progress.report("Searching for shattered sets", share)
        sizes = [size for size in {found.lower + 1, found.upper} if _SubsetSearch.fits(columns, size)]
        if not sizes:
            break
        searches = {size: searches.get(size) or _SubsetSearch(columns, rows, size) for size in sorted(sizes)}
        for size, search in searches.items():
            outcome = search.advance(budget)
            if outcome == _FOUND:
                found = found._replace(points=search.chosen)
            elif outcome == _FINISHED:
                found = found._replace(upper=min(found.upper, size - 1))
        budget = min(2 * budget, 10**8)
    return found


def all_shattered(columns: Words, rows: int) -> Iterator[tuple[int, ...]]:
    """Every shattered set, the smaller ones first."""
    yield ()
    for size in range(1, rows.bit_length()):
        if not _SubsetSearch.fits(columns, size):
            raise TooLargeError(f"{rows:,} rows are too many to search for shattered sets of {size} points")
        search = _SubsetSearch(columns, rows, size)
        any_found = False
        while (outcome := search.advance(10**8)) != _FINISHED:
            progress.report("Listing shattered sets", size / rows.bit_length())
            if outcome == _FOUND:
                any_found = True
                yield search.chosen
        if not any_found:
            return


class _SubsetSearch:
    """A search for shattered sets of one size, which can be paused and resumed.

    The cells form a binary tree, stored as a heap: those at depth t are ``cells[2^t : 2^(t+1)]``.
    """

    @staticmethod
    def fits(columns: Words, size: int) -> bool:
        """Whether the cells of a search for this size fit in memory."""
        return int(columns[0].nbytes) << size <= MAX_CELL_BYTES

    def __init__(self, columns: Words, rows: int, size: int) -> None:
        counts = np.bitwise_count(columns).sum(axis=1, dtype=np.int64)
        smaller_half = np.minimum(counts, rows - counts)
        order = np.argsort(-smaller_half, kind="stable")  # Even splits are the likeliest to do well.
        order = order[smaller_half[order] >= 1 << size - 1]
        self._columns = columns
        self._depth = 0
        self._cells = np.empty((1 << size, columns.shape[1]), np.uint64)
        self._sizes = np.empty(1 << size, np.int64)
        self._candidates = np.empty((size, len(order)), np.int64)
        self._levels = np.zeros(size, _LEVEL)

        # At the root, one cell holds every row.
        is_row = np.arange(64 * columns.shape[1]) < rows
        self._cells[1] = np.packbits(is_row, bitorder="little").view(np.uint64)
        self._sizes[1] = rows
        self._candidates[0] = order
        self._levels[0] = (len(order), 0)

    def advance(self, budget: int) -> int:
        """Search on for about ``budget`` word operations. Returns _FOUND, _PAUSED or _FINISHED."""
        state = self._cells, self._sizes, self._candidates, self._levels
        outcome, self._depth = _advance(self._columns, *state, self._depth, budget)
        return outcome

    @property
    def chosen(self) -> tuple[int, ...]:
        """The shattered set, after :meth:`advance` has found one."""
        places = self._levels["next"] - 1
        return tuple(sorted(self._candidates[np.arange(len(places)), places].tolist()))


@kernel_if_large(lambda columns, cells, *_: 20 * cells.size * len(columns) ** 3)
def _advance(
    columns: Words,
    cells: Words,
    sizes: NDArray[np.int64],
    candidates: NDArray[np.int64],
    levels: NDArray[Any],
    depth: int,
    budget: int,
) -> tuple[int, int]:
    """Search on for about ``budget`` word operations. Returns why it stopped, and the new depth."""
    while depth >= 0 and budget > 0:
        level = levels[depth]
        wanted = len(levels) - depth  # So many more points must be chosen.
        if level.candidates - level.next < wanted:  # Too few candidates remain: backtrack.
            depth -= 1
            continue
        level.next += 1
        if wanted == 1:
            return _FOUND, depth
        left = level.candidates - level.next
        for place in range(left):
            candidates[depth + 1, place] = candidates[depth, level.next + place]

        # Split each cell by the chosen point, and keep the candidates that split both halves well enough.
        point = candidates[depth, level.next - 1]
        least = 1 << wanted - 2
        for cell in range(1 << depth, 2 << depth):
            budget -= 2 * (left + 1) * (columns.shape[1] + 8)
            sizes[2 * cell] = _split(cells, cell, columns, point)
            sizes[2 * cell + 1] = sizes[cell] - sizes[2 * cell]
            kept = 0
            for place in range(left):
                other = candidates[depth + 1, place]
                a, b = _overlaps(cells, 2 * cell, columns, other)
                candidates[depth + 1, kept] = other
                kept += min(min(a, sizes[2 * cell] - a), min(b, sizes[2 * cell + 1] - b)) >= least
            left = kept
            if left < wanted - 1:
                break
        if left >= wanted - 1:
            depth += 1
            levels[depth].candidates = left
            levels[depth].next = 0
            _smallest_first(cells, sizes, depth)
    return _FINISHED if depth < 0 else _PAUSED, depth


@inline
def _split(cells: Words, cell: int, columns: Words, point: int) -> int:
    """Split a cell by a point's label, into its two children. Returns the size of the first child."""
    size = 0
    for word in range(cells.shape[1]):
        inside = cells[cell, word] & columns[point, word]
        outside = cells[cell, word] ^ inside
        cells[2 * cell, word] = inside
        cells[2 * cell + 1, word] = outside
        size += popcount(inside)
    return size


@inline
def _overlaps(cells: Words, cell: int, columns: Words, point: int) -> tuple[int, int]:
    """In how many rows of this cell, and of the next, the point is positive."""
    first, second = 0, 0
    for word in range(cells.shape[1]):
        first += popcount(cells[cell, word] & columns[point, word])
        second += popcount(cells[cell + 1, word] & columns[point, word])
    return first, second


@helper
def _smallest_first(cells: Words, sizes: NDArray[np.int64], depth: int) -> None:
    """Bring the few smallest cells of a depth to its front."""
    for front in range(1 << depth, (1 << depth) + depth):
        smallest = front
        for cell in range(front, 2 << depth):
            smallest = cell if sizes[cell] < sizes[smallest] else smallest
        sizes[front], sizes[smallest] = sizes[smallest], sizes[front]
        for word in range(cells.shape[1]):
            cells[front, word], cells[smallest, word] = cells[smallest, word], cells[front, word]
