import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from simulations import Proportion
from simulations.learners import Perceptron, Pocket
from simulations.learners.perceptron.runs import WORK_BETWEEN_PAUSES
from tests.estimator_checks import assert_passes_sklearn_checks
from theory import InputError, TooLargeError
from theory.support import progress


@st.composite
def samples(draw):
    n, dim = draw(st.integers(2, 20)), draw(st.integers(1, 6))
    X = draw(arrays(np.int64, (n, dim), elements=st.integers(-3, 3), fill=st.nothing()))
    return X, np.array([-1, 1, *draw(st.lists(st.sampled_from([-1, 1]), min_size=n - 2, max_size=n - 2))])


def mistakes(w, X, y, zero):
    scores = w[0] + X @ w[1:]
    return np.flatnonzero(scores * y <= 0 if zero == "mistake" else (scores > 0) != (y > 0)).tolist()


@pytest.mark.parametrize("learner", [Perceptron(max_updates=1000), Pocket(max_updates=200)])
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


def stuck(order, n, wrong, watched, updates):
    """How often each watched row is corrected, in steps so small that the same rows stay wrong."""
    rows, rate = np.arange(n), 2.0**-30
    X = np.c_[np.where(np.isin(rows, wrong), -1.0, 1.0), rows[:, None] == watched]
    pla = Perceptron(order, max_updates=updates, learning_rate=rate, initial_weights=np.eye(len(X.T) + 1)[1])
    weights = pla.fit_many(X[None], np.ones((1, n)), np.random.default_rng(0)).weights[0]
    assert weights[:2].tolist() == [updates * rate, 1 - updates * rate]
    return (weights[2:] / rate).astype(int).tolist()


@pytest.mark.parametrize("n", [21, 1500])
def test_a_random_mistake_is_drawn_evenly(n, agrees):
    watched = [0, 7, 8, 9, n - 1]
    wrong = [*watched, *range(20, n - 1, 10)]
    for count in stuck("random-mistake", n, wrong, watched, updates=200_000):
        agrees(Proportion.counted(count, 200_000), 1 / len(wrong))


@pytest.mark.parametrize(
    ("order", "wrong"), [("cyclic", 1), ("first-mistake", 1), ("random-mistake", 1), ("random-mistake", 1000)]
)
def test_a_long_search_for_mistakes_can_be_interrupted(order, wrong):
    def interrupt(task, share):
        raise InterruptedError

    n, width = 100_000, 7
    updates = 2 * WORK_BETWEEN_PAUSES * wrong // (n * width)
    with progress.listening(interrupt), pytest.raises(InterruptedError):
        stuck(order, n, range(n - wrong, n), range(width - 2), updates)


def test_pausing_the_kernel_changes_nothing():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(3000, 40)), rng.choice([-1, 1], 3000)
    assert 2000 * X.size > 2 * WORK_BETWEEN_PAUSES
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


def gives_up(system, wanted):
    raise RuntimeError


@pytest.mark.parametrize(
    "nnls",
    [optimize.nnls, gives_up, lambda A, b: (np.ones(A.shape[1]), 0), lambda A, b: (np.eye(A.shape[1])[0], 0)],
)
def test_the_mistake_bound_does_not_trust_its_solver(monkeypatch, nnls):
    monkeypatch.setattr(optimize, "nnls", nnls)
    assert Perceptron().mistake_bound([[-3], [1], [2]], [-1, -1, 1]).updates == pytest.approx(130)
    assert Perceptron().mistake_bound([[0], [1], [2]], [-1, 1, -1]).updates == math.inf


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


def test_balanced_classes_count_the_sample_weights():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(50, 2)), rng.choice([-1, 1], 50)
    copies = np.where(y < 0, 5, 1)
    pocket = Pocket(class_weight="balanced", max_updates=99, random_state=3, keep_trace=True)
    weighted = pocket.fit(X, y, copies).trace_
    copied = pocket.fit(X.repeat(copies, axis=0), y.repeat(copies)).trace_
    assert weighted.errors == pytest.approx(copied.errors)
    assert (pocket.fit(X, y, y > 0).predict(X[y > 0]) == 1).all()


@pytest.mark.parametrize("labels", [("0", "1"), ("no", "yes"), (False, True), (-1.0, 1.0)])
def test_class_weights_go_by_the_labels_as_they_are(labels):
    first, second = labels
    X, y = [[1], [1], [1]], [first, second, second]
    pocket = Pocket(class_weight={first: 9}, random_state=0)
    assert pocket.fit(X, y).predict([[1]]).tolist() == [first]
    assert pocket.fit(X[1:], y[1:]).predict([[1]]).tolist() == [second]
    with pytest.raises(InputError, match="class_weight names"):
        Pocket(class_weight={"other": 9}).fit(X, y)


def test_a_number_names_the_text_label_that_spells_it():
    pocket = Pocket(class_weight={1: 9}, random_state=0).fit([[1]] * 3, ["1", "no", "no"])
    assert pocket.predict([[1]]).tolist() == ["1"]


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
