"""Fraction-free elimination in floats, with signs that are always right.

Each step of Bareiss's elimination turns minors of an integer matrix into minors of the next order.
They are carried as floats with a running bound on their error. A sign is *in doubt* if the error
bound exceeds the value. Then either both are too small to hide a non-zero integer, and the minor is
0, or the minor is recomputed exactly from its residues. Columns are scaled by powers of two so that
nothing overflows.

``entries[depth]`` is the matrix after that many steps, and ``steps[depth]`` is the next step.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from theory.hypothesis_sets.arrangement.residues import PRIME_BITS, Integers, determinant
from theory.support.compiling import helper, inline, record

Records = NDArray[Any]

ROUNDING = 2.0**-50
"""Twice the relative error of the four roundings in one step."""

TINY = 2.0**-800
"""Added to every error bound, to cover underflow."""

ENTRY = record(
    [
        ("value", "f8"),
        ("error", "f8"),
        ("vector", "i4"),  # its row and column in the original matrix
        ("column", "i4"),
    ]
)

STEP = record(
    [
        ("vector", "i8"),  # the pivot's row and column in the original matrix
        ("column", "i8"),
        ("inverse", "f8"),  # 1 / the previous pivot, by which this step divides
        ("inverse_limit", "f8"),  # the most that the true inverse can be, in size
        ("divisor_error", "f8"),
        ("entry_unit", "f8"),  # every entry before this step is a multiple of it
        ("unit", "f8"),  # no non-zero result of this step is smaller
        ("shift", "i8"),  # the original column of this number was divided by 2^shift
    ]
)


class ExactFallback(NamedTuple):
    """What the exact recomputation of a minor needs, and what it records.

    A kernel cannot assign to a tuple, so each number that changes is an array of one entry.
    """

    primes: Integers
    """May be left empty, with ``residues``, until a sign is in doubt."""
    residues: Integers
    """The original matrix modulo each prime."""
    effort: Integers
    """Roughly the operations spent on exact minors, or -1 if one was needed before there were residues."""
    suspects: Integers
    """The independent vectors that came closest to being dependent, padded with -1."""
    closeness: NDArray[np.float64]
    """The size of the suspects' minor, as a share of its error bound."""


def start(columns: Sequence[Sequence[int]], noise: Sequence[int]) -> tuple[Records, Records]:
    """The entries at depth 0, and the steps of an elimination. ``noise`` widens the error bounds."""
    width = len(columns)
    n = len(columns[0])
    first = np.empty((n, width), ENTRY)
    steps = np.zeros(width, STEP)
    shifts = [max(max(column), -min(column)).bit_length() for column in columns]
    values = np.array(list(map(_scaled, columns, shifts))).T
    floors = [min(x, 1 << s) / (1 << s) + TINY for x, s in zip(noise, shifts, strict=True)]
    first["value"] = values
    first["error"] = ROUNDING * abs(values) + floors
    first["vector"] = np.arange(n)[:, None]
    first["column"] = np.arange(width)
    largest = sorted(shifts, reverse=True)
    units = [math.ldexp(1, -sum(largest[:order])) for order in range(1, width + 2)]
    steps["entry_unit"] = units[:-1]
    steps["unit"] = units[1:]
    steps["inverse"] = steps["inverse_limit"] = 1
    steps["shift"] = shifts
    return first, steps


def _scaled(column: Sequence[int], shift: int) -> Any:
    """The column divided by 2^shift, as floats. No entry underflows to 0."""
    if shift < 700:
        return np.ldexp(np.array(column, float), -shift)
    return [max(abs(x) / (1 << shift), TINY) * ((x > 0) - (x < 0)) for x in column]


@inline
def estimate(step: Any, a: Any, b: Any, c: Any, d: Any) -> tuple[float, float]:
    """(a d - b c) / divisor, and a bound on its error. A certain zero has no error."""
    value = (a.value * d.value - b.value * c.value) * step.inverse
    error = _product_error(a, d) + _product_error(b, c) + abs(value) * step.divisor_error
    error = (error + TINY) * step.inverse_limit
    return (0.0, 0.0) if abs(value) + error < step.unit else (value, error)


@inline
def _product_error(a: Any, b: Any) -> Any:
    """A bound on the error of the product of two entries."""
    return abs(a.value) * (b.error + ROUNDING * abs(b.value)) + a.error * (abs(b.value) + b.error)


@inline
def in_doubt(value: float, error: float) -> bool:
    """Whether the error could hide the value's sign. An error of NaN or infinity could."""
    return (error != 0) & (not abs(value) > error)


@inline
def choose_pivot(entries: Records, depth: int, j: int, step: Any, next_step: Any) -> int:
    """Make the largest entry of row ``j`` the pivot. Gives its column."""
    c = 0
    for k in range(1, entries.shape[2] - depth):
        c = k if abs(entries[depth, j, k].value) > abs(entries[depth, j, c].value) else c
    pivot = entries[depth, j, c]
    step.vector, step.column = pivot.vector, pivot.column
    least = abs(pivot.value) - pivot.error
    next_step.inverse = 1 / pivot.value
    next_step.divisor_error = pivot.error
    next_step.inverse_limit = (1 + 2.0**-40) / least if least > 0 else np.inf
    return c


@inline
def eliminate(entries: Records, depth: int, step: Any, j: int, c: int, start: int, stop: int) -> bool:
    """One step on rows ``start`` to ``stop``, with pivot (j, c). Says whether any sign is in doubt."""
    doubt = False
    for k in range(entries.shape[2] - depth - 1):
        source = k + (k >= c)
        pivot = entries[depth, j, c]
        beside = entries[depth, j, source]
        for i in range(start, stop):
            old = entries[depth, i, source]
            new = entries[depth + 1, i, k]
            value, error = estimate(step, pivot, beside, entries[depth, i, c], old)
            new.value, new.error = (0.0, 0.0) if i == j else (value, error)
            new.vector, new.column = old.vector, old.column
            doubt |= in_doubt(new.value, new.error)
    return doubt


@helper
def resolve_doubts(
    entries: Records, depth: int, steps: Records, start: int, stop: int, fallback: ExactFallback
) -> None:
    """Replace what :func:`eliminate` left in doubt with exact values.

    One that is negligible in its row keeps some of its error, so that later steps still notice
    vectors that are within rounding noise of being dependent.
    """
    for i in range(start, stop):
        row = entries[depth + 1, i, : entries.shape[2] - depth - 1]
        sure = 0.0  # The largest entry of the row whose sign is certain.
        closeness = 0.0
        for entry in row:
            sure = sure if in_doubt(entry.value, entry.error) else max(sure, abs(entry.value))
        for entry in row:
            if in_doubt(entry.value, entry.error):
                doubt = entry.error
                entry.value, entry.error = exact_minor(steps, depth, entry, 2 * doubt, fallback)
                if 0 < abs(entry.value) < doubt < sure * 2.0**-4:
                    entry.error = doubt
                closeness = max(closeness, abs(entry.value) / doubt)
        if sure == 0:
            record_near_dependence(steps, depth, row[0].vector, closeness, fallback)


@helper
def exact_minor(
    steps: Records, depth: int, entry: Any, limit: float, fallback: ExactFallback
) -> tuple[float, float]:
    """Recompute the minor on the pivots up to ``depth`` and on ``entry``'s row and column.

    Its size is known to be under ``limit``. Returns its value, with the exact sign, and its error.
    """
    if len(fallback.primes) == 0:
        fallback.effort[0] = -1
        return 0.0, 0.0
    rows = np.full(depth + 2, entry.vector)
    columns = np.full(depth + 2, entry.column)
    shift = steps[entry.column].shift
    for t in range(depth + 1):
        rows[t], columns[t] = steps[t].vector, steps[t].column
        shift += steps[columns[t]].shift
    needed = len(fallback.primes)
    if limit < np.inf:
        needed = min(needed, max(math.frexp(limit)[1] + shift + 2, 0) // PRIME_BITS + 1)
    fallback.effort[0] += needed * (needed + (depth + 2) ** 3)
    mantissa, exponent = determinant(fallback.primes[:needed], fallback.residues, rows, columns)
    if mantissa == 0:
        return 0.0, 0.0
    size = max(math.ldexp(abs(mantissa), int(exponent - shift)), TINY)
    return math.copysign(size, mantissa), size * needed * ROUNDING + TINY


@helper
def record_near_dependence(
    steps: Records, depth: int, vector: int, closeness: float, fallback: ExactFallback
) -> None:
    """Remember ``vector`` and the pivots if they are the closest yet to being dependent."""
    if 0 < closeness < fallback.closeness[0]:
        fallback.closeness[0] = closeness
        for t in range(len(fallback.suspects)):
            fallback.suspects[t] = steps[t].vector if t <= depth else -1
        fallback.suspects[depth + 1] = vector
