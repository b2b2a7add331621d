"""Induction, with one or two whole variables made smaller by 1."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from proofs_check.prover.checker import (
    CaseSplit,
    Certificate,
    Expr,
    Goal,
    StrongInduction,
    Term,
    context,
    node,
    term,
)
from proofs_check.prover.checker.ratios import Ratio, times
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.building import EVIDENT, INDUCTION_HYPOTHESIS, ROUTINE, have, use
from proofs_check.prover.search.polynomials import factored, linear_in, quotient
from proofs_check.prover.search.samples import fails
from proofs_check.prover.search.sketches import HOLE, Draft, by_form, from_general, routinely, without
from proofs_check.prover.search.state import ProofState, number

RECURSIVE = frozenset({"sum", "factorial", "binomial"})


def on_sums(state: ProofState) -> Iterator[Certificate]:
    """For a sum the samples tell at once whether the step holds, so it is cheap to try."""
    if any(x.op == "sum" for x, _, _ in linear_in(state.gap)):
        yield from _inductions(state)


def on_products(state: ProofState) -> Iterator[Certificate]:
    if not any(x.op == "sum" for x, _, _ in linear_in(state.gap)):
        yield from _inductions(state)


def _inductions(state: ProofState) -> Iterator[Certificate]:
    if is_in_step(state.goal):
        return
    counted = {name for part in state.gap.tree.parts() for name in _counted(part)} & state.goal.whole
    names = [x for x in state.variables if x.name in counted]
    for chosen in [*combinations(names, 1), *combinations(names, 2)]:
        values = {x.name: x - 1 for x in chosen}
        lows = [
            bound.value
            for bound in state.bounds(chosen[0], 1)
            if values.keys().isdisjoint(bound.value.variables)
        ]
        lows = [low if low.variables else term(math.floor(number(low))) for low in lows]
        low = next(filter(state.known.is_whole, lows), None)
        if low and _seems_to_grow(state, values):
            yield by_induction(state, StrongInduction(chosen[0] - low, (values,)), HOLE)


def is_in_step(goal: Goal) -> bool:
    """Whether the goal stands in the step of an induction, whose hypothesis has been taken up."""
    return any(each.op == "implies" and each.args[1] in goal.hypotheses for each in goal.hypotheses)


def _seems_to_grow(state: ProofState, values: dict[str, Expr]) -> bool:
    """Whether the gap, in units of its sum or the logarithm of its factorial, is no less than it was."""
    for x, weight, _ in linear_in(state.gap):
        if x.op == "sum" or (x.op == "log" and x.ops & RECURSIVE):
            gap = state.gap.tree / node("abs", weight.tree)
            is_base = np.any([fails(each.at(values), state.points) for each in state.goal.hypotheses], axis=0)
            return not (fails(gap.at(values) <= gap, state.points) & ~is_base).any()
    return True


def by_induction(state: ProofState, rule: StrongInduction, then: Certificate) -> Certificate:
    """Hypotheses that follow from others are left out, since each must be shown again in the step."""
    goal = replace(
        state.goal, conclusion=_standalone_conclusion(state), hypotheses=plain_hypotheses(state.goal)
    )
    names = {name for values in rule.instances for name in values}
    for each in reversed(goal.hypotheses):
        others = without(goal, each)
        if names & each.variables and state.samples.is_plausible(others.showing(each)):
            goal = others
    if not context(goal).holds(rule.measure >= 0):
        goal = goal.given(rule.measure >= 0)
    step = inductive_step(ProofState(goal, state.samples), rule.instances, then)
    proof = Certificate(rule, (step,), f"by induction on {next(iter(rule.instances[0]))}")
    return proof if goal == state.goal else use(Draft("the same", goal, proof), {})


def _standalone_conclusion(state: ProofState) -> Expr:
    """The conclusion, in a form that needs none of the equations among the hypotheses."""
    return state.claim(state.gap.tree) if state.known.rewrites else state.goal.conclusion


def plain_hypotheses(goal: Goal) -> tuple[Expr, ...]:
    """Those with no sum, factorial, binomial coefficient or induction hypothesis in them."""
    return tuple(each for each in goal.hypotheses if each.ops.isdisjoint({*RECURSIVE, "implies"}))


def _counted(part: Expr) -> frozenset[str]:
    """The variables that count its terms or factors, and so are worth an induction."""
    if part.op == "sum":
        return part.args[2].variables
    if part.op == "pow":
        return part.args[1].variables
    return part.variables if part.op in ("factorial", "binomial") else frozenset()


def inductive_step(
    state: ProofState, instances: Sequence[Mapping[str, Term]], then: Certificate = HOLE
) -> Certificate:
    """Where a hypothesis fails at the smaller values is a base case. Elsewhere the goal is known at them."""
    goal = state.goal

    def meeting(known: Goal, needs: list[Expr]) -> Certificate:
        if not needs:
            return knowing([goal.conclusion.at(values) for values in instances], then)
        needed, rest = needs[0], meeting(known.given(needs[0]), needs[1:])
        if needed.op not in ("<=", "<") or state.samples.is_plausible(known.showing(needed)):
            return have(needed, HOLE, rest, ROUTINE)
        return Certificate(CaseSplit((negation(needed), needed)), (HOLE, rest))

    needs = dict.fromkeys(each.at(values) for values in instances for each in goal.hypotheses)
    return meeting(goal, [each for each in needs if each not in goal.hypotheses])


def knowing(conclusions: list[Expr], then: Certificate) -> Certificate:
    for conclusion in conclusions:
        then = have(conclusion, EVIDENT, then, INDUCTION_HYPOTHESIS)
    return then


def from_hypothesis(state: ProofState) -> Iterator[Certificate]:
    """Cancel a sum or a factorial in the gap against a multiple of a hypothesis that bounds it."""
    weights = {x: a for x, a, _ in linear_in(state.top) if x.ops & RECURSIVE}
    if not weights:
        return
    for hypothesis in reversed(state.goal.hypotheses):
        if hypothesis.op in ("<=", "<") and hypothesis.ops & RECURSIVE:
            for x, weight, _ in linear_in(state.known.normal(hypothesis.gap)):
                if x in weights and (sketch := _cancelled(state, hypothesis, weights[x], weight)):
                    yield sketch
                    return


def _cancelled(
    state: ProofState, hypothesis: Expr, in_goal: Ratio, in_hypothesis: Ratio
) -> Certificate | None:
    """Subtract the multiple of the hypothesis that cancels a term, which has these two coefficients."""
    multiple = factored(quotient(in_goal, in_hypothesis))
    rest = state.known.simplified((state.top.tree - multiple * hypothesis.gap) / state.bottom.tree)
    if hypothesis.op == "<" and state.is_strict:
        sign_of_multiple, sign_of_rest = multiple > 0, rest >= 0
    else:
        sign_of_multiple, sign_of_rest = multiple >= 0, state.claim(rest)
    if not (state.seems(sign_of_multiple) and state.seems(sign_of_rest)):
        return None
    share = factored(quotient(in_goal, times(in_hypothesis, state.bottom)))
    done = by_form(rest + share * hypothesis.gap)
    return routinely([sign_of_multiple], apart(state.goal, sign_of_rest, done))


def apart(goal: Goal, claim: Expr, then: Certificate) -> Certificate:
    """Prove a claim with no help from what is known of sums and factorials, and go on."""
    return from_general("what is left", Goal(plain_hypotheses(goal), claim, goal.whole), {}, then)
