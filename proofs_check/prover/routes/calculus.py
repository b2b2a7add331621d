"""The steps that use derivatives and logarithms."""

from dataclasses import dataclass, field, replace

import sympy
from sympy import Symbol, oo

from proofs_check.prover import checker
from proofs_check.prover.checker import FALSE, Certificate, Expr, Goal, Rule, Use, log, variable
from proofs_check.prover.routes.algebra import Algebra
from proofs_check.prover.routes.derivation import Derivation
from proofs_check.prover.routes.linearity import Total
from proofs_check.prover.routes.quantities import Quantity
from proofs_check.prover.routes.ranges import Range, Term, term
from proofs_check.prover.routes.statements import ProofError, Relation, Statement
from proofs_check.prover.routes.subgoals import ProofStep, Subgoal
from proofs_check.prover.routes.translation import to_tree
from proofs_check.prover.search.building import EVIDENT, have
from proofs_check.prover.search.sketches import by_form


@dataclass(frozen=True)
class Monotone(ProofStep):
    """Prove a goal at one value of a variable, and show that its gap only widens away from there.

    The gap is the right side minus the left. A strict goal may start from equality at an open end.

    Parameters
    ----------
    variable : sympy.Symbol
        The variable. No sum, absolute value or other range may depend on it, and a quantity only through
        its last argument.
    anchor : sympy.Expr or int
        The value to start from.
    at_anchor : ProofStep, default Algebra()
        The route to the goal at that value.
    slope : ProofStep, default Algebra()
        The route to the comparison of the two sides' derivatives, on each side of the anchor.

    See Also
    --------
    Concave : Start from both ends of the range.

    Examples
    --------
    >>> from sympy import exp
    >>> from sympy.abc import x
    >>> from proofs_check.prover import Monotone, Statement, Theorem, real
    >>> goal = Statement([real(x)], 1 + x, "<=", exp(x))
    >>> print(Theorem("a tangent", goal, Monotone(x, 0, slope=Monotone(x, 0))).proof.lines[2].goal)
    1 <= exp(x)
    """

    variable: Symbol
    anchor: Term
    at_anchor: ProofStep = field(default_factory=Algebra)
    slope: ProofStep = field(default_factory=Algebra)

    def _certify(self, subgoal: Subgoal) -> Certificate:
        goal, x, anchor = subgoal.statement, self.variable, term(self.anchor)
        span, others = _ranges_for_calculus(x, subgoal)
        subgoal.note(self, f"from its value at {x} = {anchor} and its slope in {x}")
        proof = Derivation(subgoal.goal)
        proof.require_defined(proof.goal.conclusion.gap)
        is_left_out = (span.open_low and anchor == span.low) or (span.open_high and anchor == span.high)
        strictly = is_left_out and goal.relation == "<"
        weak: Relation = "==" if goal.relation == "==" else "<="
        start = replace(goal, ranges=others, relation=weak if strictly else goal.relation)
        at_anchor = subgoal.aside(self.at_anchor, start.substituted({x: anchor}))
        # A quantity is known to be continuous only where it has a slope, so that is needed at the ends too.
        has_quantity = any(call.has(x) for call in sympy.Tuple(goal.lhs, goal.rhs).atoms(Quantity))

        def towards(direction: int, premise: Goal) -> Certificate:
            side = replace(span, low=anchor) if direction > 0 else replace(span, high=anchor)
            slope_range = replace(side, open_low=not has_quantity, open_high=not has_quantity)
            smaller, larger = (goal.lhs.diff(x), goal.rhs.diff(x))[::direction]
            slopes = Statement((*others, slope_range), smaller, "<" if strictly else weak, larger)
            slope = subgoal.aside(self.slope, slopes)
            rule = checker.Monotonicity(x.name, subgoal.tree(anchor), direction, strictly)
            return _by_rule(rule, premise, at_anchor, slope, slope if has_quantity else None)

        right, left = to_tree(x) >= subgoal.tree(anchor), to_tree(x) <= subgoal.tree(anchor)
        if proof.shows(right):
            return proof.closed_by(towards(1, proof.goal))
        if proof.shows(left):
            return proof.closed_by(towards(-1, proof.goal))
        cases = checker.CaseSplit((right, left))
        return proof.closed_by(Certificate(cases, tuple(map(towards, (1, -1), proof.premises(cases)))))


@dataclass(frozen=True)
class Concave(ProofStep):
    """Prove an inequality at both ends of a variable's range, and show that its gap is concave between.

    The gap is the right side minus the left.

    Parameters
    ----------
    variable : sympy.Symbol
        The variable. Its range must have two ends, and no quantity or other range may depend on it.
    at_ends : ProofStep, default Algebra()
        The route to the goal at each end.
    curvature : ProofStep, default Algebra()
        The route to the comparison of the two sides' second derivatives.

    See Also
    --------
    Monotone : Start from one value.

    Examples
    --------
    >>> from sympy import log
    >>> from sympy.abc import x
    >>> from proofs_check.prover import Concave, Statement, Theorem, real
    >>> goal = Statement([real(x, 0, 1)], x * log(2), "<=", log(1 + x))
    >>> Theorem("a chord", goal, Concave(x)).proof.lines[0].method
    'from both ends and concavity in x'
    """

    variable: Symbol
    at_ends: ProofStep = field(default_factory=Algebra)
    curvature: ProofStep = field(default_factory=Algebra)

    def _certify(self, subgoal: Subgoal) -> Certificate:
        goal, x = subgoal.statement, self.variable
        span, others = _ranges_for_calculus(x, subgoal)
        if goal.relation == "==" or span.low == -oo or span.high == oo:
            raise ProofError(f"concavity needs an inequality, and two ends for {x}")
        subgoal.note(self, f"from both ends and concavity in {x}")
        at_ends = [
            subgoal.aside(self.at_ends, replace(goal, ranges=others).substituted({x: end}))
            for end in (span.low, span.high)
        ]
        inside = (*others, replace(span, open_low=True, open_high=True))
        bends = subgoal.aside(
            self.curvature, Statement(inside, goal.rhs.diff(x, 2), "<=", goal.lhs.diff(x, 2))
        )
        rule = checker.Concavity(x.name, subgoal.tree(span.low), subgoal.tree(span.high))
        return _by_rule(rule, subgoal.goal, *at_ends, bends, None)


def _ranges_for_calculus(x: Symbol, subgoal: Subgoal) -> tuple[Range, tuple[Range, ...]]:
    """The range of x over the reals, and the other ranges, if the goal may be differentiated in x."""
    goal = subgoal.statement
    span = goal.range_of(x)
    others = tuple(other for other in goal.ranges if other != span)
    not_smooth = [part for side in (goal.lhs, goal.rhs) for part in side.atoms(Total, sympy.Abs)]
    ends = [end for other in others for end in (other.low, other.high)]
    if any(part.has(x) for part in not_smooth + ends):
        raise ProofError(f"{goal} is not a smooth function of {x} alone")
    return replace(span, integer=False), others


def _by_rule(rule: Rule, goal: Goal, *facts: Use | None) -> Certificate:
    """Apply a rule for inequalities, with each premise closed by its fact. An equation needs it twice."""
    proof = Derivation(goal)
    if goal.conclusion.op == "==":
        lhs, rhs = goal.conclusion.args
        for half in (lhs <= rhs, rhs <= lhs):
            proof.have(half, _by_rule(rule, proof.goal.showing(half), *facts))
        return proof.closed_by_signs()
    parts = []
    for premise, fact in zip(proof.premises(rule), facts, strict=True):
        part = Derivation(premise)
        if fact:
            part.use(fact)
        parts.append(part.closed_by_signs())
    return proof.closed_by(Certificate(rule, tuple(parts)))


@dataclass(frozen=True)
class Logarithms(ProofStep):
    """Compare the logarithms of a goal's sides, which must both be positive.

    Parameters
    ----------
    then : ProofStep, default Algebra()
        The route to the same relation between the logarithms.

    See Also
    --------
    Scale : Divide by a positive factor.

    Examples
    --------
    >>> from sympy import exp
    >>> from sympy.abc import x
    >>> from proofs_check.prover import Logarithms, Statement, Theorem, real
    >>> goal = Statement([real(x)], exp(2 * x), "<=", exp(x**2 + 1))
    >>> print(Theorem("exponents", goal, Logarithms()).proof.lines[1].goal)
    2*x <= x**2 + 1
    """

    then: ProofStep = field(default_factory=Algebra)

    def _certify(self, subgoal: Subgoal) -> Certificate:
        goal = subgoal.statement
        subgoal.note(self, "by taking logarithms")
        proof = Derivation(subgoal.goal)
        lhs, rhs = subgoal.tree(goal.lhs), subgoal.tree(goal.rhs)
        proof.require(lhs > 0)
        proof.require(rhs > 0)
        in_logarithms = replace(goal, lhs=_log(goal.lhs, subgoal, proof), rhs=_log(goal.rhs, subgoal, proof))
        subgoal.show(self.then, in_logarithms, proof)
        proof.use(Use(_LOG_KEEPS_ORDER[goal.relation], {"a": lhs, "b": rhs}))
        return proof.closed_by_signs()


def _log(expr: sympy.Expr, subgoal: Subgoal, proof: Derivation) -> sympy.Expr:
    """The logarithm of a positive expression, split only over parts that are positive too."""
    if expr.func is sympy.exp:
        return expr.args[0]
    if expr.is_Mul and all(proof.shows(subgoal.tree(part) > 0) for part in expr.args):
        return sympy.Add(*(_log(part, subgoal, proof) for part in expr.args))
    if expr.is_Pow and proof.shows(subgoal.tree(expr.base) > 0):
        return expr.exp * _log(expr.base, subgoal, proof)
    return sympy.log(expr)


def _log_keeps_order(relation: str) -> checker.NamedGoal:
    """Positive a and b compare as their logarithms do, since log(b / a) has the sign of b / a - 1."""
    a, b = variable("a"), variable("b")
    goal = Goal((a > 0, b > 0, checker.node(relation, log(a), log(b))), checker.node(relation, a, b))
    a_larger = have(b / a < 1, by_form((a - b) / a), _absurd((log(b) - log(a)) - log(b / a)))
    b_larger = have(a / b < 1, by_form((b - a) / b), _absurd(log(a) - log(b) - log(a / b)))
    cases = checker.CaseSplit((a > b, checker.equal(a, b), a < b))
    parts = (a_larger, EVIDENT, b_larger if relation == "==" else EVIDENT)
    return checker.NamedGoal("the logarithm keeps order", goal, Certificate(cases, parts))


def _absurd(form: Expr) -> Certificate:
    """Any goal, from an expression that is 0 and evidently positive."""
    return have(FALSE, by_form(form), EVIDENT)


_LOG_KEEPS_ORDER = {relation: _log_keeps_order(relation) for relation in ("<=", "<", "==")}
