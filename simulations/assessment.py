"""A fitted model's errors on given examples, and the guarantee that they earn."""

import math
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone, is_regressor

import theory
from simulations import learners
from simulations.estimates import Estimate
from simulations.fits import COUNTS, vc_dimension
from simulations.learners.base import winners, with_bias
from simulations.measures import Measure
from simulations.runner import Options, run_trials
from simulations.validation import Sample
from theory.arrays import Floats


def _mean_error(model: Any, X: Floats, y: NDArray[Any]) -> float:
    """The share of mistakes, or for regression the mean squared error."""
    return float(Measure("squared" if is_regressor(model) else "zero-one").mean(y, model.predict(X)))


def measures(model: Any, train: Sample, test: Sample | None) -> dict[str, float]:
    """E_in, the test error as ``e_out``, and the work done. For pocket, also its last weights' error."""
    found = {"e_in": _mean_error(model, *train)} | ({"e_out": _mean_error(model, *test)} if test else {})
    if test and isinstance(model, learners.Pocket):
        predicted = winners(with_bias(test[0]) @ model.last_weights_, model.classes_)
        found["e_out_of_last_weights"] = float(np.mean(predicted != test[1]))
    counts = {name: getattr(model, field, None) for name, field in COUNTS.items()}
    return found | {name: int(count) for name, count in counts.items() if count is not None}


def repeat(
    model: Any, fit: Callable[[Any], Any], train: Sample, test: Sample | None, **options: Unpack[Options]
) -> dict[str, Estimate]:
    """The means of :func:`measures` over the learner's own randomness. ``fit`` fits a model."""

    def experiment(rng: np.random.Generator, size: int) -> dict[str, Any]:
        own, rows = clone(model), []
        for seed in rng.integers(2**32, size=size).tolist():
            own.random_state = seed
            rows.append(measures(fit(own), train, test))
        return {name: np.array([row[name] for row in rows], float) for name in rows[0]}

    return run_trials(experiment, cost=10**6, **options)


def capacity(model: Any) -> "int | theory.HypothesisSet | None":
    """A hypothesis set, or a VC dimension, that covers all that this model of two classes could have been."""
    if len(getattr(model, "classes_", ())) != 2:
        return None
    if isinstance(model, learners.DecisionStump):
        return theory.Stumps(model.n_features_in_)
    return vc_dimension(model, model.n_features_in_, len(getattr(model, "weights_", ())))


def is_reused(test: Floats, seen: Floats) -> bool:
    """Are the test inputs copies of those that the learner saw?

    Inputs that take few values recur by chance, but then they recur among those seen as well. So
    the test rows that were seen must exceed that share by far more than chance allows.
    """
    if np.array_equal(test, seen[: len(test)]) or np.array_equal(test, seen[-len(test) :]):
        return True
    old, new = (np.ascontiguousarray(x + 0.0).view(f"V{8 * x.shape[1]}")[:, 0] for x in (seen, test))
    kinds, counts = np.unique(old, return_counts=True)
    by_chance = min(counts[counts > 1].sum() + 1, len(old)) / len(old)
    noise = math.sqrt(by_chance * (1 / len(old) + 1 / len(new)))
    return bool(np.isin(new, kinds).mean() > by_chance + 6 * noise)
