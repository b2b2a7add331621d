"""A guarantee for any fitted model, from a test set."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import is_regressor

import theory
from simulations.evaluation import bounded_losses
from simulations.evaluation.fits import read_learner
from simulations.evaluation.folds import comparable_rows, read_sample
from simulations.evaluation.repeats import copied_between, copied_within
from simulations.learners.common.reading import input_errors
from theory.guarantees.losses import LossRange, number_labels
from theory.support import arguments
from theory.support.errors import InputError
from theory.support.formatting import quote


def assess(
    model: Any,
    X: ArrayLike,
    y: ArrayLike,
    *,
    loss: str | Callable[[Any, Any], ArrayLike] | None = None,
    loss_range: LossRange | None = None,
    groups: ArrayLike | None = None,
    by: ArrayLike | None = None,
    trained_on: ArrayLike | None = None,
    **options: Any,
) -> "theory.Guarantee | theory.Guarantees":
    """Give a limit on a fitted model's E_out, from examples that played no part in fitting it.

    Parameters
    ----------
    model : estimator
        Any fitted scikit-learn model.
    X : array_like, sparse matrix or data frame of shape (n, dim)
        The test inputs.
    y : array_like of shape (n,)
        Their labels or outputs.
    loss : {"zero-one", "brier", "absolute", "squared"} or callable, optional
        By default zero-one for a classifier, and squared for a regression. A function gets ``y`` and the
        model's predictions, and gives each example's loss.
    loss_range : pair of float, optional
        The least and the largest loss that any example can have, known beforehand. The absolute and the
        squared loss need it. For the others it is (0, 1) by default.
    groups : array_like of shape (n,), optional
        A label for each example, the same for those that belong together.
    by : array_like of shape (n,), optional
        Give a limit for each of these classes or parts, as with ``by=y``.
    trained_on : array_like, optional
        The training inputs, to check that the test set does not repeat them.
    **options : object
        ``delta``, ``m``, ``two_sided`` and ``anytime``, as for :func:`theory.certify`.

    Returns
    -------
    Guarantee or Guarantees
        The limit, or with ``by`` a dict of limits that hold at once.

    Raises
    ------
    InputError
        If a loss is outside its range, or the inputs are visibly not independent.

    See Also
    --------
    theory.certify : The same from the losses themselves.

    Examples
    --------
    >>> from simulations import assess, learners, targets
    >>> target = targets.Line([0, 1, 1], noise=0.1)
    >>> model = learners.LogisticRegression().fit(*target.sample(200, seed=0))
    >>> 0.1 < assess(model, *target.sample(1000, seed=1), loss="brier").e_out_limit < 0.15
    True
    """
    read_learner(model, role="model")
    if loss is None:
        loss = "squared" if is_regressor(model) else "zero-one"
    elif not callable(loss):
        arguments.one_of(loss, "loss", bounded_losses.LOSSES)
    if loss_range is None:
        loss_range = (0, 1) if callable(loss) else bounded_losses.default_range(loss)
    inputs, labels = read_sample(X, y, classifies=not is_regressor(model))
    losses = _losses(model, inputs, labels, loss)
    if arguments.array(losses, "the losses").shape != labels.shape:
        raise InputError("the loss must give one number for each example, and not their mean")
    _refuse_copies(inputs, groups, trained_on)
    if by is None:
        return theory.certify(losses=losses, loss_range=loss_range, groups=groups, **options)
    return theory.certify_each(losses, by, loss_range=loss_range, groups=groups, **options)


def _losses(model: Any, X: Any, y: NDArray[Any], loss: str | Callable[[Any, Any], ArrayLike]) -> ArrayLike:
    if loss == "brier" and not hasattr(model, "predict_proba"):
        raise InputError("the Brier loss needs a model that gives probabilities")
    with input_errors():
        outputs = model.predict_proba(X) if loss == "brier" else np.ravel(model.predict(X))
    if len(outputs) != len(y):
        raise InputError("the model must give one output for each example")
    if callable(loss):
        return loss(y, outputs)
    if loss in ("absolute", "squared"):
        with input_errors():
            return bounded_losses.regression_losses(loss, y.astype(float), outputs.astype(float))
    if is_regressor(model):
        raise InputError("the zero-one loss needs a classifier")
    classes = np.asarray(getattr(model, "classes_", outputs))
    if set(classes.tolist()).isdisjoint(y.tolist()):
        raise InputError(f"no label of the test set is among the classes {quote(classes.tolist(), 60)}")
    return bounded_losses.brier_losses(y, outputs, classes) if loss == "brier" else np.asarray(outputs != y)


def _refuse_copies(X: Any, groups: ArrayLike | None, trained_on: ArrayLike | None) -> None:
    if (rows := comparable_rows(X)) is None:
        return
    if trained_on is not None:
        seen = comparable_rows(trained_on)
        if seen is None or seen.shape[1] != rows.shape[1]:
            raise InputError("trained_on must have the columns of X, with missing values in the same ones")
        if copied_between(rows, seen):
            raise InputError(
                "the test set repeats inputs that the model was trained on, more than chance explains"
            )
    if groups is not None:
        _, codes = number_labels(groups, len(rows), "groups")
        rows = rows[np.unique(codes, return_index=True)[1]]
    if copied_within(rows) is not None:
        raise InputError(
            "the test set repeats its own inputs, exactly or nearly, more than chance explains, so the"
            " examples are not independent; remove the copies, or give them one label in groups"
        )
