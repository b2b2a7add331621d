"""The steps that close a goal by algebra: from cited facts, with sums, or with matrices."""

from dataclasses import dataclass

from proofs_check.prover.checker import ZERO, Certificate, Expr, MatrixIdentity, Rule, Use, add, node
from proofs_check.prover.checker.ratios import Ratio, aligned
from proofs_check.prover.routes.derivation import Derivation
from proofs_check.prover.routes.facts import Fact, FactUse, Theorem, as_checker_fact
from proofs_check.prover.routes.statements import ProofError
from proofs_check.prover.routes.subgoals import ProofStep, Subgoal
from proofs_check.prover.routes.translation import to_tree
from proofs_check.prover.search.building import EVIDENT, INDUCTION_HYPOTHESIS


class Algebra(ProofStep):
    """Close a goal by algebra alone, from the facts that are given.

    An equation rewrites its left side to its right. An inequality is subtracted from the goal, times its
    multiplier. What remains must have the right sign by its form, once it is factored and each variable is
    measured from the ends of its range.

    Parameters
    ----------
    *uses : Fact or FactUse
        Theorems, lemmas and definitions, as they stand or as ``fact.at(x=...).times(...)``.
        Inside the step of an `Induction`, ``HYPOTHESIS`` may be among them.

    See Also
    --------
    Linearity : The same for sums and expectations.
    Search : Let the prover find the route.

    Examples
    --------
    >>> from sympy import exp
    >>> from sympy.abc import x
    >>> from proofs_check.prover import Algebra, Statement, Theorem, real
    >>> from proofs_check.theorems.elementary import exp_above_tangent
    >>> goal = Statement([real(x)], 1 - x, "<=", exp(-x))
    >>> Theorem("a tangent", goal, Algebra(exp_above_tangent.at(x=-x))).proof.lines[0].method
    'by algebra from exp lies above its tangent'
    """

    _method = "algebra"

    def __init__(self, *uses: FactUse | Fact) -> None:
        self.uses = [FactUse(use) if isinstance(use, Fact) else use for use in uses]

    def _certify(self, subgoal: Subgoal) -> Certificate:
        names = dict.fromkeys(use.fact.name if use.fact else "the hypothesis" for use in self.uses)
        subgoal.note(self, f"by {self._method} from {'; '.join(names)}" if names else f"by {self._method}")
        proof = subgoal.derivation()
        proof.prepare(proof.goal.conclusion)
        return combined(self._formulas(subgoal, proof), proof)

    def _formulas(self, subgoal: Subgoal, proof: Derivation) -> list[tuple[Expr, Expr]]:
        """Add the facts to the proof. Gives the formula of each, with its multiplier."""
        return [(cite(use, subgoal, proof), subgoal.tree(use.multiplier)) for use in self.uses]


class MatrixAlgebra(ProofStep):
    """Close an equation between matrices of any size, by multiplying out.

    The equation then holds wherever the inverses in it exist. Only a product can be inverted, not a sum.

    See Also
    --------
    Algebra : The same for numbers.

    Examples
    --------
    >>> from sympy import MatrixSymbol
    >>> from sympy.abc import d
    >>> from proofs_check.prover import MatrixAlgebra, Statement, Theorem, integer
    >>> A, B = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d)
    >>> goal = Statement([integer(d, 1)], A.I * (A + A * B) * B, "==", B + B * B)
    >>> Theorem("A cancels", goal, MatrixAlgebra()).proof.lines[0].method
    'by matrix algebra, where the inverses exist'
    """

    def _certify(self, subgoal: Subgoal) -> Certificate:
        subgoal.note(self, "by matrix algebra, where the inverses exist")
        proof = subgoal.derivation()
        proof.premises(MatrixIdentity())
        return proof.closed_by(Certificate(MatrixIdentity()))


@dataclass(frozen=True)
class ByRule(ProofStep):
    """Close a goal with one thing that the checker knows, such as the definition of n!."""

    rule: Rule
    """It must add a hypothesis, as the use of a fact from the checker's table does."""

    def _certify(self, subgoal: Subgoal) -> Certificate:
        subgoal.note(self, "by definition")
        proof = subgoal.derivation()
        proof.use(self.rule)
        return proof.closed_by_signs()


def cite(use: FactUse, subgoal: Subgoal, proof: Derivation) -> Expr:
    """Add a fact to the proof at the values asked for, once they are shown to lie in its ranges."""
    if use.fact is None:
        return _cite_hypothesis(use, subgoal, proof)
    fact = as_checker_fact(use.fact)
    subgoal.notes.facts[use.fact] = None
    chosen = use.values_for(use.fact.statement)
    subgoal.notes.add_calls(use.fact.statement.expressions, use.fact.statement.ranges)
    values = {to_tree(symbol).name: subgoal.tree(value) for symbol, value in chosen.items()}
    formula = fact.goal.conclusion.at(values)
    proof.prepare(formula)
    for bound in fact.goal.hypotheses:
        proof.require(bound.at(values))
    if not isinstance(use.fact, Theorem):  # What is taken on trust might have a side that is undefined.
        proof.require_defined(_without_derivatives(formula.gap))
    proof.use(Use(fact, values))
    return formula


def _without_derivatives(tree: Expr) -> Expr:
    """With each derivative replaced by its function, since it is the fact that says that it exists."""
    args = map(_without_derivatives, tree.args)
    return node("call", *args, name=tree.name) if tree.op == "derivative" else tree.with_args(*args)


def _cite_hypothesis(use: FactUse, subgoal: Subgoal, proof: Derivation) -> Expr:
    if not (hypothesis := subgoal.hypothesis):
        raise ProofError("there is no induction hypothesis here")
    chosen = use.values_for(hypothesis.statement)
    values = subgoal.shift | {symbol.name: subgoal.tree(value) for symbol, value in chosen.items()}
    hypothesis.instances.append(values)
    for bound in hypothesis.goal.hypotheses:
        proof.require(bound.at(values))
    formula = hypothesis.goal.conclusion.at(values)
    proof.prepare(formula)
    proof.have(formula, EVIDENT, INDUCTION_HYPOTHESIS)
    return formula


def combined(formulas: list[tuple[Expr, Expr]], proof: Derivation) -> Certificate:
    """Close the proof by writing its gap as the formulas' gaps times their multipliers, plus a remainder."""
    relation = proof.goal.conclusion.op
    terms = []
    for formula, multiplier in formulas:
        if formula.op == "==":
            continue
        if relation == "==":
            raise ProofError("an inequality cannot give an equation")
        proof.require(multiplier >= 0)
        if formula.op == relation == "<" and proof.shows(multiplier > 0):
            relation = "<="
        terms.append(multiplier * formula.gap)
    for formula, _ in formulas:
        if formula.op == "==":
            terms += _multiple_of(formula.gap, proof.goal.conclusion.gap - add(*terms), proof)
    if not terms:
        return proof.closed_by_signs()
    remainder = proof.goal.conclusion.gap - add(*terms)
    proof.require(node(relation, ZERO, remainder))
    return proof.closed_by_form(add(*terms, remainder))


def _multiple_of(gap: Expr, remainder: Expr, proof: Derivation) -> list[Expr]:
    """The multiple of an equation's gap that long division takes out of the remainder.

    There is none if the equation's left side is a single call, since the checker rewrites that itself.
    """
    divisor = proof.known.normal(gap)
    if divisor.value is not None:
        return []
    generators, [(top, bottom), (divisor_top, divisor_bottom)] = aligned(
        proof.known.normal(remainder), divisor
    )
    quotient = Ratio(generators, top, bottom).over(top // divisor_top * divisor_bottom, bottom)
    return [quotient.tree * gap]
