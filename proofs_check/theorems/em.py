"""EM: its updates, why no round lowers the likelihood, and how its result depends on the start."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from statistics import mean

import sympy
from sympy import Expr, exp, log

from proofs_check.prover import (
    HYPOTHESIS,
    INDEX,
    Algebra,
    Definition,
    Induction,
    Linearity,
    Statement,
    Theorem,
    Total,
    integer,
    positive,
    real,
)
from proofs_check.theorems.elementary import exp_above_tangent, gibbs
from proofs_check.theorems.generative import log_normal, mu_1, mu_2, p
from proofs_check.theorems.kinds import PositiveQuantity
from proofs_check.theorems.maximum_likelihood import best_prior, n_1, n_2

a, b, c, j, m, s, t, u, w = sympy.symbols("a b c j m s t U w")


def log_likelihood(labeled: Sequence[int], unlabeled: Sequence[int], variance: Expr | int = 1) -> Expr:
    """The log-likelihood under the classes N(mu_1, variance), whose prior is p, and N(mu_2, 1).

    The labelled points belong to the first and the second class in turn.
    """

    def joint(x: int) -> tuple[Expr, Expr]:
        return log(p) + log_normal(x, mu_1, variance), log(1 - p) + log_normal(x, mu_2)

    known = sum(joint(x)[place % 2] for place, x in enumerate(labeled))
    return known + sum(log(sum(map(exp, joint(x)))) for x in unlabeled)


_all_examples = n_1 + n_2 + u
new_prior = (n_1 + s) / _all_examples
"""There are U unlabelled examples, and their posteriors for the first class add up to s."""

prior_update = Theorem(
    "the new prior maximises the likelihood, with each example weighted by its posteriors",
    Statement(
        [positive(n_1), positive(n_2), real(s, 0), real(u, s), real(p, 0, 1, "()")],
        (n_1 + s) * log(p) + (n_2 + u - s) * log(1 - p),
        "<=",
        (n_1 + s) * log(new_prior) + (n_2 + u - s) * log((n_2 + u - s) / _all_examples),
    ),
    Algebra(
        best_prior.at(a=n_1 + s, n=_all_examples), best_prior.at(a=n_2 + u - s, n=_all_examples, p=1 - p)
    ),
    idea="Of $U$ unlabelled examples, the posteriors give $s$ to the first class; bound each class's term "
    "by its value at that class's share, and the terms in $p$ cancel.",
)

new_mean = (a + b) / (n_1 + s)
"""The labelled examples add up to a, and the unlabelled ones, each times its posterior, to b."""

_squares = c - 2 * m * (a + b) + m**2 * (n_1 + s)

mean_update = Theorem(
    "the new mean makes the weighted sum of squared distances least",
    Statement(
        [positive(n_1), real(s, 0), real(a), real(b), real(c), real(m)],
        _squares,
        "==",
        _squares.subs(m, new_mean) + (n_1 + s) * (m - new_mean) ** 2,
    ),
    Algebra(),
    idea="Complete the square in the mean $M$; here $a + b$ is the weighted sum of the examples, $c$ that "
    "of their squares, and $N_1 + s$ their total weight.",
)


_FLIPS = (1, 1, 1, 1, 0, 0)
"""Small cases run EM on these flips, each of a coin with bias 3/4 or 1/4. It learns the prior."""


def _chances(prior: Fraction, flip: int) -> tuple[Fraction, Fraction]:
    """The joint probability of this flip with the first coin, and with the second."""
    return prior * Fraction(1 + 2 * flip, 4), (1 - prior) * Fraction(3 - 2 * flip, 4)


@cache
def _chances_after(t: int) -> list[tuple[Fraction, Fraction]]:
    """The joint probabilities for each flip, after t rounds of EM."""
    prior = Fraction(1, 2)
    if t > 0:
        prior = mean(first / (first + second) for first, second in _chances_after(t - 1))
    return [_chances(prior, flip) for flip in _FLIPS]


class CompleteLikelihood(PositiveQuantity):
    """After t rounds, the likelihood of all the examples, with the i-th way to fill in the missing labels."""

    tex = "q"

    @staticmethod
    def exactly(t: int, i: int) -> Fraction:
        return Fraction(math.prod(chances[i >> place & 1] for place, chances in enumerate(_chances_after(t))))


class Likelihood(PositiveQuantity):
    """After t rounds, the likelihood of the examples as they were seen."""

    tex = r"\mathcal{L}"

    @staticmethod
    def exactly(t: int) -> Fraction:
        return Fraction(math.prod(map(sum, _chances_after(t))))


class BestLikelihood(PositiveQuantity):
    """The least upper bound of the likelihood over all rounds, where it is bounded."""

    tex = r"\mathcal{L}_{\text{sup}}"

    @staticmethod
    def exactly() -> Fraction:
        """EM's limit gives heads the chance that they have in the sample."""
        return Fraction(math.prod(Fraction(_FLIPS.count(flip), len(_FLIPS)) for flip in _FLIPS))


_T = [integer(t, 0)]
_old = CompleteLikelihood(t, INDEX)
_new = CompleteLikelihood(t + 1, INDEX)
_now = log(Likelihood(t))
_next = log(Likelihood(t + 1))
_later = log(Likelihood(t + j))

_gain = Total(_old / Likelihood(t) * (log(_new) - log(_old)))
"""What the M-step adds to the completed log-likelihood, on average over the E-step's posteriors."""

_marginal = Definition(
    "the likelihood, as a sum over the missing labels", Statement(_T, Total(_old), "==", Likelihood(t))
)

_m_step = Definition(
    "the M-step, which maximises over a set of models that holds the old one", Statement(_T, 0, "<=", _gain)
)

_tangent = Theorem(
    "Gibbs' inequality for one term, scaled by a ratio",
    Statement(
        [positive(a), positive(b), positive(c), positive(s)],
        a * (log(b) - log(a)),
        "<=",
        a * (log(s) - log(c)) + b * c / s - a,
    ),
    Algebra(gibbs.at(x=c / s)),
    idea="This is Gibbs' inequality for one term, with the ratio $c / s$ as its factor.",
)

jensen = Theorem(
    "Jensen's inequality: the log-likelihood gains at least what the M-step gains",
    Statement(_T, _gain, "<=", _next - _now),
    Linearity(
        Total.each(
            _tangent.at(a=_old, b=_new, c=Likelihood(t), s=Likelihood(t + 1)).times(1 / Likelihood(t))
        ),
        _marginal,
        _marginal.at(t=t + 1),
    ),
    idea="Bound the logarithm by its tangent for each way to fill in the labels; the tangents add up to 0, "
    "since both sets of posteriors add up to 1.",
)

monotone = Theorem(
    "no round lowers the log-likelihood",
    Statement(_T, _now, "<=", _next),
    Linearity(jensen, _m_step),
    idea="The M-step's gain is not negative, and by Jensen's inequality the log-likelihood gains at least "
    "as much.",
)

_never_falls = Theorem(
    "no number of rounds lowers the log-likelihood",
    Statement([*_T, integer(j, 0)], _now, "<=", _later),
    Induction(j, step=Algebra(HYPOTHESIS, monotone.at(t=t + j))),
    idea="Take the $j$ rounds one at a time: none lowers it.",
)

stays_near = Theorem(
    "however near one round comes to the least upper bound, all later ones are as near",
    Statement([*_T, integer(j, 0)], log(BestLikelihood()) - _later, "<=", log(BestLikelihood()) - _now),
    Algebra(_never_falls),
    idea="The log-likelihood never falls, so its distance below a fixed ceiling never grows.",
)

TWO_ENDS = (-1, 1), (-3, -3, 3, 3)
"""Labelled and unlabelled points on which EM has two limits, depending on its start."""


def _mirrored_round(side: int) -> tuple[Expr, Expr]:
    """A class's weight and new mean on those points, from the means -m and m and equal priors.

    The odds of the second class at x are exp(2 m x), and w stands for those at 3.
    """
    labeled, unlabeled = TWO_ENDS
    shares = [(1 / (1 + w ** (-side * x // 3)), x) for x in unlabeled]
    weight = 1 + sum(share for share, _ in shares)
    return weight, (labeled[side > 0] + sum(share * x for share, x in shares)) / weight


_weight, _first_mean = _mirrored_round(-1)
_, next_m = _mirrored_round(1)

stays_even = Theorem(
    "the priors stay equal",
    Statement([positive(w)], _weight / 6, "==", sympy.S.Half),
    Algebra(),
    idea="With odds $w$ at $x = 3$ and $1/w$ at $x = -3$, a class's posteriors at the two add up to 1, so "
    "it gets half of the six examples.",
)

stays_mirrored = Theorem(
    "the means stay opposite",
    Statement([positive(w)], _first_mean, "==", -next_m),
    Algebra(),
    idea="The data are symmetric about 0, so the two classes' weighted means differ only in sign.",
)

_new_m = (7 * w - 5) / (3 * w + 3)

one_round = Theorem(
    "the new mean m, in terms of the odds w at x = 3",
    Statement([positive(w)], next_m, "==", _new_m),
    Algebra(),
    idea="Weight each unlabelled point by its posterior, $w / (1 + w)$ or $1 / (1 + w)$, and bring the "
    "mean over one denominator.",
)

_odds = exp(s)

stays_right = Theorem(
    "if m is 1 or more, so is the new m, where s = 6m is the log odds at x = 3",
    Statement([real(s, 6)], 1, "<=", _new_m.subs(w, _odds)),
    Algebra(exp_above_tangent.at(x=s).times(4 / (3 * (_odds + 1)))),
    idea="The odds $e^s$ are at least $1 + s$, which is large enough to keep the new mean at 1 or more.",
)

stays_left = Theorem(
    "if m is -1 or less, so is the new m",
    Statement([real(s, high=-6)], _new_m.subs(w, _odds), "<=", -1),
    Algebra(exp_above_tangent.at(x=-s).times(2 * _odds / (3 * (_odds + 1)))),
    idea="This mirrors the case on the right: with $s$ the log odds at $x = 3$, the odds against, "
    "$e^{-s}$, are at least $1 - s$.",
)
