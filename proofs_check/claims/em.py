"""Semi-supervised learning: a generative model can learn from examples that have no label, by EM."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
import sympy
from sympy import Expr, Rational

from proofs_check.checks import computed, exact, misstatement, proved, rule_fails, rule_holds
from proofs_check.engine.evidence import Case, Evidence, case
from proofs_check.engine.lab import Lab
from proofs_check.engine.topics import Topic
from proofs_check.prover.routes.small_cases import approximate, sign_at
from proofs_check.theorems import em, maximum_likelihood
from proofs_check.theorems.em import TWO_ENDS, log_likelihood
from proofs_check.theorems.generative import mu_1, mu_2, p
from proofs_check.theorems.maximum_likelihood import n_1, n_2
from simulations import learners

topic = Topic(
    place=200,
    source="SSL",
    title="Learning from unlabelled examples",
    question="What can an example teach if nobody says what it is?",
    introduction=r"""Inputs are cheap and labels are dear. Semi-supervised learning has $R$ labelled
    examples and $U$ unlabelled ones, usually many more. These show only where inputs lie, so they help
    only through an assumption that ties that to the labels. The first such assumption is that each
    class is a Gaussian. The best model then maximises
    $$L = \sum_{r=1}^{R} \ln P(x_r, y_r) + \sum_{u=1}^{U} \ln P(x_u).$$
    No formula gives it, so EM goes in rounds. The E-step shares each unlabelled example among the
    classes by its posterior $P(C | x)$. The M-step fits the classes to those shares.""",
)

SADDLE = (0, 0), (-2, 2)
"""Labelled and unlabelled points for which the log-likelihood has a saddle point at equal means."""

PointsOnLine = tuple[Sequence[int], Sequence[int]]
"""The labelled points on a line, and the unlabelled ones."""


def _fit_em(points: PointsOnLine, start: Sequence[float] | None = None, **settings: Any) -> Any:
    """EM with unit variances on a line. The labelled points alternate between the two classes."""
    labeled, unlabeled = (np.c_[list(part)] for part in points)
    means = None if start is None else np.c_[list(start)]
    model = learners.GaussianEM("unit", initial_means=means, tol=1e-12, **settings)
    return model.fit(labeled, np.arange(len(labeled)) % 2, X_unlabeled=unlabeled)


def _at_means(expr: Expr, first: Fraction | int, second: Fraction | int) -> Expr:
    """The expression at these two means, with equal priors."""
    return expr.xreplace({mu_1: Rational(first), mu_2: Rational(second), p: Rational(1, 2)})


def _is_above(one: Expr, other: Expr) -> bool:
    """Whether interval arithmetic shows that ``one`` is greater than ``other``."""
    return sign_at(one - other, {}) == 1


def _value(expr: Expr) -> float:
    return float(approximate(expr, {}))


@topic.claim("unlabelled-may-help", "Unlabelled examples may help, or hurt", figure="unlabeled-hurts")
def unlabeled_may_help(lab: Lab) -> Iterator[Evidence]:
    r"""Unlabelled examples move the estimates, and with them the boundary. As a rule that lowers the
    error. If the model's assumption does not fit the data, it can raise it."""
    from simulations.clouds import Cloud, CrossCut, Gaussians
    from simulations.experiments.unlabeled import unlabeled_gain

    def helps(cloud: Cloud, labels: int) -> tuple[Case, bool]:
        """The case that the unlabelled points help, and whether they clearly hurt."""
        learner = learners.GaussianEM("unit", max_steps=10)
        twin = learners.GaussianClassifier("unit")
        found = unlabeled_gain(
            learner, cloud, labels=labels, unlabeled=300, twin=twin, trials=60, seed=lab.seed(), workers=1
        )[labels]
        gain = lab.measure(found.gain)
        errors = {"error_without": found.supervised.value, "error_with": found.semi_supervised.value}
        return case(gain.low > 0, labels_a_class=labels, **errors, gain=gain), gain.high < 0

    right, _ = helps(Gaussians(means=np.outer((-2, 2), np.eye(100)[0])), labels=5)
    yield rule_holds("Two round Gaussians in 100 dimensions, as the model says, with U = 300.", right)
    wrong, hurts = helps(CrossCut(apart=5), labels=50)
    yield rule_fails("Two clusters that cut across the classes, with U = 300.", wrong, clearly=hurts)


@topic.claim("em-prior-update", "The new prior")
def em_prior_update(lab: Lab) -> Iterator[Evidence]:
    r"""If $N_1$ of the $R$ labelled examples are of the first of two classes, the M-step's likeliest prior is
    $$P(C_1) = \frac{N_1 + \sum_u P(C_1 | x_u)}{R + U}.$$"""
    yield from proved(em.prior_update)
    half = Fraction(1, 2)
    # u counts the unlabelled examples, and s is the sum of their posteriors for the first class.
    prior = em.new_prior.subs({n_1: 2, n_2: 1, em.u: 1, em.s: half})
    found = _fit_em(((-1, 1, -1), (0,)), initial_priors="equal", max_steps=1).priors_[0]
    yield computed(
        "One round of the learner, in floating point, with N_1 = 2, R = 3 and one posterior of 1/2",
        [case(np.isclose(found, float(prior)), exact=prior, learner=found)],
    )
    count = 1 + half
    labeled = 1
    yield misstatement(
        "The unlabelled examples add to the class's count, which is still divided by R.",
        [case(count / labeled <= 1, N_1=1, R=labeled, posterior=half, prior=count / labeled)],
    )


@topic.claim("em-mean-update", "The new mean")
def em_mean_update(lab: Lab) -> Iterator[Evidence]:
    r"""The M-step makes the weighted sum of squared distances from the mean least. In each coordinate, that
    takes one weighted average of both kinds of example:
    $$\mu_1 = \frac{\sum_{x_r \in C_1} x_r + \sum_u P(C_1 | x_u) x_u}{N_1 + \sum_u P(C_1 | x_u)}.$$"""
    yield from proved(em.mean_update, maximum_likelihood.scatter_splits)
    half = Fraction(1, 2)
    # a and b are the two sums of the numerator, and s is the sum of the posteriors.
    mean = em.new_mean.subs({n_1: 1, em.a: 1, em.b: half * 2, em.s: half})
    found = _fit_em(((1, 3), (2,)), max_steps=1).means_[0, 0]
    yield computed(
        "One round of the learner, in floating point, with 1 labelled and a posterior of 1/2 at 2",
        [case(np.isclose(found, float(mean)), exact=mean, learner=found)],
    )
    labeled, unlabeled = 1, 1
    added = labeled + half * unlabeled / half
    yield misstatement(
        "The new mean is the labelled examples' average plus the unlabelled ones' weighted average.",
        [case(added <= max(labeled, unlabeled), labelled=labeled, unlabelled=unlabeled, mean=added)],
    )


def _round_from_equal_means(points: PointsOnLine) -> list[Fraction]:
    """The two means and the prior after one round. From equal means and priors, every posterior is 1/2."""
    (first, second), unlabeled = points
    share = Fraction(len(unlabeled), 2)
    means = [(own + Fraction(sum(unlabeled), 2)) / (1 + share) for own in (first, second)]
    return [*means, (1 + share) / (2 + len(unlabeled))]


@topic.claim("em-monotone", "No round makes it worse", figure="em-rounds")
def em_monotone(lab: Lab) -> Iterator[Evidence]:
    r"""No round of EM lowers the log-likelihood $L$. A round adds to $L$ at least what its M-step adds
    to the log-likelihood of the examples as the E-step shared them out."""
    from simulations.clouds import Gaussians

    yield from proved(em.jensen, em.monotone)
    task = Gaussians().split(labels=2, unlabeled=100, rng=lab.seed())

    def climbs(covariance: str, labels: str) -> Case:
        model = learners.GaussianEM(covariance, labels, max_steps=20).fit(task.X, task.y, X_unlabeled=task.U)
        trace = model.log_likelihoods_
        ends = {"rounds": model.n_steps_, "first": trace[0], "last": trace[-1]}
        return case(np.diff(trace).min() > -1e-9, covariance=covariance, labels=labels, **ends)

    yield computed(
        "Every round of the learner on random data, in floating point",
        (climbs(kind, labels) for kind in ("shared", "separate", "diagonal") for labels in ("soft", "hard")),
    )
    after = _round_from_equal_means(SADDLE)
    has_moved = after != [0, 0, Fraction(1, 2)]
    yield misstatement(
        "Every round raises the likelihood.",
        [case(has_moved, **_point_cells(SADDLE), start=(0, 0, 0.5), after_a_round=after)],
    )


def _point_cells(points: PointsOnLine) -> dict[str, object]:
    return {"labelled": points[0], "unlabelled": points[1]}


@topic.claim("em-converges", "The likelihood stays near its upper bound")
def em_converges(lab: Lab) -> Iterator[Evidence]:
    r"""Let the values of $L$ be bounded above. However near one round comes to their least upper bound,
    every later round is as near.

    Not covered: Some round comes as near as one likes, since that bound is the least, and so the values
    converge. With a free variance for each class there may be no bound, since a class with one labelled
    example can shrink onto it."""
    yield from proved(em.stays_near)
    model = _fit_em(TWO_ENDS)
    yield computed(
        "The learner, in floating point, with labelled −1, 1 and unlabelled −3, −3, 3, 3",
        [case(model.converged_, rounds=model.n_steps_, L=model.log_likelihoods_[:4].tolist())],
    )
    variance = sympy.Symbol("v", positive=True)
    shrinking = _at_means(log_likelihood((0, 3), (4,), variance), 0, 3)
    limit = sympy.limit(shrinking, variance, 0)
    values = {f"L at variance 1e-{k}": _value(shrinking.subs(variance, Rational(1, 10**k))) for k in (10, 50)}
    yield misstatement(
        "The likelihood is always bounded, so EM always converges.",
        [case(limit != sympy.oo, **_point_cells(((0, 3), (4,))), **values, limit=sympy.pretty(limit))],
    )


@topic.claim("em-local-minimum", "Where EM comes to rest")
def em_local_minimum(lab: Lab) -> Iterator[Evidence]:
    r"""EM climbs, and yet it can come to rest where $L$ is level without being a local maximum.
    With both labelled examples at 0, unlabelled ones at $\pm 2$ and unit variances, it stays for ever
    at the means $(0, 0)$, which are a saddle."""
    height = log_likelihood(*SADDLE)
    half = Fraction(1, 2)
    gradient = [sympy.simplify(_at_means(height.diff(variable), 0, 0)) for variable in (mu_1, mu_2, p)]
    hessian = sympy.hessian(height, (mu_1, mu_2))
    (own, mixed), _ = sympy.simplify(_at_means(hessian, 0, 0)).tolist()
    together = 2 * (own + mixed)  # The second derivative of L as the means move along (1, 1).
    apart = 2 * (own - mixed)  # The same along (1, -1).
    after = _round_from_equal_means(SADDLE)
    rests = after == [0, 0, half] and gradient == [0, 0, 0]
    curvature_cells = {"curvature_as_the_means_move_together": together, "as_they_part": apart}
    yield exact(
        "A round changes nothing there, the gradient is 0, and L curves both ways",
        [
            case(
                rests and (together, apart) == (-4, 4),
                after_a_round=after,
                gradient=gradient,
                **curvature_cells,
            )
        ],
    )

    def ends(start: tuple[float, float], signs: list[int]) -> Case:
        """The case that, where EM ends, the Hessian's eigenvalues have these signs."""
        model = _fit_em(SADDLE, start)
        means = (model.means_.ravel().round(9) + 0).tolist()  # Adding 0 turns -0 into 0.
        curvatures = np.linalg.eigvalsh(np.array(_at_means(hessian, *means), float)).tolist()
        found = {"end": means, "L": model.log_likelihoods_[-1], "curvatures": curvatures}
        return case(np.sign(curvatures).tolist() == signs, start=start, **found)

    yield computed(
        "The learner, in floating point, stays on the saddle, and from beside it climbs to a maximum",
        [ends((0, 0), signs=[-1, 1]), ends((-0.01, 0.01), signs=[-1, -1])],
    )
    rest = _at_means(height, 0, 0)
    for word, sign, beside in (("minimum", 1, (half, half)), ("maximum", -1, (-half, half))):
        values = {"L at rest": _value(rest), "means": beside, "L there": _value(_at_means(height, *beside))}
        curvature = together if sign > 0 else apart
        yield misstatement(
            f"EM always ends at a local {word} of the log-likelihood.",
            [case(sympy.sign(curvature) != -sign, **values, curvature_that_way=curvature)],
        )


@topic.claim("em-initialisation", "A round keeps each class on its side")
def em_initialization(lab: Lab) -> Iterator[Evidence]:
    r"""Take labelled examples at $-1$ and $1$, unlabelled ones at $-3, -3, 3, 3$, unit variances, equal
    priors and the means $(-m, m)$. A round of EM gives equal priors and opposite means again. If
    $m$ is 1 or more, so is the new $m$. If it is $-1$ or less, so is the new $m$.

    Not covered: Round after round, the second class therefore stays on the right, or else on the left,
    against its label. So where EM ends depends on where it starts."""
    yield from proved(em.stays_even, em.stays_mirrored, em.one_round, em.stays_right, em.stays_left)

    def ends(start: tuple[int, int]) -> Case:
        model = _fit_em(TWO_ENDS, start)
        means = model.means_.ravel().tolist()
        return case(means[1] * np.sign(start[1]) >= 1, start=start, end=means, L=model.log_likelihoods_[-1])

    yield computed("The learner, in floating point", map(ends, [(-1, 1), (3, -3)]))

    def one_round(m: float) -> Case:
        found = _fit_em(TWO_ENDS, (-m, m), max_steps=1).means_.ravel().tolist()
        # The formula is written in w, the odds of the second class at x = 3.
        formula = float(em.next_m.subs(em.w, np.exp(6 * m)))
        return case(np.allclose(found, [-formula, formula]), start=(-m, m), learner=found, formula=formula)

    yield computed(
        "One round of the learner against the proof's formula, in floating point",
        map(one_round, (-1, -0.1, 0.2, 1)),
    )


@topic.claim("mixture-not-concave", "More than one summit")
def mixture_not_concave(lab: Lab) -> Iterator[Evidence]:
    r"""With labels alone, $L$ is concave in the means and has one summit. With unlabelled examples it
    need not be concave: midway between two models it can be lower than at either."""

    def midway(points: PointsOnLine, m: Fraction) -> tuple[Expr, Expr, dict[str, object]]:
        """The average of L at the means (-m, m) and (m, -m), L midway, and the cells that show both."""
        height = log_likelihood(*points)
        chord = (_at_means(height, -m, m) + _at_means(height, m, -m)) / 2
        middle = _at_means(height, 0, 0)
        return chord, middle, {"means": (-m, m), "L at either end": _value(chord), "L midway": _value(middle)}

    def dips(m: Fraction) -> Case:
        chord, middle, cells = midway(SADDLE, m)
        return case(_is_above(chord, middle), **cells)

    yield exact(
        "By intervals, between the means (−m, m) and (m, −m), with labelled 0, 0 and unlabelled ±2",
        (dips(Fraction(thirds, 3)) for thirds in range(1, 5)),
    )
    hessian = sympy.hessian(log_likelihood(SADDLE[0], ()), (mu_1, mu_2))
    yield exact(
        "Without the unlabelled examples, the Hessian in the means is −I everywhere",
        [case(hessian == -sympy.eye(2), hessian=hessian.tolist())],
    )
    chord, middle, cells = midway((SADDLE[0], ()), Fraction(1))
    yield misstatement(
        "What is lost is convexity: with labels alone the log-likelihood is convex.",
        [case(not _is_above(middle, chord), **cells)],
    )
