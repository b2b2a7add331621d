"""Coordinates in which the logistic loss is well conditioned, whatever the inputs' units and origins."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simulations.learners.base import Codes, with_bias
from simulations.learners.logistic_loss import LogisticLoss
from theory.arrays import Floats
from theory.errors import InputError


class Axes(NamedTuple):
    """The new inputs are ``[1, x - center] @ basis``."""

    center: Floats
    basis: Floats
    least_spread: float
    """In any direction, kept or not, as a share of the inputs' size."""


def conditioned(loss: LogisticLoss, sample: Codes | None) -> tuple[LogisticLoss, Floats]:
    """The same loss in good coordinates, and the matrix that takes its weights back.

    A ``sample`` of the rows may show that the inputs are good as they are, or be enough to find the axes.
    """
    axes = None
    inputs = loss.inputs if sample is None else loss.inputs[sample]
    if len(inputs) > inputs.shape[1] and (
        _is_tame(inputs, 1e2) if sample is None else _is_tame(inputs[::4], 1e5)
    ):
        return loss, np.eye(loss.shape[1])
    if sample is not None:
        axes = _uncorrelated(inputs, loss.ridge)
    if axes is None or axes.least_spread < 1e-6:
        axes = _uncorrelated(loss.inputs, loss.ridge)
    plain = (loss.inputs - axes.center) @ axes.basis[1:] + axes.basis[0]
    back = axes.basis.copy()
    back[0] -= axes.center @ axes.basis[1:]
    ridge = (loss.ridge[:, None] * back)[loss.ridge > 0]
    return replace(loss, lead=plain[:, 0].copy(), inputs=plain[:, 1:], ridge=ridge), back


def is_well_conditioned(matrix: Floats, limit: float) -> bool:
    """Once its diagonal is scaled to 1."""
    if not (lengths := np.sqrt(matrix.diagonal())).all():
        return False
    eigenvalues = np.linalg.eigvalsh(matrix / lengths / lengths[:, None])
    return bool(eigenvalues[0] * limit > eigenvalues[-1])


def _is_tame(inputs: Floats, limit: float) -> bool:
    design = with_bias(inputs)
    gram = design.T @ design / len(design)
    return bool((np.abs(np.log(gram.diagonal())) < np.log(10 * limit)).all()) and is_well_conditioned(
        gram, limit
    )


def _uncorrelated(inputs: Floats, ridge: Floats) -> Axes:
    """Axes along which the inputs, with the penalty as further rows, are orthonormal.

    Far examples are drawn in first, lest they squeeze the others together. No unit is under a thousandth
    of its column's centre, so a direction in which the inputs differ only by rounding is short, and goes.
    """
    n, dim = inputs.shape
    if dim > n and ridge.any():  # A penalty keeps the weights in the span of the inputs.
        span = np.linalg.qr(inputs.T)[0]
        center, basis, least = _uncorrelated(inputs @ span, ridge[: n + 1])
        return Axes(span @ center, np.vstack([basis[0], span @ basis[1:]]), least)
    center, spread = _middles(inputs[:: 1 + n // 2000])
    design = with_bias(inputs - center)
    design /= np.maximum(np.abs(design[:, 1:] / spread).max(axis=1, keepdims=True), 1)
    units = np.max([np.abs(design).max(axis=0), np.abs(np.append(0, center)) / 1000, ridge], axis=0)
    units[units == 0] = 1
    rows = design / (units * np.sqrt(n))
    if ridge.any():
        penalty = np.diag(ridge)
        penalty[0, 1:] = -ridge[0] * center
        rows = np.vstack([rows, penalty / units])
    if not np.isfinite(rows).all():
        raise InputError("the inputs are too large: their differences overflow")
    _, spreads, directions = np.linalg.svd(np.linalg.qr(rows, "r") if n > dim else rows, full_matrices=False)
    kept = spreads > 1e-11
    return Axes(center, directions[kept].T / spreads[kept] / units[:, None], spreads[-1])


def _middles(inputs: Floats) -> tuple[Floats, Floats]:
    """Each column's median and median distance from it, over its distinct values.

    So outliers do not count, nor does it matter whether an example is repeated or weighted.
    """
    values = np.sort(inputs, axis=0)
    values[1:][values[1:] == values[:-1]] = np.inf
    distinct, columns = np.isfinite(values).sum(axis=0), np.arange(values.shape[1])
    center = np.sort(values, axis=0)[(distinct - 1) // 2, columns]
    spread = np.sort(np.abs(values - center), axis=0)[distinct // 2, columns]
    return center, np.where(spread > 0, spread, np.inf)
