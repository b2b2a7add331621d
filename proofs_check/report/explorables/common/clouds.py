"""Teaching data in the plane, and the outlines of what is learned from them.

The data take no seed, so that a picture makes its point in every report. Halton's sequence stands in
for random numbers: it looks irregular, but leaves no clumps or holes.
"""

from typing import Any

import numpy as np
from scipy.stats import norm, qmc

from proofs_check.report.chart import Chart


def uniform_points(count: int, dimensions: int) -> Any:
    """Points spread evenly over the unit cube."""
    return qmc.Halton(dimensions, scramble=False).random(count + 1)[1:]


def two_clouds(count: int, means: Any, shapes: Any) -> tuple[Any, Any]:
    """Points of two Gaussians, and their labels -1 and +1. A shape is the matrix that stretches a cloud."""
    halves = np.split(norm.ppf(uniform_points(2 * count, 2)), 2)
    clouds = [
        mean + half @ np.transpose(shape) for half, mean, shape in zip(halves, means, shapes, strict=True)
    ]
    return np.vstack(clouds), np.repeat([-1, 1], count)


def ellipses(chart: Chart, means: Any, covariances: Any) -> str:
    """The Gaussians of the classes -1 and +1, each as the ellipse two standard deviations from its mean."""
    angles = np.linspace(0, 2 * np.pi, 49)
    circle = 2 * np.c_[np.cos(angles), np.sin(angles)]
    return "".join(
        chart.path(mean + circle @ np.linalg.cholesky(covariance).T, f"line {style}")
        for mean, covariance, style in zip(means, covariances, ("of-minus", "of-plus"), strict=True)
    )


def mistakes(chart: Chart, points: Any, radius: float = 10) -> str:
    """A halo to lie behind each point that has the wrong label."""
    return chart.dots(points, "halo bad", radius)
