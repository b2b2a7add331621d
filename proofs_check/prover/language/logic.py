"""Taking apart and negating comparisons that "and" and "or" join."""

from proofs_check.prover.checker import RELATIONS, Expr, node

_OPPOSITES = {"<=": "<", "<": "<=", "==": "!=", "!=": "==", "and": "or", "or": "and"}


def comparisons(formula: Expr) -> list[Expr]:
    """Those that "and" and "or" join in the formula."""
    if formula.op in RELATIONS:
        return [formula]
    return [comparison for part in formula.args for comparison in comparisons(part)]


def negation(formula: Expr) -> Expr:
    """Its opposite, wherever the sides of all its comparisons are defined."""
    args = map(negation, formula.args) if formula.op in ("and", "or") else reversed(formula.args)
    return node(_OPPOSITES[formula.op], *args)
