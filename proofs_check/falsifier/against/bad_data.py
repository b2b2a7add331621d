"""P(BAD) for rays and intervals with no noise: the tails of the Kolmogorov-Smirnov and Kuiper statistics.

For large n, Smirnov's sum gives the chance P of a large gap on one side. The chance of one on either
side lies between 2P - P^2 and 2P, since the two events are negatively correlated. Intervals have a
gap at least as large as rays do.
"""

import math
from collections.abc import Set
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq
from scipy.special import gammaln

import theory
from proofs_check.falsifier.against.base import BoundedQuantity, from_log
from proofs_check.falsifier.points import Point, Points, rational
from proofs_check.prover.checker import Budget
from proofs_check.prover.language.arithmetic import Value
from proofs_check.prover.language.floats import LogFloat
from theory.probabilities.rough_order_statistics import log_tails

MOST_EXACT_N = 600

NODES = 600
"""In floats, so many evenly spaced terms stand for all of Smirnov's sum."""


class BadDataChance(BoundedQuantity):
    variables = ("n", "eps")
    most_n = 3 * 10**6

    def __init__(self, hypotheses: theory.Rays | theory.Intervals) -> None:
        self.hypotheses = hypotheses
        self.code = repr(hypotheses.name)
        self._is_kuiper = isinstance(hypotheses, theory.Intervals)
        self.usual_n = MOST_EXACT_N if self._is_kuiper else 300_000

    def cost(self, n: int) -> float:
        return min(20 + n, NODES / 2)

    @np.errstate(all="ignore")
    def warm_up(self) -> None:
        """The first call of the kernel may compile it."""
        self.estimate({"n": np.ones(1), "eps": np.ones(1)}, {"n"}, Budget(math.inf))

    def log_ceiling(self, points: Points) -> Any:
        return 0

    def remarks(self, sizes: Set[int]) -> list[str]:
        if max(sizes, default=0) <= MOST_EXACT_N:
            return []
        limit = "that of rays" if self._is_kuiper else "2P - P^2 for the one-sided chance P"
        return [f"Past n = {MOST_EXACT_N}, the bound was compared with a lower limit on the chance: {limit}."]

    def estimate(self, points: Points, whole: Set[str], budget: Budget) -> LogFloat:
        n = points["n"]
        eps = points["eps"]
        is_small = n <= MOST_EXACT_N
        log = np.empty(len(n))
        log[is_small] = log_tails(n[is_small], eps[is_small], self._is_kuiper)
        one_sided = _log_smirnov(n[~is_small, None], eps[~is_small, None])
        log[~is_small] = one_sided + np.log(2 - np.exp(one_sided))
        return from_log(log)

    def exact(self, point: Point, budget: Budget) -> Value:
        eps = rational(point["eps"])
        if point["n"] <= MOST_EXACT_N:
            chance = theory.bad_data_probability(self.hypotheses, n=point["n"], eps=eps)
            return fmpq(*chance.as_integer_ratio())
        one_sided = smirnov(point["n"], eps, budget)
        return (one_sided * (2 - one_sided)).union(arb(1) if self._is_kuiper else 2 * one_sided)


def _log_smirnov(n: Any, eps: Any) -> Any:
    """The logarithm of ``smirnov``, as an integral. Where n eps^2 is small, by its asymptotic formula."""
    terms = np.fmax(n * (1 - eps), 0)
    j = terms * (np.arange(NODES) + 0.5) / NODES
    log_ways = gammaln(n + 1) - gammaln(j + 1) - gammaln(n - j + 1)
    log_terms = log_ways + (n - j) * np.log1p(-eps - j / n) + (j - 1) * np.log(eps + j / n)
    log = np.logaddexp.reduce(log_terms + np.log(eps * terms / NODES), axis=1, keepdims=True)
    log = np.where(n * eps**2 < 0.2, -2 * n * eps**2 - 2 * eps / 3, log)
    return np.where(terms > 1, log, n * np.log(np.fmax(1 - eps, 0)))[:, 0]


def smirnov(n: int, eps: Fraction, budget: Budget) -> arb:
    """The chance that the empirical CDF of n uniform draws is somewhere more than eps above the true one."""
    gap = arb(fmpq(*eps.as_integer_ratio()))
    total = arb(0)
    ways = arb(1)
    for j in range(math.ceil(n * (1 - eps))):
        budget.poll()
        below = gap + arb(j) / n
        total += ways * (1 - below) ** (n - j) * below ** (j - 1)
        ways = ways * (n - j) / (j + 1)
    return gap * total
