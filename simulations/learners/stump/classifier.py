"""The decision stump, h(x) = s sign(x_i - theta), as a scikit-learn estimator.

    for each feature i:
        sort the examples by x_i
        move theta through the gaps between them, keeping count of the error
    return the i, theta and s with the least error

That search is in ``search.py``.
Source: Shalev-Shwartz and Ben-David, *Understanding Machine Learning*, 2014, the chapter on boosting.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

import theory
from simulations.learners.common.base import fresh_fit
from simulations.learners.common.binary import Batch, BinaryClassifier
from simulations.learners.common.matrices import row_blocks
from simulations.learners.common.reading import drop_zero_weights, generator, read_sample_weight
from simulations.learners.common.summary import Summary, ThresholdRule
from simulations.learners.stump.search import best_cuts
from theory.support import arguments
from theory.support.arrays import Floats

MAX_SORTED_AT_ONCE = 10**6
"""With more numbers than this, the features are first tried a few at a time, which saves memory and time."""


class DecisionStump(BinaryClassifier):
    """The best threshold on a single feature, for two classes.

    It finds the rule h(x) = s sign(x_i - theta) with the least weighted error, exactly, by sorting [1]_.

    Parameters
    ----------
    threshold : {"midpoint", "lower"}, default "midpoint"
        Where the threshold lies in the gap between two inputs: in the middle, or at the lower end.
    ties : {"first", "random"}, default "first"
        Which of several equally good rules is chosen.
    random_state : int, Generator or RandomState, optional
        The seed for random ties.

    Attributes
    ----------
    feature_ : int
        The index i of the feature.
    threshold_ : float
        The threshold theta. It is minus infinity for a constant rule.
    sign_ : int
        The prediction s above the threshold: +1 or -1.
    weights_ : ndarray of shape (n_features + 1,)
        The same rule as a linear classifier, with the bias first.
    classes_ : ndarray
        The labels in sorted order. The later is +1.

    References
    ----------
    .. [1] S. Shalev-Shwartz and S. Ben-David, *Understanding Machine Learning: From Theory to Algorithms*,
       Cambridge University Press, 2014.

    Examples
    --------
    >>> from simulations.learners import DecisionStump
    >>> stump = DecisionStump().fit([[5, 1], [3, 2], [4, 4]], ["yes", "yes", "no"])
    >>> stump.feature_, stump.threshold_, stump.sign_
    (1, 3.0, -1)
    """

    def __init__(self, *, threshold: str = "midpoint", ties: str = "first", random_state: Any = None) -> None:
        self.threshold = threshold
        self.ties = ties
        self.random_state = random_state

    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Try every feature, threshold and sign, and keep the rule with the least weighted error.

        Parameters
        ----------
        X : array_like of shape (n_examples, n_features)
            The inputs.
        y : array_like of shape (n_examples,)
            Their labels, of at most two classes.
        sample_weight : array_like of shape (n_examples,), optional
            What a mistake on each example costs. By default, 1.

        Returns
        -------
        self
            The fitted learner.
        """
        inputs, votes = self._read_signs(X, y)
        if (costs := read_sample_weight(sample_weight, len(votes))) is not None:
            _, inputs, votes = drop_zero_weights(costs, inputs, votes * costs)
        candidates = _candidate_features(inputs, votes)
        rng = generator(self.random_state)
        features, thresholds, signs = self._best_rules(inputs.T[None, candidates], votes[None], rng)
        features = candidates[features]
        self.feature_ = int(features[0])
        self.threshold_ = float(thresholds[0])
        self.sign_ = int(signs[0])
        self._set_weights(_as_weights(features, thresholds, signs, inputs.shape[1]))
        return self

    def _fit_many(self, X: Floats, y: Floats, rng: np.random.Generator) -> Batch:
        return Batch(_as_weights(*self._best_rules(X.mT, y, rng), X.shape[2]))

    def _best_rules(
        self, columns: Floats, votes: Floats, rng: np.random.Generator
    ) -> tuple[NDArray[np.intp], Floats, Floats]:
        """The feature, threshold and sign for each sample. A vote is a label times its weight."""
        at_midpoint = arguments.one_of(self.threshold, "threshold", ("midpoint", "lower")) == "midpoint"
        at_random = arguments.one_of(self.ties, "ties", ("first", "random")) == "random"
        tie_breakers = rng.random(len(votes)) if at_random else np.zeros(len(votes))
        features, signs, (low, high) = best_cuts(np.ascontiguousarray(columns), votes, tie_breakers)
        # A score of 0 is the label -1, so the threshold may touch only the end of the gap with that label.
        least = np.where(signs < 0, np.nextafter(low, high), low)
        midpoint = np.minimum(low / 2 + high / 2, np.nextafter(high, low))
        thresholds = np.maximum(midpoint, least) if at_midpoint else least
        return features, np.where(np.isnan(low), -np.inf, thresholds), signs

    def _hypothesis_set(self, dim: int) -> "theory.HypothesisSet":
        return theory.Stumps(dim)

    def _fitting_cost(self, n: int, dim: int) -> float:
        return 100 + 1.5 * n * (dim + 1) ** 2

    def _summary(self) -> Summary:
        rule = ThresholdRule(self.feature_, self.threshold_, self.sign_)
        return Summary(weights=self.weights_, threshold_rule=rule)


def _as_weights(features: NDArray[np.intp], thresholds: Floats, signs: Floats, dim: int) -> Floats:
    """Each stump as the weights of the score s (x_i - theta), with the bias first."""
    is_constant = np.isinf(thresholds)
    weights = np.zeros((len(features), dim + 1))
    weights[:, 0] = np.where(is_constant, signs, -signs * thresholds)
    weights[np.arange(len(features)), features + 1] = np.where(is_constant, 0, signs)
    return weights


def _candidate_features(X: Floats, votes: Floats) -> NDArray[np.intp]:
    """The features that may hold a best rule, among them all that the search could call tied."""
    n, dim = X.shape
    if X.size <= MAX_SORTED_AT_ONCE or dim == 1:
        return np.arange(dim)
    right_less_wrong = np.empty(dim)  # The weight that each feature's best rule gets right, less the rest.
    for block in row_blocks(dim, n):
        columns = np.ascontiguousarray(X[:, block].T)
        count = len(columns)
        _, _, (lows, _) = best_cuts(columns[:, None], np.tile(votes, (count, 1)), np.zeros(count))
        right_less_wrong[block] = np.abs(2 * ((columns > lows[:, None]) @ votes) - votes.sum())
    return np.flatnonzero(right_less_wrong >= right_less_wrong.max() - 1e-9 * np.abs(votes).sum())
