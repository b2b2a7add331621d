import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import brier_score_loss

from simulations import assess, learners, select, targets
from theory import InputError, certify

TARGET = targets.Line([0, 1, 1], noise=0.1)
TRAIN, TEST = TARGET.sample(100, seed=0), TARGET.sample(500, seed=1)
MODEL = LogisticRegression().fit(*TRAIN)


def test_the_losses_are_scikit_learns():
    X, y = TEST
    assert assess(MODEL, X, y, trained_on=TRAIN[0]) == certify(errors=MODEL.predict(X) != y)
    brier = brier_score_loss(y, MODEL.predict_proba(X)[:, 1])
    assert assess(MODEL, X, y, loss="brier").observed == pytest.approx(brier)
    costly = assess(MODEL, X, y, loss=lambda y, guess: 3 * (y > guess), loss_range=(0, 3), by=y)
    assert (costly[-1].observed, costly[1].observed) == pytest.approx(
        (0, 3 * np.mean(MODEL.predict(X)[y > 0] < 0))
    )


def test_three_classes_in_a_data_frame():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = LogisticRegression(max_iter=500).fit(X[::2], y[::2])
    distances = (model.predict_proba(X[1::2]) - np.eye(3)[y[1::2]]) ** 2
    assert assess(model, X[1::2], y[1::2], loss="brier").observed == pytest.approx(distances.sum() / 150)


def test_a_regression_needs_the_range_of_its_loss():
    model = LinearRegression().fit(*TRAIN)
    with pytest.raises(InputError, match="needs a loss range"):
        assess(model, *TEST)
    mean = np.mean((model.predict(TEST[0]) - TEST[1]) ** 2)
    assert assess(model, *TEST, loss_range=(0, 9)).observed == pytest.approx(mean)


def test_copies_earn_a_guarantee_only_as_groups():
    rows = np.repeat(np.arange(30), 10)
    X, y = TEST[0][rows], TEST[1][rows]
    with pytest.raises(InputError, match="repeats its own inputs"):
        assess(MODEL, X, y)
    assert assess(MODEL, X, y, groups=rows).high == assess(MODEL, X[::10], y[::10]).high
    with pytest.raises(InputError, match="was trained on"):
        assess(MODEL, *TRAIN, trained_on=TRAIN[0])


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"model": LogisticRegression()}, "not fitted"),
        ({"y": np.where(TEST[1] > 0, "a", "b")}, "no label of the test set"),
        ({"loss": lambda y, guess: np.mean(y != guess)}, "not their mean"),
        ({"model": LogisticRegression}, "must be a scikit-learn estimator"),
        ({"model": LinearRegression().fit(TRAIN[0], TRAIN[0]), "loss_range": (0, 1)}, "one output for each"),
        ({"loss": lambda y, guess: [[1], [1, 2]]}, "equal length"),
        ({"loss": "log"}, "brier"),
    ],
)
def test_bad_input_is_named(given, cause):
    with pytest.raises(InputError, match=cause):
        assess(**{"model": MODEL, "X": TEST[0], "y": TEST[1]} | given)


@pytest.mark.parametrize("grid", [{"degree": [0, 3, 5]}, {"penalty": [1e4, 0.01, 0.001]}])
def test_select_says_what_it_cannot_tell_from_the_best(grid):
    X, y = targets.Sinusoid(noise=0.5).sample(100, seed=0)
    found = select(learners.LeastSquares(degree=3), X, y, **grid)
    assert found.close == [row for row in found.table[1:] if row is not found.best]
    assert "close" in repr(found)
