"""Exact counting and listing of the sign patterns of w . z over all w, for integer vectors z.

These are the dichotomies of a perceptron. Start reading at ``walk``, which holds the algorithm.
``plane`` and ``lattice`` are its base cases, ``minors`` and ``residues`` do its arithmetic, and ``signs``
stores its results. ``parts`` runs it in pieces.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from theory.hypothesis_sets.arrangement.parts import Part, Vectors
from theory.support import progress
from theory.support.bits import Words
from theory.support.cores import usable_cores

_MIN_SHARED_WORK = 10**6
"""A count of fewer leaves, which takes some milliseconds, is not worth sharing among threads."""

_PARTS_PER_CORE = 4


class Arrangement:
    """The hyperplanes normal to non-zero vectors, which are given by their ``columns``.

    ``noise`` says for each column how far rounding may have moved its entries.
    """

    def __init__(self, columns: Sequence[Sequence[int]], noise: Sequence[int]) -> None:
        self._vectors = Vectors(columns, noise)
        self._parts: list[Part] = []

    def count(self) -> int:
        """The number of regions. A large count uses all cores."""
        edges = _edges(self._vectors.n, self._vectors.rank)
        self._parts = [Part(self._vectors, first, stop) for stop, first in pairwise(edges)]
        self._finish("Counting dichotomies")
        return 2 * sum(part.half for part in self._parts)

    def regions(self) -> Words:
        """A packed row of signs for each region."""
        self._parts = [whole := Part(self._vectors, 0, self._vectors.n, with_listing=True)]
        self._finish("Listing dichotomies")
        rows = whole.listing.regions
        rows.resize((2 * whole.half, rows.shape[1]), refcheck=False)
        np.invert(rows[: whole.half], out=rows[whole.half :])
        rows[:, -1] &= np.uint64(2**64 - 1 >> -self._vectors.n % 64)
        return rows

    @property
    def suspects(self) -> list[int]:
        """Independent vectors that the last walk could not tell from dependent ones in floats."""
        closest = min((part.fallback for part in self._parts), key=lambda fallback: fallback.closeness[0])
        return [vector for vector in closest.suspects.tolist() if vector >= 0]

    def _finish(self, task: str) -> None:
        """Advance the parts in turn. A turn is short, so Ctrl-C has little to wait for."""
        threads = min(usable_cores(), len(self._parts))
        self._parts[0].walk_for(0)  # Any compiling happens in this thread, where Ctrl-C can stop it.
        with ThreadPoolExecutor(threads) as pool:
            for_all = pool.map if threads > 1 else map
            while unfinished := [part for part in self._parts if not part.is_finished]:
                for _ in for_all(Part.advance, unfinished):
                    progress.report(task, 1 - sum(part.share_left for part in self._parts))


def _edges(n: int, rank: int) -> list[int]:
    """Where the vectors are cut into parts of about equal work, from n down to 0.

    The work on the first m vectors grows as m^(rank - 1). Near the rank, the walk has a shortcut instead.
    No part may be short enough to take it, or the result would depend on the number of cores.
    """
    if rank == 2 or n < rank + 3 or math.comb(n, rank - 1) < _MIN_SHARED_WORK:
        return [n, 0]
    shares = np.linspace(1, 0, _PARTS_PER_CORE * usable_cores() + 1)
    edges = {round(n * share ** (1 / (rank - 1))) for share in shares.tolist()}
    return [*sorted((edge for edge in edges if edge > rank), reverse=True), 0]
