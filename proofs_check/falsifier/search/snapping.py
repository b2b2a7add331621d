"""Moving a point to a jump of a probability.

P(event) is constant until an outcome enters or leaves the event, while the other side changes
smoothly. So a claim is tightest right beside a jump, where one outcome's margin is 0.
"""

from typing import Any, NamedTuple

import numpy as np

from proofs_check.falsifier import sides
from proofs_check.falsifier.laws.floats.formulas import PreparedFormula
from proofs_check.falsifier.points import Points, count
from proofs_check.falsifier.search.moves import BESIDE, SearchAxis
from proofs_check.falsifier.statement import Conjecture
from proofs_check.prover.checker import Budget, Expr
from proofs_check.prover.language.logic import comparisons

SECANT_STEPS = 8

OFFSETS = np.array([BESIDE, -BESIDE, 1e-6, -1e-6, 1e-3, -1e-3, 0])
"""The places beside a root that are tried, in this order."""


class Jump(NamedTuple):
    """A comparison inside an event."""

    comparison: Expr
    should_hold: bool
    """Whether it works against the claim to have more outcomes meet the comparison."""
    earlier_calls: list[str]
    """The calls whose values it may need."""


def jumps_of(conjecture: Conjecture) -> list[Jump]:
    """One for each comparison in each P."""
    names = list(conjecture.calls)
    return [
        Jump(comparison, name in conjecture.comparison.args[0].variables, names[: names.index(name)])
        for name, call in conjecture.calls.items()
        if call.name == "P"
        for comparison in comparisons(call.args[0])
    ]


def snapped(conjecture: Conjecture, points: Points, jump: Jump, axis: SearchAxis, budget: Budget) -> Any:
    """For each point, a value of one variable that is just beside the nearest jump."""
    assert conjecture.law
    values = sides.with_calls(conjecture, points, jump.earlier_calls, budget)
    points = points | {name: values[name].value for name in jump.earlier_calls}
    comparison, at_outcome = conjecture.law.nearest_outcome(jump.comparison, points)
    everywhere = np.arange(count(points))
    root = _root(PreparedFormula(comparison.gap, at_outcome, [axis.name]), axis, points[axis.name])
    beside = root[:, None] * (1 + OFFSETS)
    truth = PreparedFormula(comparison, at_outcome, [axis.name]).truth(
        everywhere[:, None], {axis.name: beside}
    )
    is_wanted = truth == jump.should_hold
    return np.where(is_wanted.any(axis=1), beside[everywhere, is_wanted.argmax(axis=1)], points[axis.name])


def _root(margin: PreparedFormula, axis: SearchAxis, start: Any) -> Any:
    """Where the margin is 0, by the secant method."""

    def margin_at(places: Any) -> Any:
        return margin.rough_value(np.arange(len(start)), {axis.name: axis.from_line(places)})

    before = axis.to_line(start)
    margin_before = margin_at(before)
    now = before + 1e-4
    for _ in range(SECANT_STEPS):
        margin_now = margin_at(now)
        step = np.nan_to_num(margin_now * (now - before) / (margin_before - margin_now), posinf=0, neginf=0)
        before, margin_before = now, margin_now
        now = now + step.clip(-2, 2)
        if abs(step).max() < 1e-9:
            break
    return axis.from_line(now)
