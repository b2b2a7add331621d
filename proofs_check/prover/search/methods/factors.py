"""The sign of a product or a quotient, from those of its factors."""

from collections.abc import Iterator

from proofs_check.prover.checker import Certificate, mul, node
from proofs_check.prover.search.building import ROUTINE, have
from proofs_check.prover.search.polynomials import factored, quotient, signed
from proofs_check.prover.search.sketches import HOLE, by_cases, by_form, first, routinely
from proofs_check.prover.search.state import ProofState


def denominators(state: ProofState) -> Iterator[Certificate]:
    """Make it evident that the denominator is positive."""
    if state.known.holds(state.bottom.tree > 0):
        return
    signs = []
    for factor, count in state.bottom.factors[1]:
        sign = state.sign(factor.tree)
        if not sign and count % 2:
            yield routinely([node("!=", 0, factor.tree)], by_cases(factor.tree < 0, factor.tree > 0))
            return
        signs.append(signed(sign, factor).tree > 0 if sign else node("!=", 0, factor.tree))
    yield routinely(signs, have(state.bottom.tree > 0, by_form(factored(state.bottom)), HOLE, ROUTINE))


def numerators(state: ProofState) -> Iterator[Certificate]:
    content, factors = state.top.factors
    if len(factors) == 1 and factors[0][1] == 1 and (state.bottom.value == 1 or not state.is_algebraic):
        return
    if not factors:
        return
    factors = sorted(factors, key=lambda each: each[0].tree.size)
    claims, parts = [], []
    for factor, count in factors:
        sign = state.sign(factor.tree)
        if not sign and count % 2:
            if len(factors) > 1:
                yield by_cases(factor.tree >= 0, factor.tree < 0)
            return
        part = signed(sign, factor)
        content *= (sign or 1) ** count
        if factor is factors[-1][0] and count == 1 and not state.is_algebraic:
            part = quotient(part, state.bottom)  # Kept as it was written, it has the simpler derivative.
            parts.append(state.bottom.tree)
        if count % 2 or state.is_strict:
            claims.append(state.claim(part.tree) if sign else node("!=", 0, part.tree))
        parts.append(part.tree if count == 1 else part.tree**count)
    claims = [claim for claim in claims if not state.known.holds(claim)]
    yield first(claims, state.by_numerator(mul(content, *parts), "by factoring"))
