"""Checks of common arguments. Each returns the checked value, or raises an InputError that names it."""

import difflib
import os
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from theory.support.errors import InputError, TooLargeError
from theory.support.formatting import quote, show
from theory.support.numbers import Number, exact

MAX_WHOLE = 10**100
"""The largest size that is accepted. Its square still fits in a float."""

MAX_REAL = 1e300

MAX_LAZY = 10**7
"""The most entries that are taken from a range or an iterator, which may have no end."""

MAX_SHORT = 10_000
"""The most entries of a list in which each entry starts a computation of its own."""

T = TypeVar("T")


def whole(value: Number, name: str, least: int = 1, most: int = MAX_WHOLE) -> int:
    """A whole number from ``least`` to ``most``. ``1e6`` and ``"1e6"`` are whole numbers."""
    number = value if type(value) is int else exact(value, name)
    if number.denominator != 1 or number < least:
        _refuse(name, f"a whole number, at least {least}", number)
    if number > most:
        _refuse(name, f"at most {show(most)}", number)
    return int(number)


def positive(value: Number, name: str) -> Fraction:
    """A number above 0."""
    if (number := exact(value, name)).numerator <= 0:
        _refuse(name, "greater than 0", number)
    return number


def probability(value: Number, name: str) -> Fraction:
    """A number in [0, 1]."""
    if not 0 <= (number := exact(value, name)).numerator <= number.denominator:
        _refuse(name, "from 0 to 1", number)
    return number


def open_probability(value: Number, name: str) -> Fraction:
    """A number in (0, 1)."""
    if not 0 < (number := exact(value, name)).numerator < number.denominator:
        _refuse(name, "strictly between 0 and 1", number)
    return number


def real(value: Number, name: str, least: float = -MAX_REAL, most: float = MAX_REAL) -> float:
    """A float from ``least`` to ``most``. Unlike the checks above, it does not read a float as a decimal."""
    if isinstance(value, float | int) and least <= value <= most:
        return float(value)
    if (number := exact(value, name)) < least:
        _refuse(name, f"at least {least:g}", number)
    if number > most:
        _refuse(name, f"at most {most:g}", number)
    return float(number)


def positive_real(value: Number, name: str, most: float = MAX_REAL) -> float:
    """A float above 0, and at most ``most``."""
    return real(positive(value, name), name, most=most)


def loss_range(value: Any) -> tuple[Fraction, Fraction]:
    """The least and the largest value of a loss."""
    ends = [exact(end, "loss_range") for end in listed(value, "loss_range")]
    if len(ends) != 2 or max(map(abs, ends)) > 10**50 or float(ends[1]) - float(ends[0]) < 1e-50:
        raise InputError(
            f"loss_range must be a least loss and a larger one, within ±1e50, not {quote(value)}"
        )
    return ends[0], ends[1]


def seconds(value: Number) -> float:
    """A time limit in seconds, clipped to the range from 1e-9 to 1e6."""
    return max(float(min(positive(value, "seconds"), Fraction(10**6))), 1e-9)


def one_of(value: object, name: str, choices: Collection[str]) -> str:
    """One of the ``choices``. If there are many, the error suggests those that are spelled alike."""
    if isinstance(value, str) and value in choices:
        return value
    if len(choices) <= 12:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {quote(value)}")
    close = difflib.get_close_matches(quote(value, 100).strip("'").lower(), choices, cutoff=0.5)
    hint = f"did you mean {' or '.join(close)}?" if close else f"there are {', '.join(choices)}"
    raise InputError(f"there is no {name} {quote(value)}; {hint}")


def flag(value: object, name: str) -> bool:
    """True or False. Anything else is refused, since text such as ``"no"`` would count as true."""
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, not {quote(value)}")
    return bool(value)


def function(value: T, name: str) -> T:
    """Something that can be called."""
    if not callable(value):
        raise InputError(f"{name} must be a function, not {quote(value)}")
    return value


def path(value: object, name: str = "path") -> Path:
    """The name of a file or a folder. A leading ``~`` is the home folder, as in a shell."""
    if not isinstance(value, str | os.PathLike) or not value or "\0" in str(value):
        raise InputError(f"{name} must be the name of a file, not {quote(value)}")
    return Path(os.path.expanduser(value))  # noqa: PTH111 (pathlib's raises for an unknown user)


def is_list(value: object) -> bool:
    """Whether the value is an iterable other than text or a dict."""
    return np.iterable(value) and not isinstance(value, str | bytes | dict)


def listed(values: Any, name: str) -> list[Any]:
    """The entries of an iterable, as a list. An endless or huge iterator is refused."""
    if not is_list(values):
        raise InputError(f"{name} must be a list, not {quote(values)}")
    if not isinstance(values, range | Iterator):
        return list(values)
    endless = isinstance(values, range) and values[MAX_LAZY:]
    if endless or len(entries := list(islice(values, MAX_LAZY + 1))) > MAX_LAZY:
        raise TooLargeError(f"{name} may have {MAX_LAZY:,} entries at most")
    return entries


def one_or_more(given: Any, name: str) -> list[Any]:
    """The entries of a list. Anything else stands for a list of one."""
    return listed(given, name) if is_list(given) else [given]


def short_list(values: Any, name: str) -> list[Any]:
    """From 1 to ``MAX_SHORT`` entries, as plain Python values."""
    entries = list(islice(values, MAX_SHORT + 1)) if is_list(values) else []
    if not 0 < len(entries) <= MAX_SHORT:
        raise InputError(f"{name} must be a list of 1 to {MAX_SHORT:,} values, not {quote(values)}")
    return [entry.item() if isinstance(entry, np.generic) else entry for entry in entries]


def array(values: Any, name: str, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """A number, a list or a table, as an array."""
    entries = listed(values, name) if isinstance(values, range | Iterator) else values
    try:
        return np.asarray(entries, dtype)
    except ValueError:
        raise InputError(f"{name} must have rows of equal length") from None


def _refuse(name: str, requirement: str, number: Fraction | int) -> NoReturn:
    raise InputError(f"{name} must be {requirement}, not {show(number, digits=12)}")
