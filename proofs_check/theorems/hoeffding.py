"""Hoeffding's inequality for coins, and the union bound."""

from fractions import Fraction
from itertools import product

import sympy
from sympy import exp, log

import theory
from proofs_check.prover import (
    Algebra,
    Definition,
    Lemma,
    Logarithms,
    Monotone,
    Quantity,
    Statement,
    Theorem,
    integer,
    positive,
    real,
)
from proofs_check.theorems.elementary import exp_above_tangent
from proofs_check.theorems.kinds import EventProbability

n, m, mu, eps, s, t = sympy.symbols("n m mu eps s t")

HOEFFDING_1963 = "Hoeffding, Journal of the American Statistical Association 58 (1963), 13–30"

TENTHS = [Fraction(i, 10) for i in range(11)]

_FLIPS = [integer(n, 1), real(mu, 0, 1)]
_COIN = [*_FLIPS, positive(eps)]


class Above(EventProbability):
    """The chance that in n flips of a coin with bias mu, the fraction of heads exceeds mu + eps."""

    tex = r"P_{\text{above}}"

    @staticmethod
    def exactly(n: int, mu: Fraction, eps: Fraction) -> Fraction:
        return theory.deviation_probability(n=n, mu=mu, eps=eps, side="above")


class Deviation(EventProbability):
    """The chance that in n flips of a coin with bias mu, the fraction of heads is more than eps from mu."""

    tex = "P"

    @staticmethod
    def exactly(n: int, mu: Fraction, eps: Fraction) -> Fraction:
        return theory.deviation_probability(n=n, mu=mu, eps=eps)


class AnyDeviates(EventProbability):
    """The chance that on n examples, one or more of m hypotheses has |E_in − E_out| > eps.

    Small cases are checked with independent fair hypotheses.
    """

    tex = r"P_{\text{finite}}"

    @staticmethod
    def exactly(m: int, n: int, eps: Fraction) -> Fraction:
        return theory.bad_data_probability(theory.IndependentHypotheses(m), n=n, eps=eps)


class WorstError(Quantity):
    """The E_out of the one among m hypotheses whose E_in is likeliest to be off by more than eps."""

    low = 0
    high = 1
    tex = r"\mu_{\text{worst}}"

    @staticmethod
    def exactly(m: int, n: int, eps: Fraction) -> Fraction:
        return Fraction(1, 2)


class AllAlike(EventProbability):
    """The chance that n flips of a coin with bias mu all fall the same way."""

    tex = r"P_{\text{alike}}"

    @staticmethod
    def exactly(n: int, mu: Fraction) -> Fraction:
        """Counted over every way to draw n times from a bin in which the share mu of the marbles is red."""
        is_red = [marble < mu.numerator for marble in range(mu.denominator)]
        samples = list(product(is_red, repeat=n))
        return Fraction(sum(len(set(sample)) == 1 for sample in samples), len(samples))


independence = Lemma(
    "independence",
    Statement(_FLIPS, AllAlike(n, mu), "==", mu**n + (1 - mu) ** n),
    "the chances of independent flips multiply",
    {"n": range(1, 7), "mu": [Fraction(i, 12) for i in (0, 3, 4, 6, 8, 9, 12)]},
)

can_mislead = Theorem(
    "a sample can mislead",
    Statement([integer(n, 1), real(mu, 0, 1, "()")], 0, "<", AllAlike(n, mu)),
    Algebra(independence),
    idea=r"All heads has the chance $\mu^N$ and all tails $(1 - \mu)^N$, and neither is 0.",
)

two_tails = Definition(
    "the two tails", Statement(_COIN, Deviation(n, mu, eps), "==", Above(n, mu, eps) + Above(n, 1 - mu, eps))
)

_markov_bound = exp(-s * n * (mu + eps)) * (1 - mu + mu * exp(s)) ** n

markov = Lemma(
    "Markov's inequality with independence",
    Statement([*_COIN, positive(s)], Above(n, mu, eps), "<=", _markov_bound),
    HOEFFDING_1963,
    {"n": (1, 5, 20), "mu": TENTHS[::2], "eps": TENTHS[1:6:2], "s": TENTHS[2::4]},
)

lemma = Theorem(
    "Hoeffding's lemma for a coin",
    Statement([real(mu, 0, 1), real(s)], log(1 - mu + mu * exp(s)), "<=", s * mu + s**2 / 8),
    Monotone(s, 0, slope=Monotone(s, 0)),
    idea="At $s = 0$ the sides have the same value and slope; the left side's second derivative is a "
    "coin's variance, which is at most $1/4$.",
)

_best_s = Theorem(
    "the choice s = 4 eps",
    Statement(_COIN, _markov_bound.subs(s, 4 * eps), "<=", exp(-2 * n * eps**2)),
    Logarithms(Algebra(lemma.at(s=4 * eps).times(n))),
    idea=r"Take logarithms and apply Hoeffding's lemma; $s = 4 \varepsilon$ is where the resulting parabola "
    "in $s$ is lowest.",
)

one_sided = Theorem(
    "Hoeffding's inequality for one tail",
    Statement(_COIN, Above(n, mu, eps), "<=", exp(-2 * n * eps**2)),
    Algebra(markov.at(s=4 * eps), _best_s),
    idea=r"Apply Markov's inequality to $e^{s \cdot \text{heads}}$, whose mean is a product over the flips, "
    r"and then choose $s = 4 \varepsilon$.",
)

inequality = Theorem(
    "Hoeffding's inequality",
    Statement(_COIN, Deviation(n, mu, eps), "<=", theory.hoeffding.expr),
    Algebra(two_tails, one_sided, one_sided.at(mu=1 - mu)),
    idea="Too few heads is too many tails, so bound each of the two tails by the one-sided inequality and "
    "add.",
)

falls_with_n = Theorem(
    "the bound falls with N",
    Statement(
        [integer(n, 1), positive(eps)], theory.hoeffding.expr.subs(n, n + 1), "<", theory.hoeffding.expr
    ),
    Logarithms(),
    idea=r"One more example lowers the exponent by $2 \varepsilon^2$.",
)

falls_with_eps = Theorem(
    "the bound falls with eps",
    Statement(
        [integer(n, 1), positive(eps), positive(t)],
        theory.hoeffding.expr.subs(eps, eps + t),
        "<",
        theory.hoeffding.expr,
    ),
    Logarithms(),
    idea="Widening the tolerance by $t$ lowers the exponent.",
)

nested_events = Lemma(
    "a larger deviation is also a smaller one",
    Statement([*_COIN, positive(t)], Above(n, mu, eps + t), "<=", Above(n, mu, eps)),
    "the one event lies inside the other",
    {"n": (1, 5, 20), "mu": TENTHS[::2], "eps": TENTHS[1:6], "t": TENTHS[1:3]},
)

tail_falls = Theorem(
    "the exact probability never rises with eps",
    Statement([*_COIN, positive(t)], Deviation(n, mu, eps + t), "<=", Deviation(n, mu, eps)),
    Algebra(two_tails, two_tails.at(eps=eps + t), nested_events, nested_events.at(mu=1 - mu)),
    idea=r"In each tail, a deviation of more than $\varepsilon + t$ is also one of more than $\varepsilon$.",
)

_FINITE = [integer(m, 1), integer(n, 1), positive(eps)]

union = Lemma(
    "the union bound",
    Statement(_FINITE, AnyDeviates(m, n, eps), "<=", m * Deviation(n, WorstError(m, n, eps), eps)),
    "the chance of a union of events is at most the sum of their chances",
    {"m": (1, 2, 10), "n": (10, 50, 100), "eps": TENTHS[1:4]},
)

finite_bound = Theorem(
    "the bound for M hypotheses",
    Statement(_FINITE, AnyDeviates(m, n, eps), "<=", theory.union_bound.expr),
    Algebra(union, inequality.at(mu=WorstError(m, n, eps)).times(m)),
    idea="A sample is bad only if it is bad for one of the $M$ hypotheses, so add up their chances and "
    "bound each by Hoeffding's inequality.",
)

finite_bound_vanishes = Theorem(
    "the bound for M hypotheses tends to 0",
    Statement(_FINITE, theory.union_bound.expr, "<=", m / (n * eps**2)),
    Algebra(exp_above_tangent.at(x=2 * n * eps**2).times(m * exp(-2 * n * eps**2) / (n * eps**2))),
    idea="Since $e^x$ is above $x$, the factor $e^{-x}$ is below $1/x$, which tends to 0 as $N$ grows.",
)
