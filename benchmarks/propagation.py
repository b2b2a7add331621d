"""Label propagation beside scikit-learn's and graphlearning's: its accuracy, and its speed."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks import learning_baselines as peers
from benchmarks.harness import Race
from simulations import Estimate, clouds, learners
from simulations.clouds import Task

LABELS = (1, 3, 10)
WORKLOADS = [("digits", None, 50), ("unequal", 2000, 10)]
"""The data, how many points are unlabelled, and how many draws there are."""

HEADINGS = ["data", "method", *(f"{labels} a class" for labels in LABELS)]


def ours(task: Task, method: str = "auto") -> np.ndarray:
    return learners.LabelPropagation(method).fit(task.X, task.y, task.U).transduction_


def scikit_learn(task: Task, **options: float) -> np.ndarray:
    labels = np.concatenate([task.y, np.full(len(task.U), -1)])
    model = peers.propagate_sklearn(np.vstack([task.X, task.U]), labels, **options)
    return model.transduction_[len(task.y) :]


def graphlearning(task: Task, method: str) -> np.ndarray:
    import graphlearning as gl

    weights = peers.knn_graph_graphlearning(np.vstack([task.X, task.U]))
    return getattr(gl.ssl, method)(weights).fit_predict(np.arange(len(task.y)), task.y)[len(task.y) :]


SPREADING = partial(scikit_learn, alpha=0.99, max_iter=5000)

METHODS: dict[str, Callable[[Task], np.ndarray]] = {
    "ours, default": ours,
    **{f"ours, {method}": partial(ours, method=method) for method in ("harmonic", "spreading", "poisson")},
    "graphlearning, Laplace": partial(graphlearning, method="laplace"),
    "graphlearning, Poisson": partial(graphlearning, method="poisson"),
    "scikit-learn, LabelSpreading, k = 10, alpha = 0.99": SPREADING,
    "scikit-learn, LabelSpreading, k = 20, alpha = 0.9": partial(scikit_learn, k=20, alpha=0.9, max_iter=500),
}


def accuracy(task: Task, found: np.ndarray) -> float:
    return float(np.mean(found == task.y_unlabeled))


def rows() -> Iterator[list[str]]:
    """Mean accuracy on the unlabelled points. All methods get the same draws."""
    for data, unlabeled, draws in WORKLOADS:
        cloud, found = clouds.read_cloud(data), {}
        tasks = [[cloud.split(n, unlabeled, rng=[n, draw]) for draw in range(draws)] for n in LABELS]
        for name, method in METHODS.items():
            found[name] = np.array([[accuracy(task, method(task)) for task in same] for same in tasks])
            yield [data, name, *(f"{mean:.3f}" for mean in found[name].mean(axis=1))]
        theirs = [values for name, values in found.items() if not name.startswith("ours")]
        best = [max(at_one_size, key=np.mean) for at_one_size in zip(*theirs, strict=True)]
        leads = (Estimate.of(lead).interval() for lead in found["ours, default"] - best)
        yield [data, "lead over the best peer, 95%", *(f"{low:+.3f} to {high:+.3f}" for low, high in leads)]


def races(rng: np.random.Generator) -> Iterator[Race]:
    """A peer agrees if it is as accurate, to within 0.02. scikit-learn stops at a tolerance of 1e-3."""
    blobs = clouds.Gaussians(3.5 * np.eye(20)[:2])
    workloads = {
        "200 points, 5-D": (clouds.Gaussians(3.5 * np.eye(5)[:2]).split(10, 180, rng=rng), "laplace", 2),
        "20,000 points, 2-D": (clouds.Moons(0.15).split(10, 19_980, rng=rng), "laplace", 5),
        "200,000 points, 2-D": (clouds.Moons(0.1).split(100, 199_800, rng=rng), "laplace", 5),
        "20,000 points, 20-D": (blobs.split(10, 19_980, rng=rng), "poisson", 2),
    }
    for name, (task, method, target) in workloads.items():
        converged = partial(SPREADING, task, tol=1e-6)
        rivals = {"graphlearning": partial(graphlearning, task, method), "scikit-learn, tol 1e-6": converged}
        race = partial(Race, ours=partial(ours, task), target=target, agree=partial(_as_accurate, task))
        yield race(f"label propagation, {name}, converged", peers=rivals)
        yield race(f"label propagation, {name}", peers={"scikit-learn, tol 1e-3": partial(SPREADING, task)})


def _as_accurate(task: Task, found: np.ndarray, theirs: np.ndarray) -> bool:
    return abs(accuracy(task, found) - accuracy(task, theirs)) < 0.02
