"""A column that depends on others up to the rounding of a short float counts as dependent."""

import numpy as np
import pandas as pd
import pytest

from simulations import select
from simulations.learners import GaussianClassifier, LeastSquares, LogisticRegression
from simulations.learners.common.precision import restore_dependence
from simulations.learners.logistic import coordinates

FORMS = {
    "float32": lambda X: X.astype(np.float32),
    "float16": lambda X: X.astype(np.float16),
    "cast back": lambda X: X.astype(np.float32).astype(float),
    "in lists": lambda X: X.astype(np.float32).tolist(),
    "a float32 sum in a frame": lambda X: pd.DataFrame(X).astype({3: np.float32}),
    "a float32 term in a frame": lambda X: pd.DataFrame(X).astype({0: np.float32}),
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


def examples(n=200, offset=0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3))
    y = X @ [1, -1, 0.5] + rng.normal(size=n)
    return np.c_[X + offset, (X + offset).sum(axis=1)], y


@every_form
@pytest.mark.parametrize(
    ("n", "offset", "settings"),
    [(200, 0, {}), (5000, 10, {}), (200, 2, {"degree": 2}), (200, 2, {"fit_intercept": False})],
)
def test_least_squares(form, n, offset, settings):
    X, y = examples(n, offset)
    expected = LeastSquares(**settings).fit(X, y).coef_
    assert LeastSquares(**settings).fit(form(X), y).coef_ == pytest.approx(expected, abs=0.02)


@every_form
@pytest.mark.parametrize(
    "learner", [LogisticRegression(), GaussianClassifier(), GaussianClassifier("separate")]
)
def test_classifiers(form, learner):
    X, y = examples()
    expected = learner.fit(X[:, :3], y > 0).predict_proba(X[:, :3])
    assert learner.fit(form(X), y > 0).predict_proba(form(X)) == pytest.approx(expected, abs=0.005)


def test_logistic_regression_on_too_many_columns_to_whiten(monkeypatch):
    monkeypatch.setattr(coordinates, "MAX_WHITENED", 0)
    X, y = examples()
    expected = LogisticRegression().fit(X, y > 0).predict_proba(X)
    assert LogisticRegression().fit(X.astype(np.float16), y > 0).predict_proba(X) == pytest.approx(
        expected, abs=0.005
    )


def test_paths_batches_and_own_features():
    X, y = examples()
    short, expected = X.astype(np.float32), LeastSquares().fit(X, y).weights_
    path = select(LeastSquares(), short, y, penalty=[0, 1e6], folds=5)
    assert path.model.weights_ == pytest.approx(expected, abs=1e-5)
    assert LeastSquares().fit_many([short], [y]).weights[0] == pytest.approx(expected, abs=1e-5)
    own = LeastSquares(features=lambda X: np.c_[X, X.sum(axis=1)].astype(np.float32))
    assert own.fit(X[:, :3], y).weights_ == pytest.approx(expected, abs=1e-5)


def test_a_total_that_is_constant_up_to_rounding_gets_no_weight():
    X, y = examples()
    shares = np.exp(X[:, :3], dtype=np.float32)
    shares /= shares.sum(axis=1, keepdims=True)
    total = shares.sum(axis=1)
    assert len(set(total)) > 1
    weights = LeastSquares().fit(np.c_[X[:, :3], total], y).weights_
    assert weights == pytest.approx([*LeastSquares().fit(X[:, :3], y).weights_, 0], abs=1e-5)


def test_wide_inputs_of_low_rank():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(20, 3)) @ rng.normal(size=(3, 60)), rng.normal(size=20)
    expected = LeastSquares().fit(X, y).weights_
    assert LeastSquares().fit(X.astype(np.float32), y).weights_ == pytest.approx(expected, abs=1e-5)


def test_small_differences_that_are_real_stay():
    rng = np.random.default_rng(0)
    x, gap = rng.normal(size=(2, 100))
    whole = rng.integers(10**7, 16 * 10**6, 100)
    for X in (
        np.c_[x, x + 1e-4 * gap].astype(np.float32),
        np.c_[x, 1e7 + 3 * gap].astype(np.float32),
        np.c_[x.astype(np.float32), gap, gap + 1e-9 * x**2],
        np.c_[whole, whole + (gap > 0)],
        np.c_[whole % 1000, whole % 1000 + (gap > 0)] / 4 + 250,
    ):
        inputs = X.astype(float)
        assert restore_dependence(inputs) is inputs


@pytest.mark.parametrize(("price", "tick"), [(100, 1 / 8), (200, 1 / 8), (80, 1 / 16), (20, 1 / 64)])
def test_prices_in_binary_fractions_are_exact(price, tick):
    rng = np.random.default_rng(0)
    opening = price + tick * rng.integers(0, 60, 100)
    X = np.c_[opening, opening + tick * rng.integers(0, 2, 100)]
    assert LeastSquares().fit(X, X[:, 1] - X[:, 0]).coef_ == pytest.approx([-1, 1])


def test_high_powers_of_a_float32_input_stay():
    X = np.linspace(1, 2, 13, dtype=np.float32)[:, None]
    y = np.resize([1, -1], 13)
    assert LeastSquares(degree=12).fit(X, y).predict(X) == pytest.approx(y)
