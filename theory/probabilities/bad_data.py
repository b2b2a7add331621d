"""P(BAD): the chance that |E_in - E_out| exceeds eps for some hypothesis of a set."""

import math
from fractions import Fraction
from itertools import accumulate, combinations, pairwise
from typing import TypeAlias

import numpy as np

from theory.hypothesis_sets.base import HypothesisSet
from theory.hypothesis_sets.finite import FiniteHypotheses, IndependentHypotheses
from theory.hypothesis_sets.line import Intervals, Rays
from theory.probabilities import deviation, order_statistics
from theory.probabilities.rough_order_statistics import log_tails
from theory.special.roots import least
from theory.support import arguments
from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import log_of, printable, quote, show
from theory.support.numbers import Number

Hypotheses: TypeAlias = HypothesisSet | IndependentHypotheses | FiniteHypotheses

MAX_N_IN_FLOATS = 10**6

MAX_SAMPLES = 500_000
"""The limit on the different samples over which overlapping hypotheses are enumerated."""


def bad_data_probability(hypotheses: Hypotheses, *, n: Number, eps: Number) -> Fraction:
    """Compute P(BAD) exactly: the chance that E_in and E_out differ by over ``eps`` for some hypothesis.

    For rays and intervals the inputs are continuous and there is no noise. The target may be any
    ray for rays, but must be constant for intervals. P(BAD) is then the tail of the
    Kolmogorov-Smirnov or the Kuiper statistic, which is found by Steck's determinant [2]_.

    Parameters
    ----------
    hypotheses : Rays, Intervals, IndependentHypotheses or FiniteHypotheses
        The hypothesis set.
    n : int
        The number of examples.
    eps : float or Fraction
        The tolerance, above 0.

    Returns
    -------
    Fraction
        The probability, for independent examples.

    Raises
    ------
    TooLargeError
        If the exact value would take too long, as for rays and intervals beyond n = 1,000.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.
    .. [2] G. P. Steck, "Rectangle probabilities for uniform order statistics and the probability that
       the empirical distribution function lies between two distribution functions", Annals of
       Mathematical Statistics, 1971.

    Examples
    --------
    >>> from theory import Rays, bad_data_probability
    >>> bad_data_probability(Rays(), n=5, eps=0.4)
    Fraction(193, 625)
    """
    return printable(_exactly(hypotheses, arguments.whole(n, "n"), arguments.positive(eps, "eps")))


def _exactly(hypotheses: Hypotheses, n: int, eps: Fraction) -> Fraction:
    match hypotheses:
        case Rays():
            return order_statistics.kolmogorov_smirnov_tail(n, eps)
        case Intervals():
            return order_statistics.kuiper_tail(n, eps)
        case IndependentHypotheses(rates=rates):
            bits = sum(m * n * (mu.denominator - 1).bit_length() for mu, m in rates.items())
            deviation.check_fraction_fits(bits)
            bad = {mu: deviation.deviation_probability(n=n, mu=mu, eps=eps) for mu in rates}
            return 1 - math.prod(((1 - bad[mu]) ** m for mu, m in rates.items()), start=Fraction(1))
        case FiniteHypotheses():
            return _over_all_samples(hypotheses, n, eps)
    raise InputError(
        f"an exact P(BAD) is known for rays, intervals and finite sets, not for {quote(hypotheses, 60)}"
    )


def log_bad_data_probability(hypotheses: Hypotheses, *, n: Number, eps: Number, exact: bool = True) -> float:
    """Compute the natural logarithm of P(BAD).

    For independent hypotheses it needs no exact fraction, so ``m`` and ``n`` may be huge.

    Parameters
    ----------
    hypotheses : Rays, Intervals, IndependentHypotheses or FiniteHypotheses
        The hypothesis set.
    n : int
        The number of examples.
    eps : float or Fraction
        The tolerance, above 0.
    exact : bool, default True
        If false, rays and intervals are computed in floats, to about nine digits, and ``n`` may be up to
        a million.

    Returns
    -------
    float
        The logarithm of :func:`bad_data_probability`.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> from theory import IndependentHypotheses, log_bad_data_probability
    >>> round(log_bad_data_probability(IndependentHypotheses(m=10**9), n=10**6, eps=0.1), 2)
    -20120.52
    """
    if not arguments.flag(exact, "exact") and isinstance(hypotheses, Rays | Intervals):
        size = arguments.whole(n, "n", most=MAX_N_IN_FLOATS)
        return _log_in_floats(hypotheses, size, arguments.positive(eps, "eps"))
    if not isinstance(hypotheses, IndependentHypotheses):
        return log_of(bad_data_probability(hypotheses, n=n, eps=eps))
    # P(BAD) = 1 - exp(-hazard), and each hypothesis adds -log(1 - p) to the hazard.
    # Below e^-40, a probability equals its hazard to all the digits of a float.
    log_hazard = -math.inf
    for mu, m in hypotheses.rates.items():
        log_p = deviation.log_deviation_probability(n=n, mu=mu, eps=eps)
        if log_p == 0:
            return 0.0
        log_hazard_of_one = log_p if log_p < -40 else math.log(-_log_one_minus_exp(log_p))
        log_hazard = float(np.logaddexp(log_hazard, math.log(m) + log_hazard_of_one))
    return log_hazard if log_hazard < -40 else _log_one_minus_exp(-math.exp(log_hazard))


def _log_in_floats(hypotheses: Rays | Intervals, n: int, eps: Fraction) -> float:
    if eps >= 1:
        return -math.inf
    if n <= 100 or eps > 0.999:  # Near 1, rounding eps would spoil 1 - eps.
        return log_of(_exactly(hypotheses, n, eps))
    if n * eps**2 <= 4 and n**2 * eps > 10**7:
        raise TooLargeError("where n eps^2 is at most 4, n^2 eps must be at most 1e7")
    return float(
        log_tails(np.array([n], float), np.array([eps], float), isinstance(hypotheses, Intervals))[0]
    )


def bad_data_tolerance(hypotheses: Hypotheses, *, n: Number, delta: Number, decimals: int = 4) -> Fraction:
    """Find the least eps with P(BAD) <= ``delta``, which is a quantile of the largest gap.

    Parameters
    ----------
    hypotheses : Rays, Intervals, IndependentHypotheses or FiniteHypotheses
        The hypothesis set.
    n : int
        The number of examples.
    delta : float or Fraction
        The probability of failure, strictly between 0 and 1.
    decimals : int, default 4
        The number of decimal places, at most 12, to which eps is rounded up.

    Returns
    -------
    Fraction
        The tolerance.

    See Also
    --------
    bad_data_probability : The function that is inverted.
    Bound.tolerance : The tolerance that a bound promises.

    Examples
    --------
    >>> from theory import Rays, bad_data_tolerance
    >>> float(bad_data_tolerance(Rays(), n=100, delta=0.05))
    0.1341
    """
    limit = arguments.open_probability(delta, "delta")
    steps = 10 ** arguments.whole(decimals, "decimals", most=12)

    def is_too_small(step: int) -> bool:
        return bad_data_probability(hypotheses, n=n, eps=Fraction(step, steps)) > limit

    return Fraction(least(is_too_small, 0, steps), steps)


def _log_one_minus_exp(x: float) -> float:
    return math.log(-math.expm1(x)) if x > -1 else math.log1p(-math.exp(x))


def _over_all_samples(hypotheses: FiniteHypotheses, n: int, eps: Fraction) -> Fraction:
    """Add the multinomial probabilities of the bad ways to share n draws among the inputs."""
    weights = hypotheses.weights
    if n > 10_000 or math.comb(n + len(weights) - 1, n) > MAX_SAMPLES:
        raise TooLargeError(
            f"{show(n)} draws from {len(weights)} inputs make too many different samples to "
            f"enumerate (the limits are {MAX_SAMPLES:,} samples and 10,000 draws); simulate instead"
        )
    low, high = np.array([deviation.tolerated_heads(n, mu, eps) for mu in hypotheses.e_out]).T
    slots = n + len(weights) - 1  # Stars and bars: n draws, and a bar between each two inputs.
    ways = 0
    for bars in combinations(range(slots), len(weights) - 1):
        counts = [right - left - 1 for left, right in pairwise((-1, *bars, slots))]
        errors = hypotheses.errors @ counts
        if ((errors < low) | (errors > high)).any():
            orders = math.prod(map(math.comb, accumulate(counts), counts))
            ways += orders * math.prod(map(pow, weights, counts))
    return Fraction(ways, sum(weights) ** n)
