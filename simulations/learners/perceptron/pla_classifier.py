"""The perceptron learning algorithm (PLA), as a scikit-learn estimator.

    w = 0
    while some example (x, y) is misclassified:
        w = w + y x

That loop is the function ``pla`` in ``pla.py``.
Source: Abu-Mostafa, Magdon-Ismail and Lin, *Learning From Data*, 2012, chapter 1.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

import theory
from simulations.learners.common.base import fresh_fit, with_bias
from simulations.learners.common.binary import signs_of
from simulations.learners.common.matrices import Matrix, dense
from simulations.learners.common.reading import generator, input_errors
from simulations.learners.perceptron import margin
from simulations.learners.perceptron.base import PerceptronLearner, read_weights
from simulations.learners.perceptron.state import ONLINE
from theory.support.errors import InputError


class Perceptron(PerceptronLearner):
    """The perceptron learning algorithm (PLA), for two classes.

    It picks a misclassified example (x, y) and updates the weights to w + y x, until no mistake is
    left [1]_ [2]_. That happens if some line separates the classes. If none does, use the pocket algorithm.

    Parameters
    ----------
    order : {"cyclic", "random-cycle", "first-mistake", "random-mistake"}, default "cyclic"
        Which mistake is corrected: the next in the data's own cycle, the next in a shuffled cycle,
        the first in the data, or one drawn at random.
    max_updates : int, default 100000
        Stop after so many updates, even if mistakes are left.
    zero : {"mistake", "negative"}, default "mistake"
        What a score of exactly 0 is while learning: always a mistake, or a prediction of -1.
    learning_rate : float, default 1.0
        The factor of each update. From zero weights, it only scales the result.
    initial_weights : array_like of shape (n_features + 1,), optional
        The weights to start from, with the bias first. By default they are zeros.
    keep_trace : bool, default False
        Whether to record every update in ``trace_``. From 1,000 examples on, this changes which run
        a seed gives under "random-mistake".
    random_state : int, Generator or RandomState, optional
        The seed of the random orders.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features + 1,)
        The final weights, with the bias first. ``intercept_`` and ``coef_`` are its two parts.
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

    See Also
    --------
    Pocket : For data that no line separates.

    References
    ----------
    .. [1] F. Rosenblatt, "The perceptron: a probabilistic model for information storage and organization
       in the brain", Psychological Review, 1958.
    .. [2] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> from simulations.learners import Perceptron
    >>> pla = Perceptron().fit([[1], [2]], [-1, 1])
    >>> pla.converged_, pla.n_updates_, pla.weights_
    (True, 13, array([-3.,  2.]))
    """

    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Correct mistakes until none is left, or until ``max_updates``.

        Parameters
        ----------
        X : {array_like, sparse matrix} of shape (n_examples, n_features)
            The inputs.
        y : array_like of shape (n_examples,)
            Their labels, of at most two classes.

        Returns
        -------
        self
            The fitted learner.
        """
        inputs, signs = self._read_signs(X, y)
        rules = self._rules()
        rng = generator(self.random_state)
        cycle = rng.permutation(len(signs)) if self.order == "random-cycle" else None
        self._learn(inputs, signs, cycle, self._initial_weights(inputs.shape[1]), rules, rng)
        return self

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Learn online: see each example once, in order, and update if it is a mistake.

        ``n_updates_`` counts the mistakes of all calls so far.

        Parameters
        ----------
        X : {array_like, sparse matrix} of shape (n_examples, n_features)
            The inputs.
        y : array_like of shape (n_examples,)
            Their labels, of at most two classes.
        classes : array_like of shape (2,), optional
            Both classes. The first call needs them, unless ``y`` holds both.

        Returns
        -------
        self
            The fitted learner.
        """
        if not hasattr(self, "classes_"):
            return self._start_online(X, y, classes)
        return self._learn_online(*self._read_examples(X, y, reset=False))

    @fresh_fit
    def _start_online(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None) -> Self:
        inputs, labels = self._read_examples(X, y)
        with input_errors():
            self._set_classes(labels if classes is None else np.unique(classes))
        if len(self.classes_) < 2:
            raise InputError("the first call needs both classes, as in classes=[-1, 1]")
        self._set_weights(self._initial_weights(inputs.shape[1]))
        self.n_updates_ = 0
        return self._learn_online(inputs, labels)

    def _learn_online(self, inputs: Matrix, labels: NDArray[Any]) -> Self:
        if not np.isin(labels, self.classes_).all():
            raise InputError(f"the labels must be among the classes {self.classes_.tolist()}")
        signs = signs_of(np.searchsorted(self.classes_, labels), self.classes_)
        rules = self._rules()._replace(order=ONLINE, max_updates=len(signs))
        earlier_updates = self.n_updates_
        self._learn(inputs, signs, None, self.weights_, rules, generator(self.random_state))
        self.converged_ = self.n_updates_ == 0
        if not self.converged_:
            self.stop_reason_ = "It has seen each example once."
        self.n_updates_ += earlier_updates
        return self

    def mistake_bound(
        self, X: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None
    ) -> margin.MistakeBound:
        """The most updates that PLA can make from zero weights: R^2 / rho^2.

        Parameters
        ----------
        X : {array_like, sparse matrix} of shape (n_examples, n_features)
            The inputs.
        y : array_like of shape (n_examples,)
            Their labels, of at most two classes.
        weights : array_like of shape (n_features + 1,), optional
            The weights whose margin is rho, with the bias first. By default, those of the widest margin.

        Returns
        -------
        MistakeBound
            The bound as ``updates``, with the ``radius`` R and the ``margin`` rho. The bound is infinite
            if the weights do not separate the classes.

        Examples
        --------
        >>> from simulations.learners import Perceptron
        >>> round(Perceptron().mistake_bound([[1], [2]], [-1, 1]).updates)
        65
        """
        inputs, signs = Perceptron()._read_signs(X, y)
        dim = inputs.shape[1]
        if self._initial_weights(dim).any():
            raise InputError("R^2 / rho^2 bounds the updates only from zero weights")
        signed = with_bias(dense(inputs, "the mistake bound")).T * signs
        return margin.mistake_bound(
            signed, None if weights is None else read_weights(weights, "weights", dim)
        )

    def separability(self, X: ArrayLike, y: ArrayLike) -> "theory.Realization":
        """Decide in exact arithmetic whether a line separates the classes, so that PLA halts.

        Parameters
        ----------
        X : {array_like, sparse matrix} of shape (n_examples, n_features)
            The inputs.
        y : array_like of shape (n_examples,)
            Their labels, of at most two classes.

        Returns
        -------
        theory.Realization
            True, with weights that separate the classes; or false, with the points that prevent it.

        Examples
        --------
        >>> from simulations.learners import Perceptron
        >>> Perceptron().separability([[0], [1], [2]], [-1, 1, -1]).culprits
        (0, 1, 2)
        """
        inputs, signs = Perceptron()._read_signs(X, y)
        return theory.Perceptrons(dim=inputs.shape[1]).realize(dense(inputs, "separability"), signs)
