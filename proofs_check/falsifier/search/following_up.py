"""From what a climb hit in floats to a counterexample that is simple and confirmed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from proofs_check.falsifier.confirmation import truth_of
from proofs_check.falsifier.points import Point
from proofs_check.falsifier.search.climbing import Climb
from proofs_check.falsifier.search.deadline import SearchBudget
from proofs_check.falsifier.search.planning import Planner
from proofs_check.falsifier.search.record import Lead, SearchRecord
from proofs_check.falsifier.search.shrinking import exact_point, simplified
from proofs_check.falsifier.statement import Conjecture
from proofs_check.prover.checker import Budget
from proofs_check.prover.language.points import Truth

GRACE_SECONDS = 1.5
"""A hit is followed up for so many seconds past the search's own budget."""

CHECK_SECONDS = 0.25
"""The seconds for telling a false alarm, before more time is spent on a hit."""

MOST_DESCENTS = 12

LARGE_N = 1000
"""Past this, a slightly smaller n is no simpler."""


class Refutation(NamedTuple):
    """Two confirmed counterexamples, which may be the same."""

    simplest: Point
    worst: Point


class FollowUp:
    """Floats only propose. Nothing is returned that exact arithmetic has not confirmed."""

    def __init__(
        self,
        conjecture: Conjecture,
        planner: Planner,
        record: SearchRecord,
        rng: np.random.Generator,
        budget: SearchBudget,
    ) -> None:
        self._conjecture = conjecture
        self._planner = planner
        self._record = record
        self._rng = rng
        self._budget = budget.fresh(max(budget.left, 0) + GRACE_SECONDS)

    def of_ties(self, ties: list[Lead]) -> Refutation | None:
        """A violation may be too small for floats to see, and a strict claim fails at an exact tie."""
        budget = self._budget.fresh(2 * CHECK_SECONDS)
        point = self._simplified(_with_least_n(ties), budget)
        return Refutation(point, point) if self._fails(point, self._budget.fresh(CHECK_SECONDS)) else None

    def of_hits(self, hits: list[Lead]) -> Refutation | None:
        """Lower n as far as floats can, round the rest, and confirm the result."""
        first = _with_least_n(hits)
        if self._is_false_alarm(first):
            return None
        lower = self._descent(first)
        for point in self._points_near([*lower[-1:], first]):
            if self._fails(point, self._share(0.8)):
                return Refutation(point, self._worst(hits + lower, point))
        return None

    def _is_false_alarm(self, hit: Lead) -> bool:
        truths = (
            truth_of(self._conjecture, point, self._budget.fresh(CHECK_SECONDS))
            for point in self._exact_then_rounded(hit)
        )
        return all(truth in (Truth.TRUE, Truth.UNDEFINED) for truth in truths)

    def _exact_then_rounded(self, lead: Lead) -> Iterator[Point]:
        """A hit may need a tie, such as mu = 1/10, that only its rounding has."""
        yield exact_point(self._conjecture, lead.points)
        yield self._simplified(lead, self._budget.fresh(CHECK_SECONDS))

    def _points_near(self, leads: list[Lead]) -> Iterator[Point]:
        """The simplest first. Floats may misjudge a rounding, so the second try checks each step."""
        for lead in leads:
            yield self._simplified(lead, self._share(0.4))
            yield self._simplified(lead, self._share(0.2), trusts_floats=False)
            yield exact_point(self._conjecture, lead.points)

    def _descent(self, hit: Lead) -> list[Lead]:
        """Hits with ever smaller n. It ends when two climbs in a row find none."""
        budget = self._budget.fresh((self._budget.left - GRACE_SECONDS) / 2)
        hits = [hit]
        misses = 0
        for _ in range(MOST_DESCENTS if self._planner.has_n else 0):
            if hits[-1].n <= self._planner.least_n or misses == 2 or budget.left < 0:
                break
            record = Climb(self._conjecture, self._planner.plan_descent(hits[-1]), self._rng, budget).run()
            self._record.merge(record)
            misses = 0 if record.hits else misses + 1
            if record.hits:
                hits.append(_with_least_n(record.hits))
                if hits[-1].n > max(LARGE_N, 0.7 * hits[-2].n):
                    break
        return hits[1:]

    def _worst(self, hits: list[Lead], simplest: Point) -> Point:
        """The largest violation, if it can be confirmed quickly and is not the simpler point."""
        budget = self._budget.fresh(min(2 * CHECK_SECONDS, self._budget.left - GRACE_SECONDS))
        largest = max(hits, key=lambda hit: hit.excess)
        point = simplified(
            self._conjecture, largest.points, lambda at: at.excess >= 0.9 * largest.excess, budget
        )
        is_other = point.get("n", 0) >= simplest.get("n", 0) and budget.left > 0
        return point if is_other and self._fails(point, budget) else simplest

    def _simplified(self, lead: Lead, budget: Budget, trusts_floats: bool = True) -> Point:
        return simplified(
            self._conjecture,
            lead.points,
            is_good=lambda scores: scores.is_hit | scores.is_tie,
            budget=budget,
            passes_exactly=lambda point: self._fails(
                point, self._budget.fresh(min(CHECK_SECONDS, budget.left))
            ),
            trusts_floats=trusts_floats,
        )

    def _fails(self, point: Point, budget: Budget) -> bool:
        return truth_of(self._conjecture, point, budget) is Truth.FALSE

    def _share(self, fraction: float) -> Budget:
        return self._budget.fresh(fraction * self._budget.left)


def _with_least_n(leads: list[Lead]) -> Lead:
    return min(leads, key=lambda lead: (lead.n, -lead.excess))
