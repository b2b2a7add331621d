"""Building a certificate one line at a time, with the side conditions proved along the way.

Those are questions of sign. They are settled by a fixed method that always ends, so whether a route
goes through never depends on the clock. What is not settled raises ``NotEvidentError``.
"""

import math
from collections.abc import Iterator
from contextlib import suppress

from proofs_check.prover import checker
from proofs_check.prover.checker import (
    RELATIONS,
    Budget,
    Certificate,
    Context,
    Evident,
    Expr,
    Goal,
    Have,
    NotEvidentError,
    Rule,
    Termwise,
    Use,
    context,
    defined,
    equal,
)
from proofs_check.prover.checker.trees import BINDERS
from proofs_check.prover.routes.sign_forms import bounded_atoms, sign_form
from proofs_check.prover.routes.translation import limits_of
from proofs_check.prover.search.building import EVIDENT, ROUTINE
from proofs_check.prover.search.lemmas import SINUSOID_BOUNDS
from proofs_check.prover.search.sketches import by_form

UNLIMITED = Budget(math.inf)


class Derivation:
    """A proof in the making. Each line that is added to it gives its goal one more hypothesis."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self._lines: list[Certificate] = []
        """Each lacks its last part, which is the rest of the proof."""

    @property
    def known(self) -> Context:
        return context(self.goal)

    def have(self, formula: Expr, proof: Certificate, note: str = "") -> None:
        """Add a formula, with the certificate for it."""
        self._lines.append(Certificate(Have(formula), (proof,), note))
        self.goal = self.goal.given(formula)

    def use(self, rule: Rule) -> None:
        """Apply a rule that adds a hypothesis, such as the use of a fact."""
        [self.goal] = self.premises(rule)
        self._lines.append(Certificate(rule))

    def prepare(self, tree: Expr) -> None:
        """Bring in the limits of the tree's quantities and sines, and the signs that laws of powers need."""
        for part in dict.fromkeys(_fixed_parts(tree)):
            for limit in _limits(part):
                if limit.fact.goal.conclusion.at(limit.values) not in self.goal.hypotheses:
                    self.use(limit)
            if part.op == "pow" and part.args[1].op != "number":
                self.shows(part.args[0] > 0)

    def require(self, formula: Expr) -> None:
        """Make a side condition evident."""
        if not self.known.holds(formula):
            self.have(formula, by_signs(self.goal.showing(formula)), ROUTINE)
        elif formula.op in RELATIONS and not self.known.signs(formula.gap) <= RELATIONS[formula.op]:
            self.have(formula, EVIDENT, ROUTINE)  # Now it is evident as a part of larger expressions too.

    def require_defined(self, expr: Expr) -> None:
        """Make it evident that the expression is defined, one denominator, root or logarithm at a time."""
        while missing := self._missing(Evident(), self.goal.showing(defined(expr))):
            self._supply(missing)

    def shows(self, formula: Expr) -> bool:
        """Make the formula evident if that is possible, and say whether it was."""
        with suppress(NotEvidentError):
            self.require(formula)
            return True
        return False

    def pin(self, x: Expr, value: Expr) -> None:
        """Replace a variable by the one value that its range leaves it."""
        self.require(value <= x)
        self.require(x <= value)
        self.have(equal(x, value), EVIDENT, ROUTINE)

    def premises(self, rule: Rule) -> list[Goal]:
        """The rule's premises, once its side conditions have been proved."""
        while True:
            try:
                return rule.premises(self.goal, UNLIMITED)
            except NotEvidentError as error:
                self._supply(error.formula)

    def closed_by(self, last: Certificate) -> Certificate:
        """The whole certificate, given one for the goal as it now stands."""
        for line in reversed(self._lines):
            last = Certificate(line.rule, (*line.parts, last), line.note)
        return last

    def closed_by_form(self, form: Expr) -> Certificate:
        """The whole certificate, given an expression of evident sign that equals the goal's gap."""
        self.require_defined(self.goal.conclusion.gap)
        self.require_defined(form)
        if self._missing(Evident(form), self.goal):
            raise NotEvidentError(self.goal.conclusion)
        return self.closed_by(by_form(form))

    def closed_by_signs(self) -> Certificate:
        """The whole certificate, if the sign of the goal's gap can now be found."""
        return self.closed_by(by_signs(self.goal))

    def _supply(self, formula: Expr) -> None:
        """Prove what a rule has asked for. If it asks for that again, more tries would not help."""
        if formula in self.goal.hypotheses:
            raise NotEvidentError(formula)
        self.have(formula, by_signs(self.goal.showing(formula)), ROUTINE)

    @staticmethod
    def _missing(rule: Rule, goal: Goal) -> Expr | None:
        """The first formula that the rule needs and that is not evident."""
        try:
            rule.premises(goal, UNLIMITED)
        except NotEvidentError as error:
            return error.formula
        return None


def _limits(tree: Expr) -> list[Use]:
    """The facts that bound a quantity, a sine or a cosine by constants."""
    if tree.op == "call":
        return limits_of(tree)
    return [Use(fact, {"a": tree.args[0]}) for (op, _), fact in SINUSOID_BOUNDS.items() if op == tree.op]


def _fixed_parts(tree: Expr) -> Iterator[Expr]:
    """Each subtree, innermost first. Inside a sum, only those that do not depend on its index."""
    for part in tree.parts():
        if part.op in BINDERS:
            yield from (inner for inner in _fixed_parts(part.args[0]) if part.name not in inner.variables)
        yield part


def by_signs(goal: Goal) -> Certificate:
    """A certificate from the form of the goal's gap, the ranges, and the limits of quantities."""
    conclusion = goal.conclusion
    if context(goal).holds(conclusion):
        return EVIDENT
    proof = Derivation(goal)
    if conclusion.op == "and":
        for part in conclusion.args:
            proof.require(part)
        return proof.closed_by(EVIDENT)
    if conclusion.op not in RELATIONS:
        raise NotEvidentError(conclusion)
    lhs, rhs = conclusion.args
    if lhs is rhs and lhs.op in BINDERS:
        [each_term] = proof.premises(Termwise())
        return proof.closed_by(Certificate(Termwise(), (by_signs(each_term),)))
    proof.prepare(conclusion)
    proof.require_defined(conclusion.gap)
    if proof.known.holds(conclusion):
        return proof.closed_by(EVIDENT)
    proof.prepare(proof.known.simplified(conclusion.gap))
    with suppress(NotEvidentError):
        return proof.closed_by_form(sign_form(conclusion.gap, proof.goal))
    if _learn_sign_of_logarithm(proof):
        return proof.closed_by_signs()
    try:
        return _by_cases(proof)
    except NotEvidentError:
        raise NotEvidentError(conclusion) from None


def _learn_sign_of_logarithm(proof: Derivation) -> bool:
    """Find on which side of 1 the argument of one more logarithm in the goal lies, if that can be done."""
    gap = proof.goal.conclusion.gap
    for part in dict.fromkeys((*gap.parts(), *proof.known.simplified(gap).parts())):
        if part.op == "log" and len(proof.known.signs(part)) == 3:
            [x] = part.args
            if any(map(proof.shows, (x > 1, x < 1, x >= 1, x <= 1))) and len(proof.known.signs(part)) < 3:
                return True
    return False


def _by_cases(proof: Derivation) -> Certificate:
    """Split on the sign inside an absolute value, or set apart the closed end of a variable's interval."""
    conclusion = proof.goal.conclusion
    atoms = [atom for atom, _ in proof.known.normal(conclusion.gap).generators]
    for inside in (part.args[0] for atom in atoms for part in atom.parts() if part.op == "abs"):
        if len(proof.known.signs(inside)) == 3:
            return _split(proof, inside <= 0, inside > 0)
    for x in bounded_atoms(proof.goal) if conclusion.op in ("<", "!=") else ():
        if x.atom in atoms and x.below and x.above and x.below[0].op == x.above[0].op == "<=":
            low = x.below[0].args[0]
            return _split(proof, equal(x.atom, low), low < x.atom)
    raise NotEvidentError(conclusion)


def _split(proof: Derivation, *cases: Expr) -> Certificate:
    rule = checker.CaseSplit(cases)
    parts = tuple(map(by_signs, proof.premises(rule)))
    return proof.closed_by(Certificate(rule, parts))
