"""Points in floats at which to test a statement: plain ones, ones of every size, and moves from any point."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from proofs_check.inequalities.edges import Edge
from proofs_check.inequalities.region import MARGIN, Points, Region
from proofs_check.prover.language.floats import estimate

PLAIN_WHOLES = (0, 1, -1, 2, 3, -2, 4, 5, -3, *range(6, 31), 100, -10, 1000, 1e4, 1e6, 1e10, 1e20)
PLAIN_FRACTIONS = (1 / 2, 1 / 4, -1 / 2, 1 / 3, 3 / 4, 2 / 3, 3 / 2, 0.1, 0.9, 0.01)
PLAIN_REALS = (1, 0, 1 / 2, 2, -1, 3, 1 / 4, -2, 4, *PLAIN_FRACTIONS[2:], 5, 10, -3, 20, 100, -10)

GRID_POINTS = 4000

DECADES = (0.5, 0.5, 1, 1, 2, 2, 3, 6, 12, 40, 300)
"""The sizes of a random point's coordinates range over so many powers of ten, each way from 1."""


def plain_points(region: Region) -> Points:
    """Every combination of the plainest values, the plainest combinations first."""
    each = max(int(GRID_POINTS ** (1 / len(region.names))), 2)
    axes = []
    for name in region.names:
        plain = np.array(PLAIN_WHOLES if name in region.whole else PLAIN_REALS, float)
        low, high = region.bounds(name)
        allowed = plain[(low <= plain) & (plain <= high)]
        axes.append((allowed if len(allowed) else plain)[:each])
    ranks = np.indices([len(axis) for axis in axes]).reshape(len(axes), -1)
    ranks = ranks[:, np.argsort(ranks.sum(axis=0), kind="stable")]
    grid = {name: axis[rank] for name, axis, rank in zip(region.names, axes, ranks, strict=True)}
    return region.with_equations(grid)


@np.errstate(all="ignore")
def random_points(region: Region, count: int, rng: np.random.Generator) -> Points:
    """Points of every size, of which most lie inside the region."""
    common = rng.choice(DECADES, count)
    is_mixed = rng.random(count) < 0.5

    def size() -> Any:
        decades = np.where(is_mixed, rng.choice(DECADES, count), common)
        return 10 ** (decades * rng.uniform(-1, 1, count))

    points = {}
    for name in region.names:
        low, high = region.bounds(name)
        free = size() * rng.choice([-1, 1], count)
        if name in region.whole:
            free = np.sign(free) * np.maximum(abs(free), 1 / abs(free))
        if np.isfinite(low) and np.isfinite(high):
            between = low + (high - low) / (1 + size())
        else:
            between = low + abs(free) if np.isfinite(low) else high - abs(free)
        is_allowed = (low < free) & (free < high) & (np.isinf(between) | (rng.random(count) < 0.3))
        chosen = np.where(is_allowed, free, between)
        points[name] = np.round(chosen) if name in region.whole else chosen
    for _ in range(3):
        points = region.moved_inside(points, rng, depth=size() * (rng.random(count) < 0.7))
    return points


@np.errstate(all="ignore")
def moved(region: Region, points: Points, is_free: Any, rng: np.random.Generator) -> Points:
    """One random move of each point: a step of any length, a leap in size, or a rounding.

    ``is_free`` has a row for each variable, and says at which points it may change.
    """
    old = np.array([points[name] for name in region.names])
    count = old.shape[1]
    length = 10 ** (0.5 - 7 * rng.random(count) ** 2)
    steps = length * rng.normal(size=old.shape)
    another = old[rng.integers(len(old), size=old.shape), np.arange(count)]
    unit = 10 ** (np.floor(np.log10(abs(old) + 1e-300)) - rng.integers(4, size=count))
    moves = [
        old * np.exp(steps),
        old * np.exp(steps),
        old + steps,
        old + (another - old) * steps,
        another * np.exp(steps),
        np.sign(old) * abs(old) ** np.exp(steps),
        np.round(old / unit) * unit,
    ]
    new = np.where(rng.random(old.shape) < 0.6, np.choose(rng.integers(len(moves), size=count), moves), old)
    new = np.where(is_free, new, old)
    together = rng.random(count)
    new = np.where(together < 0.1, old * np.exp(steps[0]), new)
    new = np.where(together > 0.9, old + steps[0], new)
    is_whole = np.array([[name in region.whole] for name in region.names])
    new = np.where(is_whole, old + np.sign(new - old) * np.ceil(abs(new - old)), new)
    return dict(zip(region.names, new, strict=True))


@np.errstate(all="ignore")
def moved_to(edge: Edge, region: Region, points: Points, rng: np.random.Generator) -> Points:
    """With some of the points on this edge, or close to it on either side."""
    old = points[edge.name]
    offsets: Sequence[float] = (0, 0, MARGIN, -MARGIN, 1e-3, -1e-3)
    limit = estimate(edge.limit, points).value
    new = limit + rng.choice(offsets, len(old)) * np.where(limit == 0, 1, abs(limit))
    if edge.name in region.whole:
        new = np.floor(limit) + rng.integers(-1, 2, len(old))
    return points | {edge.name: np.where((rng.random(len(old)) < 0.2) & np.isfinite(new), new, old)}
