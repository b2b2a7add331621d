"""One learner, fitted to many samples: in a batch if it can be, and else one by one."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier

from simulations.evaluation.linear_kernel import scores
from simulations.evaluation.regions import WIDTHS
from simulations.learners.common import protocol
from simulations.learners.common.base import with_bias
from simulations.learners.common.binary import Batch, signs_of
from simulations.learners.common.features import Features
from simulations.learners.common.reading import input_errors
from simulations.targets import Samples, Target
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import quote

_PROBES = np.random.default_rng(0).random((20, 2))
"""Fixed points of the unit square, at which a model's scores are compared with a line or a conic."""


def read_learner(learner: Any, classifies: bool | None = None, role: str = "learner") -> Any:
    """Check that this is a scikit-learn estimator, and a classifier or a regressor if ``classifies`` says."""
    if isinstance(learner, type) or not all(hasattr(learner, name) for name in ("get_params", "predict")):
        raise InputError(f"the {role} must be a scikit-learn estimator, not {quote(learner, 60)}")
    if not hasattr(learner, "__sklearn_tags__"):
        raise InputError(
            f"the {role} must inherit from scikit-learn's BaseEstimator; {quote(learner, 60)} does not"
        )
    if classifies is not None and is_classifier(learner) != classifies:
        needed = "labels, so it needs a classifier" if classifies else "numbers, so it needs a regressor"
        raise InputError(f"the target gives {needed}, not {quote(learner, 60)}")
    return learner


def seeded(learner: Any, seed: int) -> Any:
    """A fresh copy, in which each ``random_state`` that was None, at any depth, is ``seed``."""
    return next(_seeded_copies(learner, [seed]))


def _seeded_copies(learner: Any, seeds: Iterable[int]) -> Iterator[Any]:
    """Cloning costs as much as a small fit, so one clone is copied."""
    fresh = clone(learner)
    settings = learner.get_params().items()
    unset = [name for name, value in settings if name.endswith("random_state") and value is None]
    return (copy.deepcopy(fresh).set_params(**dict.fromkeys(unset, seed)) for seed in seeds)


def fit_all(learner: Any, samples: Samples, rng: np.random.Generator) -> "Fits":
    """Fit the learner to each of the samples."""
    if protocol.is_batched(learner):
        batch = learner.fit_many(samples.X, samples.y, rng, check_input=False)
        if batch is not None:
            return _BatchedFits(batch, is_classifier(learner))
    return _SeparateFits(learner, samples, rng)


class Fits(ABC):
    """The hypotheses that one learner found on many samples."""

    weights: Floats | None
    """A row for each fit, where the learner is a linear one of ours."""
    tallies: Mapping[str, NDArray[Any]]
    """Whether each fit converged, and the work that it did."""

    @abstractmethod
    def outputs(self, X: Floats, error: str) -> Floats:
        """What :func:`outputs_of` gives, with a row for each fit. ``X`` holds one sample, or one for each."""

    @abstractmethod
    def boundaries(self, target: Target) -> Floats | None:
        """The weights of the decision boundaries, if all of them are lines or conics."""

    def design(self, inputs: Floats) -> Floats | None:
        """A matrix that turns the weights into the outputs at these inputs, if there is one."""
        return None


class _BatchedFits(Fits):
    """The result of one call of ``fit_many``."""

    weights: Floats

    def __init__(self, batch: Batch, classifies: bool) -> None:
        self.weights = batch.weights
        self.tallies = batch.tallies
        self._classifies = classifies
        self._features = batch.features or Features(1)

    def outputs(self, X: Floats, error: str) -> Floats:
        return scores(self.weights, self._features(X), signs=self._classifies)

    def boundaries(self, target: Target) -> Floats | None:
        is_conic = self._features.own is None and self.weights.shape[1] in WIDTHS.get(target.dim, ())
        return self.weights if is_conic else None

    def design(self, inputs: Floats) -> Floats | None:
        return None if self._classifies else with_bias(self._features(inputs))


class _SeparateFits(Fits):
    """A fitted copy of the learner for each sample."""

    def __init__(self, learner: Any, samples: Samples, rng: np.random.Generator) -> None:
        self._inputs = samples.X
        seeds = rng.integers(2**31, size=len(samples.X)).tolist()
        fits = map(_fit, _seeded_copies(learner, seeds), samples.X, samples.y)
        self._models = [next(fits)]
        with config_context(skip_parameter_validation=True):  # The first fit has checked the settings.
            self._models += fits
        summaries = [protocol.summary(model) for model in self._models]
        tallies = {"converged": _stack([summary.converged for summary in summaries])}
        for unit in summaries[0].work:
            tallies[unit] = _stack([summary.work.get(unit) for summary in summaries])
        self.tallies = {name: values for name, values in tallies.items() if values is not None}
        is_linear = protocol.is_linear(learner)
        self.weights = _stack([summary.weights for summary in summaries]) if is_linear else None

    def outputs(self, X: Floats, error: str) -> Floats:
        pairs = zip(self._models, np.broadcast_to(X, (len(self._models), *X.shape[1:])), strict=True)
        return np.array([outputs_of(model, inputs, error) for model, inputs in pairs], float)

    def boundaries(self, target: Target) -> Floats | None:
        """Each boundary is recovered from the model's scores, at fixed points and at its own examples."""
        if target.dim not in WIDTHS:
            return None
        probes = target.low + (target.high - target.low) * _PROBES[:, : target.dim]
        found = []
        for model, X in zip(self._models, self._inputs, strict=True):
            if (weights := _boundary(model, np.vstack([probes, X[:100]]))) is None:
                return None
            found.append(weights)
        conics = np.array(found)
        return conics if conics[:, 3:].any() else conics[:, :3]


def _stack(values: list[Any]) -> NDArray[Any] | None:
    """An array of a value from each fit, or None if some fit has none."""
    return None if any(value is None for value in values) else np.array(values)


def outputs_of(model: Any, X: Any, error: str, positive: Any = 1) -> NDArray[Any]:
    """Predictions; for cross entropy, the log odds of the ``positive`` class, which is the later of two."""
    if error != "cross-entropy":
        return np.asarray(model.predict(X))
    if len(model.classes_) == 1:
        odds = np.inf  # The log odds of the only class that the model has seen.
        if protocol.scores_are_log_odds(model):
            odds = model.decision_function(X) * signs_of(0, model.classes_)
        return np.broadcast_to(odds if model.classes_[0] == positive else -odds, len(X))
    with np.errstate(divide="ignore"):
        has_logs = hasattr(model, "predict_log_proba")
        logs = model.predict_log_proba(X) if has_logs else np.log(model.predict_proba(X))
    return np.asarray(logs[:, 1] - logs[:, 0])


def _fit(model: Any, X: Floats, y: Floats) -> Any:
    """A classifier that refuses a sample of one class is taken to predict that class."""
    try:
        with input_errors():
            return model.fit(X, y)
    except InputError:
        if is_classifier(model) and np.ptp(y) == 0:
            return DummyClassifier().fit(X, y)
        raise


def _boundary(model: Any, inputs: Floats) -> Floats | None:
    """The line or conic that the scores follow, if there is one and the model predicts by their sign."""
    monomials = with_bias(Features(inputs.shape[1])(inputs))
    if not hasattr(model, "decision_function"):
        return None
    if len(model.classes_) == 1:
        return np.asarray(np.eye(monomials.shape[1])[0] * model.classes_[0])
    scores = model.decision_function(inputs)
    if not np.array_equal(scores > 0, model.predict(inputs) > 0):
        return None
    for width in WIDTHS[inputs.shape[1]]:
        weights = np.linalg.lstsq(monomials[:, :width], scores)[0]
        if abs(monomials[:, :width] @ weights - scores).max() < 1e-10 * np.ptp(scores):
            return np.asarray(np.pad(weights, (0, monomials.shape[1] - width)))
    return None
