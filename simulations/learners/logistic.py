"""Logistic regression: P(y | x) is a sigmoid of a linear score, or a softmax of several."""

from collections import deque
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from simulations.learners import logistic_newton, step_rules
from simulations.learners.base import LinearClassifier, afresh, refuse_long_trace
from simulations.learners.binary import signs_of
from simulations.learners.logistic_loss import Fit, LogisticLoss, contrasts
from simulations.learners.reading import generator, read_sample_weight, without_weightless
from theory import arguments, progress
from theory.arrays import Floats
from theory.errors import InputError
from theory.formatting import counted

_NO_MAXIMUM = "so no finite maximum of the likelihood exists; a penalty gives finite weights."
_REASONS = {
    "diverged": "Diverged after {}: lower the learning rate, or scale the inputs.",
    "converged": "Converged after {}.",
    "separated": f"Stopped after {{}}, with probability {logistic_newton.SURE} or more for every label.",
    "partly-separated": "Stopped after {}, as the loss no longer falls.",
    "flat": "Stopped after {} on a plateau, where the weights still move but the loss no longer falls.",
    "stalled": "Stalled after {}: no step lowers the loss.",
    "cap": "Stopped at the cap of {}.",
}


@dataclass(frozen=True, eq=False)
class LogisticTrace:
    """A row for the start, and one for each step."""

    weights: Floats
    _loss: LogisticLoss = field(repr=False)

    @cached_property
    def losses(self) -> Floats:
        """Worked out when first asked for, as each takes a pass over the examples."""
        rows = _reported(self._loss)
        path = rows.T @ self.weights.reshape(len(self.weights), len(rows), -1)
        return np.array([self._loss.at(weights).value for weights in path])


class _Run(NamedTuple):
    path: Floats
    """At least the last weights, in the rows of ``coef_``."""
    end: Fit
    steps: int
    ending: str
    reason: str


class LogisticRegression(LinearClassifier):
    """Minimises the summed ``loss``, cross-entropy or squared-error, plus ``penalty * |w|^2``.

    Every ``optimizer`` starts from w = 0, and works on that sum over N.

    - ``newton`` needs no rate and no scaling of the inputs. It ends within about ``tol`` of the best scores.
    - ``gd`` steps against the mean gradient, until that is shorter than ``tol``.
    - ``sgd`` steps on one example at a time, in ``order`` (shuffled, cyclic or random), until an epoch moves
      w less than ``tol``. ``max_steps`` counts single steps, and ``n_epochs_`` whole epochs.

    ``loss_`` is the mean that was reached. ``separated_`` says that the fit found no best weights to exist.

    >>> model = LogisticRegression().fit([[0], [1], [3], [2], [4], [8]], [0, 0, 0, 1, 1, 1])
    >>> model.weights_.round(4), model.converged_
    (array([-2.832 ,  1.1038]), True)
    >>> model = LogisticRegression().fit([[-2], [-1], [1], [2]], [-1, -1, 1, 1])
    >>> model.predict([[-0.5], [0.5]]), model.stop_reason_
    (array([-1,  1]), '... The classes are separable, so no finite maximum of the likelihood exists; ...')
    """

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

    @afresh
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        optimizers = {"newton": self._by_newton, "gd": self._by_gd, "sgd": self._by_sgd}
        optimize = optimizers[arguments.one_of(self.optimizer, "optimizer", optimizers)]
        arguments.one_of(self.order, "order", step_rules.ORDERS)
        loss = self._read_loss(X, y, sample_weight)
        with np.errstate(all="ignore"):
            run = optimize(loss, arguments.real(self.tol, "tol", least=0))
            self._record(loss, run)
        return self

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        scores = self.decision_function(X)
        if scores.ndim == 1:
            scores = np.column_stack([np.zeros_like(scores), scores])
        return np.asarray(log_softmax(scores[:, : len(self.classes_)], axis=1))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A column for each of ``classes_``."""
        return np.exp(self.predict_log_proba(X))

    def _read_loss(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> LogisticLoss:
        squared = arguments.one_of(self.loss, "loss", ("cross-entropy", "squared-error")) == "squared-error"
        penalty = arguments.real(self.penalty, "penalty", least=0)
        inputs, labels = self._read_classes(X, y)
        if (counts := read_sample_weight(sample_weight, len(labels))) is None:
            counts = np.ones(len(labels))
        else:
            counts, inputs, labels = without_weightless(counts, inputs, labels)
        if len(self.classes_) == 1:
            labels = (signs_of(labels, self.classes_) > 0).astype(np.intp)
        ridge = np.full(inputs.shape[1] + 1, np.sqrt(penalty / counts.sum()))
        ridge[0] *= bool(self.penalize_bias)
        coding = contrasts(len(self.classes_))
        has_every_class = np.bincount(labels, minlength=len(coding)).all()
        confined = penalty > 0 and bool(self.penalize_bias or has_every_class)
        shares = counts / counts.sum()
        return LogisticLoss(np.ones(len(labels)), inputs, labels, shares, coding, ridge, squared, confined)

    @property
    def _rate(self) -> float:
        return arguments.positive_real(self.learning_rate, "learning_rate")

    def _cap(self, default: int) -> int:
        return default if self.max_steps is None else arguments.whole(self.max_steps, "max_steps", least=0)

    def _by_newton(self, loss: LogisticLoss, tol: float) -> _Run:
        path, end, ending = logistic_newton.minimize(loss, self._cap(2000), tol)
        reason = _reason(ending, len(path) - 1)
        return _Run(_reported(loss) @ np.array(path), end, len(path) - 1, ending, reason)

    def _by_gd(self, loss: LogisticLoss, tol: float) -> _Run:
        path, steps, ending = _batch_descent(loss, self._rate, tol, self._cap(2000), self.keep_trace)
        return _Run(_reported(loss) @ path, loss.at(path[-1]), steps, ending, _reason(ending, steps))

    def _by_sgd(self, loss: LogisticLoss, tol: float) -> _Run:
        from simulations.learners.logistic_steps import stochastic_descent

        n, rows = len(loss.labels), _reported(loss)
        path, steps, ending = stochastic_descent(
            loss,
            step_rules.epochs(n, self.order, generator(self.random_state), at_once=1 + 4096 // n),
            np.zeros((len(rows), loss.shape[1])),
            self._rate,
            tol,
            self._cap(max(10**6, 10 * n)),
            bool(self.keep_trace),
        )
        self.n_epochs_ = steps // n
        settled = f"Stopped as epoch {self.n_epochs_:,} moved the weights less than {tol:g}."
        reason = settled if ending == "converged" else _reason(ending, steps)
        return _Run(path, loss.at(rows.T @ path[-1]), steps, ending, reason)

    def _record(self, loss: LogisticLoss, run: _Run) -> None:
        if not (np.isfinite(run.path[-1]).all() and np.isfinite(run.end.scores).all()):
            raise InputError("the scores overflow: the inputs or the learning rate are too extreme in size")
        self._set_weights(run.path[-1].copy())
        self.loss_, self.n_steps_, self.converged_ = run.end.value, run.steps, run.ending == "converged"
        wholly = not loss.is_penalized and loss.separates(run.end)
        self.separated_ = wholly or run.ending == "partly-separated"
        self.stop_reason_ = run.reason
        if self.loss_ > loss.at_zero + 1e-12:
            self.stop_reason_ += " The loss is higher than at the start."
        if self.separated_:
            self.stop_reason_ += f" The classes are {'' if wholly else 'partly '}separable, {_NO_MAXIMUM}"
        if self.keep_trace:
            self.trace_ = LogisticTrace(run.path[:, 0] if len(self.coef_) == 1 else run.path, loss)


def _batch_descent(
    loss: LogisticLoss, rate: float, tol: float, max_steps: int, keep_trace: bool
) -> tuple[Floats, int, str]:
    """The path (or only its end), the steps taken and the ending. Unlike ``descend``, it needs no values."""
    path, first_slope = deque([np.zeros(loss.shape)], maxlen=None if keep_trace else 1), 0.0
    for steps in range(max_steps):
        progress.report("Fitting", steps / max_steps)
        slope = step_rules.length(gradient := loss.gradient(path[-1]))
        first_slope = first_slope or slope
        if step_rules.is_level(slope, first_slope, tol):
            return np.array(path), steps, "converged"
        weights = step_rules.downhill(path[-1], rate, gradient)
        if not step_rules.length(weights) < step_rules.MAX_WEIGHT:
            return np.array(path), steps, "diverged"
        path.append(weights)
        refuse_long_trace(len(path) * weights.size)
    return np.array(path), max_steps, "cap"


def _reason(ending: str, steps: int) -> str:
    return _REASONS[ending].format(counted(steps, "step"))


def _reported(loss: LogisticLoss) -> Floats:
    """From the free rows of weights to those of ``coef_``: one for two classes, else one a class."""
    return loss.contrasts[1:] if len(loss.contrasts) == 2 else loss.contrasts
