"""A check must depend on what it looks at. Here that is made wrong, and the check must say so."""

from dataclasses import replace

from sympy import log

import proofs_check
import theory
from proofs_check.claims import low_density
from simulations import learners


def outcomes(id, route):
    return [item.outcome for item in proofs_check.check(id, seed=0).evidence if item.route == route]


def test_a_learner_that_is_off_by_a_millionth_does_not_agree(monkeypatch):
    fit = learners.LeastSquares.fit
    monkeypatch.setattr(learners.LeastSquares, "fit", lambda self, X, y: fit(self, X, y * (1 + 1e-6)))
    assert outcomes("nested-training-error", "computed") == ["broken"]


def test_points_that_are_shattered_are_no_witness_against_shattering(monkeypatch):
    monkeypatch.setattr(theory.ConvexSets, "count", lambda self, points: 2 ** len(points))
    assert outcomes("growth-convex", "misstatement") == ["broken"]


def test_multipliers_that_do_not_balance_show_nothing(monkeypatch):
    realize = theory.Perceptrons.realize
    monkeypatch.setattr(
        theory.Perceptrons, "realize", lambda *given: replace(realize(*given), obstruction=(1, 2, 3, 4))
    )
    assert outcomes("perceptron-break-4", "exact")[-1] == "contradicts"


def test_the_stated_entropy_is_no_witness_against_itself(monkeypatch):
    monkeypatch.setattr(low_density, "_entropy", lambda chances: 1 + log(5))
    assert outcomes("entropy-values", "misstatement") == ["broken"]
