"""What ``shatterlab fit`` says of a fitted model: its errors, and the guarantee that they earn."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier, is_regressor

import theory
from simulations.estimates.means import Estimate
from simulations.evaluation.folds import Sample
from simulations.evaluation.measures import Measure
from simulations.evaluation.repeats import copied_between, copied_within
from simulations.learners.common import protocol
from simulations.learners.common.base import predicted_classes, with_bias
from simulations.runner import Options, run_trials
from theory.support.arrays import Floats
from theory.support.numbers import Number


def _mean_error(model: Any, X: Floats, y: NDArray[Any]) -> float:
    """The share of mistakes, or for regression the mean squared error."""
    return float(Measure("squared" if is_regressor(model) else "zero-one").mean(y, model.predict(X)))


def measures(model: Any, train: Sample, test: Sample | None) -> dict[str, float]:
    """E_in, the test error as ``e_out``, and the work done. For pocket, also its last weights' test error."""
    summary = protocol.summary(model)
    errors = {"e_in": _mean_error(model, *train)}
    if test:
        X, y = test
        errors["e_out"] = _mean_error(model, X, y)
        if summary.last_weights is not None:
            predicted = predicted_classes(with_bias(X) @ summary.last_weights, model.classes_)
            errors["e_out_of_last_weights"] = float(np.mean(predicted != y))
    return errors | {unit: int(count) for unit, count in summary.work.items()}


def repeat(
    model: Any, fit: Callable[[Any], Any], train: Sample, test: Sample | None, **options: Unpack[Options]
) -> dict[str, Estimate]:
    """The means of :func:`measures` over the learner's own randomness. ``fit`` fits a model."""

    def experiment(rng: np.random.Generator, size: int) -> dict[str, Any]:
        copy = clone(model)
        rows = []
        for seed in rng.integers(2**32, size=size).tolist():
            copy.random_state = seed
            rows.append(measures(fit(copy), train, test))
        return {name: np.array([row[name] for row in rows], float) for name in rows[0]}

    return run_trials(experiment, cost=10**6, **options)


def capacity(model: Any) -> "int | theory.HypothesisSet | None":
    """The hypothesis set that a fitted model of two classes was chosen from, or a bound on its d_vc."""
    if not is_classifier(model) or len(model.classes_) != 2:
        return None
    if (hypotheses := protocol.hypothesis_set(model, model.n_features_in_)) is not None:
        return hypotheses
    weights = protocol.summary(model).weights
    return protocol.vc_dimension(model, model.n_features_in_, None if weights is None else len(weights))


def guarantee(
    model: Any,
    train: Sample,
    test: Sample | None = None,
    unlabeled: Floats | None = None,
    *,
    delta: Number = 0.05,
    m: Number = 1,
) -> "theory.Guarantee | str":
    """A limit on a fitted model's E_out, or the reason why these examples give none.

    It comes from the test set if there is one, and else from the VC bound. Taking the lesser of the two
    would not hold at this delta.

    Parameters
    ----------
    model : estimator
        Fitted to ``train``, and perhaps to the ``unlabeled`` inputs.
    train, test : pair of ndarray
        Inputs and their labels.
    delta, m : number
        As for :func:`theory.certify`.
    """
    if is_regressor(model):
        return "the squared error is unbounded"
    X, y = test or train
    d_vc = None if test else capacity(model)
    if not test and d_vc is None:
        return "no VC dimension is known for this model; give --test"
    if test and copied_between(X, train[0] if unlabeled is None else np.vstack([train[0], unlabeled])):
        return (
            "the test set repeats inputs that the learner saw, exactly or nearly, more than chance explains"
        )
    if (originals := copied_within(X)) is not None:
        return (
            f"the {'test' if test else 'training'} set repeats its own inputs, exactly or nearly, more than"
            f" chance explains ({originals.max() + 1:,} distinct in {len(X):,} rows), so the examples are"
            " not independent"
        )
    errors = np.count_nonzero(model.predict(X) != y)
    return theory.certify(errors=errors, n=len(y), delta=delta, m=m, d_vc=d_vc)
