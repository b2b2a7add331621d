"""Evaluating a tree on arrays, as signs and logarithms, so that 1e-800 is an ordinary value.

Of the three float evaluators it has the widest range, which counterexamples need, and is the slowest.
It guides searches and decides nothing. NaN stands for "undefined, or out of reach". A term ``0 * x``
is there to pass on a NaN in x.
"""

import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from proofs_check.prover.checker import RELATIONS, Expr
from proofs_check.prover.checker.functions import DEFINITIONS
from proofs_check.prover.language.ufuncs import log_factorial, log_normal_cdf, satisfies
from theory.support.formatting import log_of

ROUNDING = 2e-15
"""The relative error that is allowed for in one operation."""

MAX_TERMS = 30_000
"""Of one sum, over all points together. The points with the most terms are left out."""


class LogFloat(NamedTuple):
    """The numbers ``sign * exp(log)``, each with a rounding error of about ``exp(log_error)``."""

    sign: Any
    log: Any
    log_error: Any = -np.inf

    @classmethod
    def of(cls, floats: Any) -> "LogFloat":
        with np.errstate(all="ignore"):
            return _rounded(np.sign(floats), np.log(np.abs(floats)))

    @property
    def value(self) -> Any:
        """As floats. One that is within rounding of a whole number is that number."""
        with np.errstate(all="ignore"):
            value = self.sign * np.exp(self.log)
            whole = np.round(value)
            return np.where(np.log(abs(value - whole)) < self.log_error + 1, whole, value)

    def negated(self) -> "LogFloat":
        return self._replace(sign=-self.sign)


Arrays: TypeAlias = Mapping[str, Any]
"""For each variable, a float, an array of floats or a LogFloat. Their shapes broadcast."""


class Estimates:
    """The values of any trees at these points. A subtree that several share is evaluated once."""

    def __init__(self, points: Arrays) -> None:
        self._points = points
        self._known: dict[Expr, LogFloat] = {}

    def of(self, expr: Expr) -> LogFloat:
        with np.errstate(all="ignore"):
            return self._of(expr)

    def holds(self, formula: Expr) -> Any:
        """Where it holds. Sides that are equal up to rounding count as equal."""
        if formula.op in RELATIONS:
            return satisfies(self.of(formula.gap).sign, formula.op)
        return reduce({"and": np.logical_and, "or": np.logical_or}[formula.op], map(self.holds, formula.args))

    def _of(self, expr: Expr) -> LogFloat:
        if expr not in self._known:
            self._known[expr] = self._evaluated(expr)
        return self._known[expr]

    def _evaluated(self, expr: Expr) -> LogFloat:
        if expr.op == "variable":
            value = self._points[expr.name]
            return value if isinstance(value, LogFloat) else LogFloat.of(np.asarray(value, float))
        if expr.op == "number":
            return _rounded(np.float64((expr.value > 0) - (expr.value < 0)), log_of(abs(expr.value)))
        if expr.op == "sum":
            return self._sum(expr)
        if expr.op in _FOLDS:
            return reduce(_FOLDS[expr.op], map(self._of, expr.args))
        if expr.op in _FUNCTIONS:
            return _FUNCTIONS[expr.op](*map(self._of, expr.args))
        if expr.op in DEFINITIONS:
            return self._of(DEFINITIONS[expr.op](*expr.args))
        return LogFloat(np.float64(np.nan), np.float64(np.nan))

    def _sum(self, expr: Expr) -> LogFloat:
        """The terms of all points are evaluated in one flat array, and then added up for each point."""
        body, low, high = expr.args
        others = {name: self._points[name] for name in body.variables - {expr.name}}
        others = {name: x if isinstance(x, LogFloat) else LogFloat.of(x) for name, x in others.items()}
        first, last, *_ = np.broadcast_arrays(
            self._of(low).value, self._of(high).value, *(x.log for x in others.values())
        )
        counts = np.where((first % 1 == 0) & (last % 1 == 0), np.maximum(last - first + 1, 0), np.inf).ravel()
        order = np.argsort(counts)
        in_reach = np.zeros(first.size, bool)
        in_reach[order] = np.cumsum(counts[order]) <= MAX_TERMS
        owner = np.repeat(np.arange(first.size), np.where(in_reach, counts, 0).astype(int))
        inner: dict[str, Any] = {
            name: LogFloat(*(np.broadcast_to(part, first.shape).ravel()[owner] for part in x))
            for name, x in others.items()
        }
        inner[expr.name] = first.ravel()[owner] + np.arange(len(owner)) - np.searchsorted(owner, owner)
        terms = Estimates(inner).of(body)
        largest = np.full(first.size, -np.finfo(float).max)
        np.fmax.at(largest, owner, terms.log)
        total = np.bincount(owner, terms.sign * np.exp(terms.log - largest[owner]), first.size)
        total = np.where(in_reach, total, np.nan).reshape(first.shape)
        log_error = largest + np.log(ROUNDING * counts * (1 + abs(largest)))
        np.fmax.at(log_error, owner, terms.log_error)
        log = largest.reshape(first.shape) + np.log(abs(total))
        return _rounded(np.sign(total), log, log_error.reshape(first.shape))


def estimate(expr: Expr, points: Arrays) -> LogFloat:
    """The values of one tree.

    >>> from proofs_check.prover.language import parse_expression
    >>> tiny = estimate(parse_expression("exp(-x^2) - exp(-2*x^2)"), {"x": np.array([50.0])})
    >>> print(tiny.sign, tiny.log)
    [1.] [-2500.]
    """
    return Estimates(points).of(expr)


def _rounded(sign: Any, log: Any, *log_errors: Any) -> LogFloat:
    """With the largest of these errors and that of holding the logarithm in a float."""
    own = np.where(np.isinf(log), -np.inf, log + np.log(ROUNDING * abs(log)))
    return LogFloat(sign, log, reduce(np.fmax, log_errors, own))


def _where(condition: Any, a: LogFloat, b: LogFloat) -> LogFloat:
    return LogFloat(*(np.where(condition, x, y) for x, y in zip(a, b, strict=True)))


def _only_where(is_defined: Any, x: LogFloat) -> LogFloat:
    return _where(is_defined, x, LogFloat(np.nan, np.nan))


def _add(a: LogFloat, b: LogFloat) -> LogFloat:
    """A sum that is smaller than its error is taken for 0."""
    larger = np.maximum(a.log, b.log)
    smaller = np.minimum(a.log, b.log)
    log_ratio = np.where(smaller == -np.inf, -np.inf, smaller - larger)
    log_ratio = np.where((smaller == np.inf) & (a.sign == b.sign), 0, log_ratio)
    alike = a.sign * b.sign
    cancels = (alike < 0) & (log_ratio > -1)
    log = larger + np.where(cancels, np.log(-np.expm1(log_ratio)), np.log1p(alike * np.exp(log_ratio)))
    log_error = np.where(larger == np.inf, -np.inf, np.fmax(a.log_error, b.log_error))
    is_lost = (log <= log_error) & (alike < 0)
    sign = np.where(a.log >= b.log, a.sign, b.sign) + 0 * (alike + np.sign(log))
    return _rounded(np.where(is_lost, 0.0, sign), np.where(is_lost, -np.inf, log), log_error)


def _multiply(a: LogFloat, b: LogFloat) -> LogFloat:
    log = a.log + b.log
    errors = (a.log_error + b.log, b.log_error + a.log, a.log_error + b.log_error)
    return _rounded(a.sign * b.sign + 0 * np.sign(log), log, *errors)


def _max(a: LogFloat, b: LogFloat) -> LogFloat:
    is_first = np.where(a.sign == b.sign, (a.log > b.log) == (a.sign > 0), a.sign > b.sign)
    return _only_where(~np.isnan(a.sign * b.sign), _where(is_first, a, b))


def _power(base: LogFloat, exponent: LogFloat) -> LogFloat:
    y = exponent.value
    is_defined = (base.sign > 0) | ((base.sign == 0) & (y >= 0)) | ((base.sign < 0) & (y % 1 == 0))
    log = np.where((y == 0) | (base.log == 0), 0, y * base.log)
    from_base = np.where(base.sign == 0, y * base.log_error, log + exponent.log + base.log_error - base.log)
    from_exponent = log + exponent.log_error + np.log(abs(base.log))
    return _only_where(is_defined & ~np.isnan(y), _rounded(base.sign**y, log, from_base, from_exponent))


def _exp(x: LogFloat) -> LogFloat:
    log = x.sign * np.exp(x.log)
    return _rounded(np.where(x.log == np.inf, x.sign > 0, 1 + 0 * x.sign), log, log + x.log_error)


def _log(x: LogFloat) -> LogFloat:
    log_error = x.log_error - x.log
    log = np.where(np.log(abs(x.log)) < log_error, 0, x.log)
    return _only_where(x.sign > 0, _rounded(np.sign(log), np.log(abs(log)), log_error))


def _floor(x: LogFloat) -> LogFloat:
    return _where(x.log > 40, x, LogFloat.of(np.floor(x.value)))


def _sinusoid(function: Callable[[Any], Any], x: LogFloat) -> LogFloat:
    value = function(x.value)
    return _rounded(np.sign(value), np.log(abs(value)), x.log_error)


def _factorial(x: LogFloat) -> LogFloat:
    return _only_where(x.value > -1, _rounded(1.0, log_factorial(x.value)))


def _binomial(top: LogFloat, bottom: LogFloat) -> LogFloat:
    n, k = top.value, bottom.value
    log = log_factorial(n) - log_factorial(k) - log_factorial(n - k)
    ways = _rounded(1.0, log, log + np.log(ROUNDING * log_factorial(n)))
    is_defined = (n >= 0) & (n % 1 == 0) & (k % 1 == 0)
    return _only_where(is_defined, _where((k >= 0) & (k <= n), ways, LogFloat(0.0, -np.inf)))


def _normal_cdf(x: LogFloat) -> LogFloat:
    log_density = -(x.value**2) / 2
    log_error = log_density + np.fmax(x.log_error, math.log(ROUNDING))
    return _rounded(1 + 0 * x.sign, log_normal_cdf(x.value), log_error)


def _binomial_cdf(j: LogFloat, n: LogFloat, p: LogFloat) -> LogFloat:
    from scipy.special import betainc

    last, flips, bias = np.floor(j.value), n.value, p.value
    chance = np.select([last < 0, last >= flips], [0, 1], betainc(flips - last, last + 1, 1 - bias))
    is_defined = (flips >= 0) & (flips % 1 == 0) & (bias >= 0) & (bias <= 1) & ~np.isnan(last)
    log_ways = log_factorial(flips) - log_factorial(last) - log_factorial(flips - last)
    log_last_term = log_ways + last * np.log(bias) + (flips - last) * np.log1p(-bias)
    ratio = last * (1 - bias) / ((flips - last + 1) * bias)  # Far out, the tail is nearly a geometric series.
    is_far = (chance < 1e-280) & (last >= 0) & (bias < 1)
    log = np.where(is_far, log_last_term - np.log1p(-ratio), np.log(chance))
    log_error = log + np.log(np.where(is_far, 1e-2, 1e-12))
    return _only_where(is_defined, _rounded(1.0 * (log > -np.inf), log, log_error))


def _kl(p: LogFloat, q: LogFloat) -> LogFloat:
    def part(a: LogFloat, b: LogFloat) -> LogFloat:
        finite = _multiply(a, _add(_log(a), _log(b).negated()))
        value = _where(a.sign == 0, a, _where(b.sign == 0, LogFloat(1.0, np.inf), finite))
        return _only_where((a.sign >= 0) & (b.sign >= 0), value)

    one = LogFloat(1.0, 0.0)
    return _add(part(p, q), part(_add(one, p.negated()), _add(one, q.negated())))


_FOLDS = {"add": _add, "mul": _multiply, "max": _max}

_FUNCTIONS: dict[str, Callable[..., LogFloat]] = {
    "pi": lambda: LogFloat.of(np.pi),
    "pow": _power,
    "exp": _exp,
    "log": _log,
    "abs": lambda x: x._replace(sign=abs(x.sign)),
    "floor": _floor,
    "sin": lambda x: _sinusoid(np.sin, x),
    "cos": lambda x: _sinusoid(np.cos, x),
    "factorial": _factorial,
    "binomial": _binomial,
    "normal_cdf": _normal_cdf,
    "binomial_cdf": _binomial_cdf,
    "kl": _kl,
}
