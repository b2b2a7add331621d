from fractions import Fraction

import numpy as np
import pytest
import sympy
from sklearn.linear_model import RidgeClassifier
from sklearn.preprocessing import PolynomialFeatures

from simulations.learners import LeastSquares, LeastSquaresClassifier
from simulations.learners.least_squares.kernel import solve
from simulations.learners.least_squares.svd import RidgeSVD
from tests.estimator_checks import assert_passes_sklearn_checks
from theory import InputError, TooLargeError

BIASES = [{}, {"penalize_bias": True}, {"fit_intercept": False}]


def exact_fit(design, y, penalty, penalize_bias=False, fit_intercept=True):
    """The fitted values and the weights, by the normal equations in fractions."""
    A = sympy.Matrix([[1] * fit_intercept + list(map(Fraction, row)) for row in design])
    pull = sympy.eye(A.cols) * Fraction(penalty)
    pull[0, 0] *= int(penalize_bias or not fit_intercept)
    w = (A.T * A + pull).LUsolve(A.T * sympy.Matrix(list(map(Fraction, y))))
    return np.array(A * w, float).ravel(), np.array([0] * (not fit_intercept) + list(w), float)


@pytest.mark.parametrize("learner", [LeastSquares(), LeastSquares(1.0, degree=2), LeastSquaresClassifier()])
def test_estimator_checks(learner):
    assert_passes_sklearn_checks(learner)


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize("penalty", [0, 0.001, 10])
@pytest.mark.parametrize("scales", [(1, 1, 1), (1e-9, 1, 1e9)])
def test_the_weights_are_those_of_exact_arithmetic(bias, penalty, scales):
    rng = np.random.default_rng(0)
    X, y = rng.normal(3, 1, (12, 3)) * scales, rng.normal(size=12)
    _, weights = exact_fit(X.tolist(), y.tolist(), penalty, **bias)
    found = LeastSquares(penalty, **bias).fit(X, y).weights_
    assert found * np.r_[1, scales] == pytest.approx(weights * np.r_[1, scales], rel=1e-8, abs=1e-12)


@pytest.mark.parametrize(
    ("x", "degree", "penalty"),
    [(range(100, 601, 55), 9, 0), (range(2000, 2021), 8, 0), (range(100, 601, 25), 5, 100)],
)
def test_high_powers_far_from_zero(x, degree, penalty):
    y = np.random.default_rng(1).normal(size=len(x)) * 100
    fitted, weights = exact_fit([[t**i for i in range(1, degree + 1)] for t in x], y.tolist(), penalty)
    model = LeastSquares(penalty, degree=degree).fit(X := np.array(x)[:, None], y)
    assert model.predict(X) == pytest.approx(fitted, abs=1e-7)
    assert model.weights_ == pytest.approx(weights, rel=1e-7)


@pytest.mark.parametrize("degree", [10, 12, 20])
def test_more_weights_than_examples_interpolate_far_from_zero(degree):
    X, y = np.arange(2000, 2010)[:, None], np.sin(np.arange(10))
    assert LeastSquares(degree=degree).fit(X, y).predict(X) == pytest.approx(y, abs=1e-3)


def test_more_weights_than_examples_near_zero_are_the_pseudo_inverses():
    X, y = np.array([[2.0], [3], [4]]), [1, 0, 2]
    weights = np.linalg.pinv(X ** np.arange(6)) @ y
    assert LeastSquares(degree=5, penalize_bias=True).fit(X, y).weights_ == pytest.approx(weights)


@pytest.mark.parametrize(("stray", "degree"), [(1e30, 1), (0, 6)])
def test_an_example_of_no_weight_changes_nothing(stray, degree):
    X, y = np.arange(2000, 2010)[:, None], np.sin(np.arange(10))
    model = LeastSquares(degree=degree).fit(np.r_[[[stray]], X], np.r_[0, y], [0] + [1] * 10)
    assert model.predict(X) == pytest.approx(LeastSquares(degree=degree).fit(X, y).predict(X))


@pytest.mark.parametrize("n", [3, 40])
def test_of_many_solutions_it_takes_the_pseudo_inverses(n):
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(n, 3)), rng.normal(size=n)
    X = np.column_stack([X, X.sum(axis=1), np.full(n, 0.1)])
    weights = np.linalg.pinv(np.column_stack([np.ones(n), X])) @ y
    assert LeastSquares(penalize_bias=True).fit(X, y).weights_ == pytest.approx(weights)
    assert LeastSquares().fit(X, y).predict(X) == pytest.approx(weights[0] + X @ weights[1:])


@pytest.mark.parametrize("bias", BIASES)
def test_dependent_columns_need_no_singular_value_decomposition(monkeypatch, bias):
    monkeypatch.delattr(RidgeSVD, "of")
    rng = np.random.default_rng(5)
    X, y = rng.normal(1, 1, (60, 4)) * [1, 2, 30, 0.5], rng.normal(size=60)
    X = np.column_stack([X, X @ [1, -2, 0.5, 0], np.eye(3)[np.arange(60) % 3], np.zeros(60)])
    if not bias:
        expected = np.linalg.pinv(X - X.mean(axis=0)) @ (y - y.mean())
    else:
        expected = (np.linalg.pinv(np.c_[np.full(60, "penalize_bias" in bias), X]) @ y)[1:]
    assert LeastSquares(**bias).fit(X, y).coef_ == pytest.approx(expected, abs=1e-9)


def test_columns_that_only_nearly_depend_on_each_other_are_both_fitted():
    x, gap = np.random.default_rng(6).normal(size=(2, 100))
    assert LeastSquares().fit(np.c_[x, x + 1e-10 * gap], gap).coef_ == pytest.approx([-1e10, 1e10], rel=1e-4)


def test_the_vc_dimension_counts_the_features_and_not_the_inputs():
    assert LeastSquaresClassifier(degree=2)._vc_dimension(dim=2, n_weights=6) == 6


def test_features_and_classes_agree_with_scikit_learn():
    rng = np.random.default_rng(3)
    X, y = rng.normal(size=(9000, 3)), rng.choice(list("abc"), 9000)
    theirs = RidgeClassifier(2).fit(PolynomialFeatures(3, include_bias=False).fit_transform(X), y)
    ours = LeastSquaresClassifier(2, degree=3).fit(X, y)
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


@pytest.mark.parametrize("bias", BIASES)
@pytest.mark.parametrize(
    ("n", "degree", "penalty"), [(2, 0, 0), (2, 1, 0), (2, 3, 0), (2, 3, 0.1), (12, 10, 0), (30, 2, 5)]
)
def test_a_batch_is_its_single_fits(bias, n, degree, penalty):
    rng, learner = np.random.default_rng(4), LeastSquares(penalty, degree=degree, **bias)
    X = rng.uniform(-1, 1, (70, n, 1))
    y = np.sin(3 * X[..., 0])
    singles = [learner.fit(*sample).weights_ for sample in zip(X, y, strict=True)]
    assert learner.fit_many(X, y, rng).weights == pytest.approx(np.array(singles), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"penalty": -1}, "penalty must be"),
        ({"penalty": float("nan")}, "penalty"),
        ({"degree": 1.5}, "degree must be"),
        ({"features": "x**2"}, "a function"),
        ({"features": lambda X: X[:1]}, "a row for each input"),
        ({"degree": 400}, "too large for floats"),
    ],
)
def test_bad_input_is_named(settings, cause):
    with pytest.raises(InputError, match=cause):
        LeastSquares(**settings).fit([[0], [100]], [0, 1])


def test_too_many_features_are_refused():
    with pytest.raises(TooLargeError, match="features"):
        LeastSquares(degree=9).fit(np.ones((3, 50)), [0, 1, 2])


@pytest.mark.parametrize("has_bias", [True, False])
@pytest.mark.parametrize("penalties", [[0, 0], [0, 0, 0, 0], [0, 2, 3], [0.5, 2, 3]], ids=str)
def test_the_kernel_leaves_only_dependent_columns_to_the_single_fits(penalties, has_bias):
    rng, count, dependent = np.random.default_rng(0), 101, 57
    design, targets = rng.normal(size=(len(penalties), count, 7)), rng.normal(size=(count, 7))
    design[0] = 1
    design[-1, dependent] = 0.3 * design[not has_bias : -1, dependent].sum(axis=0)
    weights = solve(design[1:], targets, np.array(penalties, float), has_bias)
    used = slice(not has_bias, None)
    for problem in range(count):
        if problem == dependent and not any(penalties):
            assert np.isnan(weights[-1, problem])
            continue
        A, expected = design[used, problem], np.zeros(len(penalties))
        expected[used] = np.linalg.solve(A @ A.T + np.diag(penalties[used]), A @ targets[problem])
        np.testing.assert_allclose(weights[:, problem], expected, atol=1e-10)
