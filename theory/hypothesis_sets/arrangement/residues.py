"""Determinants of huge integers, from their residues modulo primes.

A determinant known to lie within half the product of some primes is fixed by its residues modulo
those primes. Garner's algorithm turns the residues into digits of a mixed radix, from which the
exact sign and the size follow, all in 64-bit integers. (Knuth, TAOCP 2, section 4.3.2.)
"""

import math
from collections.abc import Sequence
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from theory.support.compiling import helper, kernel_if_large

Integers = NDArray[np.int64]

PRIME_BITS = 30
"""Every prime used lies between 2^30 and 2^31, so a product of two residues fits in an int64."""


def reduce(rows: Sequence[Sequence[int]], bits: int) -> tuple[Integers, Integers]:
    """Primes whose product exceeds ``2^bits``, and the matrix modulo each of them."""
    from flint import fmpz  # It is slow to import, and most counts need no residues.

    all_primes = (odd for odd in count(2**PRIME_BITS + 1, 2) if fmpz(odd).is_prime())
    primes = list(islice(all_primes, math.ceil(bits / PRIME_BITS)))
    matrix = np.array(rows, dtype=object)
    return np.array(primes, np.int64), np.array([(matrix % p).astype(np.int64) for p in primes])


def surely_independent(rows: Sequence[Sequence[int]]) -> bool:
    """Rows that are independent modulo a prime are independent. False decides nothing."""
    primes, residues = reduce(rows, bits=1)
    return _has_full_rank(residues[0], primes[0])


@kernel_if_large(lambda matrix, _: matrix.size * len(matrix))
def _has_full_rank(matrix: Integers, p: int) -> bool:
    return _eliminate(matrix, p)[0] != 0


@helper
def determinant(primes: Integers, residues: Integers, rows: Integers, columns: Integers) -> tuple[float, int]:
    """The minor on ``rows`` and ``columns`` as (m, e), meaning m * 2^e.

    The sign of m is exact, and its relative error is under 2^-50 for each prime.
    """
    digits = np.empty(len(primes), np.int64)
    square = np.empty((len(rows), len(columns)), np.int64)
    for t, p in enumerate(primes):
        for i, row in enumerate(rows):
            for k, column in enumerate(columns):
                square[i, k] = residues[t, row, column]
        top, bottom = _eliminate(square, p)
        known = 0  # The value of the digits so far, modulo p.
        radix = 1
        for s in range(t):
            known = (known + digits[s] * radix) % p
            radix = radix * primes[s] % p
        missing = (top - known * bottom) % p
        digit = missing * _inverse(radix * bottom % p, p) % p if missing else 0
        digits[t] = digit - p if 2 * digit > p else digit
    mantissa, exponent = 0.0, 0
    for t in range(len(primes) - 1, -1, -1):
        mantissa, gained = math.frexp(mantissa * primes[t] + math.ldexp(1.0 * digits[t], -exponent))
        exponent += gained
    return mantissa, exponent


@helper
def _eliminate(matrix: Integers, p: int) -> tuple[int, int]:
    """Triangulate in place. Gives a square's determinant as top / bottom modulo ``p``.

    With more columns than rows, top is 0 exactly when the rows are dependent.
    """
    height, width = matrix.shape
    top, bottom, pivots = 1, 1, 1
    for j in range(height):
        column = j
        while column < width and matrix[j, column] == 0:
            column += 1
        if column >= width:
            return 0, 1
        if column != j:
            top = -top
            for i in range(j, height):
                matrix[i, j], matrix[i, column] = matrix[i, column], matrix[i, j]
        for i in range(j + 1, height):
            for k in range(j + 1, width):
                matrix[i, k] = (matrix[i, k] * matrix[j, j] - matrix[i, j] * matrix[j, k]) % p
        bottom = bottom * pivots % p  # Row j has been multiplied by every earlier pivot.
        pivots = pivots * matrix[j, j] % p
    return top * pivots % p, bottom


@helper
def _inverse(value: int, p: int) -> int:
    """The inverse of ``value`` modulo ``p``, by Euclid's extended algorithm."""
    a, b = value, p
    x, y = 1, 0
    while b:
        quotient = a // b
        a, b = b, a - quotient * b
        x, y = y, x - quotient * y
    return x % p
