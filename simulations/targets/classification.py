"""Targets whose labels are the sides of a line or a circle."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from simulations.targets.base import Target, read_real, read_reals
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError


@dataclass(frozen=True, kw_only=True)
class RandomLine(Target):
    """Labels by the side of a line through two random inputs, drawn anew in each trial [1]_.

    In other dimensions it is the hyperplane through ``dim`` random inputs.

    Parameters
    ----------
    noise : float, default 0
        The probability that a label is flipped.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 2
        The number of inputs.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> RandomLine().sample(10, seed=0)[0].shape
    (10, 2)
    """

    dim: int = 2
    classifies = True

    def _draw_boundary(self, rng: np.random.Generator, trials: int) -> Floats:
        points = self._uniform(rng, self.dim, self.dim, trials)
        if self.dim == 2:
            (a, b), (c, d) = points  # The points are (a, b) and (c, d).
            return np.column_stack([a * d - b * c, b - d, c - a])
        # The weights are orthogonal to (1, x) for each point x, as the last column of Q is.
        through = np.concatenate([np.ones((self.dim, 1, trials)), points], axis=1)
        normals: Floats = np.linalg.qr(through.T, "complete").Q[..., -1]
        return np.asarray(normals * rng.choice([-1.0, 1.0], (trials, 1)))

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        if boundary is None:
            raise InputError("a random line differs from trial to trial; this needs one target, such as Line")
        return _sides(boundary, X)


@dataclass(frozen=True)
class Line(Target):
    """Labels by the side of a fixed hyperplane: sign(w0 + w1 x1 + ...).

    Parameters
    ----------
    weights : sequence of float, default (0, 1)
        The bias, and then a weight for each input. The default is sign(x).
    noise : float, default 0
        The probability that a label is flipped.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, optional
        The number of inputs, which ``weights`` already fixes.

    See Also
    --------
    RandomLine : A new line in each trial.

    Examples
    --------
    >>> X, y = Line([0, 1, -1]).sample(10, seed=0)
    >>> np.array_equal(y > 0, X[:, 0] > X[:, 1])
    True
    """

    weights: Sequence[float] = (0, 1)
    classifies = True

    def __post_init__(self) -> None:
        weights = read_reals(self.weights, "weights")
        if len(weights) < 2 or arguments.whole(self.dim, "dim") not in (1, len(weights) - 1):
            raise InputError("weights must be a bias, and then a number for each dimension")
        vars(self).update(weights=weights, dim=len(weights) - 1)
        super().__post_init__()

    def _draw_boundary(self, rng: np.random.Generator, trials: int) -> Floats:
        return np.array([self.weights])

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        return _sides(np.array([self.weights]), X)


@dataclass(frozen=True)
class Circle(Target):
    """Labels that are +1 outside a circle: sign(x1^2 + x2^2 - squared_radius).

    Parameters
    ----------
    squared_radius : float, default 0.6
        The square of the circle's radius.
    noise : float, default 0
        The probability that a label is flipped.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 2
        The number of inputs.

    See Also
    --------
    Rule : Any other boundary.

    Examples
    --------
    >>> X, y = Circle().sample(10, seed=0)
    >>> np.array_equal(y > 0, (X**2).sum(axis=1) > 0.6)
    True
    """

    squared_radius: float = 0.6
    dim: int = field(default=2, kw_only=True)
    classifies = True

    def __post_init__(self) -> None:
        radius = arguments.positive(self.squared_radius, "squared_radius")
        vars(self).update(squared_radius=read_real(radius, "squared_radius"))
        super().__post_init__()

    def _draw_boundary(self, rng: np.random.Generator, trials: int) -> Floats | None:
        return np.array([[-self.squared_radius, 0, 0, 1, 0, 1]]) if self.dim == 2 else None

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        return _sides(np.array([[-self.squared_radius] + [1.0] * self.dim]), X * X)


def _sides(weights: Floats, features: Floats) -> Floats:
    """+1 where w0 + w1 x1 + ... is positive, and -1 elsewhere. One row of weights may serve all trials."""
    scores = (weights[:, None, 1:] @ features.mT)[:, 0]
    signs: Floats = np.multiply(scores > -weights[:, :1], 2.0, out=scores)
    signs -= 1
    return signs
