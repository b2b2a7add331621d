import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import expit, softmax
from sklearn import linear_model
from sklearn.datasets import load_iris, make_blobs
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from proofs_check.examples.two_gaussians import TwoClasses
from simulations import Estimate, Proportion
from simulations.learners import LogisticRegression
from simulations.learners.logistic import lbfgs, newton_system, stochastic
from simulations.learners.logistic import loss as logistic_loss
from tests.estimator_checks import assert_passes_sklearn_checks
from theory import InputError

LOSSES = ["cross-entropy", "squared-error"]


def noisy(n=200, dim=3, classes=2, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, dim))
    return X, (X @ rng.normal(size=(dim, classes)) + rng.gumbel(size=(n, classes))).argmax(axis=1)


def objective(weights, X, y, loss, penalty=0, penalize_bias=False, counts=1):
    """The summed loss, from its definition."""
    rows = np.reshape(weights, (-1, X.shape[1] + 1))
    scores = rows[:, 0] + X @ rows[:, 1:].T
    p = softmax(scores if len(rows) > 1 else np.c_[0 * scores, scores], axis=1)
    truth = np.eye(p.shape[1])[y]
    errors = ((p - truth) ** 2).sum(axis=1) / 2 if loss == "squared-error" else -np.log(p[truth == 1])
    return (errors * counts).sum() + penalty * (rows[:, not penalize_bias :] ** 2).sum()


def slope(function, weights):
    nudges = 1e-6 * np.eye(weights.size).reshape(-1, *weights.shape)
    return np.reshape([function(weights + h) - function(weights - h) for h in nudges], weights.shape) / 2e-6


def test_it_passes_the_estimator_checks():
    assert_passes_sklearn_checks(LogisticRegression())


def test_it_works_in_a_grid_search():
    X, _ = noisy(dim=2)
    y = np.where((X**2).sum(axis=1) < 1.4, "in", "out")
    pipeline = make_pipeline(PolynomialFeatures(), LogisticRegression())
    assert GridSearchCV(pipeline, {"polynomialfeatures__degree": [1, 2]}, cv=3).fit(X, y).best_score_ > 0.9


@pytest.mark.parametrize("penalty", [0, 2])
@pytest.mark.parametrize(("n", "classes"), [(200, 2), (200, 4), (6000, 2), (6000, 3)])
def test_it_agrees_with_scikit_learn(n, classes, penalty):
    X, y = noisy(n, classes=classes)
    counts = np.arange(n) % 3
    peer = linear_model.LogisticRegression(C=1 / (2 * penalty) if penalty else np.inf, tol=1e-10)
    model = LogisticRegression(penalty=penalty).fit(X, y, counts)
    assert (model.converged_, model.separated_) == (True, False)
    assert model.predict_proba(X) == pytest.approx(peer.fit(X, y, counts).predict_proba(X), abs=1e-5)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalize_bias", [False, True])
def test_it_minimizes_what_it_says(loss, classes, penalize_bias):
    X, y = noisy(60, 2, classes)
    options = {"loss": loss, "penalty": 0.7, "penalize_bias": penalize_bias}
    model = LogisticRegression(**options).fit(X + 2, y)
    best = minimize(lambda w: objective(w, X + 2, y, **options), np.zeros(model.weights_.size))
    assert objective(model.weights_, X + 2, y, **options) == pytest.approx(60 * model.loss_)
    assert 60 * model.loss_ == pytest.approx(best.fun, abs=1e-6)


DISGUISES = {
    "scaled": lambda X: X * [1e-200, 1e200, 1e-6],
    "shifted": lambda X: X + 1e9,
    "collinear": lambda X: np.c_[X, X.sum(axis=1), X[:, 0], np.full(len(X), 0.1), np.zeros(len(X))],
    "collinear up to rounding": lambda X: np.c_[X + 1e7, (X + 1e7).sum(axis=1)],
    "nearly collinear": lambda X: np.c_[X[:, 0], X[:, :1] + 1e-8 * X[:, 1:]],
}


@pytest.mark.parametrize("n", [200, 6000])
@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_the_inputs_form_does_not_matter(disguise, n):
    X, y = noisy(n)
    model = LogisticRegression().fit(disguise(X), y)
    assert model.converged_
    plain = LogisticRegression().fit(X, y).predict_proba(X)
    assert model.predict_proba(disguise(X)) == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("far", [1e4, 1e9])
def test_a_far_example_on_its_own_side_changes_nothing(far, loss):
    X, y = noisy()
    plain = LogisticRegression(loss=loss).fit(X, y)
    model = LogisticRegression(loss=loss).fit(np.r_[X, far * plain.coef_], np.r_[y, 1])
    assert model.converged_
    assert model.weights_ == pytest.approx(plain.weights_, abs=1e-4)


def test_features_that_a_sample_misses_are_still_fitted():
    X, y = noisy(20_000)
    X, y[:3] = np.c_[X, np.arange(len(X)) < 3], (0, 1, 1)
    model = LogisticRegression().fit(X, y)
    assert model.converged_
    assert model.predict_proba(X[:3])[:, 1].sum() == pytest.approx(2, abs=1e-3)


@pytest.mark.parametrize(("n", "dim", "classes"), [(30, 5000, 2), (300, 60, 20)])
def test_many_penalized_weights(n, dim, classes):
    X, y = noisy(n, dim, classes)
    model = LogisticRegression(penalty=0.5).fit(X, y)
    peer = linear_model.LogisticRegression(tol=1e-9, max_iter=1000).fit(X, y)
    assert model.converged_
    assert model.coef_ == pytest.approx(peer.coef_, abs=1e-3)


@pytest.mark.parametrize("optimizer", ["newton", "gd", "sgd"])
def test_separable_data_have_no_finite_maximum(optimizer):
    X, y = [[-2], [-1], [1], [2]], [-1, -1, 1, 1]
    model = LogisticRegression(optimizer=optimizer, max_steps=100, random_state=0).fit(X, y)
    assert model.predict(X).tolist() == y
    assert (model.separated_, model.converged_) == (True, False)
    assert "no finite maximum" in model.stop_reason_


def test_the_tolerance_does_not_set_the_weights_of_separable_data():
    X, y = [[-2], [-1], [1], [2]], [-1, -1, 1, 1]
    rough, fine = (LogisticRegression(tol=tol).fit(X, y) for tol in (1e-2, 1e-12))
    assert rough.weights_.tolist() == fine.weights_.tolist()
    assert LogisticRegression(penalty=1e-6).fit(X, y).converged_


@pytest.mark.parametrize("few_weights", [newton_system.FEW_WEIGHTS, 0])
def test_separation_agrees_with_a_linear_program(monkeypatch, few_weights):
    monkeypatch.setattr(newton_system, "FEW_WEIGHTS", few_weights)

    def has_no_maximum(X, y):
        unit = np.eye(y.max() + 1)
        rows = [
            np.kron(unit[label] - other, [1, *x]) for x, label in zip(X, y, strict=True) for other in unit
        ]
        return (
            linprog(-np.sum(rows, axis=0), -np.array(rows), np.zeros(len(rows)), bounds=(-1, 1)).fun < -1e-7
        )

    found = []
    for seed in range(80):
        X, y = noisy(6 + seed // 4, 2, 2 + seed % 3, seed)
        X, y = X.round(), np.unique(y, return_inverse=True)[1]
        model = LogisticRegression().fit(X, y)
        assert model.separated_ == (not model.converged_) == (has_no_maximum(X, y) or not y.any())
        found.append(model.separated_)
    assert 10 < sum(found) < 70


def test_one_separable_class_of_three():
    X, y = load_iris(return_X_y=True)
    assert "partly separable" in LogisticRegression().fit(X, y).stop_reason_
    assert "plateau" in LogisticRegression(loss="squared-error").fit(X, y).stop_reason_


@pytest.mark.parametrize("optimizer", ["newton", "gd", "sgd"])
@pytest.mark.parametrize(("label", "sign"), [(-1, -1), (0, -1), (1, 1), ("a", 1)])
def test_one_class(optimizer, label, sign):
    model = LogisticRegression(optimizer=optimizer, max_steps=20).fit([[1], [2]], [label] * 2)
    assert model.predict([[-50], [50]]).tolist() == [label] * 2
    assert model.predict_proba([[3]]).tolist() == [[1]]
    assert np.sign(model.decision_function([[1.5]])) == sign


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("optimizer", ["gd", "sgd"])
def test_steps_follow_the_numerical_gradient(optimizer, classes, loss):
    X, y = noisy(12, 5, classes, seed=1)
    counts = 1.0 + np.arange(12) % 2
    options = {"loss": loss, "penalty": 0.3}
    model = LogisticRegression(optimizer=optimizer, order="cyclic", max_steps=15, keep_trace=True, **options)
    path = [np.zeros_like(model.fit(X, y, counts).weights_)]
    for step in range(15):
        used = counts if optimizer == "gd" else 12 * counts * (np.arange(12) == step % 12)
        gradient = slope(lambda w, used=used: objective(w, X, y, counts=used, **options), path[-1])
        path.append(path[-1] - 0.1 * gradient / counts.sum())
    assert model.trace_.weights == pytest.approx(np.array(path), abs=1e-8)
    losses = [objective(w, X, y, counts=counts, **options) / counts.sum() for w in path]
    assert model.trace_.losses == pytest.approx(losses)
    assert model.weights_.tolist() == model.set_params(keep_trace=False).fit(X, y, counts).weights_.tolist()


def test_newtons_trace_falls_from_zero_weights():
    model = LogisticRegression(keep_trace=True).fit(*noisy(classes=3))
    assert model.trace_.losses[[0, -1]] == pytest.approx([np.log(3), model.loss_])
    assert (np.diff(model.trace_.losses) < 1e-14).all()
    assert len(model.trace_.weights) == model.n_steps_ + 1


def test_sgd_stops_at_the_first_epoch_that_barely_moves():
    model = LogisticRegression(optimizer="sgd", learning_rate=0.01, tol=0.01, random_state=0, keep_trace=True)
    moves = np.linalg.norm(np.diff(model.fit(*noisy(100)).trace_.weights[::100], axis=0), axis=1)
    assert (model.n_epochs_, model.n_steps_) == (len(moves), 100 * len(moves))
    assert moves[-1] < 0.01 <= moves[:-1].min()


def test_pausing_sgd_within_an_epoch_changes_nothing(monkeypatch):
    model = LogisticRegression(optimizer="sgd", learning_rate=0.01, tol=0.01, random_state=0, keep_trace=True)
    whole, chunks = model.fit(*noisy(100)).trace_.weights, stochastic._chunks
    monkeypatch.setattr(stochastic, "_chunks", lambda epochs, _: chunks(epochs, 37))
    assert np.array_equal(model.set_params(max_steps=2 * len(whole)).fit(*noisy(100)).trace_.weights, whole)


def test_the_course_sgd_experiment(agrees):
    rng, epochs, errors = np.random.default_rng(0), [], []
    for _ in range(300):
        points = np.c_[np.ones(1102), rng.uniform(-1, 1, (1102, 2))]
        X, y = points[2:, 1:], np.sign(points[2:] @ np.cross(*points[:2]))
        model = LogisticRegression(optimizer="sgd", learning_rate=0.01, tol=0.01, random_state=rng)
        epochs.append(model.fit(X[:100], y[:100]).n_epochs_)
        errors.append(-np.log(expit(y * model.decision_function(X))[100:]).mean())
    agrees(Estimate.of(epochs), 340, width=80)
    agrees(Estimate.of(errors), 0.1026, width=0.03)


@pytest.mark.parametrize(
    ("optimizer", "rate", "e_out"), [("gd", 0.001, 0.475), ("gd", 0.01, 0.22), ("sgd", 0.001, 0.473)]
)
def test_2000_steps_on_the_course_files(course_data, optimizer, rate, e_out):
    train, test = (np.loadtxt(course_data / f"hw3_{part}.dat") for part in ("train", "test"))
    signed, w = np.c_[np.ones(1000), train[:, :-1]] * train[:, -1:], np.zeros(21)
    for step in range(2000):
        rows = signed if optimizer == "gd" else signed[[step % 1000]]
        w += rate * expit(-rows @ w) @ rows / len(rows)
    model = LogisticRegression(optimizer=optimizer, learning_rate=rate, max_steps=2000, order="cyclic")
    assert model.fit(train[:, :-1], train[:, -1]).weights_ == pytest.approx(w)
    assert 1 - model.score(test[:, :-1], test[:, -1]) == pytest.approx(e_out)


@pytest.mark.parametrize("optimizer", ["gd", "sgd"])
def test_a_rate_that_is_too_large_is_reported(optimizer):
    model = LogisticRegression(optimizer=optimizer, learning_rate=1000, penalty=10).fit(*noisy())
    assert not model.converged_
    assert model.stop_reason_.startswith("Diverged")


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("classes", [2, 3])
def test_a_rise_of_the_loss_is_reported(classes, loss):
    model = LogisticRegression(optimizer="gd", loss=loss, penalty=100, max_steps=1)
    for rate in 1e-9, 10:
        model.set_params(learning_rate=rate).fit(*noisy(classes=classes))
        assert ("higher than at the start" in model.stop_reason_) == (rate == 10)


def test_gradient_descent_ends_where_newton_does():
    model = LogisticRegression(optimizer="gd", learning_rate=2, keep_trace=True).fit(*noisy())
    assert model.converged_
    assert len(model.trace_.weights) == model.n_steps_ + 1 < 2000
    assert model.weights_ == pytest.approx(LogisticRegression().fit(*noisy()).weights_, abs=1e-4)


def test_the_loss_of_a_far_example_on_the_wrong_side_is_its_score():
    model = LogisticRegression(optimizer="gd", learning_rate=1, max_steps=1).fit([[300], [100]], [1, 0])
    assert model.loss_ == model.decision_function([[100]])[0] / 2 == 2500


def test_the_cap_is_reported():
    model = LogisticRegression(max_steps=1).fit(*noisy())
    assert (model.converged_, model.stop_reason_) == (False, "Stopped at the cap of 1 step.")


@pytest.mark.parametrize(
    "option",
    [
        {"loss": "hinge"},
        {"optimizer": "adam"},
        {"order": "sorted"},
        {"penalty": -1},
        {"penalty": None},
        {"tol": np.nan},
        {"max_steps": -1},
        {"learning_rate": 0, "optimizer": "sgd"},
    ],
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option))):
        LogisticRegression(**option).fit(*noisy())


@pytest.mark.parametrize("counts", [[1, -1], [0, 0], [1, np.nan], [1], [1e308, 1e308]])
def test_bad_sample_weights(counts):
    with pytest.raises(InputError):
        LogisticRegression().fit([[0], [1]], [0, 1], counts)


@pytest.mark.parametrize("penalty", [0, 0.5])
def test_many_classes_need_no_hessian_of_all_the_weights(monkeypatch, penalty):
    monkeypatch.delattr(logistic_loss.SoftmaxEvaluation, "hessian")
    X, y = noisy(1000)[0], np.arange(1000) % 100
    model = LogisticRegression(penalty=penalty).fit(X, y)
    peer = linear_model.LogisticRegression(C=1 if penalty else np.inf, tol=1e-9, max_iter=1000).fit(X, y)
    assert model.converged_
    assert model.n_steps_ < 15
    assert model.predict_proba(X) == pytest.approx(peer.predict_proba(X), abs=1e-5)


def test_many_classes_that_barely_overlap_end_soon():
    X, y = make_blobs(800, 3, centers=50, random_state=0)
    model = LogisticRegression().fit(X, y)
    peer = linear_model.LogisticRegression(max_iter=5000, tol=1e-2).fit(X, y)
    assert (model.separated_, model.converged_) == (True, False)
    assert model.n_steps_ < 40
    assert model.score(X, y) > peer.score(X, y)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_penalized_bias_with_wide_inputs_far_from_zero(loss):
    X, y = noisy(20, 40)
    model = LogisticRegression(loss=loss, penalty=0.01, penalize_bias=True).fit(X + 1e9, y)
    assert model.converged_
    assert model.score(X + 1e9, y) == 1


def test_a_sample_that_misleads_changes_nothing():
    X, y = noisy(12_000)
    X[1] = 1e6 * LogisticRegression().fit(X, y).coef_[0] * (1 - 2 * y[1])
    model = LogisticRegression().fit(X, y)
    assert model.converged_
    misses = model.predict_proba(X)[:, 1] - y
    assert np.r_[misses.mean(), misses @ X / np.abs(X).sum(axis=0)] == pytest.approx(0, abs=1e-5)


def test_the_claims_formula_for_e_out_matches_a_test_set(agrees):
    classes, rng = TwoClasses(dim=3, share=0.2), np.random.default_rng(0)
    model = LogisticRegression().fit(*classes.sample(20, rng))
    X, y = classes.sample(100_000, rng)
    agrees(Proportion.of(model.predict(X) != y), classes.e_out(model))


@pytest.mark.parametrize("penalty", [0, 1e-12, 0.5])
@pytest.mark.parametrize(("n", "dim", "classes"), [(20_000, 5, 2), (2000, 50, 4), (4000, 320, 2)])
def test_a_warm_start_ends_where_newtons_method_alone_does(monkeypatch, n, dim, classes, penalty):
    X, y = noisy(n, dim, classes)
    y[::4] = np.arange(n // 4) % classes  # So the classes overlap.
    model = LogisticRegression(penalty=penalty, keep_trace=True).fit(X, y)
    monkeypatch.setattr(lbfgs, "LARGE_INPUTS", np.inf)
    alone = LogisticRegression(penalty=penalty).fit(X, y)
    assert model.converged_
    assert len(model.trace_.weights) == model.n_steps_ + 1
    assert model.predict_proba(X) == pytest.approx(alone.predict_proba(X), abs=2e-5)


@pytest.mark.parametrize("dim", [30, 200, 320])
def test_a_warm_start_does_not_hide_partial_separation(dim):
    X, y = noisy(4000, dim)
    y[::4] = np.arange(1000) % 2
    X[:, 0] = X[:, 1] + (y == 1) * (np.arange(4000) < 40)
    model = LogisticRegression().fit(X, y)
    assert (model.separated_, model.converged_) == (True, False)


def test_a_warm_start_does_not_hide_an_outlier_that_one_feature_separates():
    X, y = noisy(6000, 20)
    X[:, 2] = 0.1
    X[3001] *= 1e5
    model = LogisticRegression().fit(X, y)
    assert (model.separated_, model.converged_) == (True, False)


def test_a_penalised_fit_with_an_empty_class_names_a_remedy_that_works():
    X, y = noisy(classes=3)
    assert "a penalty on the bias" in LogisticRegression(penalty=1).fit(X, y, y != 2).stop_reason_
    assert LogisticRegression(penalty=1, penalize_bias=True).fit(X, y, y != 2).converged_
