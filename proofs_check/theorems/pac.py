"""PAC sample sizes for finite sets, the need for a finite VC dimension, and Massart's lemma."""

from fractions import Fraction
from itertools import product

import sympy
from sympy import exp, log, sqrt

import theory
from proofs_check.prover import (
    HYPOTHESIS,
    Algebra,
    Induction,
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
from proofs_check.theorems.elementary import log_below_tangent
from proofs_check.theorems.hoeffding import TENTHS, AnyDeviates, finite_bound
from proofs_check.theorems.kinds import EventProbability

n, m, d, eps, delta, s, x = sympy.symbols("n m d eps delta s x")
out_g, in_g, out_h, in_h = sympy.symbols("o_g i_g o_h i_h")

MOHRI = "Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning (2018)"

_GOAL = [integer(m, 1), real(eps, 0, 1, "()"), real(delta, 0, 1, "()")]


class Misled(EventProbability):
    """The chance that one of m hypotheses has an E_out over eps, and yet makes no error on n examples."""

    tex = r"P_{\text{misled}}"

    @staticmethod
    def exactly(m: int, n: int, eps: Fraction) -> Fraction:
        """For hypotheses that err independently, each with chance eps."""
        return 1 - (1 - theory.best_coin(coins=1, flips=n, mu=eps).probabilities[0]) ** m


class LeastRisk(Quantity):
    """The least mean E_out of any learner, after n examples of d equally likely points, labelled by coins."""

    tex = r"E_{\text{least}}"

    @staticmethod
    def exactly(d: int, n: int) -> Fraction:
        """The best learner takes a vote of the targets that agree with its examples."""
        targets = list(product((0, 1), repeat=d))
        errors = 0
        for sample, point in product(product(range(d), repeat=n), range(d)):
            votes: dict[tuple[int, ...], list[int]] = {}
            for target in targets:
                votes.setdefault(tuple(target[i] for i in sample), [0, 0])[target[point]] += 1
            errors += sum(map(min, votes.values()))
        return Fraction(errors, d ** (n + 1) * len(targets))


class Complexity(Quantity):
    """The Rademacher complexity of a set with at most m dichotomies of n points."""

    tex = r"\mathfrak{R}"

    @staticmethod
    def exactly(m: int, n: int) -> Fraction:
        """For m labellings that are spread evenly through the list of all."""
        labelings = list(product((-1, 1), repeat=n))
        chosen = [labelings[i * (len(labelings) - 1) // (m - 1)] for i in range(m)]
        best = (max(sum(a * b for a, b in zip(signs, h, strict=True)) for h in chosen) for signs in labelings)
        return Fraction(sum(best), n * len(labelings))


survival = Lemma(
    "the union bound over the bad hypotheses",
    Statement(
        [integer(m, 1), integer(n, 1), real(eps, 0, 1, "()")], Misled(m, n, eps), "<=", m * (1 - eps) ** n
    ),
    "each bad hypothesis passes an independent example with chance at most 1 − ε",
    {"m": (1, 2, 10), "n": (10, 40), "eps": TENTHS[1:4]},
)

exponential_survival = Theorem(
    "survival falls exponentially",
    Statement([integer(n, 1), real(eps, 0, 1, "()")], (1 - eps) ** n, "<=", exp(-n * eps)),
    Logarithms(Algebra(log_below_tangent.at(x=1 - eps).times(n))),
    idea=r"Take logarithms, and use $\ln(1 - \varepsilon) \le -\varepsilon$.",
)

realizable = Theorem(
    "the bound for M hypotheses, one of which is perfect",
    Statement(survival.statement.ranges, Misled(m, n, eps), "<=", m * exp(-n * eps)),
    Algebra(survival, exponential_survival.times(m)),
    idea="A bad hypothesis must be lucky on every example, and there are at most $M$ of them.",
)

realizable_size = Theorem(
    "the realizable sample size",
    Statement([*_GOAL, real(n, log(m / delta) / eps)], m * exp(-n * eps), "<=", delta),
    Logarithms(),
    idea="Take logarithms, and solve for $N$.",
)

least_e_in_is_good = Theorem(
    "the least E_in is nearly the best",
    Statement(
        [
            positive(eps),
            real(out_h),
            real(in_h, high=out_h + eps / 2),
            real(in_g, high=in_h),
            real(out_g, high=in_g + eps / 2),
        ],
        out_g,
        "<=",
        out_h + eps,
    ),
    Algebra(),
    idea=r"""Write $o$ for $E_{out}$ and $i$ for $E_{in}$. Go from the chosen $g$ to the best $h$ by way
    of their $E_{in}$, and lose $\varepsilon/2$ at each end.""",
)

agnostic = Theorem(
    "the chance of a gap of half of eps",
    Statement(
        [integer(m, 1), integer(n, 1), positive(eps)],
        AnyDeviates(m, n, eps / 2),
        "<=",
        2 * m * exp(-n * eps**2 / 2),
    ),
    Algebra(finite_bound.at(eps=eps / 2)),
    idea=r"Use the bound for $M$ hypotheses at $\varepsilon/2$.",
)

agnostic_size = Theorem(
    "the agnostic sample size",
    Statement([*_GOAL, real(n, 2 * log(2 * m / delta) / eps**2)], 2 * m * exp(-n * eps**2 / 2), "<=", delta),
    Logarithms(),
    idea="Take logarithms, and solve for $N$.",
)

guessing = Lemma(
    "guessing at unseen points",
    Statement([integer(d, 2), integer(n, 0)], (1 - 1 / d) ** n / 2, "<=", LeastRisk(d, n)),
    "a point is unseen with chance (1 − 1/d)^N, and its label is then a fair coin",
    {"d": (2, 3, 4), "n": (0, 1, 2, 3)},
)

bernoulli = Theorem(
    "Bernoulli's inequality",
    Statement([real(x, 0, 1, "[)"), integer(n, 0)], 1 - n * x, "<=", (1 - x) ** n),
    Induction(n, step=Algebra(HYPOTHESIS.times(1 - x))),
    idea="Each further factor $1 - x$ takes away at most $x$.",
)

dimension_is_needed = Theorem(
    "few examples leave a large error",
    Statement([integer(d, 2), integer(n, 0)], (1 - n / d) / 2, "<=", LeastRisk(d, n)),
    Algebra(bernoulli.at(x=1 / d).times(sympy.Rational(1, 2)), guessing),
    idea="At most $N$ of the $d$ points are seen, and half of the others are guessed wrongly.",
)

_mean_of_exp = (exp(s) + exp(-s)) / 2

soft_maximum = Lemma(
    "Jensen's inequality, with a sum for the maximum",
    Statement(
        [integer(m, 2), integer(n, 1), positive(s)],
        Complexity(m, n),
        "<=",
        (log(m) + n * log(_mean_of_exp)) / (s * n),
    ),
    MOHRI,
    {"m": (2, 3, 8), "n": (3, 6), "s": (Fraction(1, 2), 1, 3)},
)

fair_sign = Theorem(
    "Hoeffding's lemma for a fair sign",
    Statement([real(s)], log(_mean_of_exp), "<=", s**2 / 2),
    Monotone(s, 0, slope=Monotone(s, 0)),
    idea="Both sides and their slopes agree at 0, and the right side curves more.",
)

_best_s = sqrt(2 * log(m) / n)

massart = Theorem(
    "Massart's lemma",
    Statement([integer(m, 2), integer(n, 1)], Complexity(m, n), "<=", _best_s),
    Algebra(soft_maximum.at(s=_best_s), fair_sign.at(s=_best_s).times(1 / _best_s)),
    idea="Bound the maximum by a sum of exponentials, and choose the rate $s$ that balances its two terms.",
)
