"""The loss of logistic regression, and its first two derivatives.

Class k has probability exp(z_k) / sum exp(z_j). Adding one number to every score changes nothing, so
K classes need only K - 1 rows of weights. A fixed matrix of contrasts turns those into the K scores.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy.linalg import helmert

from simulations.learners.base import Codes
from theory.arrays import Floats

_BLOCK = 125_000
"""So many inputs stay in the cache from their scores to their gradient."""

_MAX_LOG_ODDS = 700.0
"""Past this, exp would soon overflow, and ln(1 + e^z) has long been z."""


def contrasts(classes: int) -> Floats:
    """Two classes score 0 and w.x. More share orthonormal columns, which keep lengths and so the penalty."""
    return np.array([[0.0], [1.0]]) if classes <= 2 else np.ascontiguousarray(helmert(classes).T)


class Fit(NamedTuple):
    """How some weights do."""

    weights: Floats
    value: float
    gradient: Floats
    scores: Floats
    """A row for each row of weights, and a column for each example."""
    errors: Floats


class _Block(NamedTuple):
    """Some consecutive examples."""

    rows: slice
    lead: Floats | None
    """None if the inputs include it."""
    inputs: Floats
    labels: Codes
    shares: Floats
    signs: Floats
    """Of two classes, +1 for the first. Times the score, that gives the log odds against the label."""

    def scores(self, weights: Floats) -> Floats:
        if self.lead is None:
            return weights @ self.inputs.T
        # Long rows stream from memory faster one by one than in a matrix product.
        by_row = len(weights) == 1 and self.inputs.shape[1] >= 32 and self.inputs.flags.c_contiguous
        sums = np.vecdot(self.inputs, weights[0, 1:]) if by_row else weights[:, 1:] @ self.inputs.T
        return np.asarray(weights[:, :1] * self.lead + sums)

    def add_gradient(self, gradient: Floats, slopes: Floats) -> None:
        """From the slopes of the examples' errors in their scores, which are overwritten."""
        slopes *= self.shares
        if self.lead is None:
            gradient += slopes @ self.inputs
        else:
            gradient[:, 0] += slopes @ self.lead
            gradient[:, 1:] += slopes @ self.inputs


@dataclass(frozen=True)
class LogisticLoss:
    """The mean of -ln p(y | x), or of half the squared distance from p to the label, plus |ridge w|^2."""

    lead: Floats
    """The first column of the inputs, apart so that a column of ones needs no copy of the others."""
    inputs: Floats
    labels: Codes
    shares: Floats
    """The weights of the examples, which add up to 1."""
    contrasts: Floats
    ridge: Floats
    """A matrix, or the diagonal of one."""
    squared: bool
    confined: bool
    """Whether the penalty ensures that a minimum exists."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.contrasts.shape[1], self.inputs.shape[1] + 1

    @cached_property
    def is_penalized(self) -> bool:
        return bool(self.ridge.any())

    @cached_property
    def design(self) -> Floats:
        return np.column_stack([self.lead, self.inputs])

    @property
    def at_zero(self) -> float:
        """The value where every class is as likely as the others."""
        classes = len(self.contrasts)
        return (1 - 1 / classes) / 2 if self.squared else math.log(classes)

    @cached_property
    def _blocks(self) -> list[_Block]:
        """A small problem is one block, copied so that each product takes a single call."""
        size, signs = max(_BLOCK // self.shape[1], 256), 1.0 - 2.0 * self.labels
        if self.inputs.size <= _BLOCK:
            return [
                _Block(slice(None), None, np.asfortranarray(self.design), self.labels, self.shares, signs)
            ]
        return [
            _Block(
                rows, self.lead[rows], self.inputs[rows], self.labels[rows], self.shares[rows], signs[rows]
            )
            for rows in (slice(start, start + size) for start in range(0, len(signs), size))
        ]

    def of_rows(self, rows: Codes) -> "LogisticLoss":
        shares = self.shares[rows] / self.shares[rows].sum()
        return replace(
            self, lead=self.lead[rows], inputs=self.inputs[rows], labels=self.labels[rows], shares=shares
        )

    def at(self, weights: Floats) -> Fit:
        scores, errors = np.empty((len(weights), len(self.labels))), np.empty(len(self.labels))
        gradient = self.gradient(weights, scores, errors)
        return Fit(weights, float(errors @ self.shares) + self._penalty(weights)[0], gradient, scores, errors)

    def gradient(self, weights: Floats, scores: Floats | None = None, errors: Floats | None = None) -> Floats:
        """The mean of (p - y) x. Squared error multiplies it by the slope of p.

        The same pass fills in ``scores`` and ``errors``, if they are given.
        """
        gradient = self._penalty(weights)[1]
        slopes_of = self._sigmoid_slopes if len(weights) == 1 else self._softmax_slopes
        for block in self._blocks:
            own = block.scores(weights)
            if scores is not None:
                scores[:, block.rows] = own
            block.add_gradient(
                gradient, slopes_of(own, block, None if errors is None else errors[block.rows])
            )
        return gradient

    def hessian(self, scores: Floats) -> Floats:
        """Of the cross entropy: the mean of x x' times the covariance of the contrasts under p."""
        if len(scores) == 1:
            return self.gram(self.curvatures(scores))
        (rows, columns), (p, _) = self.shape, _softmax(self.contrasts @ scores)
        means, blocks = self.contrasts.T @ p, np.empty((rows, columns, rows, columns))
        for i, j in combinations_with_replacement(range(rows), 2):
            first, second = (self.contrasts[:, k, None] - means[k] for k in (i, j))
            curvature = (p * first * second).sum(axis=0) * self.shares
            if i == j:
                blocks[i, :, i] = self.gram(curvature)
            else:
                blocks[i, :, j] = blocks[j, :, i] = self.design.T * curvature @ self.design
        return blocks.reshape(rows * columns, -1)

    def curvatures(self, scores: Floats) -> Floats:
        """Each example's part in the Hessian, averaged over the rows of weights."""
        if len(scores) == 1:
            return np.asarray(self.shares / (2 + 2 * np.cosh(scores[0])))
        p, _ = _softmax(self.contrasts @ scores)
        variances = (self.contrasts**2).sum(axis=1) @ p - ((self.contrasts.T @ p) ** 2).sum(axis=0)
        return np.asarray(np.maximum(variances, 0) * self.shares / len(scores))

    def gram(self, curvature: Floats) -> Floats:
        """One row of weights' own part of a Hessian: the sum of curvature * x x', and the penalty's."""
        scaled = self.design * np.sqrt(curvature)[:, None]
        return scaled.T @ scaled + self._penalty_curvature

    @cached_property
    def _penalty_curvature(self) -> Floats:
        ridge = np.diag(self.ridge) if self.ridge.ndim == 1 else self.ridge
        return 2 * ridge.T @ ridge

    def margins(self, scores: Floats) -> Floats:
        """By how much each example's own class leads each class."""
        every = self.contrasts @ scores
        return every[self.labels, np.arange(len(self.labels))] - every

    def separates(self, fit: Fit) -> bool:
        """Is every example right? The test on errors is only the quick way to a no."""
        others = len(self.contrasts) - 1
        if fit.errors.max() > np.log(others + 1):
            return False
        return bool(np.count_nonzero(self.margins(fit.scores) > 0) == others * len(self.labels))

    def _sigmoid_slopes(self, scores: Floats, block: _Block, errors: Floats | None) -> Floats:
        """Of each example's error in its score. This is the softmax of two, in fewer passes."""
        against = scores[0] * block.signs
        odds = np.exp(np.minimum(against, _MAX_LOG_ODDS))
        total = 1 + odds
        wrong = odds / total
        if errors is not None:
            errors[:] = wrong**2 if self.squared else np.maximum(np.log1p(odds), against)
        slopes: Floats = (2 * wrong**2 / total if self.squared else wrong) * block.signs
        return slopes[None]

    def _softmax_slopes(self, scores: Floats, block: _Block, errors: Floats | None) -> Floats:
        own = block.labels, np.arange(scores.shape[1])
        p, log_p = _softmax(self.contrasts @ scores)
        misses = p.copy()
        misses[own] = 0
        misses[own] = -misses.sum(axis=0)  # p - 1 would lose its digits near p = 1
        if errors is not None:
            errors[:] = (misses**2).sum(axis=0) / 2 if self.squared else -log_p[own]
        return self.contrasts.T @ (p * (misses - (p * misses).sum(axis=0)) if self.squared else misses)

    def _penalty(self, weights: Floats) -> tuple[float, Floats]:
        """Its value and its gradient."""
        if not self.is_penalized:
            return 0.0, np.zeros(weights.shape)
        times = np.multiply if self.ridge.ndim == 1 else np.matmul
        shrunk = times(weights, self.ridge.T)
        return float(np.vdot(shrunk, shrunk)), 2 * times(shrunk, self.ridge)


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """The probabilities down each column, and their logarithms."""
    lowered = scores - scores.max(axis=0)
    odds = np.exp(lowered)
    totals = odds.sum(axis=0)
    return odds / totals, lowered - np.log(totals)
