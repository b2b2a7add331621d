"""The idea of a proof, in a sentence."""

from proofs_check.prover.checker import (
    Boxes,
    CaseSplit,
    Checked,
    Concavity,
    Cones,
    FromLimit,
    Monotonicity,
    StrongInduction,
    Use,
)
from proofs_check.prover.checker.facts import TABLE
from proofs_check.prover.exposition.document import Line
from proofs_check.prover.exposition.outline import both_ways, is_standard, outline, shown_steps
from proofs_check.prover.exposition.phrases import listed, sentence

MOST_IDEAS = 3

_BY_NOTE = {
    "by taking logarithms": "take logarithms",
    "by exponentiating": "exponentiate",
    "by squaring": "square both sides",
    "by homogenizing": "homogenize",
    "by clearing denominators": "clear denominators",
    "by contradiction": "argue by contradiction",
    "by contraposition": "argue by contradiction",
    "by completing the square": "complete the square",
}
_BY_RULE = {
    Monotonicity: "follow the sign of a derivative",
    FromLimit: "follow the sign of a derivative",
    Concavity: "use concavity",
    Boxes: "cover a bounded range with interval arithmetic",
    Cones: "order the variables so that no coefficient is negative",
}


_MINOR = ("clear denominators", "change variables", "split into cases")
"""These are named only as far as there is room. The first is the first to go."""


def idea(proof: Checked) -> list[Line]:
    """Its first few methods, unless all that it does is to clear denominators."""
    methods = [_BY_NOTE.get(reason, "") for reason in outline(proof).reasons]
    for step in shown_steps(proof):
        inner = (reason for part in step.parts[:1] for reason in outline(part).reasons)
        methods += [_method(step), *(_BY_NOTE.get(reason, "") for reason in inner)]
    distinct = [method for method in dict.fromkeys(methods) if method]
    if set(distinct) <= {"clear denominators"}:
        return []
    for minor in _MINOR:
        if minor in distinct and len(distinct) > MOST_IDEAS:
            distinct.remove(minor)
    return [sentence("the idea is to ", *listed(distinct[:MOST_IDEAS], ", and then "))]


def _method(step: Checked) -> str:
    rule = step.rule
    if isinstance(rule, StrongInduction):
        return f"use induction on {' and '.join(sorted(rule.measure.variables))}"
    if isinstance(rule, Use) and is_standard(step):
        return "" if rule.fact in TABLE else f"apply {rule.fact.name}"
    if step.note in _BY_NOTE:
        return _BY_NOTE[step.note]
    if isinstance(rule, Use) and rule.values:
        return "change variables"
    if isinstance(rule, CaseSplit) and not both_ways(step):
        return "" if any(each.op == "implies" for each in step.goal.hypotheses) else "split into cases"
    if "sum of squares" in step.note:
        return "write the difference as a sum of squares"
    return _BY_RULE.get(type(rule), "")
