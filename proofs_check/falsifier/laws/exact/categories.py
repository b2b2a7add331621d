"""The exact outcomes of n draws from a categorical law."""

import math
from collections.abc import Callable, Iterator, Set
from fractions import Fraction
from functools import cache
from typing import Any

from flint import fmpq

from proofs_check.falsifier.laws.exact import patterns
from proofs_check.falsifier.laws.exact.outcomes import Outcome, as_factors, count_vectors, multinomial
from proofs_check.falsifier.laws.floats.categories import MISSING, check_size, detail_for, is_uniform_l1
from proofs_check.falsifier.points import Point
from proofs_check.prover.language import arithmetic


def split_weights(point: Point) -> tuple[list[Fraction], Fraction, int]:
    """The weights that are singled out, the weight of each other category, and how many those are."""
    *singled_out, rest = point["weights"]
    sharers = point["k"] - len(singled_out)
    return singled_out, rest / sharers, sharers


def listed(names: Set[str], point: Point) -> Iterator[Outcome]:
    """The outcomes, with statistics of which at least those among the names are right."""
    n = point["n"]
    singled_out, shared_weight, sharers = split_weights(point)
    weights = [*filter(None, singled_out), shared_weight]
    if is_uniform_l1(names, len(weights)) and sharers >= n:  # The distance is twice the missing mass.
        yield from ((chance, {"l1": 2 * each["missing"]}) for chance, each in listed(MISSING, point))
        return
    check_size(names, n, len(weights), sharers + len(weights) - 1)
    if is_uniform_l1(names, len(weights)):
        yield from ((chance, {"l1": l1}) for chance, l1 in patterns.uniform_l1(n, sharers))
        return
    factors = as_factors(weights, n)
    *others, shared = (fmpq(*weight.as_integer_ratio()) for weight in weights)
    patterns_of = cache(lambda draws: list(patterns.patterns(draws, sharers, detail_for(names))))
    for counts in count_vectors(n, len(weights)):
        chance = multinomial(counts) * math.prod(map(pow, factors, counts))
        singles = [(weight, count, 1) for weight, count in zip(others, counts, strict=False)]
        for with_count, ways in patterns_of(counts[-1]):
            if ways:
                seen = [(shared, count, how_many) for count, how_many in with_count.items()]
                unseen = (shared, 0, sharers - with_count.total())
                yield chance * ways, _statistics(names, n, [*singles, *seen, unseen])


def _statistics(names: Set[str], n: int, categories: list[tuple[fmpq, int, int]]) -> Point:
    """Each entry of ``categories`` has a weight, a count, and how many categories have both."""
    rows = [(p, count, fmpq(count, n), times) for p, count, times in categories if times]
    statistics: dict[str, Callable[[], Any]] = {
        "l1": lambda: sum(times * abs(share - p) for p, _, share, times in rows),
        "linf": lambda: max(abs(share - p) for p, _, share, _ in rows),
        "divergence": lambda: sum(
            times * share * arithmetic.log(share / p) for p, _, share, times in rows if share
        ),
        "missing": lambda: sum(times * p for p, count, _, times in rows if count == 0),
        "singletons": lambda: sum(times for _, count, _, times in rows if count == 1),
        "distinct": lambda: sum(times for _, count, _, times in rows if count > 0),
    }
    return {name: fmpq(0) + compute() for name, compute in statistics.items() if name in names}
