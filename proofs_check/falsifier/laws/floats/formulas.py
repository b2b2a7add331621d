"""Evaluating one formula at many outcomes of each point. This is the search's inner loop.

Unlike the prover's two float evaluators it tracks no rounding errors, which would cost too much here.
Whatever NumPy's own arithmetic cannot settle (a near tie, an overflow, a rarer function) goes to
``prover.language.floats``, which is much slower.
"""

from collections.abc import Callable, Collection
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from scipy.special import rel_entr

from proofs_check.falsifier.points import Points, count
from proofs_check.prover.checker import RELATIONS, Expr, node, variable
from proofs_check.prover.language.floats import LogFloat, estimate
from proofs_check.prover.language.printing import signed_terms
from proofs_check.prover.language.ufuncs import ELEMENTARY, satisfies

NEAR_TIE = 2e-14

_NUMPY: dict[str, Callable[..., Any]] = {
    **ELEMENTARY,
    "add": lambda *terms: reduce(np.add, terms),
    "mul": lambda *factors: reduce(np.multiply, factors),
    "min": np.minimum,
    "kl": lambda p, q: rel_entr(p, q) + rel_entr(1 - p, 1 - q),
}


class PreparedFormula:
    """A formula in which only some variables vary. All other parts are evaluated once for each point.

    Its methods take ``owner``, the index of the point that each outcome belongs to, and the values
    of the varying variables at each outcome. The shapes of these arrays broadcast.
    """

    def __init__(self, formula: Expr, points: Points, varying: Collection[str]) -> None:
        self._formula = formula
        self._points = points
        self._varying = frozenset(varying)
        self._fixed: dict[Expr, Any] = {}

    def rough_value(self, owner: Any, values: Points) -> Any:
        """The value of an expression in plain floats."""
        return self._screened(self._formula, owner, values)

    def value(self, owner: Any, values: Points) -> LogFloat:
        """The value of an expression, however large."""
        rough = self.rough_value(owner, values)
        sign = np.sign(rough)
        log = np.log(abs(rough))
        if (is_unsure := ~np.isfinite(rough)).any():
            sign[is_unsure], log[is_unsure], _ = self._carefully(self._formula, owner, values, is_unsure)
        return LogFloat(sign, log)

    def truth(self, owner: Any, values: Points) -> Any:
        """1 where an event holds, 0 where it does not, and NaN where it is undefined."""
        return self._truth(self._formula, owner, values)

    def _truth(self, event: Expr, owner: Any, values: Points) -> Any:
        if event.op in RELATIONS:
            left, right = (self._screened(side, owner, values) for side in event.args)
            gap = right - left
            sign = np.sign(gap)
            if (is_unsure := ~(abs(gap) > NEAR_TIE * (abs(right) + 0.05))).any():
                sign[is_unsure] = self._carefully(event.gap, owner, values, is_unsure).sign
            return satisfies(sign, event.op) + 0 * sign  # NaN stays NaN.
        # One true part decides an "or", and one false part an "and", even if another is undefined.
        parts = [self._truth(part, owner, values) for part in event.args]
        decisive = 1 if event.op == "or" else 0
        is_decided = reduce(np.logical_or, (part == decisive for part in parts))
        return np.where(is_decided, decisive, reduce(np.maximum, parts))

    def _screened(self, expr: Expr, owner: Any, values: Points) -> Any:
        tree, parts = _with_fixed_parts(expr, self._varying)
        for part in parts.values():
            if part not in self._fixed:
                self._fixed[part] = _plain(part, self._points) + np.zeros(count(self._points))
        value = _plain(tree, {name: self._fixed[part][owner] for name, part in parts.items()} | values)
        shape = np.broadcast(owner, *values.values()).shape
        return value if np.shape(value) == shape else np.full(shape, value)

    def _carefully(self, expr: Expr, owner: Any, values: Points, where: Any) -> LogFloat:
        owners = np.broadcast_to(owner, where.shape)[where]
        at = {name: self._points[name][owners] for name in expr.variables - self._varying}
        at |= {name: np.broadcast_to(x, where.shape)[where] for name, x in values.items()}
        return estimate(expr, at)


def _plain(expr: Expr, values: Points) -> Any:
    if expr.op == "variable":
        return np.asarray(values[expr.name], float)
    if expr.op in _NUMPY:
        return _NUMPY[expr.op](*(_plain(arg, values) for arg in expr.args))
    return estimate(expr, values).value if expr.variables else _constant(expr)


@lru_cache(maxsize=256)
def _constant(expr: Expr) -> Any:
    is_short = expr.op == "number" and abs(expr.value) < 1e300
    return np.float64(expr.value if is_short else estimate(expr, {}).value)


@lru_cache(maxsize=256)
def _with_fixed_parts(whole: Expr, varying: frozenset[str]) -> tuple[Expr, dict[str, Expr]]:
    """The tree with a variable in place of each largest part that does not vary, and those parts."""
    parts: dict[str, Expr] = {}

    def replaced(expr: Expr) -> Expr:
        if not expr.variables:
            return expr
        if expr.variables.isdisjoint(varying):
            parts[name := f"part {len(parts)}"] = expr
            return variable(name)
        if expr.op == "sum":
            parts.update({name: variable(name) for name in expr.variables - varying})
            return expr
        if expr.op not in ("add", "mul"):
            return expr.with_args(*map(replaced, expr.args))
        args = [x if sign > 0 else -x for sign, x in signed_terms(expr)] if expr.op == "add" else expr.args
        fixed = [arg for arg in args if arg.variables.isdisjoint(varying)]
        gathered = [node(expr.op, *fixed)] if fixed else []
        return node(expr.op, *map(replaced, gathered + [arg for arg in args if arg not in fixed]))

    return replaced(whole), parts
