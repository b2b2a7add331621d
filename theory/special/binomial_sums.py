"""Partial sums of the binomial theorem, exactly."""

from typing import Any

from theory.support.errors import TooLargeError
from theory.support.integers import integers_for

MAX_BITS = 2**24
"""No exact sum is started whose working numbers could grow longer than this."""


def binomial_sum(n: int, k: int, heads: int = 1, tails: int = 1) -> int:
    """The sum over i < k of C(n, i) heads^i tails^(n - i), for ``tails`` > 0.

    The ratio of consecutive terms is a short fraction, so binary splitting adds them in nearly
    linear time. If most terms are wanted, the others are subtracted from (heads + tails)^n.

    >>> binomial_sum(4, 3)
    11
    """
    k = min(max(k, 0), n + 1)
    terms = min(k, n + 1 - k) if heads else k
    power_bits = n * (heads + tails - 1).bit_length() if tails > 1 or terms < k else 0
    bits = power_bits + terms * (n * max(heads, tails)).bit_length()
    if bits > MAX_BITS:
        raise TooLargeError(f"an exact sum of {k:,} binomial terms for n = {n:,} is too long")
    integer = integers_for(bits)
    if terms < k:
        return int(integer(heads + tails) ** n) - binomial_sum(n, terms, tails, heads)
    if k == 0:
        return 0

    def split(low: int, high: int) -> tuple[Any, Any, Any]:
        """(p, q, s): in units of term ``low``, term ``high`` is p / q and those before it add to s / q."""
        if high - low <= 16:
            p, q, s = 1, 1, 0
            for i in range(low, high):
                s = (s + p) * (i + 1) * tails
                p *= (n - i) * heads
                q *= (i + 1) * tails
            return integer(p), integer(q), integer(s)
        middle = (low + high) // 2
        p1, q1, s1 = split(low, middle)
        p2, q2, s2 = split(middle, high)
        return p1 * p2, q1 * q2, s1 * q2 + p1 * s2

    first_term = integer(tails) ** n if tails > 1 else 1
    _, q, s = split(0, k)
    return int(first_term * s // q)
