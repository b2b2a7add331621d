"""For each kind of hypothesis set, how to draw a sample and find its largest gap."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from itertools import cycle, pairwise
from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from simulations.experiments.coins.experiment import (
    MAX_COINS,
    MAX_FLIPS,
    WORDS_PER_CHUNK,
    flipping_cost,
    flipping_words,
)
from simulations.experiments.coins.kernel import flip
from simulations.experiments.gaps import half_planes, line, one_label
from simulations.runner import trials_per_chunk
from theory.hypothesis_sets.finite import FiniteHypotheses, IndependentHypotheses
from theory.hypothesis_sets.line import Intervals, Rays
from theory.hypothesis_sets.perceptrons import Perceptrons
from theory.probabilities.bad_data import Hypotheses
from theory.probabilities.deviation import tolerated_heads
from theory.support import arguments
from theory.support.errors import InputError
from theory.support.formatting import quote
from theory.support.numbers import Number

TargetEnds: TypeAlias = Number | Sequence[Number] | None
Gaps: TypeAlias = NDArray[np.float64]

MAX_N_ON_THE_LINE = 10**7
MAX_N_ON_THE_DISC = 10**4


class GapSampler(ABC):
    """Draws samples, and finds the largest gap between E_in and E_out on each."""

    chunk_size: int
    cost: float
    """Roughly the nanoseconds of one trial."""

    @abstractmethod
    def gaps(self, rng: np.random.Generator, trials: int) -> Gaps:
        """The largest gap on each trial's sample."""

    def exceeds(self, eps: Fraction, rng: np.random.Generator, trials: int) -> NDArray[np.bool_]:
        """Whether each trial's largest gap is over eps."""
        return self.gaps(rng, trials) > float(min(eps, Fraction(1)))


class _Finite(GapSampler):
    """A finite set's gaps lie on a lattice, so whole numbers of errors decide what exceeds eps."""

    n: int
    e_out: Sequence[Fraction]

    @abstractmethod
    def errors(self, rng: np.random.Generator, trials: int) -> NDArray[np.int64]:
        """The numbers of errors: a row for each trial, and a column for each entry of ``e_out``."""

    def gaps(self, rng: np.random.Generator, trials: int) -> Gaps:
        return cast(Gaps, abs(self.errors(rng, trials) / self.n - np.array(self.e_out, float)).max(axis=1))

    def exceeds(self, eps: Fraction, rng: np.random.Generator, trials: int) -> NDArray[np.bool_]:
        limits = {mu: tolerated_heads(self.n, mu, eps) for mu in set(self.e_out)}
        low, high = np.array([limits[mu] for mu in self.e_out]).T
        errors = self.errors(rng, trials)
        return cast(NDArray[np.bool_], ((errors < low) | (errors > high)).any(axis=1))


class _Independent(_Finite):
    """Hypotheses that err independently. Among those with one E_out, only the extreme counts matter."""

    def __init__(self, hypotheses: IndependentHypotheses, n: Number) -> None:
        arguments.whole(hypotheses.m, "m", most=MAX_COINS)
        self.n = arguments.whole(n, "n", most=MAX_FLIPS)
        self.rates = hypotheses.rates
        self.e_out = [mu for mu in self.rates for _ in range(2)]
        words = sum(flipping_words(m, self.n) for m in self.rates.values())
        self.chunk_size = min(trials_per_chunk(words, WORDS_PER_CHUNK), trials_per_chunk(len(self.e_out)))
        self.cost = sum(20 + flipping_cost(m, self.n, mu) for mu, m in self.rates.items())

    def errors(self, rng: np.random.Generator, trials: int) -> NDArray[np.int64]:
        return np.vstack([flip(rng, trials, m, self.n, mu)[2:] for mu, m in self.rates.items()]).T


class _Overlapping(_Finite):
    """Hypotheses given by a table of their errors on finitely many inputs."""

    def __init__(self, hypotheses: FiniteHypotheses, n: Number) -> None:
        self.n = arguments.whole(n, "n", most=MAX_FLIPS)
        self.e_out = hypotheses.e_out
        self.weights = hypotheses.weights
        total = sum(self.weights)
        self.chances = [weight / total for weight in self.weights]
        self.table = hypotheses.errors.astype(float)  # Sums of whole numbers stay exact.
        self.draws_singly = self.n <= 10 * len(self.weights) and total <= 2**16
        """A small sample is faster to draw example by example than as multinomial counts."""
        self.chunk_size = trials_per_chunk(sum(self.table.shape) + self.n * self.draws_singly)
        self.cost = 10 * sum(self.table.shape) + 10 * self.n * self.draws_singly

    def errors(self, rng: np.random.Generator, trials: int) -> NDArray[np.int64]:
        return np.asarray(self.table @ self._counts(rng, trials).T, np.int64).T

    def _counts(self, rng: np.random.Generator, trials: int) -> NDArray[np.int64]:
        """How often each trial draws each input."""
        if not self.draws_singly:
            return rng.multinomial(self.n, self.chances, trials)
        # Each input appears as often as its weight, so a uniform pick draws it with its probability.
        tickets = np.repeat(np.arange(len(self.weights)) * trials, self.weights)
        drawn = tickets.take(rng.integers(len(tickets), size=(self.n, trials), dtype=np.uint16))
        drawn += np.arange(trials)
        return np.bincount(drawn.ravel(), minlength=trials * len(self.weights)).reshape(-1, trials).T


class _OnTheLine(GapSampler):
    """Rays or intervals, with inputs uniform on [0, 1]."""

    def __init__(self, hypotheses: Rays | Intervals, n: Number, target: TargetEnds, noise: Fraction) -> None:
        self.n = arguments.whole(n, "n", most=MAX_N_ON_THE_LINE)
        self.intervals = isinstance(hypotheses, Intervals)
        ends = pairwise([Fraction(0), *_target_edges(target), Fraction(1)])
        segments = zip(ends, cycle([noise, 1 - noise]))
        self.chances = np.array([[(b - a) * p, (b - a) * (1 - p)] for (a, b), p in segments if a < b])
        """For each stretch of one target value, the chance of a positive and a negative example."""
        self.chunk_size = trials_per_chunk(math.isqrt(self.n), 2**17)  # About sqrt(n) cells are held.
        self.cost = 30 * self.n**0.6

    def gaps(self, rng: np.random.Generator, trials: int, eps: float = 0.0) -> Gaps:
        if np.count_nonzero(self.chances) == 1:
            return one_label.suprema(rng, trials, self.n, self.intervals, eps)
        chances = self.chances.astype(float)
        counts = rng.multinomial(self.n, chances.ravel(), trials).reshape(trials, -1, 2)
        return line.suprema(rng, counts, self.n * chances, self.intervals, eps)

    def exceeds(self, eps: Fraction, rng: np.random.Generator, trials: int) -> NDArray[np.bool_]:
        """Some gaps lie on a lattice. Move eps just off it, so that rounding decides no tie."""
        spacing = Fraction(1, math.lcm(self.n, *(chance.denominator for chance in self.chances.flat)))
        nearest = round(eps / spacing) * spacing
        margin = Fraction(1, 10**11)
        if abs(eps - nearest) < margin:
            eps = nearest + (margin if eps >= nearest else -margin)
        level = float(min(eps, Fraction(1)))
        return self.gaps(rng, trials, level) > level


def _target_edges(target: TargetEnds) -> list[Fraction]:
    """Where the target changes, starting from -1."""
    if target is None:
        return [Fraction(0)]
    edges = [arguments.probability(edge, "target") for edge in arguments.array(target, "target", object).flat]
    if len(edges) not in (1, 2) or edges != sorted(edges):
        raise InputError("target must be a threshold, or an interval's left and right end")
    return edges


class _OnTheDisc(GapSampler):
    """Half-planes, with inputs uniform on the unit disc."""

    def __init__(self, n: Number) -> None:
        self.n = arguments.whole(n, "n", most=MAX_N_ON_THE_DISC)
        self.chunk_size = trials_per_chunk(self.n**2, 2**20)  # A slope for each pair of points.
        self.cost = 5 * self.n * (self.n + 20)

    def gaps(self, rng: np.random.Generator, trials: int) -> Gaps:
        area, turn = rng.random((2, trials, self.n))
        radius = np.sqrt(area)
        angle = 2 * np.pi * turn
        return half_planes.suprema(radius * np.cos(angle), radius * np.sin(angle))


def sampler_for(hypotheses: Hypotheses, n: Number, target: TargetEnds, noise: Number) -> GapSampler:
    flipped = arguments.probability(noise, "noise")
    if isinstance(hypotheses, Rays | Intervals):
        return _OnTheLine(hypotheses, n, target, flipped)
    if target is not None or flipped:
        raise InputError("only rays and intervals take a target or noise")
    if isinstance(hypotheses, IndependentHypotheses):
        return _Independent(hypotheses, n)
    if isinstance(hypotheses, FiniteHypotheses):
        return _Overlapping(hypotheses, n)
    if isinstance(hypotheses, Perceptrons) and hypotheses == Perceptrons(dim=2):
        return _OnTheDisc(n)
    raise InputError(
        "the supremum is simulated for finite sets, rays, intervals and Perceptrons(dim=2), "
        f"not for {quote(hypotheses, 60)}"
    )
