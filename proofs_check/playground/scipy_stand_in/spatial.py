"""The convex hull of points in a few dimensions."""

from collections import Counter
from itertools import combinations, compress

import numpy as np

from theory.support.arrays import Floats

_FLAT = 1e-8
"""A point this near to a plane lies in it. That suits points of a lattice, which are the only ones given."""

Simplex = tuple[int, ...]
"""The places of its corners among the points, in rising order."""


class QhullError(RuntimeError):
    """The points lie in one hyperplane."""


class ConvexHull:
    """By Quickhull: Barber, Dobkin and Huhdanpaa, "The Quickhull algorithm for convex hulls", 1996."""

    equations: Floats
    """For each simplex of the boundary, its outward unit normal and then its offset."""

    def __init__(self, points: Floats) -> None:
        first = _first_simplex(points)
        self._points = points
        self._inside = points[list(first)].mean(axis=0)
        self._facets = list(combinations(first, len(first) - 1))
        self.equations = self._planes(self._facets)
        homogeneous = np.column_stack([points, np.ones(len(points))])
        done = 0  # So many facets have no point beyond them. They stay at the front.
        while done < len(self._facets):
            heights = homogeneous @ self.equations[done]
            if heights.max() > _FLAT:
                self._add(int(heights.argmax()))
            else:
                done += 1

    def _add(self, apex: int) -> None:
        """Replace the facets that the point sees by a cone from it to their horizon."""
        is_visible = self.equations @ np.append(self._points[apex], 1) > _FLAT
        visible = compress(self._facets, is_visible)
        ridges = Counter(ridge for facet in visible for ridge in combinations(facet, len(facet) - 1))
        cone = [tuple(sorted([*ridge, apex])) for ridge, count in ridges.items() if count == 1]
        self._facets = [*compress(self._facets, ~is_visible), *cone]
        self.equations = np.vstack([self.equations[~is_visible], self._planes(cone)])

    def _planes(self, facets: list[Simplex]) -> Floats:
        corners = self._points[np.array(facets)] - self._inside
        normals = np.linalg.inv(corners).sum(axis=2)  # Each has the inner product 1 with its corners.
        planes = np.column_stack([normals, -1 - normals @ self._inside])
        return np.asarray(planes / np.linalg.norm(normals, axis=1, keepdims=True))


def _first_simplex(points: Floats) -> Simplex:
    """Each corner is the point farthest from the span of those before it."""
    corners = [int(points[:, 0].argmin())]
    offsets = points - points[corners[0]]
    for _ in range(points.shape[1]):
        distances = np.linalg.norm(offsets, axis=1)
        if distances.max() < _FLAT:
            raise QhullError("the points lie in one hyperplane")
        corners.append(int(distances.argmax()))
        direction = offsets[corners[-1]] / distances.max()
        offsets = offsets - np.outer(offsets @ direction, direction)
    return tuple(sorted(corners))
