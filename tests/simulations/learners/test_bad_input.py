"""Every learner, on bad input: it works, or it is refused with its cause and left unfitted."""

import inspect
import pickle
from contextlib import suppress

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.utils import get_tags

from simulations import learners
from theory import InputError

KINDS = [kind for name in learners.__all__ if hasattr(kind := getattr(learners, name), "_read_inputs")]
Y = np.resize([1, -1], 8)
X = np.random.default_rng(0).random((8, 2)) + 2 * Y[:, None]

BAD_INPUTS = [
    (X[:, :0], "0 feature"),
    (X * np.nan, "NaN"),
    (X * np.inf, "infinity"),
    (X * 5e307, "too large"),
    ([[10**400, 1]] * 8, "too large"),
    (X[:, 0], "2D array"),
    (X[None], "dim 3"),
    ([[1]] * 7 + [[1, 2]], "inhomogeneous"),
    (np.full((8, 2), "a"), "string"),
    (np.full((8, 2), object()), "real number"),
    (X * 1j, "Complex"),
]
BAD_LABELS = [(Y[:3], "inconsistent"), (Y * np.nan, "NaN"), (["a", np.nan] * 4, "NaN"), (np.c_[Y, Y], "1d")]
ODD_SETTINGS = [None, "no", -1, 0, np.nan, np.inf, 1e308, 10**400, [[1], [2, 3]], np.ones((2, 2)), object()]


def quick(kind, **settings):
    return kind(**({"max_steps": 3} if "hidden" in inspect.signature(kind).parameters else {}) | settings)


def fitted(model, inputs=X, labels=Y, unlabeled=X[:3] + 0.1):
    is_semi = "X_unlabeled" in inspect.signature(model.fit).parameters
    return model.fit(inputs, labels, **({"X_unlabeled": unlabeled} if is_semi else {}))


def outputs(model, inputs=X):
    return model.predict(inputs) if hasattr(model, "predict") else model.transform(inputs)


def assert_refused(model, cause, **given):
    with pytest.raises(InputError, match=cause):
        fitted(model, **given)
    with pytest.raises(NotFittedError):
        outputs(model)


@pytest.mark.parametrize("kind", KINDS)
def test_bad_data_is_named_and_undoes_an_earlier_fit(kind):
    good = fitted(quick(kind))
    saved = pickle.dumps(good)
    is_accepted = get_tags(good).input_tags.sparse
    bad_sparse = (sparse.csr_array(X * np.nan), "NaN") if is_accepted else (sparse.csr_array(X), "Sparse")
    for inputs, cause in [*BAD_INPUTS, bad_sparse]:
        assert_refused(pickle.loads(saved), cause, inputs=inputs)
        if "X_unlabeled" in inspect.signature(kind.fit).parameters:
            assert_refused(pickle.loads(saved), cause, unlabeled=inputs)
        with pytest.raises(InputError, match=cause):
            outputs(good, inputs)
    for labels, cause in BAD_LABELS if hasattr(kind, "predict") else ():
        assert_refused(pickle.loads(saved), cause, labels=labels)


@pytest.mark.parametrize("kind", KINDS)
def test_extreme_sizes_work_or_are_refused(kind):
    for scale in (0, 1e-320, 1e-200, 1e99, 1e200):
        with suppress(InputError):
            assert np.isfinite(outputs(fitted(quick(kind), X * scale, Y, X[:3] * scale / 2), X * scale)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_odd_settings_work_or_leave_nothing_behind(kind):
    for name in inspect.signature(kind).parameters:
        for value in ODD_SETTINGS:
            model = quick(kind, **{name: value})
            try:
                assert np.isfinite(outputs(fitted(model))).all()
            except InputError:
                assert not [key for key in vars(model) if key.endswith("_")]


@pytest.mark.parametrize("kind", [kind for kind in KINDS if hasattr(kind, "fit_many")])
def test_no_bad_batch_reaches_a_kernel(kind):
    assert kind().fit_many([X.tolist()], [Y]).weights.shape == (1, 3)
    batches = [(X, Y), (X[None], Y[None, :3]), (X[None, :0], Y[None, :0]), ([X, X], [Y])]
    for inputs, labels in [*batches, ([X * np.nan], [Y]), ([X * 1j], [Y]), ([X], [Y * np.nan])]:
        with pytest.raises(InputError, match=r"shapes|finite|real numbers|\+1 and -1"):
            kind().fit_many(inputs, labels)


@pytest.mark.parametrize("labels", [["a", np.float32("nan")] * 4, [["a"], [np.nan]] * 4])
def test_nan_among_text_labels_is_no_class(labels):
    assert_refused(learners.GaussianClassifier(), "None or NaN$", labels=labels)
    assert_refused(learners.GaussianEM(), "go in X_unlabeled", labels=labels)


def test_a_word_is_no_flag():
    assert_refused(learners.LeastSquares(penalize_bias="no"), "True or False")


def test_a_first_online_step_that_fails_leaves_nothing_behind():
    with pytest.raises(InputError, match="among the classes"):
        (pla := learners.Perceptron()).partial_fit(X, Y, classes=[0, 1])
    assert pla.partial_fit(X, Y).classes_.tolist() == [-1, 1]


def test_a_new_fit_drops_the_old_trace():
    pla = learners.Perceptron(keep_trace=True).fit(X, Y)
    assert not hasattr(pla.set_params(keep_trace=False).fit(X, Y), "trace_")
