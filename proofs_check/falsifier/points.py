"""The two forms of a point: exact numbers for one point, and arrays of floats for many."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from proofs_check.prover.checker import Expr
from proofs_check.prover.language.arithmetic import OutOfReachError

Point: TypeAlias = dict[str, Any]
"""Each variable has an int, a Fraction or, if an equation makes it irrational, a constant tree.

``atoms`` and ``weights`` are tuples of Fractions.
"""

Points: TypeAlias = dict[str, Any]
"""Each variable has an array with an entry for each point. ``atoms`` and ``weights`` have a row for each."""


def rational(value: Fraction | Expr) -> Fraction:
    """A variable's value, for a route that takes only fractions. Raises OutOfReachError if it is a tree."""
    if isinstance(value, Expr):
        raise OutOfReachError
    return value


def count(points: Points) -> int:
    """How many points there are."""
    return len(next(iter(points.values())))


def take(points: Points, places: Any) -> Points:
    """The points at these indices, or where this mask is true."""
    return {name: values[places] for name, values in points.items()}


def joined(batches: Sequence[Points]) -> Points:
    """The points of several batches, one after another."""
    return {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def chosen(mask: Any, if_true: Points, if_false: Points) -> Points:
    """Each point from one batch or the other."""
    return {name: np.where(mask, if_true[name].T, values.T).T for name, values in if_false.items()}


def as_floats(points: Sequence[Point]) -> Points:
    """Exact points as one batch. They must have the same number of atoms."""
    return {name: np.array([point[name] for point in points], float) for name in points[0]}
