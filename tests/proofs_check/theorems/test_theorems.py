"""A proof shows that a statement is true. These show that it is the statement that was meant."""

import inspect
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction as F
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import sympy
from scipy.stats import norm
from sympy import Rational, exp, log, oo, pi

from proofs_check.checks.grids import on_grid, on_small_cases
from proofs_check.engine import trust
from proofs_check.engine.discovery import modules_of
from proofs_check.prover import Algebra, Lemma, Quantity, Statement, Theorem, Total, integer, positive
from proofs_check.prover.routes.small_cases import approximate, sign_at
from proofs_check.theorems import (
    descent,
    descent_lemma,
    em,
    error_measures,
    hoeffding,
    logistic,
    low_density,
    maximum_likelihood,
    noise,
    perceptron,
    regression,
    sauer,
    vc,
)
from theory import FiniteHypotheses, InputError, bad_data_probability

# A fact, a point in its ranges or at an end of one, and its two sides there, worked out from what its
# name says. Where the sides are equal, nothing is to spare, so no weaker truth can pass for it.
WORKED = [
    (descent_lemma.smoothness, {"k": 0, "L": 2, "eta": 3, "g": 1}, 6, 6),
    (descent_lemma.descends, {"k": 0, "L": 4, "eta": F(1, 2), "g": 3}, 0, 0),
    (descent.converges, {"a": 4, "eta": F(1, 2), "w": 3, "t": 5}, 9, 9),
    (descent.converges, {"a": 4, "eta": F(1, 8), "w": 2, "t": 1}, 1, F(16, 7)),
    (descent.stays_away, {"a": 4, "eta": F(1, 2), "w": 3, "t": 5}, 9, 9),
    (descent.crawls, {"a": 2, "eta": F(1, 3), "w": 3, "t": 1}, 1, 1),
    (descent.overshoots, {"a": 4, "eta": F(1, 4), "w": 3}, 0, 0),
    (em.prior_update, {"N_1": 1, "N_2": 1, "s": 1, "U": 2, "p": F(1, 2)}, -log(16), -log(16)),
    (error_measures.mode_is_best, {"c": 2}, F(1, 2), F(1, 2)),
    (error_measures.fewer_errors_are_likelier, {"p": F(1, 4), "k": 1, "n": 2}, F(1, 16), F(3, 16)),
    (error_measures.reject_below, {"a": 1, "b": 3, "p": F(1, 4)}, F(3, 4), F(3, 4)),
    (error_measures.loss_is_convex, {"s": -2, "h": 1, "t": F(1, 3)}, 2, 2),
    (maximum_likelihood.best_normal, {"mu": 3, "s": 1, "m": 3, "v": 1}, -1, -1),
    (maximum_likelihood.best_shared, {"N_1": 1, "N_2": 2, "s_1": 3, "s_2": 0, "v": 1}, -3, -3),
    (
        maximum_likelihood.best_covariance,
        {"d": 2, "g": 1, "t": 0, "s": 1},
        -log(2 * pi) - 1,
        -log(2 * pi) - 1,
    ),
    (hoeffding.falls_with_n, {"n": 1, "eps": 1}, 2 * exp(-4), 2 * exp(-2)),
    (logistic.concave, {"u": F(1, 2)}, 0, 0),
    (low_density.minimizer_stays, {"m": 2}, F(1, 2), F(17, 2) + sum((2 * x) ** 2 for x in range(64))),
    (low_density.favored_rises, {"r": 1, "z": 0}, F(-1, 2), 0),
    (low_density.entropy_sharpens, {"r": 1, "z": 2, "a": 2}, 0, 0),
    (perceptron.margin, {"t": 1}, F(7, 15), F(7, 15)),
    (perceptron.radius, {"t": 1}, F(25, 9), F(25, 9)),
    (perceptron.novikoff, {"t": 2}, 2 * F(7, 15) ** 2, F(25, 9)),
    (regression.cauchy_schwarz, {}, 2, 15),
    (sauer.polynomial, {"n": 3, "k": 2}, 4, 4),
    (vc.without_replacement, {"n": 2, "eps": F(1, 2)}, F(1, 3), 2 * exp(Rational(-1, 4))),
    (vc.solved_for_n, {"d": 1, "eps": 1, "u": 2, "n": 16}, 128 * exp(-2), 128 * exp(-2)),
]


@pytest.mark.parametrize(("fact", "values", "left", "right"), WORKED, ids=[row[0].name for row in WORKED])
def test_a_statement_says_what_its_name_does(fact, values, left, right):
    statement = fact.statement
    point = {span.symbol: values[span.symbol.name] for span in statement.ranges}
    rooms = [room for span in statement.ranges for room in (span.symbol - span.low, span.high - span.symbol)]
    assert all(room.has(oo) or sign_at(room, point) >= 0 for room in rooms)
    sides = [float(approximate(side, point)) for side in (statement.lhs, statement.rhs)]
    assert sides == pytest.approx([float(left), float(right)])


LIMITED = {
    f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}": kind
    for module in modules_of("proofs_check.theorems")
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Quantity) and kind.exactly is not Quantity.exactly
    if (kind.low, kind.high) != (-oo, oo)
}


def assert_within_limits(kind):
    parameters = inspect.signature(kind.exactly).parameters.values()
    values = []
    for args in product(*((F(1, 5), F(1, 2), 9) if p.annotation is F else range(4) for p in parameters)):
        with suppress(InputError):
            values.append(kind.exactly(*args))
    limits = sympy.Interval(kind.low, kind.high, kind.ends[0] == "(", kind.ends[1] == ")")
    assert Rational(min(values)) in limits
    assert Rational(max(values)) in limits


@pytest.mark.parametrize("name", LIMITED)
def test_the_limits_that_proofs_trust_are_true_of_the_real_quantities(name):
    assert_within_limits(LIMITED[name])


def test_there_may_be_just_one_class(monkeypatch):
    monkeypatch.setattr(Total, "terms", 1)
    assert_within_limits(low_density.ClassCount)


def test_the_prover_knows_that_a_probability_is_at_most_one():
    n, eps = sympy.symbols("n eps")
    theorem = Theorem(
        "at most 1", Statement([integer(n, 1), positive(eps)], vc.Bad(n, eps), "<=", 1), Algebra()
    )
    assert theorem.proof.lines[0].goal.rhs == 1


def test_the_log_likelihood_is_that_of_two_normal_classes():
    first, second = (lambda x: 0.25 * norm.pdf(x, 1, 2)), (lambda x: 0.75 * norm.pdf(x, -1))
    point = {em.p: F(1, 4), em.mu_1: 1, em.mu_2: -1}
    found = approximate(em.log_likelihood((0, 1, 3), (2,), variance=4), point)
    assert float(found) == pytest.approx(np.log(first(0) * second(1) * first(3) * (first(2) + second(2))))


@pytest.mark.parametrize("loss", [loss for loss, _ in descent_lemma.SMOOTH_LOSSES], ids=str)
def test_the_descent_lemmas_losses_are_as_smooth_as_it_asks(loss):
    hessian = sympy.lambdify(descent_lemma.PLANE, sympy.hessian(loss, descent_lemma.PLANE))
    grid = np.linspace(-4, 4, 33)
    assert max(np.linalg.norm(hessian(*point), 2) for point in product(grid, grid)) == pytest.approx(1)


def test_the_descent_lemmas_small_cases_are_steps_on_those_losses():
    # u1 u2 from (3, -4) has the gradient (-4, 3), so a step at rate 1/2 ends at (5, -11/2).
    before, after = (descent_lemma.Loss.exactly(2, 1, 5, eta) for eta in (0, F(1, 2)))
    assert after - before == 5 * F(-11, 2) - 3 * -4


def test_a_loss_that_is_not_that_smooth_breaks_the_descent_lemma(monkeypatch):
    monkeypatch.setattr(descent_lemma, "SMOOTH_LOSSES", [(descent_lemma.PLANE[0] ** 4, (1, 0))] * 5)
    grid = {"k": [0], "L": [1], "g": [1], "eta": [F(1, 3), 1]}
    assert on_grid("", descent_lemma.lipschitz, **grid).outcome == "contradicts"
    assert on_grid("", descent_lemma.smoothness, **grid).outcome == "contradicts"


LEMMAS = {
    fact.name: fact
    for module in modules_of("proofs_check.theorems")
    for named in vars(module).values()
    for fact in (named.proof.facts if isinstance(named, Theorem) else [named])
    if isinstance(fact, Lemma)
}


@pytest.mark.parametrize("name", LEMMAS)
def test_a_lemmas_small_cases_notice_a_wrong_side(name):
    claim = LEMMAS[name].statement
    wrong = replace(claim, rhs=claim.rhs - 1 if claim.relation == "==" else claim.rhs / 1000)
    assert "false in" in on_small_cases(replace(LEMMAS[name], statement=wrong)).summary


def test_the_small_model_of_noise_agrees_with_the_library():
    # The examples (0, -), (0, +), (1, +) and (1, -), and where each ray errs on them.
    rays = FiniteHypotheses([(1, 0, 0, 1), (0, 1, 0, 1), (0, 1, 1, 0)], [4, 1, 4, 1])
    for n, eps in product((1, 4, 7), (F(1, 10), F(3, 10))):
        assert noise.NoisyBad.exactly(n, eps) == bad_data_probability(rays, n=n, eps=eps)
    assert noise.NoisyGhost.exactly(1, F(1, 2)) == 1 - F(4**2 + 1 + 4**2 + 1, 100)


def test_the_small_case_of_em_climbs_to_its_supremum():
    assert 0.99 < em.Likelihood.exactly(8) / em.BestLikelihood.exactly() < 1


def test_the_small_case_of_ridge_has_the_size_of_its_weights():
    """Its examples are those that the claims describe."""
    powers, y = np.vander(range(5))[:, :-1], [0.5, 0.5, 2.5, 2.5, 4.5]
    X = powers - powers.mean(axis=0)
    weights = np.linalg.solve(X.T @ X + np.eye(4), X.T @ y)
    assert float(regression.RidgeSize.exactly(1)) == pytest.approx(weights @ weights)


ROOT = Path(__file__).parents[3]
VERDICTS = " ".join((ROOT / "docs/verdicts.md").read_text(encoding="utf-8").split())


def test_the_manual_counts_what_the_catalogue_trusts():
    modules = modules_of("proofs_check.theorems")
    theorems = [named for module in modules for named in vars(module).values() if isinstance(named, Theorem)]
    counts = Counter(map(trust.kind_of, trust.trusted(theorems)))
    assert "{lemma} lemmas, {definition} definitions and {limit} limits".format(**counts) in VERDICTS


@pytest.mark.parametrize(
    ("words", "paths"), [("The checker", ["checker/*.py"]), ("The translation", ["routes/translation.py"])]
)
def test_the_manual_gives_the_size_of_the_trusted_code(words, paths):
    files = [file for path in paths for file in (ROOT / "proofs_check/prover").glob(path)]
    lines = sum(
        bool(line.strip()) for file in files for line in file.read_text(encoding="utf-8").splitlines()
    )
    stated = re.search(rf"{words} \| [^|]+ \| ([\d,]+) \|", VERDICTS)[1]
    assert lines == pytest.approx(int(stated.replace(",", "")), rel=0.1)
