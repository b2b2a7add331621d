"""A root of a function, and least squares with weights of 0 or more."""

from collections.abc import Callable

import numpy as np

from theory.support.arrays import Floats

_ROUNDING = 1e-14


def brentq(f: Callable[[float], float], a: float, b: float, *, xtol: float, rtol: float) -> float:
    """A root between a and b, where f has opposite signs. Bisection takes the place of Brent's method."""
    is_positive_at_a = f(a) > 0
    while abs(b - a) > xtol + rtol * abs(a):
        middle = (a + b) / 2
        if (f(middle) > 0) == is_positive_at_a:
            a = middle
        else:
            b = middle
    return (a + b) / 2


def nnls(matrix: Floats, target: Floats, *, maxiter: int) -> tuple[Floats, float]:
    """The weights >= 0 that bring ``matrix @ weights`` nearest to the target, and the distance that is left.

    This is the active set method of Lawson and Hanson, "Solving Least Squares Problems", chapter 23.
    """
    weights = np.zeros(matrix.shape[1])
    columns = _ActiveColumns(matrix, target)
    for _ in range(maxiter + 1):
        if not columns.add_steepest():
            return weights, float(np.linalg.norm(matrix @ weights - target))
        while (best := columns.least_squares()).min() < 0:
            # Move towards the best weights until one reaches 0, and drop its column.
            falling = np.flatnonzero(best < 0)
            steps = weights[falling] / (weights[falling] - best[falling])
            weights += steps.min() * (best - weights)
            columns.remove(int(falling[steps.argmin()]))
        weights = best
    raise RuntimeError("Maximum number of iterations reached.")


class _ActiveColumns:
    """The columns that may have positive weights, as Q R with an orthonormal Q and a square R."""

    def __init__(self, matrix: Floats, target: Floats) -> None:
        self._columns = matrix.T.copy()
        self._target = target
        self._places: list[int] = []
        self._basis = np.zeros((0, len(target)))
        """The orthonormal columns of Q, as rows."""
        self._inverse = np.zeros((0, 0))
        """The inverse of R."""
        self._noise = _ROUNDING * np.linalg.norm(matrix, axis=0) * np.linalg.norm(target)

    def least_squares(self) -> Floats:
        """The best weights of any sign, with 0 for the other columns."""
        weights = np.zeros(len(self._columns))
        weights[self._places] = self._inverse @ (self._basis @ self._target)
        return weights

    def add_steepest(self) -> bool:
        """Add the column along which the distance falls fastest. False if it falls along none."""
        slopes = self._columns @ self._orthogonal_part(self._target)
        is_downhill = slopes > self._noise
        if is_downhill.any():
            self._add(int(np.where(is_downhill, slopes, 0).argmax()))
        return bool(is_downhill.any())

    def remove(self, place: int) -> None:
        """A Householder reflection makes the last row of the basis the one that only this column needs."""
        row = self._places.index(place)
        normal = self._inverse[row].copy()
        normal[-1] += np.copysign(np.linalg.norm(normal), normal[-1])
        normal *= np.sqrt(2) / np.linalg.norm(normal)
        self._basis = (self._basis - np.outer(normal, normal @ self._basis))[:-1]
        self._inverse = (self._inverse - np.outer(self._inverse @ normal, normal))[:, :-1]
        self._inverse = np.delete(self._inverse, row, axis=0)
        del self._places[row]

    def _add(self, place: int) -> None:
        column = self._columns[place]
        direction = self._orthogonal_part(column)
        length = np.linalg.norm(direction)
        last_column = np.append(-self._inverse @ (self._basis @ column), 1) / length
        self._inverse = np.column_stack(
            [np.vstack([self._inverse, np.zeros(len(self._places))]), last_column]
        )
        self._basis = np.vstack([self._basis, direction / length])
        self._places.append(place)

    def _orthogonal_part(self, vector: Floats) -> Floats:
        """By Gram-Schmidt. A second pass removes what rounding has left."""
        for _ in range(2):
            vector = vector - (self._basis @ vector) @ self._basis
        return vector
