"""What is evident from a goal's hypotheses: signs, whole values, and where an expression is defined.

A sign is evident from the form of an expression (a sum of squares), from one hypothesis that
differs from it by a scale and a constant, or, for a constant, from Arb. Nothing here searches.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from proofs_check.prover.checker.budget import RejectedError
from proofs_check.prover.checker.functions import DERIVATIVES, unfolded
from proofs_check.prover.checker.intervals import signs_of_constant
from proofs_check.prover.checker.normal_form import NormalForms
from proofs_check.prover.checker.ratios import ExpressionTooLargeError
from proofs_check.prover.checker.signs import (
    ANY,
    NONNEGATIVE,
    POSITIVE,
    Signs,
    sign_of,
    signs_of_power,
    signs_of_product,
    signs_of_sum,
)
from proofs_check.prover.checker.trees import BINDERS, FALSE, RELATIONS, Expr, Goal, defined, node

_POLYNOMIAL = {"number", "variable", "add", "mul", *RELATIONS}
_TOTAL = {"number", "variable", "pi", "add", "mul", "abs", "max", "floor", "call", *DERIVATIVES} - {"log"}


class NotEvidentError(RejectedError):
    """A step needs this formula. It goes through once the formula has been proved beforehand."""

    def __init__(self, formula: Expr) -> None:
        super().__init__(formula)
        self.formula = formula


class Context(NormalForms):
    def __init__(self, goal: Goal) -> None:
        super().__init__()
        self.goal = goal
        self.is_absurd = False
        self._bounds: dict[Any, list[tuple[Fraction, Signs]]] = {}
        self._defined: set[Expr] = set()
        self._signs: dict[Expr, Signs] = {}

    def inside(self, binder: Expr) -> "Context":
        return context(self.goal.inside(binder))

    def signs(self, expr: Expr) -> Signs:
        """The signs that it may have where it is defined."""
        if expr not in self._signs:
            self._signs[expr] = ANY  # Which is true, should it be asked for again meanwhile.
            signs = self._signs[expr] = self._signs_by_form(unfolded(expr))
            with suppress(ExpressionTooLargeError):
                self._signs[expr] = signs & self._signs_by_value(expr)
            if len(self._signs[expr]) > 1 and not expr.variables:
                self._signs[expr] &= signs_of_constant(unfolded(expr))
        return self._signs[expr]

    def is_whole(self, expr: Expr) -> bool:
        return self._is_whole_by_form(unfolded(expr)) or self._is_whole_by_form(self.simplified(expr))

    def holds(self, formula: Expr) -> bool:
        try:
            self.require(formula)
        except RejectedError:
            return False
        return True

    def require(self, formula: Expr) -> None:
        """Raise unless the formula is evident."""
        # As a hypothesis, kl = kl holds at infinity too, so it does not show that kl is finite.
        asks_if_finite = formula.op == "==" and formula.args[0] is formula.args[1]
        if self.is_absurd or (formula in self.goal.hypotheses and not asks_if_finite):
            return
        for each in self.goal.hypotheses:
            if each.op == "implies" and each.args[1] is formula and self.holds(each.args[0]):
                return
        if formula.op == "and":
            for part in formula.args:
                self.require(part)
        elif formula.op == "or":
            if not (any(map(self.holds, formula.args)) or self._is_exhaustive(formula.args)):
                raise NotEvidentError(formula)
        else:
            gap, wanted = formula.gap, RELATIONS[formula.op]
            self.require_defined(gap)
            if formula.args[0] is formula.args[1] and 0 in wanted:
                return
            if not (
                self.signs(gap) <= wanted or self.signs(gap) & self.signs(self.simplified(gap)) <= wanted
            ):
                raise NotEvidentError(formula)

    def require_whole(self, expr: Expr) -> None:
        if not self.is_whole(expr):
            raise RejectedError(f"{expr} is not evidently whole")

    def require_defined(self, expr: Expr) -> None:
        expr = unfolded(expr)
        if expr in self._defined or self.is_absurd:
            return
        for arg in expr.args[expr.op in BINDERS :]:
            self.require_defined(arg)
        if expr.op in ("sum", "factorial", "binomial"):
            for arg in expr.args[expr.op == "sum" :]:
                self.require_whole(arg)
        if expr.op in BINDERS:
            if not self.inside(expr).holds(defined(expr.args[0])):
                raise NotEvidentError(defined(expr))
        elif expr.op == "pow":
            self._require_power_defined(*expr.args)
        elif expr.op in ("log", "factorial", "binomial"):
            self.require(expr.args[0] > 0 if expr.op == "log" else expr.args[0] >= 0)
        elif expr.op not in _TOTAL:
            raise RejectedError(f"{expr.op} is not a function that is known here")
        self._defined.add(expr)

    def _require_power_defined(self, base: Expr, exponent: Expr) -> None:
        is_nonnegative = self.signs(exponent) <= NONNEGATIVE
        if not self.is_whole(exponent):
            self.require(base >= 0 if is_nonnegative else base > 0)
        elif not is_nonnegative:
            self.require(node("!=", 0, base))

    def _is_exhaustive(self, cases: tuple[Expr, ...]) -> bool:
        """Whether they compare the same two things, and leave out no way in which those can stand."""
        if not cases or not all(case.op in RELATIONS for case in cases):
            return False
        gap, covered = cases[0].gap, set[int]()
        for case in cases:
            self.require_defined(case.gap)
            for flip in (1, -1):
                if self.normal(case.gap - flip * gap).value == 0:
                    covered |= {flip * sign for sign in RELATIONS[case.op]}
        return self.signs(gap) <= covered

    def _signs_by_form(self, expr: Expr) -> Signs:
        match expr.op, expr.args:
            case "number", _:
                return sign_of(expr.value)
            case "add", args:
                return reduce(signs_of_sum, map(self.signs, args))
            case "mul", args:
                return reduce(signs_of_product, map(self.signs, args))
            case "pow", (base, exponent):
                return signs_of_power(self.signs(base), self.normal(exponent).value)
            case "exp" | "pi" | "normal_cdf", _:
                return POSITIVE
            case "log", (x,):
                return self.signs(x - 1)
            case "abs", (x,):
                return frozenset(map(abs, self.signs(x)))
            case "max", (a, b):
                return frozenset(max(s, t) for s in self.signs(a) for t in self.signs(b))
            case "factorial", (n,) if self.signs(n) <= NONNEGATIVE:
                return POSITIVE
        return ANY

    def _signs_by_value(self, expr: Expr) -> Signs:
        ratio = self.normal(expr)
        if ratio.value is not None:
            return sign_of(ratio.value)
        shape, scale, offset = ratio.affine
        found = (signs_of_sum(signs, sign_of(offset - known)) for known, signs in self._bounds.get(shape, []))
        return signs_of_product(sign_of(scale), ANY.intersection(*found))

    def _is_whole_by_form(self, expr: Expr) -> bool:
        if expr.op == "number":
            return expr.value.denominator == 1
        if expr.op == "variable":
            return expr.name in self.goal.whole
        if expr.op in ("add", "mul", "abs", "max", "factorial", "binomial", "pow"):
            is_inverse = expr.op == "pow" and not self.signs(expr.args[1]) <= NONNEGATIVE
            return not is_inverse and all(map(self._is_whole_by_form, expr.args))
        return expr.op == "floor"

    def _learn(self, formula: Expr) -> None:
        """Take in a comparison that holds, and so has sides that are defined."""
        if not all(self.holds(defined(part)) for part in _divergences(formula)):
            return  # It may hold because kl is infinite.
        lhs, rhs = map(unfolded, formula.args)
        for part in (*lhs.parts(), *rhs.parts()):
            if part not in self._defined:
                self._defined.add(part)
                for condition in _domain(part):
                    self._learn_sign(condition)
        lone = self.normal(lhs).lone if formula.op == "==" else None
        self._learn_sign(formula)
        if lone and lone[1] == 1 and lone[0] not in rhs.parts():
            self.rewrites[lone[0]] = rhs
            self._normal.clear()

    def _learn_sign(self, formula: Expr) -> None:
        ratio, signs = self.normal(formula.gap), RELATIONS[formula.op]
        if ratio.value is not None:
            self.is_absurd |= not sign_of(ratio.value) <= signs
            return
        shape, scale, offset = ratio.affine
        self._bounds[shape] = [
            *self._bounds.get(shape, []),
            (offset, signs_of_product(sign_of(scale), signs)),
        ]
        self._signs.clear()
        self._normal.clear()


def context(goal: Goal) -> Context:
    """What the goal's hypotheses make evident. Simple ones are read first, since they help to read others."""
    return _context(tuple(sorted(conjuncts(goal.hypotheses), key=_rank)), goal.whole)


def conjuncts(formulas: Iterable[Expr]) -> Iterator[Expr]:
    for formula in formulas:
        yield from conjuncts(formula.args) if formula.op == "and" else [formula]


@lru_cache(maxsize=1 << 11)
def _context(hypotheses: tuple[Expr, ...], whole: frozenset[str]) -> Context:
    known = Context(Goal(hypotheses[:-1], FALSE, whole))
    if hypotheses:
        before = _context(hypotheses[:-1], whole)
        known.is_absurd = before.is_absurd
        known.rewrites = dict(before.rewrites)
        known._bounds = dict(before._bounds)
        known._defined = set(before._defined)
        if hypotheses[-1].op in RELATIONS:
            with suppress(RejectedError):
                known._learn(hypotheses[-1])
        known.goal = Goal(hypotheses, FALSE, whole)
    return known


def _rank(formula: Expr) -> int:
    if formula.op == "==" and formula.args[0].op == "variable":
        return 0
    if formula.op not in RELATIONS or formula.ops <= _POLYNOMIAL:
        return 1
    return (
        2 if formula.op == "==" and formula.args[0].op in ("call", "factorial", "binomial", *BINDERS) else 3
    )


def _divergences(formula: Expr) -> list[Expr]:
    """Where it uses kl, unless that is plainly finite since the formula bounds it from above."""
    lhs, rhs = formula.args
    if formula.op in ("<=", "<") and lhs.op == "kl":
        return [side for side in (*lhs.args, rhs) if "kl" in side.ops]
    return [side for side in formula.args if "kl" in side.ops]


def _domain(expr: Expr) -> list[Expr]:
    """What follows from its being defined."""
    if expr.op == "log":
        return [expr.args[0] > 0]
    if expr.op != "pow" or expr.args[1].op != "number":
        return []
    base, exponent = expr.args[0], expr.args[1].value
    return [base >= 0] * (exponent.denominator > 1) + [node("!=", 0, base)] * (exponent < 0)
