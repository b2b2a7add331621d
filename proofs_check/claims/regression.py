"""Lee's regression lecture: richer models, overfitting and the penalty that tames it."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import sympy

from proofs_check.checks import computed, exact, misstatement, on_grid, proved, rule_fails, rule_holds
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.theorems import penalties, regression
from proofs_check.theorems.regression import INPUTS, OUTPUTS, fitted
from simulations import learners
from theory import polynomials
from theory.support.numbers import exact as fraction

topic = Topic(
    place=100,
    source="Lee, regression",
    title="Regression and overfitting",
    question="If a richer model fits the data better, why not always take it?",
    introduction=r"""Regression predicts a number. Least squares picks the weights with the least
    summed squared error, and with the features $x, x^2, \ldots, x^d$ it fits a polynomial. Each
    further power fits the sample at least as well, but soon what it fits is the noise: that is
    overfitting. Ridge regression pushes back by adding a penalty $\lambda\,\|w\|^2$ to the error.
    The exact cases here use five points of the line $y = x$, at $x = 0, \ldots, 4$, that are off by
    $+1/2$ and $-1/2$ in turn.""",
)

_PENALTIES = [Fraction(0), *(Fraction(10) ** power for power in range(-2, 4))]


def _e_in(degree: int) -> Fraction:
    """The exact training error of the polynomial of this degree through the five points."""
    return polynomials.sample_error(fitted(degree), INPUTS, OUTPUTS)


def _e_out(degree: int) -> Fraction:
    """Its exact mean squared distance from y = x on [0, 4]."""
    return polynomials.true_error(fitted(degree), polynomials.X, 0, 4)


def _learner_agrees(degree: int, penalty: Fraction) -> Case:
    """The case that ``LeastSquares`` finds the weights of the exact fit."""
    model = learners.LeastSquares(float(penalty), degree=degree).fit(np.c_[INPUTS], np.array(OUTPUTS, float))
    exactly = np.array([fitted(degree, penalty).nth(power) for power in range(degree + 1)], float)
    return case(
        np.allclose(model.weights_, exactly, rtol=0, atol=1e-9),
        degree=degree,
        penalty=penalty,
        weights=(exactly.round(4) + 0).tolist(),
    )


@topic.claim("nested-training-error", "A larger model fits at least as well")
def nested_training_error(lab: Lab) -> Iterator[Evidence]:
    r"""If a linear model keeps its features and gains one more, its least squared error on the
    training data cannot rise. So $E_{in}$ never rises with a polynomial's degree."""
    yield from proved(regression.nested)
    yield exact(
        "Polynomials through the five points",
        (case(_e_in(d + 1) <= _e_in(d), degree=d, E_in=_e_in(d), one_higher=_e_in(d + 1)) for d in range(4)),
    )
    yield computed(
        "In floating point, the learner finds the same weights to 9 decimals",
        (_learner_agrees(degree, Fraction(0)) for degree in range(5)),
    )


@topic.claim("complex-not-better", "It need not predict better", figure="overfitting-by-degree")
def complex_not_better(lab: Lab) -> Iterator[Evidence]:
    r"""A more complex model may have the smaller training error and the larger test error."""

    def overfits(degree: int) -> Case:
        e_in = (_e_in(1), _e_in(degree))
        e_out = (_e_out(1), _e_out(degree))
        return case(e_in[1] < e_in[0] and e_out[1] > e_out[0], degrees=(1, degree), E_in=e_in, E_out=e_out)

    yield exact(
        "Each higher degree against the line, with E_out measured from y = x on [0, 4]",
        map(overfits, (2, 3, 4)),
    )


@topic.claim("ridge-smooths", "A penalty smooths")
def ridge_smooths(lab: Lab) -> Iterator[Evidence]:
    r"""Raising the penalty $\lambda$ cannot raise $\|w\|$, nor lower the training error. Short weights
    make a smooth model: if the features move by $\Delta x$, the output moves by at most
    $\|w\|\,\|\Delta x\|$."""
    yield from proved(regression.weights_shrink, regression.error_rises, regression.cauchy_schwarz)
    for what, theorem in (("weights", regression.weights_shrink), ("error", regression.error_rises)):
        yield on_grid(f"The {what} of a quartic through the five points", theorem, a=_PENALTIES, b=_PENALTIES)
    yield computed(
        "In floating point, the learner finds the same weights to 9 decimals",
        (_learner_agrees(4, penalty) for penalty in _PENALTIES),
    )

    def shrinks(pair: tuple[Fraction, Fraction], power: int) -> Case:
        before, after = (fraction(fitted(2, penalty).nth(power)) for penalty in pair)
        return case(abs(after) <= abs(before), penalties=pair, power_of_x=power, weights=(before, after))

    yield misstatement(
        "A larger penalty shrinks each single weight.",
        (shrinks(pair, power) for pair in pairwise(_PENALTIES[1:]) for power in (1, 2)),
    )


@topic.claim("ridge-tradeoff", "Smooth, but not too smooth", figure="overfitting-by-penalty")
def ridge_tradeoff(lab: Lab) -> Iterator[Evidence]:
    r"""A penalty lowers the variance and adds bias, so some penalty is better than none and too much
    is worse again. For a single weight $w \ne 0$ and noise of variance $\sigma^2$, the best is
    $\lambda = \sigma^2 / w^2$."""
    yield from proved(regression.best_penalty)

    def has_that_risk(w: int, sigma: int, penalty: Fraction) -> Case:
        samples = ([-w + one, w + other] for one, other in product((-sigma, sigma), repeat=2))
        found = sum((polynomials.fit([-1, 1], y, 1, penalty).nth(1) - w) ** 2 for y in samples) / 4
        at = {regression.s: 2, regression.w: w, regression.sigma: sigma}
        formula = regression.ridge_risk(sympy.Rational(penalty)).subs(at)
        return case(found == formula, w=w, σ=sigma, penalty=penalty, risk=fraction(found))

    yield exact(
        "The risk that the proof minimises, against every fit to the inputs ±1 with noise of either sign",
        (has_that_risk(w, sigma, penalty) for w, sigma in ((1, 2), (3, 1)) for penalty in _PENALTIES[::3]),
    )

    def one_weight(penalty: int) -> Fraction:
        ones = dict.fromkeys((regression.s, regression.w, regression.sigma), 1)
        return fraction(regression.ridge_risk(sympy.Integer(penalty)).subs(ones))

    def quartic(penalty: int, noise_variance: Fraction) -> Fraction:
        errors = polynomials.expected_errors(
            INPUTS, polynomials.X, 4, noise_variance=noise_variance, penalty=penalty
        )
        return errors.squared_bias + errors.variance

    def dips(risks: dict[int, Fraction]) -> Case:
        none, some, much = risks.values()
        return case(some < min(none, much), penalties=list(risks), expected_errors=(none, some, much))

    yield rule_holds(
        "One weight, where the weight, the noise's variance and the sum of x^2 are all 1.",
        dips({penalty: one_weight(penalty) for penalty in (0, 1, 3)}),
    )
    yield rule_holds(
        "A quartic through five points of y = x, with noise of variance 1.",
        dips({penalty: quartic(penalty, Fraction(1)) for penalty in (0, 10, 10**5)}),
    )
    yield rule_fails(
        "With no noise there is no variance to lower, and the quartic is best with no penalty.",
        dips({penalty: quartic(penalty, Fraction(0)) for penalty in (0, 10, 10**5)}),
    )


@topic.claim("lasso-selects", "The L1 penalty sets weights to zero", figure="l1-and-l2")
def lasso_selects(lab: Lab) -> Iterator[Evidence]:
    r"""Let $a \ge 0$ be the best value of a weight whose feature is orthonormal to the others, so that its
    error is $(w - a)^2$. With the L2 penalty $\lambda w^2$ the best weight is $a / (1 + \lambda)$, which is
    0 only if $a$ is. With the L1 penalty $\lambda |w|$ it is $a - \lambda / 2$, or exactly 0 once
    $\lambda \ge 2a$."""
    yield from proved(penalties.ridge_shrinks, penalties.lasso_shrinks, penalties.lasso_drops)
    candidates = [Fraction(k, 12) for k in range(-48, 49)]

    def best_weights(a: int, penalty: int) -> Case:
        ridge = min(candidates, key=lambda w: (w - a) ** 2 + penalty * w**2)
        lasso = min(candidates, key=lambda w: (w - a) ** 2 + penalty * abs(w))
        as_claimed = ridge == Fraction(a, 1 + penalty) and lasso == max(a - Fraction(penalty, 2), 0)
        return case(as_claimed, a=a, penalty=penalty, ridge=ridge, lasso=lasso)

    yield exact(
        "The best of all weights in twelfths from −4 to 4",
        (best_weights(a, penalty) for a in range(4) for penalty in (0, 1, 2, 3, 5)),
    )
