"""The reasoning about probability that a proof from known theorems relies on. This is trusted.

There are four rules. An event is no likelier than one that it implies (monotonicity). One of several
events is no likelier than the sum of their probabilities (the union bound). An event and its opposite
have probabilities that add up to 1 (the complement). And the law and the parameters may be split into
cases. Each rule leaves inequalities between numbers, which the checker must accept.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_check.falsifier.known.settings import Setting, expression, formulas
from proofs_check.falsifier.known.theorems import KnownTheorem
from proofs_check.prover.checker import (
    FALSE,
    ONE,
    ZERO,
    Checked,
    Expr,
    Goal,
    RejectedError,
    add,
    defined,
    node,
)
from proofs_check.prover.language.logic import comparisons, negation

ALWAYS = ZERO <= ZERO
"""It also stands in for the event where a count is bounded, and not a probability."""

Show = Callable[[Goal], Checked]
"""It returns the checker's record of a proof, or raises RejectedError."""

_MIRROR = {"mu": expression("1 - mu"), "mean": expression("1 - mean")}


@dataclass(frozen=True)
class TailClaim:
    """That the event's probability is at most the bound, or under it, wherever the conditions hold."""

    setting: Setting
    conditions: tuple[Expr, ...]
    event: Expr
    relation: str
    bound: Expr
    fixed: frozenset[str]
    """The names that do not depend on the sample."""
    whole: frozenset[str]
    is_complement: bool = False
    """Whether the statement that it came from bounds the opposite event's probability from below."""

    def given(self, condition: Expr) -> "TailClaim":
        return replace(self, conditions=(*self.conditions, condition))

    def goal(self, conclusion: Expr, *hypotheses: Expr) -> Goal:
        """What the checker is asked. It may use the conditions, and the range of each name."""
        given = (*self.conditions, *hypotheses)
        ranges = self.setting.ranges_of(Goal(given, conclusion).variables)
        return Goal((), conclusion, self.whole).given(*ranges, *given)

    def require_fixed(self, *exprs: Expr) -> None:
        if not all(expr.variables <= self.fixed and "call" not in expr.ops for expr in exprs):
            raise RejectedError("this must not depend on the sample")


def as_tail_claim(statement: Goal, probability: Expr, setting: Setting, fixed: frozenset[str]) -> TailClaim:
    """Read P(A) <= b as it stands, and b <= P(A) as P(not A) <= 1 - b."""
    left, right = statement.conclusion.args
    event = setting.written_out(_event_of(probability))
    if "call" in event.ops or not event.variables <= fixed | setting.ranges.keys():
        raise RejectedError("no known theorem speaks of this event")
    if probability is left:
        bound = right
    elif probability is right:
        event = negation(event)
        bound = -add(*left.args[1:]) if left.op == "add" and left.args[0] is ONE else 1 - left
    else:
        raise RejectedError("the probability must stand alone on one side")
    conditions = tuple(map(setting.written_out, statement.hypotheses))
    relation = statement.conclusion.op
    claim = TailClaim(
        setting,
        conditions,
        event,
        relation,
        setting.written_out(bound),
        fixed,
        statement.whole & fixed,
        is_complement=probability is right,
    )
    claim.require_fixed(claim.bound, *conditions)
    return claim


def _event_of(quantity: Expr) -> Expr:
    return quantity.args[0] if quantity.op == "call" and quantity.name == "P" else ALWAYS


@dataclass(frozen=True)
class Instance:
    """A theorem at values of its parameters. If it is mirrored, it is applied to 1 - X."""

    setting: Setting
    theorem: KnownTheorem
    is_mirrored: bool = False
    values: tuple[tuple[str, Expr], ...] = ()

    @cached_property
    def event(self) -> Expr:
        text = self.theorem.quantity
        return self.put_in(_event_of(expression(text))) if text.startswith("P(") else ALWAYS

    @cached_property
    def bound(self) -> Expr:
        return self.put_in(expression(self.theorem.bound))

    @cached_property
    def conditions(self) -> list[Expr]:
        return list(map(self.put_in, formulas(self.theorem.where)))

    def put_in(self, expr: Expr) -> Expr:
        return self.setting.written_out(expr).at((_MIRROR if self.is_mirrored else {}) | dict(self.values))


@dataclass(frozen=True)
class ByTheorems:
    """The event implies that of one of the instances, and their bounds add up to no more than the claim's."""

    claim: TailClaim
    instances: Sequence[Instance]
    side_conditions: list[Checked]
    implication: Checked
    comparison: Checked


@dataclass(frozen=True)
class ByCases:
    """The claim holds where a condition does, and where its opposite does."""

    claim: TailClaim
    side_conditions: list[Checked]
    cases: tuple["Argument", "Argument"]


Argument = ByTheorems | ByCases


def by_theorems(claim: TailClaim, instances: Sequence[Instance], show: Show) -> ByTheorems:
    """Monotonicity and the union bound. With no instance, the event must be impossible."""
    needed = [defined(side) for comparison in comparisons(claim.event) for side in comparison.args]
    for instance in instances:
        values = [value for _, value in instance.values]
        claim.require_fixed(*values, *instance.conditions, instance.bound)
        needed += [*map(defined, values), *instance.conditions]
    if "var" in claim.event.variables:
        needed += formulas("n >= 2")  # One draw has no sample variance.
    side_conditions = [show(claim.goal(formula)) for formula in dict.fromkeys(needed)]
    total = add(*(instance.bound for instance in instances))
    known = [condition for instance in instances for condition in instance.conditions]
    comparison = show(claim.goal(node(claim.relation, total, claim.bound), *known))
    events = [instance.event for instance in instances] or [FALSE]
    any_event = node("or", *events) if len(events) > 1 else events[0]
    implication = show(claim.goal(any_event, *known, claim.event))
    return ByTheorems(claim, instances, side_conditions, implication, comparison)


def by_cases(
    claim: TailClaim, condition: Expr, argue: Callable[[TailClaim], Argument], show: Show
) -> ByCases:
    """The case in which the condition fails is argued first."""
    claim.require_fixed(condition)
    side_conditions = [show(claim.goal(defined(condition.gap)))]
    otherwise = argue(claim.given(negation(condition)))
    return ByCases(claim, side_conditions, (argue(claim.given(condition)), otherwise))


def leaves(argument: Argument) -> Iterator[ByTheorems]:
    if isinstance(argument, ByTheorems):
        yield argument
    else:
        for case in argument.cases:
            yield from leaves(case)
