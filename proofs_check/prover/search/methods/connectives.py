"""Bringing a goal down to one inequality whose sides are defined."""

from collections.abc import Iterator

from proofs_check.prover.checker import ZERO, Certificate, Expr, NotEvidentError, Termwise, node
from proofs_check.prover.checker.trees import BINDERS
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.building import EVIDENT
from proofs_check.prover.search.methods.pieces import infinite_divergence
from proofs_check.prover.search.sketches import by, by_cases, first, routinely
from proofs_check.prover.search.state import ProofState


def conclusion(state: ProofState) -> Iterator[Certificate]:
    formula = state.goal.conclusion
    if formula.op == "and":
        yield first(formula.args, EVIDENT)
    elif formula.op == "or":
        yield from _alternatives(state, formula.args)
    elif formula.op == "!=":
        a, b = formula.args
        if sign := state.sign(formula.gap):
            yield routinely([a < b if sign > 0 else b < a], EVIDENT)
        else:
            yield _by_parts(formula) or by_cases(a < b, a >= b)
    elif formula.op == "==":
        a, b = formula.args
        if a.op == b.op and a.op in BINDERS:
            yield by(Termwise())
        if a is not b:
            yield first([a <= b, b <= a], EVIDENT)


def _by_parts(formula: Expr) -> Certificate | None:
    """A product is not 0 if no factor is."""
    gap = formula.gap
    return routinely([node("!=", ZERO, part) for part in gap.args], EVIDENT) if gap.op == "mul" else None


def _alternatives(state: ProofState, choices: tuple[Expr, ...]) -> Iterator[Certificate]:
    for choice in choices:
        if state.seems(choice):
            yield first([choice], EVIDENT)
    comparisons = (part for choice in choices for part in (choice.args if choice.op == "and" else [choice]))
    for each in comparisons:
        if each.op != "or" and not (state.known.holds(each) or state.known.holds(negation(each))):
            yield by_cases(each, negation(each))
            return


def definedness(state: ProofState) -> Iterator[Certificate]:
    formula = state.goal.conclusion
    if sketches := list(infinite_divergence(state)):
        yield from sketches
        return
    try:
        state.known.require_defined(formula.gap)
    except NotEvidentError as error:
        needed = error.formula
        sign = state.sign(needed.gap) if needed.op == "!=" else 0
        if sign:  # An inequality is easier to prove, and says more.
            needed = needed.gap > 0 if sign > 0 else needed.gap < 0
        yield routinely([needed])


def alternatives(state: ProofState) -> Iterator[Certificate]:
    """Cases for a hypothesis with "or" or "!="."""
    for each in state.known.goal.hypotheses:
        if each.op == "or" and not any(map(state.known.holds, each.args)):
            yield by_cases(*each.args)
            return
        if each.op == "!=" and len(state.known.signs(each.gap)) > 1 and not state.sign(each.gap):
            yield by_cases(each.gap < 0, each.gap > 0)
            return
