"""Counting and listing dichotomies. (d, N) is N random points in d dimensions."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy.optimize import LinearConstraint, linprog, milp

import theory
from benchmarks.baselines import dichotomies_lp
from benchmarks.harness import Race


def races(rng: np.random.Generator) -> Iterator[Race]:
    targets = {
        (2, 6): (2, 2),
        (2, 100): (20_000, 10_000),
        (3, 30): (3000, 1200),
        (5, 20): (1500, 300),
        (8, 16): (250, 80),
    }
    workloads = [
        (f"({d}, {n})", rng.integers(-1000, 1000, (n, d)), *pair) for (d, n), pair in targets.items()
    ]
    workloads.append(("the 5-cube", np.array(list(product((0, 1), repeat=5))), 2000, 400))
    for name, points, to_count, to_list in workloads:
        perceptrons, peer = (
            theory.Perceptrons(points.shape[1]),
            {"LP tree": partial(dichotomies_lp, points)},
        )
        yield Race(f"perceptrons, count {name}", partial(perceptrons.count, points), peer, to_count)
        yield Race(
            f"perceptrons, list {name}", partial(perceptrons.dichotomies, points), peer, to_list, _as_many
        )
    for d, n in (2, 100), (3, 30), (8, 16), (2, 2000):
        count, floats = theory.Perceptrons(d).count, rng.normal(size=(n, d))
        peer = {"ours, on integers": partial(count, (floats * 1e6).astype(int))}
        yield Race(
            f"perceptrons, count floats ({d}, {n})", partial(count, floats), peer, 0.5, lambda a, b: a >= b
        )
    for n in 8, 30:
        plane = rng.integers(10**6, size=(n, 2))
        yield Race(
            f"convex sets, count {n}",
            partial(theory.ConvexSets().count, plane),
            {"subset search": partial(_convex_subsets, plane)},
        )
    for d, n in (2, 4), (5, 200), (20, 10_000), (20, 100_000):
        points = rng.integers(-1000, 1000, (n, d))
        labels = np.where(points @ rng.normal(size=d) > 0, 1, -1)
        yield Race(
            f"separating line ({d}, {n:,})",
            partial(theory.Perceptrons(d).realize, points, labels),
            {"linprog": partial(_separable, points, labels)},
            agree=lambda a, b: bool(a) == b,
        )
    for n in 4, 5:
        yield Race(
            f"search for B({n}, 3)",
            partial(theory.bounding_function, n, 3, "search"),
            {"milp": partial(_bounding_milp, n, 3)},
        )


def _as_many(listing: theory.Dichotomies, count: int) -> bool:
    return len(listing) == count


def _convex_subsets(points: Any) -> int:
    """Grow the subsets in convex position. Four points are so if an even number of turns is left."""
    x = points.tolist()

    def left(a: int, b: int, c: int) -> bool:
        return (x[b][0] - x[a][0]) * (x[c][1] - x[a][1]) > (x[b][1] - x[a][1]) * (x[c][0] - x[a][0])

    convex = {
        four
        for four in combinations(range(len(x)), 4)
        if sum(left(*t) for t in combinations(four, 3)) % 2 == 0
    }

    def extensions(chosen: tuple[int, ...], start: int) -> int:
        fitting = (p for p in range(start, len(x)) if all((*t, p) in convex for t in combinations(chosen, 3)))
        return 1 + sum(extensions((*chosen, p), p + 1) for p in fitting)

    return extensions((), 0)


def _separable(points: Any, labels: Any) -> bool:
    signed = np.c_[np.ones(len(points)), points] * labels[:, None]
    return bool(
        linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(points)), bounds=(None, None)).success
    )


def _bounding_milp(n: int, k: int) -> int:
    """A variable for each row, and one for each pattern on each k points that is left out."""
    subsets = [sum(1 << i for i in points) for points in combinations(range(n), k)]
    bans = sorted({(subset, row & subset) for subset in subsets for row in range(2**n)})
    unit = np.identity(2**n + len(bans))
    clashes = [
        unit[row] + unit[2**n + bans.index((subset, row & subset))]
        for subset in subsets
        for row in range(2**n)
    ]
    choices = [[0] * 2**n + [ban[0] == subset for ban in bans] for subset in subsets]
    constraints = [LinearConstraint(clashes, ub=1), LinearConstraint(choices, lb=1)]
    return round(-milp(-unit[: 2**n].sum(axis=0), constraints=constraints, integrality=1, bounds=(0, 1)).fun)
