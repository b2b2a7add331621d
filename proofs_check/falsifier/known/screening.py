"""Trying instances at random points, in floats, so that a proof is sought only where one is likely."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from typing import Any

import numpy as np

from proofs_check.falsifier.known.instances import instances_for
from proofs_check.falsifier.known.reasoning import Instance, TailClaim
from proofs_check.falsifier.known.settings import SAMPLE_KL
from proofs_check.prover.checker import Budget, Expr, add, defined, node, variable
from proofs_check.prover.language.floats import Estimates
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.samples import Sampler

BISECTIONS = 14

FEWEST_POINTS = 30
"""Conditions are dropped from the end, until so many of the random points meet the rest."""

PROMISING_SHARE = 0.7
"""Instances that apply at this share of a case's points are tried first."""

LEAST_SHARE = 0.35
"""Those that apply at a smaller share than this are never tried."""


class Screen:
    """Random values of the parameters, the law and the sample, many at the edge of a claim's event."""

    def __init__(self, claim: TailClaim, budget: Budget) -> None:
        self._budget = budget
        self._claim = claim
        for kept in range(len(claim.conditions), 0, -1):
            self._ignored = claim.conditions[kept:]
            points = _draw(replace(claim, conditions=claim.conditions[:kept]))
            self._estimates = Estimates(points)
            self._count = len(points["n"])
            if self.points_of(claim).sum() >= FEWEST_POINTS:
                break
        self._in_event = self.holds([claim.event])
        self._by_theorem = instances_for(claim)
        self._tried: list[list[Instance]] = []
        self._applies = cache(self._where_it_applies)

    def holds(self, formulas: Sequence[Expr]) -> Any:
        """At which points they all hold."""
        found = np.ones(self._count, bool)
        for formula in formulas:
            found &= self._estimates.holds(formula)
        return found

    def points_of(self, case: TailClaim) -> Any:
        conditions = (each for each in case.conditions if each not in self._ignored)
        return self.holds([*case.setting.ranges_of(case.setting.ranges), *conditions])

    def seems(self, formula: Expr, case: TailClaim) -> bool:
        return bool(self.holds([formula])[self.points_of(case)].all())

    def fits(self, case: TailClaim) -> Iterator[tuple[Instance, ...]]:
        """Choices of instances that seem to give the claim, wherever in this case their conditions hold."""
        points = self.points_of(case)
        later = []
        for instances in self._choices(points):
            applies = np.all([points, *map(self._applies, instances)], axis=0)
            if applies.sum() >= LEAST_SHARE * points.sum() and self._gives_claim(instances, applies):
                if applies.sum() >= PROMISING_SHARE * points.sum():
                    yield instances
                else:
                    later.append(instances)
        yield from later

    def _choices(self, points: Any) -> Iterator[tuple[Instance, ...]]:
        """No instance, and then for each theorem its instances: alone, and with one for the other tail."""
        yield ()
        in_event = points & self._in_event
        earlier: dict[Instance, Any] = {}
        for instances in self._instances():
            hopeful = [one for one in instances if self._is_small_enough([one], points & self._applies(one))]
            yield from ((one,) for one in hopeful)
            covered = {one: in_event & self._applies(one) & self.holds([one.event]) for one in hopeful}
            new = [one for one in hopeful if covered[one].any()]
            pairs = [*combinations(new, 2), *product(earlier, new)]
            earlier |= {one: covered[one] for one in new}
            yield from ((a, b) for a, b in pairs if _are_apart(earlier[a], earlier[b]))

    def _instances(self) -> Iterator[list[Instance]]:
        """Each theorem's, worked out once and only when they are needed."""
        for place in range(len(self._claim.setting.theorems)):
            self._budget.poll()
            if place == len(self._tried):
                self._tried.append(next(self._by_theorem))
            yield self._tried[place]

    def _where_it_applies(self, instance: Instance) -> Any:
        return self.holds([*instance.conditions, *(defined(value) for _, value in instance.values)])

    def _gives_claim(self, instances: Sequence[Instance], points: Any) -> bool:
        covered = np.any([~self._in_event, *(self.holds([one.event]) for one in instances)], axis=0)
        return bool(covered[points].all()) and self._is_small_enough(instances, points)

    def _is_small_enough(self, instances: Sequence[Instance], points: Any) -> bool:
        total = add(*(one.bound for one in instances))
        return not self.holds([negation(node(self._claim.relation, total, self._claim.bound))])[points].any()


def _are_apart(a: Any, b: Any) -> bool:
    """Whether two sets of points are like two tails, which meet only at a tie."""
    return bool(2 * (a & b).sum() < min(a.sum(), b.sum()))


def _draw(claim: TailClaim) -> dict[str, Any]:
    """Points that meet the claim's conditions, and copies of them that are moved to the edge of its event."""
    names = claim.fixed & {*claim.setting.ranges, *claim.event.variables, *claim.bound.variables}
    drawn = Sampler().of(claim.goal(defined(add(*map(variable, sorted(names)))))).values
    points = {name: column.value for name, column in drawn.items()}
    points = _statistics(points["n"]) | points
    statistics = sorted(claim.event.variables - claim.fixed)
    batches = [points, *(_at_edge(claim.event, points, name, end) for name in statistics for end in (0, 1))]
    return {name: np.concatenate([batch[name] for batch in batches]) for name in points}


def _statistics(n: Any) -> dict[str, Any]:
    """Random values within the range of each statistic, often at its ends."""
    random = np.random.default_rng(0)

    def share() -> Any:
        return np.clip(random.uniform(-0.3, 1.1, len(n)), 0, 1)

    mean = share()
    l1 = 2 * share()
    return {
        "mean": mean,
        "var": share() ** 3 * mean * (1 - mean) * n / np.maximum(n - 1, 1),
        "least": share() * mean,
        "greatest": 1 - share() * (1 - mean),
        SAMPLE_KL.name: 20 * share() ** 4,
        "l1": l1,
        "linf": share() * l1 / 2,
        "gap": share(),
    }


def _at_edge(event: Expr, points: dict[str, Any], name: str, end: float) -> dict[str, Any]:
    """Bisection between a statistic's typical value and this end. The result lies just inside the event."""
    outside = {"mean": points.get("mu"), "var": points.get("sigma", 0) ** 2}.get(name, 0)
    inside = np.full(len(points["n"]), float(end))
    for _ in range(BISECTIONS):
        middle = (inside + outside) / 2
        holds = Estimates(points | {name: middle}).holds(event)
        inside = np.where(holds, middle, inside)
        outside = np.where(holds, outside, middle)
    return points | {name: inside}
