"""Running the walk in parts, each of which can pause, and can have a thread of its own.

The count is a sum over the vectors, of what each adds to those before it. A part takes some of those terms.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from theory.hypothesis_sets.arrangement import minors, residues, walk
from theory.hypothesis_sets.arrangement.residues import Integers

_OPERATIONS_PER_CALL = 3_000_000
"""The kernel returns after about so many, some hundredths of a second, so that Ctrl-C can be noticed."""

_FIRST_WORDS = 2**15
"""The initial size of a listing, in 64-bit words."""


class Vectors:
    """What all the parts start from."""

    def __init__(self, columns: Sequence[Sequence[int]], noise: Sequence[int]) -> None:
        self.n = len(columns[0])
        if len(columns) == 1:  # The base case has two dimensions, so add a column of zeros.
            columns, noise = [*columns, [0] * self.n], [*noise, 0]
        self._columns = columns
        self.rank = len(columns)
        self.entries, self.steps = minors.start(columns, noise)

    @cached_property
    def residues(self) -> tuple[Integers, Integers]:
        """Enough primes for any minor, and the vectors modulo each. Most counts never need them."""
        hadamard = int(self.steps["shift"].sum()) + self.rank * self.rank.bit_length()
        return residues.reduce(list(zip(*self._columns, strict=True)), hadamard + 2)


class Part:
    """The walk over the regions that the vectors from ``first`` up to ``stop`` add."""

    def __init__(self, vectors: Vectors, first: int, stop: int, with_listing: bool = False) -> None:
        self._vectors = vectors
        self._first = first
        self._stop = stop
        self._with_listing = with_listing
        self._entries = np.empty((vectors.rank, stop, vectors.rank), minors.ENTRY)
        self._entries[0] = vectors.entries[:stop]
        self._steps = vectors.steps.copy()
        words = (vectors.n + 63) // 64
        self.listing = walk.Listing(
            regions=np.empty((0, words), np.uint64),
            masks=np.empty((vectors.rank, 2, words), np.uint64),
            table=np.empty(0, np.int32),
        )
        self._depth: int
        self._start(np.empty(0, np.int64), np.empty((0, 0, 0), np.int64))

    @property
    def is_finished(self) -> bool:
        return self._depth < 0

    @property
    def half(self) -> int:
        """Half the regions that it has found."""
        return int(self._nodes["half"][0])

    @property
    def share_left(self) -> float:
        """Roughly the share of the whole count's work that this part has yet to do."""
        at = self._first if self.is_finished else int(self._nodes["pivot"][0])
        now, last = ((row / self._vectors.n) ** (self._vectors.rank - 1) for row in (at, self._first))
        return float(now - last)

    def advance(self) -> None:
        """Walk on for a moment."""
        if self._with_listing:
            self._make_room(walk.room_needed(self._nodes[self._depth]))
        self.walk_for(_OPERATIONS_PER_CALL)
        if self.fallback.effort[0] < 0:  # Floats could not decide a sign: start again, with residues.
            self._start(*self._vectors.residues)

    def walk_for(self, operations: int) -> None:
        state = self._entries, self._steps, self._nodes, self.fallback, self.listing
        self._depth = walk.walk(*state, self._depth, operations)

    def _start(self, primes: Integers, reduced: Integers) -> None:
        self.fallback = minors.ExactFallback(
            primes,
            reduced,
            effort=np.zeros(1, np.int64),
            suspects=np.full(self._vectors.rank, -1, np.int64),
            closeness=np.array([np.inf]),
        )
        self._depth = 0
        self._nodes: minors.Records = np.zeros(self._vectors.rank, walk.NODE)
        self._nodes["last"] = 1
        root = self._nodes[0]
        root.rows = root.active = root.pivot = self._stop
        root.last = max(self._first, 1)
        root.half = self._first == 0  # The first vector makes one pair of regions.

    def _make_room(self, needed: int) -> None:
        regions, masks, _ = self.listing
        if needed > len(regions):
            words = regions.shape[1]
            room = max(needed * 3 // 2, _FIRST_WORDS // words)
            self.listing = walk.Listing(
                np.empty((room, words), np.uint64), masks, np.empty(2 * room, np.int32)
            )
            self.listing.regions[: len(regions)] = regions
