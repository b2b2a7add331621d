"""A family of dichotomies: different labellings of the same points by +1 and -1."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from theory.combinatorics.packed_rows import MAX_BYTES, distinct, pack, row_bytes, sort_keys
from theory.combinatorics.shattering import Shattered, all_shattered, largest_shattered
from theory.special.binomial_sums import binomial_sum
from theory.support import arguments
from theory.support.errors import InputError, TooLargeError
from theory.support.numbers import Number

if TYPE_CHECKING:
    from theory.hypothesis_sets.points import Points

_BLOCK_CELLS = 2**22
"""Rows are unpacked about this many labels at a time, to save memory."""


class Dichotomies:
    """A set of labellings of the same points, each a row of +1 and -1.

    It supports ``len``, ``in``, ``==``, iteration, ``np.asarray``, and ``~``, which flips every sign.
    The rows are in no particular order.

    Parameters
    ----------
    matrix : array_like of shape (rows, n)
        A table of 0 and 1, or of -1 and +1, with a column for each point. Repeated rows count once.

    Attributes
    ----------
    n : int
        The number of points.
    points : Points or None
        The exact points that were labelled, if a hypothesis set made this family.

    References
    ----------
    .. [1] N. Sauer, "On the density of families of sets", Journal of Combinatorial Theory, Series A,
       1972.
    .. [2] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> from theory import Dichotomies
    >>> rays = Dichotomies([[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]])
    >>> len(rays), (-1, 1, 1) in rays, (1, -1, 1) in rays, rays.vc_dimension
    (4, True, False, 1)
    """

    n: int
    points: "Points | None" = None

    def __init__(self, matrix: ArrayLike) -> None:
        positive = positives(matrix, "a table of dichotomies", ndim=2)
        self.n = positive.shape[1]
        self._packed = distinct(pack(positive))

    @classmethod
    def from_packed(cls, packed: NDArray[np.unsignedinteger[Any]], n: int) -> Self:
        """Make a family from rows of bits, without copying or checking them.

        Parameters
        ----------
        packed : ndarray
            Different rows of little-endian 64-bit words, in which bit i is set where point i is +1.
        n : int
            The number of points.

        Returns
        -------
        Dichotomies
            The family of those rows.
        """
        family = cls.__new__(cls)
        family.n = n
        family._packed = packed.view(np.uint8)
        return family

    @classmethod
    def from_masks(cls, masks: Iterable[int], n: int) -> Self:
        """Make a family from bit masks, without checking them.

        Parameters
        ----------
        masks : iterable of int
            Different integers, in which bit i is set where point i is +1.
        n : int
            The number of points.

        Returns
        -------
        Dichotomies
            The family with a row for each mask.
        """
        if n <= 64:
            return cls.from_packed(np.fromiter(masks, np.uint64)[:, None], n)
        width = row_bytes(n)
        data = bytearray()
        for mask in masks:
            data += mask.to_bytes(width, "little")
        return cls.from_packed(np.frombuffer(data, np.uint8).reshape(-1, width), n)

    @classmethod
    def union(cls, families: Sequence["Dichotomies"]) -> Self:
        """Join several families.

        Parameters
        ----------
        families : sequence of Dichotomies
            One or more families on the same number of points.

        Returns
        -------
        Dichotomies
            The rows that occur in any of them.
        """
        families = arguments.listed(families, "families")
        if not all(isinstance(f, Dichotomies) for f in families) or len({f.n for f in families}) != 1:
            raise InputError("a union needs one or more families, all on the same number of points")
        return cls.from_packed(distinct(np.concatenate([f._packed for f in families])), families[0].n)

    def __invert__(self) -> Self:
        """The family with every sign flipped."""
        ones = ((1 << self.n) - 1).to_bytes(row_bytes(self.n), "little")
        return self.from_packed(self._packed.view(np.uint64) ^ np.frombuffer(ones, np.uint64), self.n)

    def __len__(self) -> int:
        return len(self._packed)

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        for block in self.blocks():
            yield from map(tuple, _signs(block).tolist())

    def __contains__(self, labels: ArrayLike) -> bool:
        positive = read_labels(labels, self.n)
        key = sort_keys(pack(positive[None]))
        place = np.searchsorted(self._sorted_keys, key)[0]
        return bool(place < len(self) and self._sorted_keys[place] == key[0])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dichotomies):
            return NotImplemented
        return self.n == other.n and np.array_equal(self._sorted_keys, other._sorted_keys)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if len(self) * self.n > 2 * MAX_BYTES:
            raise TooLargeError(f"{self._summary()} are too many for one array; iterate over them")
        return np.asarray(_signs(self._unpack(self._packed)), dtype)

    def __repr__(self) -> str:
        rows = [spell(row) for row in _signs(self._unpack(self._packed[:16]))[:, :80]]
        if len(self) > 16 or self.n > 80:
            rows.append("...")
        return "\n".join([self._summary(), *rows])

    def lines(self) -> Iterator[str]:
        """Write the rows as lines of + and -.

        Yields
        ------
        str
            Many lines at a time, each ending in a newline.
        """
        for block in self.blocks():
            # In ASCII, "+" comes two places before "-".
            characters = np.pad(ord("-") - 2 * block, [(0, 0), (0, 1)], constant_values=ord("\n"))
            yield characters.tobytes().decode()

    def restrict(self, indices: Sequence[int]) -> Self:
        """Keep only some of the points.

        Parameters
        ----------
        indices : sequence of int
            The points to keep, counted from 0. They may be repeated or reordered.

        Returns
        -------
        Dichotomies
            The different labellings of those points.
        """
        indices = arguments.listed(indices, "indices")
        if not indices or not all(np.issubdtype(type(i), np.integer) and 0 <= i < self.n for i in indices):
            raise InputError(f"indices must name at least one point, from 0 to {self.n - 1}")
        if indices == list(range(self.n)):
            return self.from_packed(self._packed, self.n)
        packed = np.concatenate([pack(block[:, indices]) for block in self.blocks()])
        loses_points = len(set(indices)) < self.n
        return self.from_packed(distinct(packed) if loses_points else packed, len(indices))

    def shatters(self, indices: Sequence[int]) -> bool:
        """Tell whether every labelling of some points occurs.

        Parameters
        ----------
        indices : sequence of int
            The points, counted from 0.

        Returns
        -------
        bool
            True if the family shatters them.
        """
        indices = arguments.listed(indices, "indices")
        return not indices or len(self.restrict(indices)) == 2 ** len(indices)

    def nearest(self, labels: ArrayLike) -> tuple[int, ...]:
        """Find a row that differs from ``labels`` in the fewest places.

        Parameters
        ----------
        labels : array_like
            A label for each point: all 0 or 1, or all -1 or +1.

        Returns
        -------
        tuple of int
            The row, as +1 and -1.
        """
        wanted = pack(read_labels(labels, self.n)[None]).view(np.uint64)
        row = np.bitwise_count(self._packed.view(np.uint64) ^ wanted).sum(axis=1, dtype=np.int32).argmin()
        return tuple(_signs(self._unpack(self._packed[row, None]))[0].tolist())

    def largest_shattered(self, seconds: Number = 60) -> Shattered:
        """Search for a largest shattered set of points.

        Parameters
        ----------
        seconds : float, default 60
            The time limit.

        Returns
        -------
        Shattered
            The shattered ``points``, and the limits ``lower`` and ``upper`` on the VC dimension.
            ``is_exact`` says that they meet, as they do unless time or memory ran out.
        """
        return largest_shattered(self._columns, len(self), arguments.seconds(seconds))

    @cached_property
    def vc_dimension(self) -> int:
        """The size of the largest shattered set.

        Raises
        ------
        TooLargeError
            If a minute's search does not settle it. The message gives the limits that were found.
        """
        if not (found := self.largest_shattered()).is_exact:
            raise TooLargeError(f"{found}; give largest_shattered more seconds")
        return found.lower

    @property
    def break_point(self) -> int | None:
        """The least size of which no set is shattered, or None if all the points are shattered."""
        return self.vc_dimension + 1 if self.vc_dimension < self.n else None

    def shattered_subsets(self) -> Iterator[tuple[int, ...]]:
        """List every shattered set of points, the smaller ones first.

        Returns
        -------
        iterator of tuple of int
            The points of each set, counted from 0.
        """
        return all_shattered(self._columns, len(self))

    @property
    def pajor_bound(self) -> int:
        """The number of shattered sets, which is at least the number of rows."""
        return sum(1 for _ in self.shattered_subsets())

    @property
    def sauer_bound(self) -> int:
        """The number of sets no larger than the VC dimension, which is at least Pajor's bound."""
        return binomial_sum(self.n, self.vc_dimension + 1)

    @cached_property
    def _columns(self) -> NDArray[np.uint64]:
        """For each point, a bitset of the rows in which it is +1."""
        return np.hstack([pack(np.ascontiguousarray(block.T)) for block in self.blocks()]).view(np.uint64)

    @cached_property
    def _sorted_keys(self) -> NDArray[Any]:
        return np.sort(sort_keys(self._packed))

    def blocks(self) -> Iterator[NDArray[np.uint8]]:
        """Give the rows a block at a time, so that a large family need not be unpacked whole.

        Returns
        -------
        iterator of ndarray
            Matrices of 0 and 1. All but the last have a multiple of 64 rows.
        """
        step = 64 * (_BLOCK_CELLS // (64 * self.n) + 1)
        return (self._unpack(self._packed[at : at + step]) for at in range(0, len(self), step))

    def _unpack(self, packed: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.unpackbits(packed, axis=1, count=self.n, bitorder="little")

    def _summary(self) -> str:
        return f"{len(self):,} dichotomies of {self.n:,} points"


def spell(labels: Iterable[int]) -> str:
    """A labelling as text.

    >>> spell([1, -1, -1])
    '+--'
    """
    return "".join("+" if label > 0 else "-" for label in labels)


def read_labels(labels: ArrayLike, n: int) -> NDArray[np.bool_]:
    """Which of ``n`` labels, 0/1 or -1/+1, are positive."""
    positive = positives(labels, "labels", ndim=1)
    if len(positive) != n:
        raise InputError(f"there are {n} points but {len(positive)} labels")
    return positive


def positives(table: ArrayLike, name: str, ndim: int) -> NDArray[np.bool_]:
    """Where a list or a table of 0/1 or of -1/+1 holds 1."""
    array = arguments.array(table, name)
    if array.ndim != ndim or not array.size:
        raise InputError(f"{name} must be {ndim}-dimensional and not empty; its shape is {array.shape}")
    positive: NDArray[np.bool_] = array == 1
    if not ((positive | (array == 0)).all() or (positive | (array == -1)).all()):
        raise InputError(f"{name} must hold only 0 and 1, or only -1 and +1")
    return positive


def _signs(bits: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Turn 0 and 1 into -1 and +1, in place."""
    signs = bits.view(np.int8)
    signs *= 2
    signs -= 1
    return signs
