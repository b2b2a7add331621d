"""Cutting the positive orthant into cones, on each of which a polynomial has no negative coefficient."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly

from proofs_check.prover.checker.budget import Budget, RejectedError
from proofs_check.prover.checker.calculus import inequality_gap
from proofs_check.prover.checker.context import context
from proofs_check.prover.checker.facts import Rule
from proofs_check.prover.checker.ratios import MAX_TERMS, ExpressionTooLargeError, aligned, generator
from proofs_check.prover.checker.trees import Expr, Goal, variable


@dataclass(frozen=True)
class Cut:
    """Either x >= ratio * y, and x becomes x + ratio * y; or y >= x / ratio, and y becomes y + x / ratio.

    ``x`` and ``y`` are places in the rule's list of names. None says that a part needs no further cut.
    """

    x: int
    y: int
    x_larger: "Cuts" = None
    y_larger: "Cuts" = None
    ratio: Fraction = Fraction(1)


@dataclass(frozen=True)
class BlowUp:
    """x becomes x * y / z. That reaches every point inside the orthant, and continuity covers its faces."""

    x: int
    y: int
    z: int
    then: "Cuts" = None


Cuts: TypeAlias = Cut | BlowUp | None


@dataclass(frozen=True)
class Cones(Rule):
    """The gap is a polynomial in these variables, with no negative coefficient after these cuts.

    The ``positive`` polynomials evidently are so. A cone holds no point where one of them cannot be.
    """

    names: tuple[str, ...]
    cut: Cuts = None
    positive: tuple[Expr, ...] = ()

    def premises(self, goal: Goal, budget: Budget) -> list[Goal]:
        known, gap = context(goal), inequality_gap(goal)
        variables = [variable(name) for name in self.names]
        known.require_defined(gap)
        for formula in [x >= 0 for x in variables] + [each > 0 for each in self.positive]:
            known.require(formula)
        sides = [gap, *self.positive, *(x for x in variables if known.holds(x > 0))]
        generators, quotients = aligned(*map(known.normal, sides), *map(generator, variables))
        atoms = [atom for atom, _ in generators]
        is_polynomial = all(bottom.is_one() for _, bottom in quotients)
        if not is_polynomial or len(atoms) != len(variables) or set(atoms) != set(variables):
            raise RejectedError("the gap is not a polynomial in these variables")
        places = [atoms.index(x) for x in variables]
        parts = [([top for top, _ in quotients[: len(sides)]], self.cut)]
        while parts:
            budget.poll()
            polynomials, cut = parts.pop()
            if cut is None:
                require_sign(polynomials[0], polynomials[1:], goal.conclusion.op == "<", budget)
                continue
            if isinstance(cut, BlowUp):
                i, j, k = places[cut.x], places[cut.y], places[cut.z]
                if i in (j, k) or goal.conclusion.op == "<":
                    raise RejectedError("a blow-up needs two other variables, and shows no strict inequality")
                parts.append(([blown_up(p, i, j, k) for p in polynomials], cut.then))
                continue
            if cut.ratio <= 0 or places[cut.x] == places[cut.y]:
                raise RejectedError("a cut needs two variables and a positive ratio")
            i, j = places[cut.x], places[cut.y]
            parts.append(([sheared(p, i, j, cut.ratio) for p in polynomials], cut.x_larger))
            parts.append(([sheared(p, j, i, 1 / Fraction(cut.ratio)) for p in polynomials], cut.y_larger))
        return []


def sheared(polynomial: fmpq_mpoly, i: int, j: int, ratio: Fraction) -> fmpq_mpoly:
    """With x_i + ratio * x_j in place of x_i."""
    if len(polynomial) > MAX_TERMS:
        raise ExpressionTooLargeError("a polynomial has too many terms")
    values = list(polynomial.context().gens())
    values[i] += fmpq(ratio.numerator, ratio.denominator) * values[j]
    return polynomial.compose(*values)


def blown_up(polynomial: fmpq_mpoly, i: int, j: int, k: int) -> fmpq_mpoly:
    """With x_i * x_j / x_k in place of x_i, times the monomial that leaves a polynomial of least degree."""
    terms, degree = {}, polynomial.degrees()[i]
    for powers, coefficient in polynomial.terms():
        moved = list(powers)
        moved[j] += powers[i]
        moved[k] += degree - powers[i]
        terms[tuple(moved)] = coefficient
    result = polynomial.context().from_dict(terms)
    return result / result.term_content() if terms else result


def require_sign(gap: fmpq_mpoly, positive: list[fmpq_mpoly], is_strict: bool, budget: Budget) -> None:
    """The coefficients show the gap's sign, at each point of the orthant where the others are positive."""
    if not all(map(_has_positive_term, positive)):
        return
    if any(coefficient < 0 for coefficient in gap.coeffs()):
        raise RejectedError("a coefficient is negative")
    for is_zero in product((False, True), repeat=gap.context().nvars()) if is_strict else ():
        budget.poll()
        face: dict[str | int, int] = {place: 0 for place, vanishes in enumerate(is_zero) if vanishes}
        if all(_has_positive_term(each.subs(face)) for each in positive) and gap.subs(face).is_zero():
            raise RejectedError("no term is surely positive")


def _has_positive_term(polynomial: fmpq_mpoly) -> bool:
    return any(coefficient > 0 for coefficient in polynomial.coeffs())
