"""What to divide a gap by, so that a logarithm stands alone and is gone from the derivative."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from proofs_check.prover.checker import (
    ONE,
    Certificate,
    Expr,
    RejectedError,
    add,
    derivative,
    exp,
    log,
    mul,
    unfolded,
)
from proofs_check.prover.checker.ratios import Ratio, constant, generator, power, times
from proofs_check.prover.search.building import have
from proofs_check.prover.search.methods.logarithms import gathered
from proofs_check.prover.search.polynomials import (
    coefficients,
    factored,
    generators,
    linear_in,
    numerator,
    quotient,
    signed,
)
from proofs_check.prover.search.sketches import by_form, routinely
from proofs_check.prover.search.state import ProofState

MAX_TERMS = 120


class Form(NamedTuple):
    """The gap is ``scale`` times ``tree``, whose derivative in the variable is ``slope``."""

    variable: Expr
    tree: Expr
    scale: Expr
    slope: Ratio

    def suffices(self, state: ProofState, proof: Certificate) -> Certificate:
        """The conclusion, from this proof that the tree has the right sign."""
        if self.tree is state.goal.conclusion.gap:
            return proof
        if self.scale is ONE:
            return have(state.claim(self.tree), proof, by_form(self.tree))
        return routinely(
            [self.scale > 0], have(state.claim(self.tree), proof, by_form(self.scale * self.tree))
        )


@lru_cache(maxsize=64)
def forms(state: ProofState) -> list[Form]:
    """Those with the simplest derivatives come first."""
    found = []
    for x in state.variables if len(state.top.top) <= MAX_TERMS else []:
        for scale in {each.tree: each for each in _scales(state, x)}.values():
            with suppress(RejectedError):
                tree = _as_written(state, x) if scale.value else quotient(state.gap, scale).tree
                slope = state.known.normal(derivative(tree, x.name))
                found.append(Form(x, tree, ONE if scale.value else factored(scale), slope))
    return sorted(found, key=_difficulty)


def _as_written(state: ProofState, x: Expr) -> Expr:
    """The gap in the user's own words if the checker can differentiate that, and else its normal form."""
    written = state.goal.conclusion.gap
    is_plain = written.variables == state.gap.tree.variables and written.size <= 2 * state.gap.tree.size
    with suppress(RejectedError):
        derivative(written, x.name)
        exponents = (part.args[1] for part in unfolded(written).parts() if part.op == "pow")
        if is_plain and all(exponent.op == "number" for exponent in exponents):
            return written
    return state.gap.tree


def _scales(state: ProofState, x: Expr) -> Iterator[Ratio]:
    yield constant(1)
    divisors = [constant(1)]
    for place, (atom, index) in enumerate(state.top.generators):
        if x.name in atom.variables and atom.op != "variable" and (found := coefficients(state.top, place)):
            highest = power(generator(atom, index), len(found) - 1)
            divisors.append(found[-1])
            if atom.op in ("exp", "root"):
                divisors += [highest, times(found[-1], highest), found[0]]
    for divisor in divisors:
        is_simple = not any(
            atom.op in ("log", "normal_cdf") and x.name in atom.variables for atom, _ in divisor.generators
        )
        if divisor.value != 0 and (is_simple or len(divisor.top) == 1) and (sign := state.sign(divisor.tree)):
            scale = _varying(state, quotient(signed(sign, divisor), state.bottom), x)
            if scale.value is None and state.seems(scale.tree > 0):
                yield scale


def _varying(state: ProofState, scale: Ratio, x: Expr) -> Ratio:
    """Its factors that depend on x, with the sign that makes their product positive."""
    product = times(constant(1), *(power(f, k) for f, k in scale.factors[1] if x.name in f.tree.variables))
    return signed(state.sign(product.tree), product)


def _difficulty(form: Form) -> float:
    """Mostly, how many functions that are not algebraic remain in the factors of the slope."""
    total = 0.0
    for factor, _ in numerator(form.slope).factors[1]:
        if len(factor.top) > 1:
            atoms = [atom for atom, _ in factor.generators if atom.variables]
            total += sum({"variable": 0.5, "root": 2}.get(atom.op, 4) for atom in atoms) + len(factor.top) / 4
    return total + (form.scale is not ONE) / 2


def near_end(state: ProofState, form: Form, end: Expr | None) -> Iterator[Expr]:
    """Equal trees, in one of which the leading terms may not cancel."""
    ratio = state.known.normal(form.tree)
    yield form.tree
    yield gathered(ratio)
    yield _term_by_term(ratio)
    if end is None:
        yield _balanced(state, ratio, form.variable)


def _term_by_term(ratio: Ratio) -> Expr:
    """With each term over its own denominator, and the exponentials in it made one."""
    terms = []
    for coefficient, part in ratio.terms:
        content, factors = part.factors
        exponents = [count * f.tree.args[0] for f, count in factors if f.tree.op == "exp"]
        others = [f.tree**count for f, count in factors if f.tree.op != "exp"]
        terms.append(mul(coefficient * content, *others, *([exp(add(*exponents))] if exponents else [])))
    return add(*terms)


def _balanced(state: ProofState, ratio: Ratio, x: Expr) -> Expr:
    """With each logarithm of a polynomial in x written as d log(x), and a logarithm that tends to 0."""
    terms = []
    for unknown, weight, _ in linear_in(ratio):
        if unknown.op == "log" and unknown.args[0] is not x:
            polynomial = state.known.normal(unknown.args[0])
            inner = generators(polynomial)
            if x in inner and (found := coefficients(polynomial, inner.index(x))):
                terms.append(weight.tree * log(unknown.args[0] / (found[-1].tree * x ** (len(found) - 1))))
    return add(*terms, state.known.simplified(ratio.tree - add(*terms)))
