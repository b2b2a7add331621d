"""Perceptrons: sign(w . x + b), in any dimension."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from theory.combinatorics.dichotomies import Dichotomies
from theory.combinatorics.packed_rows import check_listing_fits
from theory.hypothesis_sets.arrangement import Arrangement
from theory.hypothesis_sets.arrangement.residues import surely_independent
from theory.hypothesis_sets.base import HypothesisSet
from theory.hypothesis_sets.hypotheses import Realization
from theory.hypothesis_sets.points import Points, PointsLike, warn_nearly_degenerate
from theory.hypothesis_sets.separation import separate
from theory.special.binomial_sums import binomial_sum
from theory.special.log_binomials import log_binomial_sum
from theory.support import arguments
from theory.support.arrays import Reals
from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import show

MAX_STEPS = 2 * 10**9
"""The limit on a count's elimination steps: a few minutes at worst."""

MAX_POINTS = 4_000_000
"""The arrangement's sort keys have room for no more."""


@dataclass(frozen=True)
class Perceptrons(HypothesisSet):
    """Perceptrons: +1 on one side of a hyperplane, where ``w @ x + b > 0``.

    The growth is Cover's count [1]_, ``2 * sum(C(n - 1, i) for i < d_vc)``. Counts on given points
    are exact whether or not those are in general position.

    Parameters
    ----------
    dim : int, default 2
        The number of coordinates of a point.
    bias : bool, default True
        If false, b is 0, so every boundary passes through the origin.

    References
    ----------
    .. [1] T. M. Cover, "Geometrical and statistical properties of systems of linear inequalities with
       applications in pattern recognition", IEEE Transactions on Electronic Computers, 1965.
    .. [2] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> from theory import Perceptrons
    >>> lines = Perceptrons(dim=2)
    >>> lines.growth(4), lines.vc_dimension, lines.break_point
    (14, 3, 4)
    >>> lines.count([(0, 0), (1, 1), (2, 2)])
    6
    >>> lines.realize([(0, 0), (1, 1), (2, 2)], [1, -1, 1])
    impossible: the hulls of the two classes meet at points 0, 1, 2, with multipliers 1/4, 1/2, 1/4
    """

    name = "perceptrons"
    dim: int = 2
    bias: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "dim", arguments.whole(self.dim, "dim"))
        object.__setattr__(self, "bias", arguments.flag(self.bias, "bias"))

    @property
    def vc_dimension(self) -> int:
        """The number of weights: ``dim + 1``, or ``dim`` without a bias."""
        return self.dim + self.bias

    def _growth(self, n: int) -> int:
        return _cover_count(n, self.vc_dimension)

    def _log_growth(self, n: Reals) -> Reals:
        return math.log(2) + log_binomial_sum(n - 1, self.vc_dimension)

    def _realize(self, points: Points, positive: NDArray[np.bool_]) -> Realization:
        return separate(points, positive, self.bias)

    def _read(self, points: PointsLike) -> Points:
        exact = super()._read(points)
        if not self.bias:
            for index, row in enumerate(zip(*exact.columns, strict=True)):
                if not any(row):
                    raise InputError(f"point {index} is the origin, which has no sign without a bias")
        return exact

    def _count(self, points: Points) -> int:
        vectors = _Vectors(points, self.bias)
        # Independent vectors take any labels. The arrangement finds that too, but counts in 64 bits.
        if 62 < vectors.n <= min(len(vectors.columns), 1000) and surely_independent(vectors.rows):
            return 1 << vectors.n
        arrangement = vectors.arrangement(vectors.spanning_columns())
        count = arrangement.count()
        vectors.warn_of_noise(arrangement.suspects)
        return count

    def _list(self, points: Points) -> Dichotomies:
        vectors = _Vectors(points, self.bias)
        spanning = vectors.spanning_columns()
        check_listing_fits(_cover_count(vectors.n, len(spanning)), len(points))
        arrangement = vectors.arrangement(spanning)
        family = Dichotomies.from_packed(arrangement.regions(), vectors.n)
        vectors.warn_of_noise(arrangement.suspects)
        return family if vectors.n == len(points) else family.restrict(vectors.places)


def _cover_count(n: int, rank: int) -> int:
    """Cover's count: the sign patterns of ``n`` vectors in general position."""
    return 2 * binomial_sum(n - 1, rank) if n else 1


class _Vectors:
    """The different points as short integer vectors z, so that a hypothesis is sign(w . z)."""

    def __init__(self, points: Points, bias: bool) -> None:
        rows, self.places = points.distinct()
        self.n = len(rows)
        self.columns: list[Sequence[int]] = [[1] * self.n] if bias else []
        self.noise = [0] if bias else []
        # Scaling a coordinate changes no dichotomy. With a bias, neither does shifting it.
        for column, noise in zip(zip(*rows, strict=True), points.noise(), strict=True):
            center = sorted(column)[self.n // 2] if bias else 0
            shifted = [x - center for x in column]
            divisor = math.gcd(*shifted) or 1
            self.columns.append(shifted if divisor == 1 else [x // divisor for x in shifted])
            self.noise.append(noise // divisor)
        self.rows = list(zip(*self.columns, strict=True))

    def spanning_columns(self) -> list[int]:
        """A basis of the columns. It raises as soon as their rank is too high for a count."""
        spanning = []
        for column in _pivot_columns(self.rows):
            spanning.append(column)
            if self.n > 62 and self._too_slow(len(spanning)):
                break
        if self._too_slow(len(spanning)):
            width = len(self.columns)
            at_most = show(_cover_count(self.n, width), 3) if self.n * width < 10**7 else f"2^{self.n}"
            raise TooLargeError(
                f"{self.n:,} different points have up to {at_most} dichotomies, "
                "which would take too long to count or list"
            )
        return spanning

    def _too_slow(self, rank: int) -> bool:
        """Whether counting at this rank would take over ``MAX_STEPS``, by a rough estimate."""
        per_leaf = 1 + (rank / (self.n - rank + 1)) ** 2
        if rank > 28:  # Error bounds grow with the depth, until most signs need exact arithmetic.
            per_leaf *= 1000
        return self.n > MAX_POINTS or math.comb(self.n, rank - 1) * per_leaf > MAX_STEPS

    def arrangement(self, spanning: list[int]) -> Arrangement:
        return Arrangement([self.columns[k] for k in spanning], [self.noise[k] for k in spanning])

    def warn_of_noise(self, suspects: list[int]) -> None:
        """Warn if rounding noise alone could make the vectors at the indices ``suspects`` dependent."""
        if not suspects or not any(self.noise):
            return
        scales = [max(*map(abs, column), 1) for column in self.columns]
        scaled = [[x / s for x, s in zip(self.rows[i], scales, strict=True)] for i in suspects]
        noise = max(min(amount, s) / s for amount, s in zip(self.noise, scales, strict=True))
        if np.linalg.svd(scaled, compute_uv=False)[-1] < noise * len(suspects):
            warn_nearly_degenerate(map(self.places.index, suspects))


def _pivot_columns(rows: Sequence[Sequence[int]]) -> Iterator[int]:
    """The pivot columns of a fraction-free elimination, as they are found."""
    pivots: list[tuple[int, Sequence[int]]] = []
    for row in rows:
        previous = 1
        for column, pivot in pivots:
            p = pivot[column]
            q = row[column]
            row = [(x * p - y * q) // previous for x, y in zip(row, pivot, strict=True)]
            previous = p
        if any(row):
            pivots.append((next(k for k, x in enumerate(row) if x), row))
            yield pivots[-1][0]
            if len(pivots) == len(row):
                return
