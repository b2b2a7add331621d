"""The largest gap of rays or intervals when all examples have one label, as they have by default.

Then the walk V of :mod:`simulations.experiments.gaps.line` starts at 0, rises by 1 at each example, and
falls at the rate n. Rays ask for the largest |V| (Kolmogorov's statistic), and intervals for max V - min V
(Kuiper's). As in :mod:`simulations.experiments.gaps.dyadic`, cells are halved, and dropped once they cannot
matter. Here all cells of a round are equally wide and their order is of no account, so a round is a few
plain loops over the cells of many trials. V is held in fixed point.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simulations.experiments.random_words import lowest, split_mix
from theory.support.arrays import Floats
from theory.support.bits import popcount
from theory.support.compiling import helper, kernel_if_large

Integers = NDArray[np.int64]

ONE = np.int64(2**38)
"""The rise of V at an example. That leaves room for 2^24 examples."""

BATCH_CELLS = 8000
"""Trials are refined side by side, about so many cells at a time, which makes the loops long."""


class Cells(NamedTuple):
    """Stretches of the line, of which only the numbers of examples are known."""

    trial: NDArray[np.uint32]
    start: Integers
    """V at the left end."""
    examples: Integers


class Cuts(NamedTuple):
    """How each cell was cut: at its lone example, or else in the middle."""

    before: Integers
    after: Integers
    """V on either side of the cut."""
    left: Integers
    right: Integers
    """The examples on either side."""


def suprema(rng: np.random.Generator, trials: int, n: int, intervals: bool, eps: float = 0.0) -> Floats:
    """Each trial's largest gap. With a positive ``eps``, it is only sure to lie on the right side of that."""
    total = n * ONE
    level = np.int64(eps * total)
    batch = max(1, int(BATCH_CELLS / math.sqrt(n)))
    firsts = range(0, trials, batch)
    seeds = rng.bit_generator.random_raw(len(firsts))
    gaps = [
        _largest_gaps(seed, min(batch, trials - first), n, intervals, level)
        for seed, first in zip(seeds, firsts, strict=True)
    ]
    return np.concatenate(gaps) / total


@kernel_if_large(lambda seed, trials, n, *_: trials * (40 * math.sqrt(n) + n))
def _largest_gaps(seed: np.uint64, trials: int, n: int, intervals: bool, level: np.int64) -> Integers:
    high = np.zeros(trials, np.int64)  # The extremes of V so far.
    low = np.zeros(trials, np.int64)
    cells = Cells(np.empty(trials, np.uint32), np.zeros(trials, np.int64), np.zeros(trials, np.int64))
    for t in range(trials):
        cells.trial[t] = t
        cells.examples[t] = n
    width = n * ONE  # How far V falls across a cell.
    while len(cells.trial):
        cuts, seed = _cut(cells, width, seed)
        width >>= 1
        for i, t in enumerate(cells.trial):
            high[t] = max(high[t], cuts.after[i])
            low[t] = min(low[t], cuts.before[i])
        top = _top(cells, cuts, high) if intervals and level else high
        ceiling, floor = _limits(high, low, top, width, intervals, level)
        cells = _halves_that_matter(cells, cuts, width, ceiling, floor)
    for t in range(trials):
        high[t] = _gap(high[t], low[t], intervals)
    return high


@helper
def _gap(high: np.int64, low: np.int64, intervals: bool) -> np.int64:
    return high - low if intervals else max(high, -low)


@helper
def _cut(cells: Cells, width: np.int64, seed: np.uint64) -> tuple[Cuts, np.uint64]:
    """A random bit for each example says on which side it lies. Also gives the next seed."""
    _, start, examples = cells
    size = len(start)
    before = np.empty(size, np.int64)
    after = np.empty(size, np.int64)
    left = np.zeros(size, np.int64)
    right = np.empty(size, np.int64)
    most = 0
    for i in range(size):
        most = max(most, examples[i])
    for whole_words in range(1, (most >> 6) + 1):
        for i in range(size):
            left[i] += popcount(split_mix(seed, i)) * (examples[i] >> 6 >= whole_words)
        seed += np.uint64(size)
    for i in range(size):
        word = split_mix(seed, i)
        is_lone = examples[i] == 1
        heads = left[i] + popcount(word & lowest(examples[i] & 63))
        left[i] = 0 if is_lone else heads
        right[i] = 0 if is_lone else examples[i] - heads
        uniform = np.int64(word >> np.uint64(11)) * 2.0**-53
        before[i] = start[i] + left[i] * ONE - (np.int64(uniform * width) if is_lone else width >> 1)
        after[i] = before[i] + is_lone * ONE
    return Cuts(before, after, left, right), seed + np.uint64(size)


@helper
def _top(cells: Cells, cuts: Cuts, high: Integers) -> Integers:
    """The most that each trial's V can be."""
    top = high.copy()
    for i, t in enumerate(cells.trial):
        top[t] = max(top[t], max(cells.start[i] + cuts.left[i] * ONE, cuts.after[i] + cuts.right[i] * ONE))
    return top


@helper
def _limits(
    high: Integers, low: Integers, top: Integers, width: np.int64, intervals: bool, level: np.int64
) -> tuple[Integers, Integers]:
    """For each trial, the values between which V changes nothing that is asked for."""
    ceiling = np.empty(len(high), np.int64)
    floor = np.empty(len(high), np.int64)
    for t in range(len(high)):
        gap = _gap(high[t], low[t], intervals)
        if 0 < level < gap:  # It is bad already.
            ceiling[t] = 2**62
            floor[t] = -(2**62)
        elif intervals:  # A gap is measured from the opposite extreme. V is never under low - width.
            ceiling[t] = max(high[t], low[t] - width + level)
            floor[t] = min(low[t], top[t] - level)
        else:
            ceiling[t] = max(gap, level)
            floor[t] = -ceiling[t]
    return ceiling, floor


@helper
def _halves_that_matter(
    cells: Cells, cuts: Cuts, width: np.int64, ceiling: Integers, floor: Integers
) -> Cells:
    """The halves in which V might pass its trial's limits."""
    room = 2 * len(cells.trial)
    trial = np.empty(room, np.uint32)
    start = np.empty(room, np.int64)
    examples = np.empty(room, np.int64)
    kept = np.uint64(0)
    for i, t in enumerate(cells.trial):
        most = ceiling[t]
        least = floor[t] + width
        for value, count in (cells.start[i], cuts.left[i]), (cuts.after[i], cuts.right[i]):
            # Each half is written, and the next overwrites an unwanted one. That is faster than a branch.
            trial[kept] = t
            start[kept] = value
            examples[kept] = count
            kept += np.uint64((count > 0) & ((value + count * ONE > most) | (value < least)))
    return Cells(trial[:kept], start[:kept], examples[:kept])
