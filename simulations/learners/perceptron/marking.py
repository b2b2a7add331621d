"""Find all the misclassified examples at once, fast.

In NumPy, this module would be ``marks = y * (X @ w) <= 0`` and ``np.flatnonzero(marks)[nth]``. The
experiments spend most of their time here, so the loops are laid out for the processor's vector
instructions. A score is added up in the same order as in ``examples.score``, so the two agree to the bit.
"""

from typing import Any

import numpy as np

from simulations.learners.perceptron.examples import Workspace, is_mistake, score
from simulations.learners.perceptron.jit import dense_or_sparse, inline
from theory.support.arrays import Array, Floats
from theory.support.compiling import each, summed

_AXES_PER_PASS = 4
_ROWS_PER_VECTOR = 16
_ONE_IN_EACH_BYTE = np.uint64(0x0101010101010101)


def new_workspace(n: int, dim: int) -> Workspace:
    """For ``n`` examples of ``dim`` dense inputs, each rounded up so that no loop has a remainder."""
    rows = n + -n % _ROWS_PER_VECTOR
    axes = 2 if dim in (1, 2) else dim + -dim % _AXES_PER_PASS
    marks = np.zeros(rows, np.uint8)
    return Workspace(
        np.zeros((axes, rows)), np.full(rows, np.nan), np.empty(rows), marks, marks.view(np.uint64)
    )


def _load_dense(X: Any, y: Floats, workspace: Workspace) -> None:
    for row in each(min(len(y), len(workspace.labels))):
        workspace.labels[row] = y[row]
        for axis in range(X.shape[1]):
            workspace.columns[axis, row] = X[row, axis]


def _load_sparse(X: Any, y: Floats, workspace: Workspace) -> None:
    """Sparse inputs are read where they are."""


load = dense_or_sparse(_load_dense, _load_sparse)
"""Copy a sample into the workspace, unless that has no rows."""


def _mark_dense(X: Any, y: Floats, w: Floats, zero_is_mistake: bool, workspace: Workspace) -> int:
    """Each pass over the rows adds four axes to the scores. The last also adds the bias, and marks."""
    columns, labels, partial_scores, marks, _ = workspace
    last_pass = max(len(columns) - _AXES_PER_PASS, 0)
    for axis in range(0, last_pass, _AXES_PER_PASS):
        weights = _four_weights(w, axis)
        for row in each(len(labels)):
            partial_scores[row] = _add_four(partial_scores, weights, columns, axis, row)
    weights = _four_weights(w, last_pass)
    bias = w[0]
    count = 0
    for row in each(len(labels)):
        total = _add_four(partial_scores, weights, columns, last_pass, row) + bias
        marks[row] = mistake = is_mistake(total, labels[row], zero_is_mistake)
        count += summed(mistake)
    return count


def _mark_sparse(X: Any, y: Floats, w: Floats, zero_is_mistake: bool, workspace: Workspace) -> int:
    count = 0
    for row in range(len(y)):
        workspace.marks[row] = mistake = is_mistake(score(X, row, w), y[row], zero_is_mistake)
        count += mistake
    return count


mark = dense_or_sparse(_mark_dense, _mark_sparse)
"""Fill in the marks of the sample that was loaded, and count them."""


@inline
def _four_weights(w: Floats, axis: int) -> tuple[float, float, float, float]:
    """Past the last axis the columns hold zeros or are skipped, so any weight will do there."""
    last = len(w) - 1
    return w[axis + 1], w[min(axis + 2, last)], w[min(axis + 3, last)], w[min(axis + 4, last)]


@inline
def _add_four(partial_scores: Floats, weights: Any, columns: Floats, axis: int, row: int) -> Any:
    total = partial_scores[row] if axis else -0.0  # The compiler drops an addition of -0.0, but not of 0.0.
    total = total + weights[0] * columns[axis, row] + weights[1] * columns[axis + 1, row]
    if len(columns) == 2:  # Points of the plane, as in most experiments, need only half a pass.
        return total
    return total + weights[2] * columns[axis + 2, row] + weights[3] * columns[axis + 3, row]


@inline
def nth_mark(words: Array, nth: int) -> int:
    """``np.flatnonzero(marks)[nth]``, eight marks at a time. The first mark of a word is its lowest byte."""
    word = 0
    while nth >= _byte_sum(words[word]):
        nth -= _byte_sum(words[word])
        word += 1
    # Each byte of the product counts the marks up to it, plus 127 - nth. So from the nth mark on,
    # the bytes are 128 or more, which sets their top bits.
    counts = (words[word] + np.uint64(127 - nth)) * _ONE_IN_EACH_BYTE
    top_bits = (counts >> np.uint64(7)) & _ONE_IN_EACH_BYTE
    return int(8 * word + 8 - _byte_sum(top_bits))


@inline
def _byte_sum(word: np.uint64) -> Any:
    """The multiplication adds up all eight bytes in the highest."""
    return np.int64((word * _ONE_IN_EACH_BYTE) >> np.uint64(56))
