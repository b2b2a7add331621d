"""The decision stump: the rule h(x) = s sign(x_i - theta) with the least error on the examples.

1. For each feature i, sort the examples by x_i.
2. Start with theta below them all. The rule with s = +1 is then wrong on just the negative examples.
3. Move theta past one example at a time. Only that example's prediction changes, so the error changes
   by its weight. The rule with s = -1 is wrong exactly where this one is right.
4. Keep the i, theta and s with the least error.

That takes O(d N log N) steps. The estimator is in ``classifier.py``.
Source: Shalev-Shwartz and Ben-David, *Understanding Machine Learning*, 2014, the chapter on boosting.
"""

import numpy as np

from simulations.learners.stump.sorting import argsort_rows
from theory.support.arrays import Array, Floats
from theory.support.compiling import inline, kernel_if_large

TIE_TOLERANCE = 1e-12
"""Errors that differ by less than this fraction of the total weight count as equal."""


@inline
def sweep(x: Floats, order: Array, votes: Floats, negative_weight: float, errors: Floats) -> None:
    """Set ``errors[k]`` to the error of the rule that says -1 on the k smallest x, and +1 on the rest.

    An example's vote is its label times its weight. Where no threshold gives that rule, the error is NaN.
    """
    error = negative_weight
    previous = -np.inf
    for k in range(len(x)):
        row = order[k]
        errors[k] = error if x[row] > previous else np.nan  # No threshold parts equal inputs.
        error += votes[row]  # A positive example becomes a mistake, and a negative one ceases to be one.
        previous = x[row]


def best_cuts(columns: Floats, votes: Floats, tie_breakers: Floats) -> tuple[Array, Floats, Floats]:
    """The best stump on each of the samples ``columns[sample, feature, example]``.

    It gives the features, the signs, and the two inputs between which each threshold lies. Those are NaN
    for a constant rule. A sample's tie breaker, from 0 to 1, picks among equally good stumps.
    """
    return _best_cuts(columns, argsort_rows(columns), votes, tie_breakers)


@kernel_if_large(lambda columns, *_: 2 * columns.size)
def _best_cuts(
    columns: Floats, orders: Array, votes: Floats, tie_breakers: Floats
) -> tuple[Array, Floats, Floats]:
    count, dim, n = columns.shape
    features = np.empty(count, np.int64)
    signs = np.empty(count)
    gaps = np.full((2, count), np.nan)
    errors = np.empty((dim, n))
    tied = np.empty(dim * n + 1, np.int64)
    for sample in range(count):
        total_weight = negative_weight = 0.0
        for row in range(n):
            total_weight += abs(votes[sample, row])
            negative_weight += max(-votes[sample, row], 0.0)
        for feature in range(dim):
            x = columns[sample, feature]
            sweep(x, orders[sample, feature], votes[sample], negative_weight, errors[feature])
            if feature > 0:
                errors[feature, 0] = np.nan  # The constant rules count only once.

        feature, k = divmod(_pick_best(errors, total_weight, tie_breakers[sample], tied), n)
        features[sample] = feature
        signs[sample] = -1.0 if errors[feature, k] > total_weight / 2 else 1.0
        if k > 0:
            gaps[0, sample] = columns[sample, feature, orders[sample, feature, k - 1]]
            gaps[1, sample] = columns[sample, feature, orders[sample, feature, k]]
    return features, signs, gaps


@inline
def _pick_best(errors: Floats, total_weight: float, tie_breaker: float, tied: Array) -> int:
    """The flat index of a cut whose better sign has the least error. ``tied`` is room for the candidates.

    That is the error farthest from half the total weight. A comparison with NaN is false.
    """
    dim, n = errors.shape
    farthest = 0.0
    for feature in range(dim):
        for k in range(n):
            distance = abs(errors[feature, k] - total_weight / 2)
            farthest = distance if distance > farthest else farthest
    ties = 0
    for feature in range(dim):
        for k in range(n):
            tied[ties] = feature * n + k
            ties += abs(errors[feature, k] - total_weight / 2) >= farthest - TIE_TOLERANCE * total_weight
    return int(tied[int(tie_breaker * ties)])
