"""Proofs by cases on signs, and by contraposition."""

from proofs_check.prover.checker import Budget, Certificate, Expr, Goal, NamedGoal, context, equal
from proofs_check.prover.checker.ratios import Ratio, generator
from proofs_check.prover.language.logic import negation
from proofs_check.prover.search.algebra.problem import Problem
from proofs_check.prover.search.algebra.steps import after, by_absurdity, by_cases, evident, using
from proofs_check.prover.search.building import ROUTINE, Prover

MIN_POINTS = 20


def by_signs_of_variables(problem: Problem, prove: Prover, budget: Budget) -> Certificate | None:
    ratios = [problem.gap, *(problem.hypotheses[h] for h in problem.needed)]
    for x in problem.unknowns_of(*ratios):
        if problem.known.signs(x) >= {-1, 1}:
            return by_cases([x >= 0, x < 0], prove)(problem.goal, budget)
    return None


def implied_signs(problem: Problem) -> list[Expr]:
    """Signs of variables that the constraints seem to force, and that are not evident."""
    implied = []
    for x in problem.unknowns_of(*(problem.hypotheses[h] for h in problem.constraints)):
        signs = problem.known.signs(x)
        sign = problem.points.sign(generator(x)) if len(signs) > 1 and len(problem.points) > MIN_POINTS else 0
        if sign and 0 in signs and context(problem.goal.given(equal(x, 0))).is_absurd:
            implied.append(x > 0 if sign > 0 else x < 0)
        elif sign and -sign in signs:
            implied.append(x >= 0 if sign > 0 else x <= 0)
    return implied


def by_implied_signs(problem: Problem, prove: Prover, budget: Budget) -> Certificate | None:
    signs = implied_signs(problem)
    return after(signs, prove, prove, ROUTINE)(problem.goal, budget) if signs else None


def by_ruling_out_signs(problem: Problem, prove: Prover, budget: Budget) -> Certificate | None:
    """For a goal about the sign of one unknown: each other sign contradicts the hypotheses."""
    (x,) = problem.unknowns_of(problem.gap)
    by_sign = {1: x > 0, 0: equal(x, 0), -1: x < 0}
    cases = [by_sign[sign] for sign in sorted(problem.known.signs(x))]
    are_fine = [context(problem.goal.given(case)).holds(problem.goal.conclusion) for case in cases]
    provers = [evident(prove) if is_fine else by_absurdity(prove) for is_fine in are_fine]
    return by_cases(cases, *provers, side=prove, note="by contradiction")(problem.goal, budget)


def by_contraposition(problem: Problem, prove: Prover, budget: Budget) -> Certificate | None:
    """Where the conclusion fails, so does a constraint. That helps if the conclusion is the simpler one."""
    harder = [h for h in problem.needed if _complexity(problem.hypotheses[h]) > _complexity(problem.gap)]
    if not harder:
        return None
    constraint, conclusion = harder[0], problem.goal.conclusion
    others = [h for h in problem.hypotheses if h is not constraint]
    contrapositive = Goal((*others, negation(conclusion)), negation(constraint))
    if not (proof := prove(contrapositive, budget)):
        return None
    # The constraint and its negation leave its gap no sign that it can have, so 0 is evidently positive.
    absurdity = by_absurdity(evident(prove, constraint.gap - constraint.gap))
    refutation = using(NamedGoal("the contrapositive", contrapositive, proof), {}, prove, absurdity)
    cases = [conclusion, negation(conclusion)]
    return by_cases(cases, evident(prove), refutation, side=prove, note="by contraposition")(
        problem.goal, budget
    )


def _complexity(ratio: Ratio) -> tuple[int, int]:
    """How many degrees its terms have, since a constraint with two can be scaled away; and the highest."""
    degrees = {int(sum(powers)) for powers in ratio.top.monoms()}
    return max(len(degrees), 2), max(degrees, default=0)
