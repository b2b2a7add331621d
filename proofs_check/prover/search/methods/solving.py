"""Where an expression is 0, as far as undoing one function after another can tell."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from proofs_check.prover.checker import Expr, RejectedError, exp, log, sqrt
from proofs_check.prover.checker.ratios import Ratio
from proofs_check.prover.search.polynomials import coefficients, generators, numerator
from proofs_check.prover.search.state import ProofState


def zeros(state: ProofState, ratio: Ratio, x: Expr) -> list[Expr]:
    """Values of x, free of x, at which some factor of the numerator may vanish."""
    found = []
    for factor, _ in numerator(ratio).factors[1]:
        with suppress(RejectedError):
            found += [zero for zero in _zeros(state, factor, x) if state.is_mostly_finite(zero)]
    return found


def _zeros(state: ProofState, polynomial: Ratio, x: Expr) -> Iterator[Expr]:
    unknowns = [(place, g) for place, g in enumerate(generators(polynomial)) if x.name in g.variables]
    if len(unknowns) != 1:
        return
    place, unknown = unknowns[0]
    weights = [each.tree for each in coefficients(polynomial, place)]
    values = []
    if len(weights) == 2:
        values = [-weights[0] / weights[1]]
    elif len(weights) == 3:
        c, b, a = weights
        root = sqrt(-c / a) if b.op == "number" and not b.value else sqrt(b**2 - 4 * a * c) / (2 * a)
        values = [-b / (2 * a) + root, -b / (2 * a) - root]
    elif weights and all(each.op == "number" and not each.value for each in weights[1:-1]):
        values = [(-weights[0] / weights[-1]) ** (1 / Fraction(len(weights) - 1))]
    for value in values:
        if unknown is x:
            yield state.known.simplified(value) if state.points(value).is_finite.any() else value
        elif (argument := undone(unknown, value)) and state.points(argument).is_finite.any():
            yield from _zeros(state, numerator(state.known.normal(unknown.args[0] - argument)), x)


def undone(call: Expr, value: Expr) -> Expr | None:
    """The first argument at which the call has this value."""
    if call.op == "pow" and call.args[1].op == "number":
        return value ** (1 / call.args[1].value)
    return {"exp": log(value), "log": exp(value)}.get(call.op)
