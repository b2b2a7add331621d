"""From the checker's record to sentences. Each method tells the proof of a goal that has just been stated."""

from collections.abc import Iterator
from itertools import chain, count

from proofs_check.prover.checker import (
    FALSE,
    RELATIONS,
    ZERO,
    CaseSplit,
    Checked,
    Concavity,
    Evident,
    Expr,
    FromLimit,
    Goal,
    Have,
    Monotonicity,
    StrongInduction,
    Termwise,
    Use,
    variable,
)
from proofs_check.prover.checker.facts import ROUNDING
from proofs_check.prover.exposition import calculus
from proofs_check.prover.exposition.chains import ChainStep, chain_of
from proofs_check.prover.exposition.document import Chain, Line, Piece
from proofs_check.prover.exposition.endings import CLEARLY, by_logic, ending
from proofs_check.prover.exposition.forms import are_equal, essential, length, shortest, solved
from proofs_check.prover.exposition.ideas import idea
from proofs_check.prover.exposition.outline import (
    MAX_OBVIOUS_SIZE,
    added,
    both_ways,
    flattened_cases,
    is_absurd,
    is_elementary,
    is_immediate,
    is_standard,
    outline,
    shown_steps,
)
from proofs_check.prover.exposition.phrases import because, conditions, described, joined, listed, sentence
from proofs_check.prover.exposition.reductions import reduced
from proofs_check.prover.exposition.tidying import tidy
from proofs_check.prover.search.building import INDUCTION_HYPOTHESIS

MAX_ONE_LINE = 70
"""A chain with one reason is told in a sentence if its sides are no longer than this as text."""

MAX_CASES = 4
"""More cases than this are summed up in a line, if each needs only the signs of a few terms."""


def explained(proof: Checked) -> list[Line]:
    """The idea, and then the proof as a mathematician would write it."""
    lines = _Writer(proof).tell(proof)
    is_announced = isinstance(outline(proof).last.rule, StrongInduction) and not outline(proof).steps
    return lines if len(lines) == 1 or is_announced else [*idea(proof), *lines]


class _Writer:
    def __init__(self, proof: Checked) -> None:
        taken = {name for step in proof.steps() for name in step.goal.conclusion.variables}
        names = chain("fgh", (f"f_{number}" for number in count(1)))
        self._names: Iterator[str] = (name for name in names if name not in taken)

    def tell(self, proof: Checked) -> list[Line]:
        lines, told, inner = reduced(proof)
        steps, reasons, last = outline(inner)
        if isinstance(last.rule, Evident) and not reasons and (links := chain_of(steps, last)):
            return [*lines, *self._by_chain(steps, links)]
        stated = shortest(told.conclusion, told) if lines and not steps and told is inner.goal else None
        for place, step in enumerate(steps):
            if isinstance(step.rule, Have) and (added(step) is FALSE or is_absurd(step.parts[0])):
                return [*lines, *self.tell(step.parts[0])]
            lines += self._step(step, "next, " if place else "")
        if not isinstance(last.rule, Evident) and last.parts:
            start = [sentence(because(reasons), "the claim reads ", _claim(last))] if reasons else []
            return [*lines, *start, *self._by_rule(last, told.conclusion, None if start else stated)]
        return _concluded(lines, inner, stated)

    def _step(self, step: Checked, opening: str) -> list[Line]:
        """A formula that is used later, with its proof."""
        formula = added(step)
        claim = described(_shown(formula, step))
        if isinstance(step.rule, Use):
            return self._use(step, opening)
        proof = step.parts[0]
        if step.note == INDUCTION_HYPOTHESIS:
            return [sentence("by the induction hypothesis, ", described(tidy(formula)))]
        if is_immediate(proof):
            reasons, clause = outline(proof).reasons, ending(outline(proof).last)
            if formula.size <= MAX_OBVIOUS_SIZE or not any(isinstance(piece, Chain) for piece in clause):
                return [sentence(opening or "here ", because(reasons), claim)]
            if formula.args[0] is ZERO:
                return [sentence(opening or "here ", because(reasons), *clause)]
            return [sentence(opening or "here ", claim, ", since ", because(reasons), *clause)]
        lines = self.tell(proof)
        if len(lines) == 1 and chain_of(outline(proof).steps, outline(proof).last):
            return lines
        return joined(sentence(opening, "we claim that ", claim), lines)

    def _use(self, step: Checked, opening: str) -> list[Line]:
        assert isinstance(step.rule, Use)
        fact = step.rule.fact
        instance = described(tidy(added(step)))
        if fact is ROUNDING:
            return [sentence("since the variables are whole, ", solved(added(step)))]
        if is_standard(step) or not step.lemma:
            return [sentence(*_citation(step), ", ", instance)]
        given = [each for each in essential(fact.goal) if each not in step.goal.hypotheses]
        general = [described(_shown(fact.goal.conclusion, step.lemma))]
        general += [" whenever ", *conditions(map(solved, essential(fact.goal)))] if given else []
        if is_immediate(step.lemma) and ending(outline(step.lemma).last)[0] == CLEARLY:
            lines = [sentence(opening, "clearly ", *general)]
        else:
            lines = joined(sentence(opening, "we claim that ", *general), self.tell(step.lemma))
        return (
            lines if added(step) is fact.goal.conclusion else [*lines, sentence("in particular, ", instance)]
        )

    def _by_chain(self, steps: list[Checked], links: list[ChainStep]) -> list[Line]:
        """One inequality leads to the next. A link whose proof is long is proved first, under a number."""
        lines: list[Line] = []
        cited = [step for step in steps if isinstance(step.rule, Use)]
        numbers = count(1)
        reasons: list[tuple[Piece, ...]] = []
        for link in links:
            if link.step and cited and link.step is steps[len(cited)] and is_elementary(link.step.parts[0]):
                reasons.append(tuple(piece for step in cited for piece in ("; ", *_citation(step)))[1:])
            elif link.step is None or is_immediate(link.step.parts[0]):
                reasons.append(())
            else:
                label = f"({next(numbers)})"
                claim = sentence(label, " We claim that ", described(_shown(added(link.step), link.step)))
                lines += joined(claim, self.tell(link.step.parts[0]))
                reasons.append((f"by {label}",))
        sides = (links[0].start, *(link.end for link in links))
        whole = Chain(sides, tuple(link.relation for link in links))
        if not lines and sum(map(bool, reasons)) == 1 and sum(map(length, sides)) <= MAX_ONE_LINE:
            return [sentence(*max(reasons, key=len), ", ", whole)]
        return [*lines, sentence("hence " if lines else "we have ", whole._replace(reasons=tuple(reasons)))]

    def _by_rule(self, step: Checked, written: Expr, stated: Expr | None) -> list[Line]:
        rule = step.rule
        sides = both_ways(step) or [step]
        if isinstance(first := sides[0].rule, Monotonicity | FromLimit | Concavity):
            f = calculus.GapFunction(next(self._names), variable(first.name), self.tell)
            left_side = stated.args[1] if stated and stated.args[0] is ZERO else None
            definition = f.defined(sides, written.gap if written.op in RELATIONS else ZERO, left_side)
            if isinstance(first, Monotonicity):
                return calculus.by_slope(f, sides, definition)
            by_rule = calculus.by_limit if isinstance(first, FromLimit) else calculus.by_concavity
            return by_rule(f, step, definition)
        if isinstance(rule, CaseSplit):
            return self._by_cases(step)
        if isinstance(rule, StrongInduction):
            names = [variable(name) for name in sorted(rule.measure.variables)]
            return [sentence("we use induction on ", *listed(names)), *self.tell(step.parts[0])]
        opening = "term by term, " if isinstance(rule, Termwise) else because([step.note])
        lines = []
        for part in step.parts:
            lines += joined(sentence(opening, "it suffices to show that ", _claim(part)), self.tell(part))
        return lines

    def _by_cases(self, step: Checked) -> list[Line]:
        claim = step.goal.conclusion
        cases = [(given, part) for given, part in flattened_cases(step) if not _is_assumed(claim, given)]
        if len(cases) == 1:
            given, part = cases[0]
            return [
                sentence("suppose, to the contrary, that ", *conditions(map(tidy, given))),
                *self.tell(part),
            ]
        if len(cases) > MAX_CASES and all(_is_by_signs(part) for _, part in cases):
            return _cases_summed_up([given for given, _ in cases])
        lines = []
        for given, part in cases:
            steps = outline(part).steps
            if steps and isinstance(steps[0].rule, Have) and _is_value(added(steps[0])):
                given, part = [*given[:-1], added(steps[0])], steps[0].parts[1]
            elif values := [each for each in outline(part).last.goal.hypotheses if _is_value(each)]:
                given = [*given[:-1], values[-1]] if values[-1] not in part.goal.hypotheses else given
            lines += joined(sentence("case ", *conditions(map(solved, _strongest(given)))), self.tell(part))
        return lines


def _concluded(lines: list[Line], proof: Checked, stated: Expr | None) -> list[Line]:
    """The lines so far, and the sentence for a last step that needs no proof of its own."""
    steps, reasons, last = outline(proof)
    opening = because(reasons)
    if steps and _follows_at_once(last):
        return [*lines, sentence(opening, "the claim follows")]
    if not steps and (clause := by_logic(last, proof.goal)):
        return [*lines, sentence(opening, *clause)]
    clause = ending(last)
    if steps and _is_long_sum(clause):
        return [*lines, sentence(opening, "the claim follows by adding up multiples of the above")]
    if stated and not reasons and (clause[0] == CLEARLY or _restates(clause, stated)):
        return [*lines[:-1], *joined(lines[-1], [sentence("this is clear")])]
    if steps:
        return [*lines, sentence(opening or "hence ", *(clause[1:] if clause[0] == CLEARLY else clause))]
    if not opening and not isinstance(clause[0], str):
        opening = "indeed, " if lines else "we have "
    return [*lines, sentence(opening, *clause)]


def _shown(formula: Expr, step: Checked) -> Expr:
    return solved(formula) if formula.size <= 10 else shortest(formula, step.goal)


def _cases_summed_up(cases: list[list[Expr]]) -> list[Line]:
    """For many cases, each given by its conditions, that all need only signs."""
    tests = list(dict.fromkeys(tidy(each.gap) for given in cases for each in given if each.op in RELATIONS))
    gaps = [gap for place, gap in enumerate(tests) if tidy(-gap) not in tests[:place]]
    tested = listed(gaps) if len(gaps) <= MAX_CASES else [gaps[0], ", ", gaps[1], " and other differences"]
    return [
        sentence(f"there are {len(cases)} cases, by the signs of ", *tested),
        sentence("in each, the claim follows by adding up the conditions and multiplying out"),
    ]


def _claim(step: Checked) -> Piece:
    return described(shortest(step.goal.conclusion, step.goal))


def _citation(step: Checked) -> list[Piece]:
    assert isinstance(step.rule, Use)
    fact = step.rule.fact
    if "standard" in fact.name:
        given = [" for ", *conditions(fact.goal.hypotheses)] if fact.goal.hypotheses else []
        return ["as ", fact.goal.conclusion, *given]
    return [f"by {fact.name}"]


def _is_long_sum(clause: list[Piece]) -> bool:
    forms = [piece.sides[-2] for piece in clause if isinstance(piece, Chain)]
    return bool(forms) and forms[0].op == "add" and length(forms[0]) > MAX_ONE_LINE


def _restates(clause: list[Piece], stated: Expr) -> bool:
    """Whether the form that shows the sign is the one in which the goal was stated."""
    chains = [piece for piece in clause if isinstance(piece, Chain)]
    return bool(chains) and stated.op in RELATIONS and tidy(chains[0].sides[-2]) is tidy(stated.gap)


def _follows_at_once(last: Checked) -> bool:
    """Whether the goal only restates the latest hypothesis."""
    claim, latest = last.goal.conclusion, last.goal.hypotheses[-1]
    if claim.op not in RELATIONS or latest.op not in RELATIONS:
        return True
    return are_equal(claim.gap, latest.gap, last.goal)


def _is_assumed(claim: Expr, given: list[Expr]) -> bool:
    return claim in given or (claim.op == "or" and any(each in given for each in claim.args))


def _is_by_signs(proof: Checked) -> bool:
    return all(isinstance(step.rule, Evident | Have | CaseSplit) for step in shown_steps(proof))


def _strongest(conditions: list[Expr]) -> list[Expr]:
    return essential(Goal(tuple(conditions), FALSE)) or conditions


def _is_value(formula: Expr) -> bool:
    return formula.op == "==" and formula.args[0].op == "variable"
