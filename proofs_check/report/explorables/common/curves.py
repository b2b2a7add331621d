"""Curves that carry their names where they run, so that a chart needs no legend."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from proofs_check.report.chart import Chart, text

_HALF_LETTER = np.array([6, 11])
"""Half the width and height of a letter, in a wide font on a phone."""

_CLEARANCE = 5
_DIRECTIONS = [direction for direction in product((0, 1, -1), (-1, 1, 0)) if any(direction)]


class Curve(NamedTuple):
    name: str
    points: Any
    """The (x, y) pairs that it passes through."""
    style: str


def named_curves(chart: Chart, curves: Sequence[Curve], avoid: Any = ()) -> list[str]:
    """Draw curves, and write each one's name beside it, clear of the others and of the points to avoid."""
    tracks = [_track(chart, curve.points) for curve in curves]
    taken = np.reshape([chart.at(*point) for point in avoid], (-1, 2))
    names = []
    for index, curve in enumerate(curves):
        half_size = _HALF_LETTER * (len(curve.name), 1)
        others = np.vstack([taken, *tracks[:index], *tracks[index + 1 :]])
        center = _best_place(chart, half_size, tracks[index], others)
        if center is None:
            continue
        names.append(text(center[0], center[1], curve.name, f"caption {curve.style}"))
        taken = np.vstack([taken, center + half_size * list(product(np.linspace(-1, 1, 9), (-1, 1)))])
    return [*(chart.path(curve.points, f"line {curve.style}") for curve in curves), *names]


def _track(chart: Chart, points: Any) -> Any:
    """Evenly spaced pixels along the part of a curve that shows."""
    corners = np.array([chart.at(*point) for point in points])
    distances = np.r_[0, np.hypot(*np.diff(corners, axis=0).T).cumsum()]
    stops = np.arange(0, distances[-1], 10)
    pixels = np.column_stack([np.interp(stops, distances, coordinate) for coordinate in corners.T])
    return pixels[_inside(chart, pixels, -1)]


def _inside(chart: Chart, centers: Any, half_size: Any) -> Any:
    offsets = centers - (chart.left, chart.top)
    return ((offsets >= half_size) & (offsets + half_size <= (chart.width, chart.height))).all(axis=1)


def _best_place(chart: Chart, half_size: Any, track: Any, others: Any) -> Any:
    """Of the places beside a curve that do not cover it, the one furthest from everything else.

    There is none if too little of the curve shows.
    """
    offsets = (half_size + _CLEARANCE) * _DIRECTIONS
    places = (track[::3, None] + offsets).reshape(-1, 2)
    places = places[_inside(chart, places, half_size)]
    if not len(places):
        return None

    def gaps(pixels: Any) -> Any:
        return (abs(places[:, None] - pixels) - half_size).max(axis=2).min(axis=1, initial=60)

    return places[np.argmax(np.where(gaps(track) > 1, gaps(others), -np.inf))]
