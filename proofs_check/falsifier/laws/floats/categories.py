"""The outcomes of n draws from a categorical law, with only as much detail as a formula needs."""

import math
from collections.abc import Callable, Set
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import binom, xlogy

from proofs_check.falsifier.laws.base import MOST_OUTCOMES
from proofs_check.falsifier.laws.floats import patterns
from proofs_check.falsifier.laws.floats.outcomes import Outcomes, Table, tabulated, weighted_sums
from proofs_check.falsifier.points import Points
from theory import TooLargeError

MOST_DRAWS = 2000
"""The tables of Stirling numbers, and the convolutions, grow as its square."""

MISSING = frozenset({"missing"})
DISTANCES = frozenset({"l1", "linf", "divergence"})
STATISTICS = DISTANCES | {"missing", "singletons", "distinct"}


def weights_and_sharers(points: Points) -> tuple[Any, Any]:
    """The weight of each category, and how many categories have that weight."""
    sharers = np.ones_like(points["weights"])
    sharers[:, -1] = points["k"] - sharers.shape[1] + 1
    return np.fmax(points["weights"] / sharers, 1e-300), sharers


def detail_for(names: Set[str]) -> patterns.Detail:
    """The coarsest patterns that tell these statistics."""
    return "sizes" if names & DISTANCES else "singletons" if "singletons" in names else "distinct"


def is_uniform_l1(names: Set[str], weights: int) -> bool:
    """Whether the L1 distance from the uniform law is all that is asked."""
    return weights == 1 and names & STATISTICS == {"l1"}


@lru_cache(maxsize=4096)
def how_many(names: Set[str], n: int, weights: int, most_k: float) -> float:
    """About how many outcomes are listed, for a point with so many weights and up to so many categories."""
    most_groups = int(min(n, most_k - weights + 1))
    if n > MOST_DRAWS:
        return math.inf
    if is_uniform_l1(names, weights):
        return 1 + n * most_groups / 6
    rest = np.arange(n + 1) if weights > 1 else np.array([n])
    singled_out = max(weights - 1, 1)
    count_vectors = binom(n - rest + singled_out - 1, singled_out - 1)
    return float(count_vectors @ patterns.how_many(rest, most_groups, detail_for(names)))


def check_size(names: Set[str], n: int, weights: int, k: float) -> None:
    """Raise TooLargeError if the outcomes are too many to list."""
    if how_many(names, n, weights, min(k, n + weights)) > MOST_OUTCOMES:
        raise TooLargeError(f"{n:,} draws from these {k:,.0f} categories have too many outcomes to list")


def listed(names: Set[str], points: Points) -> Outcomes:
    """The outcomes of each point, with those statistics that are among the names."""
    if is_uniform_l1(names, points["weights"].shape[1]):
        is_sparse = points["k"] >= points["n"]
        keys = points["n"] * MOST_DRAWS + np.where(is_sparse, 0, points["k"])
        return tabulated(points, keys, _uniform_l1)
    return tabulated(points, points["n"], lambda group: _table(names, group))


def _uniform_l1(group: Points) -> Table:
    n = int(group["n"][0])
    k = int(group["k"][0])
    if k >= n:  # No category that is seen has too few draws, so the distance is twice the missing mass.
        log_chance, statistics = _table(MISSING, group)
        return log_chance, {"l1": 2 * statistics["missing"]}
    check_size(frozenset({"l1"}), n, 1, k)
    log_chance, l1 = patterns.uniform_l1(n, k)
    return np.tile(log_chance, (len(group["n"]), 1)), {"l1": l1}


def _table(names: Set[str], group: Points) -> Table:
    """For points that all have the same n."""
    n = int(group["n"][0])
    weights, sharers = weights_and_sharers(group)
    check_size(names, n, weights.shape[1], group["k"].max())
    singled_out = weights[:, :-1]
    shared = weights[:, -1:]
    sharers = sharers[:, -1:]
    samples = patterns.samples(n, singled_out.shape[1], int(min(n, sharers.max())), detail_for(names))
    counts = samples["counts"].astype(int)
    unseen = sharers - samples["distinct"]

    # Each group of draws falls on a category that no earlier group took.
    log_free = np.log(np.fmax(sharers - np.arange(-1, samples["distinct"].max()), 0))
    log_placings = np.cumsum(log_free, axis=1) - log_free[:, :1]
    log_chance = samples["log_ways"] + log_placings[:, samples["distinct"]]
    log_chance += weighted_sums(np.log(singled_out), counts) + np.log(shared) * (n - counts.sum(axis=1))

    def over_categories(term: Any, combine: Any) -> Any:
        """Combine term(share of the draws, weight) over all the categories. No term is negative."""
        by_count = term(np.arange(n + 1) / n, weights[:, :, None])
        of_unseen = by_count[:, -1, :1] * (unseen if combine is np.add else unseen > 0)
        by_count[:, -1, 0] = 0  # The sizes are padded with zeros.
        total = of_unseen
        for sizes in samples["sizes"].T:
            total = combine(total, by_count[:, -1, sizes])
        for category, its_counts in enumerate(counts.T):
            total = combine(total, by_count[:, category, its_counts])
        return total

    statistics: dict[str, Callable[[], Any]] = {
        "l1": lambda: over_categories(lambda share, p: abs(share - p), np.add),
        "linf": lambda: over_categories(lambda share, p: abs(share - p), np.maximum),
        "divergence": lambda: over_categories(
            lambda share, p: np.fmax(xlogy(share, share / p) - share + p, 0), np.add
        ),
        "missing": lambda: weighted_sums(singled_out, counts == 0) + shared * unseen,
        "singletons": lambda: samples["singletons"] + (counts == 1).sum(axis=1),
        "distinct": lambda: samples["distinct"] + (counts > 0).sum(axis=1),
    }
    return log_chance, {name: compute() for name, compute in statistics.items() if name in names}
