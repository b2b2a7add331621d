"""What all targets share: uniform inputs, noise, and drawing many data sets at once."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from simulations.runner import read_seed
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import quote
from theory.support.numbers import Number

MAX_DIM = 1000
MAX_SAMPLE_NUMBERS = 10**8


class Samples(NamedTuple):
    """One data set for each trial."""

    X: Floats
    """The inputs, of shape (trials, n, dim)."""
    y: Floats
    boundary: Floats | None
    """A boundary's weights, if the target has one: a row for each trial, or one for all."""


@dataclass(frozen=True, kw_only=True)
class Target(ABC):
    """The base class of targets: uniform inputs, and outputs that depend on them.

    Parameters
    ----------
    noise : float, default 0
        The probability that a label is flipped, or the standard deviation of Gaussian noise on a
        real output.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 1
        The number of inputs.

    See Also
    --------
    Function, Rule, Probability : Targets from a function of your own.

    Examples
    --------
    >>> from simulations.targets import Sinusoid
    >>> X, y = Sinusoid(noise=0.1, low=0, high=2).sample(5, seed=0)
    >>> X.shape, y.shape
    ((5, 1), (5,))
    """

    noise: float = 0
    input_noise: float = 0
    low: float = -1
    high: float = 1
    dim: int = 1
    classifies: ClassVar[bool] = False
    """Whether the outputs are the labels +1 and -1."""

    def __post_init__(self) -> None:
        read = {
            name: read_real(getattr(self, name), name) for name in ("noise", "input_noise", "low", "high")
        }
        vars(self).update(read, dim=arguments.whole(self.dim, "dim", most=MAX_DIM))
        if self.classifies:
            arguments.probability(self.noise, "noise")
        if min(self.noise, self.input_noise) < 0 or self.low >= self.high:
            raise InputError("noise and input_noise must not be negative, and low must be under high")
        if 0 < self.input_noise < 1e-12 * max(-self.low, self.high):
            raise InputError("input_noise is so small that it would be lost in rounding; give 0 for none")

    def sample(self, n: Number, seed: int | None = None) -> tuple[Floats, Floats]:
        """Draw one data set.

        Parameters
        ----------
        n : int
            The number of examples.
        seed : int, optional
            The random seed. By default one is drawn.

        Returns
        -------
        X : ndarray of shape (n, dim)
            The inputs.
        y : ndarray of shape (n,)
            The outputs.

        Examples
        --------
        >>> from simulations.targets import Circle
        >>> X, y = Circle().sample(100, seed=0)
        >>> X.shape, set(y.tolist())
        ((100, 2), {1.0, -1.0})
        """
        X, y, _ = self.samples(np.random.default_rng(read_seed(seed)), 1, self.read_n(n))
        return np.ascontiguousarray(X[0]), y[0]

    def read_n(self, n: Number, name: str = "n") -> int:
        """Check that a number of examples is whole, and that their inputs fit in memory.

        Parameters
        ----------
        n : int
            The number of examples.
        name : str, default "n"
            What an error message calls it.

        Returns
        -------
        int
            The number.
        """
        return arguments.whole(n, name, most=MAX_SAMPLE_NUMBERS // self.dim)

    def samples(
        self, rng: np.random.Generator, trials: int, n: int, boundary: Floats | None = None
    ) -> Samples:
        """Draw a data set for each of many trials.

        Parameters
        ----------
        rng : numpy.random.Generator
            The source of randomness.
        trials : int
            The number of data sets.
        n : int
            The number of examples in each.
        boundary : ndarray, optional
            The ``boundary`` of an earlier call, to draw more examples of the same random lines.

        Returns
        -------
        Samples
            ``X`` of shape (trials, n, dim), ``y`` of shape (trials, n), and ``boundary``.
        """
        boundary = self._draw_boundary(rng, trials) if boundary is None else boundary
        X = self._uniform(rng, self.dim, trials, n).transpose(1, 2, 0)
        y = self._observe(rng, X, boundary)
        if self.input_noise:
            X += self.input_noise * rng.standard_normal(X.shape)
        return Samples(X, y, boundary)

    def _draw_boundary(self, rng: np.random.Generator, trials: int) -> Floats | None:
        """The weights of the classes' boundary, if it is a hyperplane or a conic, with the bias first.

        There is a row for each trial, or one row for all.
        """
        return None

    @abstractmethod
    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        """The outputs before any noise, or the means of random labels. X has the shape (trials, n, dim)."""

    def moments(self, X: Floats) -> tuple[Floats, Floats]:
        """Give the mean and the variance of the noisy output at each input.

        Parameters
        ----------
        X : ndarray of shape (n, dim)
            The inputs, without input noise.

        Returns
        -------
        mean, variance : ndarray of shape (n,)
            The moments of y.
        """
        [mean] = self._noiseless(X[None])
        if not self.classifies:
            return mean, np.full(len(X), self.noise**2)
        mean = mean * (1 - 2 * self.noise)
        return mean, 1 - mean**2

    def _observe(self, rng: np.random.Generator, X: Floats, boundary: Floats | None) -> Floats:
        """The outputs, with their noise."""
        y = self._noiseless(X, boundary)
        if not self.noise:
            return y
        if self.classifies:
            return y * np.copysign(1, rng.random(y.shape) - self.noise)
        return y + self.noise * rng.standard_normal(y.shape)

    def _uniform(self, rng: np.random.Generator, *shape: int) -> Floats:
        values = rng.random(shape)
        values *= self.high - self.low
        values += self.low
        return values


def read_target(target: object) -> Target:
    if not isinstance(target, Target):
        raise InputError(
            f"the target must be one of simulations.targets, such as Circle(), not {quote(target)}"
        )
    return target


def read_real(value: Number, name: str) -> float:
    return arguments.real(value, name, -1e50, 1e50)


def read_reals(values: Any, name: str) -> tuple[float, ...]:
    if np.array(values, object).ndim != 1 or not len(values):
        raise InputError(f"{name} must be a list of numbers")
    return tuple(read_real(value, name) for value in values)
