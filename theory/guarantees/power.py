"""Sizes of test sets that earn their result with a stated probability, which is called the power."""

import math
from fractions import Fraction

import numpy as np

from theory.guarantees.methods import read_delta
from theory.special.roots import least
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import log_of, quote, show
from theory.support.numbers import Number, exact

MAX_ERRORS = 200_000
"""Sizes are tried one number of errors at a time, up to so many."""

MAX_DISAGREEMENTS = 10**6

MIN_DELTA = Fraction(1, 10**120)
"""SciPy's quantiles fail as their level nears the least float."""


def read_power(power: Number) -> float:
    """Check the probability with which a test set is to earn its result."""
    if not Fraction(1, 2) <= (value := exact(power, "power")) <= Fraction("0.999999999"):
        raise InputError(f"power must be a probability from 0.5 to 0.999999999, not {quote(power)}")
    return float(value)


def _quantile_level(delta: Fraction) -> float:
    if delta < MIN_DELTA:
        raise InputError(f"with a power, delta / m must be at least {show(MIN_DELTA)}")
    return float(delta)


def examples_for_power(limit: Fraction, e_out: Fraction, delta: Fraction, power: float) -> int:
    """The size from which on a model with the true error ``e_out`` earns the ``limit`` with that power.

    More examples allow more errors, one at a time. The power falls until the next error is allowed,
    so it is enough to look at the size just before each such step.
    """
    from scipy.stats import binom, nbinom

    level = _quantile_level(delta)
    if limit * 2**53 < 1:
        raise TooLargeError("that limit takes too many examples to be counted exactly")
    errors = np.arange(_errors_beyond_doubt(float(limit), float(e_out), delta, power) + 2)
    # At most k errors in n examples means that error k + 1 comes after example n.
    first_sizes = errors + 1 + nbinom.isf(level, errors + 1, float(limit))
    if not first_sizes[-1] < 2**53:
        raise TooLargeError("that power takes too many examples to be counted exactly")
    powers_just_before = binom.cdf(errors - 1, first_sizes - 1, float(e_out))
    return int(first_sizes[powers_just_before < power][-1])


def _errors_beyond_doubt(limit: float, e_out: float, delta: Fraction, power: float) -> int:
    """The errors allowed at a size from which on Chernoff's bound alone shows the power."""
    from scipy.special import rel_entr

    def divergences(mu: float) -> Floats:
        return np.asarray(rel_entr(rates, mu) + rel_entr(1 - rates, 1 - mu))

    rates = np.linspace(e_out, limit, 102)[1:-1]
    with np.errstate(divide="ignore", invalid="ignore"):
        sizes = np.maximum(-log_of(delta) / divergences(limit), -math.log1p(-power) / divergences(e_out))
    errors = limit * abs(sizes).min()
    if not errors <= MAX_ERRORS:
        raise TooLargeError(f"e_out is so near e_out_limit that a test set has over {MAX_ERRORS:,} errors")
    return math.ceil(float(errors))


def examples_to_compare(
    *, difference: Number, disagreement: Number, power: Number = 0.8, delta: Number = 0.05, m: Number = 1
) -> int:
    """Find how many examples :func:`certify_difference` needs to tell two classifiers apart.

    Parameters
    ----------
    difference : float
        By how much their true errors differ.
    disagreement : float
        The share of inputs on which exactly one of them errs. It is at least ``difference``.
    power : float, default 0.8
        The probability with which the interval is to show the better one.
    delta : float, default 0.05
        The probability that the interval fails, at most 0.5.
    m : int, default 1
        The number of pairs that will be compared on these examples.

    Returns
    -------
    int
        A number of examples that is enough, as is every larger one.

    See Also
    --------
    examples_needed : The same for one model's limit.

    Examples
    --------
    >>> from theory import examples_to_compare
    >>> examples_to_compare(difference=0.02, disagreement=0.1)
    2100
    """
    from scipy.stats import binom

    gap = arguments.open_probability(difference, "difference")
    share = arguments.probability(disagreement, "disagreement")
    if share < gap:
        raise InputError(f"errors that differ by {show(gap)} need a disagreement of at least as much")
    risk = read_delta(delta) / 2 / arguments.whole(m, "m")
    wanted = read_power(power)
    powers = _sign_test_powers(float((share + gap) / (2 * share)), risk, wanted)
    counts = np.arange(len(powers))

    def shortfall(n: int) -> float:
        """The number of disagreements is binomial, and beyond the table its last power holds."""
        beyond = binom.sf(counts[-1], n, float(share))
        return float(wanted - binom.pmf(counts, n, float(share)) @ powers - beyond * powers[-1])

    if (enough := math.ceil(2 * (len(powers) + 200) / share)) > 2**53:
        raise TooLargeError("that difference takes too many examples to be counted exactly")
    return least(shortfall, 0, enough)


def _sign_test_powers(wins: float, delta: Fraction, power: float) -> Floats:
    """For each number of disagreements, the least power of the sign test at that number or a larger one.

    The better model ``wins`` this share of them. The table ends where Hoeffding's inequality shows a
    power so high that it hardly matters.
    """
    from scipy.stats import binom

    level = _quantile_level(2 * delta) / 2  # The limit is on both sides together.
    miss = (1 - power) / 100
    reach = math.sqrt(-log_of(delta) / 2) + math.sqrt(-math.log(miss) / 2)
    if reach > (wins - 0.5) * math.sqrt(MAX_DISAGREEMENTS):
        raise TooLargeError(f"so small a difference takes over {MAX_DISAGREEMENTS:,} disagreements to show")
    counts = np.arange(math.ceil((reach / (wins - 0.5)) ** 2) + 1)
    # The test needs fewer losses than this. At an exact tie with delta, rounding goes against it.
    too_many_losses = binom.ppf(level * (1 - 1e-3), counts, 0.5)
    powers = np.minimum(binom.cdf(too_many_losses - 1, counts, 1 - wins), 1 - miss)
    return np.minimum.accumulate(powers[::-1])[::-1]
