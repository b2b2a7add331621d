"""What all clouds share: drawing labelled points, or a semi-supervised task."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from simulations.learners.common.base import Codes
from simulations.learners.common.reading import generator
from theory.support import arguments
from theory.support.arrays import Floats

Seed: TypeAlias = np.random.Generator | int | None
MAX_POINTS = 10**7


@dataclass(frozen=True)
class Task:
    """One semi-supervised problem: a few examples, unlabelled inputs, and a test set.

    Parameters
    ----------
    X, y : ndarray
        The labelled examples. Their classes alternate: 0, 1, ..., 0, 1, ...
    U : ndarray
        The unlabelled inputs.
    y_unlabeled : ndarray
        The true labels of ``U``, which no learner sees.
    X_test, y_test : ndarray
        The test set, which may be empty.

    See Also
    --------
    Cloud.split : Draws a task.

    Examples
    --------
    >>> from simulations.clouds import Moons
    >>> Moons().split(labels=3, rng=0).with_labels(1).y
    array([0, 1])
    """

    X: Floats
    y: Codes
    U: Floats
    y_unlabeled: Codes
    X_test: Floats
    y_test: Codes

    def with_labels(self, labels: int) -> Self:
        """Keep only the first few labelled examples of each class.

        Parameters
        ----------
        labels : int
            How many of each class to keep.

        Returns
        -------
        Task
            The smaller task, with the same unlabelled inputs and test set.
        """
        rows = labels * (self.y.max() + 1)
        return replace(self, X=self.X[:rows], y=self.y[:rows])


class Cloud(ABC):
    """The base class of distributions of labelled points. Classes are numbered from 0.

    See Also
    --------
    Gaussians, Moons, CrossCut, Examples

    Examples
    --------
    >>> from simulations.clouds import Gaussians
    >>> X, y = Gaussians().sample(100, rng=0)
    >>> X.shape, set(y.tolist())
    ((100, 2), {0, 1})
    """

    def sample(self, n: int, rng: Seed = None) -> tuple[Floats, Codes]:
        """Draw labelled points.

        Parameters
        ----------
        n : int
            The number of points.
        rng : numpy.random.Generator or int, optional
            The source of randomness, or a seed.

        Returns
        -------
        X : ndarray of shape (n, dim)
            The inputs.
        y : ndarray of shape (n,)
            Their classes.
        """
        return self._sample(n, generator(rng))

    def split(self, labels: int, unlabeled: int | None = None, test: int = 0, rng: Seed = None) -> Task:
        """Draw one semi-supervised task.

        Parameters
        ----------
        labels : int
            The number of labelled examples of each class.
        unlabeled : int, optional
            The number of unlabelled points: by default 500, or all the rows left of :class:`Examples`.
        test : int, default 0
            The number of test points.
        rng : numpy.random.Generator or int, optional
            The source of randomness, or a seed.

        Returns
        -------
        Task
            Its unlabelled and test points have the classes in their natural shares.
        """
        return self._split(labels, unlabeled, test, generator(rng))

    @abstractmethod
    def _sample(self, n: int, rng: np.random.Generator) -> tuple[Floats, Codes]: ...

    @abstractmethod
    def _split(self, labels: int, unlabeled: int | None, test: int, rng: np.random.Generator) -> Task: ...


def read_count(value: int, name: str, most: int = MAX_POINTS) -> int:
    return arguments.whole(value, name, least=0, most=most)
