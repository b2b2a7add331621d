from fractions import Fraction as F

import numpy as np
import pytest

import theory
from proofs_check import sharpen

PATIENT = {"seconds": 60}
"""Each value here is refuted or proved, which ends its search."""


def test_a_constant_that_weakens_the_statement_as_it_grows():
    best = sharpen(
        "P(abs(mean - mu) >= eps) <= c/(n*eps^2)", "c", law="bounded", between=(0.2, 0.3), digits=2, **PATIENT
    )
    assert (best.refuted, best.surviving) == (F(24, 100), F(1, 4))
    assert (best.refutation.verdict, best.survival.verdict) == ("refuted", "proved")
    assert "<= 0.24/(n*eps^2)" in best.refutation.reproduce
    assert len(best.as_dict()["tried"]) == len(best.findings)


def test_a_constant_in_the_conditions_that_strengthens_it():
    best = sharpen("n + 2", "δ", theory.Intervals(), "n <= delta", between=np.r_[1, 9], digits=1, **PATIENT)
    assert (best.refuted, best.surviving) == (3, 2)  # Intervals have 4 dichotomies on 2 points, and 7 on 3.


def test_no_constant_may_help():
    best = sharpen("c*n", "c", theory.ConvexSets(), **PATIENT)
    assert best.surviving is best.survival is None
    assert repr(best).startswith("It is refuted at every c that was tried: -100, ")


@pytest.mark.parametrize(
    ("statement", "constant", "more", "cause"),
    [
        ("P(mean > eps) <= 1", "c", {}, "no c to sharpen"),
        ("P(mean > eps) <= mu/eps", "mu", {}, "a name of its own"),
        ("P(mean > eps) <= 2c", "c", {}, "for a product"),
        ("P(mean > eps) <= c", "c", {"between": [1]}, "two numbers"),
        ("P(mean > eps) <= c", "c", {"where": "n < 0", "between": (1, 2)}, "no point"),
    ],
)
def test_bad_input(statement, constant, more, cause):
    with pytest.raises(theory.InputError, match=cause):
        sharpen(statement, constant, law="bernoulli", **more)
