"""Changes of variable."""

from collections.abc import Iterator
from itertools import islice

from proofs_check.prover.checker import Certificate, Expr, Goal, derivative, equal
from proofs_check.prover.search.methods.solving import zeros
from proofs_check.prover.search.polynomials import generators, replaced
from proofs_check.prover.search.sketches import from_general
from proofs_check.prover.search.state import ProofState

MAX_SIZE = 1000
"""A larger formula is not tried: multiplying it out could take seconds, and cannot be stopped."""

UNKNOWN = frozenset({"call", "derivative", "total", "mean"})


def generalized(goal: Goal, part: Expr, x: Expr) -> Goal:
    """With a variable in place of this part."""
    return Goal(
        tuple(replaced(each, part, x) for each in goal.hypotheses),
        replaced(goal.conclusion, part, x),
        goal.whole,
    )


def unknown_functions(state: ProofState) -> Iterator[Certificate]:
    """A value of a function of which nothing is known might as well be a variable."""
    formulas = [each for each in state.known.goal.hypotheses if each.op in ("<=", "<", "==")]
    if not any(each.ops & UNKNOWN for each in (state.goal.conclusion, *formulas)):
        return
    *hypotheses, conclusion = (
        each.with_args(0, state.known.simplified(each.gap)) for each in (*formulas, state.goal.conclusion)
    )
    goal, values = Goal(tuple(hypotheses), conclusion, state.goal.whole), {}
    parts = dict.fromkeys(
        part for each in (*hypotheses, conclusion) for part in each.parts() if part.op in UNKNOWN
    )
    for number, part in enumerate(sorted(parts, key=lambda part: -part.size)):
        x = state.fresh([f"u_{number}"])
        goal, values[x.name] = generalized(goal, part, x), part
    yield from_general("the same for any numbers", goal, values)


def new_variable(state: ProofState) -> Iterator[Certificate]:
    return islice(_changes(state), 2)


def _changes(state: ProofState) -> Iterator[Certificate]:
    """Call a function or its argument t, and solve for one of the old variables."""
    t = state.fresh("tuvw")
    calls = [g for g in generators(state.gap) if g.op in ("exp", "log", "pow", "normal_cdf") and g.variables]
    arguments = [call.args[0] for call in calls]
    invertible = [call for call in calls if call.op != "normal_cdf"]
    for part in dict.fromkeys(arguments + invertible):
        if part.op == "variable":
            continue
        for x in state.variables:
            if x.name in part.variables and (value := _inverse(state, part, x, t)):
                old = state.goal.given(*(bound.formula for bound in state.bounds(x)))
                limits = [bound.formula for bound in state.bounds(part)] + _images(state, part, x)
                hypotheses = [
                    replaced(each, part, t).at({x.name: value})
                    for each in (*old.hypotheses, *limits)
                    if each.op != "implies"
                ]
                conclusion = state.claim(replaced(state.gap.tree, part, t).at({x.name: value}))
                new = Goal(tuple(dict.fromkeys(hypotheses)), conclusion, old.whole - {x.name})
                if conclusion.size <= MAX_SIZE and _complexity(ProofState(new, state.samples)) < _complexity(
                    state
                ):
                    yield from_general(f"the same in a new variable {t.name}", new, {t.name: part})
                    break


def _inverse(state: ProofState, part: Expr, x: Expr, t: Expr) -> Expr | None:
    """x in terms of t, where t is the part."""
    widened = ProofState(state.goal.given(equal(t, part)), state.samples)
    widened.known = state.known
    found = zeros(widened, state.known.normal(part - t), x)
    return next((value for value in found if widened.seems(equal(x, value))), None)


def _images(state: ProofState, part: Expr, x: Expr) -> list[Expr]:
    """The bounds on the part that those on x give."""
    direction = state.sign(derivative(part, x.name))
    found = []
    for bound in state.bounds(x) if direction else []:
        image = part.at({x.name: bound.value})
        if x.name not in image.variables and state.points(image).is_finite.all():
            found.append(bound._replace(unknown=part, value=image, side=bound.side * direction).formula)
    return found


def _complexity(state: ProofState) -> int:
    """The variables count most, and then the functions that are not rational."""
    calls = {
        part
        for part in state.gap.tree.parts()
        if part.variables and part.op not in ("variable", "add", "mul")
    }
    calls = {part for part in calls if part.op != "pow" or part.args[1].value.denominator > 1}
    return 100 * len(state.variables) + sum(part.size for part in calls)
