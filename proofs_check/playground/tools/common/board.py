"""The board on which points are labelled: the points, and the hypothesis or the obstruction behind them."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

import theory
from proofs_check.playground.tools.common.code import THEORY, Code
from proofs_check.playground.tools.common.reading import Typed
from proofs_check.report.chart import Chart, element, number_text, plane, text
from proofs_check.report.explorables.common.obstruction import meeting_hulls
from proofs_check.report.explorables.common.regions import regions
from theory.hypothesis_sets.hypotheses import Composed, HalfSpace, Negated, Polytope, Thresholds
from theory.support.numbers import Number

COLUMNS, ROWS = 12, 8
"""The grid has so many lines on each side of the origin."""


class Offered(NamedTuple):
    label: str
    build: Callable[[], Code]
    live_points: int
    """The most points that a browser counts while one of them is dragged."""
    max_points: int
    """The most points that a browser counts in a few seconds."""
    positive: str
    """Where one of its hypotheses says +1."""


SETS = {
    "perceptrons": Offered(
        "lines (perceptrons)", lambda: THEORY.Perceptrons(dim=2), 14, 60, "on one side of a line"
    ),
    "rays": Offered("positive rays", lambda: THEORY.Rays(), 50, 200, "to the right of a threshold"),
    "intervals": Offered("positive intervals", lambda: THEORY.Intervals(), 30, 200, "inside one interval"),
    "interval-unions": Offered(
        "unions of two intervals",
        lambda: THEORY.IntervalUnions(pieces=2),
        12,
        40,
        "inside one or two intervals",
    ),
    "stumps": Offered(
        "decision stumps", lambda: THEORY.Stumps(dim=2), 30, 200, "on one side of an upright or level line"
    ),
    "rectangles": Offered(
        "rectangles", lambda: THEORY.Rectangles(dim=2), 14, 40, "inside an upright rectangle"
    ),
    "convex-sets": Offered("convex sets", lambda: THEORY.ConvexSets(), 12, 18, "inside a convex region"),
    "polynomials": Offered(
        "conics (degree 2)",
        lambda: THEORY.Polynomials(dim=2, degree=2),
        6,
        14,
        "where a polynomial of degree 2 is positive",
    ),
}
"""By their names on the command line."""


class Board:
    """Points on a grid whose lines lie ``unit`` apart. A set on the line sees only their first coordinate."""

    def __init__(self, name: str, points: Sequence[tuple[Typed, Typed]], unit: float = 1) -> None:
        self.hypotheses = SETS[name].build()
        self.is_line = self.hypotheses.result.dim == 1
        self.points = [x for x, _ in points] if self.is_line else list(points)
        self.places = [
            (float(theory.exact(x)), 0 if self.is_line else float(theory.exact(y))) for x, y in points
        ]
        self.unit = unit
        self.chart = plane((ROWS + 0.5) * unit)

    def grid(self) -> str:
        right, top = self.chart.x.high, self.chart.y.high
        upright = [((x, -top), (x, top)) for x in self.unit * np.arange(-COLUMNS, COLUMNS + 1)]
        level = [((-right, y), (right, y)) for y in self.unit * np.arange(-ROWS, ROWS + 1)]
        axes = [level[ROWS]] if self.is_line else [level[ROWS], upright[COLUMNS]]
        ticks = (
            self.chart.text(x, -ROWS * self.unit, number_text(x), "faint")
            for x in self.unit * np.array([-10, -5, 5, 10])
        )
        lines = upright if self.is_line else upright + level
        return self.chart.segments(lines, "grid") + self.chart.segments(axes, "axis dim") + "".join(ticks)

    def numbers(self) -> str:
        """The points' numbers, as the library's messages count them."""
        pixels = enumerate(self.chart.at(*place) for place in self.places)
        return "".join(
            text(x + 14, y + (14 if y < 25 else -14), i, "caption context") for i, (x, y) in pixels
        )

    def marks(self, labels: Sequence[int], on_click: Sequence[str] = ()) -> str:
        """Each point with its number, under a handle. ``on_click`` may give each handle's ``data-set``."""
        pieces = [self.chart.marks(self.places, labels), self.numbers()]
        for index, place in enumerate(self.places):
            x, y = self.chart.at(*place)
            name = f"point {index}, labelled {labels[index]:+d}"
            role: Any = {"role": "button", "tabindex": 0, "aria_label": name, "data_point": index}
            if on_click:
                role["data_set"] = on_click[index]
            pieces.append(element("circle", "handle", cx=x, cy=y, r=15, **role))
        return "".join(pieces)

    def evidence(self, found: theory.Realization, labels: Sequence[int]) -> str:
        """Where the hypothesis says +1, or else the points that stand in the way."""
        if found.hypothesis:
            return _region(self.chart, found.hypothesis)
        halos = self.chart.dots([self.places[index] for index in found.culprits], "halo bad", 13)
        circles = [self.places[index] for index in found.culprits if labels[index] > 0]
        match self.hypotheses.result:
            case theory.Perceptrons():
                return halos + meeting_hulls(self.chart, self.places, labels, found)
            case theory.ConvexSets():
                return halos + self.chart.path(circles, "hull plus-side", closed=True)
            case theory.Rectangles():
                (left, bottom), (right, top) = np.min(circles, axis=0), np.max(circles, axis=0)
                box = [(left, bottom), (right, bottom), (right, top), (left, top)]
                return halos + self.chart.path(box, "hull plus-side", closed=True)
        return halos


def unit_for(points: Sequence[tuple[Number, Number]]) -> float:
    """The least round spacing of the grid at which every point shows."""
    needed = max(max(abs(theory.exact(x)) / COLUMNS, abs(theory.exact(y)) / ROWS) for x, y in points) or 1
    if not 1e-100 < needed < 1e100:
        raise theory.InputError("the board shows points whose size lies between 1e-100 and 1e100")
    power = math.floor(math.log10(needed))
    return next(unit for digit in (1, 2, 5, 10) if theory.exact(unit := float(f"{digit}e{power}")) >= needed)


def _region(chart: Chart, hypothesis: theory.Hypothesis) -> str:
    match hypothesis:
        case HalfSpace(bias, normal):
            largest = max(map(abs, normal)) or abs(bias)  # Whole weights may be too large for floats.
            return chart.sides([weight / largest for weight in (bias, *normal)])
        case Polytope(sides):
            corners = _clipped(chart, sides)
            return chart.path(corners, "plus-side", closed=True) + chart.path(
                corners, "line fit", closed=True
            )
    return regions(chart, lambda grid: _scores(hypothesis, grid.T))


def _clipped(chart: Chart, sides: Sequence[HalfSpace]) -> list[Any]:
    """The corners of what is left of a box around the board, after each side has cut it."""
    right, top = (theory.exact(2 * axis.high) for axis in (chart.x, chart.y))
    corners = [np.array(corner) for corner in ((-right, -top), (right, -top), (right, top), (-right, top))]
    for side in sides:
        scored = [(corner, side.score(list(corner))) for corner in corners]
        corners = []
        for (start, before), (end, after) in pairwise([*scored, *scored[:1]]):
            if (before > 0) != (after > 0):
                corners.append(start + (end - start) * before / (before - after))
            if after > 0:
                corners.append(end)
    return corners


def _scores(hypothesis: theory.Hypothesis, x: Any) -> Any:
    """A score with the hypothesis's sign, in floats. ``x`` has a row for each coordinate."""
    match hypothesis:
        case Negated(inner):
            return -_scores(inner, x)
        case Composed(inner, features):
            return _scores(inner, np.reshape(features(x), (-1, x.shape[1])))
        case HalfSpace(bias, normal):
            weights = np.array([bias, *normal]) / max(map(abs, (bias, *normal)))
            return float(weights[0]) + weights[1:].astype(float) @ x
        case Thresholds(cuts):
            return -np.prod(np.array(cuts, float)[:, None] - x[0], axis=0)
    raise TypeError(f"{hypothesis} cannot be drawn")
