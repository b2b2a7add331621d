"""Solving an equation among the hypotheses for a variable, which the checker then replaces everywhere."""

from collections.abc import Iterator

from proofs_check.prover.checker import Certificate, equal
from proofs_check.prover.search.building import EVIDENT, ROUTINE, have
from proofs_check.prover.search.linear import by_linear_arithmetic
from proofs_check.prover.search.polynomials import denominator, linear_in, numerator, quotient, signed
from proofs_check.prover.search.sketches import HOLE, by_form
from proofs_check.prover.search.state import ProofState


def solved(state: ProofState) -> Iterator[Certificate]:
    for hypothesis in (each for each in state.known.goal.hypotheses if each.op == "=="):
        gap = state.known.normal(hypothesis.gap)
        for x, a, b in sorted(linear_in(numerator(gap)), key=lambda each: each[1].tree.size):
            value = signed(-1, quotient(b, a)).tree
            is_new = x.op == "variable" and equal(x, value) not in state.goal.hypotheses
            if is_new and x.name not in value.variables and state.seems(a.tree**2 > 0):
                yield have(
                    equal(x, value), by_form(-hypothesis.gap * denominator(gap).tree / a.tree), HOLE, ROUTINE
                )
                return


def pinned(state: ProofState) -> Iterator[Certificate]:
    """An inequality among the hypotheses may leave no room, as with 1 <= n <= 1."""
    for each in state.known.goal.hypotheses:
        if (
            each.op == "<="
            and not state.points(each.gap).sign.any()
            and equal(*each.args) not in state.goal.hypotheses
        ):
            is_new = state.known.normal(each.gap).value is None
            if is_new and (proof := by_linear_arithmetic(state.goal.showing(each.gap <= 0))):
                yield have(each.gap <= 0, proof, have(equal(*each.args), EVIDENT, HOLE, ROUTINE), ROUTINE)
                return
