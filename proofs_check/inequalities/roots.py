"""Showing that conditions hold somewhere, when one is an equation that no formula solves."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

import numpy as np

from proofs_check.inequalities.proposals import random_points
from proofs_check.inequalities.region import ExactPoint, Region
from proofs_check.prover.checker import Budget, Expr, RejectedError, add, derivative, node
from proofs_check.prover.checker.intervals import ball
from proofs_check.prover.language.floats import estimate
from proofs_check.prover.language.points import Truth, sign_at, truth_at

STARTS = 5
BISECTIONS = 40

_SIZES = np.geomspace(1e-4, 1e4, 200)
GRID = np.r_[-_SIZES[::-1], _SIZES]
"""The values of one variable, between which a change of sign is looked for."""


def has_root(region: Region, rng: np.random.Generator, budget: Budget) -> bool:
    """Whether the only equation changes sign on a short interval, on which the other conditions hold."""
    equations = [each for each in region.conditions if each.op == "=="]
    if len(equations) != 1:
        return False
    gap = equations[0].gap
    others = node("and", *(each for each in region.conditions if each.op != "=="))
    starts = random_points(region, STARTS, rng)
    for name in sorted(gap.variables - region.whole):
        for place in range(STARTS):
            floats = {x: np.nan_to_num(array[place]) for x, array in starts.items()}
            point = {x: region.typed(x, Fraction(value)) for x, value in floats.items()}
            signs = estimate(gap, floats | {name: GRID}).sign
            for (low, before), (high, after) in pairwise(zip(GRID, signs, strict=True)):
                if before * after < 0 and _crosses(gap, others, point, name, (low, high), budget):
                    return True
    return False


def _crosses(
    gap: Expr, others: Expr, point: ExactPoint, name: str, ends: tuple[float, float], budget: Budget
) -> bool:
    """By the intermediate value theorem. A gap that has a derivative on the interval is continuous there."""
    budget.poll()
    low, high = map(Fraction, ends)
    with suppress(ArithmeticError, RejectedError):
        first, last = (sign_at(gap, point | {name: end}, budget) for end in (low, high))
        if not first or last != -first:
            return False
        for _ in range(BISECTIONS):
            middle = (low + high) / 2
            if (sign := sign_at(gap, point | {name: middle}, budget)) is None:
                return False
            low, high = (middle, high) if sign == first else (low, middle)
        is_smooth = 0 * add(gap, derivative(gap, name)) < 1  # True just where both are defined
        interval = point | {name: ball(low).union(ball(high))}
        return truth_at(node("and", is_smooth, others), interval, budget) is Truth.TRUE
    return False
