"""The remaining public calls, each beside what a user would write in its place."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import cluster, model_selection, neighbors, tree

import simulations
from benchmarks import learning_baselines as peers
from benchmarks.harness import Race
from benchmarks.simulators import _same_mean
from simulations import clouds, learners, targets


def races(rng: np.random.Generator) -> Iterator[Race]:
    for pool, trials in (100, 100_000), (10_000, 1000):
        ours = partial(simulations.active_learning, n=6, pool=pool, trials=trials, seed=0, workers=1)
        peer = {"NumPy": partial(_bisection, rng, trials, pool, 6)}
        yield Race(
            f"active learning, a pool of {pool:,}", ours, peer, agree=lambda a, b: _same_mean(a.active, b)
        )
    model = tree.DecisionTreeClassifier(max_depth=3)
    yield Race(
        "scikit-learn's tree on fresh samples, N = 100",
        partial(simulations.learning_runs, model, targets.Circle(), n=100, trials=200, seed=0, workers=1),
        {"a plain loop": partial(_loop, model, rng, 200, 100)},
        agree=lambda a, b: _same_mean(a.e_out, b),
    )
    for n in 100, 10_000, 100_000:
        X, y = targets.Sinusoid(noise=0.3).sample(n, seed=0)
        grid = {"degree": list(range(8))}
        search = model_selection.GridSearchCV(learners.LeastSquares(), grid, scoring="neg_mean_squared_error")
        yield Race(
            f"select a degree, N = {n:,}",
            partial(simulations.select, learners.LeastSquares(), X, y, **grid),
            {"GridSearchCV": partial(search.fit, X, y)},
            agree=lambda a, b: a.best.settings == b.best_params_,
            floor=("the fits", partial(_fit_degrees, X[n // 5 :], y[n // 5 :])) if n > 100 else None,
        )
    for n, dim in (200, 5), (200_000, 2), (20_000, 50):
        X = rng.normal(size=(n, dim))
        yield Race(
            f"graph of 10 neighbours, {n:,} x {dim}",
            partial(learners.Graph.nearest, X, 10, 0),
            {"kneighbors_graph": partial(_neighbors, X)},
            agree=lambda a, b: a.weights.nnz == b.nnz,
        )
    for n in 200, 50_000, 500_000:
        task = clouds.Gaussians(6 * np.eye(10)[:3]).split(2, n, rng=rng)
        yield Race(
            f"cluster and label, {n:,} x 10",
            lambda t=task: learners.ClusterAndLabel().fit(t.X, t.y, t.U).transduction_,
            {"KMeans": partial(_clusters, task)},
            agree=lambda a, b: np.mean(a == b) > 0.98,
            floor=(
                "the KMeans fit",
                partial(cluster.KMeans(len(task.X), init=task.X).fit, np.vstack([task.X, task.U])),
            ),
        )
    yield Race(
        "PLA experiment, N = 1,000",
        partial(simulations.perceptron_runs, n=1000, trials=300, seed=0, workers=1),
        {"pla_batch": lambda: peers.pla_batch(np.random.default_rng(0), 300, 1000)},
        agree=lambda a, b: _same_mean(a.e_out, b[1]),
    )
    run = partial(simulations.perceptron_runs, n=100, trials=30_000, seed=0)
    one = {"one thread": partial(run, workers=1)}
    yield Race(
        "two threads: PLA, N = 100", partial(run, workers=2), one, 1.8, lambda a, b: a.e_out == b.e_out
    )


def _bisection(rng: np.random.Generator, trials: int, pool: int, n: int) -> Any:
    errors = []
    for _, size in peers._batches(trials, 200_000 // pool):
        x, threshold = (
            np.pad(np.sort(rng.random((size, pool))), [(0, 0), (1, 1)], constant_values=(0, 1)),
            rng.random(size),
        )
        row, left, right = np.arange(size), np.zeros(size, int), np.full(size, pool + 1)
        for _ in range(n):
            above = x[row, middle := (left + right) // 2] > threshold
            left, right = np.where(above, left, middle), np.where(above, middle, right)
        errors.append(abs((x[row, left] + x[row, right]) / 2 - threshold))
    return np.concatenate(errors)


def _loop(model: Any, rng: np.random.Generator, trials: int, n: int) -> Any:
    errors = []
    for _ in range(trials):
        X = rng.uniform(-1, 1, (n + 2000, 2))
        y = (X * X).sum(axis=1) > 0.6
        wrong = model.fit(X[:n], y[:n]).predict(X) != y
        errors.append((wrong[:n].mean(), wrong[n:].mean()))
    return np.array(errors)[:, 1]


def _fit_degrees(X: Any, y: Any) -> None:
    for degree in [*range(8)] * 5:
        learners.LeastSquares(degree=degree).fit(X, y)


def _neighbors(X: Any) -> Any:
    links = neighbors.kneighbors_graph(X, 10)
    return links.maximum(links.T)


def _clusters(task: clouds.Task) -> Any:
    found = cluster.KMeans(len(task.X), init=task.X).fit_predict(np.vstack([task.X, task.U]))
    return task.y[found[len(task.X) :]]
