"""Rare events, by importance sampling.

Draw samples on which the event is common, and weigh each by how much less likely it really is.
No formula for a tail is used.
"""

import math
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple, Unpack, cast

import numpy as np
from numpy.typing import NDArray

from simulations.estimates.means import Estimate
from simulations.estimates.rare import RareEstimate
from simulations.experiments.coins.experiment import MAX_FLIPS
from simulations.experiments.gaps.experiment import bad_data
from simulations.experiments.rare_events import kernel as crossings
from simulations.experiments.rare_events.pilot import estimate_rare
from simulations.runner import Experiment, Options, run_trials
from theory.hypothesis_sets.line import Rays
from theory.probabilities.deviation import Side, deviating_tails
from theory.support import arguments
from theory.support.arrays import Floats
from theory.support.errors import InputError
from theory.support.formatting import log_of, quote
from theory.support.numbers import Number

MAX_N_FOR_RAYS = 10**6

_MIN_WIDTH = 1e-100
"""A narrower range of positions would underflow."""


def rare_deviation(
    *,
    n: Number,
    mu: Number,
    eps: Number,
    strict: bool = True,
    side: Side = "both",
    relative_error: Number | None = None,
    **options: Unpack[Options],
) -> RareEstimate:
    """Estimate the probability that a coin's frequency nu is further than eps from mu, however small.

    This is importance sampling [1]_. A tail of k or more heads is drawn with a coin of bias q = k/n, which
    lands in it half the time. A sample with h heads then has the weight
    ``(mu/q)^h ((1 - mu)/(1 - q))^(n - h)``.

    Parameters
    ----------
    n : int
        The number of flips.
    mu : float
        The probability of heads.
    eps : float
        The tolerance, above 0.
    strict : bool, default True
        If False, a distance of exactly ``eps`` counts too.
    side : {"both", "above", "below"}, default "both"
        Which tails count.
    relative_error : float, default 0.01
        The standard error to aim for, as a share of the result. Give this or ``trials``, not both.
    **options
        ``trials``, ``seed``, ``workers``, ``executor`` and ``keep``, as in :func:`run_trials`.

    Returns
    -------
    RareEstimate
        The probability and its logarithm.

    References
    ----------
    .. [1] J. A. Bucklew, *Introduction to Rare Event Simulation*, Springer, 2004.

    Examples
    --------
    >>> rare_deviation(n=10_000, mu=0.5, eps=0.2, seed=0)
    5...e-360 ± 0...% (... trials, seed 0)
    """
    flips, sides = deviating_tails(arguments.whole(n, "n", most=MAX_FLIPS), mu, eps, strict, side)
    tails = [_Tail.of(flips, heads, bias) for heads, bias in sides]
    log_scale = float(np.logaddexp.reduce([tail.log_ratio for tail in tails]))
    weigh = partial(
        _mean_weight, partial(_tilted_coins, flips, tails, log_scale), chunk_size=50_000, cost=100
    )
    return estimate_rare(weigh, log_scale, relative_error, options)


def rare_bad_data(
    hypotheses: Rays,
    *,
    n: Number,
    eps: Number,
    relative_error: Number | None = None,
    **options: Unpack[Options],
) -> RareEstimate:
    """Estimate the probability that some ray has a gap over eps, however small, by importance sampling [1]_.

    Inputs are continuous, and the target is a ray without noise. A sample is bad if its count of points
    left of a threshold is too high or too low somewhere. If it is too high, one point is the first to
    make it so. Each trial plants a point that lifts the count over the limit, draws the others around
    it, and counts only if that point is the first. The mirror image doubles the result, so a sample
    that is also too low counts half.

    Parameters
    ----------
    hypotheses : Rays
        ``theory.Rays()``, the only set that is supported.
    n : int
        The number of examples, at most a million.
    eps : float
        The tolerance for ``|E_in - E_out|``.
    relative_error : float, default 0.01
        The standard error to aim for, as a share of the result. Give this or ``trials``, not both.
    **options
        ``trials``, ``seed``, ``workers``, ``executor`` and ``keep``, as in :func:`run_trials`.

    Returns
    -------
    RareEstimate
        P(BAD) and its logarithm.

    References
    ----------
    .. [1] J. A. Bucklew, *Introduction to Rare Event Simulation*, Springer, 2004.

    Examples
    --------
    >>> from theory import Rays
    >>> rare_bad_data(Rays(), n=10_000, eps=0.1, seed=0)
    1...e-87 ± 0...% (... trials, seed 0)
    """
    if not isinstance(hypotheses, Rays):
        raise InputError(f"a rare P(BAD) is simulated for Rays() only, not for {quote(hypotheses, 60)}")
    size = arguments.whole(n, "n", most=MAX_N_FOR_RAYS)
    gap = arguments.positive(eps, "eps")
    if 0 < 1 - gap < _MIN_WIDTH:
        raise InputError(f"an eps below 1 must be at least {_MIN_WIDTH} away from it")
    is_common = size * gap**2 < 1 and 2 * gap < 1
    if is_common or gap >= 1:  # Neither this nor an impossible event needs weights.
        plain = partial(bad_data, hypotheses, n=size, eps=gap)
        log_scale = -math.inf if gap >= 1 else 0.0
        return estimate_rare(plain, log_scale, relative_error, options)
    planted = partial(_mean_weight, partial(_planted_points, size, size * gap), chunk_size=5000, cost=1000)
    return estimate_rare(planted, math.log(2) + _steps(size, size * gap).log_mass, relative_error, options)


def _mean_weight(experiment: Experiment, **options: Any) -> Estimate:
    return cast(Estimate, run_trials(experiment, **options)["weight"])


class _Tail(NamedTuple):
    """The event of ``heads`` or more heads, drawn with a coin tilted to the bias ``heads / n``."""

    heads: int
    log_ratio: float
    """The log of the true over the tilted probability of a sample with exactly that many heads."""
    decay: float
    """How much each further head lowers that logarithm."""

    @classmethod
    def of(cls, n: int, heads: int, mu: Fraction) -> "_Tail":
        if heads == n:
            return cls(heads, n * log_of(mu), 0.0)
        tilted = Fraction(heads, n)
        head = log_of(mu / tilted)
        tail = log_of((1 - mu) / (1 - tilted))
        return cls(heads, heads * head + (n - heads) * tail, tail - head)


def _tilted_coins(
    n: int, tails: list[_Tail], log_scale: float, rng: np.random.Generator, trials: int
) -> dict[str, Floats]:
    """Each trial's importance weight, summed over the tails and divided by ``exp(log_scale)``."""
    weights = np.zeros(trials)
    for tail in tails:
        if share := math.exp(tail.log_ratio - log_scale):
            excess = rng.binomial(n, tail.heads / n, trials) - tail.heads
            weights += share * np.exp(-tail.decay * abs(excess)) * (excess >= 0)
    return {"weight": np.minimum(weights, 1)}


class _Steps(NamedTuple):
    """Where a point can lift the count over the limit, when the n points lie in [0, n].

    The point of rank i does so between i - 1 - gap and i - gap. The logarithm of its density is
    concave, so its tangent at the right end lies above it. Places are drawn from those tangents.
    """

    ranks: NDArray[np.int64]
    ends: Floats
    slopes: Floats
    cumulative: Floats
    """The chance of drawing this rank or a lower one."""
    log_mass: float
    """The log of the area under all the tangents."""


@lru_cache(maxsize=1)
def _steps(n: int, gap: Fraction) -> _Steps:
    from scipy.special import betaln, exprel

    first = math.floor(gap) + 1
    ranks = np.arange(first, n + 1)
    ends = np.arange(len(ranks), dtype=float) + max(float(first - gap), _MIN_WIDTH)
    before = ranks - 1
    after = n - ranks
    slopes = before / ends - after / (n - ends) + 1e-200  # never 0, as it is divided by
    widths = np.minimum(ends, 1)
    log_densities = before * np.log(ends / n) + after * np.log1p(-ends / n) - betaln(ranks, after + 1)
    log_masses = log_densities + np.log(widths / n * exprel(-slopes * widths))
    masses = np.exp(log_masses - log_masses.max()).cumsum()
    return _Steps(ranks, ends, slopes, masses / masses[-1], float(log_masses.max() + np.log(masses[-1])))


def _planted_points(n: int, gap: Fraction, rng: np.random.Generator, trials: int) -> dict[str, Floats]:
    """Each trial's importance weight, relative to the area under the tangents of :class:`_Steps`."""
    steps = _steps(n, gap)
    chosen = np.searchsorted(steps.cumulative, rng.random(trials), side="right")
    rank, end, slope = steps.ranks[chosen], steps.ends[chosen], steps.slopes[chosen]
    # The distance back from the right end has the tangent's density: a truncated exponential.
    back = -np.log1p(rng.random(trials) * np.expm1(-slope * np.minimum(end, 1))) / slope
    log_ratio = (rank - 1) * np.log1p(-back / end) + (n - rank) * np.log1p(back / (n - end)) + slope * back
    shares = crossings.shares(rng, n, float(gap), end - back, rank)
    return {"weight": shares * np.exp(np.minimum(log_ratio, 0))}
