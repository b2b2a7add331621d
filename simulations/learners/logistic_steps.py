"""Stochastic gradient descent for logistic regression: one example a step, compiled."""

from collections.abc import Iterator

import numpy as np

from simulations.learners import step_rules
from simulations.learners.base import Codes, refuse_long_trace
from simulations.learners.logistic_loss import LogisticLoss
from theory import progress
from theory.arrays import Floats
from theory.compiling import inline, kernel

_downhill = inline(step_rules.downhill)


def stochastic_descent(
    loss: LogisticLoss,
    epochs: Iterator[Codes],
    weights: Floats,
    rate: float,
    tol: float,
    max_steps: int,
    keep_trace: bool,
) -> tuple[Floats, int, str]:
    """The path (or only its end), the steps taken and the ending. ``weights`` starts it, and changes."""
    inputs, n = np.ascontiguousarray(loss.inputs), len(loss.labels)
    problem = inputs, loss.labels, loss.shares * n, 2 * loss.ridge**2, loss.squared, rate, tol
    anchor, path, steps, ending = weights.copy(), [weights[None].copy()], 0, "cap"
    for stretch in _stretches(epochs, 1 + 10**7 // weights.size):
        if not len(rows := stretch[: max_steps - steps]):
            break
        refuse_long_trace(keep_trace * (steps + len(rows)) * weights.size)
        trace = np.empty((keep_trace * len(rows), *weights.shape))
        taken, settled = _take_steps(weights, anchor, trace, *problem, rows, steps)
        if not np.abs(weights).max() < step_rules.MAX_WEIGHT:
            ending = "diverged"
            break
        path = [*path, trace[:taken]] if keep_trace else [weights[None].copy()]
        steps += taken
        if settled:
            ending = "converged"
            break
        if steps * weights.size > 10**7:
            progress.report("Fitting", steps / max_steps)
    return np.concatenate(path), steps, ending


def _stretches(epochs: Iterator[Codes], longest: int) -> Iterator[Codes]:
    """The rows to step on, in pieces that are soon done."""
    for block in epochs:
        for start in range(0, block.size, longest):
            yield block.ravel()[start : start + longest]


@kernel
def _take_steps(
    weights: Floats,
    anchor: Floats,
    trace: Floats,
    inputs: Floats,
    labels: Codes,
    emphasis: Floats,
    decay: Floats,
    squared: bool,
    rate: float,
    tol: float,
    rows: Codes,
    steps_before: int,
) -> tuple[int, bool]:
    """Step on these rows in turn. Return how many were used, and whether an epoch moved w under ``tol``.

    ``weights`` has a row for each class, but none for the first of two, whose score is 0. ``anchor`` holds
    the weights as the epoch began. Both change in place. ``trace`` is filled unless it is empty.
    ``decay`` is the penalty's curvature.
    """
    (n, dim), free = inputs.shape, len(weights)
    slopes = np.empty(max(free, 2))
    first = len(slopes) - free
    left = n - steps_before % n
    for taken, row in enumerate(rows):
        slopes[0] = 0
        for k in range(free):
            slopes[first + k] = _score(weights, k, inputs, row)
        _scores_to_slopes(slopes, labels[row], squared)
        for k in range(free):
            slope = slopes[first + k] * emphasis[row]
            weights[k, 0] = _downhill(weights[k, 0], rate, slope + decay[0] * weights[k, 0])
            for j in range(dim):
                gradient = slope * inputs[row, j] + decay[j + 1] * weights[k, j + 1]
                weights[k, j + 1] = _downhill(weights[k, j + 1], rate, gradient)
            for j in range(dim + 1 if len(trace) else 0):
                trace[taken, k, j] = weights[k, j]
        left -= 1
        if left == 0:
            if _catch_up(anchor, weights) < tol:
                return taken + 1, True
            left = n
    return len(rows), False


@inline
def _score(weights: Floats, k: int, inputs: Floats, row: int) -> float:
    """Each step waits for the one before, so four sums keep the processor busier than one."""
    dim = inputs.shape[1]
    a, b, c, d = weights[k, 0], 0.0, 0.0, 0.0
    for j in range(0, dim - 3, 4):
        a += weights[k, j + 1] * inputs[row, j]
        b += weights[k, j + 2] * inputs[row, j + 1]
        c += weights[k, j + 3] * inputs[row, j + 2]
        d += weights[k, j + 4] * inputs[row, j + 3]
    for j in range(dim - dim % 4, dim):
        a += weights[k, j + 1] * inputs[row, j]
    return float(a + (b + (c + d)))


@inline
def _scores_to_slopes(z: Floats, label: int, squared: bool) -> None:
    """Replace one example's scores by the derivatives of its loss in them."""
    if len(z) == 2 and not squared:
        sign = 1 - 2 * label
        z[1] = sign / (1 + np.exp(-sign * z[1]))
        return
    top, total, mean = z[0], 0.0, 0.0
    for k in range(len(z)):
        top = max(top, z[k])
    for k in range(len(z)):
        z[k] = np.exp(z[k] - top)
        total += z[k]
    for k in range(len(z)):
        z[k] /= total
        mean += z[k] * (z[k] - (k == label))
    for k in range(len(z)):
        miss = z[k] - (k == label)
        z[k] = z[k] * (miss - mean) if squared else miss


@inline
def _catch_up(anchor: Floats, weights: Floats) -> float:
    """Move the anchor to the weights, and say how far that was."""
    squares = 0.0
    for k in range(weights.shape[0]):
        for j in range(weights.shape[1]):
            squares += (weights[k, j] - anchor[k, j]) ** 2
            anchor[k, j] = weights[k, j]
    return float(np.sqrt(squares))
