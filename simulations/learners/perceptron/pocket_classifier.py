"""The pocket algorithm, as a scikit-learn estimator.

    w = best_w = 0
    repeat max_updates times:
        w = w + y x, for a misclassified example (x, y)
        if E_in(w) < E_in(best_w):
            best_w = w

That loop is the function ``pocket`` in ``pocket.py``.
Source: Abu-Mostafa, Magdon-Ismail and Lin, *Learning From Data*, 2012, chapter 3.
"""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simulations.learners.common.base import Codes, fresh_fit
from simulations.learners.common.binary import Batch, signs_of
from simulations.learners.common.matrices import Matrix
from simulations.learners.common.reading import generator, read_by_class, read_sample_weight
from simulations.learners.perceptron.base import PerceptronLearner
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import quote


@dataclass(eq=False, repr=False)
class Pocket(PerceptronLearner):
    """The pocket algorithm: run PLA, and keep the weights with the least error so far.

    It suits two classes that no line separates [1]_ [2]_.

    Parameters
    ----------
    order : {"cyclic", "random-cycle", "first-mistake", "random-mistake"}, default "random-mistake"
        Which mistake is corrected: the next in the data's own cycle, the next in a shuffled cycle,
        the first in the data, or one drawn at random.
    max_updates : int, default 1000
        Stop after so many updates, even if mistakes are left.
    zero : {"mistake", "negative"}, default "mistake"
        What a score of exactly 0 is while learning: always a mistake, or a prediction of -1.
    learning_rate : float, default 1.0
        The factor of each update. From zero weights, it only scales the result.
    initial_weights : array_like of shape (n_features + 1,), optional
        The weights to start from, with the bias first. By default they are zeros.
    keep_trace : bool, default False
        Whether to record every update in ``trace_``.
    random_state : int, Generator or RandomState, optional
        The seed of the random orders.
    class_weight : dict or "balanced", optional
        What a mistake on each class costs. A class that is not named costs 1. "balanced" gives both
        classes the same total cost.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features + 1,)
        The weights in the pocket, with the bias first. ``intercept_`` and ``coef_`` are its two parts.
    last_weights_ : ndarray of shape (n_features + 1,)
        PLA's own weights, after the last update.
    classes_ : ndarray
        The labels in sorted order. The later is +1.
    n_updates_ : int
        The number of updates made.
    converged_ : bool
        Whether no mistake is left.
    stop_reason_ : str
        Why the run ended, as a sentence.
    trace_ : PerceptronTrace
        With ``keep_trace``: the ``weights``, ``errors`` and ``pocket_errors`` at each step, and the
        ``rows`` that were corrected.

    Notes
    -----
    An example's error is weighted by ``class_weight`` times ``sample_weight``. A random mistake is drawn
    in proportion to that weight, as if the examples had been copied. The other orders visit an example
    once a cycle, whatever its weight.

    References
    ----------
    .. [1] S. I. Gallant, "Perceptron-based learning algorithms", IEEE Transactions on Neural Networks, 1990.
    .. [2] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    No threshold gets all four of these examples right, and the pocket holds one that gets three.

    >>> from simulations.learners import Pocket
    >>> X, y = [[0], [1], [2], [3]], [-1, 1, -1, 1]
    >>> Pocket(random_state=0).fit(X, y).score(X, y)
    0.75
    """

    order: str = "random-mistake"
    _: KW_ONLY
    max_updates: int = 1000
    class_weight: Mapping[Any, float] | str | None = None

    _keeps_pocket = True

    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Make up to ``max_updates`` updates, and keep the weights with the least weighted error.

        Parameters
        ----------
        X : {array_like, sparse matrix} of shape (n_examples, n_features)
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
        inputs, codes = self._read_classes(X, y)
        signs = signs_of(codes, self.classes_)
        costs = self._read_costs(codes, sample_weight)
        rules = self._rules()
        rng = generator(self.random_state)
        rows = np.arange(len(signs)) if costs is None else np.flatnonzero(costs)
        if self.order == "random-cycle":
            rows = rng.permutation(rows)
        elif self.order == "random-mistake":
            rows = _with_equal_examples_together(inputs, signs, rows)
        self._learn(inputs, signs, rows, self._initial_weights(inputs.shape[1]), rules, rng, costs)
        return self

    def _read_costs(self, codes: Codes, sample_weight: ArrayLike | None) -> Floats | None:
        """What a mistake on each example costs, or None if all cost 1."""
        costs = read_sample_weight(sample_weight, len(codes))
        if self.class_weight is None:
            return costs
        by_class = self._class_costs(np.bincount(codes, costs))[codes]
        return read_sample_weight(by_class if costs is None else by_class * costs, len(codes))

    def _class_costs(self, totals: NDArray[Any]) -> Floats:
        """``class_weight`` as a number for each class. ``totals`` are the classes' summed sample weights."""
        given = self.class_weight
        if not isinstance(given, Mapping):
            if not (isinstance(given, str) and given == "balanced"):
                raise InputError(f'class_weight must be a dict or "balanced", not {quote(given)}')
            return np.asarray(totals.sum() / (len(totals) * np.where(totals > 0, totals, np.inf)))
        classes = self.classes_.tolist()
        given = read_by_class(given, classes)
        unknown = [label for label in given if label not in classes]
        # A sample of one class lacks the other. With both, a key that stands in a class's place is misspelt.
        if unknown and len(classes) == 2 and not all(label in given for label in classes):
            raise InputError(f"class_weight names {quote(unknown)}, but the classes are {quote(classes)}")
        return np.array([arguments.real(given.get(label, 1), "class_weight", least=0) for label in classes])

    def _fit_many(self, X: Floats, y: Floats, rng: np.random.Generator) -> Batch | None:
        """None with class weights, which differ from sample to sample."""
        return super()._fit_many(X, y, rng) if self.class_weight is None else None


def _with_equal_examples_together(X: Matrix, signs: Floats, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """The rows, sorted by an arbitrary function of the example.

    Then the same seed gives the same run for an example of weight k as for k copies of it, until a single
    mistake is left: without weights, picking that one uses no random number.
    """
    keys = X @ np.sqrt(np.arange(2, X.shape[1] + 2)) + signs / math.pi
    return np.asarray(rows[keys[rows].argsort()])
