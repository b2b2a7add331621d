"""Which family of distributions and which n each climb takes."""

import math
from typing import Any, NamedTuple

import numpy as np

from proofs_check.falsifier.laws.base import MOST_OUTCOMES, Family
from proofs_check.falsifier.laws.two_atoms import MOST_FLIPS
from proofs_check.falsifier.points import Points
from proofs_check.falsifier.search.moves import SearchAxis
from proofs_check.falsifier.search.proposals import TYPICAL_N
from proofs_check.falsifier.search.record import Lead
from proofs_check.falsifier.statement import Conjecture
from theory import TooLargeError
from theory.special.roots import least

USUAL_N = 10**9
"""How far n is searched, unless the conditions ask for more."""

SMALL_N = 30
"""A family's first two climbs each start from so many of the least n."""

COSTS = (1500, 200, 8000, 1500, 400, 30_000)
"""For a family's climbs in turn, the most outcomes that one point may cost. This limits their n."""

WORK_PER_GENERATION = 40_000

FEWEST_POINTS = 18
MOST_POINTS = 432
"""In one generation."""


class ClimbPlan(NamedTuple):
    family: Family
    window: SearchAxis | None
    """The n that the climb may visit, or None if the conjecture has no whole n."""
    sizes: Any
    """A climber starts at each of these n."""
    start: Points | None = None
    """A counterexample, if the climb is a *descent*. Its climbers start near it, and each keeps its n."""
    scouting: "ClimbPlan | None" = None
    """A cheaper climb at small n, if this one is costly. This one then starts near where that ends."""


def cost(conjecture: Conjecture, family: Family, n: int) -> float:
    """About how many outcomes it takes to evaluate one point."""
    total = sum(quantity.cost(n) for quantity in conjecture.quantities.values())
    for call in conjecture.calls.values():
        if conjecture.law and call.name not in conjecture.quantities:
            total += conjecture.law.cost(call, family, n)
    return total


def mean_cost(conjecture: Conjecture, family: Family, sizes: Any) -> float:
    """The mean cost at a few of these n."""
    few = np.sort(sizes)[[len(sizes) * tenths // 10 for tenths in (1, 4, 7, 9)]]
    return sum(cost(conjecture, family, int(n)) for n in few) / len(few)


def points_per_generation(cost_of_one: float) -> int:
    """Cheap points are tried in large batches, over which NumPy's overhead is spread."""
    return int(min(max(WORK_PER_GENERATION / cost_of_one, FEWEST_POINTS), MOST_POINTS))


class Planner:
    """The climbs take the families in turn. Each time that a family comes up, it gets another window of n."""

    def __init__(self, conjecture: Conjecture) -> None:
        self._conjecture = conjecture
        self.has_n = "n" in conjecture.whole
        self.least_n, self._most_n = self._limits_of_n() if self.has_n else (TYPICAL_N, TYPICAL_N)
        self._families = self._families_in_reach()

    def plan(self, number: int, rng: np.random.Generator) -> ClimbPlan:
        """For the climb with this number."""
        turn, place = divmod(number, len(self._families))
        family = self._families[place]
        visits = turn * self._families.count(family) + self._families[:place].count(family)
        low = self.least_n
        high = self._largest_n(family, COSTS[visits % len(COSTS)])
        if visits == 1:
            high = min(high, low + SMALL_N)
        elif high > self._largest_n(family, COSTS[0]):  # A costly climb keeps to the n that only it reaches.
            low = max(low, high // 3)
        elif visits > 1:
            lower, upper = np.sort(low * (high / low) ** rng.random(2)).round()
            low, high = [(low, upper), (lower, high), (lower, upper), (low, high)][rng.integers(4)]
        climbers = self._climbers(family, low, high)
        if visits < 2:
            small = np.arange(low, min(low + min(SMALL_N, climbers // 2), high + 1), dtype=float)
            sizes = np.r_[small, np.geomspace(low, high, climbers - len(small))]
        else:
            sizes = low * ((high + 1) / low) ** rng.random(climbers) - 0.5
        window = SearchAxis("n", is_whole=True, low=low, high=high)
        sizes = window.clipped(np.round(sizes))
        return ClimbPlan(
            family, window if self.has_n else None, sizes, scouting=self._scouting(family, sizes)
        )

    def _scouting(self, family: Family, sizes: Any) -> ClimbPlan | None:
        n = self._largest_n(family, min(COSTS) * 3)
        if mean_cost(self._conjecture, family, sizes) < max(COSTS[0], 4 * cost(self._conjecture, family, n)):
            return None
        window = SearchAxis("n", is_whole=True, low=n, high=n)
        return ClimbPlan(family, window, np.full(self._climbers(family, n, n), float(n)))

    def plan_descent(self, hit: Lead) -> ClimbPlan:
        """A climb that looks for a counterexample with a smaller n than this one has."""
        low = self.least_n
        high = int(hit.n) - 1
        each = max(self._climbers(hit.family, low, high) // 4, 2)
        steps = np.arange(each, dtype=np.int64)
        sizes = np.r_[
            low + steps, np.geomspace(low, high, each), np.geomspace(0.7 * high, high, each), high - steps
        ]
        window = SearchAxis("n", is_whole=True, low=low, high=high)
        return ClimbPlan(hit.family, window, window.clipped(np.round(sizes)), start=hit.points)

    def _climbers(self, family: Family, low: float, high: float) -> int:
        cost_of_one = mean_cost(self._conjecture, family, np.geomspace(low, high, 20).round())
        return max(points_per_generation(cost_of_one) // 4, 6)

    def _limits_of_n(self) -> tuple[int, int]:
        low, high = self._conjecture.limits("n")
        quantities = self._conjecture.quantities.values()
        usual = min([USUAL_N, *(quantity.usual_n for quantity in quantities)])
        most = min([MOST_FLIPS, *(quantity.most_n for quantity in quantities)])
        if low > most:
            raise TooLargeError(f"n can be searched up to {most:,}, and the conditions ask for more")
        if high == math.inf:
            high = max(usual, 3 * low)
        return int(low), int(max(min(high, most), low))

    def _families_in_reach(self) -> list[Family]:
        """Those that can meet the conditions on n and k. Costly ones are taken only if there is no other."""
        law = self._conjecture.law
        if law is None:
            return [Family()]
        least_k, most_k = self._conjecture.limits("k") if "k" in law.variables else (0, math.inf)
        offered = law.families(list(self._conjecture.calls.values()))
        if least_k > (most := max(family.most_k for family in offered)):
            raise TooLargeError(f"k can be searched up to {most:,}, and the conditions ask for more")
        families = [
            family._replace(most_k=min(family.most_k, most_k))
            for family in offered
            if least_k <= family.most_k and family.weights <= most_k
        ]
        # A family of categorical laws may come within reach if it is cut down to the least k.
        narrowed = [family._replace(most_k=max(least_k, family.weights)) for family in families if least_k]
        for limit in (max(COSTS), MOST_OUTCOMES):
            for candidates in (families, narrowed):
                if within := [each for each in candidates if self._least_cost(each) <= limit]:
                    return within
        with_k = f" and k = {least_k:,.0f}" if least_k else ""
        raise TooLargeError(
            f"at n = {self.least_n:,}{with_k}, the least that the conditions allow, "
            f"one distribution takes over {MOST_OUTCOMES:,} outcomes to evaluate"
        )

    def _least_cost(self, family: Family) -> float:
        return cost(self._conjecture, family, self.least_n)

    def _largest_n(self, family: Family, most_cost: float) -> int:
        """The largest n at which a point costs no more than this, or than twice what the least n costs."""
        if cost(self._conjecture, family, self._most_n) <= COSTS[0]:
            return self._most_n
        most_cost = min(max(most_cost, 2 * self._least_cost(family)), MOST_OUTCOMES)

        def is_affordable(n: int) -> bool:
            return cost(self._conjecture, family, n) <= most_cost

        return least(is_affordable, self.least_n, self._most_n + 1) - 1
