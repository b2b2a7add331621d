"""What all learners share: the base classes, and the linear model.

A learner that iterates ends with ``converged_`` and ``stop_reason_``, a sentence. With
``keep_trace=True`` it also has ``trace_``, which starts with the state before the first step.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, has_fit_parameter, validate_data

import theory
from simulations.learners.common.matrices import Matrix, is_sparse, read_sparse
from simulations.learners.common.reading import check_magnitude, input_errors, refuse_missing_labels
from simulations.learners.common.summary import Summary
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import TooLargeError

Codes: TypeAlias = NDArray[np.intp]
"""Labels as indices into ``classes_``."""

MAX_TRACED = 10**8
"""A trace holds at most so many numbers."""

_Fit = TypeVar("_Fit", bound=Callable[..., Any])


def fresh_fit(fit: _Fit) -> _Fit:
    """Make a ``fit`` keep nothing of an earlier one, and leave the learner unfitted if it fails."""

    @wraps(fit)
    def whole_fit(self: "Learner", *args: Any, **kwargs: Any) -> Any:
        self._forget()
        self._check_flags()
        try:
            return fit(self, *args, **kwargs)
        except BaseException:
            self._forget()
            raise

    return cast(_Fit, whole_fit)


class Learner(BaseEstimator):  # type: ignore[misc]
    """An estimator that checks its input, and can tell its VC dimension, cost and summary.

    Callers ask for those three through ``protocol.py``, which also serves other libraries' estimators.
    """

    n_features_in_: int
    _largest_input = arguments.MAX_REAL
    _accepts_sparse = False
    _scores_are_log_odds = False

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._accepts_sparse
        return tags

    def _vc_dimension(self, dim: int, n_weights: int | None) -> int | None:
        """An upper bound on the VC dimension for two classes and ``dim`` inputs, or None if none is known.

        ``n_weights`` counts the weights of a fit, for a learner whose features are the user's own.
        """
        return None

    def _hypothesis_set(self, dim: int) -> "theory.HypothesisSet | None":
        """The hypotheses, if their growth function gives a tighter bound than their VC dimension."""
        return None

    def _fitting_cost(self, n: int, dim: int) -> float:
        """Roughly the nanoseconds of one fit in an experiment. A call of ``fit`` takes a millisecond."""
        return 1e6 + 100 * n * dim

    def _summary(self) -> Summary:
        """How the fit ended, and the hypothesis that it found."""
        return Summary()

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _check_flags(self) -> None:
        """A parameter whose default is True or False must be one of the two."""
        for name, parameter in inspect.signature(type(self)).parameters.items():
            if isinstance(parameter.default, bool):
                arguments.flag(getattr(self, name), name)

    def _validate(self, *data: Any, **checks: Any) -> Any:
        """X, or X and y, as scikit-learn reads them. ``reset=False`` expects the columns seen before."""
        formats = "csr" if self._accepts_sparse else False
        with input_errors(), np.errstate(over="ignore", invalid="ignore"):
            read = validate_data(
                self, *data, accept_sparse=formats, dtype=np.float64, ensure_all_finite=False, **checks
            )
        X = read[0] if len(data) > 1 else read
        X = read_sparse(X) if is_sparse(X) else np.asarray(X)
        check_magnitude(np.asarray(X.data) if is_sparse(X) else X, "X", self._largest_input)
        return (X, read[1]) if len(data) > 1 else X

    def _read_examples(self, X: ArrayLike, y: ArrayLike, **checks: Any) -> tuple[Matrix, NDArray[Any]]:
        takes_unlabeled = has_fit_parameter(self, "X_unlabeled")
        refuse_missing_labels(y, "; rows with no label go in X_unlabeled" if takes_unlabeled else "")
        X, y = self._validate(X, y, **checks)
        return X, np.asarray(y)

    def _read_inputs(self, X: ArrayLike, **checks: Any) -> Matrix:
        """New inputs, which must have the columns of the training set."""
        check_is_fitted(self, "n_features_in_")
        return self._validate(X, reset=False, **checks)

    def _read_unlabeled(self, U: ArrayLike | None) -> Floats:
        """None, or an empty list, stands for no rows."""
        with input_errors():
            is_empty = U is None or np.shape(U)[:1] == (0,)
        return np.empty((0, self.n_features_in_)) if U is None or is_empty else self._read_inputs(U)


class BaseClassifier(ClassifierMixin, Learner):  # type: ignore[misc]
    """Labels may be of any kind. ``classes_`` holds them in order, so of two the later is +1."""

    classes_: NDArray[Any]

    def _read_classes(self, X: ArrayLike, y: ArrayLike) -> tuple[Matrix, Codes]:
        inputs, labels = self._read_examples(X, y)
        self._set_classes(labels)
        return inputs, np.searchsorted(self.classes_, labels)

    def _set_classes(self, labels: NDArray[Any]) -> None:
        with input_errors(), np.errstate(invalid="ignore"):
            check_classification_targets(labels)
            self.classes_ = np.unique(labels)


class LinearClassifier(BaseClassifier):
    """Scores are ``X @ coef_.T + intercept_``: one row of weights for two classes, else one a class."""

    coef_: Floats
    intercept_: Floats

    @property
    def weights_(self) -> Floats:
        """The weights, with the bias first: a vector for two classes, and else a row for each class."""
        weights = np.column_stack([self.intercept_, self.coef_])
        return weights[0] if len(weights) == 1 else weights

    def _vc_dimension(self, dim: int, n_weights: int | None) -> int | None:
        return dim + 1

    def _summary(self) -> Summary:
        return Summary(weights=self.weights_)

    def _set_weights(self, weights: Floats) -> None:
        rows = np.atleast_2d(weights)
        self.intercept_, self.coef_ = rows[:, 0], rows[:, 1:]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores w . x of these inputs.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples,) or (n_examples, n_classes)
            For two classes, one score an input, which is positive for the later class.
        """
        scores: Floats = self._read_inputs(X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the highest score.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples,)
            The labels. Of two classes, a score of exactly 0 gives the first.
        """
        return predicted_classes(self.decision_function(X), self.classes_)


def predicted_classes(scores: Floats, classes: NDArray[Any]) -> NDArray[Any]:
    """The class with the highest score in each row. A single score picks the last class if it is positive."""
    if scores.ndim > 1 and scores.shape[1] > 1:
        return np.asarray(classes[scores.argmax(axis=1)])
    return np.asarray(classes[np.where(scores.ravel() > 0, -1, 0)])


def refuse_long_trace(numbers: int, cap: str = "max_steps") -> None:
    """Raise if a trace of so many numbers is too long. ``cap`` is the parameter that would shorten it."""
    if numbers > MAX_TRACED:
        raise TooLargeError(f"a trace holds at most {MAX_TRACED:,} numbers; lower {cap}, or keep none")


def with_bias(X: Floats) -> Floats:
    """Each input with a leading 1."""
    return np.concatenate([np.ones((*X.shape[:-1], 1)), X], axis=-1)
