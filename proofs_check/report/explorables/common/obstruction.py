"""Why no line gives some labels: the hull of the circles meets that of the crosses."""

from collections.abc import Sequence
from typing import Any

import theory
from proofs_check.report.chart import Chart


def averages(labels: Sequence[int], found: theory.Realization) -> list[dict[int, Any]]:
    """An average of circles and an equal average of crosses, as the share of each point in them."""
    shares = found.obstruction or ()
    sides = [[i for i in found.culprits if labels[i] == label] for label in (1, -1)]
    return [{i: shares[i] / sum(shares[j] for j in side) for i in side} for side in sides]


def meeting_hulls(chart: Chart, points: Any, labels: Sequence[int], found: theory.Realization) -> str:
    """The two hulls, and a ring where they meet."""
    circles, crosses = averages(labels, found)
    meeting = [sum(share * points[i][axis] for i, share in circles.items()) for axis in (0, 1)]
    return (
        chart.path([points[i] for i in circles], "hull plus-side", closed=True)
        + chart.path([points[i] for i in crosses], "hull minus-side", closed=True)
        + chart.dots([meeting], "ring bad", 17)
    )
