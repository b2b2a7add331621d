"""Putting certificates together."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from proofs_check.prover.checker import (
    Budget,
    Certificate,
    Evident,
    Expr,
    Goal,
    Have,
    NamedGoal,
    NotEvidentError,
    RejectedError,
    Rule,
    Term,
    Use,
)

Prover: TypeAlias = Callable[[Goal, Budget], Certificate | None]

ROUTINE = "routine"
"""The note on a step that only makes a side condition evident. A reader can do without it."""

INDUCTION_HYPOTHESIS = "the induction hypothesis"
"""The note on a step that takes up the induction hypothesis."""

EVIDENT = Certificate(Evident())

MAX_SIDE_CONDITIONS = 24


def have(formula: Expr, proof: Certificate, then: Certificate, note: str = "") -> Certificate:
    return Certificate(Have(formula), (proof, then), note)


def use(
    fact: NamedGoal, values: Mapping[str, Term], then: Certificate = EVIDENT, note: str = ""
) -> Certificate:
    return Certificate(Use(fact, values), (then,), note)


def apply(
    rule: Rule, goal: Goal, budget: Budget, *provers: Prover, side: Prover, note: str = ""
) -> Certificate | None:
    """The rule, with each premise shown by its prover. The last prover serves for any further premises.

    Whatever the rule needs and does not find evident is first proved by ``side``.
    """
    conditions: list[tuple[Expr, Certificate]] = []
    while True:
        budget.poll()
        try:
            premises = rule.premises(goal, budget)
            break
        except NotEvidentError as error:
            needed = error.formula
        except RejectedError:
            return None
        if len(conditions) == MAX_SIDE_CONDITIONS or needed is goal.conclusion:
            return None
        if not (proof := side(goal.showing(needed), budget)):
            return None
        conditions.append((needed, proof))
        goal = goal.given(needed)
    parts = []
    for place, premise in enumerate(premises):
        if not (part := provers[min(place, len(provers) - 1)](premise, budget)):
            return None
        parts.append(part)
    certificate = Certificate(rule, tuple(parts), note)
    for needed, proof in reversed(conditions):
        certificate = have(needed, proof, certificate, ROUTINE)
    return certificate
