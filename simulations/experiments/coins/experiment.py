"""Flipping coins. A fixed coin obeys Hoeffding's inequality; one picked for its result does not."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Unpack

import numpy as np

from simulations.estimates.distributions import Frequency
from simulations.experiments.coins.kernel import flip
from simulations.runner import Options, run_trials, trials_per_chunk
from theory.support import arguments
from theory.support.numbers import Number

MAX_COINS = 10**7
MAX_FLIPS = 10**10
WORDS_PER_CHUNK = 2**21


@dataclass(frozen=True)
class CoinFlips:
    """The frequency of heads of four coins, which are chosen anew in each trial.

    Parameters
    ----------
    first : Frequency
        That of the first coin.
    random : Frequency
        That of a coin picked at random.
    minimum, maximum : Frequency
        Those of the coins with the fewest and the most heads.

    See Also
    --------
    coin_flips : Runs the experiment.

    Examples
    --------
    >>> coins = coin_flips(trials=10_000, seed=0)
    >>> round(coins.first.value, 1), round(coins.minimum.value, 2)
    (0.5, 0.04)
    """

    first: Frequency
    random: Frequency
    minimum: Frequency
    maximum: Frequency

    @property
    def seed(self) -> int | None:
        """The seed that repeats the run."""
        return self.first.seed


def coin_flips(
    *, coins: Number = 1000, flips: Number = 10, mu: Number = 0.5, **options: Unpack[Options]
) -> CoinFlips:
    """Flip many coins, and follow the first, a random one, and those with the fewest and most heads [1]_.

    Parameters
    ----------
    coins : int, default 1000
        The number of coins in each trial.
    flips : int, default 10
        How often each is flipped.
    mu : float, default 0.5
        The probability of heads.
    **options
        ``trials``, ``seed``, ``workers``, ``executor`` and ``keep``, as in :func:`run_trials`.

    Returns
    -------
    CoinFlips
        The frequency of heads of each of the four coins.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> people = coin_flips(coins=150, flips=5, seed=0)
    >>> round(people.maximum.at_least(5).value, 2)
    0.99
    """
    m = arguments.whole(coins, "coins", most=MAX_COINS)
    n = arguments.whole(flips, "flips", most=MAX_FLIPS)
    p = arguments.probability(mu, "mu")
    return CoinFlips(**_run(("first", "random", "minimum", "maximum"), m, n, p, options))


def bin_sample(*, n: Number, mu: Number, **options: Unpack[Options]) -> Frequency:
    """Draw marbles from a bin with replacement, and record the share that is orange [1]_.

    Parameters
    ----------
    n : int
        The number of marbles in each sample.
    mu : float
        The share of the bin that is orange.
    **options
        ``trials``, ``seed``, ``workers``, ``executor`` and ``keep``, as in :func:`run_trials`.

    Returns
    -------
    Frequency
        The distribution of the sample's share nu.

    References
    ----------
    .. [1] Y. S. Abu-Mostafa, M. Magdon-Ismail and H.-T. Lin, *Learning From Data*, AMLBook, 2012.

    Examples
    --------
    >>> round(bin_sample(n=10, mu=0.4, seed=0).deviation(eps=0.3).value, 2)
    0.02
    """
    size = arguments.whole(n, "n", most=MAX_FLIPS)
    return _run(("first",), 1, size, arguments.probability(mu, "mu"), options)["first"]


def flipping_words(coins: int, flips: int) -> int:
    """The 64-bit words that one trial's flips fill. A coin counts for 1,024 flips at most."""
    return math.ceil(coins * min(flips, 1024) / 64)


def flipping_cost(coins: int, flips: int, mu: Fraction) -> float:
    """Roughly the nanoseconds of one trial."""
    return coins * min(flips * (0.04 if mu.denominator == 2 else 0.3), 40)


def _run(
    names: tuple[str, ...], coins: int, flips: int, mu: Fraction, options: Options
) -> dict[str, Frequency]:
    experiment = partial(_flip, names, coins, flips, mu)
    chunk_size = trials_per_chunk(flipping_words(coins, flips), WORDS_PER_CHUNK)
    return run_trials(experiment, chunk_size=chunk_size, cost=flipping_cost(coins, flips, mu), **options)


def _flip(
    names: tuple[str, ...], coins: int, flips: int, mu: Fraction, rng: np.random.Generator, trials: int
) -> dict[str, Frequency]:
    """Run the trials, and name the first few of the kernel's four rows."""
    outcomes = zip(names, flip(rng, trials, coins, flips, mu), strict=False)
    return {name: Frequency.of_heads(heads, flips, mu) for name, heads in outcomes}
