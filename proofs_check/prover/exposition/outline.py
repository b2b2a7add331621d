"""The shape of a checked proof: which steps a reader needs, and which only restate the goal."""

from functools import lru_cache
from typing import NamedTuple

from proofs_check.prover.checker import (
    FALSE,
    RELATIONS,
    Boxes,
    CaseSplit,
    Checked,
    Cones,
    Evident,
    Expr,
    Have,
    LastTerm,
    Monotonicity,
    Use,
    context,
)
from proofs_check.prover.checker.facts import TABLE
from proofs_check.prover.search.building import ROUTINE

MAX_OBVIOUS_SIZE = 8
"""A side condition as small as x + 1 > 0 goes without saying, whatever its proof."""

ORDER_LAWS = ("log is increasing", "taking roots", "squaring keeps")
"""How the names start of the facts that only apply a function to both sides."""


class Outline(NamedTuple):
    """A run of steps that each add a hypothesis, and the step that then shows the goal."""

    steps: list[Checked]
    """Those that a reader needs."""
    reasons: list[str]
    """For those that only rewrite the goal."""
    last: Checked


@lru_cache(maxsize=1 << 10)
def outline(proof: Checked) -> Outline:
    run = []
    while isinstance(proof.rule, Have | Use | LastTerm):
        run.append(proof)
        proof = proof.parts[-1]
    last = proof
    premises = {premise(step) for step in run if is_order_law(step)}
    proved = {step.rule.formula for step in run if isinstance(step.rule, Have)}
    steps, reasons = [], []
    for step in run:
        if is_order_law(step):
            reasons.append(step.note)
            if premise(step) not in proved:
                steps.append(_as_step(premise(step), step))
        elif reason := _rewriting(step):
            reasons.append(reason)
        elif (isinstance(step.rule, Have) and step.rule.formula in premises) or _is_needed(step, last):
            steps.append(step)
    return Outline(steps, list(dict.fromkeys(filter(None, reasons))), last)


def _as_step(formula: Expr, use: Checked) -> Checked:
    """A premise that the checker found evident, as if it had been proved in a step of its own."""
    evident = Checked(use.goal.showing(formula), Evident(), "", (), None)
    return Checked(use.goal, Have(formula), "", (evident, use), None)


def is_order_law(step: Checked) -> bool:
    return (
        isinstance(step.rule, Use) and step.rule.fact.name.startswith(ORDER_LAWS) and added(step).op != "=="
    )


def is_immediate(proof: Checked) -> bool:
    """Whether its last step is all that there is to tell."""
    steps, _, last = outline(proof)
    return not steps and isinstance(last.rule, Evident)


def added(step: Checked) -> Expr:
    """The formula that a Have or a Use gives."""
    if isinstance(step.rule, Use):
        return step.rule.fact.goal.conclusion.at(step.rule.values)
    return step.parts[0].goal.conclusion


def premise(step: Checked) -> Expr:
    """The last hypothesis of the fact that a step uses, which is its main one."""
    assert isinstance(step.rule, Use)
    return step.rule.fact.goal.hypotheses[-1].at(step.rule.values)


def is_standard(step: Checked) -> bool:
    """Whether a reader knows the fact that it uses. A name with a capital is that of a known theorem."""
    assert isinstance(step.rule, Use)
    name = step.rule.fact.name
    has_capital = any(len(word) > 1 and word[0].isupper() for word in name.split())
    is_known = has_capital and not name.startswith("by ")
    return not step.lemma or is_known or "standard" in name or name.startswith(ORDER_LAWS)


def is_elementary(proof: Checked) -> bool:
    """Whether it needs only signs, cases and algebra."""
    return all(
        isinstance(step.rule, Evident | Have | CaseSplit | Use | Cones | Boxes) for step in shown_steps(proof)
    )


def shown_steps(proof: Checked) -> list[Checked]:
    """In the order in which they are told, without those of side conditions and standard facts."""
    steps, _, last = outline(proof)
    found = []
    for step in steps:
        found.append(step)
        if isinstance(step.rule, Have):
            found += shown_steps(step.parts[0])
        elif step.lemma and not is_standard(step):
            found += shown_steps(step.lemma)
    return [*found, last, *(step for part in last.parts for step in shown_steps(part))]


def is_absurd(proof: Checked) -> bool:
    """Whether it ends because the hypotheses contradict each other."""
    return context(outline(proof).last.goal).is_absurd


def flattened_cases(proof: Checked) -> list[tuple[list[Expr], Checked]]:
    """Cases within cases, each with all of its conditions."""
    assert isinstance(proof.rule, CaseSplit)
    found = []
    for case, part in zip(proof.rule.cases, proof.parts, strict=True):
        steps, reasons, last = outline(part)
        if isinstance(last.rule, CaseSplit) and not steps and not reasons and not both_ways(last):
            found += [([case, *cases], inner) for cases, inner in flattened_cases(last)]
        else:
            found.append(([case], part))
    return found


def both_ways(proof: Checked) -> list[Checked]:
    """The two Monotonicity steps, if its cases are the two sides of their common anchor."""
    if isinstance(proof.rule, CaseSplit) and len(proof.parts) == 2:
        left, right = map(outline, proof.parts)
        a, b = left.last.rule, right.last.rule
        is_bare = not left.steps and not right.steps
        if is_bare and isinstance(a, Monotonicity) and isinstance(b, Monotonicity) and _are_opposite(a, b):
            return [left.last, right.last]
    return []


def _are_opposite(a: Monotonicity, b: Monotonicity) -> bool:
    return (a.name, a.anchor, a.direction) == (b.name, b.anchor, -b.direction)


def _rewriting(step: Checked) -> str:
    """The reason to give for a step that only writes a term in another way."""
    if isinstance(step.rule, LastTerm):
        return "by splitting off the last term"
    if isinstance(step.rule, Use) and step.rule.fact in TABLE and added(step).op == "==":
        return f"by {step.rule.fact.name}"
    return ""


def _is_needed(step: Checked, last: Checked) -> bool:
    """A side condition is not, unless it is hard or is a term of the final sum."""
    formula = added(step)
    if formula.op == "==" and formula.args[0] is formula.args[1]:
        return False
    if isinstance(step.rule, Use):
        form = last.rule.form if isinstance(last.rule, Evident) else None
        is_term = form is not None and formula.op in RELATIONS and formula.gap in form.parts()
        return is_term or not (step.note == ROUTINE or step.rule.fact.name.startswith(ORDER_LAWS))
    if formula is FALSE or step.note != ROUTINE:
        return True
    return formula.size > MAX_OBVIOUS_SIZE and not is_elementary(step.parts[0])
