"""n flips of a coin, exactly. Formulas are in ``heads`` and ``tails``, and a point has ``n`` and ``bias``."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz

from proofs_check.falsifier.laws.exact.outcomes import UNIT_INTERVAL, as_factors, indicator, stretches
from proofs_check.falsifier.points import Point
from proofs_check.prover.checker import Budget, Expr
from proofs_check.prover.language import arithmetic
from proofs_check.prover.language.arithmetic import ImpreciseError, Value
from proofs_check.prover.language.points import PRECISIONS, enclosure_at

NEGLIGIBLE = arb("1e-40")
"""Terms that add up to less than this are enclosed in a ball together."""

BLOCKS_PER_DEVIATION = 500
"""A long tail is added up in blocks of terms, so many to a standard deviation."""


class Binomial:
    """The law of the number of heads."""

    def __init__(self, n: int, bias: Fraction) -> None:
        self.n = n
        self.p, self.q = as_factors([bias, 1 - bias], n)
        self.least = n if bias == 1 else 0
        self.most = 0 if bias == 0 else n
        self.mode = min(math.floor((n + 1) * bias), n)
        self._block = max(1, math.isqrt(math.floor(n * bias * (1 - bias))) // BLOCKS_PER_DEVIATION)

    def chance(self, heads: int) -> Value:
        """P(exactly so many heads)."""
        tails = self.n - heads
        if isinstance(self.p, fmpq):
            return fmpz.bin_uiui(self.n, heads) * self.p**heads * self.q**tails
        log_ways = arb(self.n + 1).lgamma() - arb(heads + 1).lgamma() - arb(tails + 1).lgamma()
        return log_ways.exp() * self.p**heads * self.q**tails

    def between(self, first: int, last: int) -> Value:
        """P(first <= heads <= last)."""
        if first <= self.least and last >= self.most:
            return fmpq(1)
        if isinstance(self.p, fmpq) or first >= last:
            return sum(map(self.chance, range(first, last + 1)), fmpq(0))
        if first > self.mode:
            return self._falling_sum(first, last, step=1)
        if last < self.mode:
            return self._falling_sum(last, first, step=-1)
        return 1 - self.between(0, first - 1) - self.between(last + 1, self.n)

    def at_most_between(self, first: int, last: int) -> Value:
        """A quick upper limit on P(first <= heads <= last)."""
        return (last - first + 1) * self.chance(min(max(self.mode, first), last))

    def _falling_sum(self, start: int, end: int, step: int) -> Value:
        """The chances from ``start`` to ``end``, going away from the mode.

        The ratio of each term to the one before keeps falling. So a block of terms lies between the
        geometric series that have its first ratio and its last.
        """
        total = arb(0)
        for heads in range(start, end + step, step * self._block):
            left = abs(end - heads) + 1
            term = self.chance(heads)
            if term * left < NEGLIGIBLE * total:
                return total + term * left * UNIT_INTERVAL
            length = min(self._block, left)
            ratios = (self._ratio(heads, step), self._ratio(heads + step * (length - 1), step))
            total += term * arb.union(*((1 - ratio**length) / (1 - ratio) for ratio in ratios))
        return total

    def _ratio(self, heads: int, step: int) -> Value:
        if step > 0:
            return (self.n - heads) * self.p / ((heads + 1) * self.q)
        return heads * self.q / ((self.n - heads + 1) * self.p)


def probability(event: Expr, point: Point, budget: Budget) -> Value:
    """P(event)."""
    law = Binomial(point["n"], point["bias"])
    return sum(
        (holds * law.between(first, last) for first, last, holds in _runs(event, point, law, budget)), fmpq(0)
    )


def probability_ever(event: Expr, point: Point, budget: Budget) -> Value:
    """The chance that the event holds after some flip from 1 to n."""
    p, q = as_factors([point["bias"], 1 - point["bias"]], point["n"])
    polynomial = fmpq_poly if isinstance(p, fmpq) else arb_poly
    waiting = polynomial([1])  # The coefficient of x^h is the chance of h heads, with the event not yet met.
    met: Value = fmpq(0)
    for t in range(1, point["n"] + 1):
        waiting *= polynomial([q, p])
        for first, last, holds in _runs(event, point, Binomial(t, point["bias"]), budget):
            if not holds == 1:
                raise ImpreciseError
            leaving = waiting.truncate(last + 1).right_shift(first)
            met += leaving(1)
            waiting = waiting.truncate(first) + waiting.right_shift(last + 1).left_shift(last + 1)
    return met


def _runs(event: Expr, point: Point, law: Binomial, budget: Budget) -> Iterator[tuple[int, int, Value]]:
    """The runs of heads on which the event holds, or may hold, each with the event's indicator."""

    def settle(first: int, last: int) -> Value | None:
        return indicator(event, point | _counts(first, last, law.n), first == last, budget)

    in_order = stretches(settle, law.least, law.most)
    for (fails, _), group in groupby(in_order, key=lambda piece: (piece[2] == 0, piece[2] == 1)):
        pieces = list(group)
        if not fails:
            yield pieces[0][0], pieces[-1][1], pieces[0][2]


def expectation(expr: Expr, point: Point, budget: Budget) -> Value:
    """E(expr)."""
    law = Binomial(point["n"], point["bias"])

    def contribution(first: int, last: int) -> Value | None:
        budget.poll()
        at = point | _counts(first, last, law.n)
        if first == last:
            return arithmetic.multiply(law.chance(first), enclosure_at(expr, at, budget))
        try:
            value = enclosure_at(expr, at, budget, PRECISIONS[:1])
        except ImpreciseError:
            return None
        if not isinstance(value, arb):
            return value if value == 0 else arithmetic.multiply(law.between(first, last), value)
        rough = value * law.at_most_between(first, last) * UNIT_INTERVAL
        return rough if isinstance(law.p, arb) and abs(rough) < NEGLIGIBLE else None

    total = fmpq(0)
    for _, _, part in stretches(contribution, law.least, law.most):
        total = arithmetic.add(total, part)
    return total


def _counts(first: int, last: int, flips: int) -> Point:
    """The heads and tails of one outcome, or balls that hold those of a range of outcomes."""
    heads = fmpq(first) if first == last else arb(first).union(arb(last))
    return {"heads": heads, "tails": flips - heads}
