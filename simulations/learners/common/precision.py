"""Inputs that were rounded to float32 or float16, and the dependence between columns that this hides.

A column that is the sum of two others is so only to about 7 digits in float32. To a learner that works
in float64, the rounding error looks like one more feature, which it fits with enormous weights.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from simulations.learners.common.matrices import Matrix, is_sparse
from theory.support.arrays import Floats

TOLERANCES = {24: 1e-6, 11: 1e-3}
"""The relative error that a few operations leave, by the significant bits of a float32 and a float16."""

_ROWS_INSPECTED = 1000

_MAX_ROUNDED_CONSTANTS = 8
"""A constant that was computed in a short float takes no more distinct values than this."""


def restore_dependence(X: Matrix, has_bias: bool = True, penalty: float = 0) -> Matrix:
    """Make columns that are linearly dependent up to their rounding exactly so.

    Mostly this returns X itself. Otherwise it returns a copy, in which rounded numbers have moved by about
    their rounding error. With ``has_bias``, a constant may be part of the dependence. A large enough
    ``penalty`` on ``|w|^2``, beside a loss summed over the rows, already keeps such errors from being fitted.

    >>> X = np.random.default_rng(0).random((50, 2), np.float32)
    >>> X = np.column_stack([X, X @ np.float32([0.3, 0.7])]).astype(float)
    >>> restored = restore_dependence(X, has_bias=False)
    >>> print(np.linalg.matrix_rank(X), np.linalg.matrix_rank(restored))
    3 2
    """
    if is_sparse(X) or X.shape[1] < 2:
        return X
    sample = X[:: 1 + len(X) // (_ROWS_INSPECTED + 4 * X.shape[1])]
    tolerances = column_tolerances(sample)
    if not tolerances.any():
        return X
    if penalty:
        with np.errstate(over="ignore", invalid="ignore"):
            if (len(X) * tolerances * _root_mean_square(sample) ** 2 <= penalty).all():
                return X
    if len(sample) < len(X) and _rounding_errors(sample, tolerances, has_bias) is None:
        return X
    errors = _rounding_errors(X, tolerances, has_bias)
    return X if errors is None else np.subtract(X, errors, out=errors)


def column_tolerances(X: Floats) -> Floats:
    """The relative error of each column that was rounded to a short float, and 0 for the others.

    The numbers themselves show it, whatever type holds them now: they fill the bits of a short float, and
    no more. Whole numbers and quarters can do so by chance, and count as exact. So do prices or inches in
    eighths down to 64ths, which need no more bits than a float16 has.
    """
    used_bits = np.bitwise_or.reduce(X.view(np.uint64), axis=0) | np.uint64(2**52)
    trailing_zeros = np.bitwise_count(~used_bits & (used_bits - np.uint64(1)))
    significant_bits = 53 - trailing_zeros
    tolerances = np.zeros(X.shape[1])
    for bits, tolerance in TOLERANCES.items():
        tolerances[(bits - 3 <= significant_bits) & (significant_bits <= bits)] = tolerance
    # The first rows already show that most columns are not exact.
    suspects = np.flatnonzero(tolerances)
    for rows in X[:8], X[:: 1 + len(X) // _ROWS_INSPECTED]:
        values = rows[:, suspects]
        is_float16 = significant_bits[suspects] < 21
        with np.errstate(over="ignore"):
            parts = values * np.where(is_float16, 64, 4)
        is_exact = (np.rint(parts) == parts) & (is_float16 | (np.abs(values) <= 2**24))
        suspects = suspects[is_exact.all(axis=0)]
    tolerances[suspects] = 0
    return tolerances


def _rounding_errors(X: Floats, tolerances: Floats, has_bias: bool) -> Floats | None:
    """The part of the rounded columns that nothing but rounding explains, or None if there is none."""
    sizes = np.abs(X).max(axis=0)
    scaled = X / np.where(sizes > 0, sizes, 1)
    noise = tolerances * _root_mean_square(scaled)
    if has_bias:
        scaled -= scaled[0].copy()
        scaled -= scaled.mean(axis=0)
    spreads = _root_mean_square(scaled)
    # A column far from 0 may vary by little more than its rounding. It is noise only if it is a constant.
    for column in np.flatnonzero(noise > spreads / 10):
        if not spreads[column] or len(np.unique(X[:, column])) > _MAX_ROUNDED_CONSTANTS:
            noise[column] = spreads[column] / 10
    is_rounded = noise > 0
    if not is_rounded.any():
        return None

    # Keep what the exact columns do not explain, in units of each column's rounding error.
    if not is_rounded.all():
        exact = linalg.orth(scaled[:, ~is_rounded])
        scaled -= exact @ (exact.T @ scaled)
    scaled /= np.where(is_rounded, noise, np.inf)
    errors = _noise_components(scaled, is_rounded, has_bias)
    if errors is not None:
        errors *= noise * sizes
    return errors


def _noise_components(X: Floats, is_used: NDArray[np.bool_], is_centered: bool) -> Floats | None:
    """The sum of the principal components that errors of size 1 in the used columns could explain."""
    n = len(X)
    dim = int(is_used.sum())
    is_tall = n > dim
    gram = (X.T @ X)[np.ix_(is_used, is_used)] if is_tall else X @ X.T
    if is_centered and not is_tall:  # Centring left nothing along (1, ..., 1), which is no dependence.
        gram += 2 * dim / n
    excess = gram - max(n, dim) * np.eye(len(gram))
    _, is_indefinite = linalg.lapack.dpotrf(excess)
    if not is_indefinite:
        return None
    variances, axes = np.linalg.eigh(excess)
    axes = axes[:, variances <= 0]
    if not is_tall:
        return np.asarray(axes @ (axes.T @ X))
    directions = np.zeros((X.shape[1], axes.shape[1]))
    directions[is_used] = axes
    return np.asarray(X @ directions @ directions.T)


def _root_mean_square(X: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", X, X) / len(X)))
