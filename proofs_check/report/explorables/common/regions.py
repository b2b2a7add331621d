"""The two regions of a classifier in the plane, and the boundary between them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator

from proofs_check.report.chart import Chart, element


def regions(chart: Chart, score: Callable[[Any], Any]) -> str:
    """Tint where a score is positive and where it is negative, and draw the boundary between."""
    x, y = np.meshgrid(np.linspace(chart.x.low, chart.x.high, 53), np.linspace(chart.y.low, chart.y.high, 35))
    scores = score(np.c_[x.ravel(), y.ravel()]).reshape(x.shape)
    contours: Any = contour_generator(x, y, scores, line_type="Separate", fill_type="ChunkCombinedOffset")
    picture = ""
    for style, levels in {"plus-side": (0, np.inf), "minus-side": (-np.inf, 0)}.items():
        [corners], [starts] = contours.filled(*levels)
        outlines = [] if corners is None else np.split(corners, starts[1:-1])
        picture += element("path", style, d="".join(_outline(chart, each) for each in outlines))
    return picture + "".join(chart.path(line, "line fit") for line in contours.lines(0))


def _outline(chart: Chart, corners: Any) -> str:
    return "M" + " ".join("{:.0f} {:.0f}".format(*chart.at(*corner)) for corner in corners)
