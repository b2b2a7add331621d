"""What ``GaussianClassifier`` and ``GaussianEM`` share: the first estimate, and predicting by Bayes' rule."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax, softmax
from sklearn.utils.validation import check_is_fitted

from simulations.learners.common.base import BaseClassifier, Codes, LinearClassifier
from simulations.learners.common.frames import ROUNDING, Frame
from simulations.learners.common.precision import restore_dependence
from simulations.learners.common.reading import read_by_class
from simulations.learners.common.summary import Summary
from simulations.learners.gaussian.moments import (
    COVARIANCES,
    FULL,
    Members,
    Moments,
    estimate_moments,
    require_room,
)
from simulations.learners.gaussian.normals import Normals
from simulations.learners.gaussian.whitening import Floors, choose_floors
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import quote

Priors: TypeAlias = ArrayLike | Mapping[Any, float] | None

LEAST_SPREAD = 1e-140
"""Data with a smaller standard deviation are rescaled first, since their squares would underflow."""

MAX_BIAS = 1e6
"""With a larger bias the linear scores would lose digits, so distances to the means are used instead."""


class GaussianModel(BaseClassifier):
    """A classifier with a prior and a normal distribution for each class."""

    covariance: str
    priors: Priors

    def _estimate(self, X: Floats, codes: Codes, weights: Floats) -> Moments:
        """The moments of the classes, in the coordinates ``_frame``. It also chooses the ``_floors``.

        Where the covariances are regular, those are the data's own coordinates. Otherwise they leave out
        the directions in which no input varies. Rows past the last of the ``codes`` have no label, and
        count only in the choice of coordinates.
        """
        kind = arguments.one_of(self.covariance, "covariance", COVARIANCES)
        is_full = kind in FULL
        n, dim = X.shape
        require_room(len(self.classes_), min(n, dim), kind)
        classes = Members.by_label(codes, weights)
        if is_full:
            X = restore_dependence(X)
        if len(codes) > dim or not is_full:
            with np.errstate(over="ignore", invalid="ignore"):
                moments = estimate_moments(X, classes, kind)
                tested = [moments]
                if n > len(codes):
                    tested.append(estimate_moments(X, [Members.by_share(weights)], kind))
                noise = np.maximum(ROUNDING * np.abs(moments.means).max(axis=0), LEAST_SPREAD)
                if kind == "unit" or all(each.regular(noise).all() for each in tested):
                    self._frame = Frame.plain(dim)
                    self._floors: Floors = [None] * len(moments.covariances)
                    return moments
        self._frame = Frame.spanning(X, rotate=is_full)
        points = self._frame.transform(X)
        moments = estimate_moments(points, classes, kind)
        total_variance = estimate_moments(points, [Members.by_share(weights)], "diagonal").covariances.sum()
        mean_variance = total_variance / len(self._frame.columns) if total_variance else 1
        self._floors = choose_floors(moments, self._frame.noise, mean_variance)
        return moments

    def _vc_dimension(self, dim: int, n_weights: int | None) -> int | None:
        """The log odds are a polynomial, and the sign of a sum of k fixed functions has d_vc <= k."""
        terms = {
            "shared": dim + 1,
            "unit": dim + 1,
            "diagonal": 2 * dim + 1,
            "separate": math.comb(dim + 2, 2),
        }
        return terms[self.covariance]

    def _summary(self) -> Summary:
        weights = self.weights_ if self._model.is_linear else None
        return Summary(weights=weights, means=self.means_, priors=self.priors_)

    def _read_priors(self, priors: Priors, name: str) -> Floats | None:
        """The given priors, in the order of ``classes_``. ``name`` is the parameter, for error messages."""
        if priors is None:
            return None
        if isinstance(priors, str):
            arguments.one_of(priors, name, ["equal"])
            return np.full(len(self.classes_), 1 / len(self.classes_))
        classes = self.classes_.tolist()
        if isinstance(priors, Mapping):
            priors = read_by_class(priors, classes)
            if missing := [label for label in classes if label not in priors]:
                raise InputError(f"{name} lacks {quote(missing, 80)}; its keys are {quote(list(priors), 80)}")
            # A fold may lack a class. Its prior still counts towards the sum, so a misspelt key is noticed.
            listed = [priors[label] for label in dict.fromkeys([*classes, *priors])]
        elif np.shape(np.array(priors, dtype=object)) == (len(classes),):
            listed = list(np.array(priors, dtype=object))
        else:
            raise InputError(f"{name} must hold one number for each of the classes {quote(classes, 80)}")
        shares = np.array([float(arguments.positive(p, f"each of {name}")) for p in listed])
        if abs(shares.sum() - 1) > 1e-6:
            raise InputError(f"{name} must add up to 1, not {shares.sum():.7g}")
        return np.asarray(shares[: len(classes)] / shares[: len(classes)].sum())

    def _keep(self, model: Normals) -> None:
        """Set the fitted attributes."""
        self._model = model
        self.priors_ = model.priors
        self.means_ = self._means_of(model)
        self.floored_ = np.resize([floor is not None for floor in self._floors], len(self.classes_))

    def _means_of(self, model: Normals) -> Floats:
        return self._frame.origin + self._frame.vectors(model.means)

    def _covariances_of(self, model: Normals) -> Floats:
        dim = self.n_features_in_
        require_room(len(model.whiteners), dim, "separate")
        inverses = np.linalg.inv(model.whiteners) if model.is_full else map(np.diag, 1 / model.whiteners)
        roots = [self._frame.vectors(inverse) for inverse in inverses]
        return np.broadcast_to([root.T @ root for root in roots], (len(self.classes_), dim, dim))

    @property
    def covariances_(self) -> Floats:
        """The covariance of each class as a full matrix, whichever kind was asked for."""
        check_is_fitted(self, "means_")
        return self._covariances_of(self._model)

    def _discriminants(self) -> tuple[Floats, Floats]:
        """The slopes and biases of the log odds against the first class, in the data's own coordinates."""
        slopes, biases = self._model.discriminants()
        slopes = self._frame.slopes(slopes)
        return slopes, biases - slopes @ self._frame.origin

    def _hyperplanes(self) -> tuple[Floats, Floats]:
        check_is_fitted(self, "means_")
        if not self._model.is_linear:
            raise AttributeError(f"with {self.covariance} covariances the boundary is not linear")
        slopes, biases = self._discriminants()
        return (slopes[1:], biases[1:]) if len(biases) == 2 else (slopes, biases)

    @property
    def coef_(self) -> Floats:
        """The slopes of the log odds against the first class, where the boundary is linear."""
        return self._hyperplanes()[0]

    @property
    def intercept_(self) -> Floats:
        """The biases of the log odds against the first class, where the boundary is linear."""
        return self._hyperplanes()[1]

    weights_ = LinearClassifier.weights_

    def _scores(self, X: ArrayLike) -> Floats:
        """ln P(x, C), up to a term that is the same for all classes. It has a row for each class."""
        inputs = self._read_inputs(X)
        with np.errstate(over="ignore", invalid="ignore"):
            if self._model.is_linear:
                slopes, biases = self._discriminants()
                odds: Floats = slopes @ inputs.T + biases[:, None]
                if np.abs(biases).max() < MAX_BIAS and np.isfinite(odds).all():
                    return odds
            return self._model.log_joint(self._frame.transform(inputs))

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log odds of each class against the first.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples,) or (n_examples, n_classes)
            For two classes, only those of the second.
        """
        scores = self._scores(X)
        return np.asarray(scores[1] - scores[0] if len(scores) == 2 else (scores - scores[0]).T)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The posterior probabilities P(C | x), by Bayes' rule.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples, n_classes)
            A column for each of ``classes_``.
        """
        return np.asarray(softmax(self._scores(X), axis=0).T)

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """The logarithms of the posterior probabilities.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples, n_classes)
            A column for each of ``classes_``.
        """
        return np.asarray(log_softmax(self._scores(X), axis=0).T)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the highest posterior probability.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples,)
            The labels. A tie goes to the first class.
        """
        chosen = self._scores(X).argmax(axis=0)
        return np.asarray(self.classes_[chosen])
