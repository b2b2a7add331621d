"""Soft-margin SVMs with the squared hinge, for many labellings of the same points at once.

Each minimises  penalty |w|² + sum of c_i max(0, 1 - y_i (b + w·x_i))².  That is piecewise quadratic, so
Newton's method ends in a few steps, and in one or two from the solution of a similar labelling.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theory.arrays import Floats

BLOCK = 2 * 10**6
"""Labellings are solved in blocks of about this many numbers."""

APART = 10**4
"""With more numbers than these in the points, it pays to pick out each labelling's own support vectors."""

MOST_STEPS = 200

ROUNDING = 1e-11
"""A relative change of the objective that is smaller than this counts as none."""


@dataclass(frozen=True)
class Margins:
    """Points with a leading 1, and their costs c. A labelling is a row of signs; 0 leaves a point out.

    >>> margins = Margins(np.array([[1.0, 0], [1, 4]]), costs=np.ones(2), penalty=1e-9)
    >>> margins.solve(np.array([[-1.0, 1]]), start=np.zeros(2))[0].round(6)
    array([[-1. ,  0.5]])
    """

    points: Floats
    costs: Floats
    penalty: float

    @cached_property
    def _ridge(self) -> Floats:
        return np.append(0, np.full(self.points.shape[1] - 1, self.penalty))

    def solve(self, signs: Floats, start: Floats) -> tuple[Floats, Floats]:
        """The best weights for each labelling, bias first, and the objectives that they reach."""
        weights = np.broadcast_to(start, (len(signs), self.points.shape[1])).copy()
        size = 1 + BLOCK // self.points.size
        blocks = (slice(first, first + size) for first in range(0, len(signs), size))
        return weights, np.concatenate([self._newton(signs[block], weights[block]) for block in blocks])

    def _slacks(self, signs: Floats, weights: Floats) -> Floats:
        return np.maximum(abs(signs) - signs * (weights @ self.points.T), 0)

    def left_out(self, signs: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Each point's score in an SVM fitted without it, and the share of its loss that adding it costs.

        These are the formulas of least squares, and exact while the other support vectors stay the same.
        """
        slacks = self._slacks(signs, weights)
        inverses = (np.linalg.inv(self._curvatures(row[None])[0]) for row in slacks)
        leverages = self.costs * [np.einsum("ij,ij->i", self.points @ a, self.points) for a in inverses]
        discounts = np.where(slacks > 0, np.maximum(1 - leverages, 1e-9), 1 / (1 + leverages))
        return weights @ self.points.T - signs * slacks * leverages / discounts, discounts

    def _objectives(self, slacks: Floats, weights: Floats) -> Floats:
        return np.asarray(slacks**2 @ self.costs + weights**2 @ self._ridge)

    def _curvatures(self, slacks: Floats) -> Floats:
        """Half the Hessians. A trace of ridge on the bias keeps them regular with no support vector."""
        if len(slacks) > 1 and self.points.size > APART:
            return np.concatenate([self._curvatures(row[None]) for row in slacks])
        used = np.flatnonzero(slacks.any(axis=0))
        points, costs = self.points[used], (slacks[:, used] > 0) * self.costs[used]
        return np.asarray((points.T * costs[:, None]) @ points + np.diag(self._ridge + 1e-13))

    def _newton(self, signs: Floats, weights: Floats) -> Floats:
        """Moves ``weights`` in place. A step that does not lower the objective is halved."""
        slacks = self._slacks(signs, weights)
        values, rows = self._objectives(slacks, weights), np.arange(len(signs))
        for _ in range(MOST_STEPS):
            downhill = (slacks[rows] * signs[rows] * self.costs) @ self.points - self._ridge * weights[rows]
            steps = np.linalg.solve(self._curvatures(slacks[rows]), downhill[..., None])[..., 0]
            gains, moved = (steps * downhill).sum(axis=1), []
            while (worthwhile := gains > ROUNDING * values[rows] + 1e-30).any():
                rows, steps, gains = rows[worthwhile], steps[worthwhile], gains[worthwhile]
                tried = weights[rows] + steps
                tried_slacks = self._slacks(signs[rows], tried)
                tried_values = self._objectives(tried_slacks, tried)
                lower = tried_values < values[rows] - gains / 100
                moved.append(done := rows[lower])
                weights[done], slacks[done] = tried[lower], tried_slacks[lower]
                values[done] = tried_values[lower]
                rows, steps, gains = rows[~lower], steps[~lower] / 2, gains[~lower] / 2
            if not moved:
                break
            rows = np.concatenate(moved)
        return values
