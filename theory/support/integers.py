"""The integers in which a long exact sum or product is worked out."""

from collections.abc import Callable
from typing import Any

SHORT_BITS = 512


def integers_for(bits: int) -> Callable[[int], Any]:
    """The type for integers of about so many bits.

    FLINT multiplies long ones far faster than Python does, but a browser takes a second to import it.
    """
    if bits <= SHORT_BITS:
        return int
    from flint import fmpz

    return fmpz
