import json
import math
import subprocess
import sys
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
import scipy.special
import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from mpmath import mp

import simulations
import theory
from proofs_check import compare, falsify, falsify_growth, strategies
from proofs_check.falsifier.against import NAMED, bad_data, growth
from proofs_check.falsifier.laws.exact import outcomes
from proofs_check.falsifier.reading import read_conjecture
from proofs_check.prover.checker import Budget
from tests import oracles
from tests.proofs_check.falsifier.sides import sides_at
from theory.support.formatting import log_of

CONJECTURES = json.loads(Path(__file__).with_name("conjectures.json").read_text())
n = sympy.Symbol("n")
ENDLESS = Budget(math.inf)
PATIENT = {"seconds": 600}
"""No result may hang on the machine's speed, and these searches end by themselves."""


def slow_excess(formula, against, point):
    """log(quantity / bound), by SymPy's own parser and the exact quantity."""
    bound = sympy.lambdify(list(point), sympy.sympify(formula, {"e": sympy.E}), "mpmath")
    with mp.workdps(50):
        log_bound = mp.log(bound(*map(mp.mpmathify, point.values())))
        if against == "bounding-function":
            return mp.log(theory.bounding_function(**point)) - log_bound
        if against == "deviation":
            return theory.log_deviation_probability(**point) - log_bound
        hypotheses = theory.Rays() if against == "rays" else theory.Intervals()
        return theory.log_bad_data_probability(hypotheses, **point) - log_bound


@pytest.mark.parametrize("entry", CONJECTURES, ids=lambda entry: entry["note"][:30])
def test_the_conjectures(entry):
    formula, against = entry["expr"], entry["against"]
    sharper_than_known = "Kearns" in entry["note"] or "fourth-order" in entry["note"]
    finding = falsify(formula, against, entry["where"], **({"seconds": 2} if sharper_than_known else PATIENT))
    assert (finding.verdict != "refuted") == entry["true"]
    if entry["true"]:
        assert finding.verdict == ("undecided" if sharper_than_known else "proved")
    else:
        assert slow_excess(formula, against, finding.witness) > 0
        assert finding.witness["n"] <= min(entry["counterexample"]["n"], finding.worst["n"])


def test_a_constant_wrong_by_half_a_percent():
    finding = falsify("2*exp(-2.01*n*eps^2)", "deviation", **PATIENT)
    assert slow_excess("2*exp(-201*n*eps**2/100)", "deviation", finding.witness) > 0
    assert theory.log_deviation_probability(**finding.witness) < -700 * math.log(10)


@pytest.mark.parametrize(
    ("formula", "against", "where", "verdict"),
    [
        ("exp(-2*n*eps^2)", "deviation-below", None, "proved"),
        ("exp(-n*eps^2/(2*mu))", "deviation-above", None, "refuted"),
        ("min(1, 3*exp(-n*eps^2))", "deviation", None, "proved"),
        ("4*(2*n + 1)*exp(-n*eps^2/8)", "rays", None, "proved"),
        ("exp(-2*n*eps^2)", "deviation", "mu == 1/3 and n*eps^2 <= 0.01 and n > 700", "refuted"),
        ("n^2 - n + 2", theory.Perceptrons(2), None, "proved"),
        ("n^2 - n + 2 - 1e-40", theory.Perceptrons(2), "n > 3", "refuted"),
        ("n^d_vc", theory.Perceptrons(4), "n >= 2", "proved"),
        ("1.999^n + 5", theory.ConvexSets(), None, "refuted"),
        ("-1", "rays", None, "refuted"),
    ],
)
def test_other_quantities_and_conditions(formula, against, where, verdict):
    assert falsify(formula, against, where, **PATIENT).verdict == verdict


def test_a_bound_that_is_attained_is_not_refuted():
    """At n = 1 the two sides are equal, in a form that intervals can never settle."""
    finding = falsify("exp(log(mu))", "deviation-above", "n == 1", seconds=1)
    assert finding.verdict == "undecided"
    assert finding.tightest.left == finding.tightest.right


def test_a_survivor_says_how_far_it_was_tested():
    finding = falsify("exp(-2*n*eps^2) * (1 + 1/sqrt(mu - 0.1))", "deviation-above", seconds=1)
    assert finding.verdict == "undecided"
    assert all(words in repr(finding) for words in ("Tightest", "every n up to", "vacuous", "undefined"))


def test_the_line_of_python_reproduces_it_and_nothing_is_left_behind(tmp_path):
    code = "import proofs_check as p, theory; exec(p.falsify('n^2', theory.Intervals()).reproduce)"
    run = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout == "refuted\nWitness: at n = 1, 2 against 1.\nTaken as whole: n.\n"
    assert not list(tmp_path.iterdir())


def test_compare():
    assert compare("2*exp(-2*(n+1)*eps^2)", "deviation", n=2, mu=0.5, eps=0.49).verdict == "refuted"
    assert compare("2*exp(-2*(n+1)*eps^2)", "deviation", n=2, mu=0.5, eps=0.5).verdict == "undecided"


def test_a_bound_as_an_expression_or_a_function():
    size, gap = sympy.symbols("N epsilon", positive=True)
    assert falsify(2.0 * sympy.exp(-2 * size * gap**2), "rays", **PATIENT).verdict == "proved"
    assert falsify(lambda N, epsilon: 2 * np.exp(-2 * (N + 1) * epsilon**2), "deviation").witness["n"] == 1
    # These are true, though the one underflows and the other is attained but for rounding.
    assert (
        falsify(lambda n, eps: 2 * math.exp(-2 * n * eps**2), "deviation", seconds=1).verdict == "undecided"
    )
    assert falsify(lambda n: math.exp(math.log(n + 1)), theory.Rays(), seconds=2).verdict == "undecided"


def test_a_function_may_return_sympy_numbers_that_are_undefined_or_tiny():
    finding = falsify(lambda n: n + 1 + sympy.log(n - 1) + sympy.exp(-(n**2)), theory.Rays(), **PATIENT)
    assert "undefined at some points, such as n = 1" in repr(finding)


@pytest.mark.parametrize(
    ("formula", "claimed"), [("2^floor(log2(n)) + n", "4"), ("exp(10^12*n)", "no value in reach")]
)
def test_a_growth_formula_may_be_at_a_jump_or_out_of_reach(formula, claimed):
    finding = falsify_growth(formula, theory.Rays(), most=2, seed=0)
    assert (finding.verdict, finding.claimed[1]) == ("undecided", claimed)


def test_a_function_is_seldom_called_once_time_is_up():
    sizes = []
    falsify(lambda n: sizes.append(n) or n + 1, theory.Rays(), seconds=1e-6)
    assert len(sizes) < 1000


def test_a_quantity_of_ones_own():
    def best_of(m, n, eps: F):
        return 1 - (1 - oracles.binomial(n, F(1, 2), lambda nu: nu - F(1, 2) > eps)) ** m

    finding = falsify("exp(-2*n*eps^2)", best_of, "n <= 3 and m <= 20", **PATIENT)
    assert best_of(**finding.witness) > math.exp(-2 * finding.witness["n"] * finding.witness["eps"] ** 2)
    assert falsify("m*exp(-2*n*eps^2)", best_of, "n <= 6 and m <= 20", seconds=1).verdict == "undecided"


def test_a_negative_quantity():
    def minus_tail(n, mu: F):
        return -oracles.binomial(n, mu, lambda nu: nu >= mu)

    witness = falsify("-0.26", minus_tail, "mu > 1/n and n <= 12", **PATIENT).witness
    assert witness["n"] == 2
    assert minus_tail(**witness) > F(-26, 100)
    tightest = falsify("-0.24", minus_tail, "mu > 1/n and n <= 4", **PATIENT).tightest
    assert minus_tail(**tightest) == pytest.approx(-1 / 4, abs=1e-3)
    assert falsify("0", lambda x: F(1, 10**4) - (x - F(37, 10)) ** 2, **PATIENT).witness == {"x": F(37, 10)}


def test_the_account_of_a_search_is_what_it_evaluated():
    calls = set()
    finding = falsify("n", lambda n: calls.add(n) or 1, "200 <= n <= 500 and n != 203", **PATIENT)
    assert finding.sizes == sorted(calls)
    more = len(calls) - 3
    assert (
        finding.searched
        == f"Searched {len(calls)} points: every n from 200 to 202, and {more} more up to 500."
    )


def test_an_n_with_no_whole_point_was_not_searched():
    assert falsify("2^n", "bounding-function", "k == n/2 and n <= 9", **PATIENT).sizes == [2, 4, 6, 8]


def test_a_witness_is_the_simplest_in_every_parameter():
    assert falsify("(e*n/d)^d", "bounding-function", **PATIENT).witness == {"n": 1, "k": 3}
    assert falsify("1000", lambda n, m: n + m, **PATIENT).witness == {"n": 1, "m": 1000}


def test_types_are_declared_for_a_function_of_ones_own():
    def area(T, λ, m):
        return len(range(T)) * λ * (m < 1)

    finding = falsify("t", area, "T integer and m real and 0 < T < 9 and lambda > 0", **PATIENT)
    assert finding.as_dict()["whole"] == ["t"]
    again = eval(
        finding.reproduce.partition("print")[2], {"proofs_check": __import__("proofs_check"), "area": area}
    )
    assert again.witness == finding.witness
    assert '"t integer"' in repr(falsify("t^2", lambda T: T, **PATIENT))


@pytest.mark.parametrize(
    ("formula", "against", "formulas"),
    [
        ("exp(-2*n*eps^2)", "deviation-below", ["P(mean >= mu + x) <= exp(-2*n*x^2) for x >= 0"]),
        ("n^5 + 1", theory.Perceptrons(4), ["growth(n) <= n^5 + 1"]),
        ("n + 1", theory.Rays(), ["growth(n) <= n + 1"]),
    ],
)
def test_a_proof_shows_all_that_it_trusts(formula, against, formulas):
    finding = falsify(formula, against, "n <= 3", **PATIENT)
    assert set(formulas) <= {fact["formula"] for fact in finding.as_dict()["trusted"]}
    assert all(text in repr(finding) for text in formulas)


@settings(max_examples=3)
@given(st.integers(1, 50))
def test_it_runs_inside_a_users_own_property_test(size):
    assert falsify("n", theory.Rays(), f"n >= {size}", **PATIENT).witness == {"n": size}


def test_a_simulator_of_ones_own():
    def noisy_rays(n, eps, seed):
        return simulations.bad_data(
            theory.Rays(), n=n, eps=eps, target=0.5, noise=0.2, trials=4000, seed=seed
        )

    assert falsify("exp(-2*n*eps^2)", noisy_rays, "n <= 3", **PATIENT).verdict == "refuted"
    assert falsify("8*exp(-n*eps^2)", noisy_rays, "n <= 8", seconds=1).verdict == "undecided"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("mu", "rays"), "the variables are n, eps"),
        (("E", "rays"), "unknown name 'E'"),
        (("1", "rays", "n real"), "n is always whole"),
        (("1", "rays", "n < 0"), "no point"),
        (("1", "rays", "n > 10^7"), "up to 3,000,000"),
        ((lambda x: 1, "rays"), "the bound takes x"),
        ((lambda n: None, "rays"), "must return a number"),
        (("n^2", theory.Stumps(3)), "at n = 5 is not known"),
        ((None, "rays"), "a formula or a function"),
        (("1", lambda: 1), "no parameters"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(theory.InputError, match=cause):
        falsify(*arguments)


def is_just_round(ball, exact):
    exact = fmpq(*F(exact).as_integer_ratio())
    return abs(arb(ball) - exact) <= exact / 10**12 and not (ball < exact or ball > exact)


@given(strategies.bound_parameters(max_n=300), st.sampled_from(["both", "above", "below"]))
def test_the_ball_of_a_tail_holds_it_tightly(point, side):
    conjecture = read_conjecture("1", f"deviation-{side}".removesuffix("-both"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outcomes, "MOST_EXACT_BITS", 0)
        ball, _ = sides_at(conjecture, point)
    assert is_just_round(ball, theory.deviation_probability(**point, side=side))


@given(st.integers(1, 200), st.integers(1, 220))
def test_the_ball_of_the_bounding_function(size, terms):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(growth, "MOST_EXACT_TERMS", 0)
        patch.setattr(outcomes, "MOST_EXACT_BITS", 0)
        ball, _ = sides_at(read_conjecture("1", "bounding-function"), {"n": size, "k": terms})
    assert is_just_round(ball, theory.bounding_function(size, terms))


@pytest.mark.parametrize("size", [10**9, 10**12])
def test_the_ball_of_a_tail_at_a_billion_and_beyond(size):
    point = {"n": size, "mu": F(3, 10), "eps": F(3, math.isqrt(size))}
    ball, _ = sides_at(read_conjecture("1", "deviation"), point)
    assert abs(ball.log() - theory.log_deviation_probability(**point)) < 1e-5


@given(st.integers(1, 80), st.fractions(F(1, 300), 1, max_denominator=300))
def test_smirnovs_sum_brackets_the_chance_for_rays(size, gap):
    one_sided = bad_data.smirnov(size, gap, ENDLESS)
    exact = fmpq(*theory.bad_data_probability(theory.Rays(), n=size, eps=gap).as_integer_ratio())
    assert not one_sided * (2 - one_sided) > exact
    assert not 2 * one_sided < exact
    assert one_sided.rad() < 1e-9


def test_dkw_with_its_constant_half_a_percent_too_small():
    witness = falsify("1.99*exp(-2*n*eps^2)", "rays", **PATIENT).witness
    one_sided = scipy.special.smirnov(witness["n"], float(witness["eps"]))
    assert one_sided * (2 - one_sided) > 1.99 * math.exp(-2 * witness["n"] * witness["eps"] ** 2)


def test_any_range_of_n():
    assert falsify("2*exp(-2.1*n*eps^2)", "deviation", "n >= 10^12", **PATIENT).witness["n"] == 10**12
    assert falsify("1.9*exp(-2*n*eps^2)", "rays", "n > 5000", **PATIENT).witness["n"] == 5001
    assert falsify("10^6", lambda n: n, "n <= 10^7", **PATIENT).witness == {"n": 10**6 + 1}


def test_a_function_gets_floats_unless_it_asks_for_fractions():
    seen = set()

    def quantity(n, mu, eps: F):
        seen.add((type(n), type(mu), type(eps)))
        return n * eps

    assert falsify("2", quantity, **PATIENT).verdict == "refuted"
    assert seen == {(int, float, F)}


def test_a_tie_that_floats_put_on_the_wrong_side_refutes_nothing():
    def exceeds(n, mu, eps):
        return sum(
            math.comb(n, j) * mu**j * (1 - mu) ** (n - j) for j in range(n + 1) if abs(j / n - mu) > eps
        )

    assert exceeds(10, 0.3, 0.1) > 0.49 > 0.3 > theory.deviation_probability(n=10, mu=0.3, eps=0.1)
    assert compare("0.3", exceeds, n=10, mu=0.3, eps=0.1).verdict == "undecided"


@given(
    st.integers(1, 150),
    st.fractions(F(1, 300), 1, max_denominator=300),
    st.sampled_from(["rays", "intervals"]),
)
def test_the_fast_route_of_rays_and_intervals(size, gap, name):
    quantity = NAMED[name]
    exact = log_of(theory.bad_data_probability(quantity.hypotheses, n=size, eps=gap))
    rough = quantity.estimate(
        {"n": np.array([float(size)]), "eps": np.array([float(gap)])}, {"n"}, ENDLESS
    ).log
    assert rough[0] == pytest.approx(exact, abs=1e-8)


@pytest.mark.parametrize(
    ("bound", "against", "where"),
    [
        ("x", lambda x: math.log(1 + x), "x > 0"),
        ("x", lambda x: math.log(x), None),
        (lambda n, eps: 1 - (1 - 2 * math.exp(-2 * n * eps**2)), "rays", None),
        (lambda n: np.power(n, 3) + 1, theory.Perceptrons(2), None),
        (lambda n: np.float32(n + 1), theory.Rays(), None),
        (n * (n + 1) * (n + 2) * (1 / 3), lambda n: n * (n + 1) * (n + 2) // 3, None),
    ],
)
def test_a_users_rounding_refutes_nothing(bound, against, where):
    assert falsify(bound, against, where, seconds=1).verdict == "undecided"


def test_a_float_bound_is_still_refuted_far_out_and_says_what_it_trusts():
    finding = falsify(lambda n, eps: 2 * math.exp(-2.1 * n * eps**2), "deviation", **PATIENT)
    assert theory.log_deviation_probability(**finding.witness) < -100
    assert "trusts the floats" in repr(finding)


def test_a_bound_that_is_one_short_at_large_n():
    finding = falsify("n*(n+1)/2", theory.Complement(theory.Intervals()), "n >= 10^7", **PATIENT)
    assert finding.witness == {"n": 10**7}
    assert "a difference of 1)" in finding.witness.right
    assert "theory.Complement(of=theory.Intervals())" in finding.reproduce


@pytest.mark.parametrize(
    ("bound", "against"), [("0.001", lambda n, eps: eps), (lambda n, eps: 0.001, "deviation")]
)
def test_a_users_function_gets_an_irrational_value_as_a_float(bound, against):
    finding = falsify(bound, against, "eps == sqrt(log(2)/n)", **PATIENT)
    assert finding.verdict == "refuted"
    assert "log(2)" in str(finding.witness)


def test_a_quantity_that_needs_fractions_is_refuted_only_at_them():
    def exactly(n, eps: F):
        return eps

    for against in ("rays", exactly):
        assert compare("0.001", against, n=2, eps="1/sqrt(8)").verdict == "undecided"
        assert falsify("0.001", against, "eps == 1/sqrt(2*n)", **PATIENT).witness == {"n": 2, "eps": F(1, 2)}


def test_a_sums_index_cannot_be_what_a_shorthand_stands_for():
    with pytest.raises(theory.InputError, match="another name"):
        falsify("sum(binomial(d, k), k, 0, n)", "bounding-function")
