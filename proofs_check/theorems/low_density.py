"""Self-training on a model's own labels, and entropy minimisation.

The symbol z is any one logit of a softmax. The other classes, however many, enter through r, the sum of
their exponentials, and a, the mean of their logits weighted by those exponentials.
"""

from fractions import Fraction

import sympy
from sympy import exp, log

from proofs_check.prover import (
    EACH,
    INDEX,
    Algebra,
    Definition,
    Linearity,
    Quantity,
    Statement,
    Theorem,
    Total,
    integer,
    positive,
    real,
)
from proofs_check.theorems.elementary import gibbs
from proofs_check.theorems.kinds import PositiveQuantity

a, k, m, p, r, t, z = sympy.symbols("a k m p r t z")


class LabeledObjective(Quantity):
    """The summed loss plus the penalty of model m, on the labelled examples. The learner returns model 0."""

    tex = r"\text{objective}"

    @staticmethod
    def exactly(m: Fraction) -> Fraction:
        """Small cases are checked with ridge on the example (1, 1). Model m has the slope 1/2 + m."""
        return (m - Fraction(1, 2)) ** 2 + (m + Fraction(1, 2)) ** 2


class PseudoLabelLoss(Quantity):
    """The loss of model m on unlabelled point i, whose label is what model 0 predicts."""

    tex = r"\text{loss}"

    @staticmethod
    def exactly(m: Fraction, i: int) -> Fraction:
        return (m * i) ** 2


_OTHER_MODELS = [positive(m)]
_only_minimizer = Definition(
    "model 0 is the only minimiser", Statement(_OTHER_MODELS, LabeledObjective(0), "<", LabeledObjective(m))
)
_least_at_label = Definition(
    "a loss that is least at the label",
    Statement([*_OTHER_MODELS, EACH], PseudoLabelLoss(0, INDEX), "<=", PseudoLabelLoss(m, INDEX)),
)
_retrained = LabeledObjective(m) + Total(PseudoLabelLoss(m, INDEX))

minimizer_stays = Theorem(
    "with the self-labelled points added, model 0 still beats every other",
    Statement(_OTHER_MODELS, _retrained.subs(m, 0), "<", _retrained),
    Linearity(_only_minimizer, Total.each(_least_at_label)),
    idea="Model 0 is best on the labelled examples, and no model fits its own labels better, so it is best "
    "on both together.",
)

chance = exp(z) / (exp(z) + r)
_LOGITS = [positive(r), real(z)]

# The other classes' part of the cross entropy is (1 - t) ln(exp(z) + r), and a constant.
slope = (-t * log(chance) + (1 - t) * log(exp(z) + r)).diff(z)

cross_entropy_gradient = Theorem(
    "the gradient of cross entropy in a logit is its output minus its target",
    Statement([*_LOGITS, real(t, 0, 1)], slope, "==", chance - t),
    Algebra(),
    idea="The left side is the derivative in the logit $z$, for the target $t$; $r$ sums the other logits' "
    "exponentials, and most factors cancel.",
)

own_output_is_level = Theorem(
    "with a logit's own output as its target, the gradient is 0",
    Statement(_LOGITS, slope.subs(t, chance), "==", 0),
    Algebra(),
    idea="The gradient in the logit $z$ is the output $e^z / (r + e^z)$ minus the target, and here the two "
    "are the same.",
)


class Logit(Quantity):
    """Logit i, of all the logits at all the self-labelled points."""

    tex = r"z_{\text{own}}"


class OtherExponentials(PositiveQuantity):
    """The sum of the exponentials of the other logits at the same point."""

    tex = r"r_{\text{own}}"

    @staticmethod
    def exactly(i: int) -> int:
        """Small cases have i + 1 other logits, all 0."""
        return i + 1


class Sensitivity(Quantity):
    """The derivative of logit i in one weight."""

    tex = r"\partial z"


class LabeledSlope(Quantity):
    """The derivative of the loss on the labelled examples, in one weight."""

    tex = r"\partial L"


_own_slope = slope.subs(t, chance).xreplace({z: Logit(INDEX), r: OtherExponentials(INDEX)})

gradient_stays = Theorem(
    "by the chain rule, points whose targets are their own outputs leave the gradient as it was",
    Statement([], LabeledSlope() + Total(_own_slope * Sensitivity(INDEX)), "==", LabeledSlope()),
    Linearity(),
    idea="Each self-labelled point adds its output minus its target, which is 0, times a derivative of its "
    "logit.",
)

favored_rises = Theorem(
    "descent raises the logit whose target is 1",
    Statement(_LOGITS, slope.subs(t, 1), "<", 0),
    Algebra(),
    idea="The gradient in the logit $z$ is the output $e^z / (r + e^z)$ minus 1, which is negative.",
)

others_fall = Theorem(
    "descent lowers each logit whose target is 0",
    Statement(_LOGITS, 0, "<", slope.subs(t, 0)),
    Algebra(),
    idea="With the target 0, the gradient in the logit $z$ is the output itself, which is positive.",
)


class ClassChance(PositiveQuantity):
    """The chance of class i, of those whose chance is not 0. The others add nothing to the entropy."""

    tex = r"p_{\text{class}}"

    @staticmethod
    def exactly(i: int) -> Fraction:
        return Fraction(1 + 2 * (i % 2), 2 * Total.terms)


class ClassCount(Quantity):
    """The number of all classes."""

    low = 1
    tex = "K"

    @staticmethod
    def exactly() -> int:
        return Total.terms


_chance = ClassChance(INDEX)
_classes = ClassCount()
_add_up = Definition("the chances add up to 1", Statement([], Total(_chance), "==", 1))
_counted = Definition("the number of classes", Statement([], Total(1), "<=", _classes))

doubt_costs = Theorem(
    "a chance strictly between 0 and 1 adds to the entropy",
    Statement([real(p, 0, 1, "()")], 0, "<", -p * log(p)),
    Algebra(),
    idea="The logarithm of a number below 1 is negative.",
)

_to_uniform = Theorem(
    "each class's term lies under its tangent at 1/k",
    Statement([positive(p), positive(k)], -p * log(p), "<=", p * (log(k) - 1) + 1 / k),
    Algebra(gibbs.at(a=p, b=1, x=1 / k)),
    idea="This is Gibbs' inequality for one term, with $p$ compared to $1/k$.",
)

at_most_log = Theorem(
    "the entropy of K classes is at most ln K",
    Statement([], Total(-_chance * log(_chance)), "<=", log(_classes)),
    Linearity(Total.each(_to_uniform.at(p=_chance, k=_classes)), _counted.times(1 / _classes), _add_up),
    idea="Bound each class's term by its tangent at $1/K$; as the chances add up to 1, the tangents add up "
    r"to at most $\ln K$.",
)

uniform_reaches_it = Theorem(
    "K equal chances have the entropy ln K",
    Statement([integer(k, 1)], k * (-log(1 / k) / k), "==", log(k)),
    Algebra(),
    idea=r"Each of the $k$ classes adds $-\ln(1/k) / k$.",
)

entropy_slope = (log(exp(z) + r) - (z * exp(z) + a * r) / (exp(z) + r)).diff(z)

entropy_gradient = Theorem(
    "the gradient of entropy in a logit is −(z − a) p (1 − p)",
    Statement([*_LOGITS, real(a)], entropy_slope, "==", -(z - a) * chance * (1 - chance)),
    Algebra(),
    idea="The left side is the derivative in the logit $z$, where $r$ sums the other logits' exponentials "
    "and $a$ is their weighted mean; factor it.",
)

entropy_sharpens = Theorem(
    "descent raises a logit that is above the others' mean",
    Statement([*_LOGITS, real(a, high=z, ends="()")], entropy_slope, "<", 0),
    Algebra(),
    idea="The entropy's derivative in the logit $z$ factors, and has the sign of $a - z$, where $a$ is the "
    "other logits' weighted mean.",
)
