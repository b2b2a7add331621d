"""Random points that meet a goal's hypotheses. A subgoal that fails at one of them is not worth trying."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from proofs_check.prover.checker import FALSE, RELATIONS, Expr, Goal, RejectedError, context, variable
from proofs_check.prover.checker.context import conjuncts
from proofs_check.prover.search.floats import Rough, SamplePoints
from proofs_check.prover.search.polynomials import roots

DRAWN = 400
KEPT = 500
ON_EDGE = 0.08
"""The share of the points that is put on each bound."""

_TAME = {"number", "variable", "add", "mul", "pow", "log", "abs", "min", "max", *RELATIONS}
"""With small exponents, these give 0 at a sample only where the true value is 0."""


class Sampler:
    """The points of one search. Goals with the same hypotheses, or with more that follow, share theirs."""

    def __init__(self) -> None:
        self._points: dict[tuple[tuple[Expr, ...], frozenset[str], frozenset[str]], SamplePoints] = {}

    def of(self, goal: Goal) -> SamplePoints:
        key = (goal.hypotheses, goal.variables, goal.whole)
        if key not in self._points:
            inherited = self._inherited(goal)
            self._points[key] = _drawn(goal) if inherited is None else inherited
        return self._points[key]

    def is_plausible(self, goal: Goal) -> bool:
        points = self.of(goal)
        return not fails(goal.conclusion, points).any()

    def _inherited(self, goal: Goal) -> SamplePoints | None:
        for count in reversed(range(len(goal.hypotheses))):
            points = self._points.get((goal.hypotheses[:count], goal.variables, goal.whole))
            if points is not None:
                failing = np.any([fails(each, points) for each in goal.hypotheses[count:]], axis=0)
                is_narrower = any(_is_thin(each, points) for each in goal.hypotheses[count:])
                return None if failing.any() or is_narrower else points
        return None


def fails(formula: Expr, points: SamplePoints) -> Any:
    """Where it is surely false."""
    if formula.op in ("and", "or"):
        combine = np.any if formula.op == "and" else np.all
        return combine([fails(part, points) for part in formula.args], axis=0)
    if formula.op not in RELATIONS:
        return np.zeros(len(points), bool)
    gap = points(formula.gap)
    if formula.op in ("<", "!="):
        is_zero = (gap.value == 0) & (gap.error < 1e-290)
        is_zero &= is_zero.any() and _never_underflows(formula)
        return is_zero | ((gap.sign < 0) & (formula.op == "<"))
    return gap.sign < 0 if formula.op == "<=" else gap.sign != 0


def _never_underflows(formula: Expr) -> bool:
    powers = (part.args[1] for part in formula.parts() if part.op == "pow")
    return formula.ops <= _TAME and all(power.op == "number" and abs(power.value) < 20 for power in powers)


def _is_thin(formula: Expr, points: SamplePoints) -> bool:
    """Whether it leaves out points on an edge, which rounding hides."""
    return formula.op in ("<", "!=") and bool((points(formula.gap).value == 0).any())


def _meets(formula: Expr, points: SamplePoints) -> Any:
    """Where it seems to hold, or cannot be evaluated."""
    if formula.op in ("and", "or"):
        combine = np.all if formula.op == "and" else np.any
        return combine([_meets(part, points) for part in formula.args], axis=0)
    if formula.op not in RELATIONS or not formula.ops.isdisjoint({"call", "total", "mean"}):
        return np.ones(len(points), bool)
    gap = points(formula.gap)
    is_zero = (gap.sign == 0) & (gap.error < 1e-7) & gap.is_finite
    meets = {
        "<=": (gap.sign > 0) | is_zero,
        "<": (gap.sign > 0) | (gap.value > 1e-3),
        "==": is_zero,
        "!=": gap.sign != 0,
    }[formula.op]
    is_unknown = ~gap.is_finite & (not formula.ops.isdisjoint({"sum", "factorial", "binomial"}))
    return meets | is_unknown


def _drawn(goal: Goal) -> SamplePoints:
    random = np.random.default_rng(0)
    names = sorted(goal.variables)
    rotated = names[1:] + names[:1]
    orders = [names, names[::-1], rotated[::-1], rotated]
    batches = [_batch(goal, order, random) for order in dict.fromkeys(map(tuple, orders))]
    columns = {name: Rough(*np.concatenate([batch[name] for batch in batches], axis=1)) for name in names}
    points = SamplePoints(columns, (DRAWN * len(batches) if names else 1,))
    meets = np.all([np.ones(len(points), bool), *(_meets(each, points) for each in goal.hypotheses)], axis=0)
    for column in columns.values():
        meets &= column.is_finite
    return points.where(random.permutation(np.flatnonzero(meets))[:KEPT])


@np.errstate(all="ignore")
def _batch(goal: Goal, order: tuple[str, ...], random: np.random.Generator) -> dict[str, Rough]:
    """Each variable in turn is drawn between the bounds that those before it give."""
    points = SamplePoints({}, (DRAWN,))
    for name in order:
        low, high, error = np.full(DRAWN, -np.inf), np.full(DRAWN, np.inf), np.zeros(DRAWN)
        for hypothesis in conjuncts(goal.hypotheses):
            for slope, root in _solved(hypothesis, name):
                if slope.variables | root.variables <= points.values.keys():
                    side, bound = points(slope).sign, points(root)
                    low = np.where((side > 0) | (hypothesis.op == "=="), np.fmax(low, bound.value), low)
                    high = np.where((side < 0) | (hypothesis.op == "=="), np.fmin(high, bound.value), high)
                    error = np.fmax(error, bound.error)
        value = _between(low, high, random, name in goal.whole)
        is_inexact = ((value == low) | (value == high)) & (name not in goal.whole)
        points.values[name] = Rough(value, np.where(is_inexact, error, 0))
    return points.values


def _between(low: Any, high: Any, random: np.random.Generator, is_whole: bool) -> Any:
    if is_whole:
        low, high = np.ceil(low - 1e-9), np.floor(high + 1e-9)
    far = np.exp(random.normal(size=DRAWN) * random.choice([0.7, 1.5, 3, 6], DRAWN) + 1.5 * is_whole)
    value = np.select(
        [np.isfinite(low) & np.isfinite(high), np.isfinite(low), np.isfinite(high)],
        [low + (high - low) / (1 + far * np.exp(-1.5 * is_whole)), low + far, high - far],
        far * random.choice([-1, 1], DRAWN),
    )
    edge = random.random(DRAWN)
    value = np.where((edge < ON_EDGE) & np.isfinite(low), low, value)
    value = np.where((edge > 1 - ON_EDGE) & np.isfinite(high), high, value)
    return np.round(value) if is_whole else value


@lru_cache(maxsize=1 << 12)
def _solved(hypothesis: Expr, name: str) -> list[tuple[Expr, Expr]]:
    """The slope and the root of its gap, if that is linear in this variable."""
    if hypothesis.op in ("<=", "<", "==") and name in hypothesis.variables:
        with suppress(RejectedError):
            found = roots(context(Goal((), FALSE)).normal(hypothesis.gap))
            return [(slope, root) for unknown, slope, root in found if unknown is variable(name)]
    return []
