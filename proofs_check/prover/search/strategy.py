"""The search: the methods in order, to a depth that grows until the goal is proved or the time is up."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import tee
from typing import NamedTuple

import numpy as np

from proofs_check.prover.checker import (
    Budget,
    Certificate,
    Goal,
    NamedGoal,
    OutOfTimeError,
    RejectedError,
    Use,
    context,
)
from proofs_check.prover.search.algebra import prove_algebraic
from proofs_check.prover.search.algebra.substitutions.unknowns import ALGEBRAIC
from proofs_check.prover.search.building import EVIDENT, apply
from proofs_check.prover.search.methods import ATTEMPTS, REDUCTIONS, Method
from proofs_check.prover.search.polynomials import difficulty
from proofs_check.prover.search.samples import Sampler
from proofs_check.prover.search.sketches import HOLE, Draft, Hole, StandardLemma
from proofs_check.prover.search.state import ProofState

MAX_DEPTH = 12
MAX_NESTING = 45
LEMMA_DEPTH = 6

EFFORT = 8
"""One sketch may open so many subgoals, times 2 to the depth. So no false trail takes all the time."""

ALGEBRA_SHARE = 0.75
"""Of the budget, for a goal that is algebraic as it stands."""

LEAF_SECONDS = 0.25
LEAF_SHARE = 0.3
"""The algebraic search has so long for a subgoal, until its failures cost this share of the time spent."""

_LEMMAS: dict[StandardLemma, NamedGoal] = {}
"""Those that have been filled in. The checker still checks each, in every proof that uses it."""


class SearchResult(NamedTuple):
    """A certificate that is yet to be checked, or else the subgoal that was left."""

    certificate: Certificate | None
    left: Goal | None = None


def search(goal: Goal, budget: Budget) -> SearchResult:
    """Look for a proof until the budget is spent, or no method has anything more to try."""
    searcher = _IterativeDeepening(budget)
    with suppress(OutOfTimeError, RecursionError), np.errstate(all="ignore"):
        if _is_algebraic(goal) and (certificate := _by_algebra(goal, budget.share(ALGEBRA_SHARE))):
            return SearchResult(certificate)
        if certificate := searcher.deepening(goal, MAX_DEPTH):
            return SearchResult(certificate)
    return SearchResult(None, searcher.left or goal)


def _is_algebraic(goal: Goal) -> bool:
    parts = [part for formula in (*goal.hypotheses, goal.conclusion) for part in formula.parts()]
    has_constant_powers = all(part.args[1].op == "number" for part in parts if part.op == "pow")
    return has_constant_powers and {part.op for part in parts} <= ALGEBRAIC


def _by_algebra(goal: Goal, budget: Budget) -> Certificate | None:
    with suppress(OutOfTimeError, RejectedError):
        return prove_algebraic(goal, budget)
    return None


class _IterativeDeepening:
    """Depth-first search that remembers the goals it has proved, and the depth at which others failed."""

    def __init__(self, budget: Budget, lemmas_open: tuple[StandardLemma, ...] = ()) -> None:
        self.lemmas_open = lemmas_open
        self.budget = budget
        self.seconds = budget.left
        self.samples = Sampler()
        self.left: Goal | None = None
        self.lost_on_algebra = 0.0
        self._states: dict[Goal, ProofState] = {}
        self._proposed: dict[tuple[Goal, Method], Iterator[Certificate]] = {}
        self._proved: dict[Goal, Certificate] = {}
        self._failed: dict[Goal, int] = {}
        self._tried_by_algebra: set[Goal] = set()
        self._open: list[Goal] = []
        self._attempts_open = 0
        self._effort = 0
        self._most_effort = math.inf

    def deepening(self, goal: Goal, most: int) -> Certificate | None:
        return next(filter(None, (self.prove(goal, depth) for depth in range(most + 1))), None)

    def prove(self, goal: Goal, depth: int) -> Certificate | None:
        self.budget.poll()
        if goal in self._proved:
            return self._proved[goal]
        if depth <= self._failed.get(goal, -1) or goal in self._open or len(self._open) > MAX_NESTING:
            return None
        if context(goal).holds(goal.conclusion):
            return EVIDENT
        if self._effort > self._most_effort:
            return None
        self._open.append(goal)
        try:
            certificate = self._by_methods(goal, depth) if self.samples.is_plausible(goal) else None
        finally:
            self._open.pop()
        if certificate:
            self._proved[goal] = certificate
        else:
            self._failed[goal] = depth
        return certificate

    def _by_methods(self, goal: Goal, depth: int) -> Certificate | None:
        for method in REDUCTIONS:
            if sketches := list(self._sketches(goal, method)):
                return self._first(goal, sketches, depth, 0)
        self._effort += 1
        self._attempts_open += 1
        try:
            for method, cost in ATTEMPTS:
                if cost <= depth and (found := self._first(goal, self._sketches(goal, method), depth, cost)):
                    return found
        finally:
            self._attempts_open -= 1
        if not self._attempts_open:
            self.left = goal
        return self._as_leaf(goal) if depth else None

    def _as_leaf(self, goal: Goal) -> Certificate | None:
        """Hand an algebraic subgoal to the algebraic search, once, if there is time to spare."""
        is_affordable = self.lost_on_algebra <= LEAF_SHARE * (self.seconds - self.budget.left)
        if not is_affordable or goal in self._tried_by_algebra or not self._states[goal].is_algebraic:
            return None
        self._tried_by_algebra.add(goal)
        before = self.budget.left
        if not (certificate := _by_algebra(goal, Budget(min(LEAF_SECONDS, before)))):
            self.lost_on_algebra += before - self.budget.left
        return certificate

    def _sketches(self, goal: Goal, method: Method) -> Iterator[Certificate]:
        """What the method proposes. That is worked out once, and only as far as it is needed."""
        if goal not in self._states:
            self._states[goal] = ProofState(goal, self.samples)
        proposed = self._proposed.get((goal, method)) or _until_rejected(method, self._states[goal])
        self._proposed[goal, method], copy = tee(proposed)
        return copy

    def _first(
        self, goal: Goal, sketches: Iterable[Certificate], depth: int, cost: int
    ) -> Certificate | None:
        """The first sketch whose holes can be filled. A hole that is simpler than the goal costs one less."""

        def fill(hole: Goal) -> Certificate | None:
            is_simpler = cost and _difficulty(hole) < _difficulty(goal)
            return self.prove(hole, depth - cost + is_simpler)

        most_effort = self._most_effort
        for sketch in sketches:
            if self._effort > most_effort:
                break
            if cost:
                self._most_effort = min(most_effort, self._effort + EFFORT * 2**depth)
            placed = self._placed(sketch, goal, self.budget)
            done = self._filled(placed, fill) if placed else None
            self._most_effort = most_effort
            if done:
                return done
        return None

    def _placed(self, sketch: Certificate, goal: Goal, budget: Budget) -> Certificate | None:
        """With its rules applied and each hole given its goal, if all those goals are plausible."""
        budget.poll()
        rule = sketch.rule
        if isinstance(rule, Hole):
            return Certificate(Hole(goal)) if self.samples.is_plausible(goal) else None
        provers = [partial(self._placed, part) for part in sketch.parts]
        if isinstance(rule, Use) and type(rule.fact) is Draft and rule.fact.certificate:
            if not (placed := self._placed(rule.fact.certificate, rule.fact.goal, budget)):
                return None
            rule = replace(rule, fact=replace(rule.fact, certificate=placed))
        return apply(rule, goal, budget, *provers, side=partial(self._placed, HOLE), note=sketch.note)

    def _filled(self, placed: Certificate, fill: Callable[[Goal], Certificate | None]) -> Certificate | None:
        rule = placed.rule
        if isinstance(rule, Hole):
            return fill(rule.goal) if rule.goal else None
        if isinstance(rule, Use) and isinstance(rule.fact, Draft) and rule.fact.certificate:
            if isinstance(rule.fact, StandardLemma):
                fact = self._lemma(rule.fact, rule.fact.certificate)
            else:
                proof = self._filled(rule.fact.certificate, fill)
                fact = NamedGoal(rule.fact.name, rule.fact.goal, proof) if proof else None
            if not fact:
                return None
            rule = replace(rule, fact=fact)
        parts = []
        for part in placed.parts:
            if not (filled := self._filled(part, fill)):
                return None
            parts.append(filled)
        return Certificate(rule, tuple(parts), placed.note)

    def _lemma(self, lemma: StandardLemma, sketch: Certificate) -> NamedGoal | None:
        """It has a search of its own, so that its proof does not depend on where it was first needed."""
        if lemma not in _LEMMAS and lemma not in self.lemmas_open:
            searcher = _IterativeDeepening(self.budget, (*self.lemmas_open, lemma))
            proofs = (searcher._first(lemma.goal, [sketch], depth, 0) for depth in range(LEMMA_DEPTH + 1))
            if proof := next(filter(None, proofs), None):
                _LEMMAS[lemma] = NamedGoal(lemma.name, lemma.goal, proof)
        return _LEMMAS.get(lemma)


def _difficulty(goal: Goal) -> float:
    if goal.conclusion.op in ("<=", "<"):
        with suppress(RejectedError):
            return difficulty(context(goal).simplified(goal.conclusion.gap))
    return 0


def _until_rejected(method: Method, state: ProofState) -> Iterator[Certificate]:
    with suppress(RejectedError):
        yield from method(state)
