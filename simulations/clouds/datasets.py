"""Clouds that are drawn from a fixed set of examples."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_X_y

from simulations.clouds.base import Cloud, Task, read_count
from simulations.learners.common.base import Codes
from simulations.learners.common.reading import input_errors, read_points
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError


class Examples(Cloud):
    """Your own labelled points, drawn without replacement.

    Parameters
    ----------
    X : array_like of shape (n, dim)
        The inputs.
    y : array_like of shape (n,)
        Their labels.

    Attributes
    ----------
    classes : ndarray
        The distinct labels. Class c stands for ``classes[c]``.

    See Also
    --------
    digits : Real examples that need no download.

    Examples
    --------
    >>> task = Examples([[0], [1], [2], [3], [4]], list("aabbb")).split(labels=1, rng=0)
    >>> task.y, len(task.U)
    (array([0, 1]), 3)
    """

    def __init__(self, X: ArrayLike, y: ArrayLike) -> None:
        with input_errors():
            self.X, labels = check_X_y(read_points(X), y)
            self.classes, self.y = np.unique(labels, return_inverse=True)

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Codes]:
        return self._rows(rng.permutation(len(self.y))[: read_count(n, "n", len(self.y))])

    def _split(self, labels: int, unlabeled: int | None, test: int, rng: np.random.Generator) -> Task:
        order = rng.permutation(len(self.y))
        labels = arguments.whole(labels, "labels")
        if labels > (fewest := np.bincount(self.y).min()):
            raise InputError(f"labels must be at most {fewest}, the smallest class's size, not {labels}")
        first_of_each_class = [np.flatnonzero(self.y[order] == c)[:labels] for c in range(len(self.classes))]
        chosen = np.column_stack(first_of_each_class).ravel()
        rest = np.delete(order, chosen)
        tested, rest = np.split(rest, [read_count(test, "test", len(rest))])
        rest = rest if unlabeled is None else rest[: read_count(unlabeled, "unlabeled", len(rest))]
        return Task(*self._rows(order[chosen]), *self._rows(rest), *self._rows(tested))

    def _rows(self, rows: NDArray[np.intp]) -> tuple[Floats, Codes]:
        return self.X[rows], self.y[rows]


@cache
def digits() -> Examples:
    """The 1,797 handwritten digits of 8 × 8 pixels that come with scikit-learn.

    Returns
    -------
    Examples
        The cloud, with pixels scaled to [0, 1].

    See Also
    --------
    sklearn.datasets.load_digits : The source of the data.

    Examples
    --------
    >>> digits().X.shape
    (1797, 64)
    """
    from sklearn.datasets import load_digits

    X, y = load_digits(return_X_y=True)
    return Examples(X / 16, y)
