"""Proving or refuting an elementary inequality."""

import time
from functools import reduce
from typing import Any

import numpy as np
import sympy
from sympy import oo

from proofs_check.falsifier import proving
from proofs_check.falsifier.domain import Domain, Point, Values
from proofs_check.falsifier.findings import Finding, exact_text, witness_at
from proofs_check.falsifier.hunt import Hunt
from proofs_check.falsifier.parser import Comparison, as_text, negative, parse_comparisons, parse_conditions
from proofs_check.prover import Range, Theorem, real
from proofs_check.prover.evaluation import sign_at
from proofs_check.prover.floats import estimate
from theory import InputError, arguments
from theory.numbers import Number

WHOLE = ("n", "k", "m")
MAX_VARIABLES = 8
SEARCH_SHARE = 0.25
"""Of the time. The prover has the rest."""


def prove(inequality: str, where: str | None = None, *, seconds: Number = 10) -> Finding:
    """Prove an inequality wherever ``where`` holds, or find a point at which it is false.

    The variables n, k and m, in either case, are whole numbers, and all others are real. Both sides
    must be defined. ``seconds`` counts CPU time.

    >>> print(prove("exp(x) >= 1 + x", where="x > 0").verdict)
    proved
    >>> prove("2^n >= n^2", where="n >= 1").witness
    {'n': 3}
    """
    budget, claims = arguments.seconds(seconds), parse_comparisons(as_text(inequality, "inequality"))
    conditions = parse_conditions(where)
    if any(claim.relation == "!=" for claim in claims):
        raise InputError("state an inequality with <, <=, > or >=, or an equation")
    symbols = sorted(set().union(*(c.gap.free_symbols for c in claims + conditions)), key=str)
    if len(symbols) > MAX_VARIABLES:
        raise InputError(f"there may be {MAX_VARIABLES} variables, not {len(symbols)}")
    spans = [Range(x, -oo, oo, integer=str(x).lower() in WHOLE) for x in symbols]
    domain = Domain(spans or [real(sympy.Dummy())], conditions)
    hunts = []
    for claim in claims:
        conjecture = _Inequality(claim, domain)
        hunts.append(hunt := Hunt(conjecture, seed=0, seconds=budget * SEARCH_SHARE / len(claims)))
        if (found := hunt.run()) is not None:
            return _refutation(str(inequality), claim, {x: found[x] for x in symbols})
    if not hunts[0].landscape.tally["points"]:
        return Finding(remarks=[f"No point was found that meets the conditions: {where}."])

    def each_claim(ranges: tuple[Range, ...]) -> list[Theorem]:
        return [proving.by_search(claim, ranges) for claim in claims]

    sides = [side for claim in claims for side in (claim.lhs, claim.rhs)]
    time_to_prove = budget * (1 - SEARCH_SHARE)
    if theorems := proving.prove_on(Domain(spans, conditions), sides, each_claim, time_to_prove):
        return Finding(theorems=theorems)
    points = sum(hunt.landscape.tally["points"] for hunt in hunts)
    searched = f"No counterexample among {points:,} points, and no proof."
    return Finding(searched=searched, remarks=[remark for hunt in hunts for remark in hunt.remarks()])


def _refutation(inequality: str, claim: Comparison, point: Point) -> Finding:
    at = " and ".join(f"{x} == {exact_text(value)}" for x, value in point.items()) or None
    line = f"import proofs_check; print(proofs_check.prove({inequality!r}, {at!r}))"
    return Finding(witness_at(point, lambda: claim.lhs, lambda: claim.rhs), reproduce=line)


class _Inequality:
    most_n, population, batch, jumps = 1, 300, 40, False
    clock = staticmethod(time.process_time)

    def __init__(self, claim: Comparison, domain: Domain) -> None:
        self.claim, self.domain = claim, domain
        subtracted = map(negative, sympy.Add.make_args(claim.lhs))
        self._terms = [*sympy.Add.make_args(claim.rhs), *subtracted]

    def logs(self, values: Values) -> tuple[Any, Any]:
        """The terms that work against the claim, and those that work for it."""
        nothing = np.full(next(iter(values.values())).shape, -np.inf)
        terms = [estimate(term, values) for term in self._terms]
        with np.errstate(invalid="ignore"):
            against, in_favor = (
                reduce(np.logaddexp, (np.where(t.sign == -side, -np.inf, t.log) for t in terms), nothing)
                for side in (-1, 1)
            )
        if self.claim.relation == "==":
            against, in_favor = np.maximum(against, in_favor), np.minimum(against, in_favor)
        both_zero = (against == -np.inf) & (in_favor == -np.inf)
        return np.where(both_zero, 0, against), np.where(both_zero, 0, np.minimum(in_favor, 1e300))

    def fails_at(self, point: Point) -> bool:
        return sign_at(self.claim.gap, point) not in (None, *self.claim.signs)
