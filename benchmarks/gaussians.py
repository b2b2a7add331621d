"""Gaussian classes, with labels and by EM, beside scikit-learn."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import GaussianNB

from benchmarks import learning_baselines
from benchmarks.harness import Race
from simulations.learners import GaussianClassifier, GaussianEM


def races(rng: np.random.Generator) -> Iterator[Race]:
    for n, dim, target in ((200, 5, 2), (200_000, 50, 4), (2_000_000, 50, 4)):
        y = np.arange(n) % 2
        X = rng.standard_normal((n, dim)) + y[:, None] * 6 / np.sqrt(dim)
        yield from _classifiers(X, y, target)
        if n < 10**6:  # Beyond, the peer takes minutes.
            yield _em(X, y)


def _classifiers(X: np.ndarray, y: np.ndarray, target: float) -> Iterator[Race]:
    size = f"{len(X):,} x {X.shape[1]}"
    solvers = {f"LDA, {s}": partial(learning_baselines.lda_sklearn, X, y, s) for s in ("lsqr", "eigen")}
    yield Race(
        f"Gaussian classifier, shared, {size}",
        lambda: GaussianClassifier().fit(X, y).coef_[0],
        solvers,
        target,
        np.allclose,
    )
    peers = {"separate": QuadraticDiscriminantAnalysis, "diagonal": GaussianNB}
    for covariance, peer in peers.items():
        yield Race(
            f"Gaussian classifier, {covariance}, {size}",
            partial(GaussianClassifier(covariance).fit, X, y),
            {peer.__name__: partial(peer().fit, X, y)},
            agree=lambda ours, theirs: np.allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4),
        )


def _em(X: np.ndarray, y: np.ndarray) -> Race:
    """The peer takes no labels. Few rows have one, and the classes barely overlap, so the means agree."""
    dim, labeled = X.shape[1], 4 * X.shape[1]
    start = np.outer((-1, 1), np.full(dim, 0.1)) + X.mean(axis=0)
    model = GaussianEM(
        "separate", initial_means=start, initial_covariances=[np.eye(dim)] * 2, max_steps=10, tol=0
    )
    return Race(
        f"EM, 10 steps, {len(X):,} x {dim}",
        lambda: model.fit(X[:labeled], y[:labeled], X_unlabeled=X[labeled:]).means_,
        {"GaussianMixture": partial(learning_baselines.gmm_sklearn, X, start, 10)},
        agree=lambda ours, theirs: model.n_steps_ == 10 and np.allclose(ours, theirs, atol=0.02),
    )
