"""An algebraic step as a reader would write it: lhs <= ... <= rhs, with one fact at each link.

The chain is built for display, after the step has been checked as a whole. SymPy proposes each link, and
the checker must then accept it as a theorem of its own. If it refuses one, the step is shown as one link.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from proofs_check.prover import checker
from proofs_check.prover.exposition.tidying import tidy
from proofs_check.prover.language.printing import signed_terms
from proofs_check.prover.routes.algebra import Algebra, MatrixAlgebra
from proofs_check.prover.routes.derivation import Derivation
from proofs_check.prover.routes.facts import Fact, FactUse, Lemma, Theorem
from proofs_check.prover.routes.linearity import Linearity, SummedUse, Total, split_sums
from proofs_check.prover.routes.sign_forms import sign_form
from proofs_check.prover.routes.statements import ProofError, Statement
from proofs_check.prover.routes.subgoals import ProofLine, ProofStep, Subgoal
from proofs_check.prover.routes.translation import to_goal, to_tree

MOST_LINKS = 30
"""Equations that undo each other could rewrite an end for ever."""


@dataclass(frozen=True)
class Citation:
    """A fact that a step uses, and what it says at the values at which it is used."""

    fact: Fact | None
    """None stands for the induction hypothesis."""
    instance: Statement
    use: FactUse
    """How the checker is to use it."""

    @property
    def slack(self) -> Expr:
        """How far an inequality moves the chain: the difference of its sides, times its multiplier."""
        return self.use.multiplier * self.instance.gap


@dataclass(frozen=True)
class Link:
    """A relation that the checker has accepted, and why it holds."""

    statement: Statement
    citations: tuple[Citation, ...] = ()
    difference: checker.Expr | None = None
    """The right side minus the left, in a form whose sign is plain."""


def chain(line: ProofLine) -> list[Link]:
    """The links from the left side of a line's goal to its right, or none if the sides are the same."""
    goal = line.goal.substituted(pinned(line.goal))
    uses = line.step.uses if isinstance(line.step, Algebra) else []
    citations = [_citation(use, line) for use in uses]
    with suppress(ProofError, checker.RejectedError):
        if isinstance(line.step, Algebra):
            return _Chain(goal, citations).links()
        if isinstance(line.step, MatrixAlgebra):
            return _through(goal.lhs.doit().expand(), goal, line.step)
    return [Link(line.goal, tuple(citations))]


def pinned(statement: Statement) -> dict[sympy.Symbol, Expr]:
    """The value of each variable whose range is a single point."""
    return {span.symbol: span.low for span in statement.ranges if span.low == span.high}


def _citation(use: FactUse, line: ProofLine) -> Citation:
    general = use.fact.statement if use.fact else line.hypothesis
    assert general is not None
    instance = general.substituted(use.values_for(general))
    if isinstance(use, SummedUse):
        lhs, rhs = (use.sum(use.weight * side) if side != 0 else 0 for side in (instance.lhs, instance.rhs))
        instance = replace(instance, lhs=lhs, rhs=rhs)
    instance = replace(instance, ranges=line.goal.ranges).substituted(pinned(line.goal))
    if use.fact is None:  # The whole proof has shown that the hypothesis may be assumed at these values.
        return Citation(None, instance, Lemma("the hypothesis", instance, "", {}).times(use.multiplier))
    values = {x.name: value.xreplace(pinned(line.goal)) for x, value in use.values_for(general).items()}
    return Citation(use.fact, instance, replace(use, values=values))


class _Chain:
    """A chain that grows from both ends of a goal, until only algebra is left between them."""

    def __init__(self, goal: Statement, citations: list[Citation]) -> None:
        self.middle = goal
        """What is still to be shown."""
        self.available = citations
        """An inequality is used once. An equation may be needed again, wherever its left side turns up."""
        self.from_left: list[Link] = []
        self.from_right: list[Link] = []

    def links(self) -> list[Link]:
        for _ in range(MOST_LINKS):
            if self._is_complete():
                break
            if not (self._substitute() or self._split_sums() or self._add_inequality()):
                break
        return [*self.from_left, *self._closing(), *reversed(self.from_right)]

    def _is_complete(self) -> bool:
        return not self.available or (self.middle.relation != "<" and self._is_zero(self.middle.gap))

    def _substitute(self) -> bool:
        """Put one side of a fact for the other: in the left end if possible, and else in the right."""
        for is_left, end in ((True, self.middle.lhs), (False, self.middle.rhs)):
            for citation in self.available:
                for new in _substitutions(end, citation):
                    gained = new - end if is_left else end - new
                    if citation.instance.relation == "==" or self._is_zero(gained - citation.slack):
                        self._extend(is_left, new, citation)
                        return True
        return False

    def _split_sums(self) -> bool:
        """Split the sums at one end by linearity, if a fact speaks of one of the pieces."""
        cited = {part for each in self.available for part in each.instance.gap.atoms(Total)}
        for is_left, end in ((True, self.middle.lhs), (False, self.middle.rhs)):
            split = sympy.expand_mul(split_sums(end)) if cited else end
            if cited & (split.atoms(Total) - end.atoms(Total)):
                self._extend(is_left, split, None)
                return True
        return False

    def _add_inequality(self) -> bool:
        """Move one end by the slack of an inequality: the end that this leaves shorter."""
        for citation in self.available:
            if citation.instance.relation != "==":
                left = _shortest(self.middle.lhs + citation.slack)
                right = _shortest(self.middle.rhs - citation.slack)
                left_growth = _length(left) - _length(self.middle.lhs)
                right_growth = _length(right) - _length(self.middle.rhs)
                is_left = left_growth <= right_growth
                self._extend(is_left, left if is_left else right, citation)
                return True
        return False

    def _extend(self, is_left: bool, new: Expr, citation: Citation | None) -> None:
        relation = citation.instance.relation if citation else "=="
        if relation == "<" and self.middle.relation == "<":
            self.middle = replace(self.middle, relation="<=")
        elif relation == "<":
            relation = "<="
        sides = (self.middle.lhs, new) if is_left else (new, self.middle.rhs)
        link = _checked(
            Statement(self.middle.ranges, sides[0], relation, sides[1]), [citation] if citation else []
        )
        (self.from_left if is_left else self.from_right).append(link)
        self.middle = replace(self.middle, lhs=new) if is_left else replace(self.middle, rhs=new)
        if citation and (relation != "==" or citation.instance.rhs.has(citation.instance.lhs)):
            self.available = [each for each in self.available if each is not citation]

    def _closing(self) -> list[Link]:
        """The links between the two ends as they now stand."""
        middle = self.middle
        if middle.relation != "<" and middle.lhs == middle.rhs:
            return []
        if middle.relation != "<" and self._is_zero(middle.gap):
            equation = replace(middle, relation="==")
            if middle.gap.has(Total):
                return _through(sympy.expand_mul(split_sums(middle.lhs)), equation, Linearity())
            is_all = not (self.from_left or self.from_right)
            return _through(_common_form(equation) if is_all else middle.rhs, equation, Algebra())
        with suppress(ProofError):
            return [_by_difference(middle)]
        with suppress(ProofError):
            return [_checked(middle, [])]
        return [_checked(middle, self.available)]

    def _is_zero(self, expr: Expr) -> bool:
        proof = Derivation(to_goal(self.middle))
        proof.prepare(to_tree(expr))
        proof.prepare(proof.known.simplified(to_tree(expr)))
        return proof.known.normal(to_tree(expr)).value == 0


def _substitutions(expr: Expr, citation: Citation) -> Iterator[Expr]:
    """What the expression might become by a fact. An equation only rewrites its left side to its right."""
    fact = citation.instance
    if fact.relation == "==":
        replacements = [(fact.lhs, fact.rhs)]
    else:
        replacements = [(fact.lhs, fact.rhs), (fact.rhs, fact.lhs)]
        yield from (citation.use.multiplier * new for _, new in replacements)
    for old, new in replacements:
        if not old.is_Number and expr.has(old) and (changed := expr.subs(old, new)) != expr:
            yield changed


def _length(expr: Expr) -> int:
    return int(sympy.count_ops(expr))


def _shortest(expr: Expr) -> Expr:
    expanded = sympy.powsimp(sympy.expand(expr, force=True, multinomial=False))
    return min(expr, expanded, sympy.factor(sympy.expand_mul(expr)), key=_length)


def _common_form(equation: Statement) -> Expr:
    """What both sides of an identity come to, multiplied out or over one denominator."""
    expanded = sympy.expand(equation.lhs, power_exp=False)
    return min(equation.rhs, expanded, sympy.factor(expanded), key=_length)


def _checked(statement: Statement, citations: Sequence[Citation], step: ProofStep | None = None) -> Link:
    """The link, once the checker has accepted it. Raises ``ProofError`` otherwise."""
    _ = Theorem("a link", statement, step or Linearity(*(each.use for each in citations))).proof
    return Link(statement, tuple(citations))


def _through(expanded: Expr, equation: Statement, step: ProofStep) -> list[Link]:
    """An identity by way of what both its sides multiply out to."""
    halves = replace(equation, rhs=expanded), replace(equation, lhs=expanded)
    return [_checked(half, [], step) for half in halves if half.lhs != half.rhs]


class _ByDifference(ProofStep):
    """Close an inequality by a form of its gap whose sign is plain, and keep that form."""

    form: checker.Expr

    def _certify(self, subgoal: Subgoal) -> checker.Certificate:
        proof = subgoal.derivation()
        gap = proof.goal.conclusion.gap
        proof.prepare(gap)
        proof.require_defined(gap)
        proof.prepare(proof.known.simplified(gap))
        form = sign_form(gap, proof.goal)
        tidied = _without_leading_minus(tidy(form))
        self.form = tidied if proof.known.normal(tidied - form).value == 0 else form
        return proof.closed_by_form(form)


def _without_leading_minus(product: checker.Expr) -> checker.Expr:
    """With its minus sign moved into a factor of mostly negative terms: -(x - y) z is (y - x) z."""
    [(sign, positive), *others] = signed_terms(product)
    if sign > 0 or others:
        return product
    factors = list(positive.args) if positive.op == "mul" else [positive]
    for place, factor in enumerate(factors):
        if factor.op == "add" and sum(sign for sign, _ in signed_terms(factor)) <= 0:
            return checker.mul(*factors[:place], tidy(-factor), *factors[place + 1 :])
    return product


def _by_difference(statement: Statement) -> Link:
    step = _ByDifference()
    return replace(_checked(statement, [], step), difference=step.form)
