"""Semi-supervised learning by low-density separation: self-training, entropy and the semi-supervised SVM."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from statistics import NormalDist
from typing import Any

import numpy as np
from sympy import Rational, log

from proofs_check.checks import computed, exact, misstatement, proved, rule_fails, rule_holds
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.prover.routes.small_cases import approximate, sign_at
from proofs_check.theorems import low_density
from proofs_check.theorems.low_density import a, r, t, z
from simulations import learners
from theory.combinatorics.dichotomies import spell

topic = Topic(
    place=210,
    source="SSL",
    title="Boundaries belong in the gaps",
    question="Can a learner teach itself from its own guesses?",
    introduction=r"""Suppose that the world is black or white: few inputs lie between the classes. Then a
    good boundary runs where the unlabelled points are sparse. Three methods act on that. Self-training
    takes its own guesses for labels, and learns again. Entropy regularisation asks a network to be sure
    of every unlabelled point. The semi-supervised SVM looks for the labels that leave the widest margin.
    Below, a network's scores $z_k$ are its logits, and its outputs are
    $p_k = e^{z_k} / \sum_j e^{z_j}$.""",
)

SEVEN_TO_THREE = {z: log(Rational(7, 3)), r: 1, a: 0}
"""Values of the theorems' symbols at which a network's output is (0.7, 0.3)."""


@topic.claim("self-training-regression", "Self-training leaves regression where it was")
def self_training_regression(lab: Lab) -> Iterator[Evidence]:
    r"""Let a learner return the one minimiser of a summed loss plus a fixed penalty, and let the loss be
    least where the prediction equals the label. Then adding points with its own predictions for labels
    does not change what it returns."""
    yield from proved(low_density.minimizer_stays)
    X, [weights], U = np.split(np.random.default_rng(lab.seed()).standard_normal((40, 3)), [10, 11])
    y = np.sin(X @ weights)

    def stays(penalty: float) -> Case:
        ridge = learners.LeastSquares(penalty=penalty)
        trace = learners.SelfTraining(ridge, keep_trace=True).fit(X, y, U).trace_
        moved = abs(trace[-1].predictions - trace[0].predictions).max()
        return case(moved < 1e-9, penalty=penalty, rounds=len(trace) - 1, largest_change=float(moved))

    yield computed("Self-training of ridge regression, in floating point", map(stays, (0, 1, 10)))
    first = _mean_ridge([(1, 1)])
    second = _mean_ridge([(1, 1), (1, first)])
    yield misstatement(
        "Self-training cannot change any regression, not even ridge with a mean loss.",
        [case(first == second, example=(1, 1), added=(1, first), slope_before=first, slope_after=second)],
    )
    from sklearn.neighbors import KNeighborsRegressor

    nearest = learners.SelfTraining(KNeighborsRegressor(1))
    before, after = (nearest.fit([[0], [1]], [0, 1], more).predict([[0.6]])[0] for more in (None, [[0.4]]))
    yield misstatement(
        "Nor can it change the nearest neighbour's prediction.",
        [case(before == after, examples=((0, 0), (1, 1)), added=0.4, at=0.6, before=before, after=after)],
    )


def _mean_ridge(examples: Sequence[tuple[int, Fraction | int]]) -> Fraction:
    """The w that minimises the mean of (wx - y)², plus w²."""
    return Fraction(sum(x * y for x, y in examples)) / sum(x * x + 1 for x, _ in examples)


@topic.claim("soft-labels", "A network learns nothing from its own outputs")
def soft_labels(lab: Lab) -> Iterator[Evidence]:
    r"""The gradient of cross entropy in the logits is the output less the target. So points whose targets
    are the network's own outputs add nothing to the gradient, and a stationary point of the summed loss
    stays stationary.

    Not covered: A generative model also fits the inputs, and there soft labels are EM."""
    yield from proved(
        low_density.cross_entropy_gradient, low_density.own_output_is_level, low_density.gradient_stays
    )
    X = [[-1], [0], [1], [4]]
    y = [0, 1, 0, 1]
    U = [[-4], [-3], [-2], [1], [2], [3], [9]]

    def moved(model: Any) -> float:
        trace = learners.SelfTraining(model, labels="soft", rule="all", keep_trace=True).fit(X, y, U).trace_
        return float(abs(trace[-1].estimator.weights_ - trace[0].estimator.weights_).max())

    changes = {penalty: moved(learners.LogisticRegression(penalty=penalty)) for penalty in (0, 1)}
    yield computed(
        "Soft self-training of logistic regression, in floating point",
        (case(change < 1e-5, penalty=penalty, largest_change=change) for penalty, change in changes.items()),
    )
    sharpened = Rational(7**2, 7**2 + 3**2)
    slope = approximate(low_density.slope.subs(SEVEN_TO_THREE | {t: sharpened}), {})
    yield misstatement(
        "The outputs teach nothing even if they are sharpened first, by squaring.",
        [case(slope == 0, output=0.7, target=sharpened, gradient=slope)],
    )
    change = moved(learners.GaussianClassifier("unit"))
    yield misstatement(
        "Soft labels are of no use to any model.",
        [case(change < 1e-5, model="Gaussian classes", largest_change_of_a_weight=change)],
    )


@topic.claim("hard-labels", "Hard labels push")
def hard_labels(lab: Lab) -> Iterator[Evidence]:
    r"""With a hard label for its target, descent on cross entropy in the logits raises the favoured class's
    logit and lowers every other.

    Not covered: In a generative model, hard labels are what sets self-training apart from EM. They push
    there too, and are biased: on the classes $N(\pm 1, 1)$, the learner finds means near $\pm 1.167$."""
    yield from proved(low_density.favored_rises, low_density.others_fall)
    slopes = [approximate(low_density.slope.subs(SEVEN_TO_THREE | {t: target}), {}) for target in (1, 0)]
    yield exact(
        "The gradient in the first logit of the output (0.7, 0.3)",
        [
            case(
                slopes == [Fraction(-3, 10), Fraction(7, 10)],
                with_target_1=slopes[0],
                with_target_0=slopes[1],
            )
        ],
    )
    normal = NormalDist(1)
    quantiles = np.array([[normal.inv_cdf((i + 0.5) / 2000)] for i in range(2000)])
    # Hard labels give every positive input to the class +1, whose mean is then that of |x|.
    folded = 2 * normal.pdf(0) + 1 - 2 * normal.cdf(0)

    def ends_at(labels: str, expected: float) -> Case:
        learner = learners.SelfTraining(learners.GaussianClassifier("unit"), labels=labels, rule="all")
        mean = learner.fit([[-1], [1]], [-1, 1], np.vstack([quantiles, -quantiles])).estimator_.means_[1, 0]
        return case(abs(mean - expected) < 1e-3, labels=labels, mean=float(mean), expected=expected)

    yield computed(
        "Self-training on 2,000 quantiles of each class, in floating point. Hard labels give the mean of |x|",
        [ends_at("hard", folded), ends_at("soft", 1)],
    )


@topic.claim("self-training-improves", "Self-training improves a classifier", figure="self-training-rounds")
def self_training_improves(lab: Lab) -> Iterator[Evidence]:
    r"""Self-training tends to move a boundary into a gap in the unlabelled points. That helps if the gap
    parts the classes. Nothing guarantees it."""

    def improves(labeled: tuple[int, int], unlabeled: tuple[int, ...]) -> Case:
        nearest_mean = learners.GaussianClassifier("unit", priors="equal")
        learner = learners.SelfTraining(nearest_mean, rule="all", keep_trace=True)
        trace = learner.fit(np.c_[list(labeled)], [-1, 1], np.c_[list(unlabeled)]).trace_
        boundaries = [round(float(state.estimator.means_.mean()), 9) for state in trace]
        better = abs(boundaries[-1]) < abs(boundaries[0])
        return case(better, labelled=labeled, unlabelled=unlabeled, boundary_by_round=boundaries)

    yield rule_holds(
        "The nearest mean, where the true boundary is 0 and the unlabelled points lie round it.",
        improves((-1, 4), (-4, -3, -2, 1, 2, 3)),
    )
    yield rule_fails("One far point drags a boundary that was right.", improves((-1, 1), (7,)))


@topic.claim("entropy-values", "Entropy measures doubt")
def entropy_values(lab: Lab) -> Iterator[Evidence]:
    r"""Each chance strictly between 0 and 1 adds a positive term to the entropy $H = -\sum_k p_k \ln p_k$.
    On $K$ classes $H$ is at most $\ln K$, which equal chances reach.

    Not covered: With $0 \ln 0 = 0$, it follows that $H$ is 0 just for an output that is sure of one class."""
    yield from proved(low_density.doubt_costs, low_density.at_most_log, low_density.uniform_reaches_it)

    def within_limits(fifths: tuple[int, ...]) -> Case:
        entropy = _entropy([Rational(count, 5) for count in fifths])
        signs = sign_at(entropy, {}), sign_at(log(5) - entropy, {})
        output = [Fraction(count, 5) for count in fifths]
        return case(signs == (fifths[0] < 5, fifths[0] > 1), output=output, entropy=float(entropy))

    outputs = {tuple(sorted(p, reverse=True)) for p in product(range(6), repeat=5) if sum(p) == 5}
    yield exact("Five classes, with every output in fifths", map(within_limits, sorted(outputs)))
    uniform = _entropy([Rational(1, 5)] * 5)
    misstated = 1 - log(Rational(1, 5))
    yield misstatement(
        "Five equal chances have the entropy 1 − ln(1/5).",
        [case(sign_at(uniform - misstated, {}) == 0, entropy=float(uniform), stated=float(misstated))],
    )


def _entropy(chances: Sequence[Any]) -> Any:
    """The exact entropy of these probabilities, with 0 ln 0 = 0."""
    return -sum(p * log(p) for p in chances if p)


@topic.claim("entropy-regulariser", "Descent on entropy sharpens the outputs", figure="entropy")
def entropy_regularizer(lab: Lab) -> Iterator[Evidence]:
    r"""Entropy is differentiable in the logits: $\partial H / \partial z = -(z - a) p (1 - p)$, where $a$
    is the mean of the other logits, weighed by their chances. So descent raises a logit that is above $a$.
    With two classes and the other logit at 0, the slope is $-z p (1 - p)$.

    Not covered: The largest logit is above $a$, unless all are equal."""
    yield from proved(low_density.entropy_gradient, low_density.entropy_sharpens)
    from simulations.learners.semi_supervised.networks import losses

    def agrees(logits: tuple[float, ...]) -> Case:
        entropy, gradient = losses.entropy(np.c_[list(logits)])
        powers = np.exp(logits[1:])
        at = {z: logits[0], r: powers.sum(), a: powers @ logits[1:] / powers.sum()}
        formula = float(low_density.entropy_slope.subs(at))
        found = float(gradient[0, 0])
        return case(
            abs(found - formula) < 1e-12, logits=logits, entropy=entropy, slope=found, formula=formula
        )

    yield computed(
        "The gradient that the network uses, in floating point",
        map(agrees, [(math.log(7 / 3), 0.0), (0.0, 0.0), (2.0, 1.0, -1.0), (-1.0, 0.5, 0.0, 3.0)]),
    )
    parted, lumped = (sum(map(_entropy, outputs)) for outputs in ([(1, 0), (0, 1)], [(1, 0), (1, 0)]))
    yield misstatement(
        "The entropy term alone prefers a boundary that parts two clusters to one that gives all one class.",
        [case(parted < lumped, entropy_if_parted=int(parted), entropy_if_one_class=int(lumped))],
    )


@topic.claim("s3vm-search", "The semi-supervised SVM is a search", figure="s3vm-labelings")
def s3vm_search(lab: Lab) -> Iterator[Evidence]:
    r"""The semi-supervised SVM takes, of the $2^U$ labellings of the unlabelled points, the one with the
    widest margin. For $U = 10{,}000$ their number has 3,011 digits. Flipping one label at a time, while
    that helps, only approximates the search: it can stop at a labelling that is not the best."""
    digits = len(str(2**10_000))
    yield exact("The number of labellings", [case(digits == 3011, U=10_000, digits=digits)])
    point_sets = [points for size in (1, 2, 3) for points in combinations(range(1, 6), size)]

    def finds_widest_gap(points: tuple[int, ...]) -> Case:
        margins = _margins(points)
        gap = max(high - low for low, high in pairwise((0, *points, 6)))
        best = max(margins.values())
        return case(2 * best == gap, unlabelled=points, labellings=len(margins), margin=best, widest_gap=gap)

    yield exact(
        "With 0 labelled − and 6 labelled +, the best labelling cuts the widest gap",
        map(finds_widest_gap, point_sets),
    )

    def learner_agrees(points: tuple[int, ...]) -> Case:
        found = learners.S3VM(1e-9, min_shares=0).fit([[0], [6]], [-1, 1], np.c_[list(points)])
        best = max(_margins(points).values())
        return case(abs(found.margin_ - best) < 1e-6, unlabelled=points, margin=found.margin_, exact=best)

    yield computed(
        "The exhaustive learner finds that margin, in floating point", map(learner_agrees, point_sets)
    )
    margins = _margins((2, 3))
    stuck = [
        labels
        for labels, margin in margins.items()
        if all(margins[(*labels[:i], -labels[i], *labels[i + 1 :])] <= margin for i in range(len(labels)))
    ]
    best = max(margins.values())
    yield misstatement(
        "A labelling that no single flip improves is the best.",
        (
            case(margins[y] == best, unlabelled=(2, 3), labels=spell(y), margin=margins[y], best_margin=best)
            for y in stuck
        ),
    )


def _margins(points: tuple[int, ...]) -> dict[tuple[int, ...], Fraction]:
    """Each labelling's hard margin, given the examples 0 (-) and 6 (+). Negative if it is not separable."""

    def margin(labels: tuple[int, ...]) -> Fraction:
        examples = [(0, -1), (6, 1), *zip(points, labels, strict=True)]
        return Fraction(min(x for x, y in examples if y > 0) - max(x for x, y in examples if y < 0), 2)

    return {labels: margin(labels) for labels in product((-1, 1), repeat=len(points))}
