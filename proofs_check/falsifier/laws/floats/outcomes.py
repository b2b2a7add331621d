"""A list of outcomes for each point, and probabilities and expectations as sums over that list."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from proofs_check.falsifier.laws.floats.formulas import PreparedFormula
from proofs_check.falsifier.points import Points, count, joined, take
from proofs_check.prover.checker import Expr
from proofs_check.prover.language.floats import LogFloat

CANCELLED = 1e-11
"""An expectation that is this small beside the sizes of its terms is taken for 0."""


class Outcomes(NamedTuple):
    """The outcomes of all points, in flat arrays."""

    owner: Any
    """The index of the point that each outcome belongs to."""
    log_chance: Any
    statistics: Points


Table = tuple[Any, Points]
"""Log chances and statistics, each with a row for each point and a column for each outcome."""


def tabulated(points: Points, keys: Any, table: Callable[[Points], Table]) -> Outcomes:
    """The possible outcomes of all points. Points with the same key get their table together."""
    batches = []
    for members in _groups(keys):
        log_chance, statistics = table(take(points, members))
        rows, columns = np.nonzero(log_chance > -np.inf)
        batch = {name: np.broadcast_to(x, log_chance.shape)[rows, columns] for name, x in statistics.items()}
        batches.append(batch | {"owner": members[rows], "log_chance": log_chance[rows, columns]})
    flat = joined(batches)
    return Outcomes(flat.pop("owner"), flat.pop("log_chance"), flat)


def _groups(keys: Any) -> Iterator[Any]:
    return (np.flatnonzero(keys == key) for key in np.unique(keys))


def measure(call: Expr, points: Points, outcomes: Outcomes) -> LogFloat:
    """P or E, whichever the call asks for."""
    return (probability if call.name == "P" else expectation)(call.args[0], points, outcomes)


def probability(event: Expr, points: Points, outcomes: Outcomes) -> LogFloat:
    """P(event) at each point. It is NaN if the event is undefined at one of the point's outcomes."""
    truth = PreparedFormula(event, points, outcomes.statistics).truth(outcomes.owner, outcomes.statistics)
    counted = truth != 0
    terms = LogFloat(truth[counted], outcomes.log_chance[counted])
    return total(terms, outcomes.owner[counted], count(points))


def expectation(expr: Expr, points: Points, outcomes: Outcomes) -> LogFloat:
    """E(expr) at each point."""
    value = PreparedFormula(expr, points, outcomes.statistics).value(outcomes.owner, outcomes.statistics)
    return total(LogFloat(value.sign, value.log + outcomes.log_chance), outcomes.owner, count(points))


def total(terms: LogFloat, owner: Any, size: int) -> LogFloat:
    """The sum of each point's terms, each scaled by the largest so that nothing underflows."""
    largest = np.full(size, -np.inf)
    np.fmax.at(largest, owner, terms.log)
    sizes = np.where(terms.log == largest[owner], 1, np.exp(terms.log - largest[owner]))
    scaled = np.bincount(owner, terms.sign * sizes, size)
    scaled = np.where(abs(scaled) < CANCELLED * np.bincount(owner, sizes, size), 0, scaled)
    return LogFloat(np.sign(scaled), largest + np.log(abs(scaled)))


def nearest(comparison: Expr, points: Points, outcomes: Outcomes) -> Points:
    """For each point, the statistics of the outcome at which the comparison's sides are closest."""
    owner = outcomes.owner
    gap = PreparedFormula(comparison.gap, points, outcomes.statistics)
    distance = abs(gap.rough_value(owner, outcomes.statistics))
    least = np.full(count(points), np.inf)
    np.fmin.at(least, owner, distance)
    closest = np.flatnonzero(distance == least[owner])
    places = np.zeros(count(points), int)
    places[owner[closest]] = closest
    return take(outcomes.statistics, places)


def ragged_range(lengths: Any) -> tuple[Any, Any]:
    """The pairs (i, j) with j < lengths[i], as two flat arrays.

    >>> ragged_range(np.array([2, 1]))
    (array([0, 0, 1]), array([0, 1, 0]))
    """
    owner = np.repeat(np.arange(len(lengths)), lengths)
    return owner, np.arange(len(owner)) - (np.cumsum(lengths) - lengths)[owner]


@lru_cache(maxsize=256)
def count_vectors(draws: int, atoms: int) -> Any:
    """Every way to share the draws among the atoms, as the rows of a matrix."""
    if atoms == 0:
        return np.zeros((1 if draws == 0 else 0, 0))
    counts = np.zeros((1, 0))
    left = np.array([draws])
    for _ in range(atoms - 1):
        parent, next_count = ragged_range(left + 1)
        counts = np.column_stack([counts[parent], next_count])
        left = left[parent] - next_count
    return np.column_stack([counts, left])


def weighted_sums(values: Any, counts: Any) -> Any:
    """``values @ counts.T``, without the threads of BLAS, which would compete with the search's own."""
    return np.einsum("pi,oi->po", values, counts)
