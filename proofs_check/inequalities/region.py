"""Where a statement is claimed to hold, and how to move points into that region."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from proofs_check.inequalities.edges import Edge, zeros
from proofs_check.prover.checker import RELATIONS, Budget, Expr, Goal, node
from proofs_check.prover.checker.context import conjuncts
from proofs_check.prover.language.floats import Estimates, estimate
from proofs_check.prover.language.points import Truth, fraction_at, sign_at, truth_at, value_at

Points: TypeAlias = dict[str, Any]
"""For each variable an array of floats, all of one length."""

ExactPoint: TypeAlias = dict[str, Any]
"""For each variable an int, a Fraction, or a constant tree such as pi/2."""

MARGIN = 1e-9
"""How far inside an open edge a point is put, as a share of its size."""


class Region:
    """The points that meet a goal's hypotheses."""

    def __init__(self, goal: Goal) -> None:
        self.names = sorted(goal.variables)
        self.whole = goal.whole
        self.conditions = list(conjuncts(goal.hypotheses))
        self.formula = node("and", *self.conditions)
        self.edges = {condition: _edges(condition) for condition in self.conditions}
        self.solved = self.solutions(_most_promising)
        """The variables that equations fix, in the order in which their values can be worked out."""

    def admits(self, points: Points) -> Any:
        """Which points lie inside, as far as floats can tell."""
        estimates = Estimates(points)
        finite = [np.isfinite(array) for array in points.values()]
        return np.all(np.broadcast_arrays(*finite, *map(estimates.holds, self.conditions)), axis=0)

    def contains(self, point: ExactPoint, budget: Budget) -> bool:
        """Whether the point surely lies inside."""
        is_whole = all(isinstance(point[name], int) for name in self.whole)
        return is_whole and truth_at(self.formula, point, budget) is Truth.TRUE

    def bounds(self, name: str) -> tuple[float, float]:
        """The constants between which a variable lies, by the conditions that say so outright."""
        low, high = -np.inf, np.inf
        for lhs, rhs in (each.args for each in self.conditions if each.op in ("<", "<=")):
            if rhs.op == "variable" and rhs.name == name and not lhs.variables:
                low = max(low, float(estimate(lhs, {}).value))
            if lhs.op == "variable" and lhs.name == name and not rhs.variables:
                high = min(high, float(estimate(rhs, {}).value))
        return low, high

    @np.errstate(all="ignore")
    def moved_inside(self, points: Points, rng: np.random.Generator, depth: Any = 0.0) -> Points:
        """A point that breaks a condition is put on an edge of it, or ``depth`` times its size inside."""
        points = self.with_equations(points)
        for condition, edges in self.edges.items():
            if condition.op == "==" or not edges:
                continue
            estimates = Estimates(points)
            if (is_outside := ~estimates.holds(condition)).any():
                name, limit, slope = edges[rng.integers(len(edges))]
                edge, inwards = estimates.of(limit).value, estimates.of(slope).sign
                margin = np.maximum(depth, MARGIN if condition.op != "<=" else 0)
                moved = edge + inwards * margin * np.where(edge == 0, 1, abs(edge))
                if name in self.whole:
                    moved = inwards * np.ceil(inwards * moved)
                points = points | {name: np.where(is_outside & np.isfinite(moved), moved, points[name])}
        return self.with_equations(points)

    def with_equations(self, points: Points) -> Points:
        for name, limit, _ in self.solved:
            value = np.broadcast_to(estimate(limit, points).value, points[name].shape)
            points = points | {name: np.round(value) if name in self.whole else value}
        return points

    def exactly_inside(self, point: ExactPoint, budget: Budget) -> ExactPoint:
        """A point that breaks a condition, as it may by rounding, is put on its edge or just inside."""
        point = self.with_exact_equations(point, budget)
        for condition, edges in self.edges.items():
            if condition.op != "==" and edges and truth_at(condition, point, budget) is Truth.FALSE:
                options = (self._just_inside(edge, point, budget) for edge in edges)
                point = next((p for p in options if truth_at(condition, p, budget) is Truth.TRUE), point)
        return point

    def with_exact_equations(self, point: ExactPoint, budget: Budget) -> ExactPoint:
        for name, limit, _ in self.solved:
            with suppress(ArithmeticError):
                point = point | {name: self.typed(name, constant_at(limit, point, budget))}
        return point

    def typed(self, name: str, value: Any) -> Any:
        """Rounded, if the variable is whole."""
        if name not in self.whole:
            return value if isinstance(value, Expr) else Fraction(value)
        return round(fraction_at(value, {}) if isinstance(value, Expr) else value)

    def solutions(self, choose: Callable[[list[Edge]], Edge]) -> list[Edge]:
        """No search would meet a + b == 1 by chance, so it becomes b == 1 - a, and b is eliminated."""
        solved: list[Edge] = []
        for equation in (each for each in self.conditions if each.op == "=="):
            gap = equation.gap
            for name, limit, _ in reversed(solved):
                gap = gap if "sum" in gap.ops else gap.at({name: limit})
            if edges := zeros(gap):
                solved.insert(0, choose([edge for edge in edges if edge.name not in self.whole] or edges))
        return solved

    def _just_inside(self, edge: Edge, point: ExactPoint, budget: Budget) -> ExactPoint:
        with suppress(ArithmeticError):
            limit = fraction_at(edge.limit, point, budget)
            inwards = sign_at(edge.slope, point, budget) or 1
            step = Fraction(1, 2) if edge.name in self.whole else 0
            value = limit + inwards * (step + Fraction(abs(limit) or 1, 10**15))
            point = self.with_exact_equations(point | {edge.name: self.typed(edge.name, value)}, budget)
        return point


def _most_promising(edges: list[Edge]) -> Edge:
    """The simplest solution for the last variable, and of two roots the positive one."""

    def is_negative(edge: Edge) -> bool:
        return bool(estimate(edge.limit, dict.fromkeys(edge.limit.variables, 0.3)).sign < 0)

    return min(reversed(edges), key=lambda edge: (is_negative(edge), edge.limit.size))


def constant_at(expr: Expr, point: ExactPoint, budget: Budget) -> Fraction | Expr:
    """A fraction if the value is rational, and else a constant tree. Raises unless it has a value."""
    value = value_at(expr, point, budget)
    return value if isinstance(value, Fraction) else _folded(expr.at(point), budget)


def _folded(constant: Expr, budget: Budget) -> Expr:
    """With each rational part worked out, and with no term 0 or factor 1."""
    if constant.op == "sum":
        return constant
    with suppress(ArithmeticError):
        if isinstance(value := value_at(constant, {}, budget), Fraction):
            return node("number", value=value)
    args = [_folded(arg, budget) for arg in constant.args]
    neutral = {"add": 0, "mul": 1}.get(constant.op)
    args = [arg for arg in args if arg.op != "number" or arg.value != neutral] or args
    return args[0] if neutral is not None and len(args) == 1 else constant.with_args(*args)


def _edges(condition: Expr) -> list[Edge]:
    if condition.op in RELATIONS:
        return zeros(condition.gap)
    return [edge for part in condition.args for edge in _edges(part)]
