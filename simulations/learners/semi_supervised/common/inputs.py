"""Reading labelled and unlabelled inputs together, and refusing the usual ways to mix them up."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from simulations.learners.common.base import BaseClassifier, Codes
from simulations.learners.common.matrices import Matrix
from simulations.learners.common.reading import input_errors
from simulations.learners.semi_supervised.common.pipelines import refuse_earlier_steps, stack
from theory.support.errors import InputError

MIN_ROWS_TO_JUDGE = 5
"""Fewer rows are too few to show a mix-up of labels or of units."""

FIT_SECTIONS = """
Parameters
----------
X : array_like of shape (n_examples, n_features)
    The labelled inputs.
y : array_like of shape (n_examples,)
    Their labels.
X_unlabeled : array_like of shape (n_unlabeled, n_features), optional
    The inputs without labels.

Returns
-------
self
    The fitted learner.
"""

_Fit = TypeVar("_Fit", bound=Callable[..., Any])


def document_fit(fit: _Fit) -> _Fit:
    """Add the Parameters and Returns that every semi-supervised ``fit`` has to its one-line docstring."""
    fit.__doc__ = f"{fit.__doc__}\n{FIT_SECTIONS}"
    return fit


class SemiSupervisedClassifier(BaseClassifier):
    """A classifier whose ``fit`` also takes ``X_unlabeled``."""

    def _read_all(self, X: ArrayLike, y: ArrayLike, X_unlabeled: ArrayLike | None) -> tuple[Matrix, Codes]:
        """All the points, with the labelled ones first, and the class numbers of the labelled ones."""
        refuse_minus_one_as_unlabeled(y, X_unlabeled)
        labeled, codes = self._read_classes(X, y)
        unlabeled = self._read_unlabeled(X_unlabeled)
        if unlabeled.shape[0]:
            refuse_earlier_steps(self)
            if self._inputs_are_coordinates:
                refuse_different_units(labeled, unlabeled)
        return stack(labeled, unlabeled), codes

    @property
    def _inputs_are_coordinates(self) -> bool:
        """False where the inputs are the numbers of a graph's nodes, which have no units."""
        return True


def refuse_minus_one_as_unlabeled(y: ArrayLike, X_unlabeled: ArrayLike | None) -> None:
    """In scikit-learn -1 marks a row with no label. Here it is a class, so refuse what looks like that mark.

    It looks like one if there are two or more other classes, and -1 is on most rows or, with no
    ``X_unlabeled``, on 1.5 times as many rows as the average other class.
    """
    with input_errors():
        labels = np.asarray(y, dtype=object).ravel()
        is_minus_one = (labels == -1) | (labels == "-1")
        n_minus_one = int(is_minus_one.sum())
        if n_minus_one < MIN_ROWS_TO_JUDGE:
            return
        n_other_classes = len(set(labels[~is_minus_one]))
    if n_other_classes < 2:
        return
    n_others = len(labels) - n_minus_one
    is_common = n_minus_one >= 1.5 * n_others / n_other_classes
    if n_minus_one > n_others or (X_unlabeled is None and is_common):
        raise InputError(
            f"{n_minus_one:,} of the {len(labels):,} labels are -1, which may mean unlabelled, as in"
            " scikit-learn. If so, call fit(X[y != -1], y[y != -1], X_unlabeled=X[y == -1])."
            " If -1 is a class, rename it"
        )


def refuse_different_units(X: Matrix, U: Matrix) -> None:
    """Refuse two sets that lie far apart and differ tenfold in spread, as when only one was scaled.

    A shift alone is never refused. Sparse inputs all lie near 0, so they cannot show this.
    """
    if sparse.issparse(X) or sparse.issparse(U) or min(len(X), len(U)) < MIN_ROWS_TO_JUDGE:
        return
    smaller_spread, larger_spread = sorted(np.ptp(points, axis=0).max() for points in (X, U))
    gaps = np.maximum(X.min(axis=0) - U.max(axis=0), U.min(axis=0) - X.max(axis=0))
    if 0 < 10 * smaller_spread < min(larger_spread, gaps.max()):
        column = gaps.argmax()
        in_X, in_U = (f"{points[:, column].min():.3g} to {points[:, column].max():.3g}" for points in (X, U))
        raise InputError(
            f"X and X_unlabeled seem to be in different units: column {column} runs from {in_X} in X, and"
            f" from {in_U} in X_unlabeled. Scale or transform both alike, as WithUnlabeled does"
        )
