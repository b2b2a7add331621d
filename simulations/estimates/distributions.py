"""Estimates that also keep a histogram, and so answer questions about tails."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from simulations.estimates.intervals import miss_per_side
from simulations.estimates.means import Estimate, Proportion
from theory.probabilities.deviation import tolerated_heads
from theory.special.roots import least
from theory.support import arguments
from theory.support.numbers import Number


@dataclass(frozen=True, repr=False, kw_only=True)
class _Binned(Estimate):
    """The mean of a quantity of 0 or more, with a histogram of its values."""

    first_bin: int
    counts: NDArray[np.int64] = field(compare=False)
    """How many trials fell in ``first_bin``, in the next one, and so on."""

    _MAX_VALUE = 1.0
    """The largest value that the quantity can take."""

    @classmethod
    def _of_bins(cls, values: NDArray[Any], bins: NDArray[Any], **fields: Any) -> Self:
        first = int(bins.min())
        return cls.of(values, first_bin=first, counts=np.bincount((bins - first).astype(np.intp)), **fields)

    def merge(self, other: Self) -> Self:
        """Combine this estimate with one of the same quantity from other trials.

        Parameters
        ----------
        other : Estimate
            The estimate from the other trials.

        Returns
        -------
        Estimate
            The estimate from both sets of trials.
        """
        first = min(self.first_bin, other.first_bin)
        counts = np.zeros(max(p.first_bin + len(p.counts) for p in (self, other)) - first, np.int64)
        for part in (self, other):
            counts[part.first_bin - first :][: len(part.counts)] += part.counts
        return replace(super().merge(other), first_bin=first, counts=counts)

    def interval(self, level: Number = 0.95) -> tuple[float, float]:
        """Student's interval, widened for the rare values that a skewed quantity may not have shown yet.

        Each end counts one more trial, twice as far from the mean on its side as any that was seen.
        If all trials were alike, the interval is what values too rare to be drawn would allow.

        Parameters
        ----------
        level : float, default 0.95
            The confidence level, from 0.5 up to but not including 1.

        Returns
        -------
        low, high : float
            The ends of the interval.
        """
        if len(self.counts) == 1 and self._MAX_VALUE == 1:
            _, unseen_share = self._proportion(0).interval(level)
            low = self.value * (1 - unseen_share)
            return low, low + unseen_share
        least, greatest = self._extremes
        low, _ = self._with_trial_at(2 * least - self.value).interval(level)
        _, high = self._with_trial_at(2 * greatest - self.value).interval(level)
        return max(low, 0.0), min(high, self._MAX_VALUE)

    def _with_trial_at(self, value: float) -> Estimate:
        """The plain estimate after one more trial, with the nearest possible value to this one."""
        extra = Estimate(trials=1, value=min(max(value, 0), self._MAX_VALUE), scatter=0)
        return Estimate(trials=self.trials, value=self.value, scatter=self.scatter).merge(extra)

    @property
    def _extremes(self) -> tuple[float, float]:
        """The least and the greatest value that was seen."""
        raise NotImplementedError

    def _trials_below(self, limit: int) -> int:
        """The trials in bins under ``limit``."""
        return int(self.counts[: max(limit - self.first_bin, 0)].sum())

    def _proportion(self, hits: int) -> Proportion:
        return Proportion.counted(hits, self.trials, self.seed)


@dataclass(frozen=True, repr=False, kw_only=True)
class Frequency(_Binned):
    """The frequency nu of heads in a run of coin flips: its mean and its distribution.

    Parameters
    ----------
    trials, value, scatter, seed, values : int, float, float, int, ndarray
        As in :class:`Estimate`.
    first_bin : int
        The fewest heads that a trial showed.
    counts : ndarray of int
        How many trials showed that many heads, one more, and so on.
    flips : int
        The number of flips in each trial.
    mu : Fraction
        The probability of heads.

    See Also
    --------
    bin_sample, coin_flips

    Examples
    --------
    >>> nu = Frequency.of_heads(np.array([4, 5, 5, 9]), flips=10, mu=Fraction(1, 2))
    >>> nu.histogram(), nu.deviation(eps=0.3).value
    ({4: 1, 5: 2, 9: 1}, 0.25)
    """

    flips: int
    mu: Fraction

    @classmethod
    def of_heads(cls, heads: NDArray[np.int64], flips: int, mu: Fraction) -> Self:
        """Estimate the frequency from each trial's number of heads.

        Parameters
        ----------
        heads : ndarray of int
            The heads of each trial.
        flips : int
            The number of flips in each trial.
        mu : Fraction
            The probability of heads.

        Returns
        -------
        Frequency
            The mean and the histogram.
        """
        return cls._of_bins(heads / flips, heads, flips=flips, mu=mu)

    @property
    def _extremes(self) -> tuple[float, float]:
        return self.first_bin / self.flips, (self.first_bin + len(self.counts) - 1) / self.flips

    def histogram(self) -> dict[int, int]:
        """Count the trials that showed each number of heads.

        Returns
        -------
        dict of int to int
            The number of trials, for each number of heads that occurred.
        """
        return {self.first_bin + int(i): int(self.counts[i]) for i in np.flatnonzero(self.counts)}

    def at_least(self, heads: Number) -> Proportion:
        """Estimate the probability of a given number of heads or more.

        Parameters
        ----------
        heads : int
            The fewest heads that count.

        Returns
        -------
        Proportion
            The share of such trials.
        """
        return self._proportion(self.trials - self._trials_below(arguments.whole(heads, "heads", least=0)))

    def deviation(self, eps: Number, *, strict: bool = True) -> Proportion:
        """Estimate the probability that nu is further than eps from mu.

        Parameters
        ----------
        eps : float
            The tolerance, above 0.
        strict : bool, default True
            If False, a distance of exactly ``eps`` counts too.

        Returns
        -------
        Proportion
            The share of such trials.
        """
        low, high = tolerated_heads(self.flips, self.mu, arguments.positive(eps, "eps"), strict)
        return self._proportion(self.trials - self._trials_below(high + 1) + self._trials_below(low))


class Quantile(NamedTuple):
    """A quantile, and limits that hold it with at least the stated confidence."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, repr=False, kw_only=True)
class LogBinned(_Binned):
    """A quantity of 0 or more, in bins whose width is in proportion to their position."""

    _DROPPED_BITS = 42
    """A value's bin is its float's bit pattern without so many of the 52 bits of the mantissa."""
    _MIN_VALUE = 2.0**-30
    """All smaller values share the lowest bin."""

    @classmethod
    def of_values(cls, values: NDArray[Any]) -> Self:
        """Estimate a mean and a distribution from one value for each trial.

        Parameters
        ----------
        values : ndarray of shape (trials,)
            Numbers of 0 or more.

        Returns
        -------
        Estimate
            An instance of this class.
        """
        bits = np.maximum(values, cls._MIN_VALUE, dtype=np.float64).view(np.int64)
        return cls._of_bins(values, bits >> cls._DROPPED_BITS)

    @property
    def edges(self) -> NDArray[np.float64]:
        """The edges of the bins that ``counts`` refers to."""
        bins = self.first_bin + np.arange(len(self.counts) + 1, dtype=np.int64)
        edges = (bins << self._DROPPED_BITS).view(np.float64)
        return np.where(edges > self._MIN_VALUE, edges, 0)

    @property
    def _extremes(self) -> tuple[float, float]:
        return float(self.edges[0]), float(self.edges[-1])

    def quantile(self, share: Number, level: Number = 0.95) -> Quantile:
        """Estimate the value that is not exceeded in a given share of all trials.

        Parameters
        ----------
        share : float
            The share, between 0 and 1.
        level : float, default 0.95
            The confidence level, from 0.5 up to but not including 1.

        Returns
        -------
        Quantile
            The ``value``, and limits ``low`` and ``high`` that hold it with at least that confidence.
        """
        from scipy.special import betainc, betaincc

        p = float(arguments.open_probability(share, "share"))
        miss = miss_per_side(level)
        n = self.trials
        # The r-th least of the trials is at most the quantile with probability I_p(r, n - r + 1).
        low_rank = least(lambda r: float(betaincc(r, n - r + 1, p)) <= miss, 0, n + 1) - 1
        high_rank = least(lambda r: float(betainc(r, n - r + 1, p)) > miss, 0, n + 1)
        low_bin, middle_bin, high_bin = np.searchsorted(self.counts.cumsum(), [low_rank, p * n, high_rank])
        edges = self.edges.tolist()
        return Quantile(
            value=min((edges[middle_bin] + edges[middle_bin + 1]) / 2, self._MAX_VALUE),
            low=edges[low_bin] if low_rank else 0.0,
            high=min(edges[high_bin + 1], self._MAX_VALUE) if high_rank <= n else self._MAX_VALUE,
        )


class Gap(LogBinned):
    """The gap ``|E_in - E_out|`` between two error rates: its mean and its distribution.

    The histogram's bins are a thousandth of their own position wide.

    Parameters
    ----------
    trials, value, scatter, seed, values : int, float, float, int, ndarray
        As in :class:`Estimate`.
    first_bin : int
        The number of the lowest bin that a trial fell in.
    counts : ndarray of int
        How many trials fell in that bin, in the next one, and so on.

    See Also
    --------
    largest_gap, learning_runs

    Examples
    --------
    >>> gap = Gap.of_values(np.linspace(0, 0.5, 1001))
    >>> round(gap.quantile(0.9).value, 2)
    0.45
    """
