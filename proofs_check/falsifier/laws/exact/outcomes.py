"""Exact sums over a list of outcomes. A whole stretch of the list is settled at once where balls allow."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate
from typing import Any, TypeAlias, TypeVar

from flint import arb, fmpq

from proofs_check.falsifier.points import Point
from proofs_check.prover.checker import Budget, Expr
from proofs_check.prover.language import arithmetic
from proofs_check.prover.language.arithmetic import UndefinedError, Value
from proofs_check.prover.language.points import PRECISIONS, Truth, enclosure_at, truth_at

T = TypeVar("T")

Outcome: TypeAlias = tuple[Value, Point]
"""A chance above 0, and the statistics of the samples that have it."""

MOST_EXACT_BITS = 6000
"""Chances that would be longer fractions than this are balls."""

UNIT_INTERVAL = arb(0).union(arb(1))
"""The indicator of an event that cannot be decided, as at a tie between irrational numbers."""


def as_factors(weights: Iterable[Fraction], n: int) -> list[Value]:
    """The weights as fractions if a product of n of them is short, and otherwise as balls."""
    exact = [fmpq(*weight.as_integer_ratio()) for weight in weights]
    is_short = n * max(weight.height_bits() for weight in exact) <= MOST_EXACT_BITS
    return exact if is_short else [arb(weight) for weight in exact]


def stretches(settle: Callable[[int, int], T | None], first: int, last: int) -> Iterator[tuple[int, int, T]]:
    """Halve the range until ``settle`` has an answer for each piece. It must have one for a single place."""
    if (answer := settle(first, last)) is not None:
        yield first, last, answer
    else:
        middle = (first + last) // 2
        yield from stretches(settle, first, middle)
        yield from stretches(settle, middle + 1, last)


def indicator(event: Expr, point: Point, is_single: bool, budget: Budget) -> Value | None:
    """1 or 0 if the event surely holds or fails. Otherwise None, or for a single outcome a ball."""
    budget.poll()
    truth = truth_at(event, point, budget, PRECISIONS if is_single else PRECISIONS[:1])
    if truth is Truth.UNDEFINED:
        raise UndefinedError("an event that has no truth value for some sample")
    if truth is Truth.UNKNOWN:
        return UNIT_INTERVAL if is_single else None
    return fmpq(1) if truth is Truth.TRUE else fmpq(0)


def measure(call: Expr, point: Point, outcomes: Iterable[Outcome], budget: Budget) -> Value:
    """P or E, whichever the call asks for."""
    return (probability if call.name == "P" else expectation)(call.args[0], point, outcomes, budget)


def probability(event: Expr, point: Point, outcomes: Iterable[Outcome], budget: Budget) -> Value:
    """P(event)."""
    names = sorted(event.variables.difference(point))
    listed = []
    for outcome in outcomes:
        budget.poll()
        listed.append(outcome)
    listed.sort(key=lambda outcome: [float(outcome[1][name]) for name in names])

    def settle(first: int, last: int) -> Value | None:
        ranges = {name: _hull([each[name] for _, each in listed[first : last + 1]]) for name in names}
        return indicator(event, point | ranges, first == last, budget)

    total = fmpq(0)
    for first, last, holds in stretches(settle, 0, len(listed) - 1):
        total += arithmetic.multiply(holds, sum(chance for chance, _ in listed[first : last + 1]))
    return total


def expectation(expr: Expr, point: Point, outcomes: Iterable[Outcome], budget: Budget) -> Value:
    """E(expr)."""
    total = fmpq(0)
    for chance, statistics in outcomes:
        budget.poll()
        value = enclosure_at(expr, point | statistics, budget)
        total = arithmetic.add(total, arithmetic.multiply(chance, value))
    return total


def _hull(values: list[Any]) -> Value:
    """A ball that holds them all, or their common value."""
    return values[0] if all(value == values[0] for value in values) else reduce(arb.union, map(arb, values))


def count_vectors(draws: int, atoms: int) -> Iterator[tuple[int, ...]]:
    """Every way to share the draws among the atoms."""
    if atoms == 1:
        yield (draws,)
        return
    for first in range(draws + 1):
        for rest in count_vectors(draws - first, atoms - 1):
            yield first, *rest


def multinomial(counts: Sequence[int]) -> int:
    """In how many orders the draws can come, if each atom has its count of them."""
    return math.prod(map(math.comb, accumulate(counts), counts))
