"""From what a user gives to an expression, a formula or a goal."""

from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from numbers import Real
from typing import NamedTuple

from flint import fmpq

from proofs_check.prover.checker import Expr, Goal, node
from proofs_check.prover.language.parser import Parser, Signature, all_of

WHOLE = frozenset({"n", "N"})
"""Any other variable is real, unless it is declared whole or is the limit of a sum."""

Names = Collection[str] | None
Functions = Mapping[str, Signature] | None


class Conditions(NamedTuple):
    """What a ``where`` says."""

    formulas: list[Expr]
    is_whole: dict[str, bool]
    """For each variable that is declared integer or real."""


def parse_expression(text: str, names: Names = None, functions: Functions = None) -> Expr:
    """An expression in these ``names``, in either case; or, with none, in any short variables.

    >>> parse_expression("2*ε^N", ["n", "eps"])
    mul(2, pow(eps, n))
    """
    parser = Parser(text, names, functions or {})
    expression = parser.sum()
    parser.finish()
    return expression


def parse_statement(text: str, names: Names = None, functions: Functions = None) -> Expr:
    """Comparisons, joined by "and", "or" and commas, of which "and" binds most tightly."""
    parser = Parser(text, names, functions or {})
    formulas = parser.conditions()
    parser.finish()
    return all_of(formulas)


def parse_where(where: object, names: Names = None, functions: Functions = None) -> Conditions:
    """The formulas and declarations of a ``where``, which may be None or empty."""
    conditions = Conditions([], {})
    if text := "" if where is None else as_text(where, "where"):
        parser = Parser(text, names, functions or {})
        conditions.formulas.extend(parser.conditions(conditions.is_whole))
        parser.finish()
    return conditions


def parse_goal(statement: object, where: object = None) -> Goal:
    """What ``prove`` is asked to show.

    >>> sorted(parse_goal("sum(1/i, i, 1, T) <= n*k", "k integer and T >= 1").whole)
    ['T', 'k', 'n']
    """
    conditions = parse_where(where)
    goal = Goal(tuple(conditions.formulas), parse_statement(as_text(statement, "the inequality")))
    usual = WHOLE.union(*map(limits_of_sums, (*goal.hypotheses, goal.conclusion)))
    whole = frozenset(name for name in goal.variables if conditions.is_whole.get(name, name in usual))
    return Goal(goal.hypotheses, goal.conclusion, whole)


def as_typed(goal: Goal, statement: str) -> Goal:
    """For display, with the comparisons as they were typed. A tree holds a >= b as b <= a."""
    depths = accumulate((sign == "(") - (sign == ")") for sign in statement)
    greater_at = {depth for sign, depth in zip(statement, depths, strict=True) if sign in ">≥"}
    claim = goal.conclusion
    if greater_at - {0}:
        claim = _with_events_turned(claim)
    return goal.showing(_turned(claim) if 0 in greater_at else claim)


def _with_events_turned(expr: Expr) -> Expr:
    if "call" not in expr.ops:
        return expr
    args = map(_with_events_turned, expr.args)
    return node(expr.op, *(map(_turned, args) if expr.op == "call" else args), name=expr.name)


def _turned(expr: Expr) -> Expr:
    return node(expr.op.replace("<", ">"), *expr.args[::-1]) if expr.op in ("<=", "<") else expr


def limits_of_sums(expr: Expr) -> Iterator[str]:
    """The variables that stand in a limit of a sum, outside any function such as floor."""

    def bare(limit: Expr) -> Iterator[str]:
        if limit.op == "variable":
            yield limit.name
        for arg in limit.args if limit.op in ("add", "mul", "pow") else ():
            yield from bare(arg)

    names = [name for arg in expr.args for name in limits_of_sums(arg)]
    if expr.op == "sum":
        names = [name for name in names if name != expr.name]
        names += [name for limit in expr.args[1:] for name in bare(limit)]
    yield from names


def as_text(formula: object, name: str) -> str:
    """A formula that was given as text, as a SymPy expression or as a number."""
    if isinstance(formula, int | Fraction):
        return str(fmpq(formula.numerator, formula.denominator))  # FLINT prints any length.
    if isinstance(formula, str | Real):
        return str(formula)
    from proofs_check.prover.language.conversion import sympy_text  # SymPy is slow to import.

    return sympy_text(formula, name)
