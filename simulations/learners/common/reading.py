"""Checks of the data and the seeds that a learner is given. What they refuse is an InputError."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_array

from theory.support.arguments import MAX_REAL
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import quote

MAX_MAGNITUDE = 1e100
"""Products and sums of numbers up to this size do not overflow."""


class WrongTypeError(InputError, TypeError):
    """Bad input for which scikit-learn's callers expect a TypeError."""


@contextmanager
def input_errors() -> Iterator[None]:
    """Turn the errors of scikit-learn's and NumPy's checks inside the block into InputError."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(str(error)) from error
    except TypeError as error:
        raise WrongTypeError(str(error)) from error


def read_points(X: Any, name: str = "X") -> Floats:
    """A matrix of finite numbers, with a row for each point."""
    with input_errors():
        points = check_array(X, dtype=np.float64, ensure_all_finite=False, input_name=name)
    return check_magnitude(np.asarray(points), name, MAX_REAL)


def read_sample_weight(sample_weight: ArrayLike | None, n: int) -> Floats | None:
    """The checked weights of ``n`` examples, or None if none were given."""
    if sample_weight is None:
        return None
    with input_errors():
        if np.iscomplexobj(np.asarray(sample_weight)):
            raise InputError("sample_weight must be real numbers")
        counts = np.asarray(sample_weight, np.float64)
    if counts.shape != (n,) or not (counts.min() >= 0 and 0 < counts.max() < MAX_MAGNITUDE):
        raise InputError(f"sample_weight must be {n:,} numbers from 0 to 1e100, and not all zero")
    return counts


def drop_zero_weights(weights: Floats, *tables: Any) -> list[Any]:
    """The weights and each table, without the rows of weight 0. If no weight is 0, nothing is copied."""
    if weights.all():
        return [weights, *tables]
    return [table[weights > 0] for table in (weights, *tables)]


def generator(random_state: Any) -> np.random.Generator:
    """A NumPy Generator, from None, a seed, a Generator or a RandomState."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise InputError(f"random_state must be a seed of 0 or more, not {quote(random_state)}") from None


def check_magnitude(numbers: Floats, name: str, most: float = MAX_MAGNITUDE) -> Floats:
    """Return the numbers, if all are finite and none is larger than ``most``."""
    flat = numbers.ravel("K")
    with np.errstate(over="ignore", invalid="ignore"):
        if math.sqrt(flat @ flat) <= most:  # No entry exceeds the length, which is quicker to find.
            return numbers
    largest = np.abs(flat).max()
    if largest <= most:
        return numbers
    if not np.isfinite(largest):
        raise InputError(f"{name} must be finite, but contains {'NaN' if np.isnan(largest) else 'infinity'}")
    limit = f"{most:g}".replace("+", "")
    raise InputError(f"{name} has numbers past {limit}, which are too large to work with; rescale them")


def read_by_class(given: Mapping[Any, float], classes: list[Any]) -> Mapping[Any, float]:
    """A number for each class. Where the labels are text, the key 1 names the class "1"."""
    return {str(label): number for label, number in given.items()} if isinstance(classes[0], str) else given


def refuse_missing_labels(labels: Any, advice: str = "") -> None:
    """No label may be None or NaN. Among text labels, NumPy would read NaN as the label "nan".

    Only a list, a tuple or an array of objects can mix types so. ``advice`` is added to the error's message.
    """
    is_mixed = isinstance(labels, list | tuple) or getattr(getattr(labels, "dtype", None), "kind", "") == "O"
    if not is_mixed:
        return
    with input_errors():
        entries = np.asarray(labels, dtype=object).flat  # The labels may come as a column.
    if any(one is None or (isinstance(one, (float, np.floating)) and math.isnan(one)) for one in entries):
        raise InputError(f"y has a label that is None or NaN{advice}")
