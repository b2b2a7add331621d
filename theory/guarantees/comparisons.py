"""Guarantees that set things side by side: the parts of a test set, or two models."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from theory.guarantees.limits import certify
from theory.guarantees.losses import LossRange, number_labels, read_losses
from theory.guarantees.methods import read_delta
from theory.guarantees.results import Difference, Guarantees
from theory.support import arguments, progress
from theory.support.errors import InputError, TooLargeError
from theory.support.numbers import Number

MAX_PARTS = 10_000


def certify_each(
    losses: ArrayLike,
    by: ArrayLike,
    *,
    loss_range: LossRange = (0, 1),
    delta: Number = 0.05,
    groups: ArrayLike | None = None,
    **options: Any,
) -> Guarantees:
    """Give a limit on E_out within each class, or each other part of a test set.

    Each of K parts gets ``delta / K``, so by the union bound all the limits hold at once.

    Parameters
    ----------
    losses : array_like of shape (n,)
        Each example's loss, or whether the model got it wrong.
    by : array_like of shape (n,)
        Each example's class, region or other part.
    loss_range : pair of float, default (0, 1)
        The least and the largest loss that any example can have.
    delta : float, default 0.05
        The probability that any of the limits fails, at most 0.5.
    groups : array_like of shape (n,), optional
        As for :func:`certify`.
    **options : object
        ``m``, ``two_sided`` and ``anytime``, as for :func:`certify`. With ``anytime``, every part must be
        there from the first look.

    Returns
    -------
    Guarantees
        A dict from each part to its guarantee, which prints as a table.

    See Also
    --------
    certify : One limit for all the examples.

    Examples
    --------
    >>> from theory import certify_each
    >>> certify_each([0, 0, 1, 0] * 50, by=["cat", "dog"] * 100)
    part  n    observed  guarantee
    cat   100  0.5       E_out <= 0.601679
    dog   100  0         E_out <= 0.0362167
    All hold at once, except with probability 0.05.
    ...
    """
    values = read_losses(losses, *arguments.loss_range(loss_range))
    n = len(values)
    parts, codes = number_labels(by, n, "by")
    if len(parts) > MAX_PARTS:
        raise TooLargeError(f"by has over {MAX_PARTS:,} different parts")
    group_codes = None if groups is None else number_labels(groups, n, "groups")[1]
    risk = read_delta(delta) / len(parts)
    found = Guarantees()
    rows_by_part = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    for part, rows in zip(parts, rows_by_part, strict=True):
        progress.report("Certifying parts", len(found) / len(parts))
        own_groups = None if group_codes is None else group_codes[rows]
        found[part] = certify(
            losses=values[rows], loss_range=loss_range, delta=risk, groups=own_groups, **options
        )
    return found


def certify_difference(
    losses_a: ArrayLike,
    losses_b: ArrayLike,
    *,
    loss_range: LossRange = (0, 1),
    delta: Number = 0.05,
    m: Number = 1,
    groups: ArrayLike | None = None,
    anytime: bool = False,
) -> Difference:
    """Give an interval for E_out(a) - E_out(b), from two models' losses on the same test set.

    It bounds the mean of each example's difference, so it is narrow where the models mostly agree. For
    errors of 0 and 1, it leaves out 0 when the exact form of McNemar's test [1]_ does.

    Parameters
    ----------
    losses_a, losses_b : array_like of shape (n,)
        Each model's loss on each example, or whether it got it wrong, in the same order.
    loss_range : pair of float, default (0, 1)
        The least and the largest loss that any example can have.
    delta : float, default 0.05
        The probability that the interval misses, at most 0.5.
    m : int, default 1
        The number of pairs that were compared on these examples.
    groups : array_like of shape (n,), optional
        As for :func:`certify`.
    anytime : bool, default False
        Whether the interval is to hold however often it is asked for, as the test set grows.

    Returns
    -------
    Difference
        The interval from ``low`` to ``high``, and which model is ``better``.

    See Also
    --------
    examples_to_compare : How many examples it takes.

    References
    ----------
    .. [1] Q. McNemar, "Note on the sampling error of the difference between correlated proportions or
       percentages", Psychometrika, 1947.

    Examples
    --------
    >>> from theory import certify_difference
    >>> found = certify_difference([0, 0, 0, 1, 0] * 200, [0, 0, 1, 1, 0] * 200)
    >>> found.better, found.low < -0.2 < found.high < -0.15
    ('a', True)
    """
    least, most = arguments.loss_range(loss_range)
    a = read_losses(losses_a, least, most, "losses_a")
    b = read_losses(losses_b, least, most, "losses_b")
    if len(a) != len(b):
        raise InputError(f"the models need the same examples, but have {len(a):,} and {len(b):,} losses")
    width = most - least
    found = certify(
        losses=(a - b).clip(-float(width), float(width)),
        loss_range=(-width, width),
        delta=delta,
        m=m,
        groups=groups,
        two_sided=True,
        anytime=anytime,
    )
    return Difference(
        n=found.n,
        observed=found.observed,
        delta=found.delta,
        low=found.low,
        high=found.high,
        method=found.method,
        assumes=found.assumes.replace("the model", "the models"),
    )
