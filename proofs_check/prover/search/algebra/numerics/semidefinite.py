"""A positive semidefinite solution of linear equations, in floats, by a primal-dual interior-point method.

Helmberg, Rendl, Vanderbei and Wolkowicz, "An interior-point method for semidefinite programming", 1996.
"""

import numpy as np

from proofs_check.prover.checker import Budget
from proofs_check.prover.search.algebra.numerics.points import Floats

MAX_STEPS = 45
CENTERING = 0.25
SOLVED = 1e-13
NEARLY_SOLVED = 1e-7


def semidefinite_solution(matrices: Floats, targets: Floats, budget: Budget) -> Floats | None:
    """A matrix of the greatest rank whose inner products with the symmetric ``matrices`` are the targets."""
    size = matrices.shape[1]
    left, singular, rows = np.linalg.svd(matrices.reshape(len(matrices), -1), full_matrices=False)
    rank = np.count_nonzero(singular > 1e-10 * singular[0])
    if np.linalg.norm(targets - left[:, :rank] @ (targets @ left[:, :rank])) > NEARLY_SOLVED:
        return None
    rows, targets = rows[:rank], targets @ left[:, :rank] / singular[:rank]
    primal, dual = 10 * np.eye(size), np.eye(size)
    best, least = None, NEARLY_SOLVED
    for _ in range(MAX_STEPS):
        budget.poll()
        try:
            primal, dual = _newton_step(rows, targets, primal, dual)
        except (np.linalg.LinAlgError, ValueError):  # Rounding has left the cone, or has overflowed.
            break
        error = np.linalg.norm(rows @ primal.ravel() - targets)
        if error < least:
            best, least = primal, float(error)
        if error < SOLVED:
            break
    return best


def _newton_step(rows: Floats, targets: Floats, primal: Floats, dual: Floats) -> tuple[Floats, Floats]:
    """Towards a primal that solves the equations, a dual in the span of the rows, and a smaller product."""
    size = len(primal)
    inverse = np.linalg.inv(dual)
    centre = CENTERING * np.sum(primal * dual) / size * inverse
    images = (primal @ rows.reshape(-1, size, size) @ inverse).reshape(rows.shape)
    multipliers = np.linalg.solve(rows @ images.T, rows @ (centre + primal).ravel() - targets)
    new_dual = (multipliers @ rows).reshape(size, size)
    change = centre - primal @ new_dual @ inverse
    return _moved(primal, (change + change.T) / 2), _moved(dual, new_dual - dual)


def _moved(matrix: Floats, change: Floats) -> Floats:
    """By as much of the change as keeps it well inside the positive definite matrices."""
    whitening = np.linalg.inv(np.linalg.cholesky(matrix))
    shrinking = -np.linalg.eigvalsh(whitening @ change @ whitening.T)[0]
    return matrix + change * (0.9 / shrinking if shrinking > 0.9 else 1)
