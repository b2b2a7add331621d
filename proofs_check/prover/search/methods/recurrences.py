"""Writing a factorial or a sum by the one before it."""

from collections.abc import Iterator
from itertools import permutations

from proofs_check.prover.checker import Certificate, Expr, LastTerm
from proofs_check.prover.checker.facts import FACTORIAL
from proofs_check.prover.search.building import ROUTINE, use
from proofs_check.prover.search.sketches import HOLE, by
from proofs_check.prover.search.state import ProofState

MAX_STEPS = 8


def neighbours(state: ProofState) -> Iterator[Certificate]:
    for larger, smaller in permutations(calls(state, "factorial"), 2):
        if 0 < (state.known.normal(larger.args[0] - smaller.args[0]).value or 0) <= MAX_STEPS:
            yield use(FACTORIAL, {"n": larger.args[0]}, HOLE, ROUTINE)
            return
    for larger, smaller in permutations(calls(state, "sum"), 2):
        steps = state.known.normal(larger.args[2] - smaller.args[2]).value or 0
        if larger.args[:2] == smaller.args[:2] and 0 < steps <= MAX_STEPS:
            yield by(LastTerm(larger), ROUTINE)
            return


def calls(state: ProofState, op: str) -> list[Expr]:
    """In the normal forms of the conclusion and the hypotheses."""
    formulas = [
        each for each in state.known.goal.hypotheses if each.op in ("<=", "<") and each.ops & {op, "binomial"}
    ]
    trees = [state.gap.tree, *(state.known.simplified(each.gap) for each in formulas)]
    return list(dict.fromkeys(part for tree in trees for part in tree.parts() if part.op == op))
