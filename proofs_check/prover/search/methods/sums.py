"""Bounding a sum by an integral or a closed form, which induction can then confirm."""

from collections.abc import Iterator
from itertools import islice, product

from proofs_check.prover.checker import CaseSplit, Certificate, Expr, Goal, Termwise, context, variable
from proofs_check.prover.search.methods.induction import is_in_step, plain_hypotheses
from proofs_check.prover.search.methods.primitives import primitives
from proofs_check.prover.search.polynomials import replaced
from proofs_check.prover.search.sketches import HOLE, by, from_general
from proofs_check.prover.search.state import ProofState

EXACT_TERMS = (0, 1, 2, 3, 4, 6, 10, 15, 20, 30, 50)
"""So many of the first terms are kept as they are."""

MAX_SKETCHES = 2


def comparison(state: ProofState) -> Iterator[Certificate]:
    if is_in_step(state.goal):
        return
    lhs, rhs = state.goal.conclusion.args
    if lhs.op == rhs.op == "sum":
        yield by(Termwise(), "term by term")
    for total in dict.fromkeys(part for part in state.gap.tree.parts() if part.op == "sum"):
        yield from islice(_comparisons(state, total), MAX_SKETCHES)


def _comparisons(state: ProofState, total: Expr) -> Iterator[Certificate]:
    body, low, high = total.args
    is_free = high.op == "variable" and high.name not in body.variables | low.variables
    last = high if is_free else state.fresh("mkj")
    partial = total.with_args(body, low, last)
    found = list(primitives(context(state.goal.inside(total)), body, variable(total.name)))
    for count, primitive in product(EXACT_TERMS, found):
        start = state.known.simplified(low + (count - 1))
        bound = (
            total.with_args(body, low, start)
            + primitive.at({total.name: last})
            - primitive.at({total.name: start})
        )
        rest = replaced(state.gap.tree, total, bound.at({last.name: high}))
        far = ProofState(state.goal.given(high >= start), state.samples)
        if not (
            far.is_mostly_finite(rest) and far.seems(state.claim(rest)) and far.seems(rest <= state.gap.tree)
        ):
            continue
        if is_free and state.known.normal(rest).value == 0 and not count:
            return  # The goal is that very bound.
        kept = tuple(each for each in plain_hypotheses(state.goal) if last.name not in each.variables)
        general = Goal(kept, partial <= bound, state.goal.whole | {last.name}).given(last >= start)
        if body.variables & high.variables:
            general = general.given(last <= high)
        if not state.samples.is_plausible(general):
            general = general.showing(partial >= bound)
        sketch = from_general("a bound on the sum", general, {last.name: high}, HOLE)
        if not state.seems(high >= start):
            sketch = Certificate(CaseSplit((high < start, high >= start)), (HOLE, sketch))
        yield sketch
