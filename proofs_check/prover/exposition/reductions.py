"""Steps that replace the goal by another, told as "it suffices to show"."""

from contextlib import suppress
from typing import NamedTuple

from proofs_check.prover.checker import (
    FALSE,
    RELATIONS,
    Checked,
    Evident,
    Expr,
    Goal,
    Have,
    RejectedError,
    Use,
    context,
    equal,
    term,
    variable,
)
from proofs_check.prover.exposition.document import Line, Piece
from proofs_check.prover.exposition.forms import equal_forms, essential, length, shortest
from proofs_check.prover.exposition.outline import added, is_absurd, is_immediate, is_standard, outline
from proofs_check.prover.exposition.phrases import because, conditions, described, listed, sentence
from proofs_check.prover.exposition.tidying import tidy
from proofs_check.prover.search.building import INDUCTION_HYPOTHESIS

MAX_STOP_LENGTH = 100
"""A goal that is longer than this as text is passed over, if another reduction follows it."""


class Reduction(NamedTuple):
    proof: Checked
    """Of the new goal."""
    reasons: list[str]
    values: dict[str, Expr]
    """What the new goal's variables stand for."""
    is_general: bool
    """Whether the new goal has hypotheses of its own."""
    divisor: Expr | None = None
    """What the old gap was divided by, if that is all that happened."""

    @property
    def only_rearranges(self) -> bool:
        return self.divisor is not None and self.divisor.op == "number" and not self.reasons


def reduction(proof: Checked) -> Reduction | None:
    """If the goal follows at once from one other goal, and that has a proof worth telling."""
    steps, reasons, last = outline(proof)
    if len(steps) != 1 or not isinstance(last.rule, Evident) or context(last.goal).is_absurd:
        return None
    step = steps[0]
    notes = [note for note in (*reasons, step.note) if note.startswith("by ")]
    if isinstance(step.rule, Use):
        if is_standard(step) or not step.lemma or (last.rule.form and _divisor(step, last) is None):
            return None
        values = {name: term(value) for name, value in step.rule.values.items()}
        return Reduction(step.lemma, notes, values, is_general=True)
    assert isinstance(step.rule, Have)
    divisor = None if reasons else _divisor(step, last)
    if step.rule.formula is FALSE or step.note == INDUCTION_HYPOTHESIS or is_absurd(step.parts[0]):
        return None
    if not notes and (divisor is None or is_immediate(step.parts[0])):
        return None
    return Reduction(step.parts[0], notes, {}, is_general=False, divisor=divisor)


def _divisor(step: Checked, last: Checked) -> Expr | None:
    """The evidently positive ratio of the goal's gap to that of the step's formula."""
    if added(step).op in RELATIONS and last.goal.conclusion.op in RELATIONS:
        with suppress(RejectedError):
            _, *forms = equal_forms(last.goal.conclusion.gap / added(step).gap, last.goal)
            if any(context(last.goal).signs(form) == {1} for form in forms):
                return min(forms, key=length)
    return None


def reduced(proof: Checked) -> tuple[list[Line], Goal, Checked]:
    """The sentences that lead on from this goal, the last goal that they state, and the proof left."""
    lines = []
    stated = proof.goal
    passed: list[Reduction] = []
    while step := reduction(proof):
        passed.append(step)
        proof = step.proof
        if not (reduction(proof) and _is_passed_over(step)):
            if not all(each.only_rearranges for each in passed) and not _is_the_same(stated, proof.goal):
                lines.append(_told(stated, passed))
                stated = proof.goal
            passed = []
    return lines, stated, proof


def _is_the_same(old: Goal, new: Goal) -> bool:
    """Whether only side conditions differ. A wider range of a whole variable matters to an induction."""
    ranges = [{each for each in essential(goal) if each.variables & goal.whole} for goal in (old, new)]
    return old.conclusion is new.conclusion and ranges[0] == ranges[1]


def _is_passed_over(step: Reduction) -> bool:
    is_auxiliary = any(value.op == "number" for value in step.values.values())
    is_hard_to_read = length(shortest(step.proof.goal.conclusion, step.proof.goal)) > MAX_STOP_LENGTH
    return step.only_rearranges or is_auxiliary or is_hard_to_read


def _told(start: Goal, steps: list[Reduction]) -> Line:
    goal = steps[-1].proof.goal
    claim = shortest(goal.conclusion, goal)
    values = [(x, value) for step in steps for x, value in step.values.items() if value is not variable(x)]
    values = [(x, value) for x, value in values if value.op != "number" or x in claim.variables]
    reasons = [reason for step in steps for reason in step.reasons]
    opening: list[Piece] = [because(reasons)]
    divisor = steps[-1].divisor
    if not reasons and divisor and divisor.op != "number" and all(x.only_rearranges for x in steps[:-1]):
        opening = ["after dividing by ", described(divisor > 0), ", "]
    is_general = any(step.is_general for step in steps)
    pieces = [*opening, "it suffices to show that ", described(claim)]
    pieces += _new_conditions(start, goal) if is_general else []
    if any(x in start.variables for x, _ in values):
        choices = [
            piece for x, value in values for piece in (", ", described(tidy(value)), " for ", variable(x))
        ]
        return sentence(*pieces, " (then put ", *choices[1:], ")")
    equations = [described(equal(variable(x), tidy(value))) for x, value in values]
    return sentence(*pieces, *([" (then take ", *listed(equations), ")"] if values else []))


def _new_conditions(start: Goal, goal: Goal) -> list[Piece]:
    """The hypotheses of a goal that is more general than the one before."""
    needed = essential(goal)
    if set(essential(start)) <= set(goal.hypotheses):
        needed = [each for each in needed if each not in start.hypotheses]
    linked = goal.conclusion.variables.union(*(each.variables for each in needed if len(each.variables) > 1))
    needed = [each for each in needed if each.variables <= linked]
    kept = [each for each in needed if each.op != "!=" or each.gap not in goal.conclusion.parts()]
    whole = [variable(name) for name in sorted(goal.whole & goal.variables - start.whole)]
    pieces: list[Piece] = [" for whole ", *listed(whole)] if whole else []
    pieces += [" whenever ", *conditions(map(tidy, kept))] if kept else []
    return [*pieces, ", if it is defined"] if len(kept) < len(needed) else pieces
