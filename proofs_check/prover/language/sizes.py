"""Telling a formula that is too large to work with."""

import math

from flint import arb

from proofs_check.prover.checker import ONE, Expr, unfolded
from proofs_check.prover.checker.intervals import enclosure
from theory.support.numbers import MAX_DIGITS

_EXPONENTIAL = ("exp", "cosh", "sinh", "tanh", "factorial", "binomial")


def is_vast(constant: Expr) -> bool:
    """Whether it surely has too many digits, before or after the point."""
    constant = unfolded(constant)
    args = [enclosure(arg, {}) for arg in constant.args]
    size: arb
    if constant.op == "exp":
        size = args[0]
    elif constant.op == "pow":
        size = args[1] * abs(args[0]).log()
    elif constant.op == "factorial":
        size = (args[0] + 1).lgamma()
    else:
        size = abs(enclosure(constant, {})).log()
    return bool(abs(size) > MAX_DIGITS * math.log(10) + 1)


def tower_height(expr: Expr) -> int:
    """2^(2^n) has height two. A constant exponent adds none, and a logarithm takes one off."""
    heights = list(map(tower_height, expr.args))
    if expr.op in _EXPONENTIAL and expr.args != (ONE,):
        return 1 + max(heights)
    if expr.op == "pow" and expr.args[1].variables:
        return max(heights[0], 1 + heights[1])
    if expr.op == "log":
        return max(heights[0] - 1, 0)
    return max(heights, default=0)
