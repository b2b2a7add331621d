import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs_check.prover.language import parse_expression, parse_where
from proofs_check.prover.language.arithmetic import UndefinedError
from proofs_check.prover.language.floats import estimate
from proofs_check.prover.language.points import fraction_at, sign_at
from theory import InputError

NAMES = ["n", "eps"]
POINT = {"n": 5, "eps": F(1, 4)}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2*exp(-2*N*ε^2)", 2 * math.exp(-0.625)),
        ("2 × e**(−2·n*Epsilon²)", 2 * math.exp(-0.625)),
        ("-n^2 + 2^-1", -24.5),
        ("2^3^2 / 4 / 2 - 1 - 1", 62),
        ("1e-30 * 1E+30 + .5", 1.5),
        ("ln(pi) + log(8, 2) + log2(4) + log10(1000)", math.log(math.pi) + 8),
        ("binomial(n, 2) + choose(2, n) + n! + factorial(1/2)", 130 + math.gamma(1.5)),
        ("sqrt(eps) * [floor(n/2) + ceil(n/2)] + abs(-1)", 3.5),
        ("min(n, 1, 3) + max(eps, exp(1))", 1 + math.e),
        ("cosh(1) - sinh(1) + tanh(1) + sin(1) * cos(1)", 1 / math.e + math.tanh(1) + math.sin(2) / 2),
    ],
)
def test_what_people_type(text, value):
    formula = parse_expression(text, NAMES)
    assert float(fraction_at(formula, POINT)) == pytest.approx(value)
    assert estimate(formula, {"n": 5.0, "eps": 0.25}).value == pytest.approx(value)


def test_decimals_are_exact_and_nothing_cancels():
    assert sign_at(parse_expression("0.1 + 0.2 - 0.3 + 1e-900", NAMES), {}) == 1
    with pytest.raises(UndefinedError):
        sign_at(parse_expression("(n - 5) / (n - 5)", NAMES), POINT)


@pytest.mark.parametrize(
    "remainder",
    ["exp(eps) - 1 - eps - eps^2/4", "log(1 + eps) - eps + eps^2/2 - eps^3/4", "cos(eps) - 1 + eps^2/2"],
)
def test_intervals_hold_the_value_where_it_is_a_hair_from_a_short_binary_fraction(remainder):
    formula = parse_expression(remainder, NAMES)
    assert {sign_at(formula, {"eps": F(1, 2**bits)}) for bits in range(2, 420, 3)} == {1}


def test_every_greek_letter_is_its_name():
    small = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma"
    names = f"{small} tau upsilon phi chi psi omega".split()
    for letter, name in zip("αβγδεζηθικλμνξοπρστυφχψω", names, strict=True):
        assert parse_expression(letter) == parse_expression(name) != parse_expression(letter.upper())
        assert parse_expression(f"{letter.upper()}_1") == parse_expression(f"{name.capitalize()}_1")
    for variant, letter in zip("ϐϑϕϖϰϱςϵµϴ∆𝜆", "βθφπκρσεμΘΔλ", strict=True):
        assert parse_expression(variant) == parse_expression(letter)


def test_conditions():
    found = parse_where("0 < eps ≤ 1/2 AND n >= 30, n != 40 & n = 50", NAMES).formulas
    assert [(str(each.args[0]), each.op, str(each.args[1])) for each in found] == [
        ("0", "<", "eps"),
        ("eps", "<=", "1/2"),
        ("30", "<=", "n"),
        ("n", "!=", "40"),
        ("n", "==", "50"),
    ]


@pytest.mark.parametrize(
    ("text", "mend", "column"),
    [
        ("exp(-2N)", "write 2*N", 6),
        ("n(1 - eps)", "write n*(", 1),
        ("2*epss", "did you mean eps?", 2),
        ("exp(-neps)", "did you mean n*eps?", 5),
        ("sqr(n)", "did you mean sqrt?", 0),
        ("log n", "with brackets", 4),
        ("exp(n", "')' is missing", 5),
        ("n +", "ends too soon", 3),
        ("|n|", "write abs", 0),
        ("exp(n, 2)", "takes 1", 0),
        ("n <= 2", "formula alone", 2),
        ("9^9^9^9", "digits", 2),
        ("(10^9)!", "digits", 0),
        ("n^n^n^n", "towers", 0),
        ("exp(exp(exp(n)))", "towers", 0),
        ("__import__('os')", "unexpected '_'", 0),
        ("n.real", "unexpected '.'", 1),
    ],
)
def test_a_fault_is_pointed_at(text, mend, column):
    with pytest.raises(InputError) as error:
        parse_expression(text, NAMES)
    message, _, pointer = str(error.value).split("\n")
    assert mend in message
    assert pointer.index("^") - 2 == column


@pytest.mark.parametrize(
    "text", ["(" * 500 + "n" + ")" * 500, "-" * 500 + "n", "n+" * 5000 + "n", "1e99999999"]
)
def test_excess_is_refused(text):
    with pytest.raises(InputError, match=r"deep|characters|digits"):
        parse_expression(text, NAMES)


PIECES = "n eps e 0 1 2 9 0.5 1e300 + - * / ^ ! ( ( ) ) , exp( log( sqrt( min( floor( binomial( <= and ² ' \\"


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join) | st.text(max_size=20))
def test_any_text_is_read_or_refused(text):
    try:
        formula = parse_expression(text, NAMES)
    except InputError as error:
        refusal = str(error)
        assert refusal
    else:
        assert formula.variables <= {"n", "eps"}
        assert (
            np.isin(estimate(formula, {"n": 5.0, "eps": 0.25}).sign, [-1, 0, 1])
            or "(" in text
            or set("/^!") & set(text)
        )


formulas = st.recursive(
    st.sampled_from(["n", "eps", "0", "2", "0.5", "3"]),
    lambda parts: (
        st.builds("({} {} {})".format, parts, st.sampled_from("+-*/"), parts)
        | st.builds("{} {} {}".format, parts, st.sampled_from("+-*/"), parts)
        | st.builds("-({})**{}".format, parts, st.sampled_from(["2", "-1", "3"]))
        | st.builds("{}({})".format, st.sampled_from(["sqrt", "log", "abs"]), parts)
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(formulas)
def test_both_evaluators_agree_with_python(text):
    formula = parse_expression(text, NAMES)
    rough = estimate(formula, {"n": 5.0, "eps": 0.25}).value
    try:
        expected = eval(text, {"sqrt": math.sqrt, "log": math.log, "n": 5, "eps": 0.25})
    except (ValueError, ZeroDivisionError):
        assert np.isnan(rough)
    else:
        assert rough == pytest.approx(expected, abs=1e-7)
        assert sign_at(formula, POINT) in (None, np.sign(round(expected, 9)))


def test_a_function_with_optional_arguments_says_how_many_it_takes():
    with pytest.raises(InputError, match="log takes 1 to 2 argument"):
        parse_expression("log(x, 2, 3)")
