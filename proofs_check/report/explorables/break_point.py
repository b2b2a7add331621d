"""Shattering and break points: which labellings lines give, and why four points defeat them."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import theory
from proofs_check.report.chart import plane
from proofs_check.report.explorables.common.obstruction import averages, meeting_hulls
from proofs_check.report.explorables.views import (
    Choice,
    Player,
    Readout,
    Sign,
    View,
    argument,
    click_to_flip,
    explorable,
    stages,
)

LAYOUTS = {
    "four corners": ((-5, 3), (4, 4), (5, -3), (-4, -4)),
    "one inside": ((-6, -4), (0, 4), (6, -4), (0, -1)),
    "three in line": ((-6, -3), (0, -3), (6, -3), (1, 3)),
}
TRIPLES = {"a triangle": ((-5, -3), (0, 3), (5, -3)), "in line": ((-5, -2), (0, 0), (5, 2))}

_LINES = theory.Perceptrons(dim=2)
_CHART = plane(6)
_LAYOUT = Choice("The four points", list(LAYOUTS), "four corners")

Labels = Sequence[int]


def _weights(points: Any, labels: Labels) -> Any:
    """A line that gives the labels, or None. If they are all alike, a line to the left of the points."""
    if len(set(labels)) == 1:
        return 8 * labels[0], labels[0], 0
    return _LINES.realize(points, labels).weights


def _obstruction_readout(points: Any, labels: Labels) -> Readout:
    sums = (
        " + ".join(f"{share} {'ABCD'[i]}".removeprefix("1 ") for i, share in average.items())
        for average in averages(labels, _LINES.realize(points, labels))
    )
    return Readout("The ringed spot", " = ".join(s.replace(" ", "\N{NO-BREAK SPACE}") for s in sums), "bad")


def _letters(points: Any) -> str:
    return "".join(
        _CHART.text(x, y + (1.35 if y > -2 else -1.35), name)
        for name, (x, y) in zip("ABCD", points, strict=False)
    )


@cache
def _count_readout(points: Any) -> Readout:
    return Readout("Labellings that lines give", f"{_LINES.count(points)} of {2 ** len(points)}")


def _line_or_obstruction(points: Any, labels: Labels) -> View:
    if weights := _weights(points, labels):
        background = _CHART.sides(weights)
        sentence = (
            "This line gives the labels: it has only circles on one side, and only crosses on the other."
        )
        if len(set(labels)) == 1:
            sentence = "This line gives the labels: they are all alike, so it has all the points on one side."
        witness = Readout("Weights, bias first", ", ".join(map(str, weights)).replace("-", "−"), "fit")
    else:
        background = meeting_hulls(_CHART, points, labels, _LINES.realize(points, labels))
        sentence = (
            "No line can do it. The ringed spot lies among the circles and also among the crosses, "
            "so it would have to be on both sides."
        )
        witness = _obstruction_readout(points, labels)
    picture = [background, _CHART.marks(points, labels, 10), _letters(points)]
    return View(picture, [_count_readout(points), witness], sentence)


@explorable(
    "perceptron-break-4",
    "Find a labelling that no line gives",
    layout=_LAYOUT,
    a=Sign("A"),
    b=Sign("B"),
    c=Sign("C", start=-1),
    d=Sign("D", start=-1),
)
def labelings(seed: int, layout: str, **signs: int) -> View:
    """Click a point to change its label. However the four points lie, some labelling defeats every line."""
    points = LAYOUTS[layout]
    view = _line_or_obstruction(points, list(signs.values()))
    handles = [
        click_to_flip(name, label, *_CHART.at(*point))
        for (name, label), point in zip(signs.items(), points, strict=True)
    ]
    return view._replace(picture=[*view.picture, *handles])


@explorable(
    "vc-perceptron-lower",
    "Shatter three points",
    number=Player("Labelling", range(1, 9), 2, "Next", seconds=1.2),
    layout=Choice("The three points", list(TRIPLES), "a triangle"),
)
def shattering(seed: int, number: int, layout: str) -> View:
    r"""Go through all 8 labellings. Lines shatter the points if they give every one. Three points in line
    are not shattered, but one set that is suffices for $d_{VC} \ge 3$."""
    return _line_or_obstruction(TRIPLES[layout], list(product((1, -1), repeat=3))[number - 1])


def _line_without(points: Any, labels: Labels, left_out: int) -> str:
    """A line that is right on all the points but one, with a halo for that one."""
    flipped = [-label if i == left_out else label for i, label in enumerate(labels)]
    return _CHART.sides(_weights(points, flipped)) + _CHART.dots([points[left_out]], "halo bad", 23)


@argument("perceptron-break-4", "One spot cannot lie on both sides", stage=stages(5), layout=_LAYOUT)
def radon(seed: int, stage: int, layout: str) -> View:
    """Any four points in the plane form a quadrilateral, or have one inside the others' triangle, or have
    three in line. The same argument serves for all three cases."""
    points = LAYOUTS[layout]
    possible = _LINES.dichotomies(points)
    labels = next(each for each in product((1, -1), repeat=4) if each not in possible)
    circles, crosses = averages(labels, _LINES.realize(points, labels))
    picture = [_CHART.dots(points, "dot unlabeled", 10), _letters(points)]
    if stage >= 2:
        picture = [
            meeting_hulls(_CHART, points, labels, _LINES.realize(points, labels)),
            _CHART.marks(points, labels, 10),
            _letters(points),
        ]
    if stage in (3, 4):
        picture.insert(0, _line_without(points, labels, min(crosses if stage == 3 else circles)))
    sentences = (
        "Four points can always be split into two groups that meet, "
        "once each group is joined up and filled in.",
        "Label one group with circles and the other with crosses. The ringed spot belongs to both.",
        "If a line has the circles on its plus side, all between them is there too: the spot, "
        "and so some cross.",
        "If a line has the crosses on its minus side, the spot is there too, and so is some circle.",
        "The spot cannot be on both sides, so no line gives these labels. No four points are shattered.",
    )
    return View(picture, [_count_readout(points), _obstruction_readout(points, labels)], sentences[stage - 1])
