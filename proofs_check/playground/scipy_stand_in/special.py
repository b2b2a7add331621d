"""Special functions of real numbers or arrays. Like SciPy's, they give NaN or infinity and do not warn."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from theory.special.log_binomials import deviance
from theory.support.arrays import Reals

from .optimize import brentq

_LOG_SQRT_2PI = math.log(2 * math.pi) / 2

_STIRLING_FROM = 20
"""From here on, Stirling's series is accurate to the last digit."""

# The double exponential rule for integrals from 0 to infinity, of Takahasi and Mori (1974).
_STEP = 0.08
_GRID = np.arange(-3.4, 4.4, _STEP)
_NODES = np.exp(_GRID - np.exp(-_GRID))
_WEIGHTS = _STEP * _NODES * (1 + np.exp(-_GRID))


@np.errstate(all="ignore")
def xlogy(x: Reals, y: Reals) -> Reals:
    """x log(y), which is 0 at x = 0."""
    return np.where((x == 0) & ~np.isnan(y), 0, x * np.log(y))[()]


@np.errstate(all="ignore")
def xlog1py(x: Reals, y: Reals) -> Reals:
    """x log(1 + y), which is 0 at x = 0."""
    return np.where((x == 0) & ~np.isnan(y), 0, x * np.log1p(y))[()]


@np.errstate(all="ignore")
def rel_entr(x: Reals, y: Reals) -> Reals:
    """x log(x / y), which is 0 at x = 0, and infinite if x or y is negative."""
    log_ratio = np.where(abs(x - y) < y / 2, np.log1p(np.divide(x - y, y)), np.log(x) - np.log(y))
    return np.select([np.isnan(x + y), (x < 0) | (y < 0), x == 0], [np.nan, np.inf, 0], x * log_ratio)[()]


@np.errstate(all="ignore")
def gammaln(x: ArrayLike) -> Reals:
    """The logarithm of the absolute value of the gamma function."""
    z = np.asarray(x, float)
    log = np.asarray(_stirling(z) + _stirling_series(z))
    is_beyond_series = (z < _STIRLING_FROM) | (z == np.inf)
    log[is_beyond_series] = _elementwise(math.lgamma, z[is_beyond_series])
    return log[()]


@np.errstate(all="ignore")
def binom(n: Reals, k: Reals) -> Reals:
    """The binomial coefficient, for whole numbers n >= 0 and k."""
    return np.round(np.exp(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)))


def ndtr(x: Reals) -> Reals:
    """The standard normal distribution function."""
    return _elementwise(math.erfc, -x / math.sqrt(2)) / 2


@np.errstate(all="ignore")
def log_ndtr(x: Reals) -> Reals:
    """The logarithm of ``ndtr``. Where that underflows, the asymptotic series of Mills's ratio gives it."""
    tail = ndtr(-abs(x))
    mills_series = np.polyval([-945, 105, -15, 3, -1, 1], np.divide(1, x * x))
    far_left = np.log(mills_series / -x) - x * x / 2 - _LOG_SQRT_2PI
    return np.select([x > 0, x < -35], [np.log1p(-tail), far_left], np.log(tail))[()]


def betainc(a: Reals, b: Reals, x: Reals) -> Reals:
    """The probability that a Beta(a, b) variable is below x. Digits are lost if a or b is under 1/2."""
    return _beta_cdf(a, b, x, 1 - x)


def betaincc(a: Reals, b: Reals, x: Reals) -> Reals:
    """The probability that it is above x."""
    return _beta_cdf(b, a, 1 - x, x)


def stdtrit(df: float, p: float) -> float:
    """The quantile of Student's t distribution with ``df`` >= 1 degrees of freedom, for 0 < p < 1."""
    tail = min(p, 1 - p)

    def excess(log_t: float) -> float:
        odds = df * math.exp(-2 * log_t)
        return float(_beta_cdf(df / 2, 1 / 2, odds / (1 + odds), 1 / (1 + odds)) / 2 - tail)

    return math.copysign(math.exp(brentq(excess, -300, 300, xtol=1e-14, rtol=1e-15)), p - 1 / 2)


@np.errstate(all="ignore")
def _beta_cdf(a: Reals, b: Reals, x: Reals, y: Reals) -> Reals:
    """The caller supplies y = 1 - x too, since a subtraction would lose the digits of a small one."""
    a, b, x, y = np.broadcast_arrays(*(np.asarray(each, float) for each in (a, b, x, y)))
    is_below_mean = b * x <= a * y
    tail = _beta_lower_tail(*np.where(is_below_mean, [a, b, x, y], [b, a, y, x]))
    is_defined = (a > 0) & (b > 0) & (x >= 0) & (y >= 0)
    return np.where(is_defined, np.where(is_below_mean, tail, 1 - tail), np.nan)[()]


def _beta_lower_tail(a: Reals, b: Reals, x: Reals, y: Reals) -> Reals:
    """For x up to the mean: the integral of the density of the log odds, which has no singularity."""
    n = a + b
    excess = a * y - b * x
    log_peak = np.log(a * b / n) / 2 - _LOG_SQRT_2PI + _remainder(n) - _remainder(a) - _remainder(b)
    log_density = log_peak - deviance(a, excess, n * x) - deviance(b, -excess, n * y)
    # At log odds that are lower by u, the density is smaller by the factor exp(-decay).
    scale = 1 / (excess + np.sqrt(n * x * y))
    u = np.multiply.outer(_NODES, scale)
    decay = a * np.log1p(y * np.expm1(u)) + b * np.log1p(x * np.expm1(-u))
    integral = scale * np.tensordot(_WEIGHTS, np.exp(-decay), axes=1)
    return np.where(x > 0, np.exp(log_density + np.log(integral)), 0)


def _stirling(x: Reals) -> Reals:
    """Stirling's approximation of ``gammaln``."""
    return (x - 1 / 2) * np.log(x) - x + _LOG_SQRT_2PI


def _stirling_series(x: Reals) -> Reals:
    return np.polyval([1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12], 1 / (x * x)) / x


def _remainder(x: Reals) -> Reals:
    """What ``gammaln`` has beyond Stirling's approximation."""
    return np.where(x < _STIRLING_FROM, gammaln(x) - _stirling(x), _stirling_series(x))


def _elementwise(function: Callable[[float], float], x: ArrayLike) -> Reals:
    """A function of ``math``, called once for each distinct value. Poles and overflows give infinity."""

    def at(value: float) -> float:
        try:
            return function(value)
        except (ValueError, OverflowError):
            return math.inf

    values, places = np.unique(np.ravel(x), return_inverse=True)
    return np.array([at(value) for value in values.tolist()])[places].reshape(np.shape(x))[()]
