"""Clouds that are given by a distribution, and have any number of points."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from simulations.clouds.base import MAX_POINTS, Cloud, Task, read_count
from simulations.learners.common.base import Codes
from simulations.learners.common.reading import input_errors, read_points
from theory.support import arguments
from theory.support.arrays import Floats

DEFAULT_UNLABELED = 500


class Synthetic(Cloud):
    """A cloud that can give any number of points. A subclass defines ``shares`` and ``_inputs``."""

    shares: Sequence[float] = (0.5, 0.5)
    """The probability of each class."""

    @abstractmethod
    def _inputs(self, y: Codes, rng: np.random.Generator) -> Floats:
        """Draw an input for each of the classes ``y``."""

    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Codes]:
        y = rng.choice(len(self.shares), read_count(n, "n"), p=self.shares)
        return self._inputs(y, rng), y

    def _split(self, labels: int, unlabeled: int | None, test: int, rng: np.random.Generator) -> Task:
        y = _alternating_labels(len(self.shares), labels)
        unlabeled = read_count(DEFAULT_UNLABELED if unlabeled is None else unlabeled, "unlabeled")
        test = read_count(test, "test")
        return Task(self._inputs(y, rng), y, *self.sample(unlabeled, rng), *self.sample(test, rng))


class Gaussians(Synthetic):
    """One Gaussian for each class, with independent coordinates.

    Parameters
    ----------
    means : array_like of shape (classes, dim), default ((-1.5, 0), (1.5, 0))
        The mean of each class.
    spread : array_like, default 1
        The standard deviation: one for all, one for each coordinate, or a row for each class.
    shares : array_like, default 1
        Numbers in proportion to the classes' probabilities. By default these are equal.

    See Also
    --------
    unequal_clusters : Three Gaussians of very different sizes.

    Examples
    --------
    >>> Gaussians(means=[[0], [5], [10]]).split(labels=2, rng=0).y
    array([0, 1, 2, 0, 1, 2])
    """

    def __init__(
        self, means: ArrayLike = ((-1.5, 0), (1.5, 0)), spread: ArrayLike = 1, shares: ArrayLike = 1
    ) -> None:
        self.means = read_points(means, "means")
        with input_errors():
            self.spread = np.broadcast_to(np.asarray(spread, dtype=float), self.means.shape)
            sizes = np.broadcast_to(np.asarray(shares, dtype=float), len(self.means))
        for name, values in {"spread": self.spread, "shares": sizes}.items():
            for extreme in (values.min(), values.max()):
                arguments.positive_real(extreme, name)
        self.shares = tuple(sizes / sizes.sum())

    def _inputs(self, y: Codes, rng: np.random.Generator) -> Floats:
        return np.asarray(rng.normal(self.means[y], self.spread[y]))


class Moons(Synthetic):
    """Two interlocking half circles. A gap separates them, but no line does.

    Parameters
    ----------
    noise : float, default 0.08
        The standard deviation of Gaussian noise on the inputs, from 0 to 1.

    See Also
    --------
    sklearn.datasets.make_moons : The same shapes, with evenly spaced points.

    Examples
    --------
    >>> X, y = Moons(noise=0).sample(100, rng=0)
    >>> np.allclose(np.hypot(*X[y == 0].T), 1)
    True
    """

    def __init__(self, noise: float = 0.08) -> None:
        self.noise = float(arguments.probability(noise, "noise"))

    def _inputs(self, y: Codes, rng: np.random.Generator) -> Floats:
        angles = rng.uniform(0, np.pi, len(y))
        upper = np.column_stack([np.cos(angles), np.sin(angles)])
        return np.where(y[:, None], (1, 0.5) - upper, upper) + rng.normal(0, self.noise, upper.shape)


class CrossCut(Gaussians):
    """Two round clusters, left and right, that cut across the classes, which are low and high.

    Each cluster holds both classes equally, with no gap between them. Unlabelled points mislead here.

    Parameters
    ----------
    apart : float, default 8
        The distance between the clusters' centres.

    See Also
    --------
    Gaussians : Clusters that are the classes.

    Examples
    --------
    >>> X, y = CrossCut().sample(10_000, rng=0)
    >>> round(float(y[X[:, 0] > 0].mean()), 1)
    0.5
    """

    def __init__(self, apart: float = 8) -> None:
        super().__init__(means=((0, -1), (0, 1)))
        self.apart = arguments.positive_real(apart, "apart")

    def _inputs(self, y: Codes, rng: np.random.Generator) -> Floats:
        return super()._inputs(y, rng) + np.outer(rng.choice([-0.5, 0.5], len(y)), (self.apart, 0))


def unequal_clusters() -> Gaussians:
    """Three well separated clusters, which hold 90%, 8% and 2% of the points.

    Returns
    -------
    Gaussians
        The cloud, in two dimensions.

    See Also
    --------
    Gaussians : Any other means and shares.

    Examples
    --------
    >>> [float(share) for share in unequal_clusters().shares]
    [0.9, 0.08, 0.02]
    """
    return Gaussians(means=((0, 0), (8, 0), (4, 7)), shares=(90, 8, 2))


def _alternating_labels(classes: int, labels: int) -> Codes:
    return np.tile(np.arange(classes), arguments.whole(labels, "labels", most=MAX_POINTS // classes))
