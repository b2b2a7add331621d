"""Counting the dichotomies of a perceptron."""

from functools import partial
from itertools import product
from unittest.mock import patch

import numpy as np

import theory
from benchmarks.speed.peers.counting import dichotomies_lp
from benchmarks.speed.timing import Workload
from theory.hypothesis_sets import arrangement


def workloads():
    cube = np.array(list(product((0, 1), repeat=5)))
    yield _count("the 5-cube", cube, target=5000)
    scattered = np.random.default_rng(0).integers(-1000, 1000, (20, 5))
    yield _count("20 random points in 5-D", scattered, target=3100)
    yield _on_all_cores("the 6-cube", np.array(list(product((0, 1), repeat=6))))
    yield _on_all_cores("45 random points in 6-D", np.random.default_rng(0).normal(size=(45, 6)).round(4))


def _on_all_cores(name, points):
    count = partial(theory.Perceptrons(points.shape[1]).count, points)

    def on_one_core():
        with patch.object(arrangement, "usable_cores", return_value=1):
            return count()

    return Workload(
        f"perceptron dichotomies on all cores, {name}", count, {"ours, on one core": on_one_core}, 1.8
    )


def _count(name, points, target):
    return Workload(
        f"perceptron dichotomies, {name}",
        partial(theory.Perceptrons(points.shape[1]).count, points),
        {"dichotomies_lp": partial(dichotomies_lp, points)},
        target,
    )
