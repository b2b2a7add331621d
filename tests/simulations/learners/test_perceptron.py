import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from simulations.kernels import perceptron as kernel
from simulations.learners import DecisionStump, Perceptron, Pocket, stump
from tests.estimator_checks import assert_passes_sklearn_checks
from theory import InputError, Stumps, TooLargeError


@st.composite
def samples(draw):
    n, dim = draw(st.integers(2, 20)), draw(st.integers(1, 6))
    X = draw(arrays(np.int64, (n, dim), elements=st.integers(-3, 3), fill=st.nothing()))
    return X, np.array([-1, 1, *draw(st.lists(st.sampled_from([-1, 1]), min_size=n - 2, max_size=n - 2))])


def mistakes(w, X, y, zero):
    scores = w[0] + X @ w[1:]
    return np.flatnonzero(scores * y <= 0 if zero == "mistake" else (scores > 0) != (y > 0)).tolist()


@pytest.mark.parametrize("learner", [Perceptron(max_updates=1000), Pocket(max_updates=200), DecisionStump()])
def test_estimator_checks(learner):
    assert_passes_sklearn_checks(learner)


@given(
    samples(),
    st.sampled_from(["cyclic", "first-mistake", "random-mistake", "random-cycle"]),
    st.sampled_from(["mistake", "negative"]),
)
def test_every_update_follows_the_textbook(sample, order, zero):
    X, y = sample
    pocket = Pocket(order, max_updates=25, zero=zero, keep_trace=True, random_state=0).fit(X, y)
    w, last = np.zeros(X.shape[1] + 1), -1
    for step, row in enumerate([*pocket.trace_.rows, None]):
        wrong = mistakes(w, X, y, zero)
        assert (pocket.trace_.weights[step] == w).all()
        assert pocket.trace_.errors[step] == len(wrong) / len(y)
        if row is not None:
            expected = {"first-mistake": wrong[:1], "cyclic": [min(wrong, key=lambda i: (i <= last, i))]}
            assert row in expected.get(order, wrong)
            w, last = w + y[row] * np.r_[1, X[row]], row
    assert pocket.converged_ == (not wrong)
    assert pocket.converged_ or pocket.n_updates_ == 25
    assert (pocket.last_weights_ == w).all()
    assert (pocket.weights_ == pocket.trace_.weights[pocket.trace_.errors.argmin()]).all()
    if order != "random-mistake":
        assert (Perceptron(order, max_updates=25, zero=zero, random_state=0).fit(X, y).weights_ == w).all()


@pytest.mark.parametrize("n", [21, 1500])
def test_a_random_mistake_is_drawn_evenly(n, agrees):
    from simulations import Proportion

    wrong, runs = [0, 7, 8, 9, n - 1, *range(20, n - 1, 10)], 40_000 if n < 100 else 6000
    X = np.where(np.isin(np.arange(n), wrong), -1.0 - np.arange(n), 1.0)[None, :, None]
    pla = Perceptron("random-mistake", max_updates=1, initial_weights=[0, 1])
    found = pla.fit_many(np.repeat(X, runs, axis=0), np.ones((runs, n)), np.random.default_rng(0))
    rows = -found.weights[:, 1]
    assert set(rows) == set(wrong)
    for limit in 7, 8, n // 2:
        share = np.mean(np.array(wrong) <= limit)
        agrees(Proportion.counted(int((rows <= limit).sum()), runs), share, width=0.09)


def test_pausing_the_kernel_changes_nothing():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3000, 40)), rng.choice([-1, 1], 3000)
    assert 2000 * X.size > 2 * kernel._WORK
    paused = Pocket("cyclic", max_updates=2000).fit(X, y).last_weights_
    assert (paused == Perceptron(max_updates=2000).fit(X, y).weights_).all()


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), ("no", "yes"), (False, True)])
def test_it_separates_a_narrow_gap_whatever_the_labels_are_called(labels):
    y = [labels[0]] * 3 + [labels[1]]
    pla = Perceptron().fit([[1], [2], [3], [4]], y)
    assert pla.converged_
    assert pla.predict([[1], [2], [3], [4]]).tolist() == y


def test_on_inseparable_data_it_says_that_it_stopped_and_can_show_why():
    X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, -1, -1]
    pla = Perceptron().fit(X, y)
    assert not pla.converged_
    assert "cap of 100,000" in pla.stop_reason_
    assert pla.separability(X, y).culprits == (0, 1, 2, 3)
    assert pla.mistake_bound(X, y).updates == math.inf


@given(samples(), st.sampled_from(["cyclic", "random-mistake"]))
def test_the_mistake_bound_holds_and_no_direction_gives_a_better_one(sample, order):
    X, _ = sample
    y = np.where(X.sum(axis=1) > 0.5, 1, -1)
    pla = Perceptron(order, random_state=0).fit(X, y)
    best = pla.mistake_bound(X, y).updates
    assert pla.n_updates_ <= best * (1 + 1e-9)
    assert best <= pla.mistake_bound(X, y, pla.weights_).updates * (1 + 1e-9)


def test_online_learning_in_pieces_is_one_pass():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(60, 3))
    y, w, count = np.where(X[:, 0] > 0.2, "b", "a"), np.zeros(4), 0
    online = Perceptron()
    for x, label in zip(X, y, strict=True):
        online.partial_fit([x], [label], classes=["b", "a"])
        if (z := np.r_[1, x] * (1 if label == "b" else -1)) @ w <= 0:
            w, count = w + z, count + 1
    at_once = Perceptron(keep_trace=True).partial_fit(X, y)
    assert online.n_updates_ == at_once.n_updates_ == len(at_once.trace_.rows) == count
    assert online.weights_.tolist() == at_once.weights_.tolist() == w.tolist()
    with pytest.raises(InputError, match="both classes"):
        Perceptron().partial_fit(X[:1], y[:1])


def test_weighing_a_class_is_copying_its_examples():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(50, 2)), rng.choice([-1, 1], 50)
    copies = np.where(y < 0, 5, 1)
    weighted = Pocket(class_weight={-1: 5}, max_updates=99, random_state=3).fit(X, y)
    copied = Pocket(max_updates=99, random_state=3).fit(X.repeat(copies, axis=0), y.repeat(copies))
    assert (weighted.last_weights_ == copied.last_weights_).all()
    assert (weighted.weights_ == copied.weights_).all()


@given(samples(), st.sampled_from(["midpoint", "lower"]), st.sampled_from(["first", "random"]))
def test_the_stump_has_the_least_error_of_all(sample, threshold, ties):
    X, y = sample
    model = DecisionStump(threshold=threshold, ties=ties, random_state=0).fit(X, y)
    assert (model.predict(X) != y).sum() == len(Stumps(dim=X.shape[1]).best_fit(X, y).mistakes)
    at_once = model.weights_.tolist()
    with patch.object(stump, "MAX_SORTED_AT_ONCE", 0):
        assert model.fit(X, y).weights_.tolist() == at_once


@pytest.mark.parametrize("power", [1, 3, 51])
def test_the_stump_sorts_inputs_that_are_even_or_crowded(power):
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    X, y = x[:, None] ** power, np.where(x + noise > 0, 1, -1)
    fewest = min(((sign * (x - cut) >= 0) != (y > 0)).sum() for cut in x for sign in (1, -1))
    assert (DecisionStump().fit(X, y).predict(X) != y).sum() == fewest


@pytest.mark.parametrize("y", [[0, 1], [1, 0]])
def test_the_stump_parts_neighboring_floats(y):
    X = [[1.0], [np.nextafter(1, 2)]]
    assert DecisionStump().fit(X, y).predict(X).tolist() == y


def test_in_a_pipeline_and_a_grid_search():
    X = np.random.default_rng(3).normal(100, 1, size=(60, 2))
    search = GridSearchCV(make_pipeline(StandardScaler(), Pocket()), {"pocket__max_updates": [0, 500]}, cv=3)
    assert search.fit(X, X[:, 0] > X[:, 1]).best_params_ == {"pocket__max_updates": 500}


@pytest.mark.parametrize(
    ("settings", "X", "cause"),
    [
        ({"order": "best"}, [[0], [1]], "order must be"),
        ({"max_updates": -1}, [[0], [1]], "max_updates"),
        ({"initial_weights": [1]}, [[0], [1]], "2 finite numbers"),
        ({"learning_rate": 0}, [[0], [1]], "learning_rate"),
        ({}, [[0], [math.nan]], "NaN"),
        ({}, [[0], [1e200]], "1e100"),
        ({}, [[0]], "inconsistent"),
    ],
)
def test_bad_input_is_named(settings, X, cause):
    with pytest.raises(InputError, match=cause):
        Perceptron(**settings).fit(X, [0, 1])


def test_the_weights_of_a_mistake_bound_are_refused_under_their_own_name():
    with pytest.raises(InputError, match=r"^weights must be 2"):
        Perceptron().mistake_bound([[1], [2]], [-1, 1], [1])


def test_a_huge_trace_is_refused():
    with pytest.raises(TooLargeError):
        Perceptron(max_updates=10**10, keep_trace=True).fit([[0], [1]], [0, 1])
