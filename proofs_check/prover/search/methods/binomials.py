"""Binomial coefficients and their partial sums: by Pascal's rule, by Chernoff's method, or by factorials."""

from collections.abc import Iterator
from functools import cache

from proofs_check.prover.checker import (
    ONE,
    CaseSplit,
    Certificate,
    Expr,
    Goal,
    LastTerm,
    StrongInduction,
    equal,
    node,
    variable,
)
from proofs_check.prover.checker.facts import BINOMIAL, NO_CHOICES
from proofs_check.prover.search.building import ROUTINE, use
from proofs_check.prover.search.methods.induction import apart, by_induction, is_in_step, knowing
from proofs_check.prover.search.methods.recurrences import calls
from proofs_check.prover.search.polynomials import replaced
from proofs_check.prover.search.samples import Sampler, fails
from proofs_check.prover.search.sketches import HOLE, StandardLemma, by_cases, by_form, first, routinely
from proofs_check.prover.search.state import ProofState

n, k, x = map(variable, ("N'", "K'", "x'"))
"""No index that a user types has such a name."""

WHOLE = frozenset({n.name, k.name})
MAX_WRITTEN_OUT = 4
ONE_LESS = ({n.name: n - 1}, {n.name: n - 1, k.name: k - 1})


def by_factorials(state: ProofState) -> Iterator[Certificate]:
    for part in calls(state, "binomial")[:1]:
        top, bottom = part.args
        for inside, outside in ((bottom >= 0, bottom < 0), (bottom <= top, bottom > top)):
            if state.known.holds(outside):
                yield use(NO_CHOICES, {"n": top, "k": bottom}, HOLE)
                return
            if not state.seems(inside):
                yield by_cases(inside, outside)
                return
        if top.variables and bottom.variables and not state.known.rewrites:
            yield from _by_chernoff(state, part, "", top, bottom)
        yield use(BINOMIAL, {"n": top, "k": bottom}, HOLE, ROUTINE)


def partial_sums(state: ProofState) -> Iterator[Certificate]:
    for part in state.gap.tree.parts():
        if part.op == "sum" and part.args[0].op == "binomial":
            top, bottom = part.args[0].args[0], part.args[2]
            if part is _count(part.name).at({n.name: top, k.name: bottom}):
                yield from _by_chernoff(state, part, part.name, top, bottom)
                is_plain = top.op == bottom.op == "variable" and top is not bottom
                if is_plain and not is_in_step(state.goal):
                    yield from _by_pascal(state, part.name, top, bottom)
                return


def _count(index: str) -> Expr:
    """The sum of binomial(n, i) up to k, with this index. With no index, its last term."""
    if not index:
        return node("binomial", n, k)
    return node("sum", node("binomial", n, variable(index)), 0, k, name=index)


def _by_chernoff(state: ProofState, part: Expr, index: str, top: Expr, bottom: Expr) -> Iterator[Certificate]:
    """The count is at most (1 + x)^n / x^k, for any x in (0, 1]."""
    for value in (ONE, bottom / top, bottom / (top - bottom), 1 / top):
        values = {n.name: top, k.name: bottom, x.name: value}
        lemma = _chernoff(index)
        rest = replaced(state.gap.tree, part, lemma.goal.conclusion.args[1].at(values))
        needs = [each.at(values) for each in lemma.goal.hypotheses]
        if all(map(state.seems, [*needs, state.claim(rest), rest <= state.gap.tree])):
            done = first([rest <= state.gap.tree], by_form((state.gap.tree - rest) + rest))
            yield use(lemma, values, apart(state.goal, state.claim(rest), done))
            return


def _by_pascal(state: ProofState, index: str, top: Expr, bottom: Expr) -> Iterator[Certificate]:
    """For count <= bound, it is enough that the bound grows as fast as Pascal's rule asks."""
    count, bound = state.goal.conclusion.args
    if count is _count(index).at({n.name: top, k.name: bottom}):
        instances = [{top.name: top - 1}, {top.name: top - 1, bottom.name: bottom - 1}]
        step = bound.at(instances[0]) + bound.at(instances[1]) <= bound
        known = state.goal.given(*(each.at(values) for each in state.goal.hypotheses for values in instances))
        if state.samples.is_plausible(known.showing(step)):
            earlier = [state.goal.conclusion.at(values).gap for values in instances]
            done = apart(known, step, by_form(earlier[0] + earlier[1] + step.gap))
            then = use(_pascal(index), {n.name: top, k.name: bottom}, done)
            yield by_induction(state, StrongInduction(top, tuple(instances)), then)
        else:
            points = state.samples.of(known)
            last = int(points(bottom).value[fails(step, points)].max())
            if last <= MAX_WRITTEN_OUT:
                yield by_cases(bottom <= last, bottom > last)


@cache
def _pascal(index: str) -> StandardLemma:
    count = _count(index)
    goal = Goal((n >= 1, k >= 0), equal(count, count.at(ONE_LESS[0]) + count.at(ONE_LESS[1])), WHOLE)
    if not index:
        return StandardLemma("Pascal's rule", goal, HOLE)
    smaller = goal.conclusion.at({k.name: k - 1})
    step = use(_pascal(""), {}, knowing([smaller], by_form(smaller.gap + _pascal("").goal.conclusion.gap)))
    for each in (count.at(ONE_LESS[1]), count.at(ONE_LESS[0]), count):
        step = Certificate(LastTerm(each), (step,), ROUTINE)
    cases = Certificate(CaseSplit((equal(k, 0), k > 0)), (HOLE, routinely([k >= 1], step)))
    return StandardLemma(
        "Pascal's rule for sums", goal, Certificate(StrongInduction(k, ({k.name: k - 1},)), (cases,))
    )


@cache
def _chernoff(index: str) -> StandardLemma:
    hypotheses = (n >= 0, k >= 0, x > 0, x <= 1) if index else (n >= 0, k >= 0, x > 0)
    goal = Goal(hypotheses, _count(index) <= (1 + x) ** n / x**k, WHOLE)
    return StandardLemma("Chernoff's bound", goal, next(_by_pascal(ProofState(goal, Sampler()), index, n, k)))
