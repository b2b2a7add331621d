import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from scipy.stats import multivariate_normal
from sklearn.datasets import load_digits, load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from simulations.learners import GaussianClassifier
from tests.estimator_checks import assert_passes_sklearn_checks
from theory import InputError, TooLargeError

FULL = ["shared", "separate"]
FITTED = [*FULL, "diagonal"]
KINDS = [*FITTED, "unit"]

IRIS, SPECIES = (part[20:] for part in load_iris(return_X_y=True))


def textbook(X, y, kind):
    groups = [X[y == label] for label in np.unique(y)]
    priors = np.array([len(group) / len(X) for group in groups])
    own = np.array([np.cov(group.T, bias=True) for group in groups])
    identity = np.eye(X.shape[1])
    covariances = {
        "separate": own,
        "shared": [np.average(own, axis=0, weights=priors)] * len(own),
        "diagonal": own * identity,
        "unit": [identity] * len(own),
    }
    return priors, [group.mean(axis=0) for group in groups], covariances[kind]


def chances(kind, X, y=SPECIES, **options):
    return GaussianClassifier(kind).fit(X, y, **options).predict_proba(X)


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_a_scikit_learn_estimator(kind):
    assert_passes_sklearn_checks(GaussianClassifier(kind))


def test_it_works_in_a_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), GaussianClassifier())
    search = GridSearchCV(pipeline, {"gaussianclassifier__covariance": KINDS}, cv=3).fit(IRIS, SPECIES)
    assert search.best_score_ > 0.95


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("copies", [1, 200])
def test_it_gives_the_textbook_estimates_and_posteriors(kind, copies):
    model = GaussianClassifier(kind).fit(np.tile(IRIS, (copies, 1)), np.tile(SPECIES, copies))
    expected = textbook(IRIS, SPECIES, kind)
    for found, value in zip((model.priors_, model.means_, model.covariances_), expected, strict=True):
        assert_allclose(found, value, atol=1e-12)
    joint = [np.log(p) + multivariate_normal(m, c).logpdf(IRIS) for p, m, c in zip(*expected, strict=True)]
    assert_allclose(model.predict_proba(IRIS), softmax(joint, axis=0).T, atol=1e-10)
    assert_allclose(np.exp(model.predict_log_proba(IRIS)), softmax(joint, axis=0).T, atol=1e-10)
    assert not model.floored_.any()


@pytest.mark.parametrize("kind", ["shared", "unit"])
def test_a_linear_boundary_has_weights(kind):
    X = np.c_[IRIS, IRIS.sum(axis=1), np.full(len(IRIS), 7)]
    three, two = GaussianClassifier(kind).fit(X, SPECIES), GaussianClassifier(kind).fit(X, SPECIES == 1)
    assert_allclose(softmax(X @ three.coef_.T + three.intercept_, axis=1), three.predict_proba(X), atol=1e-9)
    assert_allclose(expit(two.weights_[0] + X @ two.weights_[1:]), two.predict_proba(X)[:, 1], atol=1e-9)
    assert not hasattr(GaussianClassifier("separate").fit(X, SPECIES), "weights_")


def test_unit_variance_with_equal_priors_is_the_nearest_mean_at_any_scale():
    for scale in (1e-6, 1, 1e6):
        model = GaussianClassifier("unit", priors="equal").fit(IRIS * scale, SPECIES)
        distances = np.linalg.norm(IRIS[:, None] * scale - model.means_, axis=2)
        assert_array_equal(model.predict(IRIS * scale), distances.argmin(axis=1))


@pytest.mark.parametrize("kind", FITTED)
@pytest.mark.parametrize("scale", [1e-3, 1e6, 1e-200, 1e200, np.array([1e-9, 1, 1e9, -3])])
def test_units_do_not_matter(kind, scale):
    assert_allclose(chances(kind, IRIS * scale), chances(kind, IRIS), atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_the_origin_and_a_constant_column_do_not_matter(kind):
    assert_allclose(chances(kind, IRIS + 1e9), chances(kind, IRIS), atol=1e-5)
    assert_allclose(chances(kind, np.c_[IRIS, np.full(len(IRIS), 0.1)]), chances(kind, IRIS), atol=1e-9)


@pytest.mark.parametrize("kind", FULL)
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-3, 0), (1e6, 0), (1, 1e9), ([1e-6, 1, 1e3, 1], 5)])
def test_a_column_that_sums_the_others_does_not_matter(kind, scale, shift):
    X = IRIS * scale + shift
    assert_allclose(chances(kind, np.c_[X, X.sum(axis=1)]), chances(kind, IRIS), atol=1e-4)


@pytest.mark.parametrize("kind", FULL)
def test_a_direction_too_thin_for_a_gram_matrix_is_kept(kind):
    X = np.c_[IRIS[:, :3], IRIS[:, 0] + 1e-9 * IRIS[:, 3]]
    assert_allclose(chances(kind, X), chances(kind, IRIS), atol=1e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_class_far_from_two_others_does_not_blur_them(kind):
    far = IRIS + 1e9 * (SPECIES == 0)[:, None]
    nearer = IRIS + 1e2 * (SPECIES == 0)[:, None]
    assert_allclose(chances(kind, far), chances(kind, nearer), atol=1e-4)


@pytest.mark.parametrize("kind", FITTED)
def test_a_class_of_one_example_has_a_neighborhood(kind):
    rng = np.random.default_rng(0)
    X = np.r_[rng.normal(size=(50, 2)), [[8, 8]]]
    model = GaussianClassifier(kind).fit(X, ["many"] * 50 + ["one"])
    assert model.predict([[7, 9], [9, 7.5], [1, 1], [-5, 0]]).tolist() == ["one", "one", "many", "many"]
    assert model.floored_.tolist() == [False, kind != "shared"]


@pytest.mark.parametrize("kind", KINDS)
def test_the_smallest_samples_fit(kind):
    fit = GaussianClassifier(kind).fit
    assert fit([[0, 0], [2, 2]], [-1, 1]).predict([[0.9, 0.9], [0, 2.2]]).tolist() == [-1, 1]
    assert fit([[3, 4]], ["only"]).predict([[0, 0]]).tolist() == ["only"]
    assert_allclose(fit([[1]] * 4, [0, 1, 1, 1]).predict_proba([[5]]), [[0.25, 0.75]])


@pytest.mark.parametrize("kind", KINDS)
def test_more_dimensions_than_examples(kind):
    y = np.arange(220) % 2
    X = np.random.default_rng(0).normal(size=(220, 500)) + 0.7 * y[:, None]
    assert GaussianClassifier(kind).fit(X[:20], y[:20]).score(X[20:], y[20:]) > 0.95


@pytest.mark.parametrize("kind", FITTED)
def test_a_feature_that_is_constant_in_each_class_decides(kind):
    y, rng = np.arange(60) % 3, np.random.default_rng(0)
    telling = np.array([0, 0.1, 30])[y]
    model = GaussianClassifier(kind).fit(np.c_[telling, rng.normal(y, 1)], y)
    assert_array_equal(model.predict(np.c_[telling + 0.001, rng.normal(2 - y, 1)]), y)


@pytest.mark.parametrize(("kind", "least"), [("shared", 0.91), ("separate", 0.92), ("diagonal", 0.83)])
def test_the_digits_and_their_constant_pixels(kind, least):
    X, y = load_digits(return_X_y=True)
    assert GaussianClassifier(kind).fit(X[:900], y[:900]).score(X[900:], y[900:]) > least


@pytest.mark.parametrize("kind", KINDS)
def test_a_weight_counts_as_so_many_copies(kind):
    weights = np.arange(len(IRIS)) % 4
    copied = GaussianClassifier(kind).fit(IRIS.repeat(weights, axis=0), SPECIES.repeat(weights))
    for scale in (1, 1e-9):
        assert_allclose(
            chances(kind, IRIS, sample_weight=weights * scale), copied.predict_proba(IRIS), atol=1e-9
        )


def test_given_priors_move_only_the_bias():
    y = np.where(SPECIES == 1, "b", "a")
    even, given = (GaussianClassifier(priors=p).fit(IRIS, y) for p in ("equal", {"b": 0.8, "a": 0.2}))
    assert_allclose(given.weights_ - even.weights_, [np.log(4), 0, 0, 0, 0], atol=1e-12)
    assert_allclose(GaussianClassifier(priors=[0.2, 0.8]).fit(IRIS, y).weights_, given.weights_)


def test_a_fold_that_lacks_a_class_keeps_the_ratio_of_the_other_priors():
    fold = SPECIES > 0
    model = GaussianClassifier(priors={2: 0.1, 0: 0.5, 1: 0.4}).fit(IRIS[fold], SPECIES[fold])
    assert_allclose(model.priors_, [0.8, 0.2])


@pytest.mark.parametrize(
    ("settings", "weights", "cause"),
    [
        ({"covariance": "tied"}, None, "covariance must be one of"),
        ({"priors": [0.5, 0.5]}, None, "one number for each"),
        ({"priors": 0.5}, None, "one number for each"),
        ({"priors": [1, 1, 1]}, None, "add up to 1"),
        ({"priors": [np.nan, 0.5, 0.5]}, None, "priors"),
        ({"priors": {0: 0.5, 1: 0.5, "2": 0.1}}, None, r"lacks \[2\]"),
        ({"priors": {0: 0.2, 1: 0.3, 2: 0.5, 22: 0.1}}, None, "add up to 1, not 1.1"),
        ({"priors": [0.5, 0.5, 0]}, None, "greater than 0"),
        ({}, -np.ones(len(IRIS)), "sample_weight"),
        ({}, [1, 2], "sample_weight"),
        ({}, np.zeros(len(IRIS)), "all zero"),
    ],
)
def test_bad_input_is_named(settings, weights, cause):
    with pytest.raises(InputError, match=cause):
        GaussianClassifier(**settings).fit(IRIS, SPECIES, sample_weight=weights)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(InputError, match="standard deviations"):
        GaussianClassifier("separate").fit(IRIS, SPECIES).predict(IRIS * 1e200)
    with pytest.raises(TooLargeError, match="diagonal"):
        GaussianClassifier("separate").fit(np.zeros((1000, 1000)), np.arange(1000) % 200)


def test_water_against_normal_pokemon(course_data):
    table = np.genfromtxt(course_data / "Pokemon.csv", str, delimiter=",", comments=None, encoding="utf-8")[
        1:
    ]
    rows = table[(table[:, 0].astype(int) < 400) & np.isin(table[:, 2], ["Water", "Normal"])]
    model = GaussianClassifier().fit(rows[:, [7, 9]].astype(float), rows[:, 2])
    assert model.classes_.tolist() == ["Normal", "Water"]
    assert_allclose(model.priors_ * 140, [61, 79])
    assert_allclose(model.means_, [[55.6, 59.8], [75.0, 71.3]], atol=0.05)


@pytest.mark.parametrize("covariance", ["shared", "separate", "diagonal"])
def test_inputs_so_small_that_their_rounding_underflows(covariance):
    X, y = np.array([[0], [1], [3], [10], [11], [13]]) * 1e-315, [0, 0, 0, 1, 1, 1]
    assert GaussianClassifier(covariance).fit(X, y).predict(X).tolist() == y
