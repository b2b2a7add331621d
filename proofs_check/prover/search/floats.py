"""Values in floats at many points, with bounds on their rounding errors.

Unlike ``language.floats`` it takes no logarithms, so an exact 0 stays exact and shows where a bound is tight.
"""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from proofs_check.prover.checker import Expr, unfolded
from proofs_check.prover.language.ufuncs import ELEMENTARY, log_factorial, log_normal_cdf

ROUNDING = 1e-15
UNDERFLOW = 1e-300
MAX_TERMS = 64
"""A longer sum has no value here."""

_FACTORIALS = np.array([float(math.factorial(n)) for n in range(171)])
"""All that a float can hold."""


class Rough(NamedTuple):
    """Floats, each with a bound on its absolute error."""

    value: Any
    error: Any

    @property
    def sign(self) -> Any:
        """1 or -1 where that is sure, and 0 elsewhere."""
        return 1 * (self.value / 4 > self.error) - 1 * (self.value / 4 < -self.error)

    @property
    def is_finite(self) -> Any:
        return np.isfinite(self.value) & np.isfinite(self.error)


class SamplePoints:
    """Values of some variables, at an array of points. Call it with a tree to evaluate that there."""

    def __init__(self, values: dict[str, Rough], shape: tuple[int, ...]) -> None:
        self.values = values
        self.shape = shape
        self._known: dict[Expr, Rough] = {}

    def __len__(self) -> int:
        return self.shape[-1]

    def __call__(self, expr: Expr) -> Rough:
        with np.errstate(all="ignore"):
            parts = self._of(unfolded(expr))
        return Rough(*(part if np.shape(part) == self.shape else np.full(self.shape, part) for part in parts))

    def where(self, chosen: Any) -> "SamplePoints":
        values = {name: Rough(x.value[chosen], x.error[chosen]) for name, x in self.values.items()}
        return SamplePoints(values, np.zeros(self.shape)[chosen].shape)

    def _of(self, expr: Expr) -> Rough:
        if expr not in self._known:
            self._known[expr] = self._computed(expr)
        return self._known[expr]

    def _computed(self, expr: Expr) -> Rough:
        if expr.op in ("number", "pi"):
            value = np.pi if expr.op == "pi" else float(expr.value) if abs(expr.value) < 1e300 else np.nan
            return Rough(np.float64(value), 0.0 if value == expr.value else abs(value) * ROUNDING + UNDERFLOW)
        if expr.op == "variable":
            return self.values.get(expr.name, Rough(np.nan, np.nan))
        if expr.op == "sum":
            return self._sum(expr)
        if expr.op == "log" and expr.args[0].op == "factorial":
            return _applied(log_factorial, [self._of(expr.args[0].args[0])])
        args = [self._of(arg) for arg in expr.args]
        if expr.op in ("add", "mul"):
            return reduce(_plus if expr.op == "add" else _times, args)
        if expr.op == "binomial":
            return _binomial(*args)
        return _applied(_FUNCTIONS[expr.op], args) if expr.op in _FUNCTIONS else Rough(np.nan, np.nan)

    def _sum(self, expr: Expr) -> Rough:
        low, high = (self(limit).value for limit in expr.args[1:])
        if len(self.shape) > 2:
            return Rough(np.nan, np.nan)
        index = low + np.arange(MAX_TERMS).reshape(-1, *[1] * len(self.shape))
        terms = SamplePoints(self.values | {expr.name: Rough(index, 0.0)}, index.shape)(expr.args[0])
        value, error = (np.where(index <= high, part, 0).sum(axis=0) for part in terms)
        error += MAX_TERMS * ROUNDING * abs(value)
        return Rough(np.where(high - low < MAX_TERMS, value, np.nan), error)


def _plus(a: Rough, b: Rough) -> Rough:
    """What rounding loses is found exactly, by Knuth's two-sum, so that 1 - x is surely 0 at x = 1."""
    value = a.value + b.value
    of_b = value - a.value
    return Rough(value, a.error + b.error + abs((a.value - (value - of_b)) + (b.value - of_b)))


def _times(a: Rough, b: Rough) -> Rough:
    value = a.value * b.value
    if np.ndim(a.value) == 0 and a.error == 0 and abs(a.value) in (0.5, 1, 2):
        return Rough(value, abs(a.value) * b.error)
    error = abs(a.value) * b.error + (abs(b.value) + b.error) * a.error
    return Rough(value, error + ROUNDING * abs(value) + UNDERFLOW)


def _applied(function: Callable[..., Any], args: list[Rough]) -> Rough:
    """The error is found by moving each argument as far as its own error allows."""
    values = [arg.value for arg in args]
    value = function(*values)
    error = 100 * ROUNDING * abs(value) + UNDERFLOW
    for place, arg in enumerate(args):
        if np.any(arg.error):
            # A step that is under the argument's own rounding would be lost.
            step = np.where(arg.error > 0, arg.error + ROUNDING * abs(arg.value), 0)
            above = function(*values[:place], arg.value + step, *values[place + 1 :])
            below = function(*values[:place], arg.value - step, *values[place + 1 :])
            error = error + np.fmax(abs(above - value), abs(below - value))
    return Rough(value, error)


def _binomial(top: Rough, bottom: Rough) -> Rough:
    from scipy.special import binom  # SciPy is slow to import, and most goals do without it.

    n, k = top.value, bottom.value
    count = np.where(n < 10_000, binom(n, k), np.nan)
    count = np.where((k < 0) | (k > n), 0, count)
    return Rough(count, 1e-9 * count)


def _factorial(n: Any) -> Any:
    """Whole numbers are looked up, since the exponential of the logarithm would not be exact."""
    is_listed = (n % 1 == 0) & (n >= 0) & (n < len(_FACTORIALS))
    listed = _FACTORIALS[np.where(is_listed, n, 0).astype(int)]
    return np.select([is_listed, n > -1], [listed, np.exp(log_factorial(n))], np.nan)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **ELEMENTARY,
    "sin": np.sin,
    "cos": np.cos,
    "floor": np.floor,
    "normal_cdf": lambda x: np.exp(log_normal_cdf(x)),
    "factorial": _factorial,
}
