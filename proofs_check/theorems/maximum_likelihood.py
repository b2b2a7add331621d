"""The means, variances and priors under which Gaussian classes make their examples likeliest."""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy
from sympy import log, pi

from proofs_check.prover import (
    INDEX,
    Algebra,
    Definition,
    Lemma,
    Linearity,
    Quantity,
    Statement,
    Theorem,
    Total,
    integer,
    positive,
    real,
)
from proofs_check.theorems.elementary import gibbs, log_below_tangent
from proofs_check.theorems.kinds import EventProbability, PositiveQuantity
from proofs_check.theorems.vectors import Input
from theory.support.numbers import exact

a, d, g, k, m, n, p, s, t, v, mu = sympy.symbols("a d g k m n p s t v mu")
n_1, n_2, s_1, s_2 = sympy.symbols("N_1 N_2 s_1 s_2")
i = INDEX


class Membership(EventProbability):
    """How much of example i belongs to the class: 0 or 1 if it has a label."""

    tex = r"\text{share}"

    @staticmethod
    def exactly(k: int, i: int) -> Fraction:
        return Fraction((i + k) % 3, 2)


class ClassMean(Quantity):
    """The mean of the examples, each weighted by its share."""

    tex = r"\mu_{\text{class}}"

    @staticmethod
    def exactly(k: int) -> Fraction:
        shares = [Membership.exactly(k, i) for i in range(Total.terms)]
        return Fraction(sum(share * Input.exactly(i) for i, share in enumerate(shares)), sum(shares))


_class_mean = Definition(
    "the weighted mean",
    Statement(
        [integer(k, 0)], Total(Membership(k, i) * Input(i)), "==", ClassMean(k) * Total(Membership(k, i))
    ),
)

scatter_splits = Theorem(
    "the scatter about any centre is that about the mean, plus the centre's squared distance from the mean",
    Statement(
        [integer(k, 0), real(m)],
        Total(Membership(k, i) * (Input(i) - m) ** 2),
        "==",
        Total(Membership(k, i) * (Input(i) - ClassMean(k)) ** 2)
        + (ClassMean(k) - m) ** 2 * Total(Membership(k, i)),
    ),
    Linearity(_class_mean),
    idea="Expand the squares about the centre $M$: the cross term vanishes, since the deviations from the "
    "mean add up to 0.",
)

best_normal = Theorem(
    "examples of mean mu and variance s are likeliest under that mean and variance",
    Statement(
        [real(mu), positive(s), real(m), positive(v)], -log(v) - (s + (mu - m) ** 2) / v, "<=", -log(s) - 1
    ),
    Algebra(log_below_tangent.at(x=s / v)),
    idea=r"For a model of mean $M$ and variance $v$, bound $\ln(s / v)$ by its tangent; what is left is the "
    "squared error in the mean.",
)

_pooled = (n_1 * s_1 + n_2 * s_2) / (n_1 + n_2)

best_shared = Theorem(
    "the likeliest shared variance weights each class by its count",
    Statement(
        [positive(n_1), positive(n_2), positive(s_1), real(s_2, 0), positive(v)],
        -n_1 * (log(v) + s_1 / v) - n_2 * (log(v) + s_2 / v),
        "<=",
        -(n_1 + n_2) * (log(_pooled) + 1),
    ),
    Algebra(best_normal.at(mu=0, m=0, s=_pooled).times(n_1 + n_2)),
    idea="Two classes with counts $N_1, N_2$ and variances $s_1, s_2$ score a variance $v$ as one sample "
    "with their pooled variance would.",
)

best_prior = Theorem(
    "the term a ln p − N p of the Lagrangian is greatest at the prior p = a/N",
    Statement([positive(a), positive(n), positive(p)], a * log(p) - n * p, "<=", a * log(a / n) - a),
    Algebra(gibbs.at(b=p, x=n)),
    idea="This is Gibbs' inequality for one term, with the count $a$ compared to $N p$.",
)


class ClassSize(PositiveQuantity):
    """The number of examples in class i."""

    tex = r"N_{\text{class}}"

    @staticmethod
    def exactly(i: int) -> int:
        return 1 + i % 3


class SampleSize(PositiveQuantity):
    """The number of all examples."""

    tex = r"N_{\text{all}}"

    @staticmethod
    def exactly() -> int:
        return sum(map(ClassSize.exactly, range(Total.terms)))


class ModelPrior(PositiveQuantity):
    """The prior that some model gives class i."""

    tex = r"p_{\text{model}}"

    @staticmethod
    def exactly(i: int) -> Fraction:
        return Fraction(1, Total.terms)


_count = ClassSize(i)
_all_examples = SampleSize()
_prior = ModelPrior(i)

best_priors = Theorem(
    "for any number of classes, their shares of the examples are the likeliest priors",
    Statement([], Total(_count * log(_prior)), "<=", Total(_count * log(_count / _all_examples))),
    Linearity(
        Total.each(best_prior.at(a=_count, n=_all_examples, p=_prior)),
        Definition("the priors add up to 1", Statement([], Total(_prior), "==", 1)),
        Definition("the number of examples", Statement([], Total(_count), "==", _all_examples)),
    ),
    idea="Bound each class's term by Gibbs' inequality; the extra terms cancel, since the priors add up to "
    "1 and the counts to their total.",
)


@cache
def _small_model(d: int, g: Fraction, t: int) -> tuple[sympy.Matrix, sympy.Matrix]:
    """The rows of a centred sample, and the inverse of a model's covariance."""
    rows = sympy.Matrix(d, d, lambda row, column: (row + 1) ** column)
    rows = rows.col_join(-rows)
    shear = sympy.Matrix(d, d, lambda row, column: t * (row - column) if row > column else int(row == column))
    return rows, g * shear * (rows.T * rows / rows.rows).inv() * shear.T


class MeanDistance(Quantity):
    """The examples' mean of (x − μ)' Σ⁻¹ (x − μ) in d dimensions, where μ is their mean.

    If S is their covariance, then det Σ = det S / g^d. The number t picks one such Σ; g = 1 and t = 0 give S.
    """

    tex = r"\text{distance}"

    @staticmethod
    def exactly(d: int, g: Fraction, t: int) -> Fraction:
        rows, inverse = _small_model(d, g, t)
        return exact(sum(rows[j, :].dot(inverse * rows[j, :].T) for j in range(rows.rows)) / rows.rows)


class Trace(Quantity):
    """The trace of Σ⁻¹ S, for the same Σ and S."""

    tex = r"\text{trace}"

    @staticmethod
    def exactly(d: int, g: Fraction, t: int) -> Fraction:
        rows, inverse = _small_model(d, g, t)
        return exact((inverse * rows.T * rows).trace() / rows.rows)


_MODELS = [integer(d, 1), positive(g), integer(t, 0)]
_SMALL_MODELS: dict[str, Any] = {"d": range(1, 4), "g": (Fraction(1, 2), 1), "t": range(3)}

_own_trace = Definition("the trace of the identity", Statement([integer(d, 1)], Trace(d, 1, 0), "==", d))

as_a_trace = Lemma(
    "a quadratic form is a trace",
    Statement(_MODELS, MeanDistance(d, g, t), "==", Trace(d, g, t)),
    "x'Ax is the trace of Axx', and the trace is linear",
    _SMALL_MODELS,
)

eigenvalue_means = Lemma(
    "the inequality of the means for eigenvalues",
    Statement(_MODELS, d * g, "<=", Trace(d, g, t)),
    "their geometric mean, the d-th root of the determinant, is at most their average",
    _SMALL_MODELS,
)

_mean_log_density = -(d * log(2 * pi) + log(s / g**d) + MeanDistance(d, g, t)) / 2

best_covariance = Theorem(
    "in any dimension, the mean log-likelihood is greatest at the sample's covariance, of determinant s",
    Statement([*_MODELS, positive(s)], _mean_log_density, "<=", _mean_log_density.subs({g: 1, t: 0})),
    Algebra(
        as_a_trace,
        as_a_trace.at(g=1, t=0),
        _own_trace,
        eigenvalue_means.times(sympy.S.Half),
        log_below_tangent.at(x=g).times(d / 2),
    ),
    idea="The mean squared distance is a trace, which is at least $d$ times the geometric mean $g$ of the "
    r"eigenvalues; then use $\ln g \le g - 1$.",
)
