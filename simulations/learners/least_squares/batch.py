"""Least squares on many small samples at once, as the experiments need it."""

import numpy as np

from simulations.learners.least_squares import kernel
from simulations.learners.least_squares.problem import Bias, RegressionProblem
from simulations.learners.least_squares.svd import RidgeSVD
from theory.support.arrays import Floats

MAX_BATCHED_NUMBERS = 6000
"""A problem with more numbers than this is solved as quickly by itself."""


def solve(X: Floats, y: Floats, penalty: float, bias: Bias) -> Floats:
    """A row of weights for each sample of ``X[sample, example, feature]`` and ``y[sample, example]``."""
    n_samples, n, dim = X.shape
    n_weights = dim + 1
    weights = np.full((n_samples, n_weights), np.nan)
    if (n + n_weights) * n_weights <= MAX_BATCHED_NUMBERS:
        penalties = np.full(n_weights, penalty)
        if bias != "penalized":
            penalties[0] = 0
        columns = np.ascontiguousarray(X.transpose(2, 0, 1))
        weights = kernel.solve(columns, y, penalties, bias != "absent").T
    for sample in np.flatnonzero(np.isnan(weights[:, -1])):  # Too large, or with dependent columns.
        problem = RegressionProblem(X[sample], y[sample, :, None], bias)
        weights[sample] = RidgeSVD.of(problem).weights(np.array([penalty]))
    return weights
