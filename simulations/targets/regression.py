"""Targets with real outputs: a sinusoid and polynomials."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from simulations.runner import read_seed
from simulations.targets.base import Target, read_reals
from theory.support import arguments
from theory.support.arrays import Floats

MAX_LEGENDRE_DEGREE = 100


@dataclass(frozen=True)
class Sinusoid(Target):
    """The real output sin(pi x) of the first input, as in the bias-variance example of [1]_.

    Parameters
    ----------
    noise : float, default 0
        The standard deviation of Gaussian noise on the output.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these.
    dim : int, default 1
        The number of inputs.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> X, y = Sinusoid().sample(10, seed=0)
    >>> np.allclose(y, np.sin(np.pi * X[:, 0]))
    True
    """

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        # The half-angle formula, since with AVX-512 NumPy's tangent is several times as fast as its sine.
        tangents = np.tan(np.pi / 2 * X[..., 0])
        return np.asarray(2 * tangents / (1 + tangents**2))


@dataclass(frozen=True)
class Polynomial(Target):
    """The real output c0 + c1 x + c2 x^2 + ... of the first input.

    Parameters
    ----------
    coefficients : sequence of float
        The coefficients, the constant first.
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
    Function : Any other real function.

    Examples
    --------
    >>> X, y = Polynomial([1, 2]).sample(10, seed=0)
    >>> np.allclose(y, 1 + 2 * X[:, 0])
    True
    """

    coefficients: Sequence[float]

    def __post_init__(self) -> None:
        vars(self).update(coefficients=read_reals(self.coefficients, "coefficients"))
        super().__post_init__()

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        return np.asarray(np.polynomial.polynomial.polyval(X[..., 0], self.coefficients), np.float64)


@dataclass(frozen=True)
class Legendre(Target):
    """A random polynomial of the first input, whose square has the mean 1 over the inputs [1]_.

    Its coefficients on the Legendre polynomials are standard normal, and then scaled together.
    The seed fixes them, so every trial of an experiment has the same target.

    Parameters
    ----------
    degree : int
        The degree of the polynomial, up to 100.
    seed : int, default 0
        The random seed of its coefficients.
    noise : float, default 0
        The standard deviation of Gaussian noise on the output.
    input_noise : float, default 0
        The standard deviation of Gaussian noise on the inputs that the learner is shown.
    low, high : float, default -1 and 1
        Each input is uniform between these. The polynomial is stretched to fit them.
    dim : int, default 1
        The number of inputs.

    See Also
    --------
    simulations.overfitting_map : Draws a new such target in each trial.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> X, y = Legendre(5, seed=3).sample(100_000, seed=0)
    >>> round(float(np.mean(y**2)), 1)
    1.0
    """

    degree: int
    seed: int = 0

    def __post_init__(self) -> None:
        degree = arguments.whole(self.degree, "degree", least=0, most=MAX_LEGENDRE_DEGREE)
        vars(self).update(degree=degree, seed=read_seed(self.seed))
        super().__post_init__()

    @property
    def coefficients(self) -> Floats:
        """The coefficients on the Legendre polynomials, the constant first."""
        [rng] = np.random.default_rng(self.seed).spawn(1)  # Independent of a sample with the same seed.
        return normalize_legendre(rng.standard_normal(self.degree + 1))

    def _noiseless(self, X: Floats, boundary: Floats | None = None) -> Floats:
        polynomial = np.polynomial.Legendre(self.coefficients, domain=[self.low, self.high])
        return np.asarray(polynomial(X[..., 0]), np.float64)


def legendre_mean_squares(degree: int) -> Floats:
    """The mean square on [-1, 1] of each Legendre polynomial up to this degree."""
    return np.asarray(1 / (2 * np.arange(degree + 1) + 1))


def normalize_legendre(coefficients: Floats) -> Floats:
    """Scale the Legendre coefficients on the last axis, so that their polynomial has the mean square 1."""
    mean_square = coefficients**2 @ legendre_mean_squares(coefficients.shape[-1] - 1)
    return np.asarray(coefficients / np.sqrt(mean_square)[..., None])
