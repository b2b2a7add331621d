"""Flipping coins 64 at a time.

A flip of a biased coin is the question whether a uniform number lies below mu. Its binary digits
are revealed only until the answer is known, and nearly all flips are decided by the first few.
"""

from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from simulations.experiments.random_words import ALL, BLOCK_WORDS, lowest
from theory.support.bits import Words, popcount
from theory.support.compiling import each, kernel_if_large

DIGITS = 6
"""The digits that are drawn for every flip. A flip that is still undecided then gets a whole word."""

MAX_WORDS_PER_COIN = 20
"""Beyond this, NumPy's binomial sampler is faster than flipping."""

MAX_WORDS_PER_TRIAL = 2**25
"""A trial's words are drawn in one call, which must fit in memory and end soon after Ctrl-C."""


def flip(rng: np.random.Generator, trials: int, coins: int, flips: int, mu: Fraction) -> NDArray[np.int64]:
    """Four rows with each trial's heads: of its first coin, a random one, the fewest and the most."""
    digits = next((d for d in range(1, DIGITS) if 2**d % mu.denominator == 0), DIGITS)
    words_per_coin = flips / 64 * digits
    by_words = 0 < mu < 1 and words_per_coin <= min(MAX_WORDS_PER_COIN, MAX_WORDS_PER_TRIAL / coins)
    block = max(1, int(BLOCK_WORDS / (coins * (words_per_coin if by_words else 1))))
    outcomes = np.empty((4, trials), np.int64)
    picks = rng.integers(coins, size=trials)
    heads: NDArray[np.signedinteger]
    for start in range(0, trials, block):
        total = min(block, trials - start) * coins
        if by_words:
            rest = flips % 64
            size = flips // 64 * total + (-(-total // (64 // rest)) if rest else 0)
            heads = _count_heads(_biased_words(rng, size, mu, digits), total, flips)
        else:
            heads = rng.binomial(flips, float(mu), total)
        _summarize(heads, coins, picks, outcomes, start)
    return outcomes


def _biased_words(rng: np.random.Generator, size: int, mu: Fraction, digits: int) -> Words:
    """Words whose bits are set independently with probability mu."""
    words: Words = rng.bit_generator.random_raw((digits, size))
    if mu.denominator > 2:
        leading, remainder = divmod(mu.numerator << digits, mu.denominator)
        undecided = np.empty(size, np.uint64)
        left = _compare_digits(words, leading, undecided)
        if remainder:
            limit = np.uint64((remainder << 64) // mu.denominator)
            _decide(words[0], undecided, rng.bit_generator.random_raw(left), limit)
    return words.ravel()[:size]


@kernel_if_large(lambda words, *_: 2 * words.shape[1])
def _compare_digits(words: Words, leading: int, undecided: Words) -> int:
    """Compare each flip's first digits with ``leading``, those of mu, and return the number of ties.

    Row d of ``words`` holds digit d of the flips. Heads are written to row 0, and ties to ``undecided``.
    """
    digits, size = words.shape
    for digit in range(digits):
        digit_of_mu = ALL if (leading >> (digits - 1 - digit)) & 1 else np.uint64(0)
        for i in each(size):
            heads, open_flips = (words[0, i], undecided[i]) if digit else (np.uint64(0), ALL)
            differs = words[digit, i] ^ digit_of_mu
            words[0, i] = heads | (open_flips & differs & digit_of_mu)
            undecided[i] = open_flips & ~differs
    ties = 0
    for i in range(size):
        ties += popcount(undecided[i])
    return ties


@kernel_if_large(lambda heads, undecided, uniforms, _: 2 * len(uniforms))
def _decide(heads: Words, undecided: Words, uniforms: Words, limit: np.uint64) -> None:
    """Decide each tied flip by comparing one of ``uniforms`` with ``limit``.

    Each pass decides one flip of every word that has any left, which avoids unpredictable branches.
    """
    open_words = np.arange(len(heads))
    live = 0
    used = 0
    for i in range(len(heads)):
        open_words[live] = i
        live += undecided[i] != 0
    while live:
        kept = 0
        for t in range(live):
            i = open_words[t]
            rest = undecided[i] & (undecided[i] - np.uint64(1))  # without its lowest bit
            heads[i] |= (undecided[i] ^ rest) * np.uint64(uniforms[used + t] < limit)
            undecided[i] = rest
            open_words[kept] = i
            kept += rest != 0
        used += live
        live = kept


@kernel_if_large(lambda words, coins, _: (len(words) + coins) // 20)
def _count_heads(words: Words, coins: int, flips: int) -> NDArray[np.int16]:
    """Each coin's heads. A coin takes ``flips // 64`` whole words, and some bits of a shared one."""
    whole, rest = divmod(flips, 64)
    heads = np.empty(coins, np.int16)
    shared = words[whole * coins :]
    for field in range(64 // rest if rest else 0):
        mask = lowest(rest) << np.uint64(field * rest)
        group = heads[field * len(shared) : (field + 1) * len(shared)]
        for coin in each(len(group)):
            group[coin] = popcount(shared[coin] & mask)
    if rest == 0:
        heads[:] = 0
    for start in range(0, whole * coins, coins):
        own = words[start : start + coins]
        for coin in each(coins):
            heads[coin] += popcount(own[coin])
    return heads


@kernel_if_large(lambda heads, coins, *_: len(heads) // 2)
def _summarize(
    heads: NDArray[np.signedinteger],
    coins: int,
    picks: NDArray[np.int64],
    outcomes: NDArray[np.int64],
    start: int,
) -> None:
    """Write the four rows of :func:`flip` for these trials, from column ``start`` on."""
    for t in range(len(heads) // coins):
        own = heads[t * coins : (t + 1) * coins]
        least = most = own[0]
        for coin in range(coins):
            least = min(least, own[coin])
            most = max(most, own[coin])
        outcomes[0, start + t] = own[0]
        outcomes[1, start + t] = own[picks[start + t]]
        outcomes[2, start + t] = least
        outcomes[3, start + t] = most
