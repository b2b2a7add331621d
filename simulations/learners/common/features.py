"""The features that a linear model weighs: the user's own, then their monomials up to a degree."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import comb

from simulations.learners.common.matrices import Matrix, dense
from simulations.learners.common.reading import input_errors
from theory.support.arrays import Floats
from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import quote

MAX_FEATURES = 5000
MAX_NUMBERS = 10**9

_MAX_DIGITS_LOST = 8
"""To the distance of the inputs from 0, for the sake of the shortest weights."""


@dataclass(frozen=True)
class Features:
    """A feature transform. The monomials are x1, x2, x1^2, x1 x2, x2^2, ... with no constant."""

    degree: int
    own: Callable[[Floats], ArrayLike] | None = None
    """The user's own function of the inputs, which is applied before the monomials are taken."""
    center: Floats | None = None
    """If given, the monomials are those of x - center."""

    def __call__(self, X: Matrix) -> Matrix:
        """The features of one sample or of many. The last axis of ``X`` holds the coordinates."""
        return self.powers(self.before_powers(X))

    def powers(self, X: Matrix) -> Matrix:
        """The monomials of these columns."""
        if self.degree == 1:
            return X
        axes = (X if self.center is None else X - self.center).transpose(-1, *range(X.ndim - 1))
        monomials = _monomials(len(axes), self.degree)
        if len(monomials) * math.prod(X.shape[:-1]) > MAX_NUMBERS:
            raise TooLargeError(
                f"{len(monomials):,} features of these inputs are over {MAX_NUMBERS:,} numbers"
            )
        columns = np.empty((len(monomials), *X.shape[:-1]))
        with np.errstate(over="ignore", invalid="ignore"):
            for (*others, last), index in monomials.items():  # An earlier monomial times one axis.
                earlier = columns[monomials[tuple(others)]] if others else 1
                np.multiply(earlier, axes[last], out=columns[index])
        return columns.transpose(*range(1, X.ndim), 0)

    def before_powers(self, X: Matrix) -> Matrix:
        """The user's own features, or else the inputs. Only untransformed inputs stay sparse."""
        if self.own is None:
            return X if self.degree == 1 else dense(X, "a degree other than 1")
        X = dense(X, "a function of features")
        if not callable(self.own):
            raise InputError(f"features must be a function of X, not {quote(self.own)}")
        rows = X.reshape(-1, X.shape[-1])
        made = self.own(rows)
        with input_errors():
            table = np.column_stack(made) if isinstance(made, list | tuple) else np.asarray(made)
            table = np.asarray(table, np.float64)
        if table.ndim not in (1, 2) or len(table) != len(rows) or not np.isfinite(table).all():
            raise InputError("features must give a list of columns, or a row for each input, all finite")
        return table.reshape(*X.shape[:-1], -1)

    def centered_on(self, columns: Matrix) -> "Features":
        """The same polynomials, about the middle of each column that lies on one side of 0.

        Far from 0, the powers of a column are too alike for floats to tell apart. But centring changes
        which weights are the shortest. So with more weights than examples, it is done only where the
        powers that the fit needs would lose too many digits.
        """
        if self.degree < 2:
            return self
        low, high = columns.min(axis=0), columns.max(axis=0)
        center = np.where((low > 0) | (high < 0), low / 2 + high / 2, 0)
        is_determined = len(columns) > len(_monomials(len(center), self.degree))
        half_widths = np.where(high > low, high / 2 - low / 2, np.inf)
        digits_per_power = np.log10((np.abs(center) / half_widths).max(initial=1))
        loses_digits = digits_per_power * min(self.degree, len(columns) - 1) > _MAX_DIGITS_LOST
        should_center = center.any() and (is_determined or loses_digits)
        return Features(self.degree, self.own, center) if should_center else self

    def about_zero(self, weights: Floats) -> Floats:
        """Turn rows of weights for the powers of x - center into weights for the powers of x.

        The bias is first. By the binomial theorem, (x - c)^p holds C(p, q) (-c)^(p - q) times x^q.
        """
        if self.center is None:
            return weights
        monomials = [(), *_monomials(len(self.center), self.degree)]
        change_of_basis = np.ones((1, 1))
        for axis, center in enumerate(self.center):
            q = np.array([monomial.count(axis) for monomial in monomials])
            p = q[:, None]
            change_of_basis = change_of_basis * comb(p, q) * (-center) ** np.maximum(p - q, 0)
        return weights @ change_of_basis


@lru_cache(maxsize=64)
def _monomials(dim: int, degree: int) -> dict[tuple[int, ...], int]:
    """Each monomial, as the axes that it multiplies, with its index among the features."""
    if (count := math.comb(dim + degree, degree) - 1) > MAX_FEATURES:
        raise TooLargeError(f"degree {degree} gives {count:,} features here; the limit is {MAX_FEATURES:,}")
    every = (axes for size in range(degree) for axes in combinations_with_replacement(range(dim), size + 1))
    return {axes: index for index, axes in enumerate(every)}
