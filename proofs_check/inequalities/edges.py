"""Solving for a variable, to find where a condition starts to hold or a statement changes its nature."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from proofs_check.prover.checker import (
    FALSE,
    ONE,
    RELATIONS,
    ZERO,
    Expr,
    Goal,
    RejectedError,
    add,
    context,
    derivative,
    exp,
    log,
    mul,
    node,
    sqrt,
    variable,
)

MAX_SOLVED_SIZE = 150
MAX_FUNCTIONS = 2
"""A tree with more nodes, or more roots and logarithms, is not multiplied out to look for a quadratic."""


class Edge(NamedTuple):
    """An expression is 0 where the variable ``name`` equals ``limit``, and there grows as ``slope`` says.

    It only suggests points, so it may be wrong.
    """

    name: str
    limit: Expr
    slope: Expr


def zeros(expr: Expr) -> list[Edge]:
    """For each variable that occurs only once, or in which the expression is linear or quadratic."""
    edges: list[Edge] = []
    for name in sorted(expr.variables):
        edges += list(_isolated(name, expr, ZERO, ONE)) or _quadratic_roots(name, expr)
    return edges


def landmarks(formula: Expr) -> list[Edge]:
    """Where its sides meet, where it has a kink or a jump, and where a base or an argument is 0."""
    edges = []
    for part in dict.fromkeys(formula.parts()):
        if part.op in (*RELATIONS, "min", "max", "kl"):
            edges += zeros(part.args[1] - part.args[0])
        elif part.op in ("abs", "pow", "log"):
            edges += zeros(part.args[0])
        elif part.op in ("floor", "ceil"):
            nearest = {"the jump": node("floor", part.args[0] + ONE / 2)}
            jumps = zeros(part.args[0] - variable("the jump"))
            edges += [Edge(x, limit.at(nearest), ONE) for x, limit, _ in jumps if x not in nearest]
    return edges


def _isolated(name: str, side: Expr, value: Expr, slope: Expr) -> Iterator[Edge]:
    """Solve side == value, by undoing each operation around the only occurrence of the variable."""
    if side.op == "variable":
        yield Edge(name, value, slope)
    holders = [arg for arg in side.args if name in arg.variables]
    if len(holders) != 1:
        return
    inner = holders[0]
    rest = [arg for arg in side.args if arg is not inner]
    if side.op == "add":
        yield from _isolated(name, inner, -add(*rest) if value is ZERO else value - add(*rest), slope)
    elif side.op == "mul":
        yield from _isolated(name, inner, value / mul(*rest), slope * mul(*rest))
    elif side.op in ("exp", "log"):
        yield from _isolated(name, inner, log(value) if side.op == "exp" else exp(value), slope)
    elif side.op == "pow" and inner is side.args[1]:
        yield from _isolated(name, inner, log(value) / log(rest[0]), slope * log(rest[0]))
    elif side.op in ("pow", "abs"):
        exponent = rest[0] if rest else ONE
        root = value ** (1 / exponent)
        yield from _isolated(name, inner, root, slope * exponent)
        if side.op == "abs" or (exponent.op == "number" and exponent.value % 2 == 0):
            yield from _isolated(name, inner, -root, -slope * exponent)


def _quadratic_roots(name: str, expr: Expr) -> list[Edge]:
    """By the formula for quadratics, once the denominators are cleared."""
    functions = {part for part in expr.parts() if part.variables and not _is_rational(part)}
    if len(functions) > MAX_FUNCTIONS or any(name in part.variables for part in functions):
        return []
    algebra = context(Goal((), FALSE))
    with suppress(RejectedError):
        if expr.size <= MAX_SOLVED_SIZE and len((ratio := algebra.normal(expr)).top) <= MAX_SOLVED_SIZE:
            top, bottom = ratio.over(ratio.top).tree, ratio.over(ratio.bottom).tree
            first = algebra.simplified(derivative(top, name))
            a = algebra.simplified(derivative(first, name) / 2)
            b, c = first.at({name: 0}), top.at({name: 0})
            if a is ZERO:
                return [Edge(name, -c / b, b * bottom)]
            if name not in a.variables:
                root = sqrt(b**2 - 4 * a * c)
                return [Edge(name, (sign * root - b) / (2 * a), sign * bottom) for sign in (1, -1)]
    return []


def _is_rational(part: Expr) -> bool:
    """Whether its outermost operation is one of a field."""
    if part.op == "pow":
        return part.args[1].op == "number" and part.args[1].value in range(-4, 5)
    return part.op in ("variable", "add", "mul")
