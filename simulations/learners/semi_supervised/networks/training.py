"""Training the small network: what the two classifiers and the autoencoder share.

Each column is first brought to the same range, so the units of the inputs do not matter. Outliers are
clipped for training, since one would squeeze the rest of its column together. Training is SciPy's L-BFGS on
all the points at once, in single precision.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import softmax

from simulations.learners.common.base import Codes, Learner
from simulations.learners.common.reading import generator
from simulations.learners.common.summary import Summary
from simulations.learners.semi_supervised.common.inputs import SemiSupervisedClassifier
from simulations.learners.semi_supervised.common.units import clip_outliers, ranges_beyond_rounding
from simulations.learners.semi_supervised.networks import losses
from simulations.learners.semi_supervised.networks.backpropagation import LossTerm, Network, Values
from theory.support import arguments, progress
from theory.support.arrays import Floats
from theory.support.errors import TooLargeError

MAX_VALUES = 5 * 10**8
"""The limit on points times units, which is how many numbers a forward pass holds."""

MAX_PARAMETERS = 10**7

MAX_WEIGHT = 1e6
"""Beside a term of the loss with a larger weight, single precision would lose the others."""


@dataclass(eq=False, repr=False, kw_only=True)
class NetworkLearner(Learner):
    """The fields are the estimator's parameters. Each subclass gives defaults to those that have none."""

    hidden: int | Sequence[int] = 32
    penalty: float
    max_steps: int
    tol: float = 1e-6
    random_state: Any = None

    def _hidden_sizes(self) -> list[int]:
        sizes = arguments.one_or_more(self.hidden, "hidden")
        return [arguments.whole(size, "each size in hidden") for size in sizes]

    def _initialize(self, X: Floats, sizes: list[int], linear: set[int]) -> Values:
        """Create a network with these layers and random weights, and return X as its inputs."""
        self.network_ = Network((X.shape[1], *sizes), linear)
        if len(X) * sum(self.network_.sizes) > MAX_VALUES or self.network_.n_parameters > MAX_PARAMETERS:
            raise TooLargeError(
                f"{len(X):,} points in layers of {self.network_.sizes} are too many: points times units"
                f" may reach {MAX_VALUES:,}, and the parameters {MAX_PARAMETERS:,}"
            )
        self.parameters_ = self.network_.initial(generator(self.random_state))
        X = clip_outliers(X)
        self.center_, self.scale_ = _center_and_scale(X)
        self.n_steps_ = 0
        return np.ascontiguousarray(self._scaled(X), dtype=np.float32)

    def _scaled(self, X: Floats) -> Values:
        return ((X - self.center_) / self.scale_).T

    def _train(self, inputs: Values, terms: Sequence[LossTerm]) -> None:
        """Minimise the sum of the terms, starting from the current parameters."""
        max_steps = arguments.whole(self.max_steps, "max_steps", most=10**9)
        tol = arguments.real(self.tol, "tol", least=0)
        steps = count(1)
        result = minimize(
            self.network_.loss,
            self.parameters_,
            (inputs, terms, read_weight(self.penalty, "penalty")),
            method="L-BFGS-B",
            jac=True,
            callback=lambda _: progress.report("Training the network", next(steps) / max_steps),
            options={"maxiter": max_steps, "maxfun": 2**31 - 1, "ftol": tol, "gtol": 0},
        )
        self.parameters_ = result.x
        self.loss_ = float(result.fun)
        self.n_steps_ += result.nit
        self.converged_ = result.status != 1
        self.stop_reason_ = {
            0: f"A step lowered the loss by at most {tol:g}.",
            1: f"The loss was still falling after {max_steps:,} steps.",
            2: "No step could lower the loss in single precision.",
        }[result.status]

    def _summary(self) -> Summary:
        return Summary(
            converged=self.converged_, stop_reason=self.stop_reason_, work={"steps": self.n_steps_}
        )


class NetworkClassifier(SemiSupervisedClassifier, NetworkLearner):
    """Tanh layers, followed by a softmax over the classes."""

    def _train_on_labels(self, points: Floats, codes: Codes) -> tuple[Values, LossTerm]:
        """Train a new network on the labelled points, which come first.

        It returns all the points as the network's inputs, and the cross-entropy term that it minimised.
        """
        hidden = self._hidden_sizes()
        n_classes = len(self.classes_)
        inputs = self._initialize(points, [*hidden, n_classes], linear={len(hidden)})
        one_hot = (codes == np.arange(n_classes)[:, None]).astype(np.float32)
        labeled = slice(len(codes))
        cross_entropy = LossTerm(losses.cross_entropy(one_hot), points=labeled)
        self._train(inputs[:, labeled], [cross_entropy])
        return inputs, cross_entropy

    def _logits(self, X: Floats) -> Values:
        return self.network_.forward(self.parameters_, self._scaled(X))[-1]

    def _classify(self, X: Floats) -> NDArray[Any]:
        return np.asarray(self.classes_[self._logits(X).argmax(axis=0)])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Give the network's probability of each class.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs, n_classes)
            A column for each of ``classes_``. Each row adds up to 1.
        """
        inputs = self._read_inputs(X)
        return np.asarray(softmax(self._logits(inputs), axis=0).T)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Give each input its most probable class.

        Parameters
        ----------
        X : array_like of shape (n_inputs, n_features)
            The inputs.

        Returns
        -------
        ndarray of shape (n_inputs,)
            The predicted classes.
        """
        return self._classify(self._read_inputs(X))


def read_weight(value: float, name: str) -> float:
    """Check the weight of a term of the loss."""
    return arguments.real(value, name, 0, MAX_WEIGHT)


def _center_and_scale(X: Floats) -> tuple[Floats, Floats]:
    """The centres and divisors that give the columns equal ranges, and a mean variance of 1.

    Equal variances would blow up a column that is nearly always the same, like a corner pixel.
    """
    ranges = ranges_beyond_rounding(X)
    is_constant = ranges == 0
    ranges[is_constant] = np.maximum(np.abs(X[0, is_constant]), 1)
    # Measured from the first row and in ranges, so that no sum or square overflows.
    scaled = (X - X[0]) / ranges
    deviation = np.sqrt(scaled.var(axis=0).mean()) or 1
    return X[0] + scaled.mean(axis=0) * ranges, ranges * deviation
