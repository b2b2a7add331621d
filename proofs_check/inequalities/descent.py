"""A random descent in floats, by which many points each move towards equality and, if they can, past it.

Near a point of equality the gap is small whether or not the statement is true. So each point measures
the gap against a scale of its own, one of the statement's terms, and some points hold a variable fixed.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from proofs_check.inequalities import proposals
from proofs_check.inequalities.edges import Edge
from proofs_check.inequalities.region import Points, Region
from proofs_check.prover.checker import ONE, RELATIONS, Expr
from proofs_check.prover.language.floats import Estimates
from proofs_check.prover.language.printing import signed_terms

FAILS = -np.inf
TIE = -1e300
OUTSIDE = np.inf
"""The heights of points where floats see a violation, see equal sides, or see a broken condition.

Any other height is the logarithm of the gap over its scale, or NaN where a side is undefined.
"""


def heights(claim: Expr, region: Region, points: Points, scales: Any = 0) -> Any:
    """How far each point is from breaking the claim. ``scales`` picks each point's scale by its number."""
    with np.errstate(all="ignore"):
        return np.where(region.admits(points), _heights(claim, Estimates(points), scales), OUTSIDE)


def _heights(claim: Expr, estimates: Estimates, scales: Any) -> Any:
    if claim.op not in RELATIONS:
        parts = (_heights(part, estimates, scales) for part in claim.args)
        return reduce(np.maximum if claim.op == "or" else np.minimum, parts)
    gap = estimates.of(claim.gap)
    terms = [term for side in claim.args for _, term in signed_terms(side)]
    largest = reduce(np.maximum, (estimates.of(term).log for term in terms))
    others = [estimates.of(scale).log for scale in (ONE, *claim.args, *terms)]
    options = np.array(np.broadcast_arrays(largest, largest, *others, scales)[:-1])
    scale = np.take_along_axis(options, np.broadcast_to(scales % len(options), options.shape[1:])[None], 0)[0]
    height = np.clip(gap.log - np.where(np.isfinite(scale), scale, 0), TIE / 2, -TIE)
    return np.select(
        [np.isnan(gap.sign), gap.sign == 0, estimates.holds(claim)], [np.nan, TIE, height], FAILS
    )


def descend(
    claim: Expr, region: Region, edges: list[Edge], count: int, steps: int, rng: np.random.Generator
) -> Iterator[tuple[Points, Any]]:
    """The points that are tried in each step, with their heights, and lastly the points reached."""
    scales = rng.integers(1000, size=count)
    fixed = rng.integers(2 * len(region.names), size=count)
    is_free = (np.arange(len(region.names))[:, None] != fixed) | (len(region.names) == 1)
    points = proposals.random_points(region, count, rng)
    height = heights(claim, region, points, scales)
    yield points, height
    height = np.where(height > TIE, height, OUTSIDE)
    for _ in range(steps):
        tried = proposals.moved(region, points, is_free, rng)
        if edges:
            tried = proposals.moved_to(edges[rng.integers(len(edges))], region, tried, rng)
        tried = region.moved_inside(tried, rng)
        new = heights(claim, region, tried, scales)
        yield tried, new
        moves = (new > TIE) & (new <= height)
        points = {name: np.where(moves, tried[name], points[name]) for name in points}
        height = np.where(moves, new, height)
    yield points, height
