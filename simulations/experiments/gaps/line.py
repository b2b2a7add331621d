"""The supremum of |E_in - E_out| over all rays or intervals.

Let V(a) be n (E_in - E_out) for the ray that starts at a. It jumps by 1 at each positive example
and by -1 at each negative one, and drifts linearly in between. Rays ask for the largest |V|. The
interval from a to b has the gap V(b) - V(a) + V(0), up to sign.

A small sample is sorted, and V is read on both sides of each jump. A large one goes to
:mod:`simulations.experiments.gaps.dyadic`, which locates few of its examples.
Where all examples have one label, :mod:`simulations.experiments.gaps.one_label` does that at any size.
"""

import numpy as np
from numpy.typing import NDArray

from simulations.experiments.gaps import dyadic
from simulations.experiments.random_words import BLOCK_WORDS
from theory.support.compiling import inline, kernel_if_large

MAX_SORTED = 500
"""The largest sample that is sorted."""

_POSITION = 2**30 - 2
"""A sort key holds the segment in its top two bits, 29 bits of position, and the label."""


def suprema(
    rng: np.random.Generator,
    counts: NDArray[np.int64],
    expected: NDArray[np.float64],
    intervals: bool,
    eps: float = 0.0,
) -> NDArray[np.float64]:
    """Each trial's largest gap. With a positive ``eps``, it is only sure to lie on the right side of that.

    ``counts[trial, segment]`` holds the positive and the negative examples of a segment of the
    line, within which they are uniform, and ``expected[segment]`` holds their means.
    """
    n = int(counts[0].sum())
    origins = counts[:, :, 1].sum(axis=1) - expected[:, 1].sum()
    drifts = expected[:, 1] - expected[:, 0]
    if n > MAX_SORTED:
        return dyadic.suprema(rng, counts, origins, drifts, intervals, n * eps) / n
    gaps = np.empty(len(counts))
    block = 2 * BLOCK_WORDS // n
    for first in range(0, len(counts), block):
        own = slice(first, first + block)
        size = len(counts[own]) * n
        keys = rng.bit_generator.random_raw((size + 1) // 2).view(np.uint32)[:size].reshape(-1, n)
        _make_keys(keys, counts[own])
        keys.sort(axis=1)
        _scan(keys, counts[own], origins[own], drifts, intervals, gaps[own])
    return gaps / n


@kernel_if_large(lambda keys, _: keys.size)
def _make_keys(keys: NDArray[np.uint32], counts: NDArray[np.int64]) -> None:
    """Turn random bits into sort keys."""
    for trial in range(len(keys)):
        start = 0
        for segment in range(counts.shape[1]):
            for negative in range(2):
                stop = start + counts[trial, segment, negative]
                tag = np.uint32((segment << 30) | negative)
                for i in range(np.uint64(start), np.uint64(stop)):
                    keys[trial, i] = (keys[trial, i] & _POSITION) | tag
                start = stop


@kernel_if_large(lambda keys, *_: 4 * keys.size)
def _scan(
    keys: NDArray[np.uint32],
    counts: NDArray[np.int64],
    origins: NDArray[np.float64],
    drifts: NDArray[np.float64],
    intervals: bool,
    gaps: NDArray[np.float64],
) -> None:
    """Follow V along each trial's sorted examples, and write n times its largest gap to ``gaps``."""
    for trial in range(len(keys)):
        value = high = low = origins[trial]
        start = 0
        rise = fall = 0.0  # The most that V has risen, and fallen, from left to right.
        for segment in range(len(drifts)):
            plus, minus = counts[trial, segment, 0], counts[trial, segment, 1]
            own = keys[trial, start : start + plus + minus]
            drift = drifts[segment]
            if intervals or (plus and minus):  # An interval's gap depends on which extreme comes first.
                jumps = 0
                for key in own:
                    before = value + jumps + drift / 2**30 * np.int32(key & _POSITION | 1)
                    jump = -1 if key & 1 else 1
                    most = before + max(jump, 0)
                    least = before + min(jump, 0)
                    jumps = jumps + jump
                    rise = max(rise, max(most - low, jump))
                    fall = max(fall, max(high - least, -jump))
                    high, low = max(high, most), min(low, least)
            elif len(own):
                most, least = _extremes_of_one_label(own, 1 if plus else -1, drift)
                high, low = max(high, value + most), min(low, value + least)
            value = value + plus - minus + drift
            start = start + plus + minus
            rise = max(rise, value - low)
            fall = max(fall, high - value)
            high, low = max(high, value), min(low, value)
        origin = origins[trial]
        gaps[trial] = max(rise + origin, fall - origin) if intervals else max(high, -low)


@inline
def _extremes_of_one_label(keys: NDArray[np.uint32], jump: int, drift: float) -> tuple[float, float]:
    """How far V gets from a segment's start. In fixed point, the loop runs in vector registers."""
    slope = round(drift * 2**20)
    most = -(2**62)
    least = 2**62
    for i in range(len(keys)):
        before = np.int64((jump * i) << 50) + slope * np.int64(keys[i] & _POSITION | 1)
        most, least = max(most, int(before)), min(least, int(before))
    return most / 2**50 + max(jump, 0), least / 2**50 + min(jump, 0)
