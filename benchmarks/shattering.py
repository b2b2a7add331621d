"""The other hypothesis sets, VC dimension and best fits. A set's peer tries its hypotheses in NumPy."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

import simulations
import theory
from benchmarks.baselines import dichotomies_lp, vc_dimension_naive
from benchmarks.harness import Race


def races(rng: np.random.Generator) -> Iterator[Race]:
    for shape, target in ((200, 30), 5000), ((2000, 20), 100):
        table = rng.integers(2, size=shape)
        peer = {"vc_dimension_naive": partial(vc_dimension_naive, table)}
        yield Race(f"VC dimension, {shape[0]} × {shape[1]}", partial(_vc_dimension, table), peer, target)
    sets = {
        theory.Rays(): (3000, _rays),
        theory.SignedRays(): (3000, lambda x: _distinct(_rays(x), ~_rays(x))),
        theory.Intervals(): (500, _intervals),
        theory.SignedIntervals(): (500, lambda x: _distinct(_intervals(x), ~_intervals(x))),
        theory.IntervalUnions(2): (60, _two_intervals),
        theory.Stumps(5): (1000, lambda x: _distinct(*(_rays(s * c) for c in x.T for s in (1, -1)))),
        theory.Rings(): (500, lambda x: _intervals((x * x).sum(axis=1))),
        theory.Rectangles(): (50, _rectangles),
    }
    for hypotheses, (large, peer) in sets.items():
        for n in 10, large, *[10 * large] * (large >= 1000):
            points = rng.choice(10**6, (n, hypotheses.dim), replace=False)
            ours, theirs = partial(hypotheses.dichotomies, points), {"NumPy": partial(peer, points)}
            yield Race(f"{hypotheses.name}, list {n:,}", ours, theirs, agree=lambda a, b: len(a) == len(b))
    for n in 8, 16:
        x, y = (points := rng.integers(-100, 100, (n, 2))).T
        theirs = {"LP tree": partial(dichotomies_lp, np.c_[x, y, x * x, x * y, y * y])}
        yield Race(f"quadratic curves, count {n}", partial(theory.Polynomials().count, points), theirs)
    for n in 9, 22:
        angles = 2 * np.pi * (np.arange(n) + rng.random(n) / 9) / n
        points = np.c_[np.cos(angles), np.sin(angles)]
        theirs = {"NumPy": partial(_triangles, points)}
        yield Race(f"triangles, count {n}", partial(theory.Triangles().count, points), theirs)
    corners = {n: np.array(list(product((0, 1), repeat=n))) for n in (4, 6)}
    peers = {4: {"LP tree": partial(dichotomies_lp, corners[4])}}
    peers[6] = {"ours, with no symmetry": partial(theory.Perceptrons(6).count, corners[6])}
    for n, theirs in peers.items():
        yield Race(f"threshold functions of {n} bits", partial(theory.count_threshold_functions, n), theirs)
    for n in 10, 60:
        points = rng.integers(-100, 100, (n, 2))
        labels = np.where((points[:, 0] > 0) ^ (rng.random(n) < 0.2), 1, -1)
        ours, theirs = (
            partial(theory.Perceptrons().best_fit, points, labels),
            {"milp": partial(_fewest, points, labels)},
        )
        yield Race(f"least E_in of a line, {n} points", ours, theirs, agree=lambda a, b: len(a.mistakes) == b)
    waves = simulations.Parametrized(lambda w, x: np.sin(w * x))
    for n in 4, 10:
        ours, theirs = partial(simulations.search_growth, waves, n, seed=0), {"NumPy": partial(_waves, n)}
        yield Race(f"search for sin(wx), {n} points", ours, theirs, agree=lambda a, b: a.at_least == b)
    lines = simulations.Parametrized(lambda w, x: w[0] + x @ w[1:], parameters=3, dim=2)
    ours, theirs = partial(simulations.search_growth, lines, 6, seed=0), {"NumPy": partial(_lines, 6)}
    yield Race("search for lines, 6 points", ours, theirs, agree=lambda a, b: a.at_least == b)


def _vc_dimension(table: Any) -> int:
    return theory.Dichotomies(table).vc_dimension


def _distinct(*tables: Any) -> Any:
    packed = np.packbits(np.vstack(tables), axis=1)
    return np.unique(packed.view(f"V{packed.shape[1]}"))


def _rays(x: Any) -> Any:
    return x.ravel().argsort().argsort().astype(np.int16) >= np.arange(len(x) + 1, dtype=np.int16)[:, None]


def _intervals(x: Any) -> Any:
    rays, (low, high) = _rays(x), np.triu_indices(len(x) + 1, 1)
    return np.vstack([rays[low] ^ rays[high], rays[-1]])


def _two_intervals(x: Any) -> Any:
    rays, ends = _rays(x), np.array(list(combinations(range(len(x) + 1), 4))).T
    return np.vstack([_intervals(x), rays[ends[0]] ^ rays[ends[1]] ^ rays[ends[2]] ^ rays[ends[3]]])


def _rectangles(x: Any) -> Any:
    across, up = (_intervals(column) @ (1 << np.arange(len(x))) for column in x.T)
    return np.unique(np.bitwise_and.outer(across, up))


def _triangles(points: Any) -> int:
    n, z = len(points), points @ [1, 1j]
    cuts = np.array(list(combinations(range(n), 6)))
    latest, earliest = (
        z[np.roll(cuts, -1, 1)] - z[cuts],
        z[np.roll(cuts, -3, 1) - 1] - z[np.roll(cuts, -2, 1) - 1],
    )
    meet = (latest.conj() * earliest).imag > 0
    return 2 * sum(math.comb(n, k) for k in (0, 2, 4)) + int(meet.reshape(-1, 3, 2).all(axis=1).sum())


def _waves(n: int) -> int:
    """It is told the points that are shattered, and the range of w. We have to find both."""
    w = np.random.default_rng(0).uniform(0, np.pi * 2**n, (20 << n, 1))
    return len(_distinct(np.sin(w * 0.5 ** np.arange(n)) > 0))


def _lines(n: int) -> int:
    """As many point sets and weights as we try."""
    rng = np.random.default_rng(0)
    scores = (rng.normal(size=(3000, 3)) @ np.c_[np.ones(n), x].T for x in rng.normal(size=(200, n, 2)))
    return max(len(_distinct(one > 0)) for one in scores)


def _fewest(points: Any, labels: Any) -> int:
    n, signed = len(points), np.c_[np.ones(len(points)), points / 100] * labels[:, None]
    cost, bounds = np.r_[np.zeros(3), np.ones(n)], Bounds([-1] * 3 + [0] * n, 1)
    margins = LinearConstraint(np.c_[signed, 4 * np.identity(n)], lb=1e-4)
    return round(milp(cost, constraints=margins, integrality=cost, bounds=bounds).fun)
