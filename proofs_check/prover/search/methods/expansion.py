"""A polynomial in one unknown, written in powers of its distances from its bounds, or as a square."""

from collections.abc import Iterable, Iterator
from itertools import islice, product
from math import comb

from proofs_check.prover.checker import CaseSplit, Certificate, Expr, add, mul
from proofs_check.prover.checker.ratios import Ratio
from proofs_check.prover.search.polynomials import coefficients, generators
from proofs_check.prover.search.sketches import HOLE, first, routinely
from proofs_check.prover.search.state import KnownBound, ProofState, stating

MAX_SKETCHES = 2
MAX_TERMS = 300
MAX_BERNSTEIN_DEGREE = 12


def about_constants(state: ProofState) -> Iterator[Certificate]:
    return islice(_expansions(state, with_variables=False), MAX_SKETCHES)


def about_other_bounds(state: ProofState) -> Iterator[Certificate]:
    return islice(_expansions(state, with_variables=True), MAX_SKETCHES + 1)


def completed_square(state: ProofState) -> Iterator[Certificate]:
    for x, found in _polynomials(state):
        if len(found) == 3:
            c, b, a = (each.tree for each in found)
            rest = state.known.simplified(c - b**2 / (4 * a))
            if state.seems(a > 0) and state.seems(state.claim(rest)):
                square = a * state.known.simplified(x + b / (2 * a)) ** 2
                then = state.by_numerator(square + rest, "by completing the square")
                yield routinely([a > 0], first([state.claim(rest)], then))
                return


def _polynomials(state: ProofState) -> Iterator[tuple[Expr, list[Ratio]]]:
    if len(state.top.top) <= MAX_TERMS and "sum" not in state.top.tree.ops:
        for place, x in enumerate(generators(state.top)):
            if x.variables and (found := coefficients(state.top, place)):
                yield x, found


def _expansions(state: ProofState, with_variables: bool) -> Iterator[Certificate]:
    for x, found in _polynomials(state):
        bounds = [bound for bound in state.bounds(x) if _is_simpler(state, bound)]
        pairs = [(a, b) for a, b in product(bounds, bounds) if a.side > b.side]
        for chosen in [*((bound,) for bound in bounds), *pairs]:
            if any(bound.value.variables or bound.proof is HOLE for bound in chosen) == with_variables:
                expand = _taylor if len(chosen) == 1 else _bernstein
                if sketch := expand(state, [each.tree for each in found], *chosen):
                    yield stating(chosen, sketch)
                    break


def _is_simpler(state: ProofState, bound: KnownBound) -> bool:
    return bound.unknown not in bound.value.parts()


def _taylor(state: ProofState, polynomial: list[Expr], bound: KnownBound) -> Certificate | None:
    """In powers of the distance from one bound."""

    def coefficient(k: int) -> Expr:
        higher = enumerate(polynomial[k:], start=k)
        return add(*(comb(j, k) * bound.side**k * c * bound.value ** (j - k) for j, c in higher))

    distance = bound.formula.gap
    shifted = [coefficient(k) for k in range(len(polynomial))]
    if not all(state.seems(c >= 0) for c in shifted):
        return None
    shifted = [state.known.simplified(c) for c in shifted]
    strict = _positive_places(state, shifted, range(len(shifted)) if bound.is_strict else [0])
    if strict is None:
        return None
    form = add(*(c * distance**k if k else c for k, c in enumerate(shifted) if c.op != "number" or c.value))
    return first(_claims(state, shifted, strict), state.by_numerator(form))


def _bernstein(
    state: ProofState, polynomial: list[Expr], low: KnownBound, high: KnownBound
) -> Certificate | None:
    """With x = (u high + v low) / (u + v), where u and v are the distances from the two bounds."""
    degree, width = len(polynomial) - 1, high.value - low.value
    if degree > MAX_BERNSTEIN_DEGREE or not state.seems(width > 0):
        return None

    def weight(k: int) -> Expr:
        terms = (
            comb(j, i) * comb(degree - j, k - i) * c * high.value**i * low.value ** (j - i)
            for j, c in enumerate(polynomial)
            for i in range(min(j, k) + 1)
        )
        return add(*terms)

    weights = [weight(k) for k in range(degree + 1)]
    if not all(state.seems(c >= 0) for c in weights):
        return None
    weights = [state.known.simplified(c) for c in weights]
    closed_ends = [k for k, bound in ((0, low), (degree, high)) if not bound.is_strict]
    strict = (
        closed_ends
        if closed_ends and state.is_strict
        else _positive_places(state, weights, range(degree + 1))
    )
    if strict is None:
        return None
    u, v = low.formula.gap, high.formula.gap
    then = state.by_numerator(
        add(*(mul(c, u**k, v ** (degree - k)) for k, c in enumerate(weights))) / width**degree
    )
    if len(strict) == 2:
        then = Certificate(CaseSplit((v > 0, v <= 0)), (then, routinely([u > 0], then)))
    return routinely([width > 0], first(_claims(state, weights, strict), then))


def _positive_places(state: ProofState, weights: list[Expr], places: Iterable[int]) -> list[int] | None:
    """The place of a weight that seems positive, if the conclusion needs one."""
    if not state.is_strict:
        return []
    hopeful = [k for k in places if state.seems(weights[k] > 0)]
    evident = [k for k in hopeful if state.known.holds(weights[k] > 0)]
    return (evident or hopeful)[:1] or None


def _claims(state: ProofState, weights: list[Expr], strict: list[int]) -> list[Expr]:
    claims = (c > 0 if k in strict else c >= 0 for k, c in enumerate(weights))
    return [claim for claim in claims if not state.known.holds(claim)]
