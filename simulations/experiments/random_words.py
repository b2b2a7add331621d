"""Helpers for kernels that use a random 64-bit word as 64 fair coin flips."""

import numpy as np

from theory.support.compiling import inline

ALL = np.uint64(2**64 - 1)

BLOCK_WORDS = 2**15
"""So many words stay in the processor's cache between the generator and a kernel."""


@inline
def lowest(bits: int) -> np.uint64:
    """A mask of the lowest ``bits`` bits, for fewer than 64."""
    return ~(ALL << np.uint64(bits))


@inline
def split_mix(seed: np.uint64, index: int) -> np.uint64:
    """Word number ``seed + index`` of SplitMix64 (Steele, Lea and Flood, 2014).

    It needs no earlier word, so a loop can make many at once in vector registers.
    """
    word = (seed + np.uint64(index)) * np.uint64(0x9E3779B97F4A7C15)
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return word ^ word >> np.uint64(31)
