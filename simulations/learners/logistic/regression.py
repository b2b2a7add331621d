"""Logistic regression: the probability of a label is the sigmoid of a linear score.

The algorithm, from Abu-Mostafa, Magdon-Ismail and Lin, *Learning From Data*, 2012, chapter 3. With labels
y of -1 and +1, P(y | x) = 1 / (1 + exp(-y w . x)). The likeliest w has the least cross-entropy error

    E_in(w) = mean of ln(1 + exp(-y w . x))

1. Start at w = 0.
2. Compute the gradient g = -mean of y x / (1 + exp(y w . x)).
3. Step to w - learning_rate * g, and repeat from 2 until g is small.

Stochastic gradient descent takes g from one example. Newton's method steps to w - inverse(Hessian) @ g.

>>> X, y = np.array([[1, 0], [1, 1], [1, 2], [1, 3]]), np.array([-1, 1, -1, 1])
>>> w = np.zeros(2)
>>> for _ in range(100):
...     gradient = -(y / (1 + np.exp(y * (X @ w)))) @ X / len(X)
...     w -= 0.1 * gradient
>>> np.allclose(w, LogisticRegression(optimizer="gd", max_steps=100).fit(X[:, 1:], y).weights_)
True
"""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from simulations.learners.common.base import LinearClassifier, fresh_fit
from simulations.learners.common.binary import signs_of
from simulations.learners.common.reading import drop_zero_weights, generator, read_sample_weight
from simulations.learners.common.summary import Summary
from simulations.learners.descent import step_rules
from simulations.learners.logistic import newton
from simulations.learners.logistic.history import STOP_REASONS, History, LogisticTrace, Outcome
from simulations.learners.logistic.loss import LogisticLoss
from simulations.learners.logistic.separation import is_separated
from simulations.learners.logistic.stochastic import stochastic_descent
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import counted


def gradient_descent(loss: LogisticLoss, history: History, learning_rate: float, tol: float) -> Outcome:
    """Step against the gradient from w = 0, and say why the steps ended."""
    w = history.start_at_zero(loss)
    gradient = loss.at(w).gradient
    first_norm = step_rules.norm(gradient)
    while history.steps_left:
        if step_rules.has_converged(step_rules.norm(gradient), first_norm, tol):
            return "converged"
        w = w - learning_rate * gradient
        if not step_rules.norm(w) < step_rules.MAX_WEIGHT:
            return "diverged"
        history.record(w)
        gradient = loss.at(w).gradient
    return "cap"


class LogisticRegression(LinearClassifier):
    """Logistic regression, with the softmax for three or more classes.

    It minimizes the summed `loss` plus ``penalty * |w|^2``, divided by the number of examples, starting
    from w = 0 [1]_.

    Parameters
    ----------
    loss : {"cross-entropy", "squared-error"}, default "cross-entropy"
        The error of one example: ``-ln P(y | x)``, or ``(p - y)^2`` for a label y of 0 or 1.
    penalty : float, default 0.0
        The strength of the regularization (weight decay). scikit-learn's ``C`` is ``1 / (2 * penalty)``.
    penalize_bias : bool, default False
        Whether the penalty covers the bias too. If not, shifting the inputs changes no probability.
    optimizer : {"newton", "gd", "sgd"}, default "newton"
        Newton's method [2]_, which needs no learning rate and no scaling of the inputs; gradient descent;
        or stochastic gradient descent, which steps on one example at a time.
    learning_rate : float, default 0.1
        What multiplies the gradient in a step of "gd" or "sgd".
    max_steps : int, optional
        The most steps to take. The default is 2,000, or for "sgd" a million or 10 epochs if that is more.
    tol : float, default 1e-6
        "newton" stops when the Newton decrement is under this, "gd" when the gradient is under it and
        has shrunk by that factor, and "sgd" when an epoch moves the weights by less.
    order : {"shuffled", "cyclic", "random"}, default "shuffled"
        How "sgd" visits the examples: shuffled for each epoch, in order, or drawn with replacement.
    random_state : int, Generator or RandomState, optional
        The seed of that order.
    keep_trace : bool, default False
        Whether to keep the weights of every step in ``trace_``.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in order. Of two, the later is +1.
    coef_ : ndarray of shape (1, n_inputs) or (n_classes, n_inputs)
        The weights without the bias: one row for two classes, else a row for each class.
    intercept_ : ndarray of shape (1,) or (n_classes,)
        The bias of each row.
    loss_ : float
        The mean loss that was reached, with the penalty.
    n_steps_ : int
        The number of steps taken.
    n_epochs_ : int
        For "sgd", the number of whole epochs.
    converged_ : bool
        Whether the test of `tol` was met.
    separated_ : bool
        Whether the classes were found to be wholly or partly separable, so that no best weights exist.
    stop_reason_ : str
        A sentence that says why the fit ended.
    trace_ : LogisticTrace
        With `keep_trace`, the ``weights`` and ``losses`` at the start and after each step.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, "Learning From Data", AMLBook, 2012.
    .. [2] S. Boyd and L. Vandenberghe, "Convex Optimization", Cambridge University Press, 2004.

    Examples
    --------
    >>> from simulations.learners import LogisticRegression
    >>> model = LogisticRegression().fit([[0], [1], [3], [2], [4], [8]], [0, 0, 0, 1, 1, 1])
    >>> model.weights_.round(4), model.converged_
    (array([-2.832 ,  1.1038]), True)

    Separable classes have no best weights, and the fit says so.

    >>> model = LogisticRegression().fit([[-2], [-1], [1], [2]], [-1, -1, 1, 1])
    >>> model.predict([[-0.5], [0.5]]), model.separated_
    (array([-1,  1]), True)
    """

    _accepts_sparse = True
    _scores_are_log_odds = True

    def __init__(
        self,
        *,
        loss: str = "cross-entropy",
        penalty: float = 0.0,
        penalize_bias: bool = False,
        optimizer: str = "newton",
        learning_rate: float = 0.1,
        max_steps: int | None = None,
        tol: float = 1e-6,
        order: str = "shuffled",
        random_state: Any = None,
        keep_trace: bool = False,
    ) -> None:
        self.loss = loss
        self.penalty = penalty
        self.penalize_bias = penalize_bias
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.max_steps = max_steps
        self.tol = tol
        self.order = order
        self.random_state = random_state
        self.keep_trace = keep_trace

    @fresh_fit
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Minimize the loss on these examples.

        Parameters
        ----------
        X : array_like or sparse matrix of shape (n_examples, n_inputs)
            The inputs.
        y : array_like of shape (n_examples,)
            The labels.
        sample_weight : array_like of shape (n_examples,), optional
            How many times each example counts.

        Returns
        -------
        self
            The fitted learner.
        """
        optimizer = arguments.one_of(self.optimizer, "optimizer", ("newton", "gd", "sgd"))
        order = arguments.one_of(self.order, "order", step_rules.ORDERS)
        tol = arguments.real(self.tol, "tol", least=0)
        loss = self._read_loss(X, y, sample_weight)
        n = len(loss.labels)
        history = History(self._max_steps(n), self.keep_trace)
        with np.errstate(all="ignore"):
            if optimizer == "newton":
                outcome = newton.minimize(loss, history, tol)
            elif optimizer == "gd":
                outcome = gradient_descent(loss, history, self._learning_rate(), tol)
            else:
                epochs = step_rules.epochs(n, order, generator(self.random_state), at_once=1 + 4096 // n)
                outcome = stochastic_descent(loss, history, epochs, self._learning_rate(), tol)
                self.n_epochs_ = history.n_steps // n
            self._store_result(loss, history, outcome, tol)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Compute the probability of each class.

        Parameters
        ----------
        X : array_like or sparse matrix of shape (n_examples, n_inputs)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples, n_classes)
            A column for each of ``classes_``.
        """
        return np.exp(self.predict_log_proba(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Compute the logarithm of each class's probability, which stays accurate where that underflows.

        Parameters
        ----------
        X : array_like or sparse matrix of shape (n_examples, n_inputs)
            The inputs.

        Returns
        -------
        ndarray of shape (n_examples, n_classes)
            A column for each of ``classes_``.
        """
        scores = self.decision_function(X)
        if scores.ndim == 1:
            scores = np.column_stack([np.zeros_like(scores), scores])
        return np.asarray(log_softmax(scores[:, : len(self.classes_)], axis=1))

    def _read_loss(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> LogisticLoss:
        """Check the examples, and return their loss as a function of the weights."""
        kind = arguments.one_of(self.loss, "loss", ("cross-entropy", "squared-error"))
        penalty = arguments.real(self.penalty, "penalty", least=0)
        inputs, labels = self._read_classes(X, y)
        counts = read_sample_weight(sample_weight, len(labels))
        if counts is None:
            counts = np.ones(len(labels))
        counts, inputs, labels = drop_zero_weights(counts, inputs, labels)
        if len(self.classes_) == 1:
            labels = (signs_of(labels, self.classes_) > 0).astype(np.intp)
        penalties = np.full(inputs.shape[1] + 1, penalty / counts.sum())
        if not self.penalize_bias:
            penalties[0] = 0
        return LogisticLoss(
            bias_column=np.ones(len(labels)),
            inputs=inputs,
            labels=labels,
            shares=counts / counts.sum(),
            n_classes=max(len(self.classes_), 2),
            penalties=penalties,
            is_squared_error=kind == "squared-error",
        )

    def _learning_rate(self) -> float:
        return arguments.positive_real(self.learning_rate, "learning_rate")

    def _max_steps(self, n: int) -> int:
        if self.max_steps is not None:
            return arguments.whole(self.max_steps, "max_steps", least=0)
        return max(10**6, 10 * n) if self.optimizer == "sgd" else 2000

    def _store_result(self, loss: LogisticLoss, history: History, outcome: Outcome, tol: float) -> None:
        end = loss.at(history.weights[-1])
        if not (np.isfinite(end.weights).all() and np.isfinite(end.scores).all()):
            raise InputError("the scores overflow: the inputs or the learning rate are too extreme in size")
        self._set_weights(end.weights)
        self.loss_ = end.value
        self.n_steps_ = history.n_steps
        self.converged_ = outcome == "converged"
        is_wholly_separated = is_separated(end)
        self.separated_ = is_wholly_separated or outcome == "partly-separated"
        if self.keep_trace:
            path = np.array(history.weights)
            self.trace_ = LogisticTrace(path[:, 0] if loss.n_classes == 2 else path, loss)

        self.stop_reason_ = STOP_REASONS[outcome].format(counted(self.n_steps_, "step"))
        if self.converged_ and self.optimizer == "sgd":
            self.stop_reason_ = f"Stopped as epoch {self.n_epochs_:,} moved the weights less than {tol:g}."
        if self.loss_ > loss.value_at_zero + 1e-12:
            self.stop_reason_ += " The loss is higher than at the start."
        if self.separated_:
            # Under a penalty only a bias can grow for ever: that of a class whose examples all have weight 0.
            remedy = "a penalty on the bias" if loss.penalties.any() else "a penalty"
            self.stop_reason_ += (
                f" The classes are {'separable' if is_wholly_separated else 'partly separable'},"
                f" so no finite maximum of the likelihood exists; {remedy} gives finite weights."
            )

    def _summary(self) -> Summary:
        work = {"steps": self.n_steps_}
        if hasattr(self, "n_epochs_"):
            work["epochs"] = self.n_epochs_
        return replace(
            super()._summary(), converged=self.converged_, stop_reason=self.stop_reason_, work=work
        )
