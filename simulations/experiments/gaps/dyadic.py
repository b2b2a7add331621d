"""The extremes of the walk V of :mod:`simulations.experiments.gaps.line`, without sorting the sample.

A *cell* is a stretch of the line of which only the numbers of examples are known. Revealing the
next binary digit of each example (a popcount) halves it, and a lone example is placed outright.
Cells that cannot beat the best gap so far are dropped, so most examples are never located.

Given a ``level``, the only question is whether the gap is over it. Then a cell is also dropped if it
cannot carry the gap across the level, and a trial ends as soon as its gap is across.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulations.experiments.random_words import BLOCK_WORDS, lowest
from theory.support.arrays import Floats
from theory.support.bits import Words, popcount
from theory.support.compiling import helper, inline, kernel, record

Records = NDArray[Any]

BATCH_CELLS = 4000
"""Trials are refined side by side, about so many cells at a time, which makes the loops long."""

SLACK = 1e-12
"""Gaps are found to within this."""

CELL = record(
    [
        ("start", "f8"),  # V at the left end
        ("drift", "f8"),  # how much V changes across the cell, apart from its jumps
        ("plus", "i4"),  # the examples inside, by label
        ("minus", "i4"),
        ("trial", "u8"),
    ]
)

TRIAL = record(
    [
        ("origin", "f8"),  # V(0)
        ("high", "f8"),  # the extremes of V so far
        ("low", "f8"),
        ("best", "f8"),  # n times the largest gap of an interval so far
    ]
)


def suprema(
    rng: np.random.Generator,
    counts: NDArray[np.int64],
    origins: Floats,
    drifts: Floats,
    intervals: bool,
    level: float = 0.0,
) -> Floats:
    """n times each trial's largest gap, from its V(0) and each segment's examples and drift.

    With a positive ``level``, the result is only sure to lie on the right side of it.
    """
    n = int(counts[0].sum())
    trials = np.zeros(len(counts), TRIAL)
    trials["origin"] = trials["high"] = trials["low"] = origins
    batch = max(1, int(BATCH_CELLS / n**0.5))
    words = np.empty(0, np.uint64)
    cells = np.empty((2, 8 * BATCH_CELLS), CELL)
    for first in range(0, len(trials), batch):
        own = trials[first : first + batch]
        live = _first_cells(counts[first : first + batch], drifts, own, cells[0])
        while live:
            live, used, needed = _refine(cells[0], live, cells[1], own, words, intervals, SLACK * n, level)
            words = words[used:]
            if needed > len(words):
                ahead = min(BLOCK_WORDS, (len(trials) - first) * (n // 8 + 20))
                words = np.concatenate([words, rng.bit_generator.random_raw(max(needed, ahead))])
            elif live:
                cells = np.hstack([cells, cells])
    return trials["best"] if intervals else np.maximum(trials["high"], -trials["low"])


@kernel
def _first_cells(counts: NDArray[np.int64], drifts: Floats, trials: Records, cells: Records) -> int:
    """Write a cell for each segment of each trial. Returns their number."""
    for t in range(len(trials)):
        trial = trials[t]
        value = trials[t].origin
        for segment in range(len(drifts)):
            cell = cells[t * len(drifts) + segment]
            cell.plus = counts[t, segment, 0]
            cell.minus = counts[t, segment, 1]
            cell.trial = t
            cell.start = value
            cell.drift = drifts[segment]
            value += cell.plus - cell.minus + cell.drift
            trial.high = max(trial.high, value)
            trial.low = min(trial.low, value)
    return len(trials) * len(drifts)


@kernel
def _refine(
    cells: Records,
    live: int,
    halves: Records,
    trials: Records,
    words: Words,
    intervals: bool,
    slack: float,
    level: float,
) -> tuple[int, int, int]:
    """Split and drop cells until none is left, or the random words or the arrays run out.

    Returns the cells left, the words used, and the words that the next round needs.
    """
    used = 0
    while True:
        needed = live
        for i in range(live):
            needed += (cells[i].plus >> 6) + (cells[i].minus >> 6) + (cells[i].minus > 0)
        if live == 0 or used + needed > len(words) or 2 * live > len(cells):
            return live, used, needed
        count = _split(cells[:live], halves, trials, words[used:])
        used += needed
        if intervals:
            live = _keep_ends(halves[:count], cells, trials, slack, level)
        else:
            live = _keep_extremes(halves[:count], cells, trials, slack, level)


@helper
def _split(cells: Records, halves: Records, trials: Records, words: Words) -> int:
    """Cut each cell in two: at its lone example, or else in the middle. Empty cells stay whole."""
    count = 0
    at = 0
    for index in range(len(cells)):
        cell = cells[index]
        plus = cell.plus
        minus = cell.minus
        trial = trials[cell.trial]
        # Arithmetic in place of branches, which would be mispredicted half the time.
        empty = plus + minus == 0
        lone = plus + minus == 1
        many = plus + minus > 1
        word = words[at]
        # The left part's share of the cell, in units of 2^-53: uniform, a half, or all of it.
        share = np.int64(word >> np.uint64(11)) * lone + (np.int64(many) << 52) + (np.int64(empty) << 53)
        left_plus = popcount(word & lowest(plus & 63))
        left_minus = 0
        at += 1
        if minus or plus > 63:
            left_plus += _heads(words, at, plus & -64)
            left_minus = _heads(words, at + (plus >> 6), minus)
            at += (plus >> 6) + (minus >> 6) + (minus > 0)
        left, right = halves[count], halves[count + 1]
        left.start = cell.start
        left.drift = cell.drift * 2.0**-53 * share
        left.plus = left_plus * many
        left.minus = left_minus * many
        left.trial = cell.trial
        before = left.start + left.drift + (left_plus - left_minus) * many
        after = before + (plus - minus) * lone
        right.start = after
        right.drift = cell.drift - left.drift
        right.trial = cell.trial
        right.plus, right.minus = (plus - left_plus) * many, (minus - left_minus) * many
        trial.high = max(trial.high, max(before, after))
        trial.low = min(trial.low, min(before, after))
        count += 2 - empty
    return count


@helper
def _heads(words: Words, at: int, flips: int) -> int:
    """The set bits among ``flips`` random bits, which start at word ``at``."""
    heads = popcount(words[at + (flips >> 6)] & lowest(flips & 63)) if flips & 63 else 0
    for word in words[at : at + (flips >> 6)]:
        heads += popcount(word)
    return heads


@inline
def _reach(cell: Any) -> tuple[float, float]:
    """The most and the least that V can be inside a cell."""
    return cell.start + cell.plus + max(cell.drift, 0.0), cell.start - cell.minus + min(cell.drift, 0.0)


@helper
def _keep_extremes(cells: Records, kept: Records, trials: Records, slack: float, level: float) -> int:
    """Copy to ``kept`` the cells in which a ray might have a larger gap. Returns their number."""
    live = 0
    for index in range(len(cells)):
        cell = cells[index]
        gap = max(trials[cell.trial].high, -trials[cell.trial].low)
        most, least = _reach(cell)
        is_across = (level > 0) & (gap > level)
        kept[live] = cell
        live += (max(most, -least) > max(gap + slack, level)) & (not is_across)
    return live


@helper
def _keep_ends(cells: Records, kept: Records, trials: Records, slack: float, level: float) -> int:
    """Copy to ``kept`` the cells that might hold an end of a better interval. Returns their number."""
    ahead = np.empty((len(cells), 2))
    live = 0
    start = 0
    while start < len(cells):
        stop = start + 1
        while stop < len(cells) and cells[stop].trial == cells[start].trial:
            stop += 1
        trial = trials[cells[start].trial]
        _look_ahead(cells, start, stop, trial, ahead)
        top = -np.inf
        bottom = np.inf
        count = live
        unplaced = 0
        for i in range(start, stop):
            most, least = _reach(cells[i])
            top, bottom = max(top, most), min(bottom, least)
            rise = max(most - bottom, ahead[i, 0] - least)
            fall = max(top - least, most - ahead[i, 1])
            keep = max(rise + trial.origin, fall - trial.origin) > max(trial.best + slack, level)
            unplaced += keep * (cells[i].plus + cells[i].minus)
            kept[count] = cells[i]
            count += keep
        is_across = 0 < level < trial.best
        live = count if unplaced and not is_across else live
        start = stop
    return live


@inline
def _look_ahead(cells: Records, start: int, stop: int, trial: Any, ahead: Floats) -> None:
    """Note how far V might reach from each cell on, and try the intervals between cells' ends."""
    top = known_top = -np.inf
    bottom = known_bottom = np.inf
    best = trial.best
    for i in range(stop - 1, start - 1, -1):
        cell = cells[i]
        for value in (cell.start + cell.drift + (cell.plus - cell.minus), cell.start):
            known_top, known_bottom = max(known_top, value), min(known_bottom, value)
            best = max(best, max(known_top - value + trial.origin, value - known_bottom - trial.origin))
        most, least = _reach(cell)
        top, bottom = max(top, most), min(bottom, least)
        ahead[i, 0], ahead[i, 1] = top, bottom
    trial.best = best
