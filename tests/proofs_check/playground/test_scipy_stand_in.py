"""The real SciPy is the oracle."""

from itertools import product

import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose, assert_array_equal

from proofs_check.playground.scipy_stand_in import optimize, spatial, special

pytestmark = pytest.mark.filterwarnings("error")

EDGES = [0.0, 1e-300, 0.5, 1.0, 2.0, np.inf, np.nan]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_as_scipy(name, *arguments, rtol=1e-12, atol=1e-300):
    ours, theirs = getattr(special, name), getattr(scipy.special, name)
    assert_allclose(ours(*arguments), theirs(*arguments), rtol=rtol, atol=atol)
    first = [np.ravel(each)[0].item() for each in arguments]
    assert isinstance(ours(*first), float)
    assert_allclose(ours(*first), theirs(*first), rtol=rtol, atol=atol)


@pytest.mark.parametrize("name", ["xlogy", "xlog1py", "rel_entr"])
def test_products_with_logarithms(name, rng):
    x = rng.random(200)
    assert_as_scipy(name, x, rng.random((3, 200)))
    assert_as_scipy(name, x, x * (1 + 1e-9), rtol=1e-6)
    assert_as_scipy(name, *np.array(list(product([0, -1, -0.5, 0.5, 1, np.nan], repeat=2))).T)


def test_the_logarithm_of_gamma(rng):
    x = np.r_[EDGES, np.arange(1, 200), rng.uniform(-5, 40, 500), 10 ** rng.uniform(-9, 18, 500)]
    assert_as_scipy("gammaln", np.r_[x, -3].reshape(-1, 1), rtol=1e-14, atol=1e-14)
    assert special.gammaln([1, 2]).tolist() == [0, 0]
    assert special.gammaln(np.zeros((0, 3))).shape == (0, 3)


def test_binomial_coefficients(rng):
    n, k = np.indices((30, 35))
    assert_array_equal(special.binom(n, k - 1), scipy.special.binom(n, k - 1).round())
    assert_as_scipy("binom", rng.integers(100, 10_000, 500), rng.integers(100, size=500), rtol=1e-10)


@pytest.mark.parametrize("name", ["ndtr", "log_ndtr"])
def test_the_normal_distribution(name, rng):
    x = np.r_[EDGES, rng.uniform(0, 45, 500), 10 ** rng.uniform(-9, 9, 100)]
    assert_as_scipy(name, np.array([x, -x]))


@pytest.mark.parametrize("name", ["betainc", "betaincc"])
@pytest.mark.parametrize(("least", "most", "rtol"), [(0.5, 1e3, 1e-10), (1, 1e9, 1e-7)])
def test_the_beta_distribution_from_its_middle_to_its_far_tails(name, least, most, rtol, rng):
    a, b = least * (most / least) ** rng.random((2, 2000))
    deviations = rng.normal(size=2000) * rng.choice([0.1, 1, 10], 2000)
    x = scipy.special.expit(np.log(a / b) + deviations * np.sqrt(1 / a + 1 / b))
    assert_as_scipy(name, a, b, x, rtol=rtol, atol=1e-250)
    assert_as_scipy(name, np.ceil(a), np.ceil(b), x, rtol=rtol, atol=1e-250)


@pytest.mark.parametrize("name", ["betainc", "betaincc"])
def test_the_beta_distribution_at_its_edges(name):
    assert_as_scipy(name, *np.array(list(product([1, 7.5, -1], [1, 10**12], [*EDGES, -1]))).T)


@pytest.mark.parametrize("df", [1, 2, 7, 100, 99_999, 10**12])
def test_students_quantiles(df):
    for p in (1e-30, 1e-10, 0.025, 0.25, 0.975):
        assert special.stdtrit(df, p) == pytest.approx(scipy.special.stdtrit(df, p), rel=1e-8)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_root_is_found_to_the_relative_tolerance(sign):
    root = optimize.brentq(lambda x: sign * (x**3 - 8e-30), 0, 1, xtol=1e-300, rtol=1e-6)
    assert root == pytest.approx(2e-10, rel=1e-6, abs=0)


@pytest.mark.parametrize("shape", [(1, 1), (30, 8), (8, 30), (40, 300)])
def test_nonnegative_least_squares(shape, rng):
    for _ in range(10):
        sparse = rng.integers(-2, 3, shape) * (rng.random(shape) < 0.3) * 1.0
        for matrix in (rng.normal(size=shape), np.hstack([sparse, sparse]), rng.random(shape)):
            solvable = matrix @ (rng.random(matrix.shape[1]) < 0.1)
            for target in (solvable, rng.normal(size=len(matrix))):
                weights, residual = optimize.nnls(matrix, target, maxiter=3000)
                best = scipy.optimize.lsq_linear(matrix, target, (0, np.inf), method="bvls", tol=1e-13)
                assert weights.min() >= 0
                assert np.count_nonzero(weights) <= len(matrix)
                assert residual == pytest.approx(np.linalg.norm(matrix @ weights - target))
                assert residual == pytest.approx(np.linalg.norm(best.fun), abs=1e-9)


def test_nonnegative_least_squares_gives_up():
    with pytest.raises(RuntimeError):
        optimize.nnls(np.eye(5), np.ones(5), maxiter=3)


@pytest.mark.parametrize(("dim", "count", "side"), [(2, 3000, 60), (3, 20, 3), (3, 2000, 25), (4, 300, 5)])
def test_the_facets_of_turned_lattice_points(dim, count, side, rng):
    def facets(hull):
        heights = hull.equations[:, :-1] @ points.T + hull.equations[:, -1:]
        assert heights.max() < 1e-9
        return {row.tobytes() for row in heights > -1e-6}

    for _ in range(5):
        turn = np.linalg.qr(rng.normal(size=(dim, dim)))[0]
        points = rng.integers(side, size=(count, dim)) @ turn
        assert facets(spatial.ConvexHull(points)) == facets(scipy.spatial.ConvexHull(points))


def test_flat_points_have_no_hull():
    with pytest.raises(spatial.QhullError):
        spatial.ConvexHull(np.array([[0.0, 0], [1, 1], [3, 3]]))
