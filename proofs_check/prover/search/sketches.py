"""A sketch is a certificate with holes. A method proposes sketches, and the search fills them in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from proofs_check.prover.checker import (
    Budget,
    CaseSplit,
    Certificate,
    Evident,
    Expr,
    Goal,
    NamedGoal,
    RejectedError,
    Rule,
    Term,
)
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.building import EVIDENT, ROUTINE, have, use


@dataclass(frozen=True)
class Hole(Rule):
    """A proof that is yet to be found. Its goal is known once the rules above it have been applied."""

    goal: Goal | None = None

    def premises(self, goal: Goal, budget: Budget) -> list[Goal]:
        raise RejectedError("a hole proves nothing")


HOLE = Certificate(Hole())


class Draft(NamedGoal):
    """A fact whose certificate is a sketch."""


class StandardLemma(Draft):
    """A draft of general use. Its holes are filled once, with as deep a search as they need."""


def by(rule: Rule, note: str = "") -> Certificate:
    """The rule, with a hole for each premise."""
    return Certificate(rule, (HOLE,), note)


def by_form(form: Expr, note: str = "") -> Certificate:
    return Certificate(Evident(form), note=note)


def by_cases(*cases: Expr, note: str = "") -> Certificate:
    return by(CaseSplit(cases), note)


def by_contradiction(conclusion: Expr, absurdity: Certificate, note: str = "") -> Certificate:
    """The comparison holds, since ``absurdity`` rules out the case in which it fails."""
    return Certificate(CaseSplit((conclusion, negation(conclusion))), (EVIDENT, absurdity), note)


def first(formulas: Iterable[Expr], then: Certificate = HOLE, note: str = "") -> Certificate:
    """Prove each formula, and then go on."""
    for formula in reversed(list(formulas)):
        then = have(formula, HOLE, then, note)
    return then


def routinely(formulas: Iterable[Expr], then: Certificate = HOLE) -> Certificate:
    """Prove each side condition, which the written proof leaves out, and then go on."""
    return first(formulas, then, ROUTINE)


def from_general(
    name: str, goal: Goal, values: Mapping[str, Term], then: Certificate = EVIDENT
) -> Certificate:
    """Prove another goal, and use it at these values."""
    return use(Draft(name, goal, HOLE), values, then)


def without(goal: Goal, hypothesis: Expr) -> Goal:
    return replace(goal, hypotheses=tuple(each for each in goal.hypotheses if each is not hypothesis))
