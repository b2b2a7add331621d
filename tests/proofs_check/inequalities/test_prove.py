import json
import subprocess
import sys
import time
from fractions import Fraction as F

import pytest
import sympy
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import theory
from proofs_check import falsify, prove
from proofs_check.cli import main

KL, COINS = "q*log(q/p) + (1-q)*log((1-q)/(1-p))", "0 < p < 1 and 0 < q < 1"


@pytest.mark.parametrize(
    ("inequality", "where"),
    [
        ("e^x >= 1 + x", None),
        ("exp(x) > 1 + x", "x != 0"),
        ("log(1 - p + p*exp(h)) - p*h <= h^2/8", "0 <= p <= 1"),
        ("(1-p)*exp(-p*s) + p*exp((1-p)*s) <= exp(s^2/8)", "0 < p < 1"),
        (f"{KL} >= 2*(q-p)^2", COINS),
        pytest.param(
            f"{KL} >= 2*(q-p)^2 + 4/9*(q-p)^4",
            COINS,
            marks=pytest.mark.xfail(reason="no method takes off the square that makes the gap monotone"),
        ),
        ("(1+x)*log(1+x) - x >= x^2/3", "0 < x < 1"),
        ("exp(x) <= 1 + x + x^2", "abs(x) <= 1"),
        ("cosh(x) <= exp(x^2/2)", None),
        ("x/(1+x) <= log(1+x) <= x", "x > -1"),
        ("sqrt(a*b) <= (a+b)/2", "a >= 0, b >= 0"),
        ("(x+y)^2 == x^2 + 2*x*y + y^2", None),
        ("pi^e < e^pi", None),
        ("m >= 1", "m integer and m > 0"),
        ("j*k >= 1", "j, k integer, j > 0, k > 0"),
        ("λ > 0", "lambda > 0"),
        ("ϑ_1 + 𝛴 + Δ + ε > 0", "theta_1 > 0 and Σ > 0 and Delta > 0 and varepsilon > 0"),
        ("log(1 - 1e-30) + 3e-30 > 0", None),
        ("x >= 2", "x >= floor(pi) and x <= max(y, 7)"),
        ("n^2 >= n", None),
        ("2^n >= n + 1", "n >= 0"),
        ("exp(x) - 1 - x >= x^2/4", "x == 1/2^60"),
    ],
)
def test_true_inequalities_are_proved(inequality, where):
    finding = prove(inequality, where, seconds=10)
    assert finding.verdict == "proved"
    assert finding.steps


@pytest.mark.parametrize(
    ("inequality", "where"),
    [
        ("exp(x) > 1 + x", None),
        ("exp(x) <= 1 + x + x^2", "0 < x < 2"),
        ("x^2 - 2*x + 0.999999 >= 0", None),
        (f"{KL} >= 2.01*(q-p)^2", COINS),
        ("1/x <= 1", "x <= 1"),
        ("x < 1", "0 <= x <= 1"),
        ("2^n >= n^2", "n >= 1"),
        ("x^1000 <= 2^x", "x >= 2"),
        ("sqrt(x^2) == x", None),
        ("1 > 2", None),
        ("K <= k", "1 <= k and k <= K"),
        ("sqrt(x) < 2", "0 <= x <= 4"),
        ("n^2 > n", "n >= 1"),
        ("sqrt(m) <= m", "m > 0"),
        ("n^2 >= n", "n real"),
        ("k^2 > k", "k integer and k > 0"),
        ("log(x) < 100", "x > 0"),
        ("log(x) > -1000", "x > 0"),
        ("(x - 37.1)^2 > 0", None),
        (f"{KL} >= 2.001*(q-p)^2", COINS),
        ("a*b < 1/4", "a + b == 1"),
        ("x <= b^2 + 1.99*c", "x >= 0 and b >= 0 and c >= 0 and x <= b*sqrt(x) + c"),
    ],
)
def test_false_ones_get_a_witness(inequality, where):
    finding = prove(inequality, where, seconds=10)
    assert finding.verdict == "refuted"
    holds = sympy.sympify(inequality.replace("==", "<="), rational=True).subs(finding.witness)
    assert not holds
    again = eval(finding.reproduce.partition("print")[2], {"proofs_check": __import__("proofs_check")})
    assert again.witness == finding.witness


@pytest.mark.parametrize(
    "inequality", ["x/x >= 1", "(x^2 - 1)/(x - 1) == x + 1", "log(x) <= x", "sqrt(x)^2 >= 0"]
)
def test_what_is_undefined_somewhere_is_not_proved(inequality):
    finding = prove(inequality, seconds=0.3)
    assert finding.verdict == "undecided"
    assert "undefined" in repr(finding)


@pytest.mark.parametrize(
    ("inequality", "where"),
    [
        ("abs({0}) <= {0}".format("log(cos(1)^2 + sin(1)^2 - exp(-5000))"), None),
        ("sqrt({0}^2) <= -{0}".format("sin(log(6) - log(2) - log(3) + exp(-5000))"), None),
        ("sqrt({0}^2) <= {0}".format("log(1 - exp(-5000))"), None),
        ("abs({0}) <= -{0}".format("sin(log(3*x) - log(x) - log(3) + exp(-5000))"), "x == 2"),
    ],
)
def test_sympys_belief_about_a_sign_proves_nothing(inequality, where):
    """These are false by less than 1e-2000, and SymPy has the signs wrong."""
    assert prove(inequality, where, seconds=10).verdict == "refuted"


@pytest.mark.parametrize("inequality", ["(2*x)^(10^9) >= 0", "exp(1e9*log(2*x)) >= 0", "(1+x+y)^900 >= 1"])
def test_huge_powers_end(inequality):
    assert prove(inequality, "x > 0 and y > 0", seconds=1).verdict != "refuted"


@pytest.mark.parametrize(
    ("inequality", "where"),
    [
        ("exp(x) + sin(x) > x^2", "1 <= x <= exp(705)"),
        ("cos(x) + x^2 > 1/2", "-10^310 <= x <= 10^310"),
        ("sum(1/i^2, i, 1, n) <= 2", "10^400 <= n <= 10^400 + 3"),
        ("factorial(n) <= n^n", "exp(1000) <= n <= exp(1000) + 3"),
    ],
)
def test_a_range_may_end_past_the_largest_float(inequality, where):
    assert prove(inequality, where, seconds=1).verdict != "refuted"


def test_a_range_that_ends_just_under_the_largest_float_is_used():
    assert prove("log(n) <= 710", "1 <= n <= 10^305").verdict == "proved"


PIECES = [
    "x",
    "n",
    "y",
    "0",
    "1",
    "2",
    "0.5",
    "1e-30",
    "e",
    "pi",
    "(",
    ")",
    "+",
    "-",
    "*",
    "/",
    "^",
    "!",
    ",",
]
PIECES += [
    "<",
    "<=",
    "==",
    "!=",
    " and ",
    " or ",
    " integer",
    "sum(",
    "kl(",
    "log(",
    "floor(",
    "min(",
    "λ",
    "²",
]

formulas = st.recursive(
    st.sampled_from(PIECES[:10]),
    lambda parts: (
        st.builds("({}){}({})".format, parts, st.sampled_from("+-*/^"), parts)
        | st.builds(
            "{}({})".format,
            st.sampled_from(["log", "sqrt", "exp", "floor", "factorial", "erf", "sin"]),
            parts,
        )
        | st.builds("{}({}, {})".format, st.sampled_from(["kl", "min", "binomial"]), parts, parts)
        | st.builds("sum({}, y, {}, {})".format, parts, parts, parts)
    ),
    max_leaves=4,
)
statements = st.builds("{} {} {}".format, formulas, st.sampled_from(["<", "<=", "==", "!="]), formulas)
texts = statements | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(max_examples=120, deadline=None)
@given(statements | texts, st.none() | texts)
def test_any_text_gets_a_verdict_or_an_input_error(inequality, where):
    try:
        finding = prove(inequality, where, seconds=0.05)
    except theory.InputError:
        return
    assert repr(finding).startswith(finding.verdict)
    assert finding.latex()


def test_waiting_for_the_processor_uses_none_of_the_budget(monkeypatch):
    monkeypatch.setattr(time, "process_time", lambda: 0.0)
    assert falsify("n + 1 - 10^7*floor(n/10^8)", theory.Rays(), seconds=1e-6).verdict == "refuted"


@pytest.mark.parametrize(
    ("inequality", "where"), [("x < 1/2", "x == exp(-1e12*y^2)"), ("ceil(exp(-1e12*x)) <= 0", "x >= 1")]
)
def test_a_tiny_value_is_never_written_out(inequality, where):
    assert prove(inequality, where, seconds=10).verdict == "refuted"


def test_capitals_are_other_variables():
    assert prove("N <= n", "1 <= n and n <= N").verdict == "refuted"


@pytest.mark.parametrize(
    ("inequality", "where", "witness"),
    [
        ("x^2 >= x", "x > 0", {"x": F(1, 2)}),
        ("E <= 3", "E >= 0", {"E": 4}),
        ("Pi < 4", None, {"Pi": 4}),
        ("log(x) < 100", "x > 0", {"x": 10**44}),
        ("exp(x) > e*x", None, {"x": 1}),
        ("log(x) < x/e", "x > 0", {"x": sympy.E}),
        ("sin(x) < 1", "0 < x < 3", {"x": sympy.pi / 2}),
        ("(x^2 - 2)^2 > 0", "x > 0", {"x": sympy.sqrt(2)}),
        ("n^2 < 10^7 + k", "k integer and 0 < k < n", {"k": 1, "n": 3163}),
    ],
)
def test_a_witness_is_simple_and_can_be_checked(inequality, where, witness):
    finding = prove(inequality, where, seconds=10)
    assert finding.witness == witness
    again = eval(finding.reproduce.partition("print")[2], {"proofs_check": __import__("proofs_check")})
    assert str(again.witness) == str(finding.witness)


@pytest.mark.parametrize("hair", ["log(1-1e-30) + 3e-30", "log(cos(1e-15)) + 1e-30", "3e-20 - log(1+1e-20)"])
@pytest.mark.parametrize("form", ["abs({0} - x) <= x - ({0})", "sqrt(({0} - x)^2) <= x - ({0})"])
def test_what_is_false_by_a_hair_is_refuted(form, hair):
    assert 0 < prove(form.format(hair), "x > 0", seconds=10).witness["x"] < 1e-19


def test_a_result_says_what_it_took_as_whole():
    finding = prove("n + N + k + T > m", "k integer and N real", seconds=10)
    assert finding.as_dict()["whole"] == ["k", "n"]
    assert "Taken as whole: k, n." in repr(finding)


def test_a_fraction_for_a_usual_count_shows_how_to_declare_it():
    assert '"T integer"' in repr(prove("T^2 >= T"))
    assert "integer" not in repr(prove("T^2 >= T", "T real")) + repr(prove("x^2 >= x"))


@pytest.mark.parametrize(
    ("where", "cause"),
    [("x integer and x real", "both"), ("e integer", "not a variable"), ("x is whole", "k integer")],
)
def test_a_bad_declaration(where, cause):
    with pytest.raises(theory.InputError, match=cause):
        prove("x > 0", where)


def test_an_undecided_search_uses_its_budget_and_no_more():
    start = time.process_time()
    finding = prove("sum(sin(i), i, 1, n) <= 2", "n >= 1", seconds=1)
    assert 0.9 <= time.process_time() - start <= 1.5
    assert finding.verdict == "undecided"
    assert "left to show that sum(sin(i), i, 1, n) <= 2 when n >= 1" in repr(finding)
    assert "sin is known only" in repr(finding)


@pytest.mark.parametrize("where", ["x > 1 and x < 0", "x^2 == -1", "1/x^5 + 1/x^3 == 0", "n > 0, n < 1"])
def test_conditions_that_hold_nowhere_prove_nothing(where):
    finding = prove("x^2 >= 0", where, seconds=0.2)
    assert finding.verdict == "undecided"
    assert "No point was found" in repr(finding)


def test_an_equation_that_no_formula_solves_is_known_to_hold_somewhere():
    assert prove("x^2 >= 0", "x*exp(x) == 1", seconds=10).verdict == "proved"


@pytest.mark.parametrize(
    ("inequality", "where"),
    [
        ("(1-p)*exp(-p*s) + p*exp((1-p)*s) <= exp(s^2/8.008)", "0 <= p <= 1"),
        ("q <= p + sqrt(1.99*p*c) + 2*c", "0 < p < 1, 0 < q < 1, c > 0, kl(p, q) <= c"),
        ("entropy(p) >= log(2)*(4*p*(1-p))^0.999", "0 < p < 1"),
        ("1 - normal_cdf(x) <= 0.999*exp(-x^2/2)/(x*sqrt(2*pi))", "x > 0"),
        ("binomial(n, k) <= (2.715*n/k)^k", "k integer and 1 <= k <= n"),
        ("sum(1/i, i, 1, n) <= 0.99*log(n) + 1", "n >= 1"),
        ("2^ceil(log2(x)) <= 1.9999*x", "x >= 1"),
        ("floor(sqrt(n))^2 > n - 1.999*sqrt(n)", "n >= 1"),
        ("x + y <= 1.414", "x^2 + y^2 == 1"),
        ("x + y >= -1.414", "x^2 + y^2 == 1"),
        ("(x - 37.1)^2 + (y - x/3)^2 > 0", None),
        ("abs(a) > t/2 or abs(b) > t/2", "t > 0 and abs(a + b) >= t"),
    ],
)
def test_what_is_slightly_false_gets_a_witness_that_can_be_checked(inequality, where):
    finding = prove(inequality, where, seconds=10)
    assert finding.verdict == "refuted"
    again = eval(finding.reproduce.partition("print")[2], {"proofs_check": __import__("proofs_check")})
    assert again.verdict == "refuted"


@pytest.mark.parametrize(
    ("inequality", "status"), [("x^2 >= 0", 0), ("x^2 > 0", 1), ("x/x > 0", 1), ("x^", 2)]
)
def test_the_exit_status(inequality, status):
    assert CliRunner().invoke(main, ["prove", inequality, "--seconds", "0.5"]).exit_code == status


def test_the_command_prints_latex():
    arguments = ["prove", "exp(x) >= 1 + x", "--latex"]
    latex = CliRunner().invoke(main, arguments).stdout
    assert latex.startswith(r"\begin{lemma}")
    assert json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)["latex"] == latex.strip()


def test_an_easy_statement_loads_neither_sympy_nor_scipys_parts():
    slow = "{'sympy', 'scipy.special', 'scipy.linalg', 'scipy.optimize'} & set(sys.modules)"
    code = f"import sys, proofs_check; repr(proofs_check.prove('cosh(x) >= 1')); print({slow})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
