"""Writing a bound with few digits. It is rounded up, so that "at most" and "enough" stay true."""

import math
from fractions import Fraction

from proofs_check.report.chart import exp_text
from theory.guarantees.results import round_up
from theory.support.formatting import show

_NOISE = 1e-12
"""The relative error of a float that is no reason to round up."""


def probability_text(log_bound: float) -> str:
    """exp(log_bound), to three digits or as many as its logarithm holds.

    >>> probability_text(-2), probability_text(math.log(0.025)), probability_text(-math.inf)
    ('0.136', '0.025', '0')
    """
    if not abs(log_bound) < 1e13:
        return exp_text(log_bound)
    digits = min(3, 14 - len(str(int(abs(log_bound)))))
    power = math.floor(log_bound / math.log(10)) + 1 - digits
    leading = math.ceil(math.exp(log_bound - power * math.log(10)) * (1 - _NOISE))
    return exp_text(math.log(leading) + power * math.log(10))


def size_text(n: int) -> str:
    """A sample size, in full while it is readable.

    >>> size_text(1761), size_text(10**30 + 1)
    ('1,761', '1.00001e+30')
    """
    return show(n if n < 10**24 else round_up(Fraction(n), 6))
