"""Reading numbers as the user meant them.

Integers, fractions and text are exact as they stand. Floats are read a whole table at a time (a
scalar is a table of one), by the first of these rules that fits every float in it:

1. Typed. All print within their type's reliable digits: they mean those decimals.
2. Simple fractions after arithmetic, such as ``0.1 * 3``. All lie within rounding noise of a
   fraction with a denominator up to 1000, that noise is under 1e-9, and no two values in a column
   merge: they mean those fractions.
3. Otherwise they mean their binary values.
"""

import math
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import cache
from numbers import Rational
from typing import Any, TypeAlias

import numpy as np

from theory.errors import InputError
from theory.formatting import quote

Float: TypeAlias = float | np.floating[Any]
Number: TypeAlias = int | np.integer[Any] | Float | Fraction | Decimal | str
Ratio: TypeAlias = tuple[int, int]

NOISE_EPSILONS = 8
"""Rounding noise is this many machine epsilons times a column's largest magnitude."""

MAX_DIGITS = 10_000
"""The limit on the digits, and on the decimal exponent, of a number given as text."""

_FLOATS = (float, np.floating)
_finfo: Callable[[type], np.finfo[Any]] = cache(np.finfo)


def exact(value: Number, name: str = "value") -> Fraction:
    """The number that ``value`` means.

    >>> exact(0.3), exact(0.1 * 3), exact(1 / 3), exact("1e-3")
    (Fraction(3, 10), Fraction(3, 10), Fraction(1, 3), Fraction(1, 1000))
    """
    if isinstance(value, Fraction):
        return value
    if isinstance(value, float) and math.isfinite(value) and (typed := _typed([value])):
        return Fraction(*typed[0])
    [[ratio]], _ = exact_columns([[value]], name)
    return Fraction(*ratio)


def exact_columns(columns: Sequence[Sequence[Number]], name: str) -> tuple[list[list[Ratio]], Fraction]:
    """Each entry as (numerator, denominator), and the machine epsilon of floats that were
    taken at their binary values, or else 0.
    """
    floats = [[x for x in column if isinstance(x, _FLOATS)] for column in columns]
    for some in floats:
        if not all(map(math.isfinite, some)):
            raise InputError(f"{name} must be finite, not {next(x for x in some if not math.isfinite(x))}")
    meant = _every_column(_typed, floats) or _every_column(_simple_fractions, floats)
    readings = meant or [[x.as_integer_ratio() for x in column] for column in floats]
    for column, reading in zip(columns, readings, strict=True):
        if len(reading) < len(column):
            read = iter(reading)
            reading[:] = [next(read) if isinstance(x, _FLOATS) else _ratio(x, name) for x in column]
    return readings, Fraction(0 if meant else max(map(_epsilon, floats)))


def _every_column(
    rule: Callable[[list[Float]], list[Ratio] | None], floats: list[list[Float]]
) -> list[list[Ratio]] | None:
    readings = []
    for column in floats:
        if (reading := rule(column) if column else []) is None:
            return None
        readings.append(reading)
    return readings


def _typed(column: list[Float]) -> list[Ratio] | None:
    ratios = []
    for x in column:
        text = str(x)
        if len(text.partition("e")[0].replace(".", "").strip("-0")) > _finfo(type(x)).precision:
            return None
        ratios.append(Decimal(text).as_integer_ratio())
    return ratios


def _epsilon(column: list[Float]) -> float:
    return max((float(_finfo(kind).eps) for kind in set(map(type, column))), default=0)


def _simple_fractions(column: list[Float]) -> list[Ratio] | None:
    noise = NOISE_EPSILONS * _epsilon(column) * max(abs(float(x)) for x in column)
    if noise >= 1e-9:
        return None
    nearest: dict[Float, Ratio] = {}
    for x in dict.fromkeys(column):
        binary = Fraction(*x.as_integer_ratio())
        simple = binary.limit_denominator(1000)
        if abs(simple - binary) > noise:
            return None
        nearest[x] = simple.as_integer_ratio()
    return [nearest[x] for x in column] if len(set(nearest.values())) == len(nearest) else None


def _ratio(value: object, name: str) -> Ratio:
    if type(value) is int:
        return value, 1
    if isinstance(value, Rational):
        return int(value.numerator), int(value.denominator)
    if isinstance(value, np.bool_):
        return int(value), 1
    if isinstance(value, str | Decimal):
        return _parse(str(value), name)
    raise InputError(f"{name} must be a number, not {quote(value)}")


def _parse(text: str, name: str) -> Ratio:
    """A decimal such as ``1e-800``, or one decimal over another such as ``1/3``."""
    try:
        parts = [Decimal(part) for part in text.replace("−", "-").split("/", 1)]
    except InvalidOperation:
        raise InputError(f"{name} must be a number, not {quote(text)}") from None
    if not all(part.is_finite() for part in parts) or parts[1:] == [0]:
        raise InputError(f"{name} must be finite, not {text}")
    if len(text) > MAX_DIGITS or any(abs(part.adjusted()) > MAX_DIGITS for part in parts):
        raise InputError(f"{name} may have {MAX_DIGITS:,} digits at most; {text:.20} has more")
    if len(parts) == 1:
        return parts[0].as_integer_ratio()
    return (Fraction(parts[0]) / Fraction(parts[1])).as_integer_ratio()
