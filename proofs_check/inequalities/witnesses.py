"""The search for a point at which a statement is false. It goes on for as long as it is asked to.

Plain points come first. Then each round has two parts. In floats, many points descend towards equality,
so that they end all along the places where the statement is tight. In exact arithmetic, points are
probed that floats cannot reach: huge, tiny, or very close to those places. Only exact arithmetic concludes.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from typing import Any

import numpy as np

from proofs_check.inequalities import descent, proposals
from proofs_check.inequalities.edges import landmarks
from proofs_check.inequalities.probes import Probes
from proofs_check.inequalities.region import ExactPoint, Points, Region
from proofs_check.inequalities.roots import has_root
from proofs_check.inequalities.shrinking import shrunk
from proofs_check.prover.checker import Budget, Goal, OutOfTimeError
from proofs_check.prover.language.points import Truth, truth_at

DESCENTS = ((400, 12), (1000, 30), (1000, 30), (500, 120))
"""The numbers of points and of steps in the rounds' descents, in turn."""

CHECKED_AT_ONCE = 8
"""So many points of each kind (violations, ties, undefined, least gaps) are checked exactly at a time."""

PROBES = 30
"""In a round, besides two for each step of its descent."""

POINT_SECONDS = 0.4
"""A point whose check takes longer is passed over."""

FIRST_ROUND_POINT_SECONDS = 0.02

SHRINKING_SECONDS = 1.5


class WitnessSearch:
    """It keeps its place between runs, so that it can take turns with the prover."""

    def __init__(self, goal: Goal, budget: Budget) -> None:
        self.claim = goal.conclusion
        self.region = Region(goal)
        self.rounds = 0
        """How many have been completed."""
        self.float_evaluations = 0
        self.exact_evaluations = 0
        """Both count only points inside the region."""
        self.examples: dict[Truth, ExactPoint] = {}
        """For each outcome, the first point that had it. All surely lie in the region."""
        self._budget = budget
        self._rng = np.random.default_rng(0)
        self._edges = [*landmarks(self.claim), *(e for edges in self.region.edges.values() for e in edges)]
        self._probes = Probes(self.claim, self.region, self._edges, self._rng)
        self._has_root = False
        self._checked: set[tuple[Any, ...]] = set()
        self._candidates = self._all_candidates()

    @property
    def has_met_conditions(self) -> bool:
        """Whether some point surely meets the conditions."""
        return bool(self.examples) or self._has_root

    def run(self, turn: Budget, rounds: int | None = None) -> ExactPoint | None:
        """Go on until a witness is confirmed, the turn is over, or so many rounds have been completed."""
        for point in self._candidates:
            if point is not None and self._check(point) is Truth.FALSE:
                return self.simplest(Truth.FALSE)
            if turn.left < 0 or (self.rounds == rounds and self.has_met_conditions):
                break
        return None

    def simplest(self, truth: Truth) -> ExactPoint:
        """The example with this outcome, shrunk."""
        budget = Budget(min(SHRINKING_SECONDS, 0.8 * self._budget.left))

        def has_outcome(point: ExactPoint) -> bool:
            with suppress(OutOfTimeError):
                budget.poll()
                return self._truth(self.region.with_exact_equations(point, budget), budget) is truth
            return False

        fixed = {edge.name for edge in self.region.solved}
        point = self.examples[truth]
        free = shrunk({x: point[x] for x in point if x not in fixed}, lambda p: has_outcome(point | p))
        with suppress(OutOfTimeError):
            simple = self.region.with_exact_equations(point | free, self._budget)
            point = simple if self._truth(simple, self._budget) is truth else point
        return point

    def _check(self, point: ExactPoint) -> Truth | None:
        if (key := tuple(point.values())) in self._checked:
            return None
        seconds = POINT_SECONDS if self.rounds else FIRST_ROUND_POINT_SECONDS
        if not point:  # A statement with no variables has only this one.
            seconds = self._budget.left / 2
        budget = Budget(min(seconds, self._budget.left))
        try:
            point = self.region.exactly_inside(point, budget)
            truth = self._truth(point, budget)
        except OutOfTimeError:
            return None
        self._checked.add(key)
        if truth is not None:
            self.exact_evaluations += 1
            self.examples.setdefault(truth, point)
        return truth

    def _truth(self, point: ExactPoint, budget: Budget) -> Truth | None:
        """None unless the point surely lies in the region."""
        return truth_at(self.claim, point, budget) if self.region.contains(point, budget) else None

    def _all_candidates(self) -> Iterator[ExactPoint | None]:
        """Points to check exactly. None gives the caller a chance to stop."""
        if not self.region.names:
            yield {}
            return
        for size, steps in cycle(DESCENTS):
            yield None
            if self.rounds:  # An equation may have several roots, and each covers a part of the region.
                self.region.solved = self.region.solutions(
                    lambda roots: roots[self._rng.integers(len(roots))]
                )
            if self.rounds < 2:
                yield from self._plain()
            with suppress(OutOfTimeError):
                self._has_root = self.has_met_conditions or has_root(self.region, self._rng, self._budget)
            yield from self._one_round(size, steps)
            self.rounds += 1

    def _plain(self) -> Iterator[ExactPoint]:
        points = proposals.plain_points(self.region)
        heights = self._counted(descent.heights(self.claim, self.region, points))
        kinds = [heights == descent.FAILS, heights == descent.TIE, np.isnan(heights)]
        places = [
            np.flatnonzero(heights < descent.OUTSIDE)[:1],
            *(np.flatnonzero(kind)[:CHECKED_AT_ONCE] for kind in kinds),
        ]
        return (self._probes.read(points, place, is_loose=False) for place in np.concatenate(places))

    def _one_round(self, size: int, steps: int) -> Iterator[ExactPoint | None]:
        stages = descent.descend(self.claim, self.region, self._edges, size, steps, self._rng)
        for step, (points, heights) in enumerate(stages):
            yield from self._chosen(
                points, self._counted(heights) == descent.FAILS, CHECKED_AT_ONCE // 2, False
            )
            if step % 4 == 0:
                yield from self._chosen(points, heights == descent.TIE, 2)
                yield from self._chosen(points, np.isnan(heights), 1)
            yield None
        tightest = np.argsort(heights)
        yield from self._chosen(points, heights <= heights[tightest[size // 2]], CHECKED_AT_ONCE)
        for _ in range(PROBES + 2 * steps):
            place = tightest[int(size * self._rng.random() ** 2)]
            with suppress(OutOfTimeError):
                yield self._probes.near(self._probes.read(points, place), self._budget)

    def _chosen(self, points: Points, kind: Any, each: int, is_loose: bool = True) -> Iterator[ExactPoint]:
        """Floats are most reliable at points of ordinary size, but the witness may be an extreme one."""
        if len(places := np.flatnonzero(kind)):
            extremeness = sum(
                abs(np.log(np.where(x[places] == 0, 1, abs(x[places])))) for x in points.values()
            )
            for place in (*places[np.argsort(extremeness)[:each]], *self._rng.permutation(places)[:each]):
                yield self._probes.read(points, place, is_loose)

    def _counted(self, heights: Any) -> Any:
        self.float_evaluations += int((heights != descent.OUTSIDE).sum())
        return heights
