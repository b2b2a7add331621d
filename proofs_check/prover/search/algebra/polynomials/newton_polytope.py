"""Where a polynomial's negative coefficients matter: the faces of the convex hull of its exponents.

The terms on a face are those that dominate as the variables go to 0 or infinity at certain rates.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import scipy  # Each of its parts is loaded at first use.
from flint import fmpq_mpoly
from numpy.typing import NDArray

from proofs_check.prover.search.algebra.numerics.points import Floats

Exponents = NDArray[np.int64]
Mask = NDArray[np.bool_]
Edge = tuple[int, int]

MAX_HULL_POINTS = {2: 20_000, 3: 8_000, 4: 600}
"""By dimension. The facets of a larger face are not looked for."""


@dataclass(frozen=True, eq=False)
class Face:
    """Some terms of a polynomial: a row of exponents for each, and its place among all the terms."""

    powers: Exponents
    is_negative: Mask
    places: Exponents

    @classmethod
    def whole(cls, polynomial: fmpq_mpoly) -> "Face":
        is_negative = np.array([c < 0 for c in polynomial.coeffs()], bool)
        return cls(exponents(polynomial), is_negative, np.arange(len(polynomial)))

    def part(self, mask: Mask) -> "Face":
        return Face(self.powers[mask], self.is_negative[mask], self.places[mask])

    @cached_property
    def directions(self) -> Floats:
        """An orthonormal basis of the differences between its exponents, in columns."""
        differences = self.powers - self.powers[0]
        vectors, singular, _ = np.linalg.svd(differences.T @ differences)
        return vectors[:, singular > 1e-10 * singular.max(initial=0)]

    def edges_along(self, edges: list[Edge]) -> list[Edge]:
        """The pairs of variables, of which one can be traded for the other without leaving its plane."""
        directions = self.directions
        return [(i, j) for i, j in edges if np.isclose(np.sum((directions[i] - directions[j]) ** 2), 2)]

    def is_straight(self, edges: list[Edge]) -> bool:
        """Whether the edges along it span its plane."""
        edges = self.edges_along(edges)
        unit = np.eye(self.powers.shape[1])
        rank = np.linalg.matrix_rank([unit[i] - unit[j] for i, j in edges]) if edges else 0
        return bool(rank == self.directions.shape[1])

    def has_negative_corner(self) -> bool:
        """Whether a negative term is first or last in a lexicographic order, and so dominates somewhere."""
        orders = [np.lexsort(np.roll(self.powers.T, shift, axis=0)) for shift in range(self.powers.shape[1])]
        return any(self.is_negative[order[0]] or self.is_negative[order[-1]] for order in orders)

    def mixed_faces(self, is_thorough: bool) -> list["Face"]:
        """Faces with terms of both signs, that hold no smaller such face."""
        waiting = [self] if len(self.places) else []  # The polynomial 0 has no faces.
        seen = set()
        smallest = []
        while waiting:
            face = waiting.pop()
            parts = face._mixed(face._sides())  # These are quicker to find than the other facets.
            if is_thorough or not parts:
                parts += face._mixed(face._facets())
            if not parts:
                smallest.append(face)
            for part in parts:
                if part.places.tobytes() not in seen:
                    seen.add(part.places.tobytes())
                    waiting.append(part)
        return sorted(smallest, key=lambda face: len(face.places))

    def _mixed(self, masks: Iterable[Mask]) -> list["Face"]:
        return [
            self.part(mask)
            for mask in masks
            if 0 < np.count_nonzero(self.is_negative & mask) < np.count_nonzero(mask)
        ]

    def _facets(self) -> list[Mask]:
        directions = self.directions
        if len(self.powers) > MAX_HULL_POINTS.get(directions.shape[1], 0):
            return []
        points = self.powers @ directions
        try:
            planes = np.unique(scipy.spatial.ConvexHull(points).equations.round(9), axis=0)
        except scipy.spatial.QhullError:
            return []
        facets = (points @ planes[:, :-1].T + planes[:, -1] > -1e-6).T
        return [mask for mask in facets if not mask.all()]

    def straightening(self, edges: list[Edge]) -> tuple[int, int, int] | None:
        """The change of x_i to x_i x_j / x_k that brings its terms closest together, if any does."""
        differences = self.powers - self.powers[self.is_negative.argmax()]
        unit = np.eye(differences.shape[1], dtype=np.int64)
        spreads = {
            (i, j, k): np.abs(differences + np.outer(differences[:, i], unit[j] - unit[k])).sum()
            for edge in edges
            for j, k in permutations(edge)
            for i in range(len(unit))
            if i not in edge
        }
        best = min(spreads, key=spreads.__getitem__, default=None)
        return best if best and spreads[best] < np.abs(differences).sum() else None

    def _sides(self) -> Iterator[Mask]:
        """The faces on which a variable has its least or its greatest power."""
        for column in self.powers.T:
            if column.min() < column.max():
                yield column == column.min()
                yield column == column.max()


def exponents(polynomial: fmpq_mpoly) -> Exponents:
    rows = [list(map(int, powers)) for powers in polynomial.monoms()]
    return np.array(rows, np.int64).reshape(len(rows), polynomial.context().nvars())
