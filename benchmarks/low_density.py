"""The networks, self-training and the S3VM beside scikit-learn, and label flips beside the full search."""

import warnings
from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import SelfTrainingClassifier
from sklearn.svm import LinearSVC

from benchmarks.harness import Race
from simulations import clouds, learners

HEADINGS = ["data", "unlabelled", "optimum found", "median excess when missed", "largest excess"]
ERROR_HEADINGS = [
    "data",
    "labels a class",
    "self-training",
    "S3VM",
    "entropy",
    "smooth output",
    "smooth hidden",
]


def excesses(cloud: clouds.Cloud, unlabeled: int, draws: int) -> np.ndarray:
    """By what share the objective that flips reach exceeds the least, with two labels a class."""

    def excess(task: clouds.Task) -> float:
        flips, best = (learners.S3VM(search=s).fit(task.X, task.y, task.U) for s in ("flips", "exhaustive"))
        return flips.objective_ / best.objective_ - 1

    return np.array([excess(cloud.split(2, unlabeled, rng=seed)) for seed in range(draws)])


def rows(draws: int = 100) -> Iterator[list[str]]:
    cases = {
        "two Gaussians, 6 deviations apart": (clouds.Gaussians(((-3, 0), (3, 0))), (6, 12)),
        "two Gaussians, 3 deviations apart": (clouds.Gaussians(), (6, 12)),
        "moons": (clouds.Moons(), (12,)),
        "three Gaussians, 4 deviations apart": (clouds.Gaussians(((-2, 0), (2, 0), (0, 3.5))), (7,)),
    }
    for name, (cloud, sizes) in cases.items():
        for size in sizes:
            found = excesses(cloud, size, draws)
            missed = found[found > 1e-7]
            off = [f"{np.median(missed):.0%}", f"{missed.max():.0%}"] if len(missed) else ["", ""]
            yield [name, str(size), f"{draws - len(missed)} of {draws}", *off]


def error_rows(draws: int = 10) -> Iterator[list[str]]:
    """Each default's error on 300 unlabelled points (wine: all that are left), without them and with them."""
    data = {
        "long clouds": (clouds.Gaussians(((-3, 0), (3, 0)), (1, 4)), 2, 300),
        "10 dimensions": (clouds.Gaussians(np.outer([1, -1], np.full(10, 0.8))), 2, 300),
        "shares 9 to 1": (clouds.Gaussians(((-3, 0), (3, 0)), shares=(9, 1)), 2, 300),
        "moons": (clouds.Moons(), 3, 300),
        "wine, unscaled": (clouds.Examples(*load_wine(return_X_y=True)), 2, None),
        "digits": (clouds.digits(), 3, 300),
    }
    networks = [learners.SmoothnessRegularization(layer=at, random_state=0) for at in ("output", "hidden")]
    models = [
        learners.SelfTraining(),
        learners.S3VM(),
        learners.EntropyRegularization(random_state=0),
        *networks,
    ]
    for name, (cloud, labels, unlabeled) in data.items():
        tasks = [cloud.split(labels, unlabeled, rng=200 + draw) for draw in range(draws)]
        errors = (np.mean([_errors(model, task) for task in tasks], axis=0) for model in models)
        yield [name, str(labels), *(f"{alone:.3f} → {helped:.3f}" for alone, helped in errors)]


def _errors(model: Any, task: clouds.Task) -> list[float]:
    return [1 - model.fit(task.X, task.y, U).score(task.U, task.y_unlabeled) for U in (None, task.U)]


def races(rng: np.random.Generator) -> Iterator[Race]:
    for n, dim in ((200, 5), (20_000, 20)):
        cloud = clouds.Gaussians(np.outer([-2, 2], np.ones(dim)) / np.sqrt(dim))
        task, size = cloud.split(10, n, rng=rng), f"{n:,} x {dim}"
        yield _classifier(task, size)
        yield _autoencoder(np.sin(rng.uniform(-1, 1, (n, 2)) @ rng.standard_normal((2, dim))), size)
        yield from _self_training(task, size)
        yield _flips(task, size)
    for unlabeled in (4, 10):
        yield _exhaustive(clouds.Gaussians().split(2, unlabeled, rng=rng))


def _quietly(model: Any, X: np.ndarray, y: np.ndarray) -> Any:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(X, y)


def _mostly_equal(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return bool(np.mean(ours == theirs) > 0.97)


def _classifier(task: clouds.Task, size: str) -> Race:
    """No peer has the unlabelled terms, so all points are labelled. Both sides minimise the same loss."""
    X, y = StandardScaler().fit_transform(task.U), task.y_unlabeled
    peer = partial(MLPClassifier, (32,), "tanh", random_state=0)
    # Its one logit is the difference of our two, and it divides the penalty by twice the batch.
    peers = {"lbfgs": peer(solver="lbfgs", alpha=0.02 * len(X)), "adam": peer(alpha=0.02 * 200)}
    return Race(
        f"network classifier, {size}",
        lambda: learners.EntropyRegularization(random_state=0).fit(X, y).predict(X),
        {f"MLPClassifier, {name}": lambda p=p: _quietly(p, X, y).predict(X) for name, p in peers.items()},
        agree=_mostly_equal,
    )


def _autoencoder(X: np.ndarray, size: str) -> Race:
    """Ours must rebuild the inputs about as well as the peer, or better."""
    X = StandardScaler().fit_transform(X)

    def ours() -> float:
        coder = learners.Autoencoder(random_state=0)
        return float(np.mean((coder.inverse_transform(coder.fit_transform(X)) - X) ** 2))

    def peer(solver: str) -> float:
        model = MLPRegressor(
            hidden_layer_sizes=(32, 2, 32), activation="tanh", solver=solver, max_iter=300, random_state=0
        )
        return float(np.mean((_quietly(model, X, X).predict(X) - X) ** 2))

    peers = {f"MLPRegressor, {solver}": partial(peer, solver) for solver in ("lbfgs", "adam")}
    return Race(f"autoencoder, {size}", ours, peers, agree=lambda ours, theirs: ours < theirs + 0.002)


def _self_training(task: clouds.Task, size: str) -> Iterator[Race]:
    X, y = np.vstack([task.X, task.U]), np.append(task.y, np.full(len(task.U), -1))
    peer = SelfTrainingClassifier(LogisticRegression(), max_iter=50)
    inners = {"our": learners.LogisticRegression(penalty=0.5), "the peer's": peer.estimator}
    for whose, inner in inners.items():
        ours = learners.SelfTraining(inner, relabel=False)
        yield Race(
            f"self-training round {whose} logistic regression, {size}",
            lambda ours=ours: ours.fit(task.X, task.y, task.U).transduction_,
            {"SelfTrainingClassifier": lambda: peer.fit(X, y).predict(task.U)},
            agree=_mostly_equal,
            floor=("the inner fits", partial(_fit_each, inner, _rounds(inner, task))),
        )


def _rounds(inner: Any, task: clouds.Task) -> list[tuple[np.ndarray, np.ndarray]]:
    """The examples of each round. A point keeps the label that it got just before it was first taught."""
    trace = learners.SelfTraining(inner, relabel=False, keep_trace=True).fit(task.X, task.y, task.U).trace_
    first = np.argmax([one.taught for one in trace], axis=0)
    labels = np.array([one.predictions for one in trace])[first - 1, np.arange(len(first))]
    return [(np.vstack([task.X, task.U[one.taught]]), np.append(task.y, labels[one.taught])) for one in trace]


def _fit_each(model: Any, samples: list[tuple[np.ndarray, np.ndarray]]) -> None:
    for X, y in samples:
        model.fit(X, y)


def _svm(task: clouds.Task, labels: Any, weight: float = 1) -> tuple[float, np.ndarray]:
    """The S3VM's objective for one labelling, by liblinear, and the labels that this SVM prefers."""
    X, y, penalty = np.vstack([task.X, task.U]), np.append(task.y, labels), learners.S3VM().penalty
    X -= np.median(X, axis=0)
    X /= np.median(np.linalg.norm(X, axis=1))
    sizes = len(task.X), len(task.U)
    costs = np.repeat([1 / sizes[0], weight / max(sizes)], sizes)
    model = LinearSVC(C=0.5 / penalty, dual=False, intercept_scaling=30, tol=1e-6).fit(X, y, costs)
    scores = model.decision_function(X)
    objective = costs @ np.maximum(1 - (2 * y - 1) * scores, 0) ** 2 + penalty * np.sum(model.coef_**2)
    return objective, (scores[sizes[0] :] > 0).astype(int)


def _exhaustive(task: clouds.Task) -> Race:
    return Race(
        f"S3VM, all labellings of {len(task.U)} points",
        lambda: learners.S3VM(min_shares=0).fit(task.X, task.y, task.U).objective_,
        {"LinearSVC for each": lambda: min(_svm(task, y)[0] for y in product((0, 1), repeat=len(task.U)))},
        agree=partial(np.isclose, rtol=0.01),
    )


def _flips(task: clouds.Task, size: str) -> Race:
    def peer() -> np.ndarray:
        labels = np.zeros(len(task.U), dtype=int)
        for weight in (0, 0.001, 0.01, 0.03, 0.1, 0.3, 1):
            while not np.array_equal(preferred := _svm(task, labels, weight)[1], labels):
                labels = preferred
        return labels

    return Race(
        f"S3VM, flips, {size}",
        lambda: learners.S3VM().fit(task.X, task.y, task.U).transduction_,
        {"LinearSVC, relabelling": peer},
        agree=_mostly_equal,
    )
