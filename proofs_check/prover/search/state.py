"""A goal with what the methods want to know of it: its normal form, likely signs, and bounds on unknowns."""

import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from proofs_check.prover.checker import (
    ONE,
    ZERO,
    Certificate,
    Expr,
    Goal,
    RejectedError,
    context,
    node,
    term,
    variable,
)
from proofs_check.prover.checker.calculus import onward
from proofs_check.prover.checker.facts import NORMAL_CDF
from proofs_check.prover.checker.ratios import Ratio
from proofs_check.prover.search.building import EVIDENT, ROUTINE, have, use
from proofs_check.prover.search.floats import SamplePoints
from proofs_check.prover.search.lemmas import SINUSOID_BOUNDS
from proofs_check.prover.search.linear import by_linear_arithmetic
from proofs_check.prover.search.polynomials import denominator, generators, numerator, roots, signed
from proofs_check.prover.search.samples import Sampler, fails
from proofs_check.prover.search.sketches import HOLE, by_form, routinely


class KnownBound(NamedTuple):
    """The unknown is at least the value if ``side`` is 1, and at most the value if it is -1."""

    unknown: Expr
    value: Expr
    side: int
    is_strict: bool
    proof: Certificate

    @property
    def formula(self) -> Expr:
        return onward("<" if self.is_strict else "<=", self.value, self.unknown, self.side)


class ProofState:
    """What a method is given. The ``gap`` of the conclusion, its right side minus its left, is top/bottom."""

    def __init__(self, goal: Goal, samples: Sampler) -> None:
        self.goal = goal
        self.samples = samples
        self.known = context(goal)
        self.is_strict = goal.conclusion.op == "<"
        self._bounds: dict[Expr, list[KnownBound]] = {}

    @cached_property
    def points(self) -> SamplePoints:
        return self.samples.of(self.goal)

    @cached_property
    def gap(self) -> Ratio:
        return self.known.normal(self.goal.conclusion.gap)

    @cached_property
    def top(self) -> Ratio:
        """The gap's numerator, with the sign that makes ``bottom`` positive."""
        return signed(self.sign(denominator(self.gap).tree), numerator(self.gap))

    @cached_property
    def bottom(self) -> Ratio:
        return signed(self.sign(denominator(self.gap).tree), denominator(self.gap))

    @cached_property
    def variables(self) -> list[Expr]:
        return [variable(name) for name in sorted(self.gap.tree.variables)]

    @cached_property
    def is_algebraic(self) -> bool:
        parts = (part for part in self.gap.tree.parts() if part.variables)
        return all(part.op in ("variable", "add", "mul", "pow") for part in parts)

    def sign(self, expr: Expr) -> int:
        """1 if it seems never to be negative, -1 if never positive, and 0 if it takes both signs."""
        signs = self.points(expr).sign
        if not (signs < 0).any():
            return 1
        return 0 if (signs > 0).any() else -1

    def seems(self, formula: Expr) -> bool:
        """Whether no sample refutes it."""
        return not fails(formula, self.points).any()

    def is_mostly_finite(self, expr: Expr) -> bool:
        """Floats overflow at some samples even if it is defined everywhere."""
        return bool(self.points(expr).is_finite.sum() > 0.6 * len(self.points))

    def claim(self, gap: Expr) -> Expr:
        """That this gap is positive or not negative, as the conclusion's is to be."""
        return node(self.goal.conclusion.op, 0, gap)

    def by_numerator(self, form: Expr, note: str = "") -> Certificate:
        """The conclusion, from a form of ``top`` whose sign is evident."""
        return by_form(form if self.bottom.tree is ONE else form / self.bottom.tree, note)

    def fresh(self, names: Sequence[str]) -> Expr:
        """A variable that the goal does not have, by preference one of these letters."""
        candidates = (letter + "'" * primes for primes in range(99) for letter in names)
        return variable(next(name for name in candidates if name not in self.goal.variables))

    def bounds(self, unknown: Expr, side: int = 0) -> list[KnownBound]:
        """Those that a hypothesis gives outright, or that linear arithmetic does. Constants come first."""
        if unknown not in self._bounds:
            found = [bound for bound in self._stated if bound.unknown is unknown]
            found += _ranges(unknown)
            found += self._implied(unknown, found)
            best = [self._tightest(found, side) for side in (1, -1)]
            others = {
                (b.value, b.side): b for b in sorted(found, key=lambda b: b.is_strict) if b.value.variables
            }
            self._bounds[unknown] = [*filter(None, best), *others.values()]
        return [bound for bound in self._bounds[unknown] if side in (0, bound.side)]

    def constant_bound(self, unknown: Expr, side: int) -> KnownBound | None:
        return self._tightest(self.bounds(unknown), side)

    def _tightest(self, bounds: list[KnownBound], side: int) -> KnownBound | None:
        """The methods work with its value in floats, so one that no float holds is passed over."""
        constants = (bound for bound in bounds if bound.side == side and not bound.value.variables)
        in_reach = (bound for bound in constants if math.isfinite(number(bound.value)))
        return max(in_reach, key=lambda bound: (side * number(bound.value), bound.is_strict), default=None)

    @cached_property
    def _stated(self) -> list[KnownBound]:
        found: list[KnownBound] = []
        for hypothesis in self.known.goal.hypotheses:
            if hypothesis.op in ("<=", "<"):
                with suppress(RejectedError):
                    found += self._solved(hypothesis)
        return found

    def _solved(self, hypothesis: Expr) -> Iterator[KnownBound]:
        for unknown, slope, value in roots(self.known.normal(hypothesis.gap)):
            is_strict = hypothesis.op == "<"
            if slope.op == "number":
                yield KnownBound(unknown, value, 1 if slope.value > 0 else -1, is_strict, EVIDENT)
            elif (side := self.sign(slope)) and self.seems(side * slope > 0):
                proof = routinely([side * slope > 0], by_form(hypothesis.gap / (side * slope)))
                yield KnownBound(unknown, value, side, is_strict, proof)

    def _implied(self, unknown: Expr, stated: list[KnownBound]) -> Iterator[KnownBound]:
        constants = [ZERO, ONE]
        if unknown.op == "variable":
            constants += [bound.value for bound in self._stated if bound.value.op == "number"]
        for side in (1, -1):
            best = self._tightest(stated, side)
            for value in sorted(set(constants), key=lambda c: -side * c.value):
                if best and side * number(best.value) >= side * value.value:
                    break
                if bound := self._guessed(unknown, value, side):
                    yield bound
                    break

    def _guessed(self, unknown: Expr, value: Expr, side: int) -> KnownBound | None:
        weak = KnownBound(unknown, value, side, False, HOLE)
        if not self.seems(weak.formula):
            return None
        for bound in (weak._replace(is_strict=True), weak):
            if self.known.holds(bound.formula):
                return bound._replace(proof=EVIDENT)
            if proof := by_linear_arithmetic(self.goal.showing(bound.formula)):
                return bound._replace(proof=proof)
        is_itself = generators(self.top) == [unknown] and self.top.top.total_degree() == 1
        return None if unknown.op == "variable" or is_itself else weak


def stating(bounds: Iterable[KnownBound], then: Certificate) -> Certificate:
    for bound in bounds:
        then = have(bound.formula, bound.proof, then, ROUTINE)
    return then


@lru_cache(maxsize=1 << 12)
def number(constant: Expr) -> float:
    """Its value, if a float holds that. Samples stop short of the largest floats, so as not to overflow."""
    if constant.op == "number" and abs(constant.value) <= sys.float_info.max:
        return float(constant.value)
    return float(SamplePoints({}, (1,))(constant).value[0])


def _ranges(call: Expr) -> list[KnownBound]:
    """The bounds that a function has everywhere."""
    if call.op == "normal_cdf":
        return [KnownBound(call, ONE, -1, True, use(NORMAL_CDF, {"x": call.args[0]}))]
    lemmas = {side: SINUSOID_BOUNDS[call.op, side] for side in (1, -1) if call.op in ("sin", "cos")}
    return [
        KnownBound(call, term(-side), side, False, use(lemma, {"a": call.args[0]}))
        for side, lemma in lemmas.items()
    ]
