"""Typesetting the statements of theorems and of trusted facts, with their ranges."""

from collections.abc import Sequence

from markupsafe import Markup

from proofs_check.engine.trust import Limit
from proofs_check.prover import Fact, Range, Statement
from proofs_check.report.typesetting import formula


def statement(claim: Statement) -> Markup:
    """A relation, followed by its variables' ranges."""
    return formula(claim.latex()) + _where(claim.ranges)


def fact(trusted: Fact) -> Markup:
    """A trusted fact and its ranges. A quantity's limit holds for any arguments, so it has no ranges."""
    if isinstance(trusted, Limit):
        return formula(trusted.statement.latex()) + Markup(' <span class="ranges">always</span>')
    return statement(trusted.statement)


def _where(ranges: Sequence[Range]) -> Markup:
    real = "real " if any(span.integer for span in ranges) else ""
    spans = [
        Markup("whole " if span.integer else real)
        + formula(span.latex(), punctuation="," if place < len(ranges) else "")
        for place, span in enumerate(ranges, 1)
    ]
    return (
        Markup(' <span class="ranges">for {}</span>').format(Markup(" ").join(spans)) if spans else Markup()
    )
