"""Looking at a normal form as a polynomial in one of its generators."""

from collections.abc import Iterator
from functools import lru_cache

from proofs_check.prover.checker import Expr, mul
from proofs_check.prover.checker.ratios import Ratio, constant, generator, power, times
from proofs_check.prover.checker.trees import BINDERS

MAX_DEGREE = 40


def generators(ratio: Ratio) -> list[Expr]:
    return [generator(*each).tree for each in ratio.generators]


def numerator(ratio: Ratio) -> Ratio:
    return ratio.over(ratio.top)


def denominator(ratio: Ratio) -> Ratio:
    return ratio.over(ratio.bottom)


def quotient(a: Ratio, b: Ratio) -> Ratio:
    return times(a, power(b, -1))


def signed(sign: int, ratio: Ratio) -> Ratio:
    return ratio if sign >= 0 else times(constant(-1), ratio)


@lru_cache(maxsize=1 << 12)
def coefficients(ratio: Ratio, place: int) -> list[Ratio]:
    """Those of the powers of the generator at this place, lowest first. Empty if it is in the denominator."""
    if ratio.bottom.degrees()[place] > 0 or ratio.top.degrees()[place] > MAX_DEGREE:
        return []
    ring, rest, found = ratio.top.context(), ratio.top, []
    while rest:
        rest, lowest = divmod(rest, ring.gen(place))
        found.append(ratio.over(lowest, ratio.bottom))
    return found


def linear_in(ratio: Ratio) -> Iterator[tuple[Expr, Ratio, Ratio]]:
    """Each generator g, with a and b, such that it is a g + b."""
    for place, unknown in enumerate(generators(ratio)):
        if len(found := coefficients(ratio, place)) == 2:
            yield unknown, found[1], found[0]


@lru_cache(maxsize=1 << 12)
def roots(ratio: Ratio) -> list[tuple[Expr, Expr, Expr]]:
    """Each generator g that is not constant, with a and r, such that it is a (g - r)."""
    linear = ((g, a, b) for g, a, b in linear_in(numerator(ratio)) if g.variables)
    return [(g, quotient(a, denominator(ratio)).tree, signed(-1, quotient(b, a)).tree) for g, a, b in linear]


def factored(ratio: Ratio) -> Expr:
    content, factors = ratio.factors
    powers = [factor.tree if count == 1 else factor.tree**count for factor, count in factors]
    return mul(*([content] if content != 1 else []), *powers)


def replaced(expr: Expr, old: Expr, new: Expr) -> Expr:
    if expr is old:
        return new
    if old.op not in expr.ops or (expr.op in BINDERS and expr.name in old.variables | new.variables):
        return expr
    return expr.with_args(*(replaced(arg, old, new) for arg in expr.args))


_WEIGHTS = {"sum": 30, "factorial": 10, "binomial": 30, "variable": 6, "pow": 2, "add": 0, "mul": 0}


def difficulty(tree: Expr) -> int:
    """It falls when a sum, a variable, a function or a root goes."""
    parts = {part for part in tree.parts() if part.variables}
    plain = {part for part in parts if part.op == "pow" and part.args[1].value.denominator == 1}
    return sum(_WEIGHTS.get(part.op, 4) for part in parts - plain)
