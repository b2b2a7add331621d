"""Targets from a function of your own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from simulations.targets.base import Target
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import quote


@dataclass(frozen=True)
class Function(Target):
    """Real outputs from a function of your own.

    Parameters
    ----------
    function : callable
        Takes X of shape (n, dim), and gives a number for each row.
    noise : float, default 0
        The standard deviation of Gaussian noise on the output.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 1
        The number of inputs.

    See Also
    --------
    Rule, Probability : Labels from a function of your own.

    Examples
    --------
    >>> X, y = Function(lambda X: X.sum(axis=1), dim=3).sample(10, seed=0)
    >>> np.allclose(y, X.sum(axis=1))
    True
    """

    function: Callable[[Floats], ArrayLike]

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        if not callable(self.function):
            raise InputError(f"the target must be a function of X, not {quote(self.function)}")
        rows = X.reshape(-1, self.dim)
        values = np.asarray(self.function(rows))
        if values.dtype.kind not in "biuf" or values.size != len(rows) or not np.isfinite(values).all():
            raise InputError("the target's function must give one finite number for each row of X")
        return values.astype(float).reshape(X.shape[:-1])


@dataclass(frozen=True)
class Rule(Function):
    """Labels from a function of your own: +1 where it is true or positive, and -1 elsewhere.

    Parameters
    ----------
    function : callable
        Takes X of shape (n, dim), and gives a boolean or a number for each row.
    noise : float, default 0
        The probability that a label is flipped.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 1
        The number of inputs.

    See Also
    --------
    Probability : Labels that are random.

    Examples
    --------
    >>> Rule(lambda X: X[:, 0] > -2).sample(3, seed=0)[1]
    array([1., 1., 1.])
    """

    classifies = True

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        return np.where(super()._noiseless(X) > 0, 1.0, -1.0)


@dataclass(frozen=True)
class Probability(Function):
    """Random labels, from your own function for the probability of +1.

    Parameters
    ----------
    function : callable
        Takes X of shape (n, dim), and gives the probability of the label +1 for each row.
    noise : float, default 0
        The probability that a label is flipped.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 1
        The number of inputs.

    See Also
    --------
    Rule : Labels that the inputs decide.

    Examples
    --------
    >>> X, y = Probability(lambda X: np.full(len(X), 0.9)).sample(10_000, seed=0)
    >>> round(float(np.mean(y > 0)), 1)
    0.9
    """

    classifies = True

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        means = 2 * super()._noiseless(X) - 1
        if abs(means).max() > 1:
            raise InputError("the target's probabilities must be from 0 to 1")
        return means

    def _observe(self, rng: np.random.Generator, X: Floats, boundary: Floats | None) -> Floats:
        means = self._noiseless(X) * (1 - 2 * self.noise)
        return np.where(2 * rng.random(means.shape) - 1 < means, 1.0, -1.0)
