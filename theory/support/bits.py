"""Counting bits inside kernels."""

import numpy as np
from numpy.typing import NDArray

from theory.support.compiling import inline

Words = NDArray[np.uint64]


@inline
def popcount(word: np.uint64) -> int:
    """The number of set bits. The compiler knows this pattern, and emits one instruction."""
    word = word - (word >> np.uint64(1) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + (word >> np.uint64(2) & pairs)
    word = word + (word >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64(word * np.uint64(0x0101010101010101) >> np.uint64(56))  # type: ignore[return-value]
