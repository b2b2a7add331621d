"""Telling a proof by derivatives: name the function, give its value at one point, and give its slope."""

from collections.abc import Callable
from typing import NamedTuple

from proofs_check.prover.checker import (
    ZERO,
    Checked,
    Concavity,
    Evident,
    Expr,
    FromLimit,
    Monotonicity,
    context,
    derivative,
    equal,
    node,
    variable,
)
from proofs_check.prover.checker.calculus import onward
from proofs_check.prover.exposition.document import Chain, Line, Piece
from proofs_check.prover.exposition.endings import ending, with_evident_sign
from proofs_check.prover.exposition.forms import are_equal, is_long, length, shortest
from proofs_check.prover.exposition.outline import is_immediate, outline
from proofs_check.prover.exposition.phrases import indented, sentence
from proofs_check.prover.exposition.tidying import tidy

INFINITY = variable("infinity")


class GapFunction(NamedTuple):
    """The gap of a goal, as a function of one variable. ``tell`` writes the proofs that it rests on."""

    name: str
    x: Expr
    tell: Callable[[Checked], list[Line]]

    def at(self, point: Expr, primes: int = 0) -> Expr:
        return node("call", tidy(point), name=self.name + "'" * primes)

    def defined(self, steps: list[Checked], written: Expr, stated: Expr | None) -> Line:
        """As the goal was ``written`` or just ``stated``, if that form is valid on all of the range."""
        gap = steps[0].goal.conclusion.gap
        ranges = [outline(step.parts[-1]).last.goal for step in steps]

        def is_valid(form: Expr) -> bool:
            return form is tidy(gap) or all(are_equal(form, gap, each) for each in ranges)

        if stated is not None and not is_long(stated) and is_valid(stated):
            return sentence("call the left side ", self.at(self.x))
        form = min(filter(is_valid, [tidy(written), shortest(gap, ranges[0]), tidy(gap)]), key=length)
        if is_long(form):
            return sentence("let ", self.at(self.x), " be the difference of the two sides")
        return sentence("let ", equal(self.at(self.x), form))

    def shown(self, name: Expr, proof: Checked, where: tuple[Piece, ...] = ()) -> list[Line]:
        """That a value or a derivative has the sign that ``proof`` shows."""
        steps, _, last = outline(proof)
        claim = proof.goal.conclusion
        clause = ending(last, name) if not steps and isinstance(last.rule, Evident) else []
        if any(isinstance(piece, Chain) and piece.sides[0] is name for piece in clause):
            return [sentence(*(where or ["then "]), *clause)]
        is_flipped = claim.args[1] is ZERO
        value = shortest(claim.args[0] if is_flipped else claim.gap, last.goal)
        relation = claim.op if is_flipped else claim.op.replace("<", ">")
        if is_long(value):
            chain = Chain((name, ZERO), (relation,))
        else:
            chain = Chain((name, value, ZERO), ("==", relation))
        return [sentence(*where, "we claim that ", chain), *indented(self.tell(proof))]


def by_slope(f: GapFunction, steps: list[Checked], definition: Line) -> list[Line]:
    """For a Monotonicity step, or for two that go both ways from one anchor."""
    rules = [step.rule for step in steps if isinstance(step.rule, Monotonicity)]
    anchor = tidy(rules[0].anchor)
    start = max((step.parts[0] for step in steps), key=lambda part: part.goal.conclusion.op == "<")
    lines = [definition, *f.shown(f.at(anchor), start)]
    if slope := _common_slope(steps):
        sign: list[Piece] = [", which has the sign of ", tidy(f.x - anchor), ", or is 0"]
        lines.append(sentence("also ", equal(f.at(f.x, 1), slope), *sign))
    else:
        for step, rule in zip(steps, rules, strict=True):
            side = onward("<", anchor, f.x, rule.direction)
            lines += f.shown(f.at(f.x, 1), step.parts[1], ("for ", _range(side, f.x, step.parts[1]), ", "))
    rises = ">" if all(rule.strictly for rule in rules) else ">="
    is_tight = are_equal(start.goal.conclusion.gap, ZERO, start.goal)
    starts = "==" if is_tight else start.goal.conclusion.op.replace("<", ">")
    return _paragraphs([*lines, sentence("hence ", Chain((f.at(f.x), f.at(anchor), ZERO), (rises, starts)))])


def _common_slope(steps: list[Checked]) -> Expr | None:
    """One form of the derivative that shows its sign on both sides of the anchor."""
    proofs = [outline(step.parts[1]).last for step in steps if is_immediate(step.parts[1])]
    if len(proofs) < 2 or any(proof.goal.conclusion.op == "<" for proof in proofs):
        return None
    rightwards, leftwards = sorted(proofs, key=lambda proof: proof.goal.conclusion.args[0] is not ZERO)
    form = with_evident_sign(rightwards)
    is_common = are_equal(form, leftwards.goal.conclusion.args[0], leftwards.goal)
    return (
        form if is_common and not is_long(form) and context(leftwards.goal).signs(form) <= {0, -1} else None
    )


def by_limit(f: GapFunction, step: Checked, definition: Line) -> list[Line]:
    rule = step.rule
    assert isinstance(rule, FromLimit)
    infinite_end = INFINITY if rule.direction < 0 else -INFINITY
    end = tidy(rule.end) if rule.end else infinite_end
    value = shortest(step.parts[0].goal.conclusion.args[1], step.parts[0].goal)
    # The checker has 1 in place of an infinite limit, so a limit of 1 is only known to be positive.
    limit: list[Piece] = (
        [" ends up positive"] if value.op == "number" and value.value == 1 else [" tends to ", value]
    )
    lines = [definition, sentence("as ", f.x, " tends to ", end, ", ", f.at(f.x), *limit)]
    if value.op != "number":
        lines += indented(f.tell(step.parts[0]))
    where: tuple[Piece, ...] = ("also ",)
    if rule.end:
        where = ("for ", _range(onward("<", end, f.x, rule.direction), f.x, step.parts[1]), ", ")
    lines += f.shown(f.at(f.x, 1), step.parts[1], where)
    trend = " rises from" if rule.direction > 0 else " falls to"
    sign = step.goal.conclusion.with_args(ZERO, f.at(f.x))
    return _paragraphs([*lines, sentence("so ", variable(f.name), f"{trend} its limit, and ", sign)])


def by_concavity(f: GapFunction, step: Checked, definition: Line) -> list[Line]:
    rule = step.rule
    assert isinstance(rule, Concavity)
    low, high, curvature, _ = step.parts
    lines = [definition, *f.shown(f.at(rule.low), low), *f.shown(f.at(rule.high), high, ("also ",))]
    second = curvature.goal.conclusion.args[1]
    proof = next((x.parts[0] for x in outline(curvature).steps if x.parts[0].goal.conclusion is second), None)
    if proof:
        lines += f.shown(f.at(f.x, 2), proof, ("in between, ",))
    else:
        value = shortest(
            derivative(derivative(step.goal.conclusion.gap, rule.name), rule.name), curvature.goal
        )
        lines.append(sentence("in between, ", Chain((f.at(f.x, 2), value, ZERO), ("==", "<="))))
    return _paragraphs([*lines, sentence("so ", variable(f.name), " is concave, and is least at an end")])


def _range(side: Expr, x: Expr, slope: Checked) -> Piece:
    """The side of the anchor, with the far end if the slope's proof has one."""
    is_rightwards = side.args[1] is x
    ends = [each for each in slope.goal.hypotheses if each.op == "<" and each.args[not is_rightwards] is x]
    if not ends:
        return Chain(side.args[::-1], (">",)) if is_rightwards else side
    first, second = (side, tidy(ends[-1])) if is_rightwards else (tidy(ends[-1]), side)
    return Chain((*first.args, second.args[1]), ("<", "<"))


def _paragraphs(lines: list[Line]) -> list[Line]:
    """With the definition and the first value in one line."""
    first, second, *others = lines
    return [Line(0, (*first.pieces, " ", *second.pieces)), *others]
