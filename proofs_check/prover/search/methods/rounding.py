"""What follows from a number's being whole."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import ceil, floor, gcd, lcm

import numpy as np

from proofs_check.prover.checker import Certificate, Expr, add
from proofs_check.prover.checker.facts import FLOOR, ROUNDING
from proofs_check.prover.checker.ratios import Ratio
from proofs_check.prover.search.building import ROUTINE, have, use
from proofs_check.prover.search.methods.substitution import generalized
from proofs_check.prover.search.polynomials import denominator, numerator, signed
from proofs_check.prover.search.sketches import HOLE, Draft, by_cases, by_form, first
from proofs_check.prover.search.state import ProofState, number

MAX_SMALL = 64


def hypotheses(state: ProofState) -> Iterator[Certificate]:
    """Whole numbers that differ do so by at least 1."""
    for each in state.known.goal.hypotheses:
        if each.op in ("<=", "<") and each.variables and each.variables <= state.goal.whole:
            gap = state.known.normal(each.gap)
            signs = state.known.signs(denominator(gap).tree)
            if len(signs) == 1 and (split := _whole_part(state, signed(min(signs), numerator(gap)))):
                whole, offset = split
                least = floor(-offset) + 1 if each.op == "<" else ceil(-offset)
                if not state.known.holds(whole >= least):
                    scale = state.known.simplified((whole + offset) / numerator(gap).tree)
                    cleared = by_form(each.gap * denominator(gap).tree * scale)
                    rounded = use(ROUNDING, {"n": whole - (least - 1)}, HOLE, ROUTINE)
                    yield have(each.with_args(0, whole + offset), cleared, rounded, ROUTINE)
                    return


def conclusion(state: ProofState) -> Iterator[Certificate]:
    """A whole number is at least k once it is shown to exceed k - 1."""
    if state.top.value is None and (split := _whole_part(state, state.top)):
        whole, offset = split
        least = floor(-offset) + 1 if state.is_strict else ceil(-offset)
        if not state.is_strict or least - 1 != -offset:
            yield use(ROUNDING, {"n": whole - (least - 1)}, HOLE)


def _whole_part(state: ProofState, polynomial: Ratio) -> tuple[Expr, Fraction] | None:
    """Something whole and a number, whose sum is a positive multiple of the polynomial."""
    terms = [(c, monomial.tree) for c, monomial in polynomial.terms if monomial.value is None]
    if not terms or not all(state.known.is_whole(monomial) for _, monomial in terms):
        return None
    scale = Fraction(lcm(*(c.denominator for c, _ in terms)), gcd(*(c.numerator for c, _ in terms)))
    offset = sum((c for c, monomial in polynomial.terms if monomial.value is not None), Fraction(0))
    return state.known.simplified(add(*(c * scale * monomial for c, monomial in terms))), offset * scale


def floors(state: ProofState) -> Iterator[Certificate]:
    """A floor or a ceiling becomes a whole variable that lies within 1 of its argument."""
    formulas = (state.goal.conclusion, *(each for each in state.goal.hypotheses if each.op != "implies"))
    for part in (part for formula in formulas for part in formula.parts()):
        if part.op in ("floor", "ceil"):
            k, x = state.fresh("kmjq"), part.args[0]
            near = (k <= x, x < k + 1) if part.op == "floor" else (x <= k, k < x + 1)
            general = generalized(state.goal, part, k).given(*near)
            general = replace(general, whole=general.whole | {k.name})
            values = state.points(part).value
            least = values[np.isfinite(values)].min(initial=np.inf)
            for more in ([k > int(least) - 1], []) if abs(least) <= MAX_SMALL else ([],):
                draft = Draft(
                    f"the same for any whole number {k.name} that near", general, first(more, note=ROUTINE)
                )
                yield use(FLOOR, {"x": x if part.op == "floor" else -x}, use(draft, {k.name: part}), ROUTINE)
            return


def small_values(state: ProofState) -> Iterator[Certificate]:
    """Take the least values of a whole variable apart, as far as the goal fails between whole numbers."""
    for x in state.variables if "sum" not in state.gap.tree.ops else []:
        if x.name in state.goal.whole and (low := state.constant_bound(x, 1)):
            relaxed = state.samples.of(replace(state.goal, whole=state.goal.whole - {x.name}))
            failing = relaxed(x).value[relaxed(state.gap.tree).sign < 0]
            if (
                len(failing)
                and failing.max() - number(low.value) <= MAX_SMALL
                and not state.seems(x <= floor(failing.max()))
            ):
                yield by_cases(x <= floor(failing.max()), x > floor(failing.max()))


def least_value(state: ProofState) -> Iterator[Certificate]:
    """Make the least value of a whole variable a case of its own."""
    for x in state.variables:
        if x.name in state.goal.whole and (low := state.constant_bound(x, 1)):
            yield by_cases(x <= low.value, x > low.value)


def few_values(state: ProofState) -> Iterator[Certificate]:
    """Try each value of a whole variable that has few, by halving its range."""
    for x in state.variables:
        low, high = (state.constant_bound(x, side) for side in (1, -1))
        if (
            x.name in state.goal.whole
            and low
            and high
            and 0 < number(high.value - low.value) <= MAX_SMALL
            and not (low.is_strict or high.is_strict)
        ):
            middle = floor(number(low.value + high.value) / 2)
            yield by_cases(x <= middle, x > middle)
            return
