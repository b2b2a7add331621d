"""General facts about powers, each with its certificate."""

from fractions import Fraction
from functools import cache

from proofs_check.prover.checker import (
    FALSE,
    CaseSplit,
    Certificate,
    Expr,
    Goal,
    NamedGoal,
    add,
    equal,
    node,
    variable,
)
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.building import EVIDENT, have
from proofs_check.prover.search.sketches import by_form

x, y = variable("x"), variable("y")


def _cofactor(a: Expr, b: Expr, k: int) -> Expr:
    """(a^k - b^k)/(a - b)."""
    return add(*(a ** (k - 1 - i) * b**i for i in range(k)))


@cache
def root_of_equation(k: int) -> NamedGoal:
    root = y ** Fraction(1, k)
    goal = Goal((x >= 0, y > 0, equal(x**k, y)), equal(x, root))
    return NamedGoal("taking roots", goal, by_form((y - x**k) / _cofactor(root, x, k)))


@cache
def root_of_inequality(op: str, k: int) -> NamedGoal:
    """If y >= 0 and x^k <= y^k, then x <= y; and the same with <."""
    goal = Goal((y >= 0, node(op, x**k, y**k)), node(op, x, y))
    opposite = negation(goal.conclusion)
    contradiction = have(FALSE, by_form((y**k - x**k) + (x - y) * _cofactor(x, y, k)), EVIDENT)
    positive = have(node(opposite.op, 0, x), by_form((x - y) + y), contradiction)
    return NamedGoal(
        "taking roots", goal, Certificate(CaseSplit((goal.conclusion, opposite)), (EVIDENT, positive))
    )


@cache
def hoelder(op: str, count: int, k: int, is_upper: bool) -> NamedGoal:
    """Hölder's inequality for terms x1, x2, ... and weights y1, y2, ... whose shares g add up to 1.

    If sum(x^k / g^(k-1)) <= 1, then sum(x) <= 1. If sum(g^(k+1) / x^k) <= 1, then sum(x) >= 1.
    Each is a sum of AM-GM inequalities, one for each term.
    """
    terms = [variable(f"x{i + 1}") for i in range(count)]
    weights = [variable(f"y{i + 1}") for i in range(count)]
    shares = [weight / add(*weights) for weight in weights]
    bound = hoelder_sum([each**k for each in terms], weights, k, is_upper)
    if is_upper:
        conclusion = node(op, add(*terms), 1)
        gaps = [_am_gm_gap(each, share, k) for each, share in zip(terms, shares, strict=True)]
    else:
        conclusion = node(op, 1, add(*terms))
        gaps = [_am_gm_gap(share, each, k + 1) for each, share in zip(terms, shares, strict=True)]
    signs = [each >= 0 if is_upper else each > 0 for each in terms] + [each > 0 for each in weights]
    goal = Goal((*signs, node(op, bound, 1)), conclusion)
    name = "the Cauchy-Schwarz inequality" if k == 1 + is_upper else "Hölder's inequality"
    return NamedGoal(name, goal, by_form(add(1 - bound, *gaps) / k))


def hoelder_sum(powers: list[Expr], weights: list[Expr], k: int, is_upper: bool) -> Expr:
    """What must be at most 1, given the k-th powers of the terms."""
    pairs = zip(powers, weights, strict=True)
    if is_upper:
        return add(*weights) ** (k - 1) * add(*(each / weight ** (k - 1) for each, weight in pairs))
    return add(*(weight ** (k + 1) / each for each, weight in pairs)) / add(*weights) ** (k + 1)


def _am_gm_gap(a: Expr, b: Expr, k: int) -> Expr:
    """a^k / b^(k-1) + (k - 1) b - k a, in a form that is evidently not negative."""
    return (a - b) ** 2 * add(*((i + 1) * a ** (k - 2 - i) * b**i for i in range(k - 1))) / b ** (k - 1)
