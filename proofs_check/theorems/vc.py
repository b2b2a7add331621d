"""The VC bound: assembled from its three steps, and solved for eps and for n."""

from fractions import Fraction

import sympy
from sympy import Rational, exp, log, sqrt

import theory
from proofs_check.prover import (
    Algebra,
    Cases,
    Lemma,
    Logarithms,
    Monotone,
    Statement,
    Theorem,
    integer,
    positive,
    real,
)
from proofs_check.theorems.counting import Growth, PerceptronGrowth, lines
from proofs_check.theorems.elementary import exp_above_cube, exp_above_tangent
from proofs_check.theorems.hoeffding import HOEFFDING_1963, TENTHS
from proofs_check.theorems.kinds import EventProbability
from proofs_check.theorems.sauer import LEARNING_FROM_DATA
from theory.bounds.symbols import m_H
from theory.probabilities.double_sample import ghost_probability

n, d, eps, delta, u = sympy.symbols("n d eps delta u")

_SMALL_CASES = {"n": (1, 2, 3, 5, 8, 13, 20, 30, 50), "eps": TENTHS[1:]}
_N_EPS = [integer(n, 1), positive(eps)]

BOUND = theory.vc_bound.expr.replace(m_H, Growth)

LEAST_EPS = sqrt(2 / n, evaluate=False)
"""The ghost sample needs a tolerance of at least this."""


class Bad(EventProbability):
    """The chance of a bad sample: that on n examples, some hypothesis has |E_in − E_out| > eps.

    Small cases are checked with noiseless rays.
    """

    tex = r"P_{\text{bad}}"

    @staticmethod
    def exactly(n: int, eps: Fraction) -> Fraction:
        return theory.bad_data_probability(theory.Rays(), n=n, eps=eps)


class Ghost(EventProbability):
    """The chance that some hypothesis's errors on two independent samples of n differ by more than eps."""

    tex = r"P_{\text{ghost}}"

    @staticmethod
    def exactly(n: int, eps: Fraction) -> Fraction:
        return ghost_probability(n=n, eps=eps)


class Split(EventProbability):
    """The largest chance that one hypothesis's errors on two halves differ by more than eps.

    The 2n examples are fixed, and are split into halves at random.
    """

    tex = r"P_{\text{split}}"

    @staticmethod
    def exactly(n: int, eps: Fraction) -> Fraction:
        return max(
            theory.deviation_without_replacement(n=n, population=2 * n, ones=errors, eps=Fraction(eps, 2))
            for errors in range(n + 1)  # By symmetry, 2n - errors gives the same.
        )


ghost_sample = Lemma(
    "the ghost sample",
    Statement([integer(n, 1), real(eps, LEAST_EPS)], Bad(n, eps), "<=", 2 * Ghost(n, eps / 2)),
    LEARNING_FROM_DATA,
    _SMALL_CASES,
    claim="ghost-sample",
)

double_sample_union = Lemma(
    "the union over a double sample's dichotomies",
    Statement(_N_EPS, Ghost(n, eps), "<=", Growth(2 * n) * Split(n, eps)),
    LEARNING_FROM_DATA,
    _SMALL_CASES,
    claim="double-sample-union",
)

without_replacement = Lemma(
    "Hoeffding's inequality without replacement",
    Statement(_N_EPS, Split(n, eps), "<=", theory.hoeffding_without_replacement.expr.subs(eps, eps / 2)),
    HOEFFDING_1963,
    _SMALL_CASES,
    claim="hoeffding-no-replacement",
)

_x = n * eps**2 / 8

_above_one = Theorem(
    "the exponential falls slowly at first",
    Statement([real(u, 0, Rational(1, 4))], 1, "<=", 4 * exp(-u)),
    Algebra(exp_above_tangent.at(x=-u).times(4)),
    idea="The exponential lies above its tangent, so it is still at least $3/4$ there.",
)

vacuous = Theorem(
    "for a small eps the VC bound is at least 1",
    Statement([integer(n, 1), real(eps, 0, LEAST_EPS, "(]")], 1, "<=", BOUND),
    Algebra(_above_one.at(u=_x)),
    idea="The exponent is no lower than $-1/4$, and the growth function is at least 1.",
)

assembly = Theorem(
    "the VC bound",
    Statement(_N_EPS, Bad(n, eps), "<=", BOUND),
    Cases(
        eps,
        LEAST_EPS,
        Algebra(vacuous),
        Algebra(
            ghost_sample,
            double_sample_union.at(eps=eps / 2).times(2),
            without_replacement.at(eps=eps / 2).times(2 * Growth(2 * n)),
        ),
    ),
    idea=r"Replace $E_{\text{out}}$ by the error on a ghost sample, take a union over the dichotomies of "
    "the $2N$ points, and bound each by Hoeffding's inequality; for a tolerance too small for the ghost "
    "sample, the bound is at least 1 anyway.",
)

PENALTY = sqrt(8 / n * log(4 * Growth(2 * n) / delta), evaluate=False)

_N_DELTA = [integer(n, 1), real(delta, 0, 1, "()")]

with sympy.evaluate(False):  # Or else SymPy would work it out, and leave nothing to prove.
    _BOUND_AT_PENALTY = BOUND.xreplace({eps: PENALTY})

solved_for_eps = Theorem(
    "the bound solved for eps",
    Statement(_N_DELTA, _BOUND_AT_PENALTY, "==", delta),
    Algebra(),
    idea="The square undoes the root, and the exponential undoes the logarithm.",
)

penalty = Theorem(
    "the penalty for complexity",
    Statement(_N_DELTA, Bad(n, PENALTY), "<=", delta),
    Algebra(assembly.at(eps=PENALTY), solved_for_eps),
    idea=r"Apply the VC bound with the tolerance at which it equals $\delta$.",
)

_g, _h = sympy.symbols("g h")

penalty_rises = Theorem(
    "the penalty rises with the growth",
    Statement(
        [*_N_DELTA, real(_g, 1), real(_h, _g)],
        PENALTY.subs(Growth(2 * n), _g),
        "<=",
        PENALTY.subs(Growth(2 * n), _h),
    ),
    Monotone(_h, _g),
    idea=r"For values $g \le h$ of the growth function, the logarithm and the root both keep their order.",
)

solved_for_n = Theorem(
    "the bound solved for N",
    # The right side is delta when -u is the lower branch of Lambert's W at
    # -(eps^2 / 16 d) (delta / 4)^(1/d). That branch is the one with u >= 1.
    Statement(
        [integer(d, 1), positive(eps), real(u, 1), real(n, 8 * d * u / eps**2)],
        BOUND.subs(Growth(2 * n), (2 * n) ** d),
        "<=",
        4 * (16 * d * u * exp(-u) / eps**2) ** d,
    ),
    Logarithms(Monotone(n, 8 * d * u / eps**2)),
    idea=r"With growth $(2N)^d$, write the sample size as $8 d u / \varepsilon^2$: the sides are equal "
    r"there, and for $u \ge 1$ the left side only falls as $N$ grows further.",
)

_CONSTANT = 4 * 4 * 6 * 8**3
"""The factors come from the VC bound's 4, from m(2n) <= 4 n^2, and from exp(-x) <= 6 / x^3."""

lines_learn = Theorem(
    "the bound for lines tends to 0",
    Statement(_N_EPS, BOUND.subs(Growth(2 * n), PerceptronGrowth(2 * n, 2)), "<=", _CONSTANT / (n * eps**6)),
    Algebra(lines.at(n=2 * n), exp_above_cube.at(x=_x).times(_CONSTANT * exp(-_x) / (n * eps**6))),
    idea="The growth of lines is quadratic, and the exponential falls faster than one over a cube.",
)
