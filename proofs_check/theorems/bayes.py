"""Bayes' rule, and the law of total probability."""

from fractions import Fraction
from itertools import product

import sympy

from proofs_check.prover import EACH, INDEX, Definition, Lemma, Linearity, Statement, Theorem, Total, integer
from proofs_check.theorems.kinds import EventProbability

k, x = sympy.symbols("k x")
i = INDEX

_THROWS = list(product(range(1, 7), repeat=2))
"""Small cases are checked on two dice. The class is the larger number, and x is their sum."""


def _fraction_of(hits: list[bool]) -> Fraction:
    """The fraction of the cases that are hits. With no cases it is 0, and any value would serve."""
    return Fraction(sum(hits), len(hits) or 1)


class Marginal(EventProbability):
    """The probability of the input x."""

    tex = r"P_{\text{input}}"

    @staticmethod
    def exactly(x: int) -> Fraction:
        return _fraction_of([sum(dice) == x for dice in _THROWS])


class Joint(EventProbability):
    """The probability of the input x together with the class k."""

    tex = r"P_{\text{both}}"

    @staticmethod
    def exactly(x: int, k: int) -> Fraction:
        return _fraction_of([sum(dice) == x and max(dice) == k for dice in _THROWS])


class Prior(EventProbability):
    """The probability of the class k, before the input is seen."""

    tex = r"P_{\text{prior}}"

    @staticmethod
    def exactly(k: int) -> Fraction:
        return _fraction_of([max(dice) == k for dice in _THROWS])


class ClassConditional(EventProbability):
    """The probability of the input x, given the class k."""

    tex = r"P_{\text{given}}"

    @staticmethod
    def exactly(x: int, k: int) -> Fraction:
        return _fraction_of([sum(dice) == x for dice in _THROWS if max(dice) == k])


class Posterior(EventProbability):
    """The probability of the class k, given the input x."""

    tex = r"P_{\text{posterior}}"

    @staticmethod
    def exactly(x: int, k: int) -> Fraction:
        return _fraction_of([max(dice) == k for dice in _THROWS if sum(dice) == x])


additivity = Lemma(
    "the chances of exclusive events add",
    Statement([integer(x, 0)], Marginal(x), "==", Total(Joint(x, i))),
    "an axiom of probability, for classes that are exclusive and exhaustive",
    {"x": range(2, 13)},
)

_by_class = Definition(
    "conditional probability",
    Statement([integer(x, 0), EACH], Joint(x, i), "==", ClassConditional(x, i) * Prior(i)),
)

_by_input = Definition(
    "conditional probability",
    Statement([integer(x, 0), integer(k, 0)], Posterior(x, k) * Marginal(x), "==", Joint(x, k)),
)

total_probability = Theorem(
    "the law of total probability",
    Statement([integer(x, 0)], Total(ClassConditional(x, i) * Prior(i)), "==", Marginal(x)),
    Linearity(additivity, _by_class),
    idea="Each term is the chance of $x$ together with one class, and the classes are exclusive, so the "
    "terms add up to the chance of $x$.",
)

bayes = Theorem(
    "Bayes' rule",
    Statement(
        [integer(x, 0), integer(k, 0)],
        ClassConditional(x, k) * Prior(k),
        "==",
        Posterior(x, k) * Total(ClassConditional(x, i) * Prior(i)),
    ),
    Linearity(total_probability, _by_input, _by_class.at(i=k)),
    idea="Write the chance of $x$ together with class $k$ in two ways: given the class, and given the input.",
)
