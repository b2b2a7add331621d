"""Intervals where the gap is well above 0, and cuts that part such stretches from ends and tight points."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np

from proofs_check.prover.checker import Boxes, Certificate, Expr, term
from proofs_check.prover.search.building import have
from proofs_check.prover.search.floats import Rough, SamplePoints
from proofs_check.prover.search.methods.forms import forms
from proofs_check.prover.search.sketches import by_cases, by_form
from proofs_check.prover.search.state import KnownBound, ProofState, number, stating

MAX_BOX_VARIABLES = 3
GRID = 600


def boxes(state: ProofState) -> Iterator[Certificate]:
    bounds = [state.constant_bound(x, side) for x in state.variables for side in (1, -1)]
    ends = [bound for bound in bounds if bound]
    if (
        "sum" in state.gap.tree.ops
        or len(ends) < len(bounds)
        or not 0 < len(state.variables) <= MAX_BOX_VARIABLES
    ):
        return
    box = tuple(
        (low.unknown.name, _outer(low), _outer(high)) for low, high in zip(ends[::2], ends[1::2], strict=True)
    )
    axes = np.meshgrid(
        *(np.linspace(float(low), float(high), 1 + 2 ** (9 // len(box))) for _, low, high in box)
    )
    grid = SamplePoints(
        {name: Rough(axis.ravel(), 0.0) for (name, _, _), axis in zip(box, axes, strict=True)},
        (axes[0].size,),
    )
    written = state.goal.conclusion.gap
    for tree in sorted(dict.fromkeys([written, state.gap.tree]), key=lambda tree: tree.size):
        value = grid(tree)
        if (value.sign > 0).all() and (value.value > 10 ** (6 + 2 * len(box)) * value.error).all():
            proof = Certificate(Boxes(box), note="by interval arithmetic")
            yield stating(ends, proof if tree is written else have(tree > 0, proof, by_form(tree)))
            return


def _outer(bound: KnownBound) -> Fraction:
    """The bound as a fraction, rounded outwards if it is irrational."""
    if bound.value.op == "number":
        return bound.value.value
    millionths = Fraction(number(bound.value)) * 10**6
    return Fraction(bound.side * floor(bound.side * millionths - 1), 10**6)


def split(state: ProofState) -> Iterator[Certificate]:
    """Cut at a point where the gap touches 0, or else so that it is monotone next to an end."""
    if len(state.variables) != 1:
        return
    x = state.variables[0]
    below, above = (state.constant_bound(x, side) for side in (1, -1))
    low = number(below.value) if below else -np.inf
    high = number(above.value) if above else np.inf
    values = _grid(low, high)
    grid = SamplePoints({x.name: Rough(values, 0.0)}, values.shape)
    for form in forms(state)[:2]:
        gap, slope = grid(form.tree), grid(form.slope.tree)
        sure = np.flatnonzero(slope.sign)
        turns = np.flatnonzero(np.diff(slope.sign[sure]))
        if (gap.sign < 0).any() or not len(turns):
            continue
        for turn in turns:
            before, after = values[sure[turn]], values[sure[turn + 1]]
            point = term(simplest(before, after))
            if not SamplePoints({}, (1,))(form.tree.at({x.name: point})).sign[0]:
                yield by_cases(x <= point, x > point)
                return
        for end, turn in ((low, values[sure[turns[0]]]), (high, values[sure[turns[-1] + 1]])):
            if _is_delicate(form.tree, x, end):
                reach = max(abs(turn), 1) * np.sign(end) if np.isinf(end) else end - turn
                point = term(simplest(*sorted([turn + 0.15 * reach, turn + 0.55 * reach])))
                yield by_cases(x <= point, x > point)
                break


def _is_delicate(tree: Expr, x: Expr, end: float) -> bool:
    """Whether intervals cannot reach this end, since it is infinite, singular or tight."""
    if np.isinf(end):
        return True
    at_end = SamplePoints({x.name: Rough(np.float64(end), 1e-14 * abs(end))}, (1,))
    return bool(at_end(tree).sign[0] <= 0)


def _grid(low: float, high: float) -> Any:
    far = np.geomspace(1e-9, 1e9, 2 * GRID)
    if np.isinf(low) and np.isinf(high):
        return np.r_[-far[::-1], far]
    if np.isinf(low) or np.isinf(high):
        return low + far if np.isinf(high) else high - far[::-1]
    return low + (high - low) * far / (1 + far)


def simplest(low: float, high: float) -> Fraction:
    """The fraction with the least denominator between two numbers."""

    def between(a: Fraction, b: Fraction) -> Fraction:
        if ceil(a) <= b:
            return Fraction(min(max(0, ceil(a)), floor(b)))
        return floor(a) + 1 / between(1 / (b - floor(a)), 1 / (a - floor(a)))

    return between(Fraction(low), Fraction(high))
