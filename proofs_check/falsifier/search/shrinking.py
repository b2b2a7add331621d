"""From a point in floats to the simplest exact point near it that is as good."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import count, groupby, islice
from typing import Any

import numpy as np

from proofs_check.falsifier import sides
from proofs_check.falsifier.confirmation import with_equations
from proofs_check.falsifier.laws.weights import balanced
from proofs_check.falsifier.points import Point, Points, as_floats, take
from proofs_check.falsifier.search import snapping
from proofs_check.falsifier.search.proposals import axis_of
from proofs_check.falsifier.search.scores import Scores, scored
from proofs_check.falsifier.statement import Conjecture
from proofs_check.inequalities.shrinking import SMALL_WHOLE, complexity, roundings
from proofs_check.prover.checker import Budget
from theory import TooLargeError

MOST_STEPS = 25
"""For one variable, or for the distribution."""

MOST_CHECKS = 8
"""In one step, so many options are checked exactly."""

OPTIONS_AT_ONCE = 24

MOST_DIGITS = 22
"""Floats cannot tell longer roundings apart."""


def exact_point(conjecture: Conjecture, points: Points) -> Point:
    """The one point of a batch, with the exact values of its floats and of what equations fix."""
    return with_equations(conjecture, _as_fractions(conjecture, points))


@np.errstate(all="ignore")
def simplified(
    conjecture: Conjecture,
    points: Points,
    is_good: Callable[[Scores], Any],
    budget: Budget,
    passes_exactly: Callable[[Point], bool] = lambda _: True,
    trusts_floats: bool = True,
) -> Point:
    """The one point of a batch, made as simple as ``is_good`` allows.

    ``is_good`` says which points of a batch will do, going by floats. Where floats cannot tell the two
    sides apart, or everywhere if it does not trust floats, ``passes_exactly`` has the last word.
    """
    shrinker = _Shrinker(conjecture, is_good, budget, passes_exactly, trusts_floats)
    point = shrinker.one_pass(_as_fractions(conjecture, points), follows_jumps=True)
    return with_equations(conjecture, shrinker.one_pass(point, follows_jumps=False))


def _as_fractions(conjecture: Conjecture, points: Points) -> Point:
    point: Point = {}
    for name in conjecture.names_of_a_point:
        value = points[name][0]
        if np.ndim(value):
            point[name] = tuple(map(Fraction, value))
        else:
            point[name] = int(value) if name in conjecture.whole else Fraction(value)
    return point | {"weights": balanced(point["weights"])} if "weights" in point else point


@dataclass(frozen=True)
class _Shrinker:
    conjecture: Conjecture
    is_good: Callable[[Scores], Any]
    budget: Budget
    passes_exactly: Callable[[Point], bool]
    trusts_floats: bool

    def one_pass(self, point: Point, follows_jumps: bool) -> Point:
        """Whole numbers come first, then the distribution, and last the real numbers.

        With ``follows_jumps``, a real number that is not yet rounded may move to stay beside a jump.
        """
        fixed = {edge.name for edge in self.conjecture.region.solved}
        numbers = [name for name in self.conjecture.variables if name in point and name not in fixed]
        real = [name for name in numbers if name not in self.conjecture.whole]
        movable = real if follows_jumps else []
        for name in numbers:
            if name not in real:
                point = self._improved(point, partial(_with_smaller_whole, self.conjecture, name), movable)
        if "weights" in point:
            point = self._improved(point, partial(_with_shorter_law, self.conjecture), movable)
        for place, name in enumerate(real):
            point = self._improved(point, partial(_with_rounder_real, name), movable[place + 1 :])
        return point

    def _improved(
        self, point: Point, simpler: Callable[[Point], Iterable[Point]], movable: list[str]
    ) -> Point:
        for _ in range(MOST_STEPS):
            if (better := self._first_good(simpler(point), movable)) is None:
                break
            point = better
        return point

    def _first_good(self, options: Iterable[Point], movable: list[str]) -> Point | None:
        checks = count(1)
        for option, is_tie in self._good_ones(options, movable):
            if self.trusts_floats and not is_tie:
                return option
            if next(checks) <= MOST_CHECKS and self.passes_exactly(with_equations(self.conjecture, option)):
                return option
        return None

    def _good_ones(self, options: Iterable[Point], movable: list[str]) -> Iterator[tuple[Point, bool]]:
        """Each option that floats find good, and whether it is a tie."""
        at_once = 4 if self.conjecture.runs_users_code else OPTIONS_AT_ONCE
        for _, alike in groupby(options, key=lambda option: len(option.get("weights", ()))):
            while self.budget.left > 0 and (batch := list(islice(alike, at_once))):
                with suppress(TooLargeError):
                    batch = self._with_snapped_copies(batch, movable)
                    scores = scored(self.conjecture, self._in_floats(batch), self.budget)
                    yield from ((batch[i], scores.is_tie[i]) for i in np.flatnonzero(self.is_good(scores)))

    def _with_snapped_copies(self, options: list[Point], movable: list[str]) -> list[Point]:
        """After each option comes a copy in which a movable variable has gone to the nearest jump."""
        jumps = snapping.jumps_of(self.conjecture)
        ways = [(jump, name) for jump in jumps for name in movable if name in jump.comparison.variables]
        if not ways:
            return options
        jump, name = ways[-1]
        points = self._in_floats(options)
        inside = np.flatnonzero(sides.is_inside(self.conjecture, points))
        if not len(inside):
            return options
        axis = axis_of(self.conjecture, name)
        values = snapping.snapped(self.conjecture, take(points, inside), jump, axis, self.budget)
        pairs = ((options[i], options[i] | {name: Fraction(x)}) for i, x in zip(inside, values, strict=True))
        return [option for pair in pairs for option in pair]

    def _in_floats(self, options: list[Point]) -> Points:
        return sides.settled(self.conjecture, as_floats(options))


def _with_smaller_whole(conjecture: Conjecture, name: str, point: Point) -> Iterator[Point]:
    """The small numbers, the limits, and then numbers that come ever closer to the present one."""
    value = point[name]
    sign = 1 if value > 0 else -1
    low, high = conjecture.limits(name)
    options = {
        *range(-SMALL_WHOLE, SMALL_WHOLE + 1),
        *(int(limit) for limit in (low, high) if math.isfinite(limit)),
    }
    options |= {value - sign * (abs(value) >> halvings) for halvings in range(1, value.bit_length())}
    smaller = (x for x in options if abs(x) < abs(value) and low <= x <= high)
    return (point | {name: x} for x in sorted(smaller, key=lambda x: (abs(x), -x)))


def _with_rounder_real(name: str, point: Point) -> Iterator[Point]:
    """Its roundings, and for a tiny or huge number the powers of ten that are nearer to 1."""
    value = point[name]
    sign = 1 if value > 0 else -1
    decades = round(math.log10(abs(value))) if value else 0
    powers = [sign * Fraction(10) ** (decades * eighths // 8) for eighths in range(1, 8)]
    lengths = {option: complexity(option) for option in [*roundings(value), *powers]}
    limit = min(complexity(value), (MOST_DIGITS, 0))
    shorter = (option for option, length in lengths.items() if length < limit)
    return (point | {name: option} for option in sorted(shorter, key=lambda option: lengths[option][0]))


def _with_shorter_law(conjecture: Conjecture, point: Point) -> list[Point]:
    """The law's own suggestions that are shorter to write, the shortest first."""
    assert conjecture.law

    def length(option: Point) -> tuple[int, int]:
        numbers = (*option.get("atoms", ()), *option["weights"])
        return len(option["weights"]), sum(complexity(number)[0] for number in numbers)

    options = {tuple(option.values()): option for option in conjecture.law.simpler(point)}.values()
    limit = length(point)
    return sorted((option for option in options if length(option) < limit), key=length)
