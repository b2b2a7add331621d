"""Learning from unlabelled points: EM, self-training, and label propagation on a graph."""

from functools import cache
from typing import Any

import numpy as np

from proofs_check.report.chart import plane
from proofs_check.report.explorables.common.clouds import ellipses, mistakes, two_clouds, uniform_points
from proofs_check.report.explorables.common.regions import regions
from proofs_check.report.explorables.views import Player, Readout, Stepper, View, explorable
from simulations import learners

X = np.array([(-1.4, 1.8), (1.4, -1.8)])
Y = np.array([-1, 1])
"""One example of each class. Alone, they suggest a boundary that cuts through both clouds."""

U, TRUTH = two_clouds(50, [(-2, 0), (2, 0)], [np.diag([0.6, 1.1])] * 2)
EM_ROUNDS = 10
SELF_TRAINING_ROUNDS = 10
MOON_POINTS = 120

_CHART = plane(3.4)
_EXAMPLES = _CHART.dots(X, "ring", 15) + _CHART.marks(X, Y, 8)


def _wrong_readout(wrong: Any) -> Readout:
    return Readout("Labelled wrongly", f"{wrong.sum()} of {len(wrong)}", "bad")


@cache
def _em(rounds: int) -> Any:
    em = learners.GaussianEM("separate", max_steps=rounds, tol=0)
    return em.fit(X, Y, X_unlabeled=U)


@explorable("em-monotone", "Guess, refit, repeat", rounds=Player("Rounds", range(EM_ROUNDS + 1), 0, "Round"))
def em(seed: int, rounds: int) -> View:
    """Only the two ringed points have labels. In each round, the Gaussians (ellipses) share out the other
    points by how likely they make them, and then each is fitted again to its share. Mistakes have
    halos."""
    model = _em(rounds)
    labels = model.predict(U)
    picture = [
        regions(_CHART, model.decision_function),
        ellipses(_CHART, model.means_, model.covariances_),
        mistakes(_CHART, U[labels != TRUTH], 9),
        _CHART.marks(U, labels, 4),
        _EXAMPLES,
    ]
    logs = model.log_likelihoods_
    readouts = [
        Readout("Log-likelihood", f"{logs[-1]:.1f}".replace("-", "−")),
        _wrong_readout(labels != TRUTH),
    ]
    sentence = "At the start, each Gaussian is wide, and centred on its one labelled example."
    if rounds:
        gain = logs[-1] - logs[-2]
        sentence = (
            f"This round raised the log-likelihood by {gain:.2f}."
            if gain >= 0.005
            else "The log-likelihood has all but stopped rising: EM has come to rest."
        )
    return View(picture, readouts, sentence)


@cache
def _self_training_trace() -> Any:
    nearest_mean = learners.GaussianClassifier("unit", priors="equal")
    learner = learners.SelfTraining(
        nearest_mean, rule="most-confident", share=1 / SELF_TRAINING_ROUNDS, keep_trace=True
    )
    return learner.fit(X, Y, X_unlabeled=U).trace_


@explorable(
    "self-training-improves",
    "Push the boundary into the gap",
    rounds=Player("Rounds", range(SELF_TRAINING_ROUNDS + 1), 0, "Round"),
)
def self_training(seed: int, rounds: int) -> View:
    """Only the two ringed points have labels. In each round, the classifier labels the grey points that it is
    surest of, and learns from them too. Points on the wrong side have halos."""
    trace = _self_training_trace()
    model, taught, predictions = trace[rounds]
    wrong = predictions != TRUTH
    picture = [
        _CHART.sides(model.weights_),
        mistakes(_CHART, U[wrong], 9),
        _CHART.dots(U[~taught], "dot unlabeled", 3.5),
        _CHART.marks(U[taught], trace[rounds - 1].predictions[taught], 4),
        _EXAMPLES,
    ]
    readouts = [Readout("Labels that it gave itself", str(taught.sum())), _wrong_readout(wrong)]
    sentence = (
        "The boundary runs through the gap, where the density is low, and no point is on the wrong side."
    )
    if wrong.any():
        sentence = f"The boundary cuts through a cloud. Points on the wrong side: {wrong.sum()}."
    return View(picture, readouts, sentence)


@cache
def moons() -> tuple[Any, Any]:
    """Two interlocking half circles, and their labels. The first two points are the labelled ones."""
    along, *jitter = uniform_points(MOON_POINTS // 2 + 1, 3).T
    upper = np.c_[np.cos(np.pi * along) - 0.5, np.sin(np.pi * along) - 0.25] + 0.2 * (
        np.transpose(jitter) - 0.5
    )
    return np.stack([upper, -upper], axis=1).reshape(-1, 2), np.tile([1, -1], len(upper))


@explorable(
    "similarity-graph",
    "Join the dots",
    k=Stepper("Nearest neighbours k", (1, 2, 3, 5, 7, 10, 20, 30, 40, 50), 7),
)
def propagation(seed: int, k: int) -> View:
    """Only the two ringed points have labels, which spread along the edges. With too few neighbours
    the graph falls apart. With too many, labels leak from one moon to the other."""
    points, truth = moons()
    graph = learners.Graph.nearest(points, k)
    fit = learners.LabelPropagation("harmonic", graph=lambda _: graph).fit(points[:2], truth[:2], points[2:])
    chart = plane(1.15)
    others = points[2:]
    unreached = fit.unreached_
    wrong = (fit.transduction_ != truth[2:]) & ~unreached
    picture = [
        chart.segments(points[np.argwhere(np.triu(graph.weights.toarray()))], "line thin"),
        mistakes(chart, others[wrong], 9),
        chart.marks(others[~unreached], fit.transduction_[~unreached], 4.5),
        chart.dots(others[unreached], "dot unlabeled"),
        chart.dots(points[:2], "ring", 13) + chart.marks(points[:2], truth[:2]),
    ]
    readouts = [
        _wrong_readout(wrong),
        Readout("Not reached", f"{unreached.sum()} of {len(others)}", "unlabeled"),
    ]
    sentence = "Each label fills its own moon, and no point is wrong."
    if unreached.any():
        sentence = "The graph has fallen apart: no path leads from a label to a grey point."
    elif wrong.any():
        sentence = f"Edges cross the gap, and labels leak: the {wrong.sum()} points with halos are wrong."
    return View(picture, readouts, sentence)
