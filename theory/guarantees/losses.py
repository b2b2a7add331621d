"""What was observed: a count of errors, or losses in a known range. Each gives a limit on its mean."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from theory.guarantees.betting import anytime_limit
from theory.guarantees.gaffke import gaffke_limit
from theory.guarantees.tail_inversion import BinomialInversion
from theory.support import arguments
from theory.support.arrays import Floats, Places
from theory.support.errors import InputError
from theory.support.formatting import log_of, show
from theory.support.numbers import Number

LossRange: TypeAlias = tuple[Number, Number]


@dataclass(frozen=True)
class ErrorCount:
    """So many losses of 1 among n, and 0 otherwise."""

    errors: int
    n: int

    @property
    def mean(self) -> Fraction:
        return Fraction(self.errors, self.n)

    def flipped(self) -> "ErrorCount":
        return ErrorCount(self.n - self.errors, self.n)

    def upper_limit(self, bound: BinomialInversion, anytime: bool) -> Fraction:
        if not anytime:
            return min(bound.limit(self.errors, self.n), Fraction(1))
        counts = np.array([self.n - self.errors, self.errors], float)
        return Fraction(anytime_limit(np.array([0.0, 1.0]), counts, log_of(bound.delta)))


@dataclass(frozen=True)
class UnitLosses:
    """Independent losses from 0 to 1."""

    values: Floats

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> Fraction:
        return Fraction(self.values.mean())

    def flipped(self) -> "UnitLosses":
        return UnitLosses(1 - self.values)

    def upper_limit(self, bound: BinomialInversion, anytime: bool) -> Fraction:
        if not anytime:
            return Fraction(gaffke_limit(self.values, log_of(bound.delta)))
        values, counts = np.unique(self.values, return_counts=True)
        return Fraction(anytime_limit(values, counts.astype(float), log_of(bound.delta)))


def read_losses(losses: Any, least: Fraction, most: Fraction, name: str = "losses") -> Floats:
    """Check that there is one loss for each example, and that all lie in the range."""
    if np.ma.is_masked(losses):
        raise InputError(f"{name} has masked entries; leave those examples out")
    values = arguments.array(losses, name)
    if values.dtype.kind not in "biuf":
        values = np.array([arguments.real(value, name) for value in values.flat]).reshape(values.shape)
    if values.shape[1:] not in ((), (1,)) or not values.ndim or not values.size:
        raise InputError(f"{name} must be a list with one number for each example")
    values = values.astype(float).ravel()
    inside = (float(least) <= values) & (values <= float(most))
    if not inside.all():
        place = int(inside.argmin())
        raise InputError(
            f"example {place + 1:,} has the loss {values[place]}, outside the range from {show(least)} to"
            f" {show(most)}; give the range that holds for every possible example"
        )
    return values


def independent_losses(losses: Floats, groups: ArrayLike | None) -> ErrorCount | UnitLosses:
    """Losses from 0 to 1, or their mean in each group. If all are 0 or 1, they are counted."""
    if groups is not None:
        _, codes = number_labels(groups, len(losses), "groups")
        losses = np.bincount(codes, losses) / np.bincount(codes)
    errors = int(np.count_nonzero(losses == 1))
    return ErrorCount(errors, len(losses)) if errors == np.count_nonzero(losses) else UnitLosses(losses)


def number_labels(labels: ArrayLike, n: int, name: str) -> tuple[list[Any], Places]:
    """The different labels, and each example's place among them."""
    given = arguments.array(labels, name, object)  # As text, each would be padded to the longest.
    if given.shape != (n,):
        raise InputError(f"{name} must have one label for each of the {n:,} examples")
    try:
        different = sorted(set(given))
        is_missing = any(label is None or label != label for label in different)
    except TypeError:
        raise InputError(f"{name} must be all numbers or all text, with none missing") from None
    if is_missing:
        raise InputError(f"{name} has a missing label")
    places = {label: place for place, label in enumerate(different)}
    return different, np.array([places[label] for label in given])
