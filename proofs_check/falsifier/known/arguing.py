"""Choosing the theorems and the cases of an argument. Nothing here is trusted."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, tee

from proofs_check.falsifier.known.certificates import find_certificate
from proofs_check.falsifier.known.reasoning import Argument, Instance, Show, TailClaim, by_cases, by_theorems
from proofs_check.falsifier.known.screening import Screen
from proofs_check.falsifier.known.settings import formulas
from proofs_check.prover.checker import Budget, Checked, Expr, Goal, RejectedError, check, node
from proofs_check.prover.language.logic import comparisons, negation

Plan = tuple[Instance, ...] | Expr
"""The instances that settle a case, or a condition on which to split it."""

MAX_SPLITS = 3
"""How deeply cases may be nested."""

MAX_FITS = 4
"""How many choices of theorems are tried in one case."""

SECONDS_FOR_EACH = (0.35, math.inf)
"""What the search for one inequality may take: at first, and once every plan has failed with that."""

MAX_SHARE = 0.6
"""Of the time that is left, the most that one inequality may take."""

_NOT_DEGENERATE = formulas("mu > 0, mu < 1, sigma^2 > 0")


def argue(claim: TailClaim, budget: Budget) -> Argument:
    """An argument from known theorems. Raises RejectedError or OutOfTimeError if none is found."""
    planner = _Planner(claim, budget)
    prover = _Prover(budget)
    for seconds in SECONDS_FOR_EACH:
        prover.seconds = seconds
        with suppress(RejectedError):
            return _carry_out(claim, MAX_SPLITS, planner, prover.show)
    raise RejectedError("no known theorem fits")


def _carry_out(claim: TailClaim, splits: int, planner: "_Planner", show: Show) -> Argument:
    for plan in planner.plans(claim, splits):
        with suppress(RejectedError):
            if isinstance(plan, Expr):
                return by_cases(
                    claim, plan, partial(_carry_out, splits=splits - 1, planner=planner, show=show), show
                )
            return by_theorems(claim, plan, show)
    raise RejectedError("no known theorem fits this case")


class _Planner:
    """It proposes only what seems, in floats, to settle every case. So no proof is begun in vain."""

    def __init__(self, claim: TailClaim, budget: Budget) -> None:
        self._budget = budget
        self._screen = Screen(claim, budget)
        self._plans: dict[tuple[TailClaim, int], Iterator[Plan]] = {}

    def plans(self, claim: TailClaim, splits: int) -> Iterator[Plan]:
        """They are worked out once, and only as far as they are needed."""
        found = self._plans.get((claim, splits)) or self._find_plans(claim, splits)
        self._plans[claim, splits], copy = tee(found)
        return copy

    def _find_plans(self, claim: TailClaim, splits: int) -> Iterator[Plan]:
        """Where a theorem's condition may fail, that is a case of its own."""
        self._budget.poll()
        tried = set()
        for instances in islice(self._screen.fits(claim), MAX_FITS):
            needed = (condition for instance in instances for condition in _conditions(instance))
            doubtful = next((each for each in needed if not self._screen.seems(each, claim)), None)
            if doubtful is None:
                yield instances
            elif (condition := self._plainest(doubtful, claim)) not in tried:
                tried.add(condition)
                if self._helps(condition, claim, splits):
                    yield condition
        yield from (
            condition for condition in _natural_splits(claim) if self._helps(condition, claim, splits)
        )

    def _helps(self, condition: Expr, claim: TailClaim, splits: int) -> bool:
        cases = [claim.given(negation(condition)), claim.given(condition)]
        if not splits or not all(self._screen.points_of(case).any() for case in cases):
            return False
        return all(next(self.plans(case, splits - 1), None) is not None for case in cases)

    def _plainest(self, condition: Expr, claim: TailClaim) -> Expr:
        """That the law is not degenerate, if that seems to be all that the condition needs."""
        failing = self._screen.points_of(claim) & ~self._screen.holds([condition])
        for plain in map(claim.setting.written_out, _NOT_DEGENERATE if claim.setting.can_mirror else ()):
            if not (failing & self._screen.holds([plain])).any():
                return plain
        return condition


class _Prover:
    """It finds and checks the proof of each inequality once."""

    def __init__(self, budget: Budget) -> None:
        self.seconds = math.inf
        self._budget = budget
        self._shown: dict[Goal, Checked] = {}
        self._failed: dict[Goal, float] = {}
        """The most seconds with which a goal is not worth trying again."""

    def show(self, goal: Goal) -> Checked:
        self._budget.poll()
        if goal not in self._shown and self._failed.get(goal, 0) < self.seconds:
            budget = Budget(min(self.seconds, MAX_SHARE * self._budget.left))
            if certificate := find_certificate(goal, budget):
                self._shown[goal] = check(goal, certificate, self._budget)
            else:
                self._failed[goal] = self.seconds if budget.left < 0 else math.inf
        if goal not in self._shown:
            raise RejectedError("an inequality was not proved")
        return self._shown[goal]


def _conditions(instance: Instance) -> Iterator[Expr]:
    """What makes its values defined, and then the theorem's own conditions."""
    for _, value in instance.values:
        for part in value.parts():
            if part.op == "log":
                yield part.args[0] > 0
            elif part.op == "pow" and part.args[1].op == "number":
                base, exponent = part.args[0], part.args[1].value
                if exponent.denominator > 1:
                    yield base >= 0
                if exponent < 0:
                    yield from (
                        node("!=", 0, factor) for factor in (base.args if base.op == "mul" else [base])
                    )
    yield from instance.conditions


def _natural_splits(claim: TailClaim) -> Iterator[Expr]:
    """Which side of a min or a max counts, whether the bound is under 1, and whether the event can happen."""
    for part in (*claim.bound.parts(), *claim.event.parts()):
        if part.op in ("min", "max") and part.variables <= claim.fixed:
            yield part.args[0] <= part.args[1]
    yield claim.bound < 1
    for comparison in comparisons(claim.event):
        for extreme in {"mean": 0}, {"mean": 1}, {"l1": 2}, {"gap": 1}:
            if comparison.variables - claim.fixed == extreme.keys():
                yield comparison.at(extreme)
