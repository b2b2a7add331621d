"""Solving (L + diag(shift)) x = b for a graph's Laplacian L, by conjugate gradients and multigrid.

Averaging over neighbours moves a label one edge in each step, so it needs about n steps on n points in the
plane. Multigrid merges nodes again and again into ever coarser graphs, on which one step goes far. A
V-cycle makes a Gauss-Seidel sweep on each graph on the way down, and another on the way up. One V-cycle is
the preconditioner of conjugate gradients.

The preconditioned residual estimates the error of x, and decides when to stop. The residual itself would
not do: behind a weak edge it is small while the error is large.

Source: Notay, "An Aggregation-Based Algebraic Multigrid Method", 2010, of which this is a simpler relative.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lu_factor, lu_solve

from simulations.learners.semi_supervised.propagation import kernel
from theory.support import progress
from theory.support.arrays import Floats

COARSEST_SIZE = 200
"""A graph with at most this many nodes is solved by Gaussian elimination."""

RELATIVE_SHIFT = 1e-14
"""This share of each node's degree is added to its shift, so that the equations have exactly one solution.
It is 0 on a part of the graph that has b = 0 and is joined to the rest only by negligible edges."""

MIN_SHIFT = 1e-250
"""Keeps the diagonal positive at a node with no edge."""

OVERCORRECTION = 1.3
"""A coarse graph gives merged nodes the same correction, which is too small on average. This enlarges it."""


class Solution(NamedTuple):
    x: Floats
    steps: int
    converged: bool


def solve(
    weights: sparse.csr_array,
    shift: Floats,
    b: Floats,
    tol: float,
    max_steps: int,
    row_sums: Floats | None = None,
) -> Solution:
    """A column of x for each column of ``b``, to an estimated error of ``tol`` times its largest entry.

    If the ``row_sums`` of x are known, the last column starts from what the others leave of them.

    >>> edge = sparse.csr_array([[0.0, 1.0], [1.0, 0.0]])
    >>> solve(edge, np.ones(2), np.array([[3.0], [0.0]]), tol=1e-9, max_steps=10).x.round(9)
    array([[2.],
           [1.]])
    """
    n_nodes, n_columns = b.shape
    if not n_nodes:
        return Solution(b, 0, True)
    degrees = weights @ np.ones(n_nodes)
    finest = _Level(kernel.Edges.of(weights), degrees, shift + RELATIVE_SHIFT * degrees + MIN_SHIFT)
    solutions: list[Solution] = []
    for column in range(n_columns):
        progress.report("Propagating labels", column / n_columns)
        start = np.zeros(n_nodes)
        if row_sums is not None and column == n_columns - 1:
            start = row_sums - sum(solution.x for solution in solutions)
        solutions.append(_conjugate_gradients(finest, b[:, column], start, tol, max_steps))
    columns, steps, converged = zip(*solutions, strict=True)
    return Solution(np.column_stack(columns), max(steps), all(converged))


class _Level:
    """The matrix A = L + diag(shift) of one graph, with the ``coarser`` level below it."""

    def __init__(self, graph: kernel.Edges, degrees: Floats, shift: Floats) -> None:
        size = len(shift)
        self.shift = shift
        self.diagonal = shift + degrees
        self.lower = graph.empty_like(size)
        kernel.lower_triangle(graph, self.lower)
        if size <= COARSEST_SIZE:
            # Each row is divided by its diagonal entry, since degrees may differ by many orders of magnitude.
            self.lu = lu_factor(np.eye(size) - graph.dense() / self.diagonal[:, None], check_finite=False)
            return
        self.groups = np.full(size, -1)
        kernel.aggregate(graph, self.groups)
        coarse_shift = self._sum_by_group(shift)
        coarse_graph = graph.empty_like(len(coarse_shift))
        coarse_degrees = np.zeros(len(coarse_shift))
        kernel.coarsen(graph, self.groups, self.groups.argsort(kind="stable"), coarse_graph, coarse_degrees)
        self.coarser = _Level(coarse_graph, coarse_degrees, coarse_shift)

    def _sum_by_group(self, values: Floats) -> Floats:
        return np.asarray(np.bincount(self.groups, values), dtype=float)

    def multiply(self, x: Floats) -> Floats:
        """A x."""
        product = self.shift * x
        kernel.add_laplacian_product(self.lower, x, product)
        return product

    def v_cycle(self, b: Floats) -> Floats:
        """An approximate solution of A x = b.

        The two sweeps run in opposite directions, since conjugate gradients need a symmetric preconditioner.
        """
        if len(b) <= COARSEST_SIZE:
            return np.asarray(lu_solve(self.lu, b / self.diagonal, check_finite=False))
        x = np.zeros(len(b))
        residual = np.zeros(len(b))
        kernel.gauss_seidel(self.lower, self.diagonal, b, x, residual, False)  # A forward sweep.
        correction = OVERCORRECTION * self.coarser.v_cycle(self._sum_by_group(residual))
        x += correction[self.groups]
        kernel.gauss_seidel(self.lower, self.diagonal, b, x, np.zeros(len(b)), True)  # A backward sweep.
        return x


def _conjugate_gradients(A: _Level, b: Floats, x: Floats, tol: float, max_steps: int) -> Solution:
    """Preconditioned conjugate gradients, from ``x``. SciPy's can stop only on the residual."""
    residual = b - A.multiply(x)
    direction = np.zeros(len(b))
    previous_rho = 1.0
    for step in range(max_steps + 1):
        error = A.v_cycle(residual)
        converged = np.abs(error).max() <= tol * np.abs(x).max()
        if converged or step == max_steps:
            break
        rho = float(residual @ error)
        direction = error + rho / previous_rho * direction
        product = A.multiply(direction)
        curvature = direction @ product
        if not curvature > 0:
            break
        step_size = rho / curvature
        x += step_size * direction
        residual -= step_size * product
        previous_rho = rho
    return Solution(x, step, bool(converged))
