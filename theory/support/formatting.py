"""Short decimal text for numbers, also for those that no float can hold."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction


class _LongFraction(Fraction):
    """A fraction that prints as a rounded decimal."""

    def __repr__(self) -> str:
        return f"{show(self, 12)} (an exact fraction, too long to print)"

    __str__ = __repr__


def printable(value: Fraction) -> Fraction:
    """The same value. Python refuses to print thousands of digits, so a long one prints short."""
    return value if value.denominator.bit_length() < 10_000 else _LongFraction(value)


def log_of(value: Fraction | int) -> float:
    """The natural logarithm of a rational that may lie far outside the range of floats."""
    numerator, denominator = value.as_integer_ratio()
    if numerator == 0:
        return -math.inf
    if denominator < 2 * numerator < 4 * denominator:  # Near 1, log1p keeps more digits.
        return math.log1p((numerator - denominator) / denominator)
    # Divide by a power of two, which brings the ratio within the range of floats.
    shift = numerator.bit_length() - denominator.bit_length()
    return math.log((numerator << max(-shift, 0)) / (denominator << max(shift, 0))) + shift * math.log(2)


def show(value: Fraction | float, digits: int = 6) -> str:
    """Whole numbers in full while they are readable, all else to ``digits`` significant digits.

    >>> show(27735), show(Fraction(1, 3)), show(Fraction(3, 10**800)), show(2**200, digits=3)
    ('27,735', '0.333333', '3e-800', '1.61e+60')
    """
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if value.denominator == 1 and abs(value) < 10 ** (4 * digits):
        return f"{int(value):,}"
    sign = "-" if value < 0 else ""
    return sign + show_exp(log_of(abs(value)), digits)


def show_exp(log_value: float, digits: int = 6) -> str:
    """The number whose natural logarithm is ``log_value``, to no more digits than are reliable.

    >>> show_exp(-1844.177, digits=3), show_exp(-1e20)
    ('1.21e-801', 'exp(-1e+20)')
    """
    if abs(log_value) < 700 or math.isinf(log_value):
        return f"{math.exp(log_value):.{digits}g}"
    known = min(digits, 14 - math.ceil(math.log10(abs(log_value))))
    if known < 1:
        return f"exp({log_value:.12g})"
    tens = round(log_value / math.log(10))  # On a 32-bit machine, a Decimal's exponent has too small a range.
    mantissa, more_tens = f"{math.exp(log_value - tens * math.log(10)):.{known - 1}e}".split("e")
    return f"{float(mantissa):.{known}g}e{tens + int(more_tens):+}"


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "step"), counted(2000, "step")
    ('1 step', '2,000 steps')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def quote(value: object, width: int = 40) -> str:
    """The start of any value's ``repr``, for a message. Python refuses that of a huge integer.

    >>> quote("abc"), quote([10**5000])
    ("'abc'", 'a huge list')
    """
    try:
        return repr(value)[:width]
    except ValueError:
        return f"a huge {type(value).__name__}"


def text_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Cells in columns, for a result that prints as a table."""
    lines = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
