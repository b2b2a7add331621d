"""The two evaluators of trees and the printer, against SymPy and against each other."""

import math
import random
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from flint import arb
from latex2mathml.converter import convert

from proofs_check.prover.checker import PI, Budget, OutOfTimeError, equal, node, sqrt, variable
from proofs_check.prover.exposition.tidying import tidy
from proofs_check.prover.language import parse_expression, parse_statement
from proofs_check.prover.language.arithmetic import UndefinedError
from proofs_check.prover.language.floats import estimate
from proofs_check.prover.language.points import Truth, fraction_at, truth_at, value_at
from proofs_check.prover.language.printing import LATEX, escaped, to_text
from theory import InputError

FORMS = ["({} + {})", "({} - {})", "{}*{}", "{}/{}", "{}/({}*{})", "-{}", "({})^2", "({})^(-1)", "({})^({})"]
FORMS += ["exp({})", "log({})", "sqrt({})", "abs({})", "min({}, {})", "floor({})", "erf({})", "cosh({})"]
LEAVES = ["x", "y", "x", "0", "1", "3", "0.37", "(2/3)", "(-2)", "pi"]
POINT = {"x": F(7, 10), "y": F(-13, 10)}


def random_texts(count):
    rng = random.Random(0)

    def text(depth):
        return rng.choice(FORMS).format(*(text(depth - 1) for _ in range(3))) if depth else rng.choice(LEAVES)

    while count:
        try:
            written = text(rng.randint(1, 3))
            fraction_at(parse_expression(written), POINT)
        except (InputError, ArithmeticError):
            continue
        count -= 1
        yield written


def test_both_evaluators_agree_with_sympy():
    for text in random_texts(120):
        tree = parse_expression(text)
        expected = complex(sympy.sympify(text, {"min": sympy.Min}, rational=True).subs(POINT).evalf(30))
        assert float(fraction_at(tree, POINT)) == pytest.approx(expected.real, rel=1e-12, abs=1e-25), text
        assert estimate(tree, {"x": 0.7, "y": -1.3}).value == pytest.approx(
            expected.real, rel=1e-9, abs=1e-12
        ), text


def test_printing_and_tidying_keep_the_value():
    for text in random_texts(400):
        tree = parse_expression(text)
        for other in (parse_expression(to_text(tree)), parse_expression(to_text(tidy(tree)))):
            assert truth_at(equal(tree, other), POINT) in (Truth.TRUE, Truth.UNKNOWN), (text, to_text(other))
        assert convert(LATEX.write(tree)).startswith("<math")


@pytest.mark.parametrize(
    ("text", "point", "log"),
    [
        ("exp(-x^2) - exp(-x^2 - 1)", {"x": 50}, -2500 + math.log(1 - 1 / math.e)),
        ("exp(x) - 1", {"x": F(1, 10**30)}, -30 * math.log(10)),
        ("x^20/2^1000", {"x": 10**44}, 880 * math.log(10) - 1000 * math.log(2)),
        ("normal_cdf(-x)", {"x": 100}, -5005.524208694205),
        ("binomial(2*n, n)", {"n": 10**6}, math.lgamma(2e6 + 1) - 2 * math.lgamma(1e6 + 1)),
        ("sum(sum(i*j, j, 1, i), i, 1, n)", {"n": 3}, math.log(25)),
        ("binomial_cdf(1.5, n, 1/2)", {"n": 3000}, math.log(3001) - 3000 * math.log(2)),
        ("kl(0, p) + entropy(1)", {"p": F(1, 2)}, math.log(math.log(2))),
    ],
)
def test_values_of_every_size(text, point, log):
    tree = parse_expression(text)
    assert estimate(tree, {name: np.array([float(x)]) for name, x in point.items()}).log == pytest.approx(log)
    value = value_at(tree, point)
    ball = value if isinstance(value, arb) else arb(value.numerator) / value.denominator
    assert float(ball.log()) == pytest.approx(log)


@pytest.mark.parametrize(
    ("formula", "x", "truth"),
    [
        ("floor(log2(x)) == 3", 8, Truth.TRUE),
        ("sqrt(2)*sqrt(x) < 4", 8, Truth.FALSE),
        ("x^2 < 2", sqrt(2), Truth.FALSE),
        ("sin(x) < 1", PI / 2, Truth.FALSE),
        ("exp(x) > 1 + x", F(1, 10**900), Truth.TRUE),
        ("x^x == 1", 0, Truth.TRUE),
        ("x^(1/3) < 0", -8, Truth.UNDEFINED),
        ("1/(sqrt(2)^2 - x) > 0", 2, Truth.UNDEFINED),
        ("0*log(x) == 0", 0, Truth.UNDEFINED),
        ("log(x) > 0 or x < 1", 0, Truth.TRUE),
        ("log(x) > 0 or x > 1", 0, Truth.UNDEFINED),
        ("kl(1/2, x) > 1e900", 0, Truth.TRUE),
        ("exp(-kl(1/2, x)) + min(1, kl(1/2, x)) == 1", 0, Truth.TRUE),
        ("kl(1/2, x) <= kl(1/2, x)", 0, Truth.UNDEFINED),
        ("sum(1/i, i, 0, x) > 0", 5000, Truth.UNDEFINED),
        ("sum(1/i, i, 1, x) == 0", 0, Truth.TRUE),
        ("sum(i^3, i, 1, x) == (x*(x + 1)/2)^2", 3000, Truth.TRUE),
        ("sum((-1)^i, i, 1, x) < 1", 10**12, Truth.UNKNOWN),
        ("sin(x)^2 + cos(x)^2 < 1", 1, Truth.UNKNOWN),
    ],
)
def test_truth_at_a_point(formula, x, truth):
    assert truth_at(parse_statement(formula), {"x": x}) is truth


@pytest.mark.parametrize(
    ("body", "n", "expected"),
    [
        ("1/i", 10**15, math.log(10**15) + np.euler_gamma),
        ("1/i^2", 10**6, math.pi**2 / 6 - 1 / (10**6 + 0.5)),
        ("log(i)", 10**7, math.lgamma(10**7 + 1)),
    ],
)
def test_a_long_sum_is_enclosed(body, n, expected):
    value = value_at(parse_expression(f"sum({body}, i, 1, n)"), {"n": n}, bits=10)
    assert value.contains(arb(expected))


def test_a_sum_keeps_to_the_budget_and_a_pole_is_named():
    with pytest.raises(OutOfTimeError):
        value_at(parse_expression("sum(floor(i/2), i, 1, 90000)"), {}, Budget(0.001))
    with pytest.raises(UndefinedError):
        value_at(parse_expression("1/x"), {"x": 0})


def test_a_name_is_never_a_command():
    assert escaped(r"\input{a}_$%") == r"\textbackslash{}input\{a\}\_\$\%"
    assert LATEX.write(variable("50%") + node("call", 1, name=r"\def")) == (
        r"\text{50\%} + \operatorname{\text{\textbackslash{}def}}\left(1\right)"
    )
