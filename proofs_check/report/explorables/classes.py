"""Deciding between two classes: by a Gaussian model of each, and by what each mistake costs."""

import math
from fractions import Fraction

import numpy as np

import theory
from proofs_check.report.chart import Axis, Chart, number_text, plane, round_ticks
from proofs_check.report.explorables.common.clouds import ellipses, mistakes, two_clouds
from proofs_check.report.explorables.common.curves import Curve, named_curves
from proofs_check.report.explorables.common.regions import regions
from proofs_check.report.explorables.views import Choice, Readout, Slider, View, explorable
from simulations import learners

_COSTS = (1, 2, 4, 9)


@explorable(
    "linear-boundary",
    "Share the covariance, or not",
    covariance=Choice("The model's covariances", ("shared", "separate"), "separate"),
    turn=Slider("Turn the circles, in degrees", range(0, 91, 15), 75),
)
def gaussian_classes(seed: int, covariance: str, turn: int) -> View:
    """Each class is modelled by a Gaussian (its ellipse), and an input goes to the likelier class. Turn one
    cloud, and compare the boundaries. Mistakes have halos."""
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    upright = np.diag([0.55, 1.3])
    X, y = two_clouds(40, [(-1.3, 0), (1.3, 0)], [upright, np.array([(cos, sin), (-sin, cos)]) @ upright])
    model = learners.GaussianClassifier(covariance).fit(X, y)
    wrong = model.predict(X) != y
    chart = plane(3.6)
    picture = [
        regions(chart, model.decision_function),
        ellipses(chart, model.means_, model.covariances_),
        mistakes(chart, X[wrong]),
        chart.marks(X, y, 4),
    ]
    sentences = {
        "shared": "The two ellipses must have one shape, so the boundary is straight.",
        "separate": "Each ellipse fits its own class, and the boundary bends as far as their shapes differ.",
    }
    return View(picture, [Readout("Mistakes", f"{wrong.sum()} of {len(y)}", "bad")], sentences[covariance])


@explorable(
    "weighted-error",
    "Price the two mistakes",
    a=Slider("Cost a of a false accept", _COSTS, 4),
    b=Slider("Cost b of a false reject", _COSTS, 1),
)
def costs(seed: int, a: int, b: int) -> View:
    """A fingerprint is genuine with some chance. Accepting risks letting an intruder in, and rejecting risks
    shutting the owner out. Each line is the mean cost of one choice, so take the lower."""
    threshold = Fraction(a, a + b)
    best = theory.mini_target({1: threshold, -1: 1 - threshold}, costs={(-1, 1): a, (1, -1): b})
    top = 1.1 * max(a, b)
    chart = Chart(
        Axis(0, 1, "chance that it is genuine", (0, 0.25, 0.5, 0.75, 1)),
        Axis(0, top, "mean cost", round_ticks(0, top)),
    )
    lines = [Curve("accept", [(0, a), (1, 0)], "of-plus"), Curve("reject", [(0, 0), (1, b)], "of-minus")]
    picture = [
        chart.band(0, threshold, "minus-side") + chart.band(threshold, 1, "plus-side"),
        chart.axes(),
        chart.cursor(threshold),
        *named_curves(chart, lines),
        chart.dots([(threshold, best.error)], "dot exact", 5),
    ]
    readouts = [
        Readout("Threshold, a / (a + b)", str(threshold), "exact"),
        Readout("Mean cost there", number_text(best.error)),
    ]
    return View(
        picture,
        readouts,
        f"Accept only if the chance that it is genuine is at least {number_text(threshold)}.",
    )
