"""Proofs by derivatives: from a point where the gap is least, from a limit, or from both ends."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from proofs_check.prover.checker import (
    ONE,
    ZERO,
    CaseSplit,
    Certificate,
    Concavity,
    Expr,
    FromLimit,
    Monotonicity,
    RejectedError,
    derivative,
    term,
)
from proofs_check.prover.checker.calculus import onward
from proofs_check.prover.checker.limits import limit
from proofs_check.prover.search.methods.forms import Form, forms, near_end
from proofs_check.prover.search.methods.solving import zeros
from proofs_check.prover.search.sketches import by, by_cases, routinely
from proofs_check.prover.search.state import KnownBound, ProofState, stating

MAX_SKETCHES = 4


def monotone(state: ProofState) -> Iterator[Certificate]:
    sketches = (next(_from_anchors(state, form), None) for form in forms(state))
    return islice(filter(None, sketches), MAX_SKETCHES)


def concave(state: ProofState) -> Iterator[Certificate]:
    for form in forms(state):
        x = form.variable
        if state.sign(derivative(form.slope.tree, x.name)) < 0 and not state.sign(form.slope.tree):
            for low in state.bounds(x, 1)[-2:]:
                for high in state.bounds(x, -1)[-2:]:
                    ends = (low.value, high.value)
                    if all(x.name not in end.variables and _holds_at(state, form, end) for end in ends):
                        sketch = by(Concavity(x.name, *ends), f"by concavity in {x.name}")
                        yield stating([low, high], form.suffices(state, sketch))
                        return


def critical_points(state: ProofState) -> Iterator[Certificate]:
    """Cases on either side of a point where one of the first derivatives changes sign, or of 0 or 1."""
    points = []
    for form in forms(state):
        if not state.sign(form.slope.tree):
            points += [(form.variable, zero) for zero in zeros(state, form.slope, form.variable)]
    for form in {form.variable: form for form in reversed(forms(state))}.values():
        slope = form.slope
        for _ in range(2):
            slope = state.known.normal(derivative(slope.tree, form.variable.name))
            points += [(form.variable, zero) for zero in zeros(state, slope, form.variable)]
    points += [(x, value) for x in state.variables for value in (ZERO, ONE)]
    inside = [(x, point) for x, point in dict.fromkeys(points) if not state.sign(x - point)]
    for x, point in sorted(inside, key=lambda each: (each[1] in (ZERO, ONE), each[1].size))[:2]:
        yield by_cases(x <= point, x > point)


def _from_anchors(state: ProofState, form: Form) -> Iterator[Certificate]:
    x, slope = form.variable, form.slope.tree
    direction = state.sign(slope)
    bounds = _explicit_bounds(state, x)
    behind = [bound for bound in reversed(bounds) if bound.side == direction]
    for bound in behind:
        if _holds_at(state, form, bound.value):
            yield stating(bounds, form.suffices(state, _onward(state, form, bound.value, direction)))
        elif bound.is_strict and not state.points(form.tree.at({x.name: bound.value})).is_finite.any():
            yield from _from_limit(state, form, bound.value, direction)
    others = [y for y in state.variables if y is not x]
    mirrored = [2 * bound.value - point for bound in bounds for point in (ZERO, *others)]
    anchors = [*zeros(state, form.slope, x), ZERO, ONE, term(Fraction(1, 2)), *others, *mirrored]
    for anchor in dict.fromkeys(anchors):
        if state.seems((x - anchor) * slope >= 0) and _holds_at(state, form, anchor):
            sides = (x >= anchor, x <= anchor)
            parts = tuple(_onward(state, form, anchor, way) for way in (1, -1))
            if side := state.sign(x - anchor):
                sketch = routinely([sides[side < 0]], parts[side < 0])
            else:
                sketch = Certificate(CaseSplit(sides), parts)
            yield stating(bounds, form.suffices(state, sketch))
    if direction and not behind:
        yield from _from_limit(state, form, None, direction)


def _explicit_bounds(state: ProofState, x: Expr) -> list[KnownBound]:
    """The bounds on x in which x itself does not occur."""
    return [bound for bound in state.bounds(x) if x.name not in bound.value.variables]


def _holds_at(state: ProofState, form: Form, anchor: Expr) -> bool:
    value = form.tree.at({form.variable.name: anchor})
    return state.is_mostly_finite(value) and state.seems(value >= 0)


def _onward(state: ProofState, form: Form, anchor: Expr, direction: int) -> Certificate:
    """From the anchor in one direction. If a strict goal is tight there, the slope must be strict."""
    name = form.variable.name
    strictly = False
    if state.is_strict:
        at_anchor = state.points(form.tree.at({name: anchor}))
        is_tight = (at_anchor.sign == 0).sum() > 0.02 * len(state.points)
        strictly = bool(is_tight) and state.seems(onward("<", anchor, form.variable, direction))
    return by(Monotonicity(name, anchor, direction, strictly), f"by monotonicity in {name}")


def _from_limit(state: ProofState, form: Form, end: Expr | None, direction: int) -> Iterator[Certificate]:
    x = form.variable
    for tree in near_end(state, form, end):
        with suppress(RejectedError):
            value = limit(tree, x.name, end, direction, state.known)
            if state.seems(value >= 0):
                strictly = state.is_strict and not state.known.holds(value > 0)
                sketch = by(
                    FromLimit(x.name, end, direction, strictly),
                    f"by monotonicity in {x.name}, from the limit",
                )
                bounds = _explicit_bounds(state, x)
                yield stating(bounds, form._replace(tree=tree).suffices(state, sketch))
            return
