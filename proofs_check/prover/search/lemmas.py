"""Small facts that the methods use. The search fills in their proofs, so none is taken on trust."""

from proofs_check.prover.checker import Goal, Monotonicity, log, node, variable
from proofs_check.prover.checker.facts import PYTHAGORAS
from proofs_check.prover.search.building import use
from proofs_check.prover.search.sketches import (
    HOLE,
    StandardLemma,
    by,
    by_contradiction,
    by_form,
    first,
    routinely,
)

a, b = map(variable, "ab")


LOG_KEEPS_ORDER = {
    op: StandardLemma(
        "log is increasing",
        Goal((a > 0, b > 0, node(op, a, b)), node(op, log(a), log(b))),
        by(Monotonicity("b", a, 1, op == "<")),
    )
    for op in ("<=", "<")
}

BY_LOGARITHMS = {
    op: StandardLemma(
        "log is increasing",
        Goal((a > 0, b > 0, node(op, log(a), log(b))), node(op, a, b)),
        by_contradiction(node(op, a, b), use(LOG_KEEPS_ORDER[other], {"a": b, "b": a}, HOLE)),
    )
    for op, other in (("<=", "<"), ("<", "<="))
}

BY_SQUARES = {
    op: StandardLemma(
        "squaring keeps the order of numbers that are not negative",
        Goal((b >= 0, node(op, a**2, b**2)), node(op, a, b)),
        by_contradiction(
            node(op, a, b), routinely([node(other, 0, a + b)], first([node(other, 0, (a - b) * (a + b))]))
        ),
    )
    for op, other in (("<=", "<"), ("<", "<="))
}


def _sinusoid_bound(op: str, other: str, side: int) -> StandardLemma:
    value, law = node(op, a), PYTHAGORAS.goal.conclusion.at({"x": a})
    proof = use(PYTHAGORAS, {"x": a}, by_form(((1 + side * value) ** 2 + node(other, a) ** 2 + law.gap) / 2))
    return StandardLemma(f"{op} lies in [-1, 1]", Goal((), value >= -1 if side > 0 else value <= 1), proof)


SINUSOID_BOUNDS = {
    (op, side): _sinusoid_bound(op, other, side)
    for op, other in (("sin", "cos"), ("cos", "sin"))
    for side in (1, -1)
}
